"""Open a page in the user's browser. `webbrowser` would wait for it, or start a text-mode one."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path


def show(file: str) -> bool:
    """False where there is no browser to start, as in CI or over SSH."""
    url = Path(file).as_uri()
    try:
        command = next((c for c in _commands(url) if shutil.which(c[0])), None)
        if command:
            quiet = subprocess.DEVNULL
            subprocess.Popen(
                command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
            )
    except (OSError, ValueError):
        return False
    return command is not None


def _commands(url: str) -> list[list[str]]:
    chosen = [
        [entry] if shutil.which(entry) else shlex.split(entry)
        for entry in os.environ.get("BROWSER", "").split(os.pathsep)
        if entry.strip()
    ]
    if chosen:
        return [
            [word.replace("%s", url) for word in words] if "%s" in "".join(words) else [*words, url]
            for words in chosen
        ]
    if os.environ.get("CI"):
        return []
    if sys.platform in ("darwin", "win32"):
        opener = "open" if sys.platform == "darwin" else "explorer"
        return [] if os.environ.get("SSH_CONNECTION") else [[opener, url]]
    has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return [["wslview", url], *([["xdg-open", url]] if has_screen else [])]
