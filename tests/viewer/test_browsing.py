import re
import shutil

import pytest
from playwright.sync_api import expect

from support.project import Project
from support.transcripts import Transcript

pytestmark = pytest.mark.xdist_group("viewer-browsing")

VIEWS = ("overview", "notes", "timeline", "code", "graph", "work", "rules")
SIGNER = "def verify(token):\n    return token == 'old'\n"


@pytest.fixture(scope="module")
def team(template, tmp_path_factory):
    """A brain with a stale note, a chain, rivals, an audit, work, and two other branches."""
    project = Project(shutil.copytree(template, tmp_path_factory.mktemp("team") / "signer"))
    project.write("src/keys.py", "KEYS = []\n")
    for edit in range(4):
        project.write("src/busy.py", f"EDIT = {edit}\n")
        project.write("src/signer.py", SIGNER)
        project.commit()
    first = project.add("decision", "Verify with one key")["id"]
    project.add(
        "decision", "Verify with every key", "--supersedes", first, "--tag", "auth",
        "--cite", "src/signer.py#verify", "--body", "Tokens outlive a [[Rotation#Schedule|change]].",
    )  # fmt: skip
    project.write(
        ".brain/wiki/Rotation.md",
        "Keys of the Café rotate.\n" + "\nMore.\n" * 80 + "\n## Schedule\n\nMonthly.\n",
    )
    project.add("audit", "Rotation is weekly", "--set", "target=Rotation")
    project.add("bug", "Empty tokens pass", "--set", "severity=critical")
    project.json("update", project.add("task", "Buy an HSM")["id"], "--status", "blocked")
    project.json("update", project.add("question", "Which hash?")["id"], "--status", "resolved")
    project.commit()
    for branch, title in (("landed", "Keep keys in a file"), ("flying", "Cache the keys")):
        project.git("checkout", "-qb", branch, "main")
        project.add("decision", title, "--cite", "src/keys.py")
        project.json("handoff", f"Worked on {branch}", "--purpose", f"Try {branch}")
        project.write(f"{branch}.txt", branch)
        project.commit()
    project.git("checkout", "-q", "main")
    project.add("decision", "Keep keys in memory", "--cite", "src/keys.py")
    project.commit()
    project.git("merge", "-q", "--no-edit", "landed")
    project.write("src/signer.py", SIGNER.replace("'old'", "'new'"))
    project.commit("Accept new tokens")
    project.json("handoff", "Rotated the keys", "--next", "Tell support", "--blocked", "No budget")
    return project


def listed(page):
    return page.locator(".results .title")


def test_search_filter_follow_a_link_and_open_a_diff(visit, team):
    page = visit(team)
    page.get_by_label("Search notes").press_sequentially("verify KEY")
    expect(listed(page)).to_have_text(["Verify with every key", "Verify with one key"])
    expect(listed(page).first.locator("mark")).to_have_text(["Verify", "key"])
    page.get_by_label("Filter by status").select_option("accepted")
    expect(listed(page)).to_have_text(["Verify with every key"])

    listed(page).click()
    expect(page.locator(".diff")).to_be_hidden()
    page.locator(".citation summary").click()
    expect(page.locator(".diff del")).to_have_text(re.compile("'old'"))
    expect(page.locator(".diff ins")).to_be_visible()
    expect(page.locator(".citation")).to_contain_text("Accept new tokens")
    expect(page.locator(".chain li > :first-child")).to_have_text(
        ["Verify with one key", "Verify with every key"]
    )

    page.get_by_role("link", name="change", exact=True).click()
    expect(page.locator(".note > h1")).to_have_text("Rotation")
    expect(page.get_by_role("heading", name="Schedule")).to_be_in_viewport()
    expect(page.locator(".note .callout")).to_have_text("Disputed: Rotation is weekly")
    expect(page.locator(".part", has_text="Linked from")).to_contain_text("Verify with every key")


def test_back_retraces_notes_and_a_whole_search_is_one_step(visit, team):
    page = visit(team)
    page.get_by_label("Search notes").press_sequentially("cafe")
    listed(page).click()
    expect(page).to_have_title("Rotation · signer")
    page.reload()
    expect(page.locator(".note > h1")).to_have_text("Rotation")
    page.go_back()
    expect(page.locator(".reader")).to_contain_text("Pick a note")
    expect(page.get_by_label("Search notes")).to_have_value("cafe")
    page.go_back()
    expect(page).to_have_title("Overview · signer")


def test_the_overview_says_what_needs_attention(visit, team):
    page = visit(team)
    expect(page.locator(".figure .title")).to_have_text(
        ["3 decisions stand", "1 stale note", "3 open items", "1 branch in flight"]
    )
    rows = page.locator(".card", has_text="Needs attention").locator(".row")
    expect(rows).to_contain_text(
        ["No budget", "Buy an HSM", "has a rival", "Disputes “Rotation”", "cited code changed"]
    )
    expect(page.locator(".brief")).to_contain_text("Tell support")
    score = team.json("doctor")["score"]
    expect(page.get_by_role("img", name=f"{score} out of 100")).to_be_visible()


def test_the_timeline_has_a_lane_for_each_branch(visit, team):
    page = visit(team, "#/timeline")
    lanes = page.locator(".lane-names .title")
    expect(lanes).to_have_count(3)
    assert lanes.first.inner_text() == "main"
    expect(page.locator(".event", has_text="landed landed on main")).to_have_count(1)
    expect(page.locator(".event", has_text="Cache the keys")).to_contain_text("unmerged")
    lane = page.locator(".lane-names a", has_text="flying")
    box, marker = lane.bounding_box(), page.get_by_title("Cache the keys").bounding_box()
    assert box["y"] < marker["y"] < box["y"] + box["height"]
    lane.click()
    expect(page.locator(".event")).to_have_count(2)


