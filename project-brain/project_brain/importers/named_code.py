"""The code that imported text names: backticked paths, and the earlier Project Brain's citations."""

from __future__ import annotations

import os
import re
from collections.abc import Container
from functools import cache, cached_property

from project_brain.base import files
from project_brain.base.errors import BrainError
from project_brain.base.text import decode, plural, some
from project_brain.citations.checker import Checker
from project_brain.citations.citation import Citation, typed
from project_brain.importers import labels
from project_brain.importers.source_folder import ImportedFile
from project_brain.markdown import prose
from project_brain.markdown.fields import as_list
from project_brain.notes.brain import Brain
from project_brain.writing.pin_stamps import with_rests_stamp

_INLINE = re.compile(
    r"""\{\{\s*src:?\s+([^{}"“\n]{1,500}?)\s*(?:["“](.{0,500}?)["”])?\s*\}\}""", re.I
)


class NamedCode:
    """`ignored` are files of the project that are not code: the ones being imported."""

    def __init__(self, brain: Brain, ignored: set[str]) -> None:
        self._brain = brain
        self._checker = Checker(brain.root, brain.repo)
        self._ignored = ignored
        self._pin, self.has_file = cache(self._try_pin), cache(self._has_file)
        self._lost: list[str] = []

    @cached_property
    def _files(self) -> set[str]:
        inside = self._brain.prefix
        return {p for p in self._checker.paths() if not p.startswith(inside)} - self._ignored

    def named_in(self, text: str) -> list[Citation]:
        found = list(self.inline(text).values())
        found += filter(None, (self._backticked(span) for _, span in prose.code_spans(text)))
        pins = {citation.written: citation for citation in reversed(found)}
        stamped = [
            with_rests_stamp(self._checker, p, text) if p.stamps else p for p in pins.values()
        ]
        return stamped[::-1]

    def _backticked(self, span: str) -> Citation | None:
        if not span.isprintable() or len(span) > 300 or not span.strip("./"):
            return None
        citation = typed(re.sub(r"(:\d+):\d+$", r"\1", span.partition("::")[0]), self._brain.root)
        if citation.is_scope:
            # A bare `test` or `build` is more often a word than that folder.
            is_folder = "/" in span and citation.path.endswith("/")
            return citation if is_folder and any(map(citation.covers, self._files)) else None
        if citation.path not in self._files:
            return None
        # Any lines were those of the day of writing.
        return (None if citation.lines else self._pin(citation.written)) or self._pin(citation.path)

    def listed_in(self, document: ImportedFile) -> list[str]:
        """The files and folders that its header gives as values, as in `files: [main.py, web/]`."""
        words = (word for value in document.fields.values() for word in as_list(value))
        places = (typed(word, self._brain.root) for word in words if "/" in word or "." in word)
        return [place.written for place in places if self.has_file(place.written)]

    def _has_file(self, scope: str) -> bool:
        return any(map(typed(scope, self._brain.root).covers, self._checker.paths()))

    def _try_pin(self, written: str) -> Citation | None:
        try:
            return self._checker.pin(written)
        except BrainError:
            return None

    def warnings(self) -> list[str]:
        lost = list(dict.fromkeys(self._lost))
        problem = f"The code of {plural(len(lost), 'inline citation')} was not found"
        return [f"{problem}: {some(lost)}. See `check`."] if lost else []

    def inline(self, text: str, without: Container[str] = ()) -> dict[str, Citation]:
        """Each `{{src path:10-20 "anchor"}}`, as written. One whose anchor is lost gets no stamp."""
        found = {}
        for match in _INLINE.finditer(labels.shown(text)) if "{{" in text else ():
            citation = typed(match[1], self._brain.root)
            if citation.written in without:
                continue
            anchored = self._anchored(citation, match[2] or "")
            pinned = self._pin(anchored.written) if anchored else None
            if pinned is None:
                self._lost.append(citation.written)
            if not os.path.isabs(citation.path) and ".." not in citation.path.split("/"):
                found[citation.written] = pinned or citation
        return found

    def _anchored(self, citation: Citation, anchor: str) -> Citation | None:
        """The citation, moved to its anchor if the lines have shifted."""
        wanted = " ".join(anchor.replace('\\"', '"').split())
        if not wanted or citation.is_scope:
            return citation
        try:
            file = files.confine(self._brain.root, citation.path)
            lines = decode(files.read_bytes(file)).split("\n")
        except (OSError, BrainError):
            return None
        first, last = citation.lines or (1, len(lines))
        if wanted in " ".join(" ".join(lines[first - 1 : last]).split()):
            return citation
        found = [n for n, line in enumerate(lines, 1) if wanted in " ".join(line.split())]
        if len(found) != 1:
            return None
        end = min(found[0] + last - first, len(lines) - (lines[-1] == ""))
        return Citation(citation.path, lines=(found[0], end))
