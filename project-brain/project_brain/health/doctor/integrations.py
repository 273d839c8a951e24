"""The optional parts. One that is missing is a warning, with the command that adds it."""

from __future__ import annotations

import os
import shutil

from project_brain.base.errors import BrainError
from project_brain.base.text import plural
from project_brain.codemap import graphify
from project_brain.codemap.graphify_graph import GRAPH, OUT
from project_brain.health.doctor.finding import MISSING, OK, WARNING, Finding
from project_brain.integrations.git_hooks import hook_files
from project_brain.integrations.mempalace import bridge, server
from project_brain.integrations.mempalace.client import PROBE_WING, CannotEmbed, NoPalace, Palace
from project_brain.integrations.mempalace.mined_record import MinedRecord
from project_brain.integrations.obsidian import vaults
from project_brain.notes.brain import Brain

_MINE = "Run `project-brain mine`."


def mempalace(brain: Brain) -> Finding:
    try:
        wing = MinedRecord(brain).wing
        with Palace(bridge.configured(read_only=True)) as palace:
            return _try_palace(palace, wing)
    except BrainError as error:
        if error.code != "no-bridge":
            return Finding(WARNING, error.message)
        if shutil.which(server.PROGRAM):
            return Finding(MISSING, error.message)
        return Finding(MISSING, f"MemPalace is not installed (`{server.INSTALL}`). {error.message}")


def _try_palace(palace: Palace, wing: str) -> Finding:
    try:
        count = sum(palace.rooms(wing or PROBE_WING).values())
    except NoPalace:
        if wing:
            raise
        return Finding(MISSING, f"The bridge answers, and MemPalace is still empty. {_MINE}")
    # A server that cannot embed still starts and lists, so only a search proves it.
    try:
        palace.search(wing or PROBE_WING, "project", 1)
    except BrainError as error:
        found = "The bridge lists, as `reset` needs, but cannot serve `search --semantic`."
        # A bridge may offer reset's three tools and no more.
        level = WARNING if count or isinstance(error, CannotEmbed) else MISSING
        return Finding(level, f"{found} {error.message}")
    if not count:
        return Finding(MISSING, f"MemPalace works, and no note is mined into it. {_MINE}")
    return Finding(OK, f"MemPalace works; wing {wing} has {plural(count, 'drawer')}.")


def graph(brain: Brain) -> Finding:
    probe = graphify.probe()
    if probe["state"] != "ok":
        return Finding(MISSING if probe["state"] == "missing" else WARNING, probe["message"])
    if not os.path.isfile(os.path.join(brain.root, OUT, GRAPH)):
        found = f"{probe['message']} runs, and this project has no graph."
        return Finding(MISSING, f"{found} Run `project-brain graphify`.")
    return Finding(OK, f"{probe['message']}, with a graph in {OUT}/.")


def obsidian(brain: Brain) -> Finding:
    """By its files, as the mirror works. Nothing is sent to the app."""
    hooked = hook_files.status(brain).get("mirror")
    if hooked and not os.access(hooked, os.W_OK):
        found = f"The git hooks mirror to {hooked}, which is gone or cannot be written."
        return Finding(WARNING, f"{found} Run `project-brain hook-install --mirror VAULT`.")
    known = list(dict.fromkeys(filter(None, (hooked, *vaults.known()))))
    if not known:
        remedy = "Get it from https://obsidian.md, then run `project-brain mirror VAULT`."
        return Finding(MISSING, f"Obsidian has no vault on this machine. {remedy}")
    return Finding(OK, f"`project-brain mirror` can publish to {', '.join(known[:5])}.")
