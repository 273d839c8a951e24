"""A citation as text: its four forms, and the stamps stored after it.

Both the notes and the citation engine read this syntax, so it lies below both.
"""

from __future__ import annotations

import os
from itertools import takewhile

ABOUT_KEY = "about_code"  # The header key for places at which a note is shown, but not watched.
BLOCK = "block"  # A named block's `text` stamp is stored under this name.
# 0.2.0 stored some blocks as their file and a glob with braces as its folder, with these stamps.
_NAME = "name"
_GLOB = "glob"
_GLOB_MARKS = "*?["


class Citation:
    """A declaration (`symbol`), a range (`lines`), a scope, or else a whole file."""

    def __init__(
        self,
        path: str,
        symbol: str = "",
        lines: tuple[int, int] | None = None,
        *,
        is_scope: bool = False,
        stamps: dict[str, str] | None = None,
    ) -> None:
        self.path = path
        self.symbol = symbol
        self.lines = lines
        self.is_scope = is_scope
        self.stamps = stamps or {}

    @property
    def written(self) -> str:
        if self.lines:
            first, last = self.lines
            return f"{self.path}:{first}" + (f"-{last}" if last != first else "")
        return f"{self.path}#{self.symbol}" if self.symbol else self.path

    @property
    def stored(self) -> str:
        """With a `path` stamp, the path's length, wherever the text alone would be misread."""
        stamps = {name: value for name, value in self.stamps.items() if name != "path"}
        if BLOCK in stamps:
            stamps.pop("text", None)
        plain = _parse(self.written, bool(stamps))
        if (plain.path, plain.is_scope) != (self.path, self.is_scope) or _split(self.written)[1]:
            stamps["path"] = str(len(self.path))
        joined = " ".join(f"{name}={value}" for name, value in stamps.items())
        return f"{self.written} @ {joined}" if joined else self.written

    @staticmethod
    def read(stored: str, root: str = "") -> Citation:
        """Read a stored entry. A typed one has no stamps, so what exists under `root` decides."""
        written, stamps = _split(stored.strip())
        if not stamps:
            return typed(written, root)
        length = stamps.get("path", "")
        citation = _at(written, int(length)) if length.isdecimal() and len(length) < 9 else None
        citation = citation or _parse(written, True)
        if citation.is_scope and stamps.get(_GLOB):
            return Citation(_unescaped(stamps[_GLOB]), is_scope=True)
        if BLOCK in stamps:
            stamps["text"] = stamps[BLOCK]
            citation.symbol = citation.symbol or _unescaped(stamps.pop(_NAME, ""))
        citation.stamps = stamps
        return citation

    @property
    def folder(self) -> str:
        """A scope's leading folders, up to its first wildcard. Empty for the whole project."""
        parts = self.path.removeprefix("./").split("/")[:-1]
        return "".join(part + "/" for part in takewhile(lambda part: not _is_glob(part), parts))

    def covers(self, path: str) -> bool:
        """Whether this cites the file, or is a scope that holds it."""
        if not self.is_scope:
            return path == self.path
        if self.path == "./" or (self.path.endswith("/") and path.startswith(self.path)):
            return True
        if not _is_glob(self.path):
            return False
        parts, globs = path.split("/"), [self.path]
        if _has_braces(self.path):
            from project_brain.base.braces import expand

            globs += expand(self.path)
            # `src/{api,db}` names two folders.
            globs += [glob + "/" for glob in globs if not _is_glob(glob) and glob[-1:] != "/"]
        return any(_glob_matches(glob.split("/"), parts) for glob in globs)


def _unescaped(stamp: str) -> str:
    return stamp.replace("%20", " ").replace("%25", "%")


def _split(stored: str) -> tuple[str, dict[str, str]]:
    written, separator, tail = stored.rpartition(" @ ")
    pairs = [stamp.partition("=") for stamp in tail.split()]
    if separator and pairs and all(name and equals for name, equals, _ in pairs):
        return written, {name: value for name, _, value in pairs}
    return stored, {}


def _is_glob(path: str) -> bool:
    return any(mark in path for mark in _GLOB_MARKS) or _has_braces(path)


def _has_braces(path: str) -> bool:
    return "," in path.partition("{")[2].rpartition("}")[0]


def _range(text: str) -> tuple[int, int] | None:
    first, _, last = text.replace("L", "").replace("\u2013", "-").partition("-")
    last = last or first
    is_range = first.isdecimal() and last.isdecimal() and len(text) < 20
    return (int(first), int(last)) if is_range else None


def _at(written: str, length: int) -> Citation | None:
    """The reading in which the path is the first `length` characters."""
    path, mark, rest = written[:length], written[length : length + 1], written[length + 1 :]
    if not mark:
        return Citation(path, is_scope=path.endswith("/"))
    lines = _range(rest) if mark == ":" or rest.startswith("L") else None  # #L10-L20, as on GitHub
    if lines:
        return Citation(path, lines=lines)
    return Citation(path, rest) if mark == "#" and rest else None


def _parse(written: str, pinned: bool) -> Citation:
    for length in (written.find("#"), written.rfind(":")):
        citation = _at(written, length) if length > 0 and not written.endswith("/") else None
        if citation:
            return citation
    return Citation(written, is_scope=written.endswith("/") or (not pinned and _is_glob(written)))


def typed(written: str, root: str = "") -> Citation:
    """Read what a person typed. A path that exists wins over any other reading."""
    written = written.strip()
    if written != "./":
        written = written.removeprefix("./")
    for text in dict.fromkeys((written, written.replace("\\", "/"))) if root else ():
        ends = [at for at, mark in enumerate(text) if mark in "#:"]
        for length in (len(text), *reversed(ends)):
            citation = _at(text, length)
            if citation and os.path.isfile(os.path.join(root, citation.path)):
                return citation
        if os.path.isdir(os.path.join(root, text)):
            return Citation(text.rstrip("/") + "/", is_scope=True)
    return _parse(written, False)


def _glob_matches(pattern: list[str], parts: list[str]) -> bool:
    """`*` stays within a folder and `**` crosses them. A bare `*.sql` matches at any depth."""
    from fnmatch import fnmatchcase

    if not pattern[-1]:
        pattern = [*pattern[:-1], "*", "**"]
    elif len(pattern) == 1:
        pattern = ["**", *pattern]
    reached = {0}
    for piece in pattern:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            # Brackets may be a character class, or literal as in app/[id]/.
            reached = {
                at + 1
                for at in reached
                if at < len(parts) and (parts[at] == piece or fnmatchcase(parts[at], piece))
            }
        if not reached:
            return False
    return len(parts) in reached
