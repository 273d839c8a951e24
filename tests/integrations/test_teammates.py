"""What other people's settings, and the hosts' own edits, do to an installation."""

# ruff: noqa: E501

import json
import re
import subprocess

import pytest

from project_brain.hosts.claude_plugin import ClaudePlugin
from project_brain.hosts.settings_files.section import BEGIN
from support.first_release import SECOND, OnFirstRelease, unpack
from support.tools import ROOT

PLUGIN = "project-brain@project-brain"
INSTALLED = ".claude/plugins/installed_plugins.json"
ALWAYS_ALLOW = '\n[mcp_servers.brain.tools.search]\napproval_mode = "approve"\n'


def enabling(is_on=True):
    return json.dumps({"enabledPlugins": {PLUGIN: is_on}})


def installed(**install):
    return json.dumps({"version": 2, "plugins": {PLUGIN: [install]} if install else {}})


def checks(project):
    found = json.loads(project.run("doctor", "--json").stdout)["checks"]
    return {check["name"]: f"{check['status']} {check['message']}" for check in found}


def test_a_plugin_counts_only_where_it_is_both_enabled_and_installed(project, user):
    def is_loaded():
        return ClaudePlugin("claude", str(project.root)).is_loaded()

    project.write(".claude/settings.json", "\ufeff" + enabling())
    assert not is_loaded()
    for install, expected in (
        ({}, False),
        ({"scope": "project", "projectPath": str(user.root)}, False),
        ({"scope": "project", "projectPath": str(project.root)}, True),
        ({"scope": "user"}, True),
    ):
        user.write(INSTALLED, installed(**install))
        assert is_loaded() == expected, install
    project.write(".claude/settings.local.json", enabling(False))
    assert not is_loaded()


def test_doctor_names_a_plugin_that_is_only_enabled_and_setup_stands_in_for_it(project, user):
    project.write(".claude/settings.json", enabling())
    user.write(INSTALLED, installed())
    said = checks(project)["agent-claude"]
    assert said.startswith("warning") and f"claude plugin install {PLUGIN} --scope project" in said
    project.json("setup", "claude")
    assert " hook SessionStart" in user.read(".claude/settings.json")
    assert checks(project)["agent-claude"].startswith("ok")


@pytest.mark.parametrize(
    ("agent", "file", "settings", "cause"),
    [
        ("gemini", "~/.gemini/settings.json", {"mcp": {"allowed": ["tickets"]}}, "Add brain to mcp.allowed"),
        ("gemini", ".gemini/settings.json", {"mcp": {"excluded": ["Brain"]}}, "Remove brain from mcp.excluded"),
        ("gemini", "~/.gemini/mcp-server-enablement.json", {"brain": {"enabled": False}}, "switched off"),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"enabled": False}}, "hooksConfig"),
        ("claude", ".claude/settings.json", {"allowedMcpServers": [{"serverName": "x"}]}, "allowedMcpServers"),
        ("claude", ".claude/settings.json", {"deniedMcpServers": [{"serverName": "brain"}]}, "deniedMcpServers"),
        ("claude", ".claude/settings.json", {"disableAllHooks": True}, "disableAllHooks"),
        ("copilot", "~/.copilot/settings.json", {"disabledMcpServers": ["brain"]}, "disabledMcpServers"),
        ("opencode", "~/.config/opencode/opencode.json", {"mcp": {"brain": {"enabled": False}}}, "switched off"),
    ],
)  # fmt: skip
def test_doctor_points_at_the_setting_that_shuts_us_out(
    project, user, agent, file, settings, cause
):
    path = (user if file[0] == "~" else project).write(
        file.removeprefix("~/"), json.dumps(settings)
    )
    project.json("setup", agent)
    (said,) = [text for text in checks(project).values() if cause in text]
    assert said.startswith("warning") and str(path) in said
    assert settings.items() <= json.loads(path.read_text()).items()


def test_a_list_that_has_our_server_is_no_obstacle_and_setup_names_one_that_lacks_it(project, user):
    for allowed, warns in ((["tickets", "brain"], False), (["tickets"], True)):
        project.write(".gemini/settings.json", json.dumps({"mcp": {"allowed": allowed}}))
        assert ("mcp.allowed" in project.run("setup", "gemini").stdout) == warns


def test_always_allow_in_codex_outlives_an_upgrade_and_goes_with_uninstall(project, user):
    config = user.write(".codex/config.toml", 'model = "m"\n')
    project.json("setup", "codex")
    config.write_text(config.read_text() + ALWAYS_ALLOW)
    changes = project.json("setup", "codex", "--allow-tools")["changes"]
    assert ("updated", "MCP server") in {(row["action"], row["what"]) for row in changes}
    assert re.search(r'search = \{ approval_mode = "approve"', config.read_text())
    project.json("uninstall", "--confirm")
    assert config.read_text().strip() == 'model = "m"'


