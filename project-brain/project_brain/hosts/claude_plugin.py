"""Whether Claude Code or OpenClaude loads our plugin in a project.

Settings only enable a plugin. A teammate's checked-in file installs nothing, and prompts nobody.
"""

from __future__ import annotations

import os

from project_brain.base import files, jsonio
from project_brain.base.jsonio import mapping, mappings, string
from project_brain.base.text import decode
from project_brain.git import repo as git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row


class ClaudePlugin:
    """`enabled_in` is the first settings file that enables it, unless a later one turns it off."""

    def __init__(self, host: str, project: str) -> None:
        chosen = os.environ.get(f"{host.upper()}_CONFIG_DIR") or os.path.join("~", "." + host)
        self._folder, self._project = os.path.abspath(os.path.expanduser(chosen)), project
        self.settings_files = [os.path.join(self._folder, "settings.json")]
        for name in ("settings.json", "settings.local.json") if project else ():
            self.settings_files.append(os.path.join(project, "." + host, name))
        enabling: dict[str, str] = {}
        for file in self.settings_files:
            for name, is_on in mapping(
                _read(file, b"project-brain@").get("enabledPlugins")
            ).items():
                if name.startswith("project-brain@"):
                    enabling[name] = (enabling.get(name) or file) if is_on else ""
        self.name, self.enabled_in = next((pair for pair in enabling.items() if pair[1]), ("", ""))

    def is_loaded(self) -> bool:
        if not self.enabled_in:
            return False
        if not os.path.exists(self._record("installed_plugins.json")):
            return self.enabled_in == self.settings_files[0]  # Installing is what writes that.
        return self.copy() is not None

    def copy(self) -> str | None:
        """The folder from which it runs in this project. A folder marketplace needs no install."""
        known = _read(self._record("known_marketplaces.json"))
        source = mapping(mapping(known.get(self.name.partition("@")[2])).get("source"))
        if source.get("source") == "directory":
            return string(source.get("path"))
        installed = mapping(_read(self._record("installed_plugins.json")).get("plugins"))
        for install in mappings(installed.get(self.name)):
            place = string(install.get("projectPath"))
            if not place or (self._project and _repository(place) == _repository(self._project)):
                return string(install.get("installPath"))
        return None

    def _record(self, name: str) -> str:
        moved = os.path.expanduser(os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR", ""))
        return os.path.join(moved or os.path.join(self._folder, "plugins"), name)


def _repository(folder: str) -> str:
    """What a project's worktrees have in common."""
    repo = git.find(os.path.realpath(folder))
    return os.path.realpath(repo.common_dir if repo else folder)


def _read(file: str, if_it_has: bytes = b"") -> Row:
    """Empty for a file that the client could not read either."""
    try:
        data = files.read_bytes(file)
        return mapping(jsonio.loads(decode(data))) if if_it_has in data else {}
    except (OSError, ValueError):
        return {}
