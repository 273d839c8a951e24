"""`recall` and `search` give what was asked for, and short notes whole."""

import pytest

from project_brain.context import ignored
from project_brain.notes.brain import Brain

CODE = "def sign(data):\n    return 1\n\n\ndef verify(token):\n    return 2\n"
BODY = "Tokens outlive keys.\n\n" + "So each key is tried in turn. " * 15 + "The newest goes first."


@pytest.fixture
def noted(project):
    project.write("src/a.py", CODE)
    project.add("decision", "Verify keys", "--body", BODY, "--cite", "src/a.py#verify")
    project.add("gotcha", "Sign keys", "--body", "Slowly. " * 200, "--cite", "src/a.py:1-2")
    project.add("gotcha", "Folder keys", "--cite", "src/")
    return project


def test_a_name_or_a_range_narrows_recall_and_search(noted):
    assert noted.titles("recall", "src/a.py#verify") == ["Verify keys", "Folder keys"]
    noted.write("src/a.py", "\n" * 10 + CODE)
    found = noted.json("recall", "a.py:12-13", cwd="src")
    assert [result["title"] for result in found["results"]] == ["Sign keys", "Folder keys"]
    assert found["warnings"] == ["Left out: 1 note on other code in src/a.py."]
    assert "Verify keys" not in noted.titles("search", "keys", "--paths", "src/a.py#sign")
    mistyped = noted.json("recall", "src/a.py#verfy")
    assert len(mistyped["results"]) == 3 and "verify" in mistyped["warnings"][0]


def test_a_short_note_is_given_whole_and_a_long_one_is_not(noted):
    for words in (["search", "keys"], ["recall", "src/a.py"]):
        text = noted.run(*words).stdout
        assert "[whole note, on src/a.py#verify] Tokens outlive keys." in text
        assert "The newest goes first." in text and text.count("Slowly.") < 100


def test_digits_inside_an_id_are_not_words(project):
    project.write(".brain/records/bug/a.md", "---\nid: abc404defghj\n---\n# One\nSee xyz404qrstvw.")
    project.write(".brain/records/bug/b.md", "# Two\nIt gives HTTP404.")
    assert project.titles("search", "404") == ["Two"]
    assert project.titles("search", "abc404defghj") == ["One"]


def test_usage_says_which_notes_were_served_and_which_never(noted):
    assert "No note has been served" in noted.run("usage").stdout
    noted.json("search", "newest", "--type", "decision")
    noted.json("read", "Verify keys")
    used = noted.json("usage")
    assert [(use["title"], use["ways"]) for use in used["served"]] == [
        ("Verify keys", {"search": 1, "read": 1})
    ]
    never = {use["title"] for use in used["never_served"]}
    assert "Sign keys" in never and "Verify keys" not in never
    assert "2 times (search 1, read 1)" in noted.run("usage").stdout
    assert noted.json("usage", "--until", "2001-01-01")["served"] == []


@pytest.mark.parametrize(
    ("glob", "kept"),
    [
        ("vendor/", ["src/a.min.js", "src/b.js"]),
        ("vendor", ["src/a.min.js", "src/b.js"]),
        ("/vendor", ["src/a.min.js", "src/b.js", "src/vendor/d.js"]),
        ("vendor/**", ["src/a.min.js", "src/b.js", "src/vendor/d.js"]),
        ("*.min.js", ["src/b.js", "src/vendor/d.js", "vendor/x/c.js"]),
        ("./src/b.js", ["src/a.min.js", "src/vendor/d.js", "vendor/x/c.js"]),
    ],
)
def test_ignore_reads_as_gitignore_does(folder, glob, kept):
    folder.write(".brain/brain.json", f'{{"ignore": ["{glob}"]}}')
    paths = ["src/a.min.js", "src/b.js", "src/vendor/d.js", "vendor/x/c.js"]
    assert ignored.without_ignored(Brain(str(folder.root)), paths) == kept
