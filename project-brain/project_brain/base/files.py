"""Atomic writes, locks, confinement to a folder, and the user's own folders."""

from __future__ import annotations

import os
import sys
import time

from project_brain.base import deadline
from project_brain.base.errors import Refused

LOCK_SECONDS = 30.0
_LONGEST_PATH = 4096
_REPLACE_DELAYS = (0.02, 0.05, 0.1, 0.2, 0.4)


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def read_if_present(path: str) -> bytes | None:
    """Only a missing file gives None; one that cannot be read raises."""
    try:
        return read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def modified(path: str) -> float:
    """0 for a file that is not there."""
    try:
        return os.lstat(path).st_mtime
    except (OSError, ValueError):
        return 0


def write_atomic(
    path: str, data: bytes, *, staging: str = "", mode: int | None = None, durable: bool = True
) -> None:
    """Readers see the old bytes or the new. `staging` keeps a killed writer's litter elsewhere."""
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    if not staging or os.stat(staging).st_dev != os.stat(folder).st_dev:
        staging = folder
    if mode is None and os.path.exists(path):
        mode = os.stat(path).st_mode & 0o7777
    temporary = os.path.join(staging, f".{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        replace(temporary, path)
    finally:
        remove_if_present(temporary)


def replace(source: str, target: str) -> None:
    # On Windows an editor or a virus scanner holds files for a moment.
    for delay in _REPLACE_DELAYS:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(delay)
    return os.replace(source, target)


def remove_if_present(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        return


def is_within(folder: str, path: str) -> bool:
    folder, path = os.path.normcase(folder), os.path.normcase(path)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


def check_length(name: str) -> None:
    """Before `realpath`, whose time grows with the square of a path's depth."""
    if len(name) > _LONGEST_PATH:
        raise Refused(
            "too-long",
            f"A name or path holds up to {_LONGEST_PATH:,} characters, and the one that starts "
            f"{name[:40]!r} has {len(name):,}. Check what was passed.",
        )


def confine(folder: str, name: str) -> str:
    """The absolute path of `name` under `folder`, refused if it leads out by any route."""
    check_length(name)
    parts = name.replace("\\", "/").split("/")
    drive = name[1:2] == ":" and name[0].isalpha()
    path = os.path.join(folder, *name.split("/"))
    if drive or "\0" in name or not parts[0] or ".." in parts or _is_linked_out(folder, path):
        raise Refused(
            "outside", f"{name!r} leads outside {folder}. Use a path inside it, with no link out."
        )
    return path


def _is_linked_out(folder: str, path: str) -> bool:
    real = os.path.realpath(path)
    return not (is_within(folder, real) or is_within(os.path.realpath(folder), real))


class Lock:
    """Held across processes. The system frees it when its holder dies, so it never sticks."""

    def __init__(self, path: str, timeout: float = LOCK_SECONDS) -> None:
        self.path = path
        self.timeout = timeout
        self._descriptor = -1

    def __enter__(self) -> Lock:
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)
        self._descriptor = os.open(self.path, flags, 0o666)
        ends = time.monotonic() + deadline.at_most(self.timeout)
        while not _try_lock(self._descriptor):
            if time.monotonic() >= ends:
                os.close(self._descriptor)
                raise Refused("busy", f"Another process holds {self.path}. Try again shortly.")
            time.sleep(0.002 + os.urandom(1)[0] / 25000)
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
