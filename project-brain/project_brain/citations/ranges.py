"""A range of lines: its fingerprints, and finding it again when the lines around it change."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice

from project_brain.base.text import digest_text
from project_brain.citations import hints
from project_brain.citations.citation import Citation
from project_brain.citations.excerpt import Excerpt, plain_lines
from project_brain.citations.languages import TEXT_SCHEME
from project_brain.citations.source_file import SourceFile
from project_brain.citations.syntax.tokens import fingerprint

OWN_LINES = "own"
_MOST_COPIES = 200
_MOST_OWN_LINES = 6
_OWN_LINE = re.compile(r"([0-9]{1,7}):([0-9a-f]{6})")


class Lines(Excerpt):
    """Compared as tokens, or as text if it holds no code or cuts through a token."""

    def __init__(self, source: SourceFile, first: int, last: int) -> None:
        super().__init__(source, lines=(first, last))
        self.first, self.last = first, last
        self.lines = source.lines[first - 1 : last]
        self.tokens = source.outline.code_on_lines(first, last) if source.outline else []

    @property
    def stamp(self) -> str:
        return digest_text("\n".join(self.lines))

    @property
    def scheme(self) -> str:
        outline = self.source.outline
        return outline.scheme if outline and self.tokens else TEXT_SCHEME

    def code(self) -> list[str]:
        return self.tokens or plain_lines(self.lines)

    def line_ranges(self) -> list[tuple[int, int]]:
        return [(self.first, self.last)]

    def matches(self, stamps: dict[str, str]) -> bool:
        outline = self.source.outline
        if outline and outline.scheme in stamps and not self.tokens:
            return False  # The same lines, but now inside a comment or a string.
        as_text = stamps.get(TEXT_SCHEME) == fingerprint(plain_lines(self.lines))
        return as_text or super().matches(stamps)

    def ends(self) -> list[str]:
        """Marks of the line before, the first, the last and the line after; blank ones aside."""
        lines, first, last = self.source.lines, self.first - 1, self.last - 1
        walks = (
            range(first - 1, -1, -1),
            range(first, last + 1),
            range(last, first - 1, -1),
            range(last + 1, len(lines)),
        )
        return [
            _line_mark(next((lines[i] for i in walk if lines[i].strip()), "")) for walk in walks
        ]

    def is_edit_of(self, citation: Citation) -> bool:
        """Whether the range was rewritten here, rather than that its neighbours closed up."""
        starts_alike = hints.marks_in(citation.stamps.get("ends", ""))[1:2] == self.ends()[1:2]
        return starts_alike or is_overwritten(self.source, citation, [])

    def stamps(self) -> dict[str, str]:
        stamps = super().stamps()
        sums = (_total(plain_lines(self.lines)), _total(self.tokens), len(self.tokens))
        stamps["span"] = ".".join(map(str, sums))
        stamps["ends"] = "".join(self.ends())
        same = copies(self.source, len(self.lines), stamps)
        if len(same) > 1:
            stamps["copies"] = f"{len(same)}.{len(_in_context(same, stamps))}"
        frames = _frames(self.source, len(self.lines), stamps, same)
        if frames:
            stamps["frames"] = str(frames)
        return {**stamps, OWN_LINES: self.own_lines()}

    def own_lines(self) -> str:
        """Offsets and marks of a few lines that the file has only here, or `-` if there are none."""
        marks = _content_marks(self.source)
        counts, marks = Counter(marks), marks[self.first - 1 : self.last]
        own = [f"{at}:{mark}" for at, mark in enumerate(marks) if mark and counts[mark] == 1]
        gaps = _MOST_OWN_LINES - 1
        spread = (own[(len(own) - 1) * n // gaps] for n in range(gaps + 1) if own)
        return ".".join(dict.fromkeys(spread)) or "-"


@lru_cache(maxsize=4)
def _content_marks(source: SourceFile) -> list[str]:
    """For each line a mark that ignores spacing. Empty for a line with no word in it."""
    lines = ("".join(line.split()).rstrip(",;") for line in source.lines)
    return [f"{hints.checksum(x) & 0xFFFFFF:06x}" if re.search(r"\w", x) else "" for x in lines]


def _line_mark(line: str) -> str:
    return hints.mark(line.strip(" \t"))


def _total(units: list[str]) -> int:
    return sum(map(hints.checksum, units)) & 0xFFFF


def _numbers(stamp: str, count: int) -> list[int]:
    parts = stamp.split(".")
    is_sound = len(parts) == count and len(stamp) < 40 and all(map(str.isdecimal, parts))
    return [int(part) for part in parts] if is_sound else []


def _windows(units: list[str], length: int, total: int) -> Iterator[int]:
    """The starts of the runs of `length` units that have this total."""
    sums = [0, *accumulate(map(hints.checksum, units))]
    starts = range(len(units) - length + 1)
    return (at for at in starts if (sums[at + length] - sums[at]) & 0xFFFF == total)


def copies(source: SourceFile, length: int, stamps: dict[str, str]) -> list[Lines]:
    """Every place in the file that holds the pinned range, which was `length` lines long."""
    span = _numbers(stamps.get("span", ""), 3)
    if not span or length < 1:
        return []
    line_total, token_total, token_count = span
    starts = islice(_windows(plain_lines(source.lines), length, line_total), _MOST_COPIES)
    found = [Lines(source, at + 1, at + length) for at in starts]
    found = [lines for lines in found if lines.matches(stamps)]
    if token_count and source.outline and source.outline.scheme in stamps:
        code, firsts, lasts = source.outline.code_by_line
        runs = _windows(code, token_count, token_total)
        places = ((firsts[at], lasts[at + token_count - 1]) for at in runs)
        for first, last in islice(places, _MOST_COPIES * 10):
            if not any(known.first <= first and last <= known.last for known in found):
                lines = Lines(source, first, last)
                found += [lines] if lines.matches(stamps) and len(found) < _MOST_COPIES else []
    return found


def _in_context(found: list[Lines], stamps: dict[str, str]) -> list[Lines]:
    around = hints.marks_in(stamps.get("ends", ""))[::3]
    return [lines for lines in found if lines.ends()[::3] == around]


def _frames(source: SourceFile, length: int, stamps: dict[str, str], same: list[Lines]) -> int:
    """How many places have the range's two neighbours, and something else between them."""
    around = hints.marks_in(stamps.get("ends", ""))[::3]
    if len(around) != 2:
        return 0
    numbers, marks = _marked_lines(source)
    belows = [at for at, mark in enumerate(marks) if mark == around[1]]
    aboves = [at for at, mark in enumerate(marks) if mark == around[0]]
    taken = [_reach(lines, numbers, aboves, belows) for lines in same]
    count = 0
    for start in aboves:
        following = bisect_left(belows, start + 1)
        stop = belows[following] - 1 if following < len(belows) else start
        if 0 < stop - start <= 2 * length + 3:
            count += not any(start < below - 1 and above < stop for above, below in taken)
    return count


