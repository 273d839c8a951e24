"""The commits that changed cited code, out of all those that changed its file.

Lexing every version would take seconds. So the code is cut out of each by its indentation, where
that gives the right lines in a version that has been lexed, and only what differs is lexed.
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import compress

from project_brain.citations import comments, locating, ranges
from project_brain.citations.citation import Citation
from project_brain.citations.excerpt import Declared, Excerpt, plain_lines
from project_brain.citations.languages import language_of
from project_brain.citations.outline import outline
from project_brain.citations.past_versions import FileHistory, LexingBudget
from project_brain.citations.source_file import SourceFile
from project_brain.citations.syntax.tokens import forms
from project_brain.git import history

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.git.file_versions import Revision
    from project_brain.git.history import Commit

MOST = 20
_MOST_LEXED = 60_000  # Characters.
_MOST_COMPARED = 40_000
_FORMATTING = dict.fromkeys(map(ord, " \t,;()'\"+"))
_CLOSERS = r"[)\]{}]|(?:where|end|rescue|ensure|throws)\b"
_DECORATORS = ("@", "#[", "[")


def since_pin(
    past: FileHistory, citation: Citation, old: Excerpt, new: Excerpt | None, hint: str
) -> list[Commit]:
    """Up to `MOST` commits, newest first. A merge counts only for what no other commit explains."""
    budget = LexingBudget(past, _MOST_LEXED)
    extractors = [_CodeExtractor(old, ranges.with_own_lines(citation, old), budget)]
    if new and (new.place.path, new.place.symbol) != (citation.path, citation.symbol):
        extractors.append(_CodeExtractor(new, new.stamped(), budget))
    if new and new.place.path != citation.path:
        between = history.names_of(past.repo, new.place.path) - {new.place.path, citation.path}
        extractors += [_CodeExtractor(new, new.stamped(), budget, path) for path in sorted(between)]
    paths = list(dict.fromkeys(extractor.path for extractor in extractors))
    log = past.revisions(paths, f"{hint}..HEAD") if hint.isalnum() else []
    # Git lists nothing for a span whose start it lacks, too.
    if not log and not (hint.isalnum() and past.repo.commit_id(hint)):
        log = past.revisions(paths, "HEAD")

    def code(blobs: dict[str, str]) -> str | None:
        """The cited code in these blobs: empty if absent, and None if too costly to look for."""
        sources = (
            (extractor, past.blob(extractor.path, blobs.get(extractor.path, "")))
            for extractor in extractors
        )
        texts = [extractor.code_in(source) for extractor, source in sources if source]
        return next(filter(None, texts), None if None in texts else "")

    found: list[tuple[Revision, set[str]]] = []  # Each with the lines that it added or removed.
    pinned = _text(old)
    for revision in log:
        before, after = code(revision.before), code(revision.after)
        if before is None or after is None:
            continue
        if not _is_same(citation.path, before, after):
            if _is_same(citation.path, after, pinned) and not revision.is_merge:
                break  # This one wrote what was pinned.
            lines = [set(map(str.strip, text.split("\n"))) for text in (before, after)]
            found.append((revision, lines[0] ^ lines[1]))
        if sum(not each.is_merge for each, _ in found) == MOST:
            break
    plain = [lines for each, lines in found if not each.is_merge]
    explained = set().union(*plain)
    kept = (each for each, lines in found if not (each.is_merge and plain and lines <= explained))
    return [each.commit for each in kept][:MOST]


def is_uncommitted(past: FileHistory, citation: Citation, new: Excerpt | None) -> bool:
    """Whether the cited code in the working tree is not what the last commit has."""
    place = new.place if new else citation
    committed = past.version("HEAD", place.path)
    if committed is None or (new and committed.stamp == new.source.stamp):
        return committed is None and new is not None
    if new is None:
        return locating.locate(committed, citation)[0] is not None
    return not locating.locate(committed, new.stamped())[1]


def _text(excerpt: Excerpt) -> str:
    if excerpt.source.is_opaque:
        return excerpt.stamp
    lines = excerpt.source.lines
    return "\n".join("\n".join(lines[first - 1 : last]) for first, last in excerpt.line_ranges())


def _is_same(path: str, one: str, other: str) -> bool:
    """Whether two texts are the same code. Only what looks like a reformat is worth lexing."""
    row = language_of(path)
    if one == other or not (one and other) or row is None:
        return one == other or plain_lines(one.split("\n")) == plain_lines(other.split("\n"))
    if row.name != "Markdown":
        lines, other_lines = (_code_lines(text, row.name) for text in (one, other))
        if lines == other_lines:
            return True
        if "".join(lines).translate(_FORMATTING) != "".join(other_lines).translate(_FORMATTING):
            return False
    return len(one) + len(other) < _MOST_COMPARED and _code(path, one) == _code(path, other)


@lru_cache(maxsize=8)
def _code_lines(text: str, language: str) -> list[str]:
    return [line.rstrip() for line in comments.stripped(text, language).split("\n") if line.strip()]


def _code(path: str, text: str) -> list[str]:
    indent = text[: len(text) - len(text.lstrip(" \t"))]
    found = outline(path, text.replace("\n" + indent, "\n").removeprefix(indent) + "\n")
    return (forms(found.tokens) if found else []) or plain_lines(text.split("\n"))


class _CodeExtractor:
    """Takes one citation's code out of any version of one file."""

    def __init__(
        self, known: Excerpt, citation: Citation, budget: LexingBudget, path: str = ""
    ) -> None:
        self.path = path or known.place.path
        self._citation, self._budget = citation, budget
        self._name = citation.symbol.rpartition(".")[2]
        self._texts: dict[SourceFile, str | None] = {known.source: _text(known)}
        self._surroundings: dict[str, str] = {}
        # For each indentation, the lines there that had the name, and whether each was ours.
        self._headings: list[tuple[str, list[str], list[bool]]] = []
        self._learn(known)

    def code_in(self, source: SourceFile) -> str | None:
        if source not in self._texts:
            text = self._cut(source)
            if text is None and self._budget.covers(source):
                found = locating.locate(source, self._citation)[0]
                text = _text(found) if found else ""
                if found:
                    self._learn(found)
            self._texts[source] = text
        return self._texts[source]

    def _cut(self, source: SourceFile) -> str | None:
        text = source.text
        if not (self._citation.symbol or self._citation.lines or source.is_notebook):
            return source.stamp if source.is_opaque else text.removesuffix("\n")
        if self._name.isidentifier() and self._name not in text and not source.is_opaque:
            return ""
        for indent, headings, are_ours in self._headings:
            starts = _lines_naming(text, self._name, indent)
            ours = _ours([text[at : _line_end(text, at)] for at in starts], headings, are_ours)
            if ours is not None:
                return "\n".join(_block(text, at, indent) for at in compress(starts, ours))
        return next((code for around, code in self._surroundings.items() if around in text), None)

    def _learn(self, found: Excerpt) -> None:
        text, lines, spans = found.source.text, found.source.lines, found.line_ranges()
        if found.source.is_opaque or not spans or not lines:
            return
        first, last = spans[0][0], spans[-1][1]
        around = "\n".join(lines[max(0, first - 3) : last + 2])
        if (self._citation.symbol or self._citation.lines) and text.count(around) == 1:
            self._surroundings[around] = _text(found)
        if isinstance(found, Declared) and self._name:
            heading = lines[first - 1]
            indent = heading[: len(heading) - len(heading.lstrip())]
            starts = _lines_naming(text, self._name, indent)
            numbers = [text.count("\n", 0, start) + 1 for start in starts]
            ours = [any(a <= number <= b for a, b in spans) for number in numbers]
            if "\n".join(_block(text, at, indent) for at in compress(starts, ours)) == _text(found):
                self._headings.append((indent, [lines[n - 1] for n in numbers], ours))