def test_the_treemap_is_sized_by_churn_and_coloured_by_coverage(visit, team):
    page = visit(team, "#/code")

    def area(name):
        box = page.locator(".tile", has_text=name).bounding_box()
        return box["width"] * box["height"]

    expect(page.locator(".tile.stale")).to_have_text(["signer.py"])
    expect(page.locator(".tile.covered")).to_have_text(["keys.py"])
    assert area("busy.py") / area("keys.py") == pytest.approx(4, rel=0.02)
    page.locator(".tile.stale").click()
    expect(page.locator(".panel .row .title")).to_have_text(["Verify with every key"])
    page.locator(".tile", has_text="busy.py").click()
    expect(page.locator(".panel")).to_contain_text("--cite src/busy.py")


def test_the_graph_follows_the_open_note(visit, team):
    page = visit(team, "#/notes?q=every+key&type=decision")
    listed(page).click()
    expect(page.locator(".note")).to_be_visible()
    page.get_by_role("link", name="Graph", exact=True).click()
    expect(page.locator(".centre")).to_contain_text("Verify with every key")
    assert set(page.locator(".node:not(.centre) .title").all_inner_texts()) == {
        "signer.py", "Verify with one key", "Rotation", "Rotation is weekly",
    }  # fmt: skip
    page.locator(".node", has_text="one key").click()
    expect(page.locator(".centre")).to_contain_text("Verify with one key")


def test_work_is_grouped_by_status_with_the_urgent_first(visit, team):
    page = visit(team, "#/work")
    columns = [
        column.locator(".title").all_inner_texts() for column in page.locator(".column").all()
    ]
    assert columns == [
        ["Empty tokens pass", "Rotation is weekly"],
        [],
        ["Buy an HSM"],
        ["Which hash?"],
    ]
    page.get_by_role("link", name="Bug 1", exact=True).click()
    expect(page.locator(".column .title")).to_have_text(["Empty tokens pass"])


def test_the_keyboard_alone_will_do(visit, team):
    page = visit(team)
    page.keyboard.press("6")
    expect(page).to_have_title("Work · signer")
    page.keyboard.press("/")
    page.keyboard.type("verify")
    for key in ("ArrowDown", "j", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".note > h1")).to_have_text("Verify with one key")
    for key in ("k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".note > h1")).to_have_text("Verify with every key")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()


def test_the_theme_follows_the_system_until_it_is_chosen(visit, team):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 128

    page = visit(team)
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.keyboard.press("t")
    page.reload()
    assert not is_dark()


def test_no_view_is_wider_than_a_phone(visit, team):
    page = visit(team, width=360)
    for view in (*VIEWS, "notes/wiki/Rotation.md"):
        page.evaluate("address => { location.hash = address }", f"#/{view}")
        expect(page.locator("#tabs [aria-current]")).to_have_text(view.split("/")[0].title())
        widths = "[document.body, document.querySelector('main')].map((box) => box.scrollWidth)"
        assert max(page.evaluate(widths)) <= 360, view
    expect(page.locator(".finder")).to_be_hidden()
    page.get_by_role("link", name="All notes").click()
    expect(page.locator(".finder")).to_be_visible()


def test_empty_views_and_dead_addresses_say_what_to_do(visit, folder):
    folder.json("init")
    page = visit(folder)
    for address, advice in {
        "#/work": "project-brain add task",
        "#/rules": "project-brain add rule",
        "#/timeline": "/wrap",
        "#/code": "Add some files",
        "#/notes?q=zebra": "Try fewer words",
        "#/notes/%E0%A4%A": "No such note",
        "#/graph/constructor": "No such note",
        "#/nowhere": "project-brain add decision",
    }.items():
        page.evaluate("address => { location.hash = address }", address)
        expect(page.locator("main")).to_contain_text(advice)


def test_what_is_in_flight_or_in_doubt_stays_in_sight(visit, project):
    for path in ("a.py", "CHANGES.md"):
        project.write(path, "x = 1\n")
    project.write("b.py", "y = 1\n")
    project.add("architecture", "The `run` loop", "--cite", "b.py", "--body", "See [[index]].")
    project.add("audit", "Wrong", "--set", "target=The `run` loop")
    project.json("handoff", "A long summary " * 12)
    project.write("b.py", "y = 2\n")
    talk = Transcript(project.root).ask("Rotate the keys").edit("a.py")
    project.hook("Stop", **talk.payload())
    page = visit(project)
    expect(page.locator(".card", has_text="The brief")).to_contain_text("unreviewed")
    expect(page.locator(".brief li")).to_have_text(["Rotate the keys"])

    page = visit(project, "#/graph/wiki/index.md")
    node = page.locator(".node", has_text="The run loop")
    expect(node.locator(".pill")).to_have_text(["disputed", "stale"])
    box, last = node.bounding_box(), node.locator(".pill").last.bounding_box()
    assert last["x"] + last["width"] < box["x"] + box["width"]

    page = visit(project, "#/notes?type=handoff")
    expect(listed(page)).to_have_count(1)
    expect(page.locator(".results .detail")).to_have_count(0)

    page = visit(project, "#/code")
    expect(page.locator(".panel")).to_contain_text("a.py")
    expect(page.locator(".panel")).not_to_contain_text("CHANGES.md")
