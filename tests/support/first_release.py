"""The real 0.1.0 and 0.2.0, taken from this repository's history."""

import subprocess

from support.project import Project
from support.tools import ROOT, unavailable

COMMIT = "ab53dee41968592a0b63dc127b90e70f676b05d3"
SECOND = "c472a6ca61ba099781c182e4d26d8bf11a173ec5"
_PLUGIN = (".claude-plugin", "bin", "hooks", "project-brain", "skills")


def unpack(folder, commit=COMMIT):
    """Put the plugin as it was released in `folder`, and give that."""
    archive = subprocess.run(
        ["git", "-c", f"safe.directory={ROOT}", "archive", commit, *_PLUGIN],
        cwd=ROOT,
        capture_output=True,
    )
    if archive.returncode:
        unavailable("needs this repository's history, for an earlier release")
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


class OnFirstRelease(Project):
    """The same project folder, as a user who has an earlier release in `plugin` works in it."""

    def __init__(self, root, plugin):
        super().__init__(root)
        self.plugin = plugin
        self.launcher = plugin / "bin" / "project-brain"

    def hook(self, event, **payload):
        return super().hook(event, plugin=self.plugin, **payload)