def _reach(
    lines: Lines, numbers: list[int], aboves: list[int], belows: list[int]
) -> tuple[int, int]:
    """A copy's neighbours, as indexes of marks. Beside one old neighbour, it reaches to the other.

    What lies between was then inserted, and does not stand in its place.
    """
    above, below = bisect_left(numbers, lines.first), bisect_left(numbers, lines.last + 1) + 1
    if above in aboves:
        return above, next((at for at in belows if at >= below), below)
    if below in belows:
        return next((at for at in reversed(aboves) if at <= above), above), below
    return above, below


def _marked_lines(source: SourceFile) -> tuple[list[int], list[str]]:
    """The numbers of the lines that are not blank, and their marks between those of the edges."""
    numbers = [number for number, line in enumerate(source.lines, 1) if line.strip()]
    edge = _line_mark("")
    return numbers, [edge, *(_line_mark(source.lines[number - 1]) for number in numbers), edge]


def is_overwritten(source: SourceFile, citation: Citation, same: list[Lines]) -> bool:
    """Whether other lines stand where the range stood. Then a copy elsewhere proves nothing."""
    assert citation.lines
    first, last = citation.lines
    (had,) = _numbers(citation.stamps.get("frames", ""), 1) or (0,)
    return _frames(source, last - first + 1, citation.stamps, same) > had


