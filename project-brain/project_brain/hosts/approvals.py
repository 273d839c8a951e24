"""What stands between a host and our hooks or server, and only the user can change."""

from __future__ import annotations

import os
import shutil
from typing import Any

from project_brain import __version__
from project_brain.base import files
from project_brain.base.json_rpc import NoReply, RpcProcess
from project_brain.base.jsonio import mapping, mappings, string
from project_brain.hosts import gemini_hooks
from project_brain.hosts.registry import SERVER_NAME, Host, setting

_REPLY_SECONDS, _EXIT_SECONDS = 15, 2
# Settings that list MCP servers, and whether ours has to be on the list in order to start.
_SERVER_LISTS = {
    "mcp.allowed": True,
    "mcp.excluded": False,
    "allowedMcpServers": True,
    "deniedMcpServers": False,
    "disabledMcpServers": False,
}
_REVIEW = 'Start `codex` and answer "Hooks need review", or use /hooks.'


def outstanding(host: Host, root: str) -> str:
    """Why the host would not run our hooks in this project, with the remedy. Empty if it would."""
    if host.name == "codex":
        return _codex(host, root)
    if host.name == "gemini":
        return _gemini(host, root)
    file, is_off = _last_word(host, root, "disableAllHooks")
    return f"All hooks are switched off. Remove disableAllHooks from {file}." if is_off else ""


def server_obstacle(host: Host, root: str) -> str:
    """Why the host would not start our server in this project, with the remedy. Empty if it would."""
    name = SERVER_NAME
    if host.settings and host.plugin_settings(root):
        name = f"plugin:project-brain:{SERVER_NAME}"
    lists = [(file, key) for file in _settings_files(host, root) for key in _SERVER_LISTS]
    for file, key in lists:
        listed = setting(file, *key.split("."))
        if isinstance(listed, list) and _names_server(listed, name) != _SERVER_LISTS[key]:
            remedy = f"Add {name} to" if _SERVER_LISTS[key] else f"Remove {name} from"
            return f"It may not start our server. {remedy} {key} in {file}."
    if name in (setting(host.servers, "projects", root, "disabledMcpServers") or ()):
        return "Our server is switched off in this project. Turn it on with /mcp."
    switches = (
        (host.servers, host.servers_key, name),
        (os.path.join(host.folder, "mcp-server-enablement.json"), name),  # Gemini's.
        (os.path.join(host.folder, "opencode.json"), "mcp", name),
    )
    for file, *where in switches:
        entry = mapping(setting(file, *where))
        if entry.get("enabled") in (False, "false") or entry.get("disabled") is True:
            return f"Our server is switched off. Turn {name} on in {file}."
    return ""


def _names_server(listed: list[object], name: str) -> bool:
    """An entry that goes by command or URL may mean ours, if it mentions Project Brain."""
    names = (string(mapping(item).get("serverName", item)).strip().lower() for item in listed)
    commands = (str(item.get("serverCommand")) for item in mappings(listed))
    return name in names or any("project-brain" in command for command in commands)


def _settings_files(host: Host, root: str) -> list[str]:
    """The user's settings and then the project's, which a teammate may have checked in."""
    folder = ".github/copilot" if host.name == "copilot" else "." + host.name
    names = ("settings.json", "settings.local.json") if root else ()
    return [
        os.path.join(host.folder, "settings.json"),
        *(os.path.join(root, folder, n) for n in names),
    ]


def _last_word(host: Host, root: str, *where: str) -> tuple[str, object]:
    """The settings file that decides this value, and the value."""
    said = ((file, setting(file, *where)) for file in reversed(_settings_files(host, root)))
    return next((pair for pair in said if pair[1] is not None), ("", None))


def _codex(host: Host, root: str) -> str:
    if setting(host.servers, "features", "hooks") == "false":
        return (
            f"All hooks are switched off. Remove hooks = false from [features] in {host.servers}."
        )
    listed = _ask_codex(root)
    if listed is None:  # The settings show that none was approved, but not that an approval holds.
        approved = mapping(setting(host.servers, "hooks", "state"))
        is_approved = any(key.startswith((host.hooks, "project-brain@")) for key in approved)
        return "" if is_approved else f"The hooks wait for your approval. {_REVIEW}"
    ours = [
        hook
        for hook in listed
        if string(hook.get("pluginId")).startswith("project-brain@")
        or "--host codex" in string(hook.get("command"))
    ]
    if not ours:
        return f"It does not load our hooks. Start `codex` to see what it says of {host.hooks}."
    waiting = [hook for hook in ours if hook.get("trustStatus") not in ("trusted", "managed")]
    if waiting:
        return f"These hooks wait for your approval: {_names(waiting)}. {_REVIEW}"
    off = [hook for hook in ours if hook.get("enabled") is False]
    return f"These hooks are switched off: {_names(off)}. Use /hooks in Codex." if off else ""


def _names(hooks: list[dict[str, Any]]) -> str:
    return ", ".join(sorted(string(hook.get("eventName")) for hook in hooks))


def _ask_codex(root: str) -> list[dict[str, Any]] | None:
    """Its hooks, or None if it cannot be asked. Only Codex can tell whether an approval holds."""
    program = shutil.which("codex")
    if not program:
        return None
    client = {"name": "project-brain", "version": __version__}
    try:
        codex = RpcProcess([program, "app-server"], None, _REPLY_SECONDS)
        try:
            codex.request("initialize", {"clientInfo": client})
            reply = codex.request("hooks/list", {"cwds": [root]})
        finally:
            codex.stop(_EXIT_SECONDS)
    except (OSError, NoReply):
        return None
    found = mappings(mapping(reply.get("result")).get("data"))
    return mappings(found[0].get("hooks")) if found else None


def _gemini(host: Host, root: str) -> str:
    deciding, is_on = _last_word(host, root, "hooksConfig", "enabled")
    for file in _settings_files(host, root):
        is_listed = gemini_hooks.HOOK_NAME in str(setting(file, "hooksConfig", "disabled"))
        if is_listed or (file == deciding and is_on is False):
            return f"The hooks are switched off. See hooksConfig in {file}."
    if _gemini_trusts(host, os.path.realpath(root)):
        return ""
    return f"It waits for you to trust {root}. Start `gemini` there, and answer its question."


def _gemini_trusts(host: Host, root: str) -> bool:
    """The rule with the longest path decides."""
    asks = setting(host.servers, "security", "folderTrust", "enabled") is not False
    if not asks or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
    rules = mapping(setting(file or os.path.join(host.folder, "trustedFolders.json")))
    for path in sorted(rules, key=len, reverse=True):
        folder = os.path.dirname(path) if rules[path] == "TRUST_PARENT" else path
        if files.is_within(os.path.realpath(folder), root):
            return bool(rules[path] != "DO_NOT_TRUST")
    return False
