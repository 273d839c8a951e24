"""List and remove one folder without ever following a link."""

from __future__ import annotations

import os
import stat
from collections.abc import Collection
from contextlib import suppress

from project_brain.base import files
from project_brain.base.errors import Refused

_JUNCTION = 0xA0000003  # Windows's other kind of link, which `stat` reports as a folder.


class FolderTree:
    """Everything at `name` under `root`. Paths are from `root`; a link counts as a file."""

    def __init__(self, root: str, name: str) -> None:
        self.root = root
        self.name = name
        self.sizes: dict[str, int] = {}
        self.folders: list[str] = []
        device, pending = os.stat(root).st_dev, [name]
        while pending:
            path = pending.pop()
            try:
                status = os.lstat(self._absolute(path))
            except FileNotFoundError:
                continue  # A passing file of the cache.
            if (
                not stat.S_ISDIR(status.st_mode)
                or getattr(status, "st_reparse_tag", 0) == _JUNCTION
            ):
                self.sizes[path] = status.st_size
                continue
            if status.st_dev != device:
                raise Refused(
                    "mounted",
                    f"{path} is another file system, mounted here. Unmount it, then reset again.",
                )
            self.folders.append(path)
            pending += [f"{path}/{child}" for child in os.listdir(self._absolute(path))]

    @property
    def is_link(self) -> bool:
        return not self.folders

    def _absolute(self, path: str) -> str:
        return os.path.join(self.root, *path.split("/"))

    def remove(self, last: Collection[str] = ()) -> None:
        """The files in `last` outlive all others, so that a failed removal is still recognised."""
        for path in self.sizes:
            if path not in last:
                self._unlink(path)
        kept = [path for path in last if path in self.sizes]
        self._remove_folders(
            [f for f in self.folders if not any(k.startswith(f + "/") for k in kept)]
        )
        for path in kept:
            self._unlink(path)
        self._remove_folders(self.folders)

    def _unlink(self, path: str) -> None:
        file = self._absolute(path)
        try:
            files.remove_if_present(file)
        except PermissionError:
            if os.name != "nt" or os.path.islink(file):
                raise
            os.chmod(file, stat.S_IWRITE)  # Git's objects are read-only, which stops Windows.
            os.unlink(file)

    def _remove_folders(self, folders: list[str]) -> None:
        for folder in reversed(folders):
            with suppress(FileNotFoundError):
                os.rmdir(self._absolute(folder))
