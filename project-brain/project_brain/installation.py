"""Where this copy of the program is: in a plugin or clone, or installed as a package."""

from __future__ import annotations

import os
import sys

PACKAGE = os.path.dirname(os.path.realpath(__file__))


def plugin_root() -> str | None:
    root = os.path.dirname(os.path.dirname(PACKAGE))
    return root if os.path.isfile(os.path.join(root, ".claude-plugin", "plugin.json")) else None


def skills_folder() -> str:
    return os.path.join(plugin_root() or PACKAGE, "skills")


def command() -> list[str]:
    """Runs this copy now. A plugin's path changes with each version, so never store it."""
    root = plugin_root()
    if root:
        return [sys.executable, "-I", "-S", os.path.join(root, "bin", "project-brain")]
    # Isolated, or a project's own json.py would be imported. That also hides `pip --user` installs.
    in_user_site = not PACKAGE.startswith(os.path.realpath(sys.prefix))
    return [sys.executable, *([] if in_user_site else ["-I"]), "-m", "project_brain"]
