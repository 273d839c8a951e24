"""Where this copy of the program is installed, and where desktop applications keep settings."""

from __future__ import annotations

import os
import sys

PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
LAUNCH_SCRIPT = os.path.join(PACKAGE, "launch.py")


def plugin_root() -> str | None:
    root = os.path.dirname(os.path.dirname(PACKAGE))
    return root if os.path.isfile(os.path.join(root, ".claude-plugin", "plugin.json")) else None


def skills_folder() -> str:
    return os.path.join(plugin_root() or PACKAGE, "skills")


def hooks_file() -> str:
    return os.path.join(plugin_root() or PACKAGE, "hooks", "hooks.json")


def command() -> list[str]:
    """Runs this copy now. A plugin's path changes with each version, so never store it."""
    root = plugin_root()
    script = os.path.join(root, "bin", "project-brain") if root else LAUNCH_SCRIPT
    # Isolated, or a project's own json.py would be imported.
    return [sys.executable, "-I", "-S", script]


def lasting_location() -> str:
    """The folder that holds the package, with `*` for the part that an upgrade renames."""
    parts = os.path.dirname(PACKAGE).split(os.sep)
    in_plugin_cache = parts[-6:-4] == ["plugins", "cache"]  # …/MARKETPLACE/PLUGIN/VERSION/…
    in_site_packages = parts[-1] == "site-packages" and parts[-2].startswith("python")
    if in_plugin_cache or in_site_packages:
        parts[-2] = "*"
    return os.sep.join(parts)


def application_settings() -> str:
    home = os.path.expanduser("~")
    usual = {
        "darwin": os.path.join(home, "Library", "Application Support"),
        "win32": os.environ.get("APPDATA") or os.path.join(home, "AppData", "Roaming"),
    }
    return usual.get(sys.platform) or os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"
