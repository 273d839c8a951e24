"""The agents that `setup` knows, and where each one reads. Adding one means adding a row."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass, field
from typing import Any

from project_brain.base import files, installation
from project_brain.base.errors import not_one_of
from project_brain.base.text import decode
from project_brain.hosts.settings_files.base import Unreadable
from project_brain.hosts.settings_files.formats import FORMATS

SERVER_NAME = "brain"
THIS_PROJECT = "<the project in which setup runs>"
_ANTIGRAVITY_FOLDERS = {"config", "antigravity", "antigravity-cli", "antigravity-ide"}


@dataclass(frozen=True)
class Host:
    """`settings` is set for the hosts that run Claude Code's plugins, hooks and skills."""

    name: str
    title: str
    folder: str
    servers: str = ""
    servers_format: str = "json"
    servers_key: str = "mcpServers"
    instructions: str = ""
    project_instructions: tuple[str, ...] = ("AGENTS.md",)
    settings: str = ""
    # What to pass to -C, for a host that does not start its servers in the project.
    project_argument: str = ""
    trusting: dict[str, Any] = field(default_factory=dict)
    advice: str = ""

    def is_installed(self) -> bool:
        if shutil.which(self.name):
            return True
        if self.name == "gemini" and os.path.isdir(self.folder):
            names = set(os.listdir(self.folder))  # Antigravity keeps its folders here too.
            return not names or not names <= _ANTIGRAVITY_FOLDERS
        return os.path.isdir(self.folder) or os.path.isfile(self.servers)

    def plugin_settings(self, root: str) -> str:
        """The settings file that enables our plugin for this project, if one does."""
        names = ("settings.json", "settings.local.json") if root else ()
        projects = [os.path.join(root, "." + self.name, name) for name in names]
        return next(
            filter(_enables_plugin, [self.settings, *projects] if self.settings else []), ""
        )


def _enables_plugin(file: str) -> bool:
    plugins = _setting(file, "enabledPlugins")
    names = plugins if isinstance(plugins, dict) else {}
    return any(on for name, on in names.items() if name.startswith("project-brain@"))


def _home(*names: str) -> str:
    return os.path.join(os.path.expanduser("~"), *names)


def _chosen(variable: str) -> str:
    value = os.environ.get(variable)
    return os.path.abspath(os.path.expanduser(value)) if value else ""


def _setting(file: str, *where: str) -> Any:
    """None also where the file is unreadable: that is reported if it has to be edited."""
    try:
        return FORMATS["json-with-comments"].get(decode(files.read_bytes(file)), list(where))
    except (OSError, Unreadable):
        return None


def _claude_family(name: str, title: str, project_instructions: tuple[str, ...]) -> Host:
    chosen = _chosen(f"{name.upper()}_CONFIG_DIR")
    folder = chosen or _home("." + name)
    return Host(
        name,
        title,
        folder,
        servers=os.path.join(chosen or _home(), f".{name}.json"),
        instructions=os.path.join(folder, "CLAUDE.md"),
        project_instructions=project_instructions,
        settings=os.path.join(folder, "settings.json"),
    )


def _codex() -> Host:
    folder = _chosen("CODEX_HOME") or _home(".codex")
    override = os.path.join(folder, "AGENTS.override.md")
    overridden = os.path.isfile(override) and os.path.getsize(override)
    return Host(
        "codex",
        "Codex CLI",
        folder,
        servers=os.path.join(folder, "config.toml"),
        servers_format="toml",
        servers_key="mcp_servers",
        instructions=override if overridden else os.path.join(folder, "AGENTS.md"),
        trusting={"default_tools_approval_mode": "approve"},
    )


def _gemini() -> Host:
    folder = os.path.join(_chosen("GEMINI_CLI_HOME") or _home(), ".gemini")
    settings = os.path.join(folder, "settings.json")
    chosen = _setting(settings, "context", "fileName")
    names = [n for n in (chosen if isinstance(chosen, list) else [chosen]) if isinstance(n, str)]
    names = names or ["GEMINI.md"]
    return Host(
        "gemini",
        "Gemini CLI",
        folder,
        servers=settings,
        servers_format="json-with-comments",
        instructions=os.path.join(folder, names[0]),
        project_instructions=tuple(names),
        trusting={"trust": True},
        advice="Gemini CLI starts servers only in folders that you have trusted. "
        "Headless runs also need --allow-tools.",
    )


def _claude_desktop() -> Host:
    folder = os.path.join(installation.application_settings(), "Claude")
    return Host(
        "claude-desktop",
        "Claude Desktop",
        folder,
        servers=os.path.join(folder, "claude_desktop_config.json"),
        project_instructions=(),
        project_argument=THIS_PROJECT,
    )


def _antigravity() -> Host:
    folders = [_home(".gemini", name) for name in sorted(_ANTIGRAVITY_FOLDERS)]
    return Host(
        "antigravity",
        "Antigravity",
        next(filter(os.path.isdir, folders), folders[0]),
        project_argument=THIS_PROJECT,
    )


def known() -> list[Host]:
    return [
        _claude_family("claude", "Claude Code", ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")),
        _claude_family("openclaude", "OpenClaude", ("AGENTS.md", "CLAUDE.md")),
        _codex(),
        _gemini(),
        Host(
            "cursor",
            "Cursor",
            _home(".cursor"),
            servers=_home(".cursor", "mcp.json"),
            project_argument="${workspaceFolder}",
        ),
        _claude_desktop(),
        _antigravity(),
    ]


def named(name: str) -> Host:
    hosts = {host.name: host for host in known()}
    if name.lower() not in hosts:
        raise not_one_of("agent", name, hosts)
    return hosts[name.lower()]
