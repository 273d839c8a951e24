"""The page leads somewhere: its commands run, its links go, and it keeps the reader's place."""

import json
import re
import shlex
import shutil
from pathlib import Path
from pydoc_data.topics import topics

import pytest
from playwright.sync_api import expect

from project_brain.search import terms
from project_brain.viewer import page as viewer_page
from project_brain.viewer import word_forms
from support.project import Project

pytestmark = pytest.mark.xdist_group("viewer-next-steps")
CODE = "def sign():\n    return {0}\n\n\ndef verify():\n    return {0} + 1\n"


@pytest.fixture(scope="module")
def shop(template, tmp_path_factory):
    project = Project(shutil.copytree(template, tmp_path_factory.mktemp("shop") / "shop"))
    project.write("src/a.py", CODE.format(1))
    project.write("src/old.py", "def legacy():\n    return 0\n")
    project.write("tests/test_a.py", "")
    both = ("--cite", "src/a.py#sign", "--cite", "src/a.py#verify")
    project.add("gotcha", "Two changed", *both)
    project.add("gotcha", "Two changed and one gone", *both, "--cite", "src/old.py#legacy")
    project.add("decision", "Write each sorted key", "--body", "It ran. " + "\n\nMore." * 120)
    project.add("decision", "No pickle", "--cite", "src/", "--forbid", "import pickle")
    project.add("audit", "Keys are not in order", "--set", "target=Write each sorted key")
    task = project.add("task", "Buy an HSM")["id"]
    project.json("update", task, "--status", "blocked", "--body", "Finance has not answered.")
    project.write(".brain/wiki/Limits.md", "| Plan | Seats |\n|---|--:|\n| Free | `a|b` |\n")
    for number in range(70):
        project.write(f".brain/wiki/filler-{number}.md", f"A branch of filler {number}.\n")
    project.commit()
    for branch, store in (("redis", "Redis"), ("pg", "Postgres"), ("flying", "cookies")):
        project.git("switch", "-qc", branch, "main")
        project.add("decision", f"Store sessions in {store}")
        project.json("handoff", f"On {branch}", *(["--blocked", "No licence"] * (branch == "pg")))
        project.write(f"{branch}.txt", "")
        project.commit()
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-edit", "redis", "pg")
    project.write("src/a.py", CODE.format(2))
    project.write("src/old.py", "")
    project.write("src/cache.py", "import os\nimport pickle\n")
    project.commit()
    return project


def titles(page):
    return page.locator(".results .title")


def test_blockers_lead_with_their_reasons_and_a_landed_branchs_count(visit, shop):
    page = visit(shop)
    expect(page.locator(".figure", has_text="open item")).to_contain_text("2 blocked")
    rows = page.locator(".card", has_text="Needs attention").locator(".row")
    expect(rows.nth(0)).to_contain_text("No licenceLeft by pg, which has landed")
    expect(rows.nth(1)).to_contain_text("Buy an HSMFinance has not answered.")
    page.locator(".figure", has_text="open item").click()
    expect(page.locator(".blockers")).to_contain_text("No licence")


@pytest.mark.parametrize(
    ("title", "count"),
    [
        ("Two changed", 3),
        ("Two changed and one gone", 4),
        ("Store sessions in Redis", 3),
        ("Keys are not in order", 3),
        ("No pickle", 2),
    ],
)
def test_every_remedy_that_a_note_offers_runs(visit, shop, tmp_path, title, count):
    page = visit(shop, f"#/notes/{shop.json('read', title)['id']}")
    offered = page.locator(".remedies .command").all_inner_texts()
    assert len(offered) == count
    for number, command in enumerate(offered):
        copy = Project(shutil.copytree(shop.root, tmp_path / str(number)))
        copy.write("src/new.py", "x = 1\n")
        filled = re.sub('"(TITLE|WHY|WHAT CHANGED)"', "Mine", command)
        copy.json(*shlex.split(filled.replace("NEW_PLACE", "src/new.py"))[1:])
        if "--expect" in command:
            states = [each["state"] for each in copy.json("read", title)["citations"]]
            assert states.count("fresh") == 2
        if title == "No pickle":
            assert copy.run("check", "--fail-on", "broken").returncode == 0


