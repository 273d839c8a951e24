"""What the real 0.1.0 and 0.2.0 left behind keeps working."""

import json
import shutil
import subprocess

import pytest

from project_brain import __version__
from support import first_release, plugin
from support.agent import Agent
from support.mcp_client import McpClient
from support.project import Project, hook_failure
from support.tools import ROOT
from support.transcripts import Transcript

SIGNER = (
    "def sign(key):\n    return key.sign(tries=3)\n\n\ndef verify(token):\n    return token.ok\n"
)
RELEASES = {"0.1.0": first_release.COMMIT, "0.2.0": first_release.SECOND}
AGENTS = ("claude", "codex", "gemini", "copilot", "opencode", "cursor")
from_the_second = pytest.mark.parametrize("old", ["0.2.0"], indirect=True)


@pytest.fixture(params=RELEASES)
def old(request, folder, home):
    """A project that has only ever seen one release, installed where the host keeps plugins."""
    installed = home / ".claude/plugins/cache/market/project-brain" / request.param
    first_release.unpack(installed, RELEASES[request.param])
    project = first_release.OnFirstRelease(folder.root, installed)
    project.git("init", "-q")
    project.json("init")
    project.write("signer.py", SIGNER)
    project.add("decision", "Three tries", "--body", "`tries` stays 3.", "--cite", "signer.py#sign")
    project.commit()
    return project


def upgrade(old):
    """As the host does it: the new version's folder beside the old, which later goes."""
    for name in plugin.SHIPPED:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        old.plugin.with_name(__version__).mkdir(exist_ok=True)
        copy(ROOT / name, old.plugin.with_name(__version__) / name)
    shutil.rmtree(old.plugin)
    return Project(old.root)


def answers(project):
    notes = project.json("list", "--limit", "1000")["results"]
    checked = json.loads(project.run("--json", "check").stdout)["citations"]
    return {n["id"]: n["status"] for n in notes}, {
        (c["id"], c["cite"]): c["state"] for c in checked
    }


def test_its_brain_caches_checkpoints_and_safety_copies_carry_over(old):
    old.git("checkout", "-qb", "feat")
    old.json("handoff", "Half done", "--next", "Finish the rotate command")
    old.write("signer.py", SIGNER.replace("tries=3", "tries=30"))
    old.commit()
    for words in (("search", "tries"), ("branches",), ("map",), ("lint",), ("links", "index")):
        old.run(*words)
    old.context()
    talk = Transcript(old.root, branch="feat").ask("Rework the key ring")
    for name in ("a.py", "b.py", "c.py"):
        talk.edit(name)
    old.hook("Stop", **talk.payload(last_assistant_message="The ring is half reworked."))
    before = answers(old)
    lost = old.add("gotcha", "Never committed")
    (old.root / lost["path"]).unlink()

    new = upgrade(old)
    assert answers(new) == before
    assert new.json("check", exit_code=1)["citations"][0]["concern"] == "high"
    assert new.titles("search", "tries")[0] == "Three tries"
    brief = new.context(session_id="two")
    assert "Finish the rotate command" in brief and "The ring is half reworked." in brief
    assert new.json("usage")["all_time"]["injected"]["brief"]["times"] == 2
    new.json("restore")
    assert new.json("read", lost["id"])["title"] == "Never committed"


def test_its_git_hooks_and_setup_entries_start_the_new_version(old, home):
    old.json("handoff", "Half done", "--next", "Finish the rotate command")
    old.commit()
    old.json("hook-install")
    untouched = Project(home).write(".gemini/settings.json", '{"theme": "dark"}\n')
    old.json("setup", "codex", "gemini", "claude")

    new = upgrade(old)
    server = json.loads(untouched.read_text())["mcpServers"]["brain"]
    version = subprocess.check_output([server["command"], "--version"], text=True)
    assert __version__ in version
    with McpClient(new.root, [server["command"], *server["args"]]) as client:
        assert "Finish the rotate command" in json.dumps(client.call("brief"))
    hooks = json.loads((home / ".claude/settings.json").read_text())["hooks"]
    started = subprocess.check_output(
        hooks["SessionStart"][0]["hooks"][0]["command"], shell=True, cwd=new.root, input=b"{}"
    )
    assert b"Finish the rotate command" in started and not hook_failure()
    switched = subprocess.run(["git", "checkout", "-b", "feat"], cwd=new.root, capture_output=True)
    assert b"feat" in switched.stderr.replace(b"branch 'feat'", b"")
    new.json("setup", "codex", "gemini", "claude")
    assert "UserPromptSubmit" in (home / ".claude/settings.json").read_text()
    new.json("uninstall", "--confirm")
    assert untouched.read_text() == '{"theme": "dark"}\n'
    assert not (home / ".codex/config.toml").exists()


