"""The view of the rules."""

import shutil

import pytest
from playwright.sync_api import expect

from support.agent import Agent
from support.project import Project

pytestmark = pytest.mark.xdist_group("viewer-rules")


@pytest.fixture(scope="module")
def ruled(template, tmp_path_factory):
    project = Project(shutil.copytree(template, tmp_path_factory.mktemp("ruled") / "ruled"))
    for path in ("gen/client.ts", "src/a.py", "old/b.py", "CHANGELOG.md"):
        project.write(path, f"# {path}\n")
    project.commit()
    replaced = project.add("rule", "Use yarn", "--forbid-command", "pnpm add")["id"]
    commands = ("--forbid-command", "npm install", "yarn add", "--unless=-g")
    project.add("rule", "Use pnpm", *commands, "--body", "One **lock**.", "--supersedes", replaced)
    project.add("rule", "The client is generated", "--protect", "gen/", "--body", "Run make.")
    project.add("rule", "Log changes", "--cite", "src/", "--requires", "CHANGELOG.md")
    project.add("rule", "Write plainly", "--body", "Strangers read it.")
    project.add("rule", "No force", "--forbid-command", "git push -f", "--set", "status=proposed")
    project.add("gotcha", "Deploys drop sessions", "--before", "make deploy")
    project.add("decision", "Pickle", "--set=status=rejected", "--cite=src/", "--forbid=pickle")
    project.add("decision", "No eval", "--cite", "old/", "--forbid", "eval(")
    project.add("decision", "Store JSON")
    project.commit()
    project.git("rm", "-qr", "old")
    project.commit()
    agent = Agent(project)
    agent.hook("SessionStart")
    for command in ("npm install a", "npm install b", "npm install b"):
        agent.propose("Bash", command=command)
    return project


def card(page, title):
    return page.locator(".rule-card", has=page.locator(".title", has_text=title))


def test_each_rule_has_its_triggers_and_reason(visit, ruled):
    page = visit(ruled)
    page.locator(".figure", has_text="7 rules in force").click()
    for title, triggers in {
        "Use pnpm": ["Stops the command", "npm install or yarn add", "Unless it has", "-g"],
        "The client is generated": ["Stops edits to", "gen/"],
        "Log changes": ["Requires a change to", "CHANGELOG.md", "On a change to", "src/"],
        "Deploys drop sessions": ["Is shown before", "make deploy"],
        "Pickle": ["Forbids the code", "pickle", "In", "src/"],
    }.items():
        expect(card(page, title).locator(".triggers > *")).to_have_text(triggers)
    expect(card(page, "Use pnpm").locator(".prose strong")).to_have_text("lock")
    expect(card(page, "Log changes")).to_contain_text("No reason was recorded")
    expect(card(page, "Write plainly")).to_contain_text("stops nothing")
    proposed = page.locator(".rule-group", has_text="not enforced")
    expect(proposed.locator(".title")).to_have_text(["No force"])
    expect(page.locator(".card", has_text="Lifted")).to_contain_text("Use yarnNow “Use pnpm”")
    expect(page.locator("main")).not_to_contain_text("Store JSON")
    card(page, "Use pnpm").locator(".row").click()
    expect(page.locator(".part", has_text="Enforced")).to_contain_text("npm install or yarn add")


def test_a_rule_that_cannot_be_checked_needs_attention(visit, ruled):
    page = visit(ruled)
    attention = page.locator(".card", has_text="Needs attention")
    expect(attention).to_contain_text("No evalIts rule covered old/, which is gone")
    page.keyboard.press("7")
    expect(page.locator(".rule-card").first).to_contain_text("not checked")


def test_stops_and_overrides_are_counted_but_not_shared(visit, ruled, tmp_path):
    page = visit(ruled, "#/rules")
    expect(card(page, "Use pnpm")).to_contain_text("stopped 2 calls, overridden 1 time")
    expect(card(page, "The client is generated")).to_contain_text("Has stopped no call")
    shared = tmp_path / "brain.html"
    ruled.json("view", "--out", shared)
    page.goto(shared.as_uri() + "#/rules")
    expect(card(page, "Use pnpm")).to_be_visible()
    expect(page.locator(".use")).to_have_count(0)
    assert '"stopped":2' in ruled.read(".brain/cache/viewer.html")
    assert '"stopped":2' not in shared.read_text("utf-8")


def test_it_says_when_the_team_has_turned_stops_off(visit, project):
    project.add("rule", "Use pnpm", "--forbid-command", "npm install")
    settings = project.read(".brain/brain.json").replace("{", '{"stop_calls": false,', 1)
    project.write(".brain/brain.json", settings)
    expect(visit(project, "#/rules").locator(".callout")).to_contain_text("no call is stopped")


def test_a_packages_page_points_to_the_rules_above_it(visit, project):
    project.add("rule", "Use pnpm", "--forbid-command", "npm install")
    package = Project(project.root / "apps/web")
    package.json("init", ".")
    expect(visit(package, "#/rules").locator(".callout")).to_contain_text("brain in ../.. hold")
