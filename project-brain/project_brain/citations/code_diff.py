"""How two versions of cited code differ, with comments, docstrings and blank lines left out."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from os.path import commonprefix

from project_brain.base.secrets import redact_within
from project_brain.base.text import plural
from project_brain.citations import statements
from project_brain.citations.excerpt import Excerpt
from project_brain.citations.statements import Clause

_MOST_COMPARED = 2000  # Lines: difflib is quadratic at worst.
_SHORT_LINES = 6
_SHORT_WIDTH = 110


class CodeDiff:
    """`text` is a unified diff, numbered as in the files, with credentials redacted.

    Diffs quote uncommitted code, and end up in the saved brief, the viewer and CI logs.
    """

    def __init__(self, old: Excerpt, new: Excerpt | None) -> None:
        self._old, self._new = old, new
        self._changed: list[tuple[str, int, str]] = []  # The sign, number and text of each line.
        is_binary = old.source.is_binary or (new and new.source.is_binary)
        self.text = "Binary files differ" if is_binary else self._compare(statements.code_lines)
        # In text of no known language a comment counts, and may be all that changed.
        self.text = self.text or self._compare(_all_lines)

    def _compare(self, numbers_of: Callable[[Excerpt], list[int]]) -> str:
        before, after = (_numbered(side, numbers_of) for side in (self._old, self._new))
        texts = [[line for _, line in side] for side in (before, after)]
        skipped = max(0, len(commonprefix(texts)) - 1)
        before, after = (side[skipped : skipped + _MOST_COMPARED] for side in (before, after))
        matcher = SequenceMatcher(None, [row[1] for row in before], [row[1] for row in after])
        if before == after:
            return ""
        # Compared as they are, so that a changed credential still shows as a changed line.
        before, after = _redacted(self._old, before), _redacted(self._new, after)
        rows: list[tuple[str, int, str]] = []
        for group in matcher.get_grouped_opcodes(1):
            old_span = _hunk_span(before, group[0][1], group[-1][2])
            rows.append(
                ("@", 0, f"@ -{old_span} +{_hunk_span(after, group[0][3], group[-1][4])} @@")
            )
            for operation, a_start, a_stop, b_start, b_stop in group:
                sign = " " if operation == "equal" else "-"
                rows += [(sign, *line) for line in before[a_start:a_stop]]
                rows += [("+", *line) for line in after[b_start:b_stop] if operation != "equal"]
        self._changed = [row for row in rows if row[0] in "+-" and row[2].strip()]
        return "\n".join(sign + line for sign, _, line in rows)

    def short(self, *ranks: tuple[Iterable[Clause], Iterable[Clause]]) -> list[str]:
        """A few changed lines. Each rank has old and new statements, those that matter most first."""
        tiers = [{*_lines("-", self._old, old), *_lines("+", self._new, new)} for old, new in ranks]

        def rank(at: int) -> int:
            return next(
                (n for n, tier in enumerate(tiers) if self._changed[at][:2] in tier), len(tiers)
            )

        # The two sides take turns, so that a long removal cannot push out what replaced it.
        turns: Counter[tuple[int, str]] = Counter()
        order = []
        for at, (sign, _, _) in enumerate(self._changed):
            turns[rank(at), sign] += 1
            order.append((rank(at), turns[rank(at), sign], at))
        order = [row for row in order if row[0] < len(tiers)] or order
        shown = [self._changed[at] for at in sorted(at for *_, at in sorted(order)[:_SHORT_LINES])]
        # Only the shared indentation goes, since a change of indentation may be all there is to see.
        texts = [text.expandtabs(4).rstrip() for _, _, text in shown]
        margin = min((len(text) - len(text.lstrip()) for text in texts), default=0)
        lines = [f"{row[0]} {text[margin:]}"[:_SHORT_WIDTH] for row, text in zip(shown, texts)]
        left = len(self._changed) - len(shown)
        return lines + ([f"… {plural(left, 'more line')}"] if left else [])


def _all_lines(excerpt: Excerpt) -> list[int]:
    return sorted({n for first, last in excerpt.line_ranges() for n in range(first, last + 1)})


def _numbered(
    excerpt: Excerpt | None, numbers_of: Callable[[Excerpt], list[int]]
) -> list[tuple[int, str]]:
    if excerpt is None:
        return []
    numbers = _all_lines(excerpt) if excerpt.source.is_opaque else numbers_of(excerpt)
    return [(number, excerpt.source.lines[number - 1]) for number in numbers]


def _redacted(excerpt: Excerpt | None, rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Judged in their file, since a diff may show only the middle of a key."""
    if excerpt is None or not rows:
        return []
    starts, first, last = statements.line_starts(excerpt), min(rows)[0], max(rows)[0]
    lines = redact_within(excerpt.source.text, starts[first - 1], starts[last] - 1).split("\n")
    return [(number, lines[number - first]) for number, _ in rows]


def _lines(sign: str, excerpt: Excerpt | None, found: Iterable[Clause]) -> set[tuple[str, int]]:
    starts = statements.line_starts(excerpt) if excerpt else []
    return {
        (sign, number)
        for each in found
        for number in range(
            bisect_right(starts, each.start), bisect_right(starts, each.end - 1) + 1
        )
    }


def _hunk_span(lines: list[tuple[int, str]], start: int, stop: int) -> str:
    return f"{lines[start][0] if start < len(lines) else 0},{stop - start}"
