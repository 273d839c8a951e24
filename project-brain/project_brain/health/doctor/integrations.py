"""The optional parts. One that is missing is a warning, with the command that adds it."""

from __future__ import annotations

import os
import shutil

from project_brain.base.errors import BrainError
from project_brain.base.text import plural
from project_brain.codemap import graphify
from project_brain.codemap.graphify_graph import GRAPH, OUT
from project_brain.health.doctor import agent_hooks
from project_brain.health.doctor.check import OK, WARNING, Check
from project_brain.integrations import setup
from project_brain.integrations.git_hooks import hook_files
from project_brain.integrations.mempalace import bridge, server
from project_brain.integrations.mempalace.client import PROBE_WING, CannotEmbed, NoPalace, Palace
from project_brain.integrations.mempalace.mined_record import MinedRecord
from project_brain.integrations.obsidian import vaults
from project_brain.notes.brain import Brain

_MINE = "Run `project-brain mine`."


def agent_registrations(brain: Brain) -> list[Check]:
    found: list[Check] = []
    for row in setup.status(brain.root):
        agent, is_connected = row["agent"], row["state"] == "connected"
        said, is_optional = f"{row['title']}: {row['message']}", row["state"] == "not-connected"
        found.append(
            Check(f"agent-{agent}", OK if is_connected else WARNING, said, "", is_optional)
        )
        if is_connected and (hooks := agent_hooks.check(brain, agent)):
            found.append(hooks)
    remedy = "Run `project-brain setup AGENT`."
    return found or [_missing("agents", "No coding agent was found.", remedy)]


def _missing(name: str, finding: str, remedy: str = "") -> Check:
    return Check(name, WARNING, finding, remedy, optional=True)


def mempalace(brain: Brain) -> Check:
    try:
        wing = MinedRecord(brain).wing
        with Palace(bridge.configured(read_only=True)) as palace:
            return _try_palace(palace, wing)
    except BrainError as error:
        if error.code != "no-bridge":
            return Check("mempalace", WARNING, error.message)
        if shutil.which(server.PROGRAM):
            return _missing("mempalace", error.message)
        return _missing(
            "mempalace", f"MemPalace is not installed (`{server.INSTALL}`).", error.message
        )


def _try_palace(palace: Palace, wing: str) -> Check:
    try:
        count = sum(palace.rooms(wing or PROBE_WING).values())
    except NoPalace:
        if wing:
            raise
        return _missing("mempalace", "The bridge answers, and MemPalace is still empty.", _MINE)
    # A server that cannot embed still starts and lists, so only a search proves it.
    try:
        palace.search(wing or PROBE_WING, "project", 1)
    except BrainError as error:
        finding = "The bridge lists, as `reset` needs, but cannot serve `search --semantic`."
        # A bridge may offer reset's three tools and no more.
        is_optional = not count and not isinstance(error, CannotEmbed)
        return Check("mempalace", WARNING, finding, error.message, is_optional)
    if not count:
        return _missing("mempalace", "MemPalace works, and no note is mined into it.", _MINE)
    return Check("mempalace", OK, f"MemPalace works; wing {wing} has {plural(count, 'drawer')}.")


def graph(brain: Brain) -> Check:
    probe = graphify.probe()
    if probe["state"] != "ok":
        return Check("graphify", WARNING, probe["message"], optional=probe["state"] == "missing")
    if not os.path.isfile(os.path.join(brain.root, OUT, GRAPH)):
        finding = f"{probe['message']} runs, and this project has no graph."
        return _missing("graphify", finding, "Run `project-brain graphify`.")
    return Check("graphify", OK, f"{probe['message']}, with a graph in {OUT}/.")


def obsidian(brain: Brain) -> Check:
    """By its files, as the mirror works. Nothing is sent to the app."""
    hooked = hook_files.status(brain).get("mirror")
    if hooked and not os.access(hooked, os.W_OK):
        finding = f"The git hooks mirror to {hooked}, which is gone or cannot be written."
        return Check(
            "obsidian", WARNING, finding, "Run `project-brain hook-install --mirror VAULT`."
        )
    found = list(dict.fromkeys(filter(None, (hooked, *vaults.known()))))
    if not found:
        remedy = "Get it from https://obsidian.md, then run `project-brain mirror VAULT`."
        return _missing("obsidian", "Obsidian has no vault on this machine.", remedy)
    return Check("obsidian", OK, f"`project-brain mirror` can publish to {', '.join(found[:5])}.")
