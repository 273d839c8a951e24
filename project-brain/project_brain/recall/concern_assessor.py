"""The concern for one changed or gone citation: from its pin, or from git for a pin that says too little."""

from __future__ import annotations

from project_brain.base.text import digest_text, one_line
from project_brain.citations import decoration, outer_conditions, quotes, renames
from project_brain.citations.excerpt import Declared
from project_brain.citations.languages import SQL_WITHOUT_CONSTRAINTS
from project_brain.index import cache
from project_brain.recall import analysed_code, concern
from project_brain.recall.analysed_code import AnalysedCode, RestsStamp
from project_brain.recall.concern import Assessment
from project_brain.recall.note_words import NoteWords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.excerpt import Excerpt
    from project_brain.recall.freshness import Checked


def stamps_for(code: Excerpt, text: str, quoted: Sequence[str], has_quote: bool) -> dict[str, str]:
    """The `bare` and `rests` stamps, by which later changes are assessed. `text` is the note's."""
    stamps = {
        renames.STAMP: renames.stamp(code),
        analysed_code.STAMP: AnalysedCode(code, NoteWords(text), quoted, has_quote).stamp,
    }
    return {name: value for name, value in stamps.items() if value}


def needs_history(stamps: dict[str, str]) -> bool:
    """Whether a pin says too little, as any of 0.1.0 does, and one of 0.2.0 in SQL or with a quote."""
    pinned = RestsStamp.read(stamps.get(analysed_code.STAMP, ""))
    is_partial = SQL_WITHOUT_CONSTRAINTS in stamps
    return pinned is None or is_partial or (quotes.STAMP in stamps and not pinned.flow)


class ConcernAssessor:
    def __init__(self, checked: Checked) -> None:
        self._checked, self._citation = checked, checked.citation
        self._text = checked.checks.text(checked.entry)
        self._note = NoteWords(self._text)
        self._quoted = quotes.stored_in(checked.citation.stamps)
        self._has_quote = checked.checks.has_quote(checked.entry)
        self._found = checked.verdict.found
        self._stamps: dict[str, str] | None = None
        self._analysed: dict[Excerpt, AnalysedCode] = {}

    def analysed(self, code: Excerpt) -> AnalysedCode:
        if code not in self._analysed:
            self._analysed[code] = AnalysedCode(code, self._note, self._quoted, self._has_quote)
        return self._analysed[code]

    @property
    def stamps(self) -> dict[str, str]:
        if self._stamps is None:
            own = self._citation.stamps
            self._stamps = {**own, **self._from_history()} if needs_history(own) else own
        return self._stamps

    def _from_history(self) -> dict[str, str]:
        """The stamps of the pinned code in git. They are cached, since hooks search no history."""
        brain, name = self._checked.checks.catalog.brain, f"rests {self._citation.stored}"
        name += " " + digest_text(self._text)
        stamps: dict[str, str] | None = cache.read(brain, name, self._has_quote)
        if stamps is None:
            old = self._checked.pinned_code
            if old is None or old.source.is_opaque:
                return {}
            stamps = stamps_for(old, self._text, self._quoted, self._has_quote)
            cache.store(brain, name, stamps, self._has_quote)
        return stamps

    def assessment(self, old: Excerpt | None = None) -> Assessment:
        """The level and its reason, which `old`, the code that was pinned, makes exact."""
        found, citation = self._found, self._citation
        if found is None:
            what = "no file is left in it" if citation.is_scope else "it was removed, or rewritten"
            return Assessment("high", what + ("" if citation.is_scope else " under another name"))
        if found.source.is_opaque:
            return Assessment("high", "the file is binary or huge, so any change may matter")
        is_gone = self._checked.state == "gone"
        new, earlier = self.analysed(found), self.analysed(old) if old else None
        if self._quoted and all(new.offsets.values()):
            if outer_conditions.have_changed(
                citation, found, lambda: self._checked.pinned_in_place
            ):
                return Assessment("high", outer_conditions.reason(found, self._quoted))
        if self.is_intact():
            lost = concern.lost_quote(new, earlier)
            if lost:
                return lost
            if not is_gone:
                return Assessment("low", "only its visibility changed")
            used = self._old_names_in_use()
            if used:
                return Assessment("high", f"only renamed, but the note still says `{used[0]}`")
            return Assessment(
                "low", "only renamed" if found.place.symbol != citation.symbol else "only moved"
            )
        if SQL_WITHOUT_CONSTRAINTS in citation.stamps and found.matches(citation.stamps):
            return Assessment("high", "its constraints or indexes may have changed")
        if found.matches(citation.stamps) or (is_gone and not self._is_surely_it(found)):
            return Assessment(
                "high",
                f"it is not there, and {one_line(found.place.written, 100)} may be other code",
            )
        then = RestsStamp.read(self.stamps.get(analysed_code.STAMP, ""))
        if then is None:
            return concern.lost_quote(new, earlier) or Assessment("high", concern.NOT_AT_HAND)
        assessment = concern.assess(then, new, earlier)
        used = self._old_names_in_use() if assessment.level == "low" else []
        if used:
            return Assessment("high", f"renamed, and the note still says `{used[0]}`")
        if is_gone and assessment.level == "low":
            assessment.reason = "renamed or moved; apart from that, " + assessment.reason
        return assessment

    def is_intact(self) -> bool:
        """Whether the declaration that was found differs only in name, place or visibility."""
        found, citation = self._found, self._citation
        if not isinstance(found, Declared) or SQL_WITHOUT_CONSTRAINTS in citation.stamps:
            return False
        is_here = found.place.path == citation.path
        if self._checked.state == "changed":
            if not decoration.VISIBILITY.isdisjoint(
                self._note.names | {*self._text.lower().split()}
            ):
                return False
        elif "twins" in citation.stamps and not is_here:
            return False  # The twin may be the one that moved.
        elif is_here and "body" in citation.stamps:
            if (
                found.stamps().get("body") == citation.stamps["body"]
                and "twins" not in citation.stamps
            ):
                return True
        body = self.stamps.get(renames.STAMP)
        return body == renames.bare_body(found) and body == renames.stamp(found)

    def only_moved(self) -> bool:
        """Whether it may be pinned again with nobody reading it."""
        return self.is_intact() and not self._old_names_in_use()

    def _is_surely_it(self, found: Excerpt) -> bool:
        """Whether a guess can be trusted. One elsewhere, under another name, may be old code."""
        citation = self._citation
        if not citation.symbol or "twins" in citation.stamps:
            return False
        parents = {symbol.rpartition(".")[0] for symbol in (citation.symbol, found.place.symbol)}
        is_sibling = found.place.path == citation.path and len(parents) == 1
        return is_sibling or renames.is_namesake(found, citation)

    def _old_names_in_use(self) -> list[str]:
        assert self._found
        kept = self._found.place.symbol.split(".")
        names = self._citation.symbol.split(".")
        if names[-1] not in self._note.names and self._has_parent():
            return []  # The note speaks of the class that its member has left, which is still there.
        return [name for name in names[::-1] if name not in kept and name in self._note.names]

    def _has_parent(self) -> bool:
        source = self._checked.checks.checker.tree.read_if_possible(self._citation.path)
        outline, parent = source and source.outline, self._citation.symbol.rpartition(".")[0]
        return bool(outline and any(each.name == parent for each in outline.declarations))