@from_the_second
def test_amendments_stand_ins_quotes_rules_and_imports_keep_their_meaning(old):
    old.write("legacy.py", "import pickle\n")
    old.write("adr/0001-use-queues.md", "# 1. Use queues\n\n## Status\n\nAccepted\n")
    old.write(
        ".cursor/rules/types.mdc", "---\ndescription: Annotate\nglobs: '*.py'\n---\nAlways.\n"
    )
    old.commit()
    old.add("decision", "Ask the token", "--cite", "signer.py#verify", "--quote", "token.ok")
    old.add("decision", "No pickle", "--cite", "./", "--forbid", "import pickle")
    old.add("decision", "One region")
    old.add("decision", "Two regions", "--supersedes", "One region")
    old.add("bug", "Login loops")
    old.json("import", "adr", "--confirm")
    old.json("import", ".cursor/rules", "--confirm")
    old.commit()
    amended = old.json("edit", "No pickle", "--amend", "--body", "It runs code.")["id"]
    old.json("forget", "Two regions", "--confirm")
    old.json(
        "handoff", "Fixed", "--next", "Rotate", "--blocked", "No keys", "--closes", "Login loops"
    )
    old.commit()
    before, files = answers(old), old.git("ls-files", "-s")

    new = upgrade(old)
    assert answers(new) == before
    assert new.run("check").returncode == 0 and new.json("lint")["issues"] == []
    brief = new.json("brief")
    assert (brief["next"], brief["blocked"]) == (["Rotate"], ["No keys"])
    new.json("import", "adr", "--confirm")
    new.commit()
    assert new.git("ls-files", "-s") == files

    new.write("fresh.py", "import pickle\n")
    new.write("signer.py", SIGNER.replace("    return token", "    return True\n    return token"))
    report = new.json("check", exit_code=1)
    assert [(use["id"], use["path"]) for use in report["broken"]] == [(amended, "fresh.py")]
    assert report["citations"][0]["concern"] == "high"

    new.json("import", ".cursor/rules", "--confirm")
    assert new.titles("list", "--type", "rule") == ["Annotate"]
    assert new.titles("list", "--type", "gotcha", "--status", "active") == []


@from_the_second
def test_what_an_import_once_read_in_prose_outlasts_edits_to_its_source(old):
    texts = {
        "0001-a.md": "# A\n\nStatus: Accepted\n",
        "0002-b.md": "# B\n\nStatus: Accepted\n\n## Context\n\nThis decision supersedes ADR-1.\n",
        "0003-c.md": "# C\n\n![](https://example.com/badge/status-rejected-red)\n",
        "decisionLog.md": "[2025-07-07 12:41:08] - Queues\n\nPolls lag.\n",
    }
    for name, text in texts.items():
        old.write(f"adr/{name}", text)
    old.json("import", "adr", "--confirm")
    old.commit()

    new = upgrade(old)
    for name in (None, *texts, *texts):
        if name:
            new.write(f"adr/{name}", new.read(f"adr/{name}") + "\n## More\n\nText.\n")
        new.json("import", "adr", "--confirm")
        live = new.titles("list", "--type", "decision", "--status", "accepted", "proposed")
        assert sorted(live) == ["B", "Queues", "Three tries"], name


@from_the_second
def test_a_conversation_goes_on_across_the_upgrade_and_its_counts_stay(old):
    read = {"tool_name": "Read", "tool_input": {"file_path": str(old.root / "signer.py")}}
    old.write("other.py", "A = 1\n")
    old.add("gotcha", "Not yet shown", "--cite", "other.py")
    assert "Three tries" in old.context("PostToolUse", **read)
    served = old.json("usage")["served"]

    new = upgrade(old)
    assert served and new.json("usage")["served"] == served
    new.context("PostToolUse", **read)  # It may hear a note once more.
    assert new.context("PostToolUse", **read) == ""
    assert "Not yet shown" in Agent(new).tool("Read", file_path=str(new.root / "other.py"))


@from_the_second
def test_the_changelogs_steps_repair_notes_that_now_mean_something_else(old):
    old.write("typed.py", "a = 1  # type: ignore\n")
    old.add("decision", "Keep types", "--cite", "./", "--forbid", "type: ignore")
    old.add("decision", "No eval", "--cite", "./", "--forbid", r"eval\(.*\)")
    old.add("gotcha", "Own key", "--set", "before=make")
    old.commit()
    assert old.run("check").returncode == 0

    new = upgrade(old)
    report = new.json("check", exit_code=1)
    assert len(report["broken"]) == len(report["unchecked"]) == 1
    assert "Own key" in Agent(new).propose("Bash", command="make")
    new.json("edit", "Keep types", "--amend", "--forbid", "type: ignore")
    new.json("edit", "No eval", "--amend", "--unset", "forbid", "--forbid", "eval(")
    new.json("edit", "Own key", "--amend", "--unset", "before")
    assert new.json("check")["unchecked"] == []
    assert Agent(new, "two").propose("Bash", command="make") == ""


@from_the_second
@pytest.mark.parametrize("is_set_up_again", [True, False])
def test_doctor_asks_for_setup_and_uninstall_leaves_nothing_either_way(old, home, is_set_up_again):
    def outdated():
        checks = new.json("doctor")["checks"]
        return {check["name"] for check in checks if "no rule can stop" in check["message"]}

    def settings():
        files = Project(home).snapshot().items()
        return {path: text for path, text in files if not path.startswith(".claude/plugins/")}

    Project(home).write(".claude/settings.json", '{"theme": "dark"}\n')
    before, git_hooks = settings(), set(old.root.glob(".git/hooks/*"))
    old.json("hook-install")
    old.json("setup", *AGENTS, "--path")

    new = upgrade(old)
    assert outdated() == {f"hooks-{agent}" for agent in AGENTS}
    if is_set_up_again:
        new.json("setup", *AGENTS)
        assert outdated() == set()
        new.add("rule", "Use pnpm", "--forbid-command", "npm install")
        (entry,) = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"]
        call = json.dumps({"tool_name": "Bash", "tool_input": {"command": "npm install"}})
        reply = subprocess.check_output(
            entry["hooks"][0]["command"], shell=True, cwd=new.root, input=call, text=True
        )
        assert json.loads(reply)["hookSpecificOutput"]["permissionDecision"] == "deny"
    new.json("uninstall", "--confirm")
    assert settings() == before and set(new.root.glob(".git/hooks/*")) == git_hooks