def test_a_broken_rule_needs_attention_straight_after_the_blockers(visit, shop):
    page = visit(shop)
    row = page.locator(".card", has_text="Needs attention").locator(".row").nth(2)
    expect(row).to_contain_text("No picklecache.py:2 uses import pickle")
    row.click()
    expect(page.locator(".callout")).to_have_text("Forbidden: src/cache.py:2 uses import pickle")


def test_search_finds_other_forms_and_a_tiles_filter_does_not_outlast_its_list(visit, shop):
    page = visit(shop)
    page.locator(".figure", has_text="stale note").click()
    search = page.get_by_label("Search notes")
    search.press_sequentially("sorting keys")
    expect(titles(page)).to_have_text(["Write each sorted key"])
    expect(titles(page).locator("mark")).to_have_text(["sorted", "key"])
    search.fill("running")
    expect(titles(page)).to_have_text(["Write each sorted key"])  # Not the "ran" in "branch".
    page.get_by_label("Filter by type").select_option("gotcha")
    search.fill("sessions")
    page.get_by_role("link", name="2 more without the filters").click()
    expect(titles(page)).to_have_count(2)


def test_the_page_stems_as_the_command_line_does(tab):
    words = sorted({*re.findall("[a-z]+", " ".join(topics.values()).lower()), "yyy", "agreed"})
    script = (Path(viewer_page.__file__).parent / "assets/scripts/stemmer.js").read_text()
    setup = f"const brain = {json.dumps({'words': word_forms.describe([])})};"
    tab[0].goto("about:blank")
    stems = tab[0].evaluate(f"words => {{ {setup} {script}; return words.map(stemOf); }}", words)
    assert len(words) > 2000
    assert dict(zip(words, stems)) == {word: terms.term(word) for word in words}


def test_page_down_scrolls_a_note_that_was_opened_by_keyboard(visit, shop):
    page = visit(shop, "#/notes?q=sorted")
    for key in ("j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".reader")).to_be_focused()
    page.keyboard.press("PageDown")
    expect(page.locator(".note > h1")).not_to_be_in_viewport()


@pytest.mark.parametrize("width", [1280, 400])
def test_back_returns_to_the_same_place_in_a_lengthened_list(visit, shop, width):
    page = visit(shop, "#/notes?q=filler", width)
    page.get_by_role("button", name="Show more").click()
    row = page.locator(".results .row").nth(50)
    row.click()
    page.get_by_role("link", name="Notes", exact=True).click()
    expect(titles(page)).to_have_count(30)
    page.go_back()
    page.go_back()
    expect(titles(page)).to_have_count(60)
    expect(row).to_be_in_viewport()


def test_no_link_on_a_branchs_page_leads_to_that_page(visit, shop):
    for branch in ("flying", "pg"):
        page = visit(shop, f"#/timeline/{branch}")
        expect(page.locator(".event").first).to_be_visible()
        targets = page.locator("main a").evaluate_all("links => links.map((a) => a.hash)")
        assert targets and not {"", f"#/timeline/{branch}"} & set(targets)


def test_a_test_folder_has_a_panel_and_a_table_has_a_plain_preview(visit, shop):
    expect(visit(shop, "#/code/tests/").locator(".panel")).to_contain_text("test_a.py")
    for query in ("limits", "seats"):
        preview = visit(shop, f"#/notes?q={query}").locator(".results .detail")
        expect(preview).to_have_text("Plan · Seats · Free · a|b")


def test_a_new_brain_points_to_bootstrap_and_has_no_score(visit, project):
    page = visit(project)
    expect(page.locator(".start")).to_contain_text("bootstrap")
    expect(page.locator(".ring")).to_have_count(0)
