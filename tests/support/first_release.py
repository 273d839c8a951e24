"""The real 0.1.0, taken from this repository's history."""

import subprocess

from support.project import Project
from support.tools import ROOT, unavailable

COMMIT = "ab53dee41968592a0b63dc127b90e70f676b05d3"
_PLUGIN = (".claude-plugin", "bin", "hooks", "project-brain", "skills")


def unpack(folder):
    """Put the plugin as it was released in `folder`, and give that."""
    archive = subprocess.run(
        ["git", "-c", f"safe.directory={ROOT}", "archive", COMMIT, *_PLUGIN],
        cwd=ROOT,
        capture_output=True,
    )
    if archive.returncode:
        unavailable("needs this repository's history, for release 0.1.0")
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


class OnFirstRelease(Project):
    """The same project folder, as a user who still has 0.1.0 in `plugin` works in it."""

    def __init__(self, root, plugin):
        super().__init__(root)
        self.plugin = plugin
        self.launcher = plugin / "bin" / "project-brain"

    def hook(self, event, **payload):
        return super().hook(event, plugin=self.plugin, **payload)
