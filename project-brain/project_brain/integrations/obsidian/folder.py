"""A vault through its files. `rest` has the same methods, and in both a path starts at the vault's root."""

from __future__ import annotations

import os
import subprocess
import sys
from contextlib import suppress
from urllib.parse import quote

from project_brain.base import files
from project_brain.base.errors import Missing, Refused


class Obstructed(Refused):
    """One path cannot be used. The others still can."""


class Folder:
    def __init__(self, vault: str) -> None:
        self._vault = vault
        self._checked = {""}

    def _file(self, path: str) -> str:
        """No link is followed: it could lead to the user's own notes, or out of the vault."""
        step = path
        while step not in self._checked:
            if os.path.islink(os.path.join(self._vault, step)):
                raise Obstructed("outside", f"{step} is a link, and links are not followed")
            step = step.rpartition("/")[0]
        self._checked.add(path.rpartition("/")[0])
        return os.path.join(self._vault, *path.split("/"))

    def read(self, path: str) -> bytes | None:
        try:
            return files.read_bytes(self._file(path))
        except FileNotFoundError:
            return None
        except OSError as error:
            raise Obstructed("file-system", f"it cannot be read ({error.strerror})") from None

    def write(self, path: str, data: bytes) -> None:
        files.write_atomic(self._file(path), data, durable=False)

    def delete(self, path: str) -> None:
        os.unlink(self._file(path))
        with suppress(OSError):  # Stops at the first folder that still holds something.
            while (path := path.rpartition("/")[0]).count("/") > 1:
                os.rmdir(self._file(path))

    def show(self, path: str) -> None:
        address = "obsidian://open?path=" + quote(os.fsencode(self._file(path)), safe="")
        try:
            if sys.platform == "win32":
                os.startfile(address)
            else:
                opener = "open" if sys.platform == "darwin" else "xdg-open"
                nowhere = subprocess.DEVNULL
                # Not waited for: xdg-open can last as long as the application that it starts.
                subprocess.Popen(
                    [opener, address], stdin=nowhere, stdout=nowhere, stderr=nowhere,
                    start_new_session=True,
                )  # fmt: skip
        except OSError:
            raise Missing("no-opener", f"Nothing here opens links. Open {address}") from None

    def close(self) -> None:
        """Nothing is held open."""