def unchanged(source: SourceFile, citation: Citation) -> Lines | None:
    """The pinned range, wherever it now is in this file. A copy of it must not stand in for it."""
    assert citation.lines
    first, last = citation.lines
    stamps = citation.stamps
    if "span" not in stamps:
        in_place = at_same_lines(source, citation)
        return in_place if in_place and in_place.matches(stamps) else None
    found = copies(source, last - first + 1, stamps)
    found = [lines for lines in found if not _has_grown(lines, stamps, last - first + 1)]
    in_context = _in_context(found, stamps)
    had, had_in_context = _numbers(stamps.get("copies", ""), 2) or (1, 1)
    if len(in_context) >= had_in_context and had_in_context < _MOST_COPIES:
        found = in_context
    elif len(found) < had or had >= _MOST_COPIES or is_overwritten(source, citation, found):
        return None
    elif not in_context and _has_closed_up(source, stamps):
        # Whole declarations may move. Statements that have left their place mean something else.
        found = [lines for lines in found if not lines.enclosing_function()]
    return min(found, key=lambda lines: abs(lines.first - first), default=None)


def _has_closed_up(source: SourceFile, stamps: dict[str, str]) -> bool:
    """Whether the range's two neighbours now stand together."""
    _, marks = _marked_lines(source)
    return hints.marks_in(stamps.get("ends", ""))[::3] in map(list, zip(marks, marks[1:]))


def _has_grown(lines: Lines, stamps: dict[str, str], length: int) -> bool:
    """Whether there is now code in, or in place of, comments that opened or closed the range."""
    ends, now, source = hints.marks_in(stamps.get("ends", "")), lines.ends(), lines.source
    if len(ends) != 4 or not source.outline or ends[1:3] == now[1:3]:
        return False
    numbers, marks = _marked_lines(source)
    lost = length - (lines.last - lines.first + 1)
    for number, above, own, below in zip(numbers, marks, marks[1:], marks[2:]):
        if number < lines.first and above == ends[0] and now[1] != ends[1]:
            first, last, is_kept = number, lines.first - 1, own == ends[1]
        elif number > lines.last and below == ends[3] and now[2] != ends[2]:
            first, last, is_kept = lines.last + 1, number, own == ends[2]
        else:
            continue
        room = 2 * length + 3 if is_kept else lost
        if last - first < room and source.outline.code_on_lines(first, last):
            return True
    return False


def at_same_lines(source: SourceFile, citation: Citation) -> Lines | None:
    assert citation.lines
    first, last = citation.lines
    return Lines(source, first, last) if 1 <= first <= last <= len(source.lines) else None