def _ours(lines: list[str], known: list[str], were_ours: list[bool]) -> list[bool] | None:
    """Which of the lines with the name declare it, going by a version that was lexed."""
    if len(lines) == len(known):
        return were_ours
    if all(were_ours) or not lines:
        return [True] * len(lines)
    headings = list(compress(known, were_ours))
    is_plain = all(lines.count(heading) == known.count(heading) == 1 for heading in headings)
    return [line in headings for line in lines] if is_plain else None


def _lines_naming(text: str, name: str, indent: str) -> list[int]:
    """The offsets of the lines that have the name as a word, at just this indentation."""
    starts, at = [], text.find(name)
    while at >= 0:
        start, end = text.rfind("\n", 0, at) + 1, at + len(name)
        first = text[start + len(indent) : start + len(indent) + 1]
        if (first.isalnum() or first in "@_#$") and text.startswith(indent, start):
            if not any(c.isalnum() or c == "_" for c in text[at - 1 : at] + text[end : end + 1]):
                starts.append(start)
        at = text.find(name, end)
    return list(dict.fromkeys(starts))


def _block(text: str, start: int, indent: str) -> str:
    """A line, with the decorators above it and what is indented under it."""
    heading = start
    while start:
        above = text.rfind("\n", 0, start - 1) + 1
        if not text.startswith(tuple(indent + mark for mark in _DECORATORS), above):
            break
        start = above
    following = re.compile(rf"\n(?!{indent}(?:[ \t]|{_CLOSERS})|[ \t]*\n)").search(text, heading)
    return text[start : following.start() if following else None].rstrip("\n")


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return end if end >= 0 else len(text)
