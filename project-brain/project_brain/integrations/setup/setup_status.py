"""Whether each agent is connected, judged from its own settings files."""

from __future__ import annotations

import os
from collections.abc import Iterator

from project_brain.base.errors import Refused
from project_brain.hosts import approvals, registry
from project_brain.hosts.claude_plugin import ClaudePlugin
from project_brain.hosts.registry import Host
from project_brain.integrations import launcher
from project_brain.integrations.setup import entries, install_record
from project_brain.integrations.setup.plan import SetupPlan


def of_every_agent(root: str = "") -> Iterator[tuple[Host, str, str]]:
    """Each agent that is installed or was set up, with its state and a message.

    The state is connected, not-connected, duplicated (by the plugin and by setup) or broken.
    """
    for host in registry.known():
        try:
            judged = _state_of(host, root)
        except Refused as error:
            judged = ("broken", error.message) if host.is_installed() else None
        if judged:
            yield host, *judged


def _state_of(host: Host, root: str) -> tuple[str, str] | None:
    plan, remedy = SetupPlan(), f"Run `project-brain setup {host.name}`."
    recorded = [part for part in plan.ledger.parts(host.name) if part.calls_launcher]
    if not recorded and not host.is_installed():
        return None
    if not (host.servers or host.hooks):
        return "not-connected", f"Its settings cannot be checked. {remedy}"
    if host.servers:
        server = entries.server(host)
        registered = entries.starts_our_server(plan.edit(server).value(server))
    else:
        registered = os.path.isfile(host.hooks)  # OpenCode's plugin registers it.
    plugin, file = host.plugin_settings(root), host.servers or host.hooks
    if (plugin or registered) and (obstacle := approvals.server_obstacle(host, root)):
        return "broken", obstacle
    if plugin and registered:
        remedy = remedy if recorded and plugin == host.plugins else f"See {file}."
        return "duplicated", f"Both the plugin and its own settings start the server. {remedy}"
    if plugin:
        return "connected", "The plugin is enabled."
    if recorded and not launcher.works():
        return "broken", f"The launcher {launcher.path()} is gone or finds no program. {remedy}"
    for part in recorded:
        if part.kind != install_record.SKILL and plan.edit(part).value(part) is None:
            return "broken", f"Our {part.kind} is gone from {part.file}. {remedy}"
    if registered:
        return "connected", f"The server is registered in {file}."
    if host.settings and (named := ClaudePlugin(host.name, root)).enabled_in:
        scope = "user" if named.enabled_in == host.settings else "project"
        install = f"Run `{host.name} plugin install {named.name} --scope {scope}`."
        return "broken", f"{named.enabled_in} enables the plugin, which is not installed. {install}"
    return "not-connected", f"It is installed, and does not use the brain. {remedy}"
