"""What we put into an agent's files."""

from __future__ import annotations

import os
import re
import shlex
import sys
from typing import Any

from project_brain import launch
from project_brain.base import files, installation, jsonio
from project_brain.base.text import decode
from project_brain.git import changes
from project_brain.git import repo as git
from project_brain.hosts import hook_caller, opencode_hooks
from project_brain.hosts.registry import SERVER_NAME, THIS_PROJECT, Host
from project_brain.integrations import launcher
from project_brain.integrations.setup import install_record, windows_shells
from project_brain.integrations.setup.install_record import Part
from project_brain.notes import vault

_COMMANDS = ("init", "doctor", "lint", "reset", "audit-open", "hook-install", "mempalace-bridge")
# Hosts start their servers with an emptied environment, or never see the shell's.
_VARIABLES = (*vault.VARIABLES, "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")


def server_entry(host: Host, root: str, trusted: bool = False) -> dict[str, Any]:
    project = root if host.project_argument == THIS_PROJECT else host.project_argument
    words = [*launcher.command(), *(["-C", project] if project else []), "mcp"]
    env = _environment()
    if host.servers and sys.platform != "win32" and _is_tracked(host.servers):
        settings = [f"{name}={_for_shell(value)}" for name, value in env.items()]
        words, env = ["sh", "-c", " ".join([*settings, "exec", *map(_for_shell, words)])], {}
    entry = {"command": words[0], "args": words[1:], **({"env": env} if env else {})}
    return {**host.server_fields, **entry, **(host.trusting if trusted else {})}


def _environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _VARIABLES if os.environ.get(name)}


def server(host: Host, entry: dict[str, Any] | None = None) -> Part:
    """With no `entry`, it only says where to look."""
    where = [host.servers_key, SERVER_NAME]
    return Part(install_record.SERVER, host.servers, host.servers_format, entry, where)


def starts_our_server(entry: object) -> bool:
    """Whoever registered it: `setup`, or the user by hand."""
    words = str(entry).replace("_", "-")
    return "project-brain" in words and re.search(r"""[\s'"]mcp['"]""", words) is not None


def hook_command(host_name: str, event: str) -> str:
    """The command line of every hook that `setup` writes. Hosts give it to the system's shell."""
    words = ["hook", event, "--host", host_name]
    if sys.platform == "win32":
        return windows_shells.hook_line(launcher.command(), words)
    # If the launcher is gone, the host must neither show an error at every step nor block.
    return f"{_for_shell(launcher.path())} {' '.join(words)} 2>/dev/null; exit 0"


def hooks(host: Host) -> list[Part]:
    if not host.hooks:
        return []
    if host.hooks_format == "javascript":
        return [Part(install_record.PLUGIN, host.hooks, "file", _opencode_plugin())]
    if host.hooks_format == "file":  # One for Copilot CLI and VS Code, since the second reads both.
        listed = {event: [entry] for event, entry in _hook_entries("copilot").items()}
        text = jsonio.dumps({"version": 1, "hooks": listed}, 2) + "\n"
        return [Part(install_record.HOOK, host.hooks, "file", text)]
    found = [
        Part(install_record.HOOK, host.hooks, host.hooks_format, entry, ["hooks", event, marker])
        for event, entry in _hook_entries(host.name).items()
        for marker in [f" hook {event} --host {host.name}"]
    ]
    if host.name == "cursor":
        found.insert(0, Part(install_record.VERSION, host.hooks, "json", 1, ["version"]))
    return found


def _hook_entries(host_name: str) -> dict[str, dict[str, Any]]:
    if host_name not in hook_caller.CLAUDE_FAMILY:
        dialect = hook_caller.dialect(host_name)
        return {e: dialect.settings_entry(e, hook_command(host_name, e)) for e in dialect.EVENTS}
    found = {}  # The plugin's hooks, run through the launcher.
    for event, groups in jsonio.read_file(installation.hooks_file())["hooks"].items():
        matchers = "|".join(group["matcher"] for group in groups if "matcher" in group)
        hook = {**groups[0]["hooks"][0], "command": hook_command(host_name, event)}
        found[event] = {**({"matcher": matchers} if matchers else {}), "hooks": [hook]}
    return found


def _opencode_plugin() -> str:
    settings = {
        "launcher": list(map(_from_home, launcher.command())),
        "environment": {name: _from_home(value) for name, value in _environment().items()},
    }
    source = _text(opencode_hooks.PLUGIN)
    return source.replace("SETTINGS = {}", f"SETTINGS = {jsonio.dumps(settings)}", 1)


def skills(host: Host) -> list[Part]:
    """Claude Code gets /wrap, and the others as MCP prompts, where their names cannot clash.

    The other hosts share one folder. It gets no `reset`: some would let the model start it.
    """
    if host.settings:
        return [_skill(host, "wrap", "wrap", _skill_text("wrap"))]
    found = []
    for name in sorted(os.listdir(installation.skills_folder())) if host.hooks else []:
        text = _skill_text(name)
        if text and "\ndisable-model-invocation: true" not in text:
            text = re.sub(r"^argument-hint:.*\n|\n+\$ARGUMENTS$", "", text, flags=re.M)
            found.append(_skill(host, name, f"brain-{name}", text))
    return found


def _skill_text(name: str) -> str:
    file = os.path.join(installation.skills_folder(), name, "SKILL.md")
    return _text(file) if os.path.isfile(file) else ""


def _skill(host: Host, name: str, new_name: str, text: str) -> Part:
    text = text.replace(f"\nname: {name}\n", f"\nname: {new_name}\n", 1)
    text = text.replace('"${CLAUDE_PLUGIN_ROOT}/bin/project-brain"', _launcher_line())
    return Part(install_record.SKILL, os.path.join(host.skills, new_name, "SKILL.md"), "file", text)


def _launcher_line() -> str:
    if sys.platform == "win32":
        return windows_shells.command_line(launcher.command())
    return _for_shell(launcher.path())


def permission(host: Host, through_plugin: bool) -> Part:
    rule = f"mcp__{'plugin_project-brain_' if through_plugin else ''}{SERVER_NAME}"
    where = ["permissions", "allow", rule]
    return Part(install_record.PERMISSION, host.settings, "json-item", rule, where)


def commands(folder: str) -> list[Part]:
    def script(*words: str) -> Part:
        call = " ".join([_for_shell(launcher.path()), *words])
        file = os.path.join(folder, "-".join(["project-brain", *words]))
        text = f'#!/bin/sh\n{launch.SIGNATURE}\nexec {call} "$@"\n'
        return Part(install_record.COMMAND, file, "file", text)

    return [script(), *map(script, _COMMANDS)]


def schemas(folder: str, tools: list[dict[str, Any]]) -> list[Part]:
    return [
        Part(install_record.SCHEMA, os.path.join(folder, tool["name"] + ".json"), "file", text)
        for tool in tools
        for text in [jsonio.dumps(tool, 2) + "\n"]
    ]


def _text(file: str) -> str:
    return decode(files.read_bytes(file))


def _from_home(word: str) -> str:
    """With `~` for the home folder: people share their settings between machines."""
    home = os.path.expanduser("~")
    is_in_home = os.path.isabs(word) and files.is_within(home, word)
    return "~/" + files.relative(word, home) if is_in_home else word.replace(os.sep, "/")


def _for_shell(word: str) -> str:
    path = _from_home(word)
    return '"$HOME"/' + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)


def _is_tracked(file: str) -> bool:
    folder, name = os.path.split(os.path.realpath(file))
    repo = git.find(folder) if os.path.isdir(folder) else None
    return bool(repo and changes.is_tracked(repo, name))
