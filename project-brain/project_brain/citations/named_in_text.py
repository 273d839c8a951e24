"""The code that a note names in backticks, where a name can mean only one place in the project."""

from __future__ import annotations

import re

from project_brain.base.errors import BrainError
from project_brain.citations.citation import typed
from project_brain.citations.formats.table import OTHER, format_of
from project_brain.citations.languages import language_of
from project_brain.markdown import prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.citations.checker import Checker
    from project_brain.citations.citation import Citation
    from project_brain.citations.source_file import SourceFile
    from project_brain.citations.syntax.declaration import Declaration

_NAME = re.compile(
    r"(?:(?:self|this|cls)\.)?([^\W\d][\w$-]*(?:(?:\.|::|->|#)[\w$-]+)*[?!]?)(\(.*\))?"
)
_MOST_CITED = 5
_MOST_SPANS = 30
# What one note may spend. A name whose files do not fit is not known to be unique.
_MOST_FILES = 20_000
_MOST_LEXED = 2_000_000
_KEYED = ("YAML", "JSON", "TOML", "Makefile")  # Their bare names are everyday words.


def citations(checker: Checker, text: str) -> list[Citation]:
    """Pins, in the order of the text. A file or a class gives way to what is named inside it."""
    spans = list(dict.fromkeys(span for _, span in prose.code_spans(text) if 2 < len(span) < 200))
    spans = [span for span in spans if span.isprintable()][:_MOST_SPANS]
    if not spans:
        return []
    search = _Search(checker)
    places = {span: place for span in spans if (place := search.path(span))}
    named = [citation.path for citation in map(typed, places.values())]
    # The longest first, since rare names cost least.
    for span in sorted((s for s in spans if s not in places), key=len, reverse=True):
        places[span] = search.name(span, named)
    pins = {}
    for place in filter(None, map(places.get, spans)):
        try:
            pin = checker.pin(place)
        except BrainError:
            continue  # The note may well speak of code that is not there.
        pins[pin.written] = pin
    kept = [pin for pin in pins.values() if not any(_holds(pin, other) for other in pins.values())]
    return kept[:_MOST_CITED]


def _holds(outer: Citation, inner: Citation) -> bool:
    if outer is inner or outer.path != inner.path or outer.lines:
        return False
    return not outer.symbol or inner.symbol.startswith(outer.symbol + ".")


def _has_names(path: str) -> bool:
    language = language_of(path)
    return language.name != "Markdown" if language else format_of(path) not in (None, OTHER)


class _Search:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.files = checker.paths()
        self._sources = [path for path in self.files if _has_names(path)]
        self._lexed: set[str] = set()
        self._spent = 0

    def path(self, span: str) -> str:
        """A file, with any name or lines after it, or a folder with its slash."""
        citation = typed(span.replace("::", "#", 1).replace("::", "."), self.checker.root)
        if citation.is_scope:
            # A bare `test` or `build` is more often a word than that folder.
            is_folder = "/" in span.strip(".")[1:] and citation.path.endswith("/")
            return citation.path if is_folder and any(map(citation.covers, self.files)) else ""
        if citation.path in self.files:
            return citation.written
        ending = "/" + citation.path
        found = [path for path in self.files if path.endswith(ending)] if "." in ending else []
        return found[0] + citation.written[len(citation.path) :] if len(found) == 1 else ""

    def name(self, span: str, named_files: list[str]) -> str:
        """In the files that the note names, if it is there, and else anywhere."""
        written = _NAME.fullmatch(span)
        if not written:
            return ""
        parts = re.split(r"\.|::|->|#", written[1])
        near = [path for path in dict.fromkeys(named_files) if _has_names(path)]
        for paths in (near, self._sources if len(self._sources) <= _MOST_FILES else []):
            places = self._places(parts, paths, bool(written[2]))
            if places:
                return places[0] if len(places) == 1 else ""
        return ""

    def _places(self, parts: list[str], paths: list[str], is_call: bool) -> list[str]:
        tree, name = self.checker.tree, re.escape(parts[-1])
        anywhere = re.compile(rf"{name}(?!\w)")
        # In code, a name after a dot is only being used, unless it is assigned or follows `def`.
        in_code = re.compile(rf"(?<![\w.]){name}(?!\w)|\.{name} *=|(?:def|fun) \S*\.{name}")
        needle = parts[-1].encode() if parts[-1].isascii() else b""
        sources = []
        for path in paths:
            row = None if language_of(path) else format_of(path)
            if row and row.name in _KEYED and (is_call or len(parts) == 1):
                continue
            source = tree.read_if_possible(path) if tree.may_hold(path, needle) else None
            if (
                source
                and not source.is_opaque
                and (anywhere if row else in_code).search(source.text)
            ):
                if all(part in source.text or part in path for part in parts):
                    sources.append(source)
        cost = sum(len(source.text) for source in sources if source.path not in self._lexed)
        if self._spent + cost > _MOST_LEXED:
            return []
        places: list[str] = []
        is_word = len(parts) == 1 and parts[0].isalpha() and parts[0][1:].islower()
        for source in sources:
            self._spent += len(source.text) * (source.path not in self._lexed)
            self._lexed.add(source.path)
            for declared in _declarations(source, parts):
                if is_word and declared.kind == "field":
                    return []  # `timeout` may as well be an argument, or a word of another program.
                places.append(f"{source.path}#{declared.name}")
            if len(set(places)) > 1:
                break
        return list(dict.fromkeys(places))


def _declarations(source: SourceFile, parts: list[str]) -> Iterator[Declaration]:
    """Every qualifier must be its own or its file's, so `json.loads` is not the project's `loads`."""
    outline = source.outline or source.blocks
    if outline is None:
        return
    if outline.language in _KEYED:
        yield from outline.named(".".join(parts))
        return
    folders = source.path.rpartition(".")[0].split("/")
    for declared in outline.everything:
        if declared.own_name == parts[-1] and (
            not declared.is_local or outline.language == "component"
        ):
            qualifiers = iter([*folders, *declared.name.split(".")[:-1]])
            if all(part in qualifiers for part in parts[:-1]):
                yield declared
