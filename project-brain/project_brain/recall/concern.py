"""Whether a change to cited code touches what its note says. In doubt, it does.

The level comes from the pin and the present code alone. The old code only improves the wording.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter

from project_brain.base.text import one_line
from project_brain.recall.analysed_code import TINY, is_within, word_mark
from project_brain.recall.note_words import stems

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.statements import Clause
    from project_brain.citations.verdict import Concern
    from project_brain.recall.analysed_code import AnalysedCode, RestsStamp

NOT_AT_HAND = "the code as it was cited is not at hand, so any change may matter"
_SHORT = 12  # Statements. A note on code this short is about all of it.
_ENOUGH_WORDS = 2  # Such as two words that the code had only once.
_ALIKE, _VERY_ALIKE = 0.45, 0.7
_COMPARED = 200  # Characters.
_MOST_COMPARED = 8
_SHOWN = 70


class Assessment:
    """A level and its reason. `before` and `after` are the statements that decided it."""

    def __init__(
        self,
        level: Concern,
        reason: str,
        before: Sequence[Clause] = (),
        after: Sequence[Clause] = (),
    ) -> None:
        self.level = level
        self.reason = reason
        self.before = before
        self.after = after


def assess(then: RestsStamp, new: AnalysedCode, old: AnalysedCode | None) -> Assessment:
    """The concern for code that was pinned as `then`, by the first rule that fits."""
    now, change = new.rests, _Change(then, new, old)
    lost = lost_quote(new, old)
    if lost:
        return lost
    if now.unannotated == then.unannotated:
        what = "annotations" if new.is_code else "comments or spacing"
        return Assessment("low", f"only {what} changed")
    if now.unnamed == then.unnamed:
        return Assessment("low", "only local names or modifiers changed")
    if new.quoted and not then.flow:
        return change.anywhere(NOT_AT_HAND)
    if not is_within(then.keys, [new.mark(statement) for statement in new.statements]):
        return change.to_keys()
    if now.unordered == then.unordered:
        return change.anywhere("its order, its nesting or a type that the note names changed")
    if not then.keys:
        return change.anywhere("the note cannot be tied to any one part of the code")
    has_grown = now.size > then.size
    added = [s for s in new.neighbours if new.mark(s) not in then.neighbours]
    if added and has_grown:
        return Assessment(
            "high", f"{_shown(new, added[0])} is new beside the quoted code", (), added
        )
    if new.quoted and not new.has_flow(then.flow):
        return change.to_flow()
    if then.size <= (TINY if new.has_quote else _SHORT) and (has_grown or not new.quoted):
        return change.anywhere("the code is so short that any change may matter")
    words = _shifted_words(then, new, only_new=new.has_quote)
    if words:
        return change.to_words(words)
    if new.quoted:
        return Assessment("low", "the quoted code and the conditions around it are as they were")
    return Assessment("low", "the lines that share most words with the note are as they were")


def lost_quote(new: AnalysedCode, old: AnalysedCode | None) -> Assessment | None:
    """A high concern if the code no longer has one of its quotes."""
    quote = next((each for each in new.quoted if not new.offsets[each]), None)
    if quote is None:
        return None
    change = _Change(new.rests, new, old)
    edited = [statement for statement in change.removed if old and statement in old.keys]
    if old and edited:
        return change.became(old, max(edited, key=old.score))
    after = successor_of_quote(quote, new, old)
    fate = f"became {_shown(new, after)}" if after else "is no longer there"
    return Assessment("high", f"`{one_line(quote, _SHOWN)}` {fate}", (), [after] if after else [])


def _shifted_words(then: RestsStamp, new: AnalysedCode, only_new: bool) -> list[str]:
    """The note's words that the code has taken up, or now has notably more or less often.

    Notes mostly turn false when someone fixes the trap that they describe, in the note's own terms.
    """
    if new.quoted and not then.words:
        return []  # There were too many to keep, or none.
    weights, now = new.note.weights, new.rests.words
    had = {word: then.words.get(word_mark(word), 0) for word in sorted(weights)}
    shifted = [word for word in had if had[word] != now.get(word_mark(word), 0)]
    arrived = [word for word in shifted if not had[word] and word in new.counts]
    if arrived or only_new:
        return arrived
    shares = {word: weights[word] / max(1, had[word]) ** 0.5 for word in shifted}
    return sorted(shares, key=lambda w: -shares[w]) if sum(shares.values()) >= _ENOUGH_WORDS else []


def _shown(code: AnalysedCode, statement: Clause) -> str:
    return f"`{one_line(code.text_of(statement), _SHOWN)}`"


def statements_only_in(code: AnalysedCode, other: AnalysedCode) -> list[Clause]:
    """The statements of one version that the other has fewer of."""
    spare = Counter(s.forms for s in code.statements) - Counter(s.forms for s in other.statements)
    return [statement for statement in code.statements if statement.forms in spare]


def _successor(
    text: str, new: AnalysedCode, among: Sequence[Clause], least: float
) -> Clause | None:
    """The statement that is most like this code, if it is at least that alike."""
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(b=text[:_COMPARED], autojunk=False)

    def likeness(statement: Clause) -> float:
        matcher.set_seq1(new.text_of(statement)[:_COMPARED])
        return matcher.ratio() if matcher.quick_ratio() >= least else 0

    words = stems(text)
    sharing = sorted(among, key=lambda s: -len(words & stems(" ".join(s.forms))))
    best = max(sharing[:_MOST_COMPARED], key=likeness, default=None)
    return best if best and likeness(best) >= least else None


def successor_of_quote(quote: str, new: AnalysedCode, old: AnalysedCode | None) -> Clause | None:
    """What quoted code became. Without the old code, a line that was always there may resemble it."""
    if old:
        added = statements_only_in(new, old)
        return _in_place_of(quote, new, old) or _successor(quote, new, added, _ALIKE)
    return _successor(quote, new, new.statements, _VERY_ALIKE)


def _in_place_of(quote: str, new: AnalysedCode, old: AnalysedCode) -> Clause | None:
    """The statement that stands where the quoted one stood, and starts with the same word."""
    from difflib import SequenceMatcher

    before, after = ([statement.forms for statement in code.statements] for code in (old, new))
    start = min(old.offsets[quote], default=-1)
    for how, first, _, at, _ in SequenceMatcher(None, before, after, False).get_opcodes():
        if how == "replace" and before[first][0] == after[at][0]:
            if old.statements[first].start <= start < old.statements[first].end:
                return new.statements[at]
    return None


class _Change:
    """Words the reason for a high concern, as exactly as the known old code allows."""

    def __init__(self, then: RestsStamp, new: AnalysedCode, old: AnalysedCode | None) -> None:
        self.then, self.new, self.old = then, new, old
        self.removed = statements_only_in(old, new) if old else []
        self.added = statements_only_in(new, old) if old else []

    def to_keys(self) -> Assessment:
        new, old = self.new, self.old
        if old:
            lost = [s for s in self.removed if old.mark(s) in self.then.keys]
            if lost:
                return self.became(old, max(lost, key=old.score))
        others = [s for s in new.statements if new.mark(s) not in self.then.keys]
        moved = [s for s in new.keys if s in others]
        if moved and (old or new.quoted):
            what = (
                "is in another block, or under another condition" if old else "or its block changed"
            )
            return Assessment("high", f"{_shown(new, moved[0])} {what}", (), moved)
        if moved:
            # Without the old code, this statement may well have been there all along.
            closest = _shown(new, max(moved, key=new.score))
            reason = f"code that the note speaks of was edited or removed; closest now is {closest}"
            return Assessment("high", reason, (), moved)
        return self.anywhere("code that the note speaks of was removed or reordered")

    def to_flow(self) -> Assessment:
        new, old = self.new, self.old
        said = ", and that bears on the quoted code"
        pinned = [mark for mark, _ in old.steps] if old else self.then.flow
        after = _statements_beyond(new, pinned) if pinned[1:] else []
        before = _statements_beyond(old, new.rests.flow) if old else []
        edited = [statement for statement in before if statement in self.removed]
        if old and edited:
            assessment = self.became(old, edited[0])
            return Assessment("high", assessment.reason + said, edited, assessment.after)
        if after:
            after = [statement for statement in after if statement in self.added] or after
            what = "is new" if after[0] in self.added else "is new, edited or moved"
            return Assessment("high", f"{_shown(new, after[0])} {what}{said}", before, after)
        return Assessment(
            "high", "code that governs the quote, or that it governs, changed", before
        )

    def to_words(self, words: list[str]) -> Assessment:
        new, old = self.new, self.old
        for word in words:
            said = f"; the note speaks of \u201c{new.note.spelling(word)}\u201d"
            before = [s for s in self.removed if old and word in old.words_in(s)]
            is_new = not self.then.words.get(word_mark(word))
            candidates = self.added if old else new.statements if is_new else []
            after = [s for s in candidates if word in new.words_in(s)]
            if after and len(after) >= len(before):
                return Assessment("high", f"{_shown(new, after[0])} is new{said}", before, after)
            if old and before:
                assessment = self.became(old, before[0])
                return Assessment("high", assessment.reason + said, before, assessment.after)
        spelt = new.note.spelling(words[0])
        return Assessment(
            "high", f"the code's uses of \u201c{spelt}\u201d changed, and the note speaks of that"
        )

    def anywhere(self, otherwise: str) -> Assessment:
        if self.old and self.removed:
            return self.became(self.old, max(self.removed, key=self.old.score))
        if self.added:
            best = max(self.added, key=self.new.score)
            return Assessment("high", f"{_shown(self.new, best)} is new", (), [best])
        return Assessment("high", otherwise)

    def became(self, old: AnalysedCode, before: Clause) -> Assessment:
        after = _successor(old.text_of(before), self.new, self.added, _ALIKE)
        if len(self.removed) == len(self.added) == 1:
            after = self.added[0]
        if after is None:
            return Assessment("high", f"{_shown(old, before)} was removed", [before])
        texts = _differing_parts(old.text_of(before), self.new.text_of(after))
        wording = "the spacing in `{}` changed" if texts[0] == texts[1] else "`{}` became `{}`"
        return Assessment("high", wording.format(*texts), [before], [after])


def _statements_beyond(code: AnalysedCode, known: Sequence[str]) -> list[Clause]:
    """The statements of its steps whose marks are not among the `known`."""
    spare = Counter(mark for mark, _ in code.steps) - Counter(known)
    starts = sorted(t.start for mark, step in code.steps if mark in spare for t in step.tokens)
    return [s for s in code.statements if bisect_left(starts, s.start) < bisect_left(starts, s.end)]


def _differing_parts(before: str, after: str) -> list[str]:
    """The two texts, cut to fit so that the first difference still shows."""
    from os.path import commonprefix

    same = len(commonprefix([before, after]))
    is_late = same > _SHOWN * 2 // 3 and max(len(before), len(after)) > _SHOWN
    start = same - _SHOWN // 3 if is_late else 0
    return ["\u2026" * bool(start) + one_line(text[start:], _SHOWN) for text in (before, after)]
