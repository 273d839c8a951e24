"""A server's folder listings between calls. Listing again would be a third of each call's scan."""

from __future__ import annotations

import functools
import os

from project_brain.notes import scan


class KeptListings:
    """While this is entered, a scan lists again only the folders in which something has changed."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[int, dict[str, int], list[str]]] = {}

    def __enter__(self) -> None:
        scan.Scan.kept = self

    def __exit__(self, *_: object) -> None:
        scan.Scan.kept = None

    def keep(
        self, folder: str, status: os.stat_result, stamps: dict[str, int], subfolders: list[str]
    ) -> None:
        self._kept[folder] = scan.stamp(status), stamps.copy(), subfolders

    def take(
        self, folder: str, descriptor: int, cache: str
    ) -> tuple[dict[str, int], list[str]] | None:
        """Its notes' stamps and its subfolders, if the disk still has just those.

        While a folder's own stamp stays, no name in it has come or gone.
        """
        own, stamps, subfolders = self._kept.get(folder, (None, {}, []))
        if own != scan.stamp(os.fstat(descriptor)) or not _keeps_folder_times(cache):
            return None
        try:
            now = [hash(scan.STAMPED(os.lstat(name, dir_fd=descriptor))) for name in stamps]
        except OSError:
            return None
        return (stamps.copy(), subfolders) if now == list(stamps.values()) else None


@functools.cache
def _keeps_folder_times(cache: str) -> bool:
    """Whether a new entry changes its folder's stamp here. On some mounts it does not."""
    probe = os.path.join(cache, f"probe-{os.getpid()}")
    try:
        os.mkdir(probe)
        os.utime(probe, (0, 0))
        before = os.stat(probe).st_mtime_ns
        os.mkdir(f"{probe}/new")
        after = os.stat(probe).st_mtime_ns
        os.rmdir(f"{probe}/new")
        os.rmdir(probe)
    except OSError:
        return False
    return after != before
