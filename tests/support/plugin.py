"""The plugin as a user gets it."""

import json
import shutil

from support.project import Project
from support.tools import ROOT

SHIPPED = (
    ".claude-plugin", ".codex-plugin", ".gitattributes", "LICENSE", "README.md", "bin", "hooks",
    "project-brain", "pyproject.toml", "skills",
)  # fmt: skip


def committed_copy(folder):
    """A git repository holding the working tree's plugin, so that uncommitted work is tested."""
    copy = Project(folder)
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder)
    copy.git("init", "-q")
    copy.commit()
    return folder


def server_command(plugin):
    server = json.loads((plugin / ".claude-plugin/plugin.json").read_text())["mcpServers"]["brain"]
    return [
        word.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin))
        for word in (server["command"], *server.get("args", ()))
    ]
