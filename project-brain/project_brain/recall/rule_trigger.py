"""What a change does to the two sides of a `--requires` rule. Formatting is no change."""

from __future__ import annotations

import os
import re
from collections import Counter

from project_brain.citations import hints
from project_brain.citations.citation import Citation, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from project_brain.citations.checker import Checker
    from project_brain.citations.source_file import SourceFile
    from project_brain.recall.change import Change

_WHOLLY_LEXED = ("YAML", "JSON", "TOML", "Terraform", "SQL", "properties", "env")


class TriggerEdit:
    """The tokens of the trigger in one file, before and after."""

    def __init__(self, path: str, before: list[str], after: list[str]) -> None:
        self.path, self.before, self.after = path, before, after

    def stamps(self) -> list[str]:
        """Marks of the code that it left, and of the difference. They name no file."""
        old, new = Counter(self.before), Counter(self.after)
        difference = [sorted(tokens.items()) for tokens in (old - new, new - old)]
        return [f"code={_mark([self.path, self.after])}", f"edit={_mark([self.path, difference])}"]


def _mark(value: object) -> str:
    return f"{hints.checksum(ascii(value)):08x}"


def required_place(text: str, root: str) -> Citation:
    """A `requires` entry as a file or a scope."""
    place = typed(text, root)
    return Citation(place.path, is_scope=place.is_scope)


class Trigger:
    """A rule's `places`, both as cited and where they are now, and what it `requires`."""

    def __init__(self, checker: Checker, places: Sequence[Citation], requires: Sequence[str]):
        self.checker = checker
        self.requires = [required_place(text, checker.root) for text in requires]
        self.places = list(places)
        for place in places:
            moved = typed(checker.check(place).now or place.written, checker.root)
            if (moved.path, moved.symbol) != (place.path, place.symbol):
                moved.stamps = place.stamps
                self.places.append(moved)

    def is_required(self, path: str) -> bool:
        return any(place.covers(path) for place in self.requires)

    def is_met(self, change: Change) -> bool:
        """Whether something that it requires changed in more than its white space."""
        return any(
            _words(old) != _words(new) or self._is_submodule(path)
            for path, old, new in self._versions(change, [*filter(self.is_required, change.paths)])
        )

    def edits(self, change: Change) -> dict[str, TriggerEdit]:
        """By file. Code that only moved from one of them to another is left out."""
        paths = [path for path in change.files if any(p.covers(path) for p in self.places)]
        edits = []
        for path, old, new in self._versions(change, paths):
            places = [_pinned_in(old, place) for place in self.places if place.covers(path)]
            before, after = _code(old, places), _code(new, places)
            if before != after or self._is_submodule(path):
                edits.append(TriggerEdit(path, before, after))
        left = Counter(_mark(edit.before) for edit in edits if edit.before and not edit.after)
        arrived = Counter(_mark(edit.after) for edit in edits if edit.after and not edit.before)
        moved = {mark for mark, count in left.items() if arrived[mark] == count}
        return {
            edit.path: edit
            for edit in edits
            if (edit.before and edit.after) or _mark(edit.before or edit.after) not in moved
        }

    def _is_submodule(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.checker.root, path))

    def _versions(
        self, change: Change, paths: list[str]
    ) -> Iterator[tuple[str, SourceFile | None, SourceFile | None]]:
        old, new = change.sources(change.old, paths), change.sources(change.new, paths)
        read = new.get if change.new else self.checker.tree.read_if_possible
        return ((path, old.get(path), read(path)) for path in sorted(paths))


def _words(source: SourceFile | None) -> str | None:
    return None if source is None else "".join(source.text.split()) or source.stamp


def _pinned_in(old: SourceFile | None, place: Citation) -> Citation:
    """A range as it stood before the change, since its pin is never renewed. Failing that, the file."""
    if not place.lines or old is None:
        return place
    from project_brain.citations.locating import locate
    from project_brain.citations.ranges import Lines

    first, last = place.lines
    found = locate(old, place)[0] if place.stamps or old.is_opaque else None
    if not place.stamps and last <= len(old.lines) and not old.is_opaque:
        found = Lines(old, first, last)
    if found is None:
        return Citation(place.path)
    return Citation(place.path, lines=found.place.lines, stamps=found.stamps())


def _code(source: SourceFile | None, places: list[Citation]) -> list[str]:
    from project_brain.citations import comments
    from project_brain.citations.excerpt import whole
    from project_brain.citations.locating import locate
    from project_brain.citations.syntax.tokens import forms

    if source is None or source.is_opaque:
        return [source.stamp] if source else []
    if all(place.symbol or place.lines for place in places):
        found = filter(None, (locate(source, place)[0] for place in places))
        return [token for excerpt in found for token in excerpt.code()]
    if source.outline and source.outline.language != "Markdown":
        return forms(source.outline.tokens)
    if source.is_notebook:
        return whole(source).code()
    if source.blocks and source.blocks.language in _WHOLLY_LEXED:
        return forms(source.blocks.tokens)
    return re.findall(rf"{comments.STRINGS}|\w+|\S", comments.blanked(source))