def rewritten(source: SourceFile, citation: Citation) -> Lines | None:
    """What stands in the place of a range that changed, by its own lines, ends and neighbours."""
    assert citation.lines
    first, last = citation.lines
    ends = hints.marks_in(citation.stamps.get("ends", ""))
    if len(ends) != 4:
        return at_same_lines(source, citation)
    numbers, marks = _marked_lines(source)
    starts = _votes(marks, ends[0], ends[1])
    stops = _votes(marks, ends[2], ends[3])
    numbers += [len(source.lines) + 1]
    pairs = _best_pairs(starts, stops, numbers, first, last)
    framed = [(numbers[start], numbers[stop - 1]) for start, stop in pairs if stop > start]
    length = last - first
    own = _OWN_LINE.findall(citation.stamps.get(OWN_LINES, ""))
    kept = _surviving(source, own, first, length)
    # A frame that only one place has outweighs a stray line, which may have been moved out of it.
    is_certain = len(pairs) == len(framed) == 1 and (
        all(framed[0][0] <= line <= framed[0][1] for _, line in kept)
        or (2 * len(kept) < len(own) and starts[pairs[0][0]] + stops[pairs[0][1]] > 2)
    )
    if kept and not is_certain:
        (offset, top), (last_offset, bottom) = kept[0], kept[-1]
        above = {numbers[gap]: n for gap, n in starts.items() if numbers[gap] <= top}
        below = {
            numbers[gap - 1]: n for gap, n in stops.items() if gap and numbers[gap - 1] >= bottom
        }
        first = _nearest_end(above, top - offset, length)
        last = _nearest_end(below, bottom + length - last_offset, length)
        return Lines(source, max(1, first), min(max(last, bottom), len(source.lines)))
    if pairs:
        start, stop = pairs[0]
        # If it ends or starts as its neighbour does, that neighbour fits its frame once it is gone.
        is_in_series = not kept and (ends[0] == ends[2] or ends[1] == ends[3])
        is_lookalike = own and (
            is_in_series or (pairs[1:] and not is_overwritten(source, citation, []))
        )
        return Lines(source, *framed[0]) if stop > start and not is_lookalike else None
    if starts or stops:
        guesses = [(votes, numbers[gap]) for gap, votes in starts.items()]
        guesses += [(votes, numbers[gap - 1] - length) for gap, votes in stops.items()]
        first = max(1, max(guesses, key=lambda guess: (guess[0], -abs(guess[1] - first)))[1])
    last = min(first + length, len(source.lines))
    return Lines(source, first, last) if first <= last else None


def with_own_lines(citation: Citation, pinned: Excerpt | None) -> Citation:
    """The citation with the stamp that 0.2.0 did not store, taken from the code that it pinned."""
    if not isinstance(pinned, Lines):
        return citation
    stamps = {**citation.stamps, OWN_LINES: pinned.own_lines()}
    return Citation(citation.path, lines=citation.lines, stamps=stamps)


def _surviving(
    source: SourceFile, own: list[tuple[str, str]], first: int, length: int
) -> list[tuple[int, int]]:
    """The old offset and the present number of the most own lines that still stand together."""
    offsets = {mark: min(int(offset), length) for offset, mark in own}
    marks = enumerate(_content_marks(source) if own else (), 1)
    found = [(offsets[mark], number) for number, mark in marks if mark in offsets][:_MOST_COPIES]
    runs = []
    for at, start in enumerate(found):
        runs.append([start])
        for offset, number in found[at + 1 :]:
            if offset > runs[-1][-1][0] and number - start[1] <= 3 * length + 50:
                runs[-1].append((offset, number))
    return min(
        runs,
        key=lambda run: (-len(run), run[-1][1] - run[0][1], abs(run[0][1] - first)),
        default=[],
    )


def _nearest_end(votes: dict[int, int], expected: int, length: int) -> int:
    """The line near the `expected` one at which the range most likely starts or stops."""
    pull = max(4, length // 2)  # How many lines away a vote still counts.
    return min(
        [expected, *votes], key=lambda line: abs(line - expected) - pull * votes.get(line, 0)
    )


def _votes(marks: list[str], above: str, below: str) -> dict[int, int]:
    """For each gap between lines, how many of its two sides are as they were."""
    votes = (
        (gap, (marks[gap] == above) + (marks[gap + 1] == below)) for gap in range(len(marks) - 1)
    )
    return {gap: count for gap, count in votes if count}


def _best_pairs(
    starts: dict[int, int], stops: dict[int, int], numbers: list[int], first: int, last: int
) -> list[tuple[int, int]]:
    """The best supported starts and stops, with the likest in length and place first."""
    length, ordered = last - first + 1, sorted(stops)
    ranked = []
    for start in sorted(starts, key=lambda gap: (-starts[gap], abs(numbers[gap] - first)))[:50]:
        following = bisect_left(ordered, start)
        for stop in ordered[following : following + 3 * length + 50]:
            found_length = numbers[stop - 1] - numbers[start] + 1 if stop > start else 0
            if found_length <= 3 * length + 50:
                distance = 2 * abs(found_length - length) + abs(numbers[start] - first)
                ranked.append((-starts[start] - stops[stop], distance, start, stop))
    ranked.sort()
    return [(start, stop) for votes, _, start, stop in ranked if votes == ranked[0][0]]
