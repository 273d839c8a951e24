"""The right note when its file is touched, and otherwise silence."""

import os

import pytest

from support.project import Project
from support.team import worktree

FILE = "src/auth/signer.py"
CODE = "def sign(data):\n    return 1\n\n\ndef verify(token):\n    return 2\n"


@pytest.fixture
def note(project):
    project.write(FILE, CODE)
    project.write("other.py", CODE)
    return project.add(
        "decision", "Verify every key", "--body", "Tokens outlive keys.", "--cite", f"{FILE}#verify"
    )


def touch(project, path=FILE, tool="Read", **payload):
    arguments = {"file_path": str(project.root / path)}
    return project.context("PostToolUse", tool_name=tool, tool_input=arguments, **payload)


def edit(project, old, new):
    before = project.read(FILE)
    project.write(FILE, before.replace(old, new))
    return touch(project, tool="Edit", tool_response={"originalFile": before})


def test_a_note_is_pushed_once_to_each_reader(project, note):
    assert touch(project, "other.py") == ""
    assert "Tokens outlive keys." in touch(project)
    assert touch(project) == ""
    assert touch(project, agent_id="sub") and touch(project, session_id="two")
    assert touch(project, agent_id="sub") == ""
    project.context(source="resume")
    assert touch(project) == ""
    assert "Tokens outlive keys." in project.context(source="compact")
    assert touch(project) == ""
    assert "cited code unchanged" in touch(project, agent_id="sub")


def test_a_scope_reaches_a_new_file(project, note):
    project.add("gotcha", "Clocks drift", "--cite", "src/**/*.py")
    project.write("src/new/thing.py", "")
    assert "Clocks drift" in touch(project, "src/new/thing.py", "Write")


def test_only_the_best_few_live_notes_are_pushed(project, note):
    project.json(
        "update", project.add("bug", "Closed", "--cite", FILE)["id"], "--status", "resolved"
    )
    for number in range(30):
        project.write(
            f".brain/records/gotcha/{number}.md", f"---\ncites: [src/]\n---\n{'Long. ' * 200}"
        )
    assert len(project.titles("recall", FILE)) == len(project.titles("recall", "src")) == 31
    text = touch(project)
    assert len(text) <= 1500 and "more" in text and "Closed" not in text
    assert text.index("Verify every key") < text.index("Long.")


def test_an_edit_to_cited_code_names_the_note_once(project, note):
    touch(project)
    assert edit(project, "return 1", "return 10") == ""
    warning = edit(project, "return 2", "return 20")
    assert note["id"] in warning and "confirm" in warning and "supersede" in warning
    assert edit(project, "return 20", "return 30") == ""
    project.json("confirm", note["id"])
    assert note["id"] in edit(project, "return 30", "return 40")


def test_an_edit_is_not_blamed_for_an_earlier_change(project, note):
    project.write(FILE, CODE.replace("return 2", "return 20"))
    text = edit(project, "return 1", "return 10")
    assert "CITED CODE CHANGED" in text and "Your edit" not in text


def test_a_note_is_read_again_before_it_is_pushed(project, note):
    project.write(note["path"], project.read(note["path"]).replace("outlive", "survive"))
    assert "survive" in touch(project)
    os.remove(project.root / note["path"])
    assert touch(project, session_id="two") == ""


def test_a_note_follows_a_renamed_file_before_anyone_fixes_it(project, note):
    assert touch(project, "other.py") == ""
    project.write(FILE, CODE.replace("return 2", "return 22"))
    project.json("confirm", note["id"])
    (project.root / FILE).rename(project.root / "src/keys.py")
    assert "Tokens outlive keys." in touch(project, "src/keys.py")
    assert project.titles("recall", "src/keys.py") == ["Verify every key"]
    assert project.titles("search", "tokens", "--paths", "src/keys.py") == ["Verify every key"]
    project.commit()
    before = project.read("src/keys.py")
    project.write("src/keys.py", before.replace("return 22", "return 23"))
    warning = touch(project, "src/keys.py", "Edit", tool_response={"originalFile": before})
    assert "Your edit" in warning and note["id"] in warning


def test_a_note_follows_a_function_that_is_cut_and_then_pasted(project, note):
    function = CODE[CODE.index("def verify") :]
    edit(project, function, "from checks import verify\n")
    project.write("lib/checks.py", function)
    assert "Tokens outlive keys." in touch(project, "lib/checks.py", session_id="two")


def test_recall_of_a_path_that_does_not_exist_says_so(project, note):
    assert "Did you mean: other.py" in project.json("recall", "othre.py")["warnings"][0]


def test_the_index_is_not_trusted_once_head_moves(project, note):
    project.write(".brain/records/gotcha/pulled.md", "---\ncites: [other.py]\n---\n# Pulled\n")
    project.commit()
    assert "Pulled" in touch(project, "other.py")


def test_a_note_that_the_agent_wrote_by_hand_counts_at_once(project, note):
    project.write(".brain/records/gotcha/typed.md", "---\ncites: [other.py]\n---\n# Typed\n")
    assert touch(project, ".brain/records/gotcha/typed.md", "Write") == ""
    assert "Typed" in touch(project, "other.py")


def test_the_warning_shows_the_change_since_the_pin_once_for_all_its_notes(project, note):
    second = project.add("gotcha", "Slow verify", "--cite", f"{FILE}#verify")
    project.commit()
    project.write(FILE, CODE.replace("(token)", "(token, key)"))
    warning = edit(project, "return 2", "return 20")
    assert note["id"] in warning and second["id"] in warning
    assert warning.count("+     return 20") == warning.count("+ def verify(token, key):") == 1


def test_a_file_in_another_package_or_worktree_brings_its_own_brains_notes(tmp_path, project, note):
    folder = Project(tmp_path / "monorepo")
    folder.git("init", "-q")
    first, second = (Project(folder.root / name) for name in ("first", "second"))
    for package in (first, second):
        package.json("init", ".")
    second.write("a.py", CODE)
    second.add("gotcha", "Second's trap", "--cite", "a.py")
    folder.commit()
    side = worktree(folder, "side")
    for session, (place, root) in enumerate(
        [(folder, second.root), (first, second.root), (first, side.root / "second")]
    ):
        text = touch(place, root / "a.py", session_id=str(session))
        assert "Second's trap" in text and f"cwd: {root}\n" in text
    for source, is_told_again in (("resume", False), ("compact", True)):
        first.context(session_id="1", source=source)
        assert bool(touch(first, second.root / "a.py", session_id="1")) == is_told_again
    cat = {"tool_name": "Bash", "tool_input": {"command": "cd second && cat a.py"}}
    assert "Second's trap" in folder.context("PostToolUse", session_id="shell", **cat)
    assert "cwd:" not in touch(second, "a.py")
    assert touch(first, project.root / FILE) == ""


@pytest.mark.parametrize("words", [["list"], ["recall", FILE], ["search", "key", "--limit", "20"]])
def test_every_changed_note_of_a_long_list_has_its_diff(project, note, words):
    for number in range(11):
        project.add("gotcha", f"Key trap {number}", "--cite", f"{FILE}#verify")
    project.commit()
    project.write(FILE, CODE.replace("return 2", "return 3"))
    assert project.run(*words).stdout.count("+ return 3") == 12
