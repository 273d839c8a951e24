"""The hooks and skills that `setup` gives each host, run as the host would run them."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from project_brain import __version__
from project_brain.hosts import approvals, codex_hooks, registry
from support.first_release import OnFirstRelease, unpack
from support.mcp_client import McpClient
from support.project import hook_failure
from support.tools import ROOT
from support.transcripts import TOKEN

CLAUDE, COPILOT = ".claude/settings.json", ".copilot/hooks/project-brain.json"
CURSOR, CODEX, GEMINI = ".cursor/hooks.json", ".codex/hooks.json", ".gemini/settings.json"


def fire(user, file, event, **payload):
    (entry,) = registry.setting(str(user.root / file), "hooks", event)
    command = entry.get("command") or entry["hooks"][0]["command"]
    said = subprocess.check_output(
        ["sh", "-c", command], cwd=user.root, input=json.dumps(payload), text=True
    )
    assert not hook_failure()
    return json.loads(said or "{}")


def hooks_check(project, agent):
    checks = json.loads(project.run("doctor", "--json").stdout)["checks"]
    return next(check for check in checks if check["name"] == f"hooks-{agent}")


@pytest.fixture
def noted(project):
    project.write("a.py", "def f():\n    return 1\n")
    # The brief gives only the start of a note that is this long.
    body = "It keeps state between calls, as it has since the first release. " * 4
    body += "Never call it twice."
    project.add("gotcha", "Calling f", "--body", body, "--cite", "a.py#f")
    project.json("handoff", "Stopped at the lexer")
    project.commit()
    return project


def test_cursor_runs_its_own_hooks_and_claude_codes_and_hears_everything_once(noted, user):
    noted.json("setup", "cursor", "claude")
    assert json.loads(user.read(CURSOR))["version"] == 1

    def both(own, borrowed, **payload):
        payload.update(conversation_id="c", cwd="", workspace_roots=[str(noted.root)])
        with ThreadPoolExecutor() as pool:
            hooks = [(CURSOR, own), (CLAUDE, borrowed)]
            return list(filter(None, pool.map(lambda hook: fire(user, *hook, **payload), hooks)))

    (brief,) = both("sessionStart", "SessionStart")
    assert "Stopped at the lexer" in brief["additional_context"]
    assert both("beforeSubmitPrompt", "UserPromptSubmit", prompt=f"Calling f: use {TOKEN}") == []
    file = {"file_path": str(noted.root / "a.py")}
    (note,) = both("postToolUse", "PostToolUse", tool_name="Read", tool_input=file)
    assert "Never call it twice" in note["additional_context"]
    noted.write("a.py", "def f():\n    return 2\n")
    (warning,) = both("postToolUse", "PostToolUse", tool_name="Write", tool_input=file)
    assert "Your edit changed code" in warning["additional_context"]
    shell = {"tool_name": "Shell", "tool_input": {"command": f"echo {TOKEN} > b.py"}}
    both("postToolUse", "PostToolUse", **shell)
    assert both("afterAgentResponse", "PreToolUse", text="Half done.") == []

    (checkpoint,) = noted.json("brief")["checkpoints"]
    assert checkpoint["goal"].startswith("Calling f") and not checkpoint["latest"]
    assert checkpoint["answer"] == "Half done." and checkpoint["files"] == ["a.py", "b.py"]
    assert not [name for name, data in noted.snapshot().items() if TOKEN.encode() in data]


@pytest.mark.parametrize(
    ("agent", "own", "payload"),
    [
        ("cursor", (CURSOR, "preToolUse"), {"tool_name": "Shell", "cursor_version": "3"}),
        ("vscode", (COPILOT, "PreToolUse"), {"tool_name": "run_in_terminal", "timestamp": "now"}),
    ],
)
def test_an_editor_that_runs_two_copies_is_stopped_once_and_may_repeat(
    project, user, agent, own, payload
):
    project.add("rule", "Use pnpm", "--body", "One lock file.", "--forbid-command", "npm install")
    project.json("setup", agent, "claude")
    call = {
        **payload,
        "session_id": "s",
        "cwd": str(project.root),
        "tool_input": {"command": "npm install"},
    }

    def denials():
        with ThreadPoolExecutor() as pool:
            said = pool.map(
                lambda hook: str(fire(user, *hook, **call)), [own, (CLAUDE, "PreToolUse")]
            )
            return sum("'deny'" in text and "One lock file." in text for text in said)

    assert [denials() for _ in range(3)] == [1, 0, 1]


@pytest.mark.parametrize(("agent", "file"), [("vscode", COPILOT), ("claude", CLAUDE)])
def test_vs_code_calls_the_hooks_for_every_tool_with_payloads_of_its_own(noted, user, agent, file):
    noted.json("setup", agent)

    def context(event, **payload):
        payload.update(timestamp="now", sessionId="s", hookEventName=event, cwd=str(noted.root))
        said = fire(user, file, event, **payload)
        return said and said["hookSpecificOutput"]["additionalContext"]

    assert "Stopped at the lexer" in context("SessionStart")
    assert not context("UserPromptSubmit", prompt="What about calling f in a.py?")
    given = {"tool_input": {"filePath": "a.py"}, "tool_response": ""}
    assert not context("PostToolUse", tool_name="get_errors", **given)
    assert "Never call it twice" in context("PostToolUse", tool_name="read_file", **given)
    assert not context("Stop")


def test_with_checkpoints_off_no_journal_is_kept(noted):
    payload = json.dumps({"session": "s", "text": "A private prompt"})
    for setting, journals in (("off", 0), ("on", 1)):
        env = {"PROJECT_BRAIN_CHECKPOINTS": setting}
        noted.run("hook", "Prompt", "--host", "opencode", stdin=payload, env=env)
        assert len(list(noted.root.rglob("*.journal"))) == journals


def test_codex_is_briefed_again_after_compaction_and_on_resuming_only_if_there_is_news(noted, user):
    noted.json("setup", "codex")

    def start(source):
        return fire(user, CODEX, "SessionStart", session_id="s", cwd=str(noted.root), source=source)

    assert [bool(start(source)) for source in ("startup", "resume", "compact")] == [1, 0, 1]
    noted.json("handoff", "The lexer is done")
    assert "The lexer is done" in str(start("resume"))


def test_gemini_is_briefed_with_the_first_prompt_after_each_start(noted, user):
    noted.json("setup", "gemini")

    def say(event, **payload):
        return str(fire(user, GEMINI, event, session_id="s", cwd=str(noted.root), **payload))

    assert say("SessionStart", source="startup") == "{}"
    first = say("BeforeAgent", prompt="What about calling f in a.py?")
    assert first.index("Stopped at the lexer") < first.index("Never call it twice")
    assert "briefed the agent" in first and "Stopped at" not in say("BeforeAgent", prompt="Go on")
    noted.json("handoff", "The lexer is done")
    assert say("SessionStart", source="resume") == "{}"
    assert "The lexer is done" in say("BeforeAgent", prompt="Go on")


def test_codex_gets_no_answer_from_claude_codes_hook_before_a_brain_call(project):
    call = {"tool_name": "mcp__brain__search", "tool_input": {}}
    assert project.hook("PreToolUse", **call)
    assert not project.hook("PreToolUse", turn_id="1", **call)


def test_an_unknown_host_is_logged_and_blocks_nothing(project):
    done = project.run("hook", "SessionStart", "--host", "vim")
    assert (done.returncode, done.stdout) == (0, "") and "opencode" in hook_failure()


def test_the_shared_skills_leave_out_reset_and_stay_while_any_agent_uses_them(folder, user):
    folder.json("setup", "gemini", "opencode")
    skills = {file.parent.name: file.read_text() for file in user.root.glob(".agents/*/*/SKILL.md")}
    shipped = {f"brain-{skill.name}" for skill in (ROOT / "skills").iterdir()}
    assert set(skills) == shipped - {"brain-reset"}
    for name, text in skills.items():
        assert f"\nname: {name}\n" in text and "CLAUDE_PLUGIN" not in text and "$ARG" not in text
    folder.json("uninstall", "gemini", "--confirm")
    assert len(list(user.root.glob(".agents/skills/*"))) == len(skills)
    folder.json("uninstall", "opencode", "--confirm")
    assert not (user.root / ".agents").exists() and not (user.root / ".config").exists()


def test_cursors_hooks_file_keeps_its_version_for_the_hooks_that_the_user_added(folder, user):
    folder.json("setup", "cursor")
    mine = {"afterFileEdit": [{"command": "format"}]}
    settings = json.loads(user.read(CURSOR))
    user.write(CURSOR, json.dumps({**settings, "hooks": {**settings["hooks"], **mine}}))
    folder.json("uninstall", "--confirm")
    assert json.loads(user.read(CURSOR)) == {"version": 1, "hooks": mine}


def test_doctor_says_what_waits_for_the_user_and_then_whether_the_hooks_fire(project, user):
    project.json("setup", "codex", "gemini")
    assert "trusted_hash" not in user.read(".codex/config.toml")
    waiting = hooks_check(project, "codex")
    assert waiting["status"] == "warning" and "Hooks need review" in waiting["message"]
    assert "trust" in hooks_check(project, "gemini")["message"]
    user.write(".gemini/trustedFolders.json", json.dumps({str(project.root): "TRUST_FOLDER"}))
    assert "No hook has fired" in hooks_check(project, "gemini")["message"]
    fire(user, ".gemini/settings.json", "SessionStart", cwd=str(project.root))
    assert hooks_check(project, "gemini")["status"] == "ok"


@pytest.mark.parametrize(
    ("agent", "file", "text", "cause"),
    [
        ("gemini", ".gemini/trustedFolders.json", '{"/a/x": "TRUST_PARENT"}', ""),
        ("gemini", ".gemini/trustedFolders.json", '{"/a": "TRUST_FOLDER", "/a/b": "DO_NOT_TRUST"}', "trust"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"disabled": ["project-brain"]}}', "off"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n", "off"),
        ("codex", ".codex/config.toml", '[hooks.state."project-brain@m:stop"]\ntrusted_hash = "x"', ""),
        ("copilot", ".copilot/settings.json", '{"disableAllHooks": true}', "off"),
    ],
)  # fmt: skip
def test_each_hosts_own_switches_are_read(user, agent, file, text, cause):
    user.write(file, text)
    said = approvals.outstanding(registry.named(agent), "/a/b")
    assert cause in said and bool(said) == bool(cause)


def test_claude_desktops_msix_package_has_a_settings_folder_of_its_own(folder, user):
    packaged = "Local [1]/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"
    user.write(f"{packaged}/claude_desktop_config.json", "{}")
    folder.json("setup", "claude-desktop", env={"LOCALAPPDATA": str(user.root / "Local [1]")})
    assert "brain" in json.loads(user.read(f"{packaged}/claude_desktop_config.json"))["mcpServers"]


def test_the_codex_plugin_has_this_version_and_the_hooks_that_setup_would_write():
    manifest = json.loads((ROOT / ".codex-plugin/plugin.json").read_text())
    assert manifest["version"] == __version__
    hooks = json.loads((ROOT / manifest["hooks"]).read_text())["hooks"]
    assert list(hooks) == list(codex_hooks.EVENTS)
    for event, (entry,) in hooks.items():
        command = entry["hooks"][0]["command"]
        assert entry == codex_hooks.settings_entry(event, command)
        assert f" hook {event} --host codex" in command


def test_a_server_that_copilot_starts_in_the_plugin_never_serves_the_plugins_own_notes(
    noted, template, user
):
    env = {**os.environ, "COPILOT_PLUGIN_ROOT": str(template), "COPILOT_AGENT_SESSION_ID": "s"}
    with McpClient(template, env=env) as client:
        assert "as cwd" in client.call("handoff", summary="Misplaced", fails=True)
        assert "Stopped at the lexer" in client.call("brief", cwd=str(noted.root))
        user.write(".copilot/session-state/s/workspace.yaml", f"id: s\ncwd: {noted.root}\n")
        assert "Stopped at the lexer" in client.call("brief")


def test_setup_upgrades_what_the_first_release_installed(noted, user, tmp_path):
    user.write(CLAUDE, '{\n\t"model": "opus"\n}')
    user.write(".codex/config.toml", '# Mine\nmodel = "x"\n')
    user.write(".gemini/settings.json", '{\n  // Mine\n  "theme": "dark"\n}\n')
    before, agents = user.snapshot(), ("claude", "codex", "gemini", "cursor")
    OnFirstRelease(noted.root, unpack(tmp_path / "old")).json("setup", *agents)
    assert "none of our hooks" in hooks_check(noted, "codex")["message"]

    changes = noted.json("setup", *agents)["changes"]
    assert "kept" not in {change["action"] for change in changes}
    assert "grep" not in user.read(CLAUDE)
    for file in (CLAUDE, CODEX, ".gemini/settings.json"):
        assert "Stopped at" in str(fire(user, file, "SessionStart", cwd=str(noted.root)))
    noted.json("uninstall", "--confirm")
    assert user.snapshot() == before


@pytest.mark.parametrize(
    ("agent", "file", "events", "payload"),
    [
        ("cursor", CURSOR, ("preCompact", "postToolUse"), {"cursor_version": "3"}),
        ("vscode", COPILOT, ("PreCompact", "PostToolUse"), {"timestamp": "now"}),
    ],
)
def test_an_editor_is_briefed_again_after_compaction(noted, user, agent, file, events, payload):
    noted.json("setup", agent)
    payload = {**payload, "session_id": "s", "cwd": str(noted.root)}
    call = {"tool_name": "Read", "tool_input": {"file_path": str(noted.root / "a.py")}, **payload}
    assert "Never call it twice" in str(fire(user, file, events[1], **call))
    assert fire(user, file, events[0], **payload) == {}
    again = str(fire(user, file, events[1], **call))
    assert "Stopped at the lexer" in again and "Never call it twice" in again
    assert fire(user, file, events[1], **call) == {}
