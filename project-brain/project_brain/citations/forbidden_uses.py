"""Find the uses of forbidden code in a file, and tell the spared ones from new ones with no history."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from project_brain.base import deadline
from project_brain.citations import hints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence

    from project_brain.citations.source_file import SourceFile

# Comparisons are whole tokens, so that `== null` is not found in `=== null`.
_TOKEN = re.compile(r"\w+|[=!]==?|[<>]=|=>|&&|\|\||,(?!\s*[)\]}])|\\(?!\n)|[^\s,\\]")
_WORD = re.compile(r"\w+")
_CONTEXT_WORDS = 3
_NOTHING = hints.mark("")
_MOST_COMPARED = 250_000  # Pairs of uses. Beyond that, those that are left go by their number.


def tokens(code: str) -> list[str]:
    """Spacing, the style of quotes and trailing commas do not count."""
    return _TOKEN.findall(code.replace("'", '"'))


def rule_mark(forbid: str) -> str:
    return f"{hints.checksum(' '.join(tokens(forbid))):08x}"


def key_word(forbid: str) -> str:
    """What a file must hold as written, for any use to be in it."""
    return max(_WORD.findall(forbid), key=len, default="")


def ignores_case(path: str) -> bool:
    return path.lower().endswith(".sql")


class Use:
    """`marks` are of its declaration, the words before it, those after it, and the rest of its line."""

    def __init__(self, path: str, line: int, marks: Sequence[str], like: str) -> None:
        self.path = path
        self.line = line  # 0 for one that was read from a note.
        self.marks = tuple(marks)
        self.like = like  # A sketch of its file, which no formatter changes.


def uses_in(source: SourceFile, forbid: str) -> list[Use]:
    fold: Callable[[str], str] = _lower if ignores_case(source.path) else str
    wanted, whole = tokens(fold(forbid)), fold(source.text)
    if not wanted or not all(word in whole for word in _WORD.findall(fold(forbid))):
        return []
    from project_brain.citations import comments, forbid_forms

    code = fold(comments.blanked(source)).replace("'", '"')
    in_code = _spans(code, wanted)
    uses = _described(source, code, in_code)
    if forbid_forms.is_comment_marker(forbid):
        whole = whole.replace("'", '"')
        uses += _described(source, whole, sorted({*_spans(whole, wanted)} - {*in_code}))
    return uses


def _spans(code: str, wanted: list[str]) -> list[tuple[int, int]]:
    found = list(_TOKEN.finditer(code))
    texts, spans = [token[0] for token in found], [(0, 0)]
    for at, text in enumerate(texts):
        is_use = text == wanted[0] and texts[at : at + len(wanted)] == wanted
        if is_use and found[at].start() >= spans[-1][1]:
            spans.append((found[at].start(), found[at + len(wanted) - 1].end()))
    return spans[1:]


def _lower(text: str) -> str:
    return text.replace("\u0130", "i").lower()  # The one letter whose lower case is longer.


def _described(source: SourceFile, code: str, spans: list[tuple[int, int]]) -> list[Use]:
    if not spans:
        return []
    found = list(_WORD.finditer(code))
    words, starts = [word[0] for word in found], [word.start() for word in found]
    like = hints.sketch("\n".join(map("-".join, zip(["", *words], words))))
    line_starts = [0, *accumulate(len(line) + 1 for line in code.split("\n"))]
    holders = [""] * (len(line_starts) + 1)
    for declared in source.outline.declarations if source.outline else ():
        first, last = declared.first_line, declared.last_line
        holders[first : last + 1] = [declared.name] * (last + 1 - first)
    uses = []
    for start, end in spans:
        line = bisect_right(line_starts, start)
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        opens, closes = (bisect_left(starts, at) for at in line_starts[line - 1 : line + 1])
        around = (
            [holders[line]],
            words[max(0, first - _CONTEXT_WORDS) : first],
            words[last : last + _CONTEXT_WORDS],
            words[max(opens, first - 20) : first] + words[last : min(closes, last + 20)],
        )
        uses.append(Use(source.path, line, [hints.mark(" ".join(w)) for w in around], like))
    return uses


def hidden(path: str) -> str:
    """What stands for the name of a file that may never be committed."""
    return f"?{hints.checksum(path):08x}"


def stored(forbid: str, uses: Iterable[Use], untracked: Collection[str] = ()) -> list[str]:
    """Entries for a note's header, one for each file: `path @ rule=… like=… uses=….…`."""
    by_file: dict[tuple[str, str], list[str]] = {}
    for use in uses:
        path = hidden(use.path) if use.path in untracked else use.path
        by_file.setdefault((path, use.like), []).append("".join(use.marks))
    return [
        f"{path} @ rule={rule_mark(forbid)} like={like} uses={'.'.join(marks)}"
        for (path, like), marks in sorted(by_file.items())
    ]


