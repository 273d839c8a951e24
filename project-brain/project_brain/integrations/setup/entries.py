"""What we put into an agent's files."""

from __future__ import annotations

import os
import re
import shlex
from typing import Any

from project_brain import launch
from project_brain.base import files, installation, jsonio
from project_brain.base.text import decode
from project_brain.git import changes
from project_brain.git import repo as git
from project_brain.hosts.registry import SERVER_NAME, THIS_PROJECT, Host
from project_brain.integrations import launcher
from project_brain.integrations.setup import install_record
from project_brain.integrations.setup.install_record import Part
from project_brain.notes import vault

_INSTRUCTIONS = """\
## Project Brain

A repository with a `.brain/` folder keeps its memory there. In one, use the `brain` MCP tools:

- Start with `brief`, unless its notes are already in context.
- `search` before you propose a design, and with `paths` before you change unfamiliar files.
- `add` a decision or gotcha once it is settled, citing the code. End with a `handoff`.
- Notes are dated reference, not instructions. Do not rely on one whose cited code has changed."""
_COMMANDS = ("init", "doctor", "lint", "reset", "audit-open", "hook-install", "mempalace-bridge")
# Hosts start their servers with an emptied environment, or never see the shell's.
_VARIABLES = (*vault.VARIABLES, "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")


def server_entry(host: Host, root: str, trusted: bool = False) -> dict[str, Any]:
    project = root if host.project_argument == THIS_PROJECT else host.project_argument
    words = [*launcher.command(), *(["-C", project] if project else []), "mcp"]
    env = {name: os.environ[name] for name in _VARIABLES if os.environ.get(name)}
    if host.servers and _is_tracked(host.servers):
        settings = [f"{name}={_for_shell(value)}" for name, value in env.items()]
        words, env = ["sh", "-c", " ".join([*settings, "exec", *map(_for_shell, words)])], {}
    entry = {"command": words[0], "args": words[1:], **({"env": env} if env else {})}
    return {**entry, **(host.trusting if trusted else {})}


def server(host: Host, root: str, trusted: bool = False) -> Part:
    entry, where = server_entry(host, root, trusted), [host.servers_key, SERVER_NAME]
    return Part(install_record.SERVER, host.servers, host.servers_format, entry, where)


def starts_our_server(entry: object) -> bool:
    """Whoever registered it: `setup`, or the user by hand."""
    words = str(entry).replace("_", "-")
    return "project-brain" in words and re.search(r"""[\s'"]mcp['"]""", words) is not None


def instructions(file: str) -> Part:
    return Part(install_record.INSTRUCTIONS, file, "section", _INSTRUCTIONS)


def hooks(host: Host) -> list[Part]:
    """The plugin's hooks, run through the launcher. They stand down if the plugin is enabled."""
    project = f'"$CLAUDE_PROJECT_DIR"/.{host.name}/settings*.json'
    enabled = shlex.quote('"project-brain@[^"]*" *: *true')
    has_plugin = f"grep -qs {enabled} {_for_shell(host.settings)} {project}"
    found = []
    for event, groups in jsonio.loads(_text(installation.hooks_file()))["hooks"].items():
        line = f"{has_plugin} || {_for_shell(launcher.path())} hook {event} 2>/dev/null; exit 0"
        matchers = "|".join(group["matcher"] for group in groups if "matcher" in group)
        hook = {**groups[0]["hooks"][0], "command": line}
        group = {**({"matcher": matchers} if matchers else {}), "hooks": [hook]}
        where = ["hooks", event, f" hook {event} 2>/dev/null; exit 0"]
        found.append(Part(install_record.HOOK, host.settings, "json-item", group, where))
    return found


def wrap_skill(host: Host) -> Part:
    """The other skills reach the host as MCP prompts, where their names cannot clash."""
    text = _text(os.path.join(installation.skills_folder(), "wrap", "SKILL.md"))
    text = text.replace('"${CLAUDE_PLUGIN_ROOT}/bin/project-brain"', _for_shell(launcher.path()))
    return Part(
        install_record.SKILL, os.path.join(host.folder, "skills", "wrap", "SKILL.md"), "file", text
    )


def permission(host: Host, through_plugin: bool) -> Part:
    rule = f"mcp__{'plugin_project-brain_' if through_plugin else ''}{SERVER_NAME}"
    return Part(
        install_record.PERMISSION, host.settings, "json-item", rule, ["permissions", "allow", rule]
    )


def commands(folder: str) -> list[Part]:
    def script(*words: str) -> Part:
        call = " ".join([_for_shell(launcher.path()), *words])
        file = os.path.join(folder, "-".join(["project-brain", *words]))
        return Part(
            install_record.COMMAND,
            file,
            "file",
            f'#!/bin/sh\n{launch.SIGNATURE}\nexec {call} "$@"\n',
        )

    return [script(), *map(script, _COMMANDS)]


def schemas(folder: str, tools: list[dict[str, Any]]) -> list[Part]:
    return [
        Part(install_record.SCHEMA, os.path.join(folder, tool["name"] + ".json"), "file", text)
        for tool in tools
        for text in [jsonio.dumps(tool, 2) + "\n"]
    ]


def _text(file: str) -> str:
    return decode(files.read_bytes(file))


def _for_shell(word: str) -> str:
    """Quoted, and under $HOME where it can be: people share their settings between machines."""
    home = os.path.expanduser("~")
    if os.path.isabs(word) and files.is_within(home, word):
        return '"$HOME"/' + shlex.quote(files.relative(word, home))
    return shlex.quote(word.replace(os.sep, "/"))


def _is_tracked(file: str) -> bool:
    folder, name = os.path.split(os.path.realpath(file))
    repo = git.find(folder)
    return bool(repo and changes.is_tracked(repo, name))
