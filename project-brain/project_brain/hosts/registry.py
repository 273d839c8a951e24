"""The agents that `setup` knows, and where each one reads. Adding one means adding a row."""

from __future__ import annotations

import glob
import os
import shutil
from dataclasses import dataclass, field
from typing import Any

from project_brain.base import files, installation
from project_brain.base.errors import not_one_of
from project_brain.base.jsonio import mapping
from project_brain.base.text import decode
from project_brain.hosts.claude_plugin import ClaudePlugin
from project_brain.hosts.settings_files.base import Unreadable
from project_brain.hosts.settings_files.formats import FORMATS

SERVER_NAME = "brain"
THIS_PROJECT = "<the project in which setup runs>"
_ANTIGRAVITY_FOLDERS = {"config", "antigravity", "antigravity-cli", "antigravity-ide"}


@dataclass(frozen=True)
class Host:
    """`settings` is set for Claude Code and its fork. `plugins` is the file that enables ours."""

    name: str
    title: str
    folder: str
    servers: str = ""
    servers_format: str = "json"
    servers_key: str = "mcpServers"
    instructions: str = ""
    project_instructions: tuple[str, ...] = ("AGENTS.md",)
    settings: str = ""
    plugins: str = ""
    cached_plugin_hooks: str = ""  # A glob, from `folder`.
    hooks: str = ""
    # In it, the hooks are list items among the user's own; or "file" or "javascript" is all ours.
    hooks_format: str = "json-item"
    # What to pass to -C, for a host that does not start its servers in the project.
    project_argument: str = ""
    server_fields: dict[str, Any] = field(default_factory=dict)
    trusting: dict[str, Any] = field(default_factory=dict)
    advice: str = ""

    @property
    def skills(self) -> str:
        """Every host but Claude Code and its fork reads one shared folder."""
        return os.path.join(self.folder if self.settings else _home(".agents"), "skills")

    def is_installed(self) -> bool:
        if shutil.which(self.name):
            return True
        if self.name == "gemini" and os.path.isdir(self.folder):
            names = set(os.listdir(self.folder))  # Antigravity keeps its folders here too.
            return not names or not names <= _ANTIGRAVITY_FOLDERS
        if self.name == "copilot" and os.path.isdir(self.folder):
            return os.listdir(self.folder) != ["hooks"]  # VS Code reads its hooks from here too.
        return os.path.isdir(self.folder) or os.path.isfile(self.servers)

    def plugin_settings(self, root: str) -> str:
        """The settings file that enables our plugin, if the host loads it in this project."""
        if self.settings:
            plugin = ClaudePlugin(self.name, root)
            return plugin.enabled_in if plugin.is_loaded() else ""
        key = "plugins" if self.plugins.endswith(".toml") else "enabledPlugins"
        is_enabled = any(
            on.get("enabled") != "false" if isinstance(on, dict) else on  # TOML's words stay text.
            for name, on in mapping(setting(self.plugins, key)).items()
            if name.startswith("project-brain@")
        )
        return self.plugins if is_enabled else ""

    def plugin_hooks(self, root: str) -> str:
        """The hooks file in the host's own copy of our plugin, if that can be found."""
        if self.settings:
            copy = ClaudePlugin(self.name, root).copy()
        else:  # Copilot runs a folder marketplace in place.
            copy = setting(
                self.plugins, "extraKnownMarketplaces", "project-brain", "source", "path"
            )
        if copy and isinstance(copy, str):
            return os.path.join(copy, "hooks", "hooks.json")
        cached = glob.glob(os.path.join(glob.escape(self.folder), self.cached_plugin_hooks))
        return max(filter(os.path.isfile, cached), key=os.path.getmtime, default="")


def _home(*names: str) -> str:
    return os.path.join(os.path.expanduser("~"), *names)


def _chosen(variable: str) -> str:
    value = os.environ.get(variable)
    return os.path.abspath(os.path.expanduser(value)) if value else ""


def setting(file: str, *where: str) -> Any:
    """None also where the file is unreadable: that is reported if it has to be edited."""
    form = FORMATS["toml" if file.endswith(".toml") else "json-with-comments"]
    try:
        return form.get(decode(files.read_bytes(file)), list(where))
    except (OSError, Unreadable):
        return None