@pytest.mark.parametrize(
    ("agent", "file", "line"),
    [
        ("claude", "CLAUDE.md", "@AGENTS.md"),
        ("claude", ".claude/CLAUDE.md", "See @../docs/agents.md."),
        ("gemini", "GEMINI.md", "@./AGENTS.md"),
    ],
)
def test_a_file_that_imports_agents_md_gets_no_copy_of_its_own(project, agent, file, line):
    project.write("docs/agents.md", "@../AGENTS.md and @agents.md")
    project.write(file, "Quoted, `@AGENTS.md` imports nothing.\n")
    project.json("setup", agent, "--project")
    project.write(file, f"{line}\n{project.read(file)}")
    project.json("setup", "codex", agent, "--project")
    assert BEGIN not in project.read(file) and project.read("AGENTS.md").count(BEGIN) == 1


def test_the_users_own_claude_md_may_import_codexs(folder, user):
    user.write(".claude/CLAUDE.md", "@~/.codex/AGENTS.md\n")
    folder.json("setup", "claude", "codex")
    assert BEGIN not in user.read(".claude/CLAUDE.md") and BEGIN in user.read(".codex/AGENTS.md")


def test_doctor_notices_hooks_from_before_rules_could_stop_a_call(project, user, tmp_path):
    def lacking():
        return {name: said for name, said in checks(project).items() if "no rule can stop" in said}

    agents = ["claude", "codex", "gemini", "copilot", "opencode", "cursor", "vscode"]
    old = unpack(tmp_path / "old", SECOND)
    OnFirstRelease(project.root, old).json("setup", *agents)
    found = lacking()
    assert all(f"`project-brain setup {agent}`" in found[f"hooks-{agent}"] for agent in agents)
    assert "kept" not in {row["action"] for row in project.json("setup", *agents)["changes"]}
    assert not lacking()

    project.json("uninstall", "--confirm")
    user.write(".claude/settings.json", enabling())
    user.write(INSTALLED, installed(scope="user", installPath=str(old)))
    assert f"`claude plugin update {PLUGIN}`" in lacking()["hooks-claude"]
    user.write(INSTALLED, installed(scope="user", installPath=str(ROOT)))
    assert not lacking()


def test_init_offers_the_block_and_adds_it_only_when_asked(project):
    project.write("AGENTS.md", "# Guide\r\n")
    assert "init --agents-md" in project.run("init").stdout
    assert project.read("AGENTS.md") == "# Guide\r\n"
    project.write("CLAUDE.md", "# Ours\n")
    assert "@AGENTS.md" in project.run("init", "--agents-md").stdout
    written = project.read("AGENTS.md")
    assert written.startswith(f"# Guide\r\n\r\n{BEGIN}\r\n") and len(written) < 2000
    assert "--agents-md" not in project.run("init").stdout
    project.json("init", "--agents-md")
    project.json("setup", "codex", "--project")
    project.json("uninstall", "--confirm")
    assert project.read("AGENTS.md") == written
    project.write("AGENTS.md", written.replace("Start with", "Always start with"))
    assert "Remove it" in project.error("init", "--agents-md", exit_code=1)["message"]
    assert "Always start with" in project.read("AGENTS.md")


def test_the_blocks_command_lists_the_rules_in_force_and_tells_a_superseded_record(project):
    def run(command):
        return subprocess.run(
            ["sh", "-c", command], cwd=project.root, capture_output=True, text=True
        )

    def rule(title, *words):
        return project.add("rule", title, "--body", "status: rejected\n\n---\n\nWhy.", *words)["id"]

    assert project.json("init", "--agents-md")["instructions"] == []
    command = re.search(r"```sh\n(.*?)\n```", project.read("AGENTS.md"), re.S)[1]
    many = [rule(f"Old {number}") for number in range(6)]  # So many that the list is a block.
    kept, back, amended = rule("Kept"), rule("Back"), rule("Amended", "--set", "status=proposed")
    rule("Replaces many", "--supersedes", *many)
    rule("Only proposed", "--set", "status=proposed", "--supersedes", kept)
    agreed = rule("Agreed later", "--set", "status=proposed", "--supersedes", rule("Overtaken"))
    decision = project.add("decision", "Queues")["id"]
    project.add("decision", "No queues", "--supersedes", decision)
    project.json("update", back, rule("Withdrawn"), "--status", "superseded")
    project.json("update", amended, "--status", "accepted")
    project.commit()
    project.json("edit", amended, "--amend", "--title", "Corrected")
    last = project.json("update", agreed, back, "--status", "accepted")["path"]
    # Its writer's clock was behind.
    project.write(last, re.sub(r'created: "\d{4}', 'created: "2001', project.read(last)))
    project.write(
        ".brain/records/rule/by hand.md", "\ufeff---\r\nType: rule\r\ntitle: By hand\r\n---\r\n"
    )

    done = run(command)
    files = [line.removeprefix("accepted rule ") for line in done.stdout.splitlines()]
    titles = sorted(re.search(r"title: ([\w ]+)", project.read(file))[1] for file in files)
    assert titles == ["Agreed later", "Back", "By hand", "Corrected", "Kept", "Replaces many"]
    assert titles == sorted(project.titles("list", "--type", "rule", "--status", "accepted"))
    every = run(command.rpartition("|")[0]).stdout
    assert re.search(rf"^superseded decision \S+-{decision}\.md$", every, re.M) and not done.stderr
