import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from project_brain.base.text import decode
from project_brain.integrations.setup import setup_status
from support.mcp_client import McpClient
from support.project import LAUNCHER
from support.tools import ROOT

BEGIN, END = "<!-- project-brain:begin -->", "<!-- project-brain:end -->"
AGENTS = [
    "claude", "openclaude", "codex", "gemini", "copilot", "opencode", "cursor", "vscode",
    "claude-desktop", "antigravity",
]  # fmt: skip
PLUGIN_ON = '{"enabledPlugins": {"project-brain@project-brain": true}}'
OTHER_HOOKS = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}
DESKTOP = "Library/Application Support" if sys.platform == "darwin" else ".config"
SERVER_FILES = {
    "claude": ".claude.json",
    "openclaude": ".openclaude.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".copilot/mcp-config.json",
    "cursor": ".cursor/mcp.json",
    "vscode": f"{DESKTOP}/Code/User/mcp.json",
    "claude-desktop": f"{DESKTOP}/Claude/claude_desktop_config.json",
}


def everything(folder):
    """Every file, link and folder, with its mode and content."""

    def content(path):
        return os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()

    return {str(p.relative_to(folder)): (p.lstat().st_mode, content(p)) for p in folder.rglob("*")}


def outcomes(result):
    return {(change["action"], change["what"]) for change in result["changes"]}


def server(user, agent):
    key = "servers" if agent == "vscode" else "mcpServers"
    entry = json.loads(user.read(SERVER_FILES[agent]))[key]["brain"]
    return [entry["command"], *entry["args"]]


def session_start(user, project):
    """What the hooks in the user's settings tell a new session."""
    groups = json.loads(user.read(".claude/settings.json"))["hooks"]["SessionStart"]
    return "".join(
        subprocess.check_output(
            ["sh", "-c", hook["command"]], cwd=project.root, input="{}", text=True
        )
        for group in groups
        for hook in group["hooks"]
    )


def status():
    return {host.name: state for host, state, _ in setup_status.of_every_agent()}


def test_on_a_new_machine_uninstall_leaves_no_file_or_folder(project, home):
    before = everything(home), project.snapshot()
    extras = ("--path", "--allow-tools", "--schemas", home / "out" / "schemas")
    assert project.json("setup", *AGENTS, *extras, "--dry-run")["changes"]
    assert (everything(home), project.snapshot()) == before
    project.json("setup", *AGENTS, *extras)
    installed = everything(home)
    preview = project.json("uninstall")
    assert preview["dry_run"] and everything(home) == installed
    assert project.json("uninstall", "--confirm")["changes"] == preview["changes"]
    assert (everything(home), project.snapshot()) == before


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("  ", "\t").encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
    ids=["plain", "no final newline", "bom and crlf", "tabs in utf-16", "windows-1252"],
)
def test_the_users_files_survive_setup_and_come_back_byte_for_byte(project, user, save):
    settings = json.dumps(OTHER_HOOKS, indent=2, ensure_ascii=False) + "\n"
    user.write(".claude/settings.json", save(settings))
    user.write(".claude.json", save('{"mcpServers": { }, "n": 1.0}\n'))
    user.write(".claude/CLAUDE.md", save("### Project Brain tips\n\nCafé.\n"))
    user.write(".codex/config.toml", save('# Mine\n[mcp_servers.other]\ncommand = "é" # why\n'))
    user.write(".gemini/settings.json", save('{\n  // Mine\n  "theme": "a//b" /* c */\n}\n'))
    before = everything(user.root)
    result = project.json("setup", "claude", "codex", "gemini", "--allow-tools")
    after = json.loads(decode((user.root / ".claude/settings.json").read_bytes()))
    assert after["model"] == "é" and after["hooks"]["Stop"][0] == OTHER_HOOKS["hooks"]["Stop"][0]
    assert len(after["hooks"]["Stop"]) == 2
    backups = [(user.root / backup).read_bytes() for backup in result["backups"]]
    assert len(backups) == 5 and save(settings) in backups
    project.json("uninstall", "--confirm")
    assert everything(user.root) == before


