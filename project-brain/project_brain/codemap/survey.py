"""What each source file declares and imports. A file is lexed again only when it has changed."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from project_brain.base import files, progress
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.text import decode, digest
from project_brain.citations.languages import language_of
from project_brain.citations.outline import outline
from project_brain.citations.source_file import MAX_LEXED
from project_brain.codemap import imports
from project_brain.git import changes
from project_brain.index import cache

if TYPE_CHECKING:
    from project_brain.notes.brain import Brain

_CACHE = "code map"
_OTHERS_CODE = frozenset(("node_modules", "vendor", "third_party", "site-packages", "graphify-out"))
_BUILT = frozenset(("dist", "build", "target", "venv", "__pycache__"))
_BUNDLE = re.compile(r"(?:^|/)dist/.*\.(?:[mc]?js|d\.[mc]?ts|map|css)$")
_NOT_CODE = re.compile(r"\.(?:mdx?|markdown|min\.js)$", re.I)
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|specs?|e2e|testdata|fixtures)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py)$|[._](?:test|spec)\.\w+$"
)


class MappedDeclaration(NamedTuple):
    name: str
    kind: str
    line: int
    length: int


class MappedFile(NamedTuple):
    stamp: str
    language: str
    lines: int
    declarations: list[MappedDeclaration]
    imports: list[str]


class CodeSurvey:
    """`paths` are all of the project's files; `sources` are the code under `scope`."""

    def __init__(self, brain: Brain, scope: str = "", force: bool = False) -> None:
        self.brain = brain
        self.paths = _project_paths(brain)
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
        declarations = [
            MappedDeclaration(d.name, d.kind, d.first_line, d.last_line - d.first_line + 1)
            for d in (found.declarations if found else ())
        ]
        named = imports.named_in(path, text, found) if found else []
        return MappedFile(stamp, language.name, len(text.splitlines()), declarations, named)

    def _contents(self, path: str) -> bytes | None:
        file = os.path.join(self.brain.root, path)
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


def _project_paths(brain: Brain) -> list[str]:
    paths = changes.project_files(brain.repo) if brain.repo else _walk(brain.root)
    return sorted({path for path in paths if is_own(path) and path.isprintable()})


def _walk(root: str) -> list[str]:
    """With no git to say what is ignored, go by the usual names."""
    found = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [s for s in subfolders if s[0] != "." and s not in _OTHERS_CODE | _BUILT]
        found += [files.relative(os.path.join(folder, name), root) for name in names]
    return found


def _load(brain: Brain) -> dict[str, MappedFile]:
    try:
        stored = cache.read(brain, _CACHE) or {}
        return {
            path: MappedFile(
                stamp, language, lines, [MappedDeclaration(*d) for d in declarations], named
            )
            for path, (stamp, language, lines, declarations, named) in dict(stored).items()
        }
    except (ValueError, TypeError):
        return {}  # Damaged: it is only a cache.
