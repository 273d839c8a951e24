"""`review` before a branch lands, and `merged` afterwards."""

import re

import pytest

from project_brain.markdown import commonmark
from support import team
from support.upkeep import CODE, confirm_edit


@pytest.fixture
def branch(signed):
    """A branch that does one of everything to main's notes."""
    ids = signed.ids = {}
    for title, words in (
        ("Sign once", ("--cite", "signer.py#sign")),
        ("Verify gives two", ("--cite", "signer.py#verify", "--quote", "return 2")),
        ("Red theme", ("--body", "Red sells.")),
        ("Teh typo", ()),
        ("Mistaken", ()),
    ):
        ids[title] = signed.add("decision", title, *words)["id"]
    rule = "---\nid: nopickle\ntitle: No pickle\ncites: [./]\nforbid: [import pickle]\n---\n"
    signed.write(".brain/records/decision/no-pickle.md", rule)
    ids["task"] = signed.add("task", "Ship")["id"]
    signed.commit()
    signed.git("switch", "-qc", "feature")
    confirm_edit(signed, ids["Sign once"], 7)
    signed.commit()
    confirm_edit(signed, ids["Sign once"], 8)
    signed.write("signer.py", signed.read("signer.py").replace("return 2", "return 3"))
    signed.write("cache.py", "import pickle\n")
    signed.add("decision", "Blue theme", "--body", "Blue calms.", "--supersedes", ids["Red theme"])
    signed.json("edit", ids["Teh typo"], "--amend", "--title", "The typo")
    signed.json("forget", ids["Mistaken"], "--confirm")
    signed.json("update", ids["task"], "--status", "blocked", "--body", "No keys yet.")
    signed.edit("architecture", "--body", "Stateless.", "--append")
    signed.json("handoff", "Themed it", "--next", "Drop the cache")
    signed.commit()
    return signed


def test_it_says_what_the_branch_did_and_what_is_left(branch):
    branch.git("switch", "-q", "main")
    branch.add("gotcha", "Main moved on")
    branch.commit()
    branch.git("switch", "-q", "feature")
    review = branch.json("review")
    assert review["base"] == "main"
    [added] = review["added"]
    assert (added["text"], added["replaces"][0]["title"]) == ("Blue calms.", "Red theme")
    diffs = {note["title"]: note["diff"] for note in review["changed"]}
    assert "-title: Teh typo\n+title: The typo" in diffs["The typo"]
    assert "+Stateless." in diffs["Architecture"]
    assert "-    return 1\n+    return 8" in review["confirmed"][0]["diff"]
    assert [(n["status"], n["reason"]) for n in review["updated"]] == [("blocked", "No keys yet.")]
    assert [note["title"] for note in review["removed"]] == ["Mistaken"]
    needed = review["attention"]
    assert [(c["title"], c["concern"]) for c in needed["citations"]] == [
        ("Verify gives two", "high")
    ]
    assert [(rule["path"], rule["line"]) for rule in needed["broken"]] == [("cache.py", 1)]
    text = branch.run("review").stdout
    for said in (
        "2 things need attention",
        "Blue calms.",
        "Red sells.",
        "Drop the cache",
        "return 8",
    ):
        assert said in text
    assert branch.git("status", "--porcelain") == ""


def test_a_notes_text_stays_text_in_markdown(signed):
    body = "<img src=x> [a](http://x) @someone #12 `a < b`\n# Big\n---\n1. one\n<!-- hidden"
    signed.add("gotcha", "**Bold** </details> `x`", "--body", body)
    signed.add("gotcha", "Fenced", "--body", "```\n<b>\n```")
    text = signed.run("review", "--format", "markdown").stdout
    assert [h.text for h in commonmark.headings(text)] == [
        "Project Brain",
        "New",
        "Not committed yet",
    ]
    assert "  ````text\n  ```\n  <b>\n  ```\n  ````" in text
    unescaped = re.sub(r"(?s)````.*````|\\.|`[^`]*`|&#8288;", " ", text)
    for markup in ("<", "](", "@someone", "#12", "**Bold", "> ---", "> 1."):
        assert markup not in unescaped
    assert "`a < b`" in text and "\\<\\!-- hidden" in text


def test_with_nothing_to_say_or_to_compare_with(project, tmp_path):
    assert "changes no note. Nothing needs attention." in project.run("review").stdout
    assert project.error("review", "--base", "nowhere")["code"] == "no-such-ref"


def test_merged_lists_all_that_is_left_to_settle(branch):
    branch.git("switch", "-q", "main")
    branch.add("hub", "Hub", "--body", "The theme is red.")
    branch.commit()
    team.squash(branch, "feature")
    branch.git("branch", "-D", "feature")
    teammate = team.clone(branch, "teammate")
    text = teammate.run("merged", "feature", "Blue now.").stdout
    hub = teammate.json("read", "hub")["hash"]
    for said in (
        "Drop the cache",
        "cache.py, signer.py",
        "+    return 3",
        "Broken rule",
        "Ship",
        hub,
    ):
        assert said in text
    command = text.partition("Still true? ")[2].partition("\n")[0]
    teammate.json(*command.split())


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only", "--squash"])
def test_merged_finds_the_files_and_pins_moved_code_only_when_asked(signed, how):
    signed.add("decision", "Sign", "--cite", "signer.py#sign")
    signed.commit()
    signed.git("switch", "-qc", "move")
    (signed.root / "signer.py").unlink()
    signed.write("keys.py", CODE)
    signed.commit()
    signed.git("switch", "-q", "main")
    signed.git("merge", "-q", how, "move", "-m", "Merge")
    signed.commit("Land")
    signed.git("branch", "-D", "move")
    plain = signed.json("merged", "move", "--force")
    assert (plain["files"], plain["fixed"]) == (["keys.py", "signer.py"], None)
    fixed = signed.json("merged", "move", "--force", "--fix")["fixed"]
    assert [pin["cite"] for pin in fixed["pinned"]] == ["keys.py#sign"]


def test_a_package_is_reviewed_with_the_brains_above_it(project):
    project.write("web/a.ts", "export const a = 1\n")
    project.json("init", "web")
    project.commit()
    project.git("checkout", "-qb", "work")
    project.add("rule", "No eval", "--cite", "./", "--forbid", "eval(")
    project.write("web/b.ts", "eval(a)\n")
    review = project.json("review", "--base", "main", cwd="web")
    assert [(note["brain"], note["title"]) for note in review["added"]] == [("../", "No eval")]
    assert [breach["path"] for breach in review["attention"]["broken"]] == ["../web/b.ts"]
