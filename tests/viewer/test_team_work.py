"""What a team sees: other branches' blockers, who changed what, and where each note leads."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from support.project import LAUNCHER, Project
from support.team import clone

pytestmark = pytest.mark.xdist_group("viewer-team-work")
LIMITS = "def limits():\n    retries = {}\n    delay = {}\n    return retries, delay\n"
AWKWARD_STEPS = ["--force isn't `touch a` $(touch b); touch c", 'Quote \\\' and "TITLE" \\']


@pytest.fixture(scope="module")
def team(template, tmp_path_factory):
    project = Project(shutil.copytree(template, tmp_path_factory.mktemp("team") / "team"))
    project.write("src/limits.py", LIMITS.format(3, 0))
    project.write("src/api/routes.py", "def route():\n    return 1\n")
    project.write("src/plain.ini", "a = 1\n")
    project.write("src/bare.py", "x = 1\n")
    project.write("src/client.py", "x = 2\n")
    project.commit()
    project.add(
        "gotcha", "Three retries", "--cite", "src/limits.py#limits", "--quote", "retries = 3"
    )
    project.add("gotcha", "One is enough", "--cite", "src/plain.ini")
    project.add("decision", "Routes are thin", "--cite", "src/api/")
    project.add("rule", "The client is generated", "--protect", "src/client.py")
    project.add("decision", "Keys are sorted", "--body", "We rate limit C++ callers.")
    task = project.add("task", "Buy an HSM")["id"]
    project.json("update", task, "--status", "blocked", "--body", "Finance has not answered.")
    project.commit()
    project.edit(task, "--amend", "--body", "Two of them.")
    project.commit()
    for branch, store, blocker in (("redis", "Redis", ""), ("pg", "Postgres", "No licence")):
        project.git("switch", "-qc", branch, "main")
        project.add("decision", f"Store sessions in {store}")
        project.json("handoff", f"Tried {store}", *(["--blocked", blocker] if blocker else []))
        project.commit()
    project.git("switch", "-qc", "export", "main")
    project.json("handoff", "Began the export", "--blocked", "No sample file")
    project.commit()
    project.git("switch", "-qc", "no-notes", "main")
    project.write("typo.txt", "Fixed")
    project.commit()
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-edit", "redis", "pg")
    for delay in range(7):
        project.write("src/limits.py", LIMITS.format(30, delay))
        project.commit(f"Wait for {delay}" if delay else "Retry for longer")
    project.write("src/plain.ini", "# Why.\na = 1\n")
    project.commit("Explain the setting")
    steps = [
        f"--next={step}" for step in (*AWKWARD_STEPS, f"Chase [{id_of(project, 'Buy an HSM')}]")
    ]
    summary = f"Filed {id_of(project, 'Routes are thin')} today"
    project.json("handoff", summary, *steps, "--blocked", "No budget")
    project.commit()
    return project


@pytest.fixture
def copy(team, tmp_path):
    return Project(shutil.copytree(team.root, tmp_path / "copy"))


def id_of(project, title):
    return project.json("read", title)["id"]


def attention(page):
    return page.locator(".card", has_text="Needs attention").locator(".row")


def remedy(page, when):
    return page.locator(".remedies dt", has_text=when).locator("+ dd .command").text_content()


def paste(project, command):
    """Run a command in a real shell."""
    path = f"{LAUNCHER.parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["/bin/sh", "-c", command],
        cwd=project.root,
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
    )


def fill_in_and_run(project, command):
    """As it is, it must be refused. Afterwards the page is written anew."""
    assert "is a placeholder" in paste(project, command).stderr
    assert project.git("status", "--porcelain") == ""
    done = paste(project, re.sub('"(TITLE|WHY|SUMMARY|WHAT CHANGED)"', "'Mine'", command, count=1))
    assert done.returncode == 0, done.stderr
    project.json("view", "--no-open")


@pytest.mark.parametrize("is_cloned", [False, True])
def test_branches_in_flight_count_with_their_blockers(visit, team, copy, is_cloned):
    page = visit(clone(copy, "fresh") if is_cloned else team)
    expect(page.locator(".figure", has_text="open item")).to_contain_text("4 blocked")
    expect(page.locator(".figure", has_text="in flight")).to_contain_text("2 branches in flight")
    attention(page).filter(has_text="No sample fileOn export, which is in flight").click()
    expect(page.locator(".callout.bad")).to_contain_text("Blocked: No sample file")
    expect(page.locator(".command")).to_have_text("project-brain branches export")
    page.get_by_role("link", name="All branches").click()
    expect(page.locator(".lane-names a", has_text="no-notes")).to_contain_text("in flight")
    expect(page.locator(".lane-names a", has_text="export")).to_contain_text("blocked")


def test_a_timeline_has_branches_before_it_has_notes(visit, project):
    project.git("switch", "-qc", "typo")
    project.write("a.txt", "")
    project.commit()
    project.git("switch", "-q", "main")
    page = visit(clone(project, "fresh"), "#/timeline")
    expect(page.locator(".lane-names")).to_contain_text("typo")


@pytest.mark.parametrize(
    ("blocked", "when"),
    [
        ("No licence", "Once nothing blocks it"),
        ("No budget", "Once nothing blocks it"),
        ("Finance has not answered", "Once it can go on"),
        ("Finance has not answered", "If it will not be done"),
    ],
)
def test_what_is_blocked_offers_a_step_that_clears_it(visit, team, copy, blocked, when):
    page = visit(team)
    attention(page).filter(has_text=blocked).click()
    expect(page.locator(".note")).to_contain_text(blocked)
    fill_in_and_run(copy, remedy(page, when))
    page = visit(copy)
    expect(page.locator(".figure", has_text="open item")).to_contain_text("3 blocked")
    expect(attention(page).filter(has_text=blocked)).to_have_count(0)
    assert copy.json("brief")["next"][:2] == AWKWARD_STEPS
    assert all(line[3:].startswith(".brain/") for line in copy.git("status", "-s").splitlines())


def test_a_remedy_is_copied_by_keyboard_and_is_harmless_as_it_is(visit, team, copy):
    page = visit(team)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.keyboard.press("/")
    page.keyboard.type("three retries")
    page.keyboard.press("Enter")
    expect(page.locator("#search")).not_to_be_focused()  # The note is drawn a moment later.
    for key in ("c", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".copy:focus")).to_have_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    assert command == remedy(page, "If it is now wrong")
    assert "TITLE is a placeholder" in paste(copy, command).stderr
    assert copy.json("read", "Three retries")["status"] == "active"

    page.evaluate("Object.defineProperty(navigator, 'clipboard', {})")
    page.keyboard.press("Enter")
    expect(page.locator(".copy:focus")).to_have_text("Selected")
    assert page.evaluate("String(getSelection())") == command


def test_an_id_that_was_typed_by_hand_is_never_an_option_or_shell_code(visit, project):
    for number, key in enumerate(("--help", "a'; touch b; '")):
        header = f'id: "{key}"\ntype: task\ntitle: Typed {number}\nstatus: blocked'
        project.write(f".brain/records/task/it's {number}.md", f"---\n{header}\n---\n")
    for number in range(2):
        project.commit()
        page = visit(project)
        attention(page).filter(has_text=f"Typed {number}").click()
        fill_in_and_run(project, remedy(page, "Once it can go on"))
        assert project.json("read", f"Typed {number}")["status"] == "in-progress"
    assert not (project.root / "b").exists()


def test_a_rival_that_gave_way_leads_to_the_note_that_is_live(visit, team, copy):
    loser, winner = (id_of(team, f"Store sessions in {store}") for store in ("Redis", "Postgres"))
    page = visit(team, f"#/notes/{loser}")
    assert paste(copy, remedy(page, "If the other holds")).returncode == 0
    copy.json("view", "--no-open")
    page = visit(copy, f"#/notes/{loser}")
    expect(page.locator(".callout")).to_have_text("Superseded by Store sessions in Postgres")

    copy.add("decision", "Have no sessions", "--supersedes", winner)
    copy.json("view", "--no-open")
    page = visit(copy, f"#/notes/{loser}")
    page.locator(".callout a").click()
    expect(page.locator(".note > h1")).to_have_text("Have no sessions")
    expect(page.locator(".chain li")).to_contain_text(["Redis", "Postgres", "Have no sessions"])


def test_every_commit_to_the_cited_code_is_shown(visit, team):
    page = visit(team, f"#/notes/{id_of(team, 'Three retries')}")
    page.locator(".citation summary").click()
    expect(page.locator(".commits li")).to_have_count(7)
    expect(page.get_by_text("Retry for longer")).to_be_visible()


def test_a_low_concern_has_its_diff_and_author(visit, team):
    page = visit(team, f"#/notes/{id_of(team, 'One is enough')}")
    page.locator(".citation summary", has_text="low concern").click()
    expect(page.locator(".diff ins")).to_contain_text("# Why.")
    expect(page.locator(".commits")).to_contain_text("Explain the setting Test Author")
    expect(page.locator(".citation .command")).to_contain_text("--supersedes")


@pytest.mark.parametrize(
    ("query", "title", "marked"),
    [
        ("sorting?", "Keys are sorted", "sorted"),
        ("(sorting),key’s.", "Keys are sorted", "sorted"),
        ("“are sorted” ?", "Keys are sorted", "are sorted"),
        ("rate-limiting!", "Keys are sorted", "limit"),
        ("`C++`:", "Keys are sorted", "C++"),
        ("finance answers", "Buy an HSM", "Finance"),
        ("budgets", "Filed “Routes are thin” today", "budget"),
    ],
)
def test_search_sees_past_punctuation_and_into_updates(visit, team, query, title, marked):
    page = visit(team)
    page.get_by_label("Search notes").fill(query)
    row = page.locator(".results .row:not(.closed)")
    expect(row.locator(".title")).to_have_text([title])
    assert marked in row.locator("mark").all_text_contents()


def test_a_file_that_only_a_folders_note_covers_says_so(visit, team):
    page = visit(team, "#/code")
    bare = page.locator(".panel header", has_text="Busiest with no note").locator("+ .rows")
    expect(bare.locator(".title")).to_have_text(["bare.py · 1 commit"])
    page.locator(".tile.inherited", has_text="routes.py").click()
    expect(page.locator(".panel")).to_contain_text("health score does not count it")
    expect(page.locator(".panel .row .title")).to_have_text(["Routes are thin"])


def test_handoffs_name_notes_by_their_titles(visit, team):
    ids = [note["id"] for note in team.json("list", "--limit", "100")["results"]]
    page = visit(team)
    expect(page.locator(".brief")).to_contain_text("Filed “Routes are thin” today")
    shown = page.locator("main").inner_text()
    page.get_by_role("link", name="Handoff of").click()
    expect(page.locator(".steps.next a")).to_have_text("Buy an HSM")
    taken_over = page.locator(".part", has_text="Takes over from").locator(".title")
    assert set(taken_over.all_inner_texts()) == {"Tried Redis", "Tried Postgres"}
    page.locator(".command, .fields dd:last-child").evaluate_all(
        "(all) => all.map((e) => e.remove())"
    )
    shown += page.locator("main").inner_text()
    assert len(ids) > 8 and not [key for key in ids if key in shown]
