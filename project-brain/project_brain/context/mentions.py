"""The files that a prompt or a plan names, and the notes on them."""

from __future__ import annotations

import os
import re

from project_brain.base import files
from project_brain.index import queries
from project_brain.recall import by_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

# A path, then perhaps `:12-40`, `#L12-40` or `#Name`.
_PATH = (
    r"(?<![\w@./\\~-])(@\"?)?((?:\w:)?[\w./\\~-]{1,300})"
    r"(?:(?::|#L)(\d{1,7})(?:-L?(\d{1,7}))?|#([\w.]*\w))?"
)
_FILE_IN_A_FOLDER = r"(?<![\w./\\~:-])[\w.~-]{0,99}[/\\][\w./\\~-]{0,300}\.[A-Za-z]{1,5}\b"
# A text that names more files than this is a listing.
_MOST_FILES = 8
_FEW_NOTES = 2
_MOST_NOTES = 12
# As evidence, where 1 is a rare word.
_ALONE_ON_THE_FILE, _ON_THE_FILE, _AROUND_IT = 1.3, 0.6, 0.3


class NamedNote:
    """With `is_sure`, the text points at the note's very code, whatever its words are."""

    def __init__(self, entry: Entry, evidence: float, reason: str, is_sure: bool) -> None:
        self.entry = entry
        self.evidence = evidence
        self.reason = reason
        self.is_sure = is_sure


class _Named:
    def __init__(self) -> None:
        self.is_attached = self.is_exact = False
        self.lines: set[int] = set()
        self.symbols: set[str] = set()


def without_paths(text: str) -> str:
    """A path counts as the file that it names. As words, it is mostly `src`, `lib` and `py`."""
    return re.sub(_FILE_IN_A_FOLDER, " ", text) if "/" in text or "\\" in text else text


def notes(catalog: Catalog, text: str, cwd: str) -> list[NamedNote]:
    named = _files(catalog, text, cwd)
    if not named:
        return []
    from project_brain.context import ignored

    paths = ignored.without_ignored(catalog.brain, named)
    if len(paths) > _MOST_FILES:
        paths = [path for path in paths if named[path].is_attached][:_MOST_FILES]
    found = [mention for path in paths for mention in _on(catalog, path, named[path])]
    best = {m.entry.n: m for m in sorted(found, key=lambda m: (m.is_sure, m.evidence))}
    return sorted(best.values(), key=lambda m: (not m.is_sure, -m.evidence))[:_MOST_NOTES]


def _files(catalog: Catalog, text: str, cwd: str) -> dict[str, _Named]:
    root = catalog.brain.root
    named: dict[str, _Named] = {}
    by_name: dict[str, list[str]] = {}
    resolved: dict[str, tuple[str, bool]] = {}
    for attached, typed, first, last, symbol in dict.fromkeys(_paths_in(text)):
        typed = typed.rstrip(".-").replace("\\", "/")
        # What starts with two slashes is a URL's end, and Windows would look for it on the network.
        if (
            typed in ("", "/")
            or typed[:2] == "//"
            or not (attached or "/" in typed or "." in typed)
        ):
            continue
        if not by_name:
            by_name[""] = []
            for cited in queries.cited_files(catalog):
                by_name.setdefault(cited.rpartition("/")[2], []).append(cited)
        if typed not in resolved:
            resolved[typed] = _resolve(root, cwd, typed, by_name)
        path, is_exact = resolved[typed]
        if path:
            place = named.setdefault(path, _Named())
            place.is_attached |= bool(attached)
            place.is_exact |= is_exact
            place.symbols.update(filter(None, [symbol]))
            if first and is_exact:
                place.lines.update(
                    range(int(first), min(int(last or first), int(first) + 5000) + 1)
                )
    return named


def _paths_in(text: str) -> list[tuple[str, str, str, str, str]]:
    """Any word matches the pattern, so it is spared those that have no mark of a path."""
    words = text.replace('", line ', ":").split()  # As Python's stack traces give a line.
    marked = " ".join(w for w in words if "." in w[:-1] or "/" in w or "\\" in w or "@" in w)
    return re.findall(_PATH, marked) if marked else []


def _resolve(root: str, cwd: str, typed: str, by_name: dict[str, list[str]]) -> tuple[str, bool]:
    """The project's path, and whether it surely is that: another project has a utils.py too."""
    for folder in dict.fromkeys((cwd, root)):
        file = os.path.normpath(os.path.join(folder, typed))
        if os.path.exists(file) and files.is_within(root, file := os.path.realpath(file)):
            is_folder = os.path.isdir(file)
            return files.relative(file, root) + "/" * is_folder if file != root else "", True
    namesakes = by_name.get(typed.rpartition("/")[2], [])
    # Shortened by the writer, or as it is on the machine that printed a stack trace.
    shortened = [path for path in namesakes if f"/{path}".endswith(f"/{typed}")]
    elsewhere = [path for path in namesakes if "/" in path and typed.endswith(f"/{path}")]
    found = shortened or elsewhere
    return (found[0], "/" in typed) if len(found) == 1 else ("", False)


def _on(catalog: Catalog, path: str, named: _Named) -> list[NamedNote]:
    entries = by_file.about(catalog, [path], by_file.PUSHED_KINDS)
    direct = queries.citing_files(catalog, [path]) | queries.citing_scope(catalog, path)
    pointed_at = _pointed_at(catalog, path, named, entries) if entries else None
    is_alone = sum(entry.n in direct for entry in entries) <= _FEW_NOTES
    found = []
    for entry in entries:
        if pointed_at and entry in pointed_at:
            found.append(NamedNote(entry, _ALONE_ON_THE_FILE, f"on that code in {path}", True))
        elif entry.n not in direct:
            is_sure = named.is_attached and not (pointed_at or direct) and not path.endswith("/")
            found.append(NamedNote(entry, _AROUND_IT, f"covers {path}", is_sure))
        elif pointed_at is None:
            # An attached file is shown whole, as by a read. A bare name may be said in passing.
            is_named = is_alone and named.is_exact and "/" in path.rstrip("/")
            evidence = _ALONE_ON_THE_FILE if is_alone else _ON_THE_FILE
            found.append(NamedNote(entry, evidence, f"on {path}", named.is_attached or is_named))
    return found


def _pointed_at(
    catalog: Catalog, path: str, named: _Named, entries: list[Entry]
) -> list[Entry] | None:
    """The notes on the lines or declarations named. None if the text names only the file."""
    if not (named.lines or named.symbols):
        return None
    from project_brain.citations.citation import Citation
    from project_brain.recall import in_view
    from project_brain.recall.freshness import Freshness

    checks, lines = Freshness(catalog), set(named.lines)
    source = checks.checker.tree.read_if_possible(path)
    for symbol in named.symbols if source else ():
        for first, last in in_view.spans_of(source, Citation(path, symbol)) if source else ():
            lines.update(range(first, last + 1))
    if not lines:
        return None
    found = in_view.sort(checks, path, entries, lines)
    direct = queries.citing_files(catalog, [path])
    return found.in_view or [entry for entry in found.around if entry.n in direct]
