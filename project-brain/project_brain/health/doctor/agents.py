"""Whether each coding agent is connected, and whether its hooks fire in this project."""

from __future__ import annotations

import os

from project_brain.base import clock, files
from project_brain.base.jsonio import mappings, string
from project_brain.health.doctor.finding import MINOR, MISSING, OK, WARNING, Finding
from project_brain.hosts import approvals, hook_caller, registry
from project_brain.hosts.registry import Host
from project_brain.integrations.setup import setup_status
from project_brain.notes.brain import Brain
from project_brain.sessions import conversation_starts

_PLUGIN = "project-brain@project-brain"
_LEVELS = {"connected": OK, "not-connected": MISSING, "duplicated": WARNING, "broken": WARNING}


def findings(brain: Brain) -> dict[str, Finding]:
    """By the check's name, for each agent that is installed or was set up."""
    found = {}
    for host, state, message in setup_status.of_every_agent(brain.root):
        found[f"agent-{host.name}"] = Finding(_LEVELS[state], f"{host.title}: {message}")
        if state == "connected" and host.hooks:
            level, message = _hooks(brain, host)
            found[f"hooks-{host.name}"] = Finding(level, f"{host.title}: {message}")
    message = "No coding agent was found. Run `project-brain setup AGENT`."
    return found or {"agents": Finding(MISSING, message)}


def _hooks(brain: Brain, host: Host) -> Finding:
    """Settings cannot show that hooks fire; a conversation that was started can."""
    started = conversation_starts.latest(brain)
    fired = started.get(host.name, 0)
    plugin = host.plugin_settings(brain.root)
    if plugin and host.name in hook_caller.CLAUDE_FAMILY:  # One plugin serves both.
        fired = max(fired, started.get("claude", 0))
    remedy = f"Run `project-brain setup {host.name}`."
    file = host.plugin_hooks(brain.root) if plugin else host.hooks
    is_there = os.path.isfile(file) if plugin else _has_our_hooks(host)
    if not (plugin or fired or is_there):
        return Finding(WARNING, f"It has none of our hooks, so no note is pushed to it. {remedy}")
    if is_there and _lacks_hook_before_calls(host, file):
        if plugin:
            update = "marketplace upgrade" if host.name == "codex" else f"update {_PLUGIN}"
            remedy = f"Run `{host.name} plugin {update}`."
        found = f"{file} lacks our hook before commands and edits, so no rule can stop one."
        return Finding(WARNING, f"{found} {remedy}")
    if obstacle := approvals.outstanding(host, brain.root):
        return Finding(WARNING, obstacle)
    if fired:
        return Finding(
            OK, f"The hooks fire, last in a conversation of {clock.from_seconds(fired)}."
        )
    remedy = "Start a conversation here; if this stays, it does not run them."
    return Finding(MINOR, f"No hook has fired in this project yet. {remedy}")


def _has_our_hooks(host: Host) -> bool:
    text = files.read_if_present(host.hooks) or b""
    return b"project-brain" in text and (b" hook " in text or host.hooks_format == "javascript")


def _lacks_hook_before_calls(host: Host, file: str) -> bool:
    """Whether this hooks file leaves a shell command or an edit unheard until it has run."""
    if host.hooks_format == "javascript":
        return b"tool.execute.before" not in (files.read_if_present(file) or b"")
    dialect = hook_caller.dialect("copilot" if host.name == "vscode" else host.name)
    event = next(name for name, moment in dialect.EVENTS.items() if moment == "before_tool")
    entries = mappings(registry.setting(file, "hooks", event))
    matchers = [string(entry.get("matcher")) for entry in entries if f" hook {event}" in str(entry)]
    tools = (name for name, action in dialect.TOOLS.items() if action in ("shell", "edit"))
    return not all(any(m in ("", "*") or tool in m for m in matchers) for tool in tools)