def read(forbid: str, entries: Iterable[str]) -> list[Use]:
    """The uses that these entries spare from this rule."""
    rule = rule_mark(forbid)
    uses: list[Use] = []
    for entry in entries:
        path, _, tail = entry.rpartition(" @ ")
        stamps = dict(stamp.partition("=")[::2] for stamp in tail.split())
        if stamps.get("rule") == rule:
            marks = (hints.marks_in(use) for use in stamps.get("uses", "").split("."))
            uses += [Use(path, 0, m, stamps.get("like", "")) for m in marks if len(m) == 4]
    return uses


def _evidence(use: Use, spared: Use) -> int:
    return sum(mark == other != _NOTHING for mark, other in zip(use.marks, spared.marks))


def _in_place(use: Use, spared: Use) -> float:
    """A use may be edited and moved within its declaration, or keep its words under a new name."""
    same = sum(mark == other for mark, other in zip(use.marks, spared.marks))
    return same if use.marks[0] == spared.marks[0] or _evidence(use, spared) else 0


def _pair_off(
    uses: list[Use], spared: list[Use], fit: Callable[[Use, Use], float]
) -> tuple[list[Use], list[Use]]:
    """What is left of each list when the best fits have been paired. A spared use excuses one."""
    if len(uses) * len(spared) > _MOST_COMPARED:
        return uses[len(spared) :], spared[len(uses) :]
    fits = [(-fit(use, old), a, b) for a, use in enumerate(uses) for b, old in enumerate(spared)]
    new, vacant = dict(enumerate(uses)), dict(enumerate(spared))
    for score, a, b in sorted(fits):
        if score and a in new and b in vacant:
            del new[a], vacant[b]
    return [*new.values()], [*vacant.values()]


def _without_exact(
    uses: list[Use], spared: list[Use], key: Callable[[Use], object]
) -> tuple[list[Use], list[Use]]:
    waiting: dict[object, list[Use]] = {}
    for old in spared:
        waiting.setdefault(key(old), []).append(old)
    new = [use for use in uses if not (waiting.get(key(use)) and waiting[key(use)].pop())]
    return new, [old for left in waiting.values() for old in left]


def unspared(
    paths: Iterable[str],
    spared: list[Use],
    uses_at: Callable[[str], list[Use] | None],
    is_on_disk: Callable[[str], bool],
) -> list[Use]:
    """The new uses in these files. `uses_at` gives None where there is no file."""
    by_file: dict[str, list[Use]] = {}
    for old in spared:
        by_file.setdefault(old.path, []).append(old)
    missing: set[str] = set()

    def left_in(path: str) -> tuple[list[Use], list[Use]]:
        deadline.require()
        uses = uses_at(path)
        if uses is None:
            missing.add(path)
        left = _without_exact(uses or [], by_file.pop(path, []), lambda use: use.marks)
        return _pair_off(*left, _in_place)

    def carried(use: Use, old: Use) -> float:
        """Its file was renamed, or its code moved and took its surroundings along."""
        evidence = _evidence(use, old)
        if old.path not in missing:
            return evidence if evidence > 1 else 0
        return evidence + hints.rename_score(old.path, old.like, use.path, use.like)

    left = [left_in(path) for path in dict.fromkeys(paths)]
    new = [use for uses, _ in left for use in uses]
    if not new:
        return []
    # Only the files that a use could have come from are lexed.
    marks = {mark for use in new for mark in enumerate(use.marks) if mark[1] != _NOTHING}
    origins = [
        path
        for path, olds in by_file.items()
        if any(len(marks.intersection(enumerate(old.marks))) > 1 for old in olds)
        or not is_on_disk(path)
    ]
    vacant = [old for _, olds in (*left, *map(left_in, origins)) for old in olds]
    # After a folder is moved there may be thousands, and these need no comparing.
    return _pair_off(*_without_exact(new, vacant, lambda use: (use.marks, use.like)), carried)[0]
