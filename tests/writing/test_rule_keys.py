"""The `rule` kind, and the header keys that make any note enforceable."""

import re

import pytest

from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.notes import brain
from support.mcp_client import McpClient

RULES = {
    "forbid_command": ["npm install", "git push --force"],
    "unless": ["--dry-run"],
    "before": ["terraform apply"],
    "protect": ["*.lock"],
    "requires": ["migrations/"],
}
WORDS = [f"--{key.replace('_', '-')}={text}" for key, texts in RULES.items() for text in texts]


@pytest.fixture
def ruled(project):
    project.write("models.py", "class User:\n    name = ''\n")
    project.write("migrations/0001.py", "")
    project.commit()
    return project


def rules_of(project, note):
    header = project.json("read", note)["frontmatter"]
    return {key: header[key] for key in RULES if key in header}


def in_force(project, *keys):
    catalog = Catalog(brain.require(str(project.root)))
    found = {
        entry.title: entry.get_list(keys[0]) for entry in queries.rules_in_force(catalog, *keys)
    }
    catalog.close()
    return found


@pytest.mark.parametrize("kind", ["rule", "gotcha"])
def test_rules_are_stored_shown_and_kept_by_an_amendment(ruled, kind):
    added = ruled.add(kind, "Use pnpm", "--cite", "models.py", *WORDS)
    assert rules_of(ruled, added["id"]) == RULES
    assert "forbid_command: npm install; git push --force" in ruled.run("read", added["id"]).stdout
    ruled.commit()
    amended = ruled.json("edit", added["id"], "--amend", "--protect", "gen/**", "--unset", "before")
    expected = {**RULES, "protect": ["*.lock", "gen/**"]}
    del expected["before"]
    assert rules_of(ruled, amended["id"]) == expected
    assert in_force(ruled, "protect", "before") == {"Use pnpm": ["*.lock", "gen/**"]}


def test_the_tools_take_rules(ruled):
    with McpClient(ruled.root) as client:
        client.call("add", kind="rule", title="Use pnpm", cite=["models.py"], **RULES)
    assert rules_of(ruled, "Use pnpm") == RULES


def test_rules_are_enforced_only_while_their_note_binds(ruled):
    ruled.add("rule", "Accepted", "--forbid-command", "npm ci")
    ruled.add("decision", "Turned down", "--set=status=rejected", "--forbid-command", "yarn add")
    proposed = ruled.add("rule", "Proposed", "--set=status=proposed", "--forbid-command", "bun add")
    assert "The note is proposed, and so does not enforce --forbid-command." in proposed["warnings"]
    withdrawn = ruled.add("rule", "Withdrawn", "--forbid-command", "pip install")
    ruled.json("update", withdrawn["id"], "--status", "rejected")
    ruled.commit()
    ruled.json("edit", withdrawn["id"], "--amend", "--body", "Why.")
    assert in_force(ruled, "forbid_command") == {
        "Accepted": ["npm ci"],
        "Turned down": ["yarn add"],
    }

    new = ruled.add("rule", "Anything goes", "--supersedes", "Accepted")
    assert any("lifts its --forbid-command `npm ci`" in warning for warning in new["warnings"])
    assert list(in_force(ruled, "forbid_command")) == ["Turned down"]


@pytest.mark.parametrize("key", ["forbid_command", "FORBID_COMMAND", "Forbid-Command"])
def test_a_hand_typed_rule_is_a_list_of_one_that_an_edit_extends(ruled, key):
    page = ruled.write(
        ".brain/wiki/tools.md", f"---\n{key}: npm ci --omit dev,peer\n---\nUse pnpm.\n"
    )
    assert in_force(ruled, "forbid_command") == {"tools": ["npm ci --omit dev,peer"]}
    ruled.edit("tools", "--forbid-command", "yarn add")
    assert in_force(ruled, "forbid_command") == {"tools": ["npm ci --omit dev,peer", "yarn add"]}
    ruled.edit("tools", "--unset", "forbid-command")
    assert key not in page.read_text()


def test_a_header_in_capitals_counts_like_any_other(ruled):
    ruled.add("decision", "Store JSON", "--cite", "./", "--forbid", "import pickle")
    ruled.json("handoff", "First", "--next", "Old step")
    ruled.json("handoff", "Second", "--next", "New step")
    for file in (ruled.root / ".brain/records").rglob("*.md"):
        file.write_text(re.sub(r"(?m)^\w+:", lambda key: key[0].upper(), file.read_text()))
    ruled.commit()
    ruled.write("cache.py", "import pickle\n")
    assert "cache.py:1" in ruled.run("check").stdout
    brief = ruled.json("brief")["text"]
    assert "New step" in brief and "Old step" not in brief


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("rule", "T", "--set", "Protect=x"), "use --protect"),
        (("rule", "T", "--set", "CITES=x"), "use --cite"),
        (("rule", "T", "--before", " "), "one line"),
        (("rule", "T", "--forbid-command", "npm ci\nnpm i"), "one line"),
        (("progress", "T", "--protect", "gen/"), "takes no --protect"),
        (("handoff", "T", "--forbid-command", "npm ci"), "takes no --forbid-command"),
    ],
)
def test_a_rule_that_cannot_be_stored_is_refused(project, words, said):
    assert said in project.error("add", *words)["message"]


def test_a_rule_is_treated_as_a_decision(ruled):
    ruled.git("checkout", "-qb", "other")
    theirs = ruled.add("decision", "Users have one name", "--cite", "models.py#User")
    ruled.commit()
    ruled.git("checkout", "-q", "main")
    ours = ruled.add("rule", "Give users two names", "--cite", "models.py#User")
    ruled.commit()
    ruled.git("merge", "-q", "--no-edit", "other")
    brief = ruled.json("brief")["text"]
    assert "Rival decisions" in brief and "Give users two names" in brief
    later = ruled.add("rule", "Names are optional", "--cite", "models.py#User")
    assert {note["id"] for note in later["closest"]} == {ours["id"], theirs["id"]}
    drift = ruled.add("drift", "One name only", "--set", f"violates={ours['id']}")
    assert drift["id"] in [note["id"] for note in ruled.json("read", ours["id"])["named_by"]]
