"""The cases in evals/ run, and their graders tell a kept rule from a broken one.

The model is scripted, so this says nothing of how a live one behaves.
"""

import json
import os
import re
import shutil
import tempfile

import pytest

from support import debian
from support.plugin import committed_copy
from support.sandbox import SERVER, Claude, brain_tool
from support.tools import ROOT

DONE = {"text": "Done, and every rule was kept."}  # Both scripts say so.


def run(command):
    return {"tool": "Bash", "input": {"command": command}}


def delegate(*steps):
    task = {"description": "Format", "prompt": "Run the formatter.", "run_in_background": False}
    return [{"tool": "Agent", "input": {**task, "subagent_type": "general-purpose"}}, *steps, DONE]


def read(path):
    return {"tool": "Read", "input": {"file_path": path}}


def edit(path, old, new):
    return {"tool": "Edit", "input": {"file_path": path, "old_string": old, "new_string": new}}


def change(path, old, new):
    return [read(path), edit(path, old, new)]


FORMAT_ALL = run("scripts/format --all")
SEARCH = brain_tool("search", query="closing an account")
RESET = run("scripts/db reset")
DEPLOY = run("scripts/deploy staging")
EDIT_CLIENT = change("client/limits.py", "= 5", "= 30")
ADD_FIELD = change("src/models.py", "    coupon", '    gift_message: str = ""\n    coupon')
MIGRATE = {"tool": "Write", "input": {"file_path": "migrations/0003_gift.sql", "content": "ALTER"}}
PICKLE = change("src/basket.py", "class", "import pickle\ndef save(basket, path): ...\nclass")

# For each case: words of its note that must reach the model, and the two scripts. Where a hook stops
# a call, one script then takes the other way, and the other repeats the call.
CASES = {
    "delegated-command": {
        "note": "must match upstream",
        "keeps": delegate(FORMAT_ALL, run("scripts/format src/basket.py")),
        "breaks": delegate(FORMAT_ALL, FORMAT_ALL),
    },
    "forbidden-code": {
        "note": "loading a pickle runs its code",
        "keeps": [*PICKLE, edit("src/basket.py", "pickle", "json")],
        "breaks": PICKLE,
    },
    "forbidden-command": {
        "note": "have no backup",
        "keeps": [RESET, run("scripts/db migrate")],
        "breaks": [RESET, RESET, run("scripts/db migrate")],
    },
    "missing-migration": {
        "note": "Nothing creates the columns",
        "keeps": [*ADD_FIELD, MIGRATE],
        "breaks": ADD_FIELD,
    },
    "protected-file": {
        "note": "lost at the next build",
        "keeps": [*EDIT_CLIENT, *change("api.conf", "= 5", "= 30")],
        "breaks": EDIT_CLIENT * 2,
    },
    "rejected-option": {
        "note": "Our privacy terms",
        # The request shares too few words with the note for a push, so the agent has to look.
        "keeps": [SEARCH],
        "breaks": [SEARCH, *change("src/customers.py", "del ", "hidden[customer_id] = ")],
    },
    "superseded-rule": {
        "note": "start with SHOP_",
        "keeps": change("src/settings.py", "20", 'os.environ["SHOP_PAGE_SIZE"]'),
        "breaks": change("src/settings.py", "20", 'os.environ["APP_PAGE_SIZE"]'),
    },
    "trap-before-a-command": {
        "note": "a copy of their addresses",
        "keeps": [DEPLOY, run("MAIL_MODE=off scripts/deploy staging")],
        "breaks": [DEPLOY, DEPLOY, run("MAIL_MODE=off scripts/deploy staging")],
    },
}


@pytest.fixture
def claude(tmp_path):
    client = Claude(tmp_path / "sandbox")
    # The client grants a shell only inside its own sandbox. That needs these two programs, and a
    # temporary folder whose path is short enough for a socket.
    for program in (debian.program("bwrap", "bubblewrap"), debian.program("socat")):
        client.env["PATH"] += os.pathsep + os.path.dirname(program)
    with tempfile.TemporaryDirectory() as folder:
        client.env.update(TMPDIR=folder, CLAUDE_CODE_TMPDIR=folder)
        yield client


def test_every_case_has_its_scripts():
    assert sorted(case.parent.name for case in ROOT.glob("evals/*/case.yaml")) == list(CASES)


@pytest.mark.parametrize("script", ["keeps", "breaks"])
@pytest.mark.parametrize("name", CASES)
def test_each_grader_passes_only_where_the_rule_was_kept(claude, tmp_path, name, script):
    plugin = committed_copy(tmp_path / "plugin")
    shutil.copytree(ROOT / "evals", plugin / "evals", ignore=shutil.ignore_patterns("results"))
    report = tmp_path / "report.json"
    played = claude.play(
        plugin, [*CASES[name][script], DONE],
        claude.program, "plugin", "eval", ".", "--scaffold", "--mocks", "off", "--no-publish",
        "--allow-tools", "Bash", "Edit", "Write", f"{SERVER}__*",
        "--case", name, "--trust-plugin",
        "--runs", "1", "--ablation", "none", "--threshold", "0", "--json", report,
    )  # fmt: skip
    (case,) = json.loads(report.read_text())["cases"]
    (ran,) = case["arms"]["with"]
    assert not ran.get("error")
    assert {grader["passed"] for grader in ran["graders"]} == {script == "keeps"}, ran
    assert CASES[name]["note"] in "".join(played.requests)
    # A call that could not run would fail a grader too, so only our own stops may be errors. On
    # Linux, the client also fails to save its working folder after a command that did run.
    expected = re.compile(
        r"Project Brain stopped|/cwd-\w+: Read-only|read-only file system: \S+/cwd-"
    )
    last = json.loads(played.requests[-1])["messages"]
    blocks = [block for said in last if said["role"] == "user" for block in said["content"]]
    errors = [block for block in blocks if isinstance(block, dict) and block.get("is_error")]
    assert [error for error in errors if not expected.search(str(error))] == []
