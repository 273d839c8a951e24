"""The folder that an MCP server serves. It is where the host started it, with one exception."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Missing
from project_brain.base.text import decode


def to_serve(started_in: str) -> str:
    """Copilot CLI starts a plugin's server in the plugin, whose own notes it must never serve.

    It names no project, but it does name the conversation, and keeps that one's folder in a file.
    """
    plugin = os.environ.get("COPILOT_PLUGIN_ROOT")
    if not plugin or os.path.realpath(plugin) != os.path.realpath(started_in):
        return started_in
    from project_brain.hosts import registry
    from project_brain.markdown import frontmatter

    session = os.environ.get("COPILOT_AGENT_SESSION_ID", "")
    state = os.path.join(registry.named("copilot").folder, "session-state", session)
    lines = decode(files.read_if_present(os.path.join(state, "workspace.yaml")) or b"")
    folder = frontmatter.read(f"---\n{lines}\n---\n").fields.get("cwd")
    if not (isinstance(folder, str) and os.path.isabs(folder)):
        raise Missing(
            "no-brain", "Copilot did not say where the project is. Give its absolute path as cwd."
        )
    return folder
