"""Find the best notes for any text."""

from __future__ import annotations

from project_brain.base.clock import MONTHS
from project_brain.index import queries
from project_brain.index.condition import ANY, Filter
from project_brain.search import compounds, rerank, snippet
from project_brain.search.index import TextIndex, holders
from project_brain.search.query import Query
from project_brain.search.scoring import Scorer, rarity
from project_brain.search.terms import chunks, is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.search.index import IndexedNote
    from project_brain.search.rerank import Match

_CLOSELY_READ = 20
_MOST_RESPELT = 4
# Beside words that are found, an unknown one is as likely to be a real word that no note uses.
_GUESS = 0.4
_SHORTEST_RESPELT, _SHORTEST_GUESSED = 4, 6
_DATE = 1.5
# A note is often written some days after what it tells of.
_DAYS_TO_WRITE_UP = 7
_DATE_WORDS = frozenset(
    (*MONTHS, *(month[:3] for month in MONTHS), "sept", "today", "yesterday", "week", "month")
)


class Hit:
    """A note that matched, with the passage that did and the heading above it."""

    def __init__(self, entry: Entry, score: float, snippet: str, heading: str = "") -> None:
        self.entry = entry
        self.score = score
        self.snippet = snippet
        self.heading = heading


class Found:
    def __init__(self, hits: list[Hit], notices: list[str] | None = None) -> None:
        self.hits = hits
        self.notices = notices or []


def find(catalog: Catalog, query: str, limit: int, matching: Filter = ANY) -> Found:
    """The best notes for any text, among those that match the filter."""
    if not limit or not chunks(query):
        return Found([])
    with TextIndex(catalog) as index:
        field = rerank.Candidates(index, matching)
        return index.read(lambda: _Search(index, Query(query), field).run(limit))


class _Search:
    def __init__(self, index: TextIndex, query: Query, field: rerank.Candidates) -> None:
        self.index, self.query, self.field = index, query, field
        self.notices: list[str] = []
        query.joined = compounds.joined(index, query.words) if query.unquoted else {}
        self.scorer = Scorer(index, query, self._respell())
        self.scores = self.scorer.bm25()
        self.documents: dict[int, IndexedNote] = {}

    def run(self, limit: int) -> Found:
        self._favour_dates()
        matches = self._candidates(max(limit, _CLOSELY_READ))
        successors = self._add_successors(matches)
        for match in matches:
            document = self.documents[match.document] = self.index.document(match.document)
            bonus, match.coverage, match.passage_start = self.scorer.read(document)
            match.score = self.scores[match.document] + bonus
        best = rerank.order(matches, successors)[:limit]
        return Found(list(map(self._hit, best)), list(dict.fromkeys(self.notices)))

    def _respell(self) -> dict[str, float]:
        """Put known words for misspelt ones, and give the share of its weight that each keeps."""
        telling = self.query.telling
        halves = [word for pair in self.query.joined.values() for word in pair]
        unknown = [w for w in telling if w not in halves and not self.index.has(w.terms[0])]
        is_guess = len(unknown) < len(telling)
        doubtful = [
            word
            for word in unknown
            if word.plain.isalpha()
            and len(word.plain) >= _SHORTEST_RESPELT
            and word.plain not in _DATE_WORDS
            and not is_unspaced(word.plain[0])
            and not all(map(self.index.has, word.parts))
        ]
        # A word too short to guess at can only be parted, and must not use up another's turn.
        doubtful.sort(key=lambda word: is_guess and len(word.plain) < _SHORTEST_GUESSED)
        discounts = {}
        for word in doubtful[:_MOST_RESPELT] if self.query.unquoted else ():
            apart = compounds.parted(self.index, word.plain)
            known = apart or self._nearest(word.plain, is_guess)
            if known:
                self.notices.append(f'No note has "{word.plain}"; searched for "{known}" instead.')
                self.query.respell(word, known)
                discounts[word.terms[0]] = _GUESS if is_guess and not apart else 1
        return discounts

    def _nearest(self, word: str, is_guess: bool) -> str:
        if is_guess and len(word) < _SHORTEST_GUESSED:
            return ""
        from project_brain.search import spelling

        known = spelling.nearest(self.index, word)
        return known or ("" if is_guess else spelling.completion(self.index, word))

    def _favour_dates(self) -> None:
        """Notes written on the days that the query names, and less so those of the days after."""
        plain = [word.plain for word in self.query.words]
        if not any(w in _DATE_WORDS or (len(w) == 4 and w.isdigit()) for w in plain):
            return
        from project_brain.search import dates

        catalog = self.index.catalog
        first, last = queries.first_and_last_created(catalog)
        years = range(int(first[:4]), int(last[:4]) + 1) if first else range(0)
        periods, matched = dates.periods(self.query.text, years), set(self.scores)
        for days_after in (0, _DAYS_TO_WRITE_UP) if periods else ():
            paths = [
                path
                for start, end in periods
                for path in queries.paths_created_between(catalog, str(start), str(end), days_after)
            ]
            bonus = _DATE * rarity(len(paths), self.scorer.notes)
            for document in self.index.numbers(paths):
                if document in matched or not days_after:
                    self.scores[document] = self.scores.get(document, 0) + bonus

    def _candidates(self, depth: int) -> list[Match]:
        ranked = sorted(self.scores, key=self.scores.__getitem__, reverse=True)
        if not self.query.demands_phrases:
            return self.field.best(ranked, depth)
        exact = self.field.best(self._with_phrases(ranked), depth)
        if exact or not ranked:
            return exact
        if not self.query.unquoted:
            self.notices.append("No note has those exact words. Try them without the quotes.")
            return []
        self.notices.append("No note has the quoted words together; searched for them apart.")
        return self.field.best(ranked, depth)

    def _with_phrases(self, ranked: list[int]) -> Iterable[int]:
        quoted = {term for phrase in self.query.phrases for term in phrase}
        possible = set.intersection(*(holders(self.index.postings(term)) for term in quoted))
        wanted = len(self.query.phrases)
        for document in filter(possible.__contains__, ranked):
            if len(self.scorer.quotations_in(self.index.document(document))) == wanted:
                yield document

    def _add_successors(self, matches: list[Match]) -> dict[str, str]:
        """Make a match of each replaced note's successor, if it has any word of the query."""
        successors = {}
        for match in list(matches):
            successor = self.field.successor(match.entry)
            if successor:
                successors[match.entry.path] = successor.path
                for document in self.index.numbers([successor.path]):
                    if document in self.scores and not self.query.demands_phrases:
                        matches.append(rerank.Match(successor, successor, document))
        return successors

    def _hit(self, match: Match) -> Hit:
        document, source = self.documents[match.document], match.source
        text, heading = snippet.around(self.index.brain, source, document, match.passage_start)
        if source is not match.entry:
            heading = f"update {source.key}"
        return Hit(match.entry, match.score, text, heading)
