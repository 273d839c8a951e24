import shutil
import time

import pytest

from support.team import edit_line, squash, with_code, worktree


@pytest.fixture
def sibling(project):
    return worktree(with_code(project), "feat/side")


def test_a_siblings_notes_are_recalled_as_unmerged(project, sibling):
    project.add("gotcha", "Ours", "--cite", "app.py")
    sibling.add("decision", "Committed there", "--cite", "app.py")
    sibling.commit()
    sibling.add("gotcha", "Uncommitted there", "--cite", "app.py")
    sibling.add("gotcha", "About nothing")
    results = project.json("recall", "app.py")["results"]
    assert [(r["title"], r["unmerged"], r["branch"]) for r in results] == [
        ("Ours", False, "main"),
        ("Uncommitted there", True, "feat/side"),
        ("Committed there", True, "feat/side"),
    ]
    assert project.run("recall", "app.py").stdout.count("UNMERGED") == 2
    assert project.titles("recall", "app.py", "--type", "decision") == ["Committed there"]
    assert (
        project.titles("list", "--type", "decision")
        == project.titles("search", "uncommitted")
        == []
    )
    assert sibling.titles("recall", "app.py")[-1] == "Ours"
    assert project.git("status", "--porcelain", "-uall").count("\n") == 0


def test_the_brief_gives_them_one_line_when_the_files_are_in_play(project, sibling):
    sibling.add("decision", "Side rule", "--cite", "app.py")
    assert "Side rule" not in project.context()
    edit_line(project, 1, "here")
    brief = project.json("brief")
    (line,) = [line for line in brief["text"].split("\n") if "Side rule" in line]
    assert line.startswith("Unmerged") and "feat/side" in line and brief["decisions"] == []


def test_touching_the_file_tells_of_them_once(project, sibling):
    def touch():
        file = {"file_path": str(project.root / "app.py")}
        return project.context("PostToolUse", tool_name="Read", tool_input=file)

    assert touch() == ""
    sibling.add("gotcha", "Side trap", "--cite", "app.py")
    text = touch()
    assert "Side trap" in text and "UNMERGED" in text and "feat/side" in text
    assert touch() == ""


def test_they_follow_the_sibling_until_they_land(project, sibling):
    first = sibling.add("decision", "First", "--cite", "app.py")
    assert project.titles("recall", "app.py") == ["First"]
    sibling.add("decision", "Second", "--cite", "app.py", "--supersedes", first["id"])
    assert project.titles("recall", "app.py") == ["Second"]
    sibling.commit()
    squash(project, "feat/side")
    assert [r["unmerged"] for r in project.json("recall", "app.py")["results"]] == [False]


def test_a_note_deleted_here_does_not_return_from_an_older_worktree(project):
    note = with_code(project).add("gotcha", "Wrong", "--cite", "app.py")
    project.commit()
    worktree(project, "old")
    project.git("rm", "-q", note["path"])
    project.commit()
    assert project.titles("recall", "app.py") == []
    assert project.titles("search", "wrong", "--all-branches") == []


def test_a_broken_or_hostile_sibling_is_passed_over(project, sibling, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "x.md").write_text("---\ncites: [app.py]\n---\nOutside\n")
    (sibling.root / ".brain/wiki/link.md").symlink_to(outside / "x.md")
    (sibling.root / ".brain/wiki/folder").symlink_to(outside)
    sibling.write(
        ".brain/wiki/typed.md", "---\r\ncites: [app.py]\r\n---\r\n# Café\r\n".encode("cp1252")
    )
    assert project.titles("recall", "app.py") == ["Café"]
    shutil.rmtree(sibling.root)
    assert project.titles("recall", "app.py") == []


def test_search_can_look_at_every_branch(project, sibling):
    sibling.add("gotcha", "Zebra in a worktree")
    project.git("switch", "-qc", "parked")
    project.add("decision", "Zebra on a branch")
    project.commit()
    project.git("switch", "-q", "main")
    project.add("bug", "Zebra here")
    results = project.json("search", "zebra", "--all-branches")["results"]
    assert {r["title"]: (r["unmerged"], r["branch"]) for r in results} == {
        "Zebra here": (False, "main"),
        "Zebra in a worktree": (True, "feat/side"),
        "Zebra on a branch": (True, "parked"),
    }
    only = ("search", "zebra", "--all-branches", "--branch", "parked")
    assert project.titles(*only) == ["Zebra on a branch"]
    project.git("branch", "-D", "parked")
    assert project.titles(*only) == []


def test_a_remembered_listing_gives_way_to_any_change(project, sibling):
    project.git("switch", "-qc", "ahead")
    project.add("gotcha", "Shared", "--cite", "app.py")
    project.commit()
    sibling.git("merge", "-q", "ahead")
    theirs = sibling.add("gotcha", "Theirs", "--cite", "app.py")["path"]
    time.sleep(2.6)  # Only folders that have been still for this long are remembered.

    def unmerged():
        return {r["title"] for r in project.json("recall", "app.py")["results"] if r["unmerged"]}

    assert unmerged() == unmerged() == {"Theirs"}
    project.git("switch", "-q", "main")
    assert unmerged() == {"Theirs", "Shared"}
    sibling.write(theirs, sibling.read(theirs).replace("title: Theirs", "title: Edited"))
    assert unmerged() == {"Edited", "Shared"}


def test_reading_a_siblings_note_says_where_it_is(project, sibling):
    theirs = sibling.add("gotcha", "Theirs", "--cite", "app.py")
    for name in (theirs["id"], theirs["path"]):
        assert f"in the worktree {sibling.root}." in project.error("read", name)["message"]
    assert "No note is called" in project.error("read", "nowhere")["message"]


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_worktree_sees_the_main_checkout_when_gits_folder_is_elsewhere(
    project, tmp_path, is_linked
):
    with_code(project).git("init", "-q", "--separate-git-dir", tmp_path / "elsewhere.git")
    if is_linked:
        (project.root / ".git").unlink()
        (project.root / ".git").symlink_to(tmp_path / "elsewhere.git")
    sibling = worktree(project, "side")
    project.add("decision", "In main", "--cite", "app.py")
    assert sibling.json("restore", "--dry-run")["lost"] == []
    assert sibling.titles("recall", "app.py") == ["In main"]
