"""Whether a note bears on a text that did not ask for it.

Search ranks, and something always comes first. Here each note has to clear a bar. Evidence is
counted in words: 1 is a word that no other note of a small brain has. The bar rises with the
length of the text and the size of the brain, since each gives more chances to match by accident.
"""

from __future__ import annotations

from math import log

from project_brain.base import deadline
from project_brain.index import note_text, queries
from project_brain.index.condition import at
from project_brain.search import function_words, terms
from project_brain.search.english import STOP_WORDS
from project_brain.search.everyday_words import TALK, TRADE
from project_brain.search.index import TextIndex, frequency, unpack_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.condition import Filter
    from project_brain.index.entry import Entry
    from project_brain.search.index import Postings
    from project_brain.search.passages import PromptPassage

_BAR = 1.95
# What the bar gains each time that one of these grows by a factor of e.
_LONGER_PASSAGE, _LONGER_TEXT, _LARGER_BRAIN = 1.2, 0.5, 0.3
_BOTH = 0.6
_SHORT_PASSAGE, _SMALL_BRAIN, _SHORT_NOTE = 8, 40, 60
# A word is worth a little for being shared at all, and the rest for being rare.
_SHARED, _RARE, _RAREST = 0.3, 0.7, 1.8
_EVERYDAY = 0.45
_PART, _PAIR, _TITLE, _CITED_NAME, _QUOTED = 0.9, 0.5, 0.7, 0.9, 0.7
_SAME_ERROR, _EVERY_WORD = 1.1, 0.3
_QUOTED_WORDS = 4
_CANDIDATES, _CLOSELY_READ, _CHARACTERS_READ = 200, 6, 4000


class PromptMatch:
    """`margin` is the evidence less the bar. `reasons` say what the evidence is."""

    def __init__(self, entry: Entry, margin: float = -_BAR) -> None:
        self.entry = entry
        self.margin = margin
        self.reasons: list[str] = []
        self.is_quoted = False  # The note has some of the text's very wording, or one of its names.

    def add(self, evidence: float, reason: str) -> None:
        self.margin += evidence
        self.reasons.append(reason)


def matches(
    catalog: Catalog, passages: list[PromptPassage], among: Filter, also: list[Entry]
) -> list[PromptMatch]:
    """The likeliest notes, and `also` these, each by the passage that suits it best."""
    if not passages:
        return list(map(PromptMatch, also))
    with TextIndex(catalog, hurried=deadline.is_set()) as index:
        return index.read(lambda: _Matcher(index, passages).run(among, also))


class _NoteText:
    def __init__(self, catalog: Catalog, entry: Entry) -> None:
        from project_brain.citations.citation import Citation  # Most prompts come near no note.

        cited = [Citation.read(row[1]) for row in queries.citations_of(catalog, entry.n)]
        body = (note_text.body(catalog.brain, entry) or entry.summary)[:_CHARACTERS_READ]
        title = terms.words(entry.title)
        prose = title + terms.words(body)
        labels = [*(each.written for each in cited), *entry.get_list("tags")]
        self.title = {part: w.plain for w in title if w.plain not in TALK for part in w.parts}
        self.prose = {term for word in prose for term in word.terms}
        self.terms = self.prose.union(terms.of(" ".join(labels)))
        self.length, self.is_foreign = len(prose), function_words.is_foreign(prose)
        self.wording = f" {' '.join(part for word in prose for part in word.parts)} "
        telling = [part for word in prose if word.plain not in STOP_WORDS for part in word.parts]
        self.pairs = set(zip(telling, telling[1:]))
        # A constructor goes by the name of its class.
        names = (each.symbol.removesuffix(".__init__").rpartition(".")[2] for each in cited)
        self.cited_names = {word.terms[0] for word in terms.words(" ".join(names))}


