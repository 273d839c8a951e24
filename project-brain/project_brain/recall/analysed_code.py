"""The statements on which a note rests, and the `rests` stamp in which a pin keeps them.

The stamp is short, and holds no code: its parts are listed in docs/format.md.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import groupby

from project_brain.base.text import digest_text
from project_brain.citations import control_flow, decoration, quotes, statements
from project_brain.citations.excerpt import Declared
from project_brain.citations.syntax.tokens import forms
from project_brain.recall.note_words import NoteWords, stems

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from project_brain.citations.control_flow import Step
    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.statements import Clause
    from project_brain.citations.syntax.tokens import Token

STAMP = "rests"
TINY = 6  # Statements.
_KEY_SHARE = 0.7  # Of the best statement's score.
_MOST_KEYS = 10
_MOST_QUOTED = 40
_MOST_WORDS = 40
_MOST_STEPS = 40
_MOST_TOKENS_SHOWN = 300
_LONGEST_SETTING = 8  # Tokens.
_VALUE = re.compile(r"(?<![\w.])(?:[1-9]|0[.x]\w)|(?i:\b(?:true|false)\b)|[=:] 0$")
_ONLY_WORDS = re.compile(r"[\w \t#]*")
_NAME = re.compile(r"[^\W\d]\w*")
_FUNCTIONS = ("function", "method")
_FLOW = frozenset("if unless guard return raise throw panic break continue".split())
_ONLY_PUNCTUATION = frozenset("{ } ( ) [ ] , end".split())
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_FORM = re.compile(r"([0-9]{1,7})\.([0-9a-z]{9})((?:\.(?:[0-9a-z]{3})*){0,4})")


def _mark(parts: Iterable[str], length: int = 3) -> str:
    number = int(digest_text("\0".join(parts)), 16)
    return "".join(_DIGITS[number // 36**place % 36] for place in range(length))


def word_mark(word: str) -> str:
    """A two-character hash. Words that share one are merely counted together."""
    return _mark([word], 2)


def is_within(marks: Sequence[str], present: Sequence[str]) -> bool:
    """Whether `present` has all the marks, in the same order."""
    remaining = iter(present)
    return all(mark in remaining for mark in marks)


def _in_threes(text: str) -> list[str]:
    return [text[at : at + 3] for at in range(0, len(text), 3)]


class RestsStamp:
    """A parsed `rests` stamp. With no `keys`, the note could not be tied to any statement.

    `flow` is empty with no quote, and in the pins of 0.2.0.
    """

    def __init__(
        self,
        size: int,
        shapes: Sequence[str],
        keys: Sequence[str] = (),
        words: dict[str, int] | None = None,
        neighbours: Sequence[str] = (),
        flow: Sequence[str] = (),
    ) -> None:
        self.size = size
        self.unannotated, self.unnamed, self.unordered = shapes
        self.keys = keys
        self.words = words or {}
        self.neighbours = neighbours
        self.flow = flow

    @staticmethod
    def read(stamp: str) -> RestsStamp | None:
        found = _FORM.fullmatch(stamp)
        if found is None:
            return None
        _, keys, counts, neighbours, flow = map(_in_threes, (found[3] + "....").split(".")[:5])
        words = {count[:2]: _DIGITS.index(count[2]) for count in counts}
        return RestsStamp(int(found[1]), _in_threes(found[2]), keys, words, neighbours, flow)

    @property
    def stamp(self) -> str:
        counts = (mark + _DIGITS[count] for mark, count in sorted(self.words.items()))
        shapes = (self.unannotated, self.unnamed, self.unordered)
        parts = ([str(self.size)], shapes, self.keys, counts, self.neighbours, self.flow)
        return ".".join(map("".join, parts)).rstrip(".")


class AnalysedCode:
    """One version of cited code, read with a note's words and quotes in mind.

    `quoted` are this citation's quotes. With `has_quote`, the note has one in some citation.
    """

    def __init__(
        self, excerpt: Excerpt, note: NoteWords, quoted: Sequence[str], has_quote: bool
    ) -> None:
        self.excerpt, self.note, self.quoted, self.has_quote = excerpt, note, quoted, has_quote
        tokens, outline = statements.tokens_of(excerpt), excerpt.source.outline
        self._language = outline.language if outline and tokens else ""
        tokens = tokens or statements.plain_tokens(excerpt)
        self._level = excerpt.declarations[0].depth if isinstance(excerpt, Declared) else 0
        self.is_code = self._language not in ("", "Markdown")
        self.offsets = {quote: quotes.offsets(quote, excerpt) for quote in quoted}
        self._tokens = self._unannotated = self._unmodified = tokens
        self._types: list[str] = []  # Those in its annotations that the note names.
        if self.is_code:
            spoken = note.names | {name.lower() for name in note.names} & decoration.KEYWORDS
            bare, types = decoration.unannotated(tokens, self._language)
            annotations = {*tokens} - {*bare}
            if not note.is_about_types:
                runs = ([*run] for _, run in groupby(tokens, annotations.__contains__))
                kept = (r for r in runs if r[0] not in annotations or any(map(self._is_quoted, r)))
                tokens = [token for run in kept for token in run]
                self._types = sorted((types - {"None", "A", "I"}) & note.names)
                for quote, found in self.offsets.items():  # `n: int = 3` still has `n = 3`.
                    self.offsets[quote] = found or quotes.offsets(quote, excerpt, annotations)
            self._unannotated = decoration.unnamed(tokens, excerpt.place.symbol, spoken)
            self._unmodified = decoration.unmodified(self._unannotated, spoken)
        self.statements = statements.split(self._unmodified)
        self._words = {
            statement: [w for w in stems(" ".join(statement.forms)) if w in note.weights]
            for statement in self.statements
        }
        self.counts = Counter(word for words in self._words.values() for word in words)
        self.counts.update(stems(excerpt.place.symbol) & note.weights.keys())

    def _is_quoted(self, code: Token | Clause) -> bool:
        return any(not at.isdisjoint(range(code.start, code.end)) for at in self.offsets.values())

    def words_in(self, statement: Clause) -> list[str]:
        """The note's words that the statement has."""
        return self._words[statement]

    def score(self, statement: Clause) -> float:
        """How much the note speaks of a statement. A word that is all over the code adds little."""
        return sum(
            self.note.weights[w] / self.counts[w] ** 0.5 for w in sorted(self._words[statement])
        )

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return sorted(statements.code_spans(self.excerpt))

    def text_of(self, statement: Clause) -> str:
        """Its code on one line, with credentials redacted before anything cuts them short."""
        from project_brain.base.secrets import redact_within

        text, reached = self.excerpt.source.text, statement.start
        opening = text.rfind("\n", 0, reached) + 1
        # Its name and modifiers were left out of it, but a reader needs them.
        is_opening = _ONLY_WORDS.fullmatch(text, opening, reached)
        reached, pieces = (opening if is_opening else reached), []
        first, stop = (bisect_left(self._spans, (at, 0)) for at in (reached, statement.end))
        for start, end in self._spans[first : min(stop, first + _MOST_TOKENS_SHOWN)]:
            pieces += [" " * (start > reached), text[start:end]]
            reached = end
        hidden = redact_within(text, statement.start, reached)
        return " ".join(("".join(pieces) if hidden in text else hidden).split())

    @cached_property
    def keys(self) -> list[Clause]:
        """The statements that are quoted, or else those of which the note speaks most."""
        if self.quoted:
            return list(filter(self._is_quoted, self.statements))
        spoken_of = sorted(filter(self._words.get, self.statements), key=self.score, reverse=True)
        # A writer who quoted other code has said that this is the lesser part.
        share = 1 if self.has_quote else _KEY_SHARE
        least = share * self.score(spoken_of[0]) if spoken_of else 0
        best = {*[s for s in spoken_of if self.score(s) >= least or self._is_named(s)][:_MOST_KEYS]}
        return [statement for statement in self.statements if statement in best]

    def _is_named(self, statement: Clause) -> bool:
        """Whether it is a setting that the note mentions, or has a name that the note spells."""
        text = " ".join(statement.forms)
        if len(text.split()) <= _LONGEST_SETTING and _VALUE.search(text):
            return True
        return not self._spelt.isdisjoint(_NAME.findall(text))

    @cached_property
    def _spelt(self) -> set[str]:
        """The names in backticks, and those like `StringIO` that the code has only once."""
        uses = Counter(_NAME.findall(" ".join(" ".join(s.forms) for s in self.statements)))
        compounds = () if self.has_quote else self.note.compounds
        return {*self.note.code_names, *(name for name in compounds if uses[name] == 1)}

    def mark(self, statement: Clause) -> str:
        """A short hash of its code and its depth, and with a quote of the heading above it."""
        parent = statement.parent
        condition = parent.forms if self.quoted and parent and parent.parent else ()
        return _mark([*statement.forms, str(statement.depth), *condition])

    @cached_property
    def steps(self) -> list[tuple[str, Step]]:
        """The quoted code with all that governs it and that it governs, each after its mark."""
        dropped, found = {*self._tokens} - {*self._unmodified}, []
        offsets = {at for each in self.offsets.values() for at in each}
        for step in control_flow.around(self.excerpt, offsets) if offsets else ():
            kept = [token for token in step.tokens if token not in dropped]
            code = [form.lstrip("_#") for form in forms(kept)]
            if not _ONLY_PUNCTUATION.issuperset(code):
                found.append((_mark([*code, str(step.depth)]), step))
        return found

    def _flow(self) -> list[str]:
        """The marks of the steps, after one of how many divert, so that a new exit shows."""
        count = sum(step.diverts for _, step in self.steps)
        return [_mark([str(count)]), *(mark for mark, _ in self.steps)] if self.quoted else []

    def has_flow(self, pinned: Sequence[str]) -> bool:
        """Whether each pinned step is still there, in order, and no new one matters."""
        flow = self.rests.flow
        governed = [mark for mark, step in self.steps if step.is_governed]
        is_same = pinned[0] == flow[0] and is_within(pinned, flow) and is_within(governed, pinned)
        return is_same or [*pinned] == [_mark(flow)]

    @cached_property
    def neighbours(self) -> list[Clause]:
        """The conditions and exits that stand right beside a quote."""
        found = []
        for key in self.keys if self.quoted else ():
            block = [statement for statement in self.statements if statement.parent is key.parent]
            at = block.index(key)
            found += [
                s for s in block[max(0, at - 1) : at + 2] if s.forms[0] in _FLOW and s is not key
            ]
        return found

    def _with_locals_numbered(self) -> list[str]:
        tokens, excerpt = self._unannotated, self.excerpt
        is_function = isinstance(excerpt, Declared) and excerpt.declarations[0].kind in _FUNCTIONS
        numbers = decoration.local_names(tokens, self._language) if is_function else {}
        kept = self.note.code_names
        renamed = {tokens[at]: f"${n}" for at, n in numbers.items() if tokens[at].text not in kept}
        return [
            renamed.get(token) or form.lstrip("_#")
            for token in self._unmodified
            for form in forms([token], self._level)
        ]

    @cached_property
    def rests(self) -> RestsStamp:
        shapes = [
            _mark([*self._types, *forms(self._unannotated, self._level)]),
            _mark([*self._types, *self._with_locals_numbered()]),
            _mark(sorted(" ".join(statement.forms) for statement in self.statements)),
        ]
        if not self.is_code and isinstance(self.excerpt, Declared):
            shapes[0] = shapes[1] = _mark(self.excerpt.code())  # Its grammar beats its lines.
        words: Counter[str] = Counter()
        for word, count in self.counts.items():
            words[word_mark(word)] += count
        counts = {mark: min(count, len(_DIGITS) - 1) for mark, count in words.items()}
        keys, neighbours = ([*map(self.mark, found)] for found in (self.keys, self.neighbours))
        return RestsStamp(len(self.statements), shapes, keys, counts, neighbours, self._flow())

    @property
    def stamp(self) -> str:
        """The stamp to store, without what is too long, or is never asked of code this small."""
        whole = self.rests
        shapes = [whole.unannotated, whole.unnamed, whole.unordered]
        flow = whole.flow if len(whole.flow) <= _MOST_STEPS else [_mark(whole.flow)]
        if len(whole.keys) > _MOST_QUOTED or (len(whole.words) > _MOST_WORDS and not self.quoted):
            return RestsStamp(whole.size, shapes, flow=flow).stamp
        has_words = (whole.size > TINY or self.quoted) and len(whole.words) <= _MOST_WORDS
        words = whole.words if has_words else {}
        return RestsStamp(whole.size, shapes, whole.keys, words, whole.neighbours, flow).stamp
