"""What the real 0.1.0 left behind keeps working."""

import json
import shutil
import subprocess

import pytest

from project_brain import __version__
from support import first_release, plugin
from support.mcp_client import McpClient
from support.project import Project, hook_failure
from support.tools import ROOT
from support.transcripts import Transcript

SIGNER = (
    "def sign(key):\n    return key.sign(tries=3)\n\n\ndef verify(token):\n    return token.ok\n"
)


@pytest.fixture
def old(folder, home):
    """A project that has only ever seen 0.1.0, installed where the host keeps plugins."""
    installed = first_release.unpack(home / ".claude/plugins/cache/market/project-brain/0.1.0")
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