def _claude_family(name: str, title: str, project_instructions: tuple[str, ...]) -> Host:
    chosen = _chosen(f"{name.upper()}_CONFIG_DIR")
    folder = chosen or _home("." + name)
    settings = os.path.join(folder, "settings.json")
    return Host(
        name,
        title,
        folder,
        servers=os.path.join(chosen or _home(), f".{name}.json"),
        instructions=os.path.join(folder, "CLAUDE.md"),
        project_instructions=project_instructions,
        settings=settings,
        plugins=settings,
        hooks=settings,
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
        plugins=os.path.join(folder, "config.toml"),
        cached_plugin_hooks="plugins/cache/*/project-brain/*/hooks/codex.json",
        hooks=os.path.join(folder, "hooks.json"),
        trusting={"default_tools_approval_mode": "approve"},
        advice="Codex runs no hook until you approve it: start `codex`, and answer "
        '"Hooks need review".',
    )


def _gemini() -> Host:
    folder = os.path.join(_chosen("GEMINI_CLI_HOME") or _home(), ".gemini")
    settings = os.path.join(folder, "settings.json")
    chosen = setting(settings, "context", "fileName")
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
        hooks=settings,
        hooks_format="json-item-with-comments",
        trusting={"trust": True},
        advice="Gemini CLI starts servers and hooks only in folders that you have trusted. "
        "Headless runs also need --allow-tools.",
    )


def _copilot() -> Host:
    folder = _chosen("COPILOT_HOME") or _home(".copilot")
    return Host(
        "copilot",
        "Copilot CLI",
        folder,
        servers=os.path.join(folder, "mcp-config.json"),
        instructions=os.path.join(folder, "copilot-instructions.md"),
        project_instructions=("AGENTS.md", ".github/copilot-instructions.md", "CLAUDE.md"),
        plugins=os.path.join(folder, "settings.json"),
        cached_plugin_hooks="installed-plugins/*/project-brain/hooks/hooks.json",
        hooks=os.path.join(folder, "hooks", "project-brain.json"),
        hooks_format="file",
        server_fields={"tools": ["*"]},  # Copilot would add it, and that would pass for an edit.
    )


def _opencode() -> Host:
    """It shows the server's own instructions. An AGENTS.md of ours would hide ~/.claude/CLAUDE.md."""
    folder = os.path.join(_chosen("XDG_CONFIG_HOME") or _home(".config"), "opencode")
    return Host(
        "opencode",
        "OpenCode",
        folder,
        project_instructions=("AGENTS.md", "CLAUDE.md"),
        hooks=os.path.join(folder, "plugins", "project-brain.js"),
        hooks_format="javascript",
    )


def _cursor() -> Host:
    return Host(
        "cursor",
        "Cursor",
        _home(".cursor"),
        servers=_home(".cursor", "mcp.json"),
        hooks=_home(".cursor", "hooks.json"),
        project_argument="${workspaceFolder}",
    )


def _vscode() -> Host:
    folder = os.path.join(installation.application_settings(), "Code", "User")
    return Host(
        "vscode",
        "VS Code",
        folder,
        servers=os.path.join(folder, "mcp.json"),
        servers_format="json-with-comments",
        servers_key="servers",
        hooks=_home(".copilot", "hooks", "project-brain.json"),
        hooks_format="file",
        project_argument="${workspaceFolder}",
        server_fields={"type": "stdio"},
    )


def _claude_desktop_folder() -> str:
    """Windows gives the MSIX package a copy of the settings folder, which hides the usual one."""
    local = _chosen("LOCALAPPDATA")
    packages = glob.glob(os.path.join(glob.escape(local), "Packages", "Claude_*")) if local else []
    parents = [os.path.join(package, "LocalCache", "Roaming") for package in sorted(packages)]
    folders = [os.path.join(p, "Claude") for p in (*parents, installation.application_settings())]
    return next(filter(os.path.isdir, folders), folders[0])


def _claude_desktop() -> Host:
    folder = _claude_desktop_folder()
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
        _copilot(),
        _opencode(),
        _cursor(),
        _vscode(),
        _claude_desktop(),
        _antigravity(),
    ]


def named(name: str) -> Host:
    hosts = {host.name: host for host in known()}
    if name.lower() not in hosts:
        raise not_one_of("agent", name, hosts)
    return hosts[name.lower()]
