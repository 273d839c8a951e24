"""Follow code to another file, and never take a twin for it."""

from __future__ import annotations

import os
import re

from project_brain.base import deadline
from project_brain.citations import hints, locating
from project_brain.citations.citation import BLOCK
from project_brain.citations.excerpt import twin_mark
from project_brain.citations.languages import language_of
from project_brain.citations.word_index import WordIndex
from project_brain.git import changes, history

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

    from project_brain.citations.citation import Citation
    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.source_file import SourceFile, WorkingTree
    from project_brain.citations.verdict import State

# What one search may spend, nearest files first, so that it fits in a hook in any repository.
_MOST_LEXED = 1_000_000
_MOST_SCANNED = 30_000_000
_MOST_SKETCHED = 3_000_000
_SCANS_BEFORE_INDEX = 4
_MOST_TWINS = 8
_MOST_NAMESAKES = 10
_UNLISTED_TWINS = "more"


def _twin_mark(found: Excerpt) -> str:
    return twin_mark(found.place.path, found.place.symbol)


def _twins_of(citation: Citation) -> set[str]:
    return set(filter(None, citation.stamps.get("twins", "").split(".")))


def _key_words(citation: Citation) -> set[int]:
    return hints.numbers_in(citation.stamps.get("words", ""))


def _spelt_name(citation: Citation) -> str:
    """What a file must spell to hold the cited name: nothing for one such as `GET /` or `steps.0`."""
    name = max(citation.symbol.rpartition(".")[2].split(), key=len, default="")
    is_made_up = BLOCK in citation.stamps and (language_of(citation.path) or name.isdecimal())
    return "" if is_made_up else name


def _whole_word_search(word: str) -> Callable[[bytes], object]:
    # The word comes first, since `re` skips quickly only to a literal start.
    return re.compile(rf"{word}\b(?<!\w{word})".encode()).search


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _stem(path: str) -> str:
    return _name_parts(path)[0]


def _name_parts(path: str) -> tuple[str, str]:
    name = _file_name(path)
    dot = name.rfind(".")
    return (name[:dot], name[dot:]) if dot > 0 else (name, "")


def _family(path: str) -> str:
    """Code moves between files of one scheme, or else of one ending."""
    row = language_of(path)
    return row.scheme if row else os.path.splitext(path)[1]