class _Matcher:
    def __init__(self, index: TextIndex, passages: list[PromptPassage]) -> None:
        self._index, self._catalog, self._passages = index, index.catalog, passages
        self._indexed, self._mean_length = index.size()
        self._postings: dict[str, Postings] = {}
        self._rarities: dict[str, float] = {}
        self._notes = self._catalog.count() if index.is_behind else self._indexed
        self._words_in_all = len({term for passage in passages for term in passage.words})
        self._bars: dict[PromptPassage, float] = {}

    def run(self, among: Filter, also: list[Entry]) -> list[PromptMatch]:
        candidates = [*self._by_index(among), *self._unindexed(among), *also]
        return [self._best(entry) for entry in {e.n: e for e in candidates}.values()]

    def _rarity(self, term: str) -> float:
        """About 1 for a word that one note of 35 has. A few notes are no proof that a word is rare."""
        if term not in self._rarities:
            self._postings[term] = self._index.postings(term)
            holding = max(frequency(self._postings[term]), 1)
            notes = self._indexed if holding > 1 else self._notes
            self._rarities[term] = log((max(notes, _SMALL_BRAIN - 10) + 20) / holding) / 4
        return self._rarities[term]

    def _weight(self, term: str, spelling: str, length: float = 0) -> float:
        """`length` is the note's: a long one has many words by chance."""
        rarity = self._rarity(term) - log(max(length / _SHORT_NOTE, 1)) / 4
        is_everyday = spelling in TRADE or term in TRADE or term + "e" in TRADE
        return max(0.0, min(rarity, 1) * _EVERYDAY if is_everyday else min(rarity, _RAREST))

    def _bar(self, passage: PromptPassage) -> float:
        if passage not in self._bars:
            size = len(passage.names) + sum(min(self._weight(*w), 1) for w in passage.words.items())
            rest = self._words_in_all / max(len(passage.words), _SHORT_PASSAGE * 2)
            # People put their request before or after what they paste.
            is_at_an_end = passage in (self._passages[0], self._passages[-1])
            longer = _LONGER_PASSAGE * log(max(size / _SHORT_PASSAGE, 1))
            longer += _LONGER_TEXT * log(max(min(rest, 2) if is_at_an_end else rest, 1))
            larger = _LARGER_BRAIN * log(max(self._notes / _SMALL_BRAIN, 1))
            # Many words and many notes multiply each other's chances.
            self._bars[passage] = _BAR + longer + larger + longer * larger * _BOTH
        return self._bars[passage]

    def _by_index(self, among: Filter) -> list[Entry]:
        """A rough count from the postings alone picks the few notes that are worth reading."""
        best: dict[int, float] = {}
        shares: dict[str, list[tuple[int, float]]] = {}
        # A common word cannot lift a note over the bar, and its postings take long to add up.
        commonest = max(60, 4000 // len(self._passages))
        for passage in self._passages:
            if deadline.seconds_left() < 0.3:
                break
            rough: dict[int, float] = {}
            for term in passage.terms:
                if term not in shares:
                    shares[term] = self._shares(term, passage.words.get(term, term), commonest)
                for document, weight in shares[term]:
                    rough[document] = rough.get(document, 0) + weight
            bar = self._bar(passage)
            for document, total in rough.items():
                if total * 3 > bar and total - bar > best.get(document, -bar):
                    best[document] = total - bar
        ranked = sorted(best, key=best.__getitem__, reverse=True)[:_CANDIDATES]
        paths = self._index.paths(ranked)
        wanted = set(self._catalog.paths(at(paths.values()) & among))
        likely = [paths[document] for document in ranked if paths[document] in wanted]
        return self._catalog.having("path", likely[:_CLOSELY_READ])

    def _shares(self, term: str, spelling: str, commonest: int) -> list[tuple[int, float]]:
        self._rarity(term)
        if frequency(self._postings[term]) > commonest:
            return []
        by_length: dict[int, float] = {}
        found = []
        for first, packed in self._postings[term]:
            for place, shape in zip(packed[::2], packed[1::2]):
                if shape not in by_length:
                    weight = self._weight(term, spelling, unpack_shape(shape)[1])
                    by_length[shape] = _SHARED * min(weight * 2, 1) + _RARE * weight
                found.append((first + place, by_length[shape]))
        return found

    def _unindexed(self, among: Filter) -> list[Entry]:
        """While the index is behind, the catalog's titles and summaries have to do."""
        if not self._index.is_behind:
            return []
        spelt = {t: w for p in self._passages[:3] + self._passages[-3:] for t, w in p.words.items()}
        # A stem's last letter may not be the word's.
        stems = [t if w.startswith(t) else t[:-1] for t, w in spelt.items() if w not in TRADE]
        stems += [part for passage in self._passages[:3] for part in passage.parts]
        longest = sorted({stem for stem in stems if stem[2:]}, key=lambda s: (-len(s), s))[:8]
        return queries.holding_most(self._catalog, among, longest, _CLOSELY_READ)

    def _best(self, entry: Entry) -> PromptMatch:
        note = _NoteText(self._catalog, entry)
        sharing = (p for p in self._passages if not note.terms.isdisjoint(p.terms))
        found = (self._compare(entry, note, passage) for passage in sharing)
        return max(found, key=lambda match: match.margin, default=PromptMatch(entry))

    def _without_function_words(
        self, words: dict[str, float], by_form: dict[str, float]
    ) -> dict[str, float]:
        """The commonest of a text's short words tells how many notes are in its language."""
        postings = self._index.postings
        notes = max((frequency(postings(t)) for t in by_form if not by_form[t]), default=0)
        weighed = {
            term: weight
            * by_form.get(term, 1)
            * function_words.rarity_in_language(frequency(postings(term)), notes)
            for term, weight in words.items()
        }
        return {term: weight for term, weight in weighed.items() if weight > 0}

    def _compare(self, entry: Entry, note: _NoteText, passage: PromptPassage) -> PromptMatch:
        def shared(spelt: dict[str, str]) -> dict[str, float]:
            return {
                term: self._weight(term, word, 0 if term in note.title else note.length)
                for term, word in spelt.items()
                if term in note.terms
            }

        match = PromptMatch(entry, -self._bar(passage))
        words, names, parts = map(shared, (passage.words, passage.names, passage.parts))
        if note.is_foreign and passage.foreign:
            words = self._without_function_words(words, passage.foreign)
        if words:
            evidence = sum(_SHARED * min(w * 2.5, 1) + _RARE * w for w in words.values())
            match.add(evidence, "words: " + ", ".join(passage.words[term] for term in words))
        if names:
            match.add(sum(names.values()), "names: " + ", ".join(passage.names[n] for n in names))
        if parts:
            match.add(_PART * sum(parts.values()), "parts of names: " + ", ".join(parts))
        if cited := note.cited_names & {*passage.names, *passage.as_code}:
            match.add(_CITED_NAME * len(cited), "names code that it cites")
        if pairs := [pair for pair in passage.pairs & note.pairs if words.keys() >= set(pair)]:
            evidence = sum(words[first] + words[second] for first, second in pairs) / 2
            match.add(_PAIR * evidence, "words side by side")
        if in_title := sum(words[term] for term in words if term in note.title):
            whole_title = sum(self._weight(*word) for word in note.title.items())
            match.add(_TITLE * min(in_title / whole_title, 1), "in its title")
        run = _longest_run(passage.wording, note.wording, words)
        if run >= _QUOTED_WORDS:
            match.add(_QUOTED, "the same wording")
        # A name such as ValueError is in many an error that has nothing to do with the note.
        spelt = {**passage.words, **passage.names}
        errors = [t for t in passage.errors & note.prose if t in spelt and spelt[t] not in TRADE]
        if errors:
            match.add(_SAME_ERROR, "the same error")
        if len(self._passages) == 1 and len(words) == len(spelt) > 1 and max(words.values()) > 0.5:
            match.add(_EVERY_WORD, "has every word")
        is_named = any(term in note.prose and spelt[term] not in TRADE for term in names)
        match.is_quoted = bool(errors) or is_named or run >= _QUOTED_WORDS - 1
        return match


def _longest_run(wording: list[str], note: str, telling: dict[str, float]) -> int:
    """The most words in a row that a note has too, of runs with at least two that tell."""
    longest = start = 0
    for end in range(1, len(wording) + 1) if len(telling) > 1 else ():
        while start < end and f" {' '.join(wording[start:end])} " not in note:
            start += 1
        if end - start > longest and len(telling.keys() & wording[start:end]) > 1:
            longest = end - start
    return longest