@pytest.mark.parametrize(
    ("agent", "file", "content", "cause"),
    [
        ("claude", ".claude/settings.json", '{"hooks": {},}', "not valid JSON"),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": {}}}', '"Stop" is not a list'),
        ("claude", ".claude.json", "", "it is empty"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": null}', "not an object"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": {"brain": {"command": "x"}}}', "Rename"),
        ("codex", ".codex/config.toml", 'a = 1\nmodel = "open\n', "line 2"),
        ("codex", ".codex/config.toml", "mcp_servers = { a = { command = 'x' } }", "tables"),
        ("claude", ".claude/CLAUDE.md", f"Mine\n{BEGIN}\nMine too\n", "one pair"),
        ("claude", ".claude/CLAUDE.md", f"{END}\n{BEGIN}\n", "one pair"),
        ("claude", ".claude/CLAUDE.md", "```\nopen\n", "never closed"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_refused_before_anything_is_written(
    folder, user, agent, file, content, cause
):
    user.write(file, content)
    before = everything(user.root)
    message = folder.error("setup", "gemini", agent, exit_code=1)["message"]
    assert file in message and cause in message
    assert everything(user.root) == before


@pytest.mark.parametrize(("mode", "cause"), [(0o200, "cannot be read"), (0o444, "read-only")])
def test_a_file_without_permission_is_not_taken_for_an_empty_one(folder, user, mode, cause):
    file = user.write(".claude/settings.json", json.dumps(OTHER_HOOKS))
    file.chmod(mode)
    assert cause in folder.error("setup", "claude", exit_code=1)["message"]
    file.chmod(0o600)
    assert json.loads(file.read_text()) == OTHER_HOOKS


def test_markers_quoted_in_a_code_fence_are_not_ours(folder, user):
    mine = f"```\n{BEGIN}\nexample\n{END}\n```\n\n    {BEGIN}\n"
    user.write(".codex/AGENTS.md", mine)
    folder.json("setup", "codex")
    assert user.read(".codex/AGENTS.md").startswith(f"{mine}\n{BEGIN}\n## Project Brain")
    folder.json("uninstall", "--confirm")
    assert user.read(".codex/AGENTS.md") == mine


def test_a_deleted_end_marker_stops_only_that_file_from_being_cleaned(folder, user):
    folder.json("setup", "codex")
    whole = user.read(".codex/AGENTS.md")
    broken = whole.replace(END, "My own words")
    user.write(".codex/AGENTS.md", broken)
    result = folder.json("uninstall", "--confirm", exit_code=1)
    assert {("refused", "instructions"), ("removed", "MCP server")} <= outcomes(result)
    assert user.read(".codex/AGENTS.md") == broken
    user.write(".codex/AGENTS.md", whole)
    folder.json("uninstall", "--confirm")
    assert not (user.root / ".codex").exists()


def test_links_and_modes_survive_and_a_shared_file_gets_one_section(project, user):
    project.write("AGENTS.md", "# Rules\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    user.write("real/settings.json", "{}").chmod(0o600)
    (user.root / "hop").symlink_to("real/settings.json")
    (user.root / ".claude").mkdir()
    (user.root / ".claude/settings.json").symlink_to("../hop")
    before = everything(user.root)
    project.json("setup", "claude", "codex", "--project")
    assert (project.root / "CLAUDE.md").is_symlink() and project.read("AGENTS.md").count(BEGIN) == 1
    assert str(user.root) not in project.read("AGENTS.md")
    now = everything(user.root)
    assert all(now[link] == before[link] for link in ("hop", ".claude/settings.json"))
    assert now["real/settings.json"][0] & 0o777 == 0o600 and "hooks" in user.read("hop")
    project.json("uninstall", "claude", "--confirm")
    assert BEGIN in project.read("AGENTS.md") and user.read("hop") == "{}"
    assert status()["codex"] == "connected"
    project.json("uninstall", "--confirm")
    assert project.read("CLAUDE.md") == "# Rules\n" and everything(user.root) == before


def test_a_second_run_writes_nothing(project, home):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in home.rglob("*")}

    project.json("setup", *AGENTS, "--allow-tools", "--path")
    before = stamps()
    assert {action for action, _ in outcomes(project.json("setup", *AGENTS))} == {"unchanged"}
    assert stamps() == before


def test_with_the_plugin_enabled_there_is_no_second_brief_or_server(project, user):
    user.write(".claude/settings.json", PLUGIN_ON)
    assert outcomes(project.json("setup", "claude")) == {("added", "instructions")}
    project.json("setup", "claude", "--allow-tools")
    rules = json.loads(user.read(".claude/settings.json"))["permissions"]["allow"]
    assert rules == ["mcp__plugin_project-brain_brain"]
    project.json("uninstall", "--confirm")
    assert user.read(".claude/settings.json") == PLUGIN_ON


def test_enabling_the_plugin_later_silences_our_hooks_and_setup_then_removes_them(project, user):
    project.json("handoff", "Halfway through the parser")
    project.json("setup", "claude")
    assert "permissions" not in user.read(".claude/settings.json")
    assert session_start(user, project).count("Halfway through the parser") == 1
    settings = {**json.loads(user.read(".claude/settings.json")), **json.loads(PLUGIN_ON)}
    user.write(".claude/settings.json", json.dumps(settings))
    assert session_start(user, project) == "" and status()["claude"] == "duplicated"
    project.json("setup", "claude")
    assert json.loads(user.read(".claude/settings.json")) == json.loads(PLUGIN_ON)
    assert status()["claude"] == "connected" and not (user.root / ".claude.json").exists()


def test_what_the_user_changed_since_setup_is_kept(folder, user):
    user.write(".cursor/mcp.json", "{}")
    folder.json("setup", "codex", "gemini", "cursor")
    user.write(".cursor/mcp.json", user.read(".cursor/mcp.json").replace("{", '{\n  "a": 1,', 1))
    user.write(".codex/config.toml", user.read(".codex/config.toml") + "\n[tui]\nx = 1\n")
    user.write(".codex/AGENTS.md", user.read(".codex/AGENTS.md") + "\nMine.\n")
    section = user.read(".gemini/GEMINI.md").replace("Start with", "Always start with")
    user.write(".gemini/GEMINI.md", section)
    entry = user.read(".gemini/settings.json").replace('"args"', '"timeout": 5, "args"')
    user.write(".gemini/settings.json", entry)
    again = {pair for pair in outcomes(folder.json("setup", "gemini")) if pair[0] != "unchanged"}
    assert again == {("kept", "MCP server"), ("kept", "instructions")}
    folder.json("uninstall", "--confirm")
    assert user.read(".cursor/mcp.json") == '{\n  "a": 1\n}'
    assert user.read(".codex/config.toml").strip() == "[tui]\nx = 1"
    assert user.read(".codex/AGENTS.md").strip() == "Mine."
    assert user.read(".gemini/GEMINI.md") == section
    servers_only = {"mcpServers": json.loads(entry)["mcpServers"]}
    assert json.loads(user.read(".gemini/settings.json")) == servers_only
    assert os.path.exists(server(user, "gemini")[0])


def test_a_teammates_section_and_the_users_own_skill_and_command_are_not_ours(project, user):
    project.json("setup", "cursor")
    shared = project.read("AGENTS.md")
    project.json("uninstall", "--confirm")
    project.write("AGENTS.md", shared)
    user.write(".claude/skills/wrap/SKILL.md", "Mine")
    (user.root / ".local/bin").mkdir(parents=True)
    (user.root / ".local/bin/project-brain").symlink_to("gone")
    before = everything(user.root)
    result = project.json("setup", "cursor", "claude", "--path")
    assert {("kept", "skill"), ("kept", "command")} <= outcomes(result)
    project.json("uninstall", "--confirm")
    assert project.read("AGENTS.md") == shared and everything(user.root) == before


@pytest.mark.parametrize("agent", SERVER_FILES)
def test_each_registration_serves_the_project_from_where_its_host_starts_it(project, user, agent):
    project.json("handoff", "Left for the next agent")
    project.json("setup", agent)
    command = [w.replace("${workspaceFolder}", str(project.root)) for w in server(user, agent)]
    cwd = user.root if agent in ("cursor", "vscode", "claude-desktop") else project.root
    with McpClient(cwd, command) as client:
        assert "Left for the next agent" in client.call("brief")


def test_antigravity_gets_a_snippet_and_no_settings_file(project, home):
    entry = project.json("setup", "antigravity")["snippet"]["mcpServers"]["brain"]
    assert entry["args"] == ["-C", str(project.root), "mcp"] and os.path.exists(entry["command"])
    assert '"mcpServers"' in project.run("setup", "antigravity").stdout
    assert not (home / ".gemini").exists()


def test_settings_kept_in_a_dotfiles_repository_name_no_path_of_this_machine(project, user):
    user.write(".gemini/settings.json", "{}")
    user.git("init", "-q")
    user.commit()
    project.json("setup", "gemini", "claude", env={"BRAIN_DIR": str(user.root / "my vault")})
    for file in (".gemini/settings.json", ".claude/settings.json", ".claude/skills/wrap/SKILL.md"):
        assert str(user.root) not in user.read(file)
    with McpClient(project.root, server(user, "gemini")) as client:
        client.call("add", kind="concept", title="Kept", body="Text", **{"in": "personal"})
    assert list((user.root / "my vault").glob("concepts/*.md"))


def test_the_hosts_own_variables_and_settings_say_where_its_files_are(folder, user):
    user.write("x/AGENTS.override.md", "Mine\n")
    user.write("g/.gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}}')
    env = {"CLAUDE_CONFIG_DIR": "~/c", "CODEX_HOME": "~/x", "GEMINI_CLI_HOME": "~/g"}
    env.update(COPILOT_HOME="~/p", XDG_CONFIG_HOME=str(user.root / "o"))
    changes = folder.json("setup", *AGENTS[2:6], "claude", env=env)["changes"]
    written = {os.path.relpath(change["file"], user.root) for change in changes}
    assert {file for file in written if not file.startswith(".agents/skills/")} == {
        "x/hooks.json", "p/mcp-config.json", "p/hooks/project-brain.json",
        "p/copilot-instructions.md", "o/opencode/plugins/project-brain.js",
        "c/.claude.json", "c/settings.json", "c/CLAUDE.md", "c/skills/wrap/SKILL.md",
        "x/config.toml", "x/AGENTS.override.md", "g/.gemini/settings.json", "g/.gemini/AGENTS.md",
    }  # fmt: skip


def test_everything_works_after_an_upgrade_deletes_the_plugins_folder(project, user):
    old = user.root / "plugins/cache/market/project-brain/1.0.0"
    for name in ("bin", "hooks", "skills", "project-brain", ".claude-plugin"):
        shutil.copytree(ROOT / name, old / name)
    setup = [old / "bin/project-brain", "setup", "gemini", "claude", "--path"]
    subprocess.run(setup, check=True, capture_output=True)
    old.rename(old.with_name("1.1.0"))
    with McpClient(project.root, server(user, "gemini")) as client:
        client.call("handoff", summary="After the upgrade")
    assert "After the upgrade" in session_start(user, project)
    init = [user.root / ".local/bin/project-brain-init", "--json"]
    assert json.loads(subprocess.check_output(init, cwd=project.root))["root"] == str(project.root)
    shutil.rmtree(old.parent)
    assert session_start(user, project) == "" and status()["gemini"] == "broken"


def test_the_schemas_are_those_that_the_server_lists(project):
    project.json("setup", "--schemas", "tools")
    with McpClient(project.root) as client:
        listed = client.request("tools/list")["result"]["tools"]
    assert [json.loads(project.read(f"tools/{tool['name']}.json")) for tool in listed] == listed


def test_with_no_name_it_finds_the_agents_and_asks_or_says_how_to_go_on(folder, user):
    env = {"PATH": str(user.root)}
    assert folder.error("setup", env=env)["code"] == "no-agent"
    for name in (".codex", ".cursor", ".gemini/antigravity"):
        (user.root / name).mkdir(parents=True)
    assert "Found codex, cursor, antigravity," in folder.error("setup", env=env)["message"]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"\nn\nno\n")
    asked = subprocess.run(
        [sys.executable, LAUNCHER, "setup", "--json"],
        cwd=folder.root, env={**os.environ, **env}, stdin=terminal, capture_output=True, text=True,
    )  # fmt: skip
    os.close(keyboard)
    os.close(terminal)
    assert "Set up Cursor?" in asked.stderr and json.loads(asked.stdout)["agents"] == ["codex"]
    assert folder.json("setup", "--yes", env=env)["agents"] == ["codex", "cursor", "antigravity"]
    assert "claude-desktop" in folder.error("setup", "vim")["message"]


def test_uninstall_takes_the_git_hooks_and_only_purge_takes_copies_and_transcripts(project, user):
    hook = project.write(".git/hooks/post-commit", "#!/bin/sh\n# see .brain for notes\n")
    hook.chmod(0o755)
    hooks = everything(hook.parent)
    project.json("hook-install")
    transcript = user.write(".local/share/project-brain/transcripts/a-project/one.jsonl", "{}")
    project.add("decision", "Not committed yet")
    notes, copies = project.snapshot(), project.root / ".git/project-brain/safety"
    assert ("removed", "git hook") in outcomes(project.json("uninstall", "--purge"))
    assert everything(hook.parent) != hooks
    project.json("uninstall", "--confirm")
    assert everything(hook.parent) == hooks and transcript.exists() and list(copies.glob("*/*"))
    assert project.error("uninstall", "codex", "--purge")["code"] == "bad-argument"
    project.json("uninstall", "--purge", "--confirm")
    assert not (user.root / ".local/share/project-brain").exists() and not list(copies.glob("*/*"))
    assert project.snapshot() == notes


def test_git_hooks_are_removed_even_once_the_brain_is_gone(project):
    project.json("hook-install")
    shutil.rmtree(project.root / ".brain")
    project.json("uninstall", "--confirm")
    assert list((project.root / ".git/hooks").iterdir()) == []


def test_instructions_that_two_agents_share_are_reported_once(project):
    said = project.run("setup", "cursor", "antigravity").stdout
    assert (said.count("added: instructions"), "unchanged" in said) == (1, False)


def test_our_server_under_another_name_is_pointed_out(user):
    servers = {
        "memory": {"command": "project-brain", "args": ["mcp"]},
        "files": {"command": "serve", "args": ["/src/project-brain"]},
    }
    user.write(".cursor/mcp.json", json.dumps({"mcpServers": servers}))
    (twice,) = [line for line in user.json("setup", "cursor")["advice"] if "twice" in line]
    assert "'memory'" in twice