class Searcher:
    """Searches one tree, and keeps what it learns about its files for the next citation."""

    def __init__(self, tree: WorkingTree) -> None:
        self.tree = tree
        self._by_family: dict[str, list[str]] = {}
        self._by_stem: dict[str, list[str]] = {}
        self._scans = 0
        self._changes: list[set[str]] = []  # The uncommitted files, then those of some commits.
        self._word_indexes: dict[str, WordIndex] = {}

    def expect_pins(self, count: int) -> None:
        """Announce pins, so that many use the index of words from the first, and none scans."""
        if count > _SCANS_BEFORE_INDEX:
            self._scans += count

    def twins(self, citation: Citation, pinned: Excerpt) -> str:
        """The stamp that lists the other places which already hold this code."""
        source, identifiers = pinned.source, pinned.identifiers()
        # The fewer the words, the rarer it is that two share a mark, and both go unused.
        words = hints.words_marked(_key_words(citation), " ".join(identifiers) or source.text)
        others, is_complete = self._copies(citation, words, identifiers)
        own = source.outline.named(citation.symbol) if source.outline else []
        others += [f for f in locating.lookalikes(source, citation) if f.declarations != own]
        others.sort(key=lambda found: found.place.symbol != citation.symbol)
        marks = list(dict.fromkeys(map(_twin_mark, others)))
        unlisted = len(marks) > _MOST_TWINS or not is_complete
        return ".".join(marks[:_MOST_TWINS] + [_UNLISTED_TWINS] * unlisted)

    def follow(self, citation: Citation, source: SourceFile | None) -> tuple[State, Excerpt | None]:
        """The state of code that is not in its own file, `source`, and where it is or may be."""
        twins = _twins_of(citation)
        if source is None:
            found, is_same = self._in_renamed_file(citation, twins)
            if found and is_same and (renamed := self._renamed_instead(citation, found)):
                found, is_same = renamed
            if found and not (is_same and self._may_be_twin(found, citation, twins)):
                return ("moved" if is_same else "changed"), found
        here = locating.lookalikes(source, citation) if source else []
        copies = [*self._copies(citation)[0], *here]
        new = [found for found in copies if _twin_mark(found) not in twins]
        lost = twins - set(map(_twin_mark, copies))
        if _UNLISTED_TWINS in lost:
            return "gone", None
        elsewhere = _likeliest([found for found in new if found.source is not source], citation)
        # A twin may have moved instead. Only a name that none of the lost ones had is proof.
        if len(elsewhere) == 1 and (not lost or _has_own_name(elsewhere[0], citation, lost)):
            return "moved", elsewhere[0]
        return "gone", next(iter(elsewhere + new), None)

    def _renamed_instead(self, citation: Citation, copy: Excerpt) -> tuple[Excerpt, bool] | None:
        """The code in a file that came as its own went, where the `copy` was there before."""
        repo, both = self.tree.repo, {citation.path, copy.place.path}
        if repo is None or deadline.is_set():
            return None
        self._changes = self._changes or [set(changes.uncommitted(repo))]
        if any(both <= change for change in self._changes):
            return None
        is_committed = citation.path not in self._changes[0]
        self._changes += [set(history.removed_with(repo, citation.path))] if is_committed else []
        change = self._changes[-1 if is_committed else 0]
        paths = (
            [] if both <= change else sorted(change.intersection(self._related(citation.path, ())))
        )
        sources = filter(None, map(self.tree.read_if_possible, paths))
        found, is_same = self._in_likest(citation, sources)
        return (found, is_same) if found else None

    def _may_be_twin(self, found: Excerpt, citation: Citation, twins: set[str]) -> bool:
        """Whether a twin's file may be the one that was renamed, and the cited one deleted."""
        if not twins or _file_name(found.place.path) == _file_name(citation.path):
            return False
        present = set(map(_twin_mark, self._copies(citation)[0]))
        namesakes = {twin for twin in twins if twin[4:] == hints.mark(citation.symbol)}
        return len(present - twins) <= len(namesakes - present)

    def _sort_files(self) -> None:
        if not self._by_family:
            endings: dict[str, str] = {}
            for other in self.tree.paths():
                stem, ending = _name_parts(other)
                # A name with no ending may say what it is all by itself, as `Makefile` does.
                family = endings.get(ending or stem) or endings.setdefault(
                    ending or stem, _family(other)
                )
                self._by_family.setdefault(family, []).append(other)
                self._by_stem.setdefault(stem, []).append(other)

    def _of_family(self, family: str, words: Sequence[str]) -> list[str]:
        """Its files. Where many pins are made at once, only those that may hold the words."""
        paths = self._by_family.get(family, [])
        self._scans += bool(words)
        if not words or self._scans <= _SCANS_BEFORE_INDEX:
            return paths
        if family not in self._word_indexes:
            self._word_indexes[family] = WordIndex(self.tree, paths)
        return sorted(self._word_indexes[family].may_hold(words))

    def _related(self, path: str, words: Sequence[str]) -> list[str]:
        """The files that code from `path` may have gone to: of its language, or of its name."""
        self._sort_files()
        return [
            *self._of_family(_family(path), words),
            *(p for p in self._by_stem.get(_stem(path), ()) if _family(p) != _family(path)),
        ]

    def nearby(self, citation: Citation, name: str) -> Iterator[SourceFile]:
        """The other files that have this text in them, or an opaque file's size. Nearest first."""
        paths = self._nearest_first(citation, name)
        return filter(None, (self._read_if_it_has(path, citation, name) for path in paths))

    def _nearest_first(
        self, citation: Citation, name: str, words: Sequence[str] = ()
    ) -> Iterator[str]:
        """The paths that `nearby` has to read, judging by their bytes or their size."""
        size, stem = citation.stamps.get("size"), _stem(citation.path)
        word = name.encode() if name.isascii() and not size else b""
        folders = tuple(citation.path[: at + 1] for at, c in enumerate(citation.path) if c == "/")
        waiting = [path for path in self._related(citation.path, words) if path != citation.path]
        for is_named_alike in (True, False):
            group = [path for path in waiting if (stem in path) == is_named_alike]
            for folder in (*reversed(folders), ""):
                near = [path for path in group if path.startswith(folder)]
                group = [path for path in group if not path.startswith(folder)] if near else group
                for at, path in enumerate(near):
                    if not at % 64:
                        deadline.require()
                    if self.tree.size(path) == size if size else self.tree.may_hold(path, word):
                        yield path

    def _read_if_it_has(self, path: str, citation: Citation, name: str) -> SourceFile | None:
        source = None if self.tree.is_left_out(path) else self.tree.read_if_possible(path)
        is_opaque = bool(citation.stamps.get("size"))
        return source if source and source.is_opaque == is_opaque and name in source.text else None

    def _moved_intact(self, citation: Citation, twin_files: set[str]) -> SourceFile | None:
        """A file of the same name and lines, as when its folder was moved. No other can be more alike."""
        self._sort_files()
        parts, like = citation.path.split("/")[::-1], citation.stamps.get("like")
        namesakes = [
            path
            for path in self._by_stem.get(_stem(citation.path), ())
            if _file_name(path) == parts[0] and hints.mark(path) not in twin_files
        ]
        namesakes.sort(key=lambda path: -len(os.path.commonprefix([parts, path.split("/")[::-1]])))
        sources = map(self.tree.read_if_possible, namesakes[:_MOST_NAMESAKES])
        return next((source for source in sources if source and source.sketch == like), None)

    def _copies(
        self, citation: Citation, words: Sequence[str] = (), identifiers: Collection[str] = ()
    ) -> tuple[list[Excerpt], bool]:
        """The same code in other files, and whether every file could be searched.

        Where they are known, its key `words` and its `identifiers` rule a file out by its bytes.
        """
        found: list[Excerpt] = []
        wanted, name = _key_words(citation), _spelt_name(citation)
        searches = list(map(_whole_word_search, words))
        spelt = [identifier.encode() for identifier in identifiers if identifier.isascii()]
        scanned = lexed = 0
        for path in self._nearest_first(citation, name, words):
            if scanned > _MOST_SCANNED or lexed > _MOST_LEXED:
                return found, False
            data = self.tree.peek(path) if words else None
            if data and not all(search(data) for search in searches):
                scanned += len(data)
            elif data and len(words) == len(wanted) and not all(map(data.__contains__, spelt)):
                # Counted as lexed: `follow` knows only the key words, and must get as far.
                scanned, lexed = scanned + len(data), lexed + len(data)
            elif source := self._read_if_it_has(path, citation, name):
                scanned += len(source.text)
                if wanted <= source.word_marks:
                    lexed += len(source.text)
                    found += locating.copies(source, citation)
        return found, True

    def _in_renamed_file(self, citation: Citation, twins: set[str]) -> tuple[Excerpt | None, bool]:
        """The cited code in the file that is most like its own, which has gone."""
        like, twin_files = citation.stamps.get("like", ""), {twin[:4] for twin in twins}
        intact = self._moved_intact(citation, twin_files) if like else None
        mentioning = self.nearby(citation, _spelt_name(citation)) if like else ()
        return self._in_likest(citation, [intact] if intact else mentioning)

    def _in_likest(
        self, citation: Citation, sources: Iterable[SourceFile]
    ) -> tuple[Excerpt | None, bool]:
        like, twins = citation.stamps.get("like", ""), _twins_of(citation)
        ranked, sketched, twin_files = [], 0, {twin[:4] for twin in twins}
        for source in sources:
            sketched += len(source.text)
            likeness = hints.rename_score(citation.path, like, source.path, source.sketch)
            if likeness and hints.mark(source.path) not in twin_files:
                ranked.append((likeness, source))
            if sketched > _MOST_SKETCHED:
                break
        if not ranked:
            return None, False
        likeness, source = max(ranked, key=lambda pair: pair[0])
        found, is_same = locating.locate(source, citation)
        if is_same and _UNLISTED_TWINS in twins and not self._is_unmistakable(citation, likeness):
            return None, False
        return found, is_same

    @staticmethod
    def _is_unmistakable(citation: Citation, likeness: float) -> bool:
        """Whether a file this alike cannot be one of the twins that were too many to list."""
        listed = citation.stamps["twins"].split(".")[:-1]
        namesakes = sum(twin[4:] == hints.mark(citation.symbol) for twin in listed)
        return namesakes < _MOST_TWINS and likeness >= hints.SURELY_RENAMED


def may_have_arrived(citation: Citation, source: SourceFile) -> bool:
    """Whether a search for lost code could end in this file. It looks at no other."""
    wanted, like = _key_words(citation), citation.stamps.get("like", "")
    return (
        _stem(citation.path) == _stem(source.path)
        or source.is_opaque
        or len(wanted - source.word_marks) <= (len(wanted) > 1)
        or hints.rename_score(citation.path, like, source.path, source.sketch) > 0
    )


def _has_own_name(found: Excerpt, citation: Citation, twins: set[str]) -> bool:
    is_shared = any(twin[4:] == hints.mark(citation.symbol) for twin in twins)
    return found.place.symbol == citation.symbol and not is_shared


def _likeliest(found: list[Excerpt], citation: Citation) -> list[Excerpt]:
    """Of several copies, those that kept the qualified name, and then the file's name."""
    found = [f for f in found if f.place.symbol == citation.symbol] or found
    return [f for f in found if _file_name(f.place.path) == _file_name(citation.path)] or found
