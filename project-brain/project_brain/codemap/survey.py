"""What each source file declares and imports. A file is lexed again only when it has changed."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from project_brain.base import files, progress
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.text import decode, digest
from project_brain.citations.languages import language_of
from project_brain.citations.outline import outline
from project_brain.citations.source_file import MAX_LEXED, WorkingTree
from project_brain.citations.syntax.declaration import Declaration
from project_brain.codemap import imports
from project_brain.git import changes
from project_brain.index import cache
from project_brain.notes.brain import Brain

_CACHE = "code survey"
_OTHERS_CODE = frozenset(("node_modules", "vendor", "third_party", "site-packages", "graphify-out"))
_HIDDEN_OR_BUILT = re.compile(r"(?:^|/)(?:\.[^/]*|dist|build|target)/")
_BUNDLE = re.compile(r"(?:^|/)dist/.*\.(?:[mc]?js|d\.[mc]?ts|map|css)$")
_NOT_CODE = re.compile(r"\.(?:mdx?|markdown|min\.js)$", re.I)
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|specs?|e2e|testdata|fixtures)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py)$|[._](?:test|spec)\.\w+$"
)


class MappedFile(NamedTuple):
    stamp: str
    language: str
    lines: int
    declarations: list[str]  # Their names, the main ones first.
    imports: list[str]


class CodeSurvey:
    """`paths` are all of the project's files; `sources` are the code under `scope`."""

    def __init__(self, brain: Brain, scope: str = "", force: bool = False) -> None:
        self.tree = WorkingTree(brain.root, brain.repo, {})
        paths = changes.project_files(brain.repo) if brain.repo else _unbuilt(self.tree.paths())
        self.paths = sorted({path for path in paths if is_own(path) and path.isprintable()})
        self.sources: dict[str, MappedFile] = {}
        self.lexed = 0
        self.skipped: list[str] = []
        known = _load(brain)
        wanted = [p for p in self.paths if p.startswith(scope) and not _NOT_CODE.search(p)]
        for path in progress.track("Reading code", wanted):
            source = self._read(path, None if force else known.get(path))
            if source:
                self.sources[path] = source
        outside = {path: source for path, source in known.items() if not path.startswith(scope)}
        if known != {**outside, **self.sources}:
            cache.store(brain, _CACHE, {**outside, **self.sources})

    def _read(self, path: str, known: MappedFile | None) -> MappedFile | None:
        data = self._contents(path)
        text = decode(data) if data else ""
        language = language_of(path, text)
        if data is None or language is None:
            return None
        stamp = f"{language.scheme} {digest(data)}"
        if known and known.stamp == stamp:
            return known
        self.lexed += 1
        found = outline(path, text)
        names = _main_first(found.declarations) if found else []
        named = imports.named_in(path, text, found) if found else []
        return MappedFile(stamp, language.name, len(text.splitlines()), names, named)

    def _contents(self, path: str) -> bytes | None:
        file = os.path.join(self.tree.root, path)
        is_named_as_code = language_of(path) is not None
        may_be_script = not os.path.splitext(path)[1]
        if (
            not (is_named_as_code or may_be_script)
            or os.path.islink(file)
            or not os.path.isfile(file)
        ):
            return None
        try:
            if os.path.getsize(file) <= MAX_LEXED:
                return files.read_bytes(file)
            problem = "it is over 2 MB"
        except OSError as error:
            problem = str(error.strerror)
        if is_named_as_code:
            self.skipped.append(f"Skipped {path}: {problem}.")
        return None


def scope_of(brain: Brain, place: str, option: str, may_be_file: bool = False) -> str:
    """How the paths start that are in the folder, or are the file, which was given to `option`."""
    real, what = os.path.realpath(place), "a folder or file" if may_be_file else "a folder"
    if not files.is_within(brain.root, real):
        raise WrongCall("outside", f"{place} is outside the project. Give {option} {what} in it.")
    if not (os.path.exists if may_be_file else os.path.isdir)(real):
        raise Missing("no-folder", f"{place} is not {what}. Check the path given to {option}.")
    return (
        "" if real == brain.root else files.relative(real, brain.root) + "/" * os.path.isdir(real)
    )


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def is_own(path: str) -> bool:
    """Neither vendored nor bundled. Some projects commit both."""
    return _OTHERS_CODE.isdisjoint(path.split("/")) and not _BUNDLE.search(path)


def _unbuilt(paths: list[str]) -> list[str]:
    """With no git to say what is ignored, go by the usual names."""
    return [path for path in paths if not _HIDDEN_OR_BUILT.search(path)]


def _main_first(declarations: list[Declaration]) -> list[str]:
    """Public before private, then the longest; a member has to be much longer to count as much."""

    def rank(d: Declaration) -> tuple[bool, float, int]:
        weight = (d.last_line - d.first_line + 1) / 3 ** d.name.count(".")
        return "._" in f".{d.name}", -weight, d.first_line

    return list(dict.fromkeys(d.name for d in sorted(declarations, key=rank)))


def _load(brain: Brain) -> dict[str, MappedFile]:
    try:
        return {
            path: MappedFile(*row) for path, row in dict(cache.read(brain, _CACHE) or {}).items()
        }
    except (ValueError, TypeError):
        return {}  # Damaged: it is only a cache.
