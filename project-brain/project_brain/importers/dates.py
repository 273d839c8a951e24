"""Find a date in a line. The other dates in the import decide how 01/02/2024 is read."""

from __future__ import annotations

import re
from collections.abc import Iterable

from project_brain.base import clock
from project_brain.importers.translations import MONTHS

_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in clock.MONTHS) + r"|sept)\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_TIME = r"(?:[T ]+\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z| ?[-+]\d\d:?\d\d)?)?"
_NUMERIC = r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)"
_WHOLE = re.compile(
    rf"(?<![\d.])(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}|{_NUMERIC}"
    r"|(?P<spaced>\d{4}(?:_\d\d_\d\d|\.? \d\d\.? \d\d|\. \d\d?\. \d\d?"
    r"| ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]))"
    rf"|{_DAY}[- /]*(?:of )?{_MONTH}[-, /]*(?:\d{{4}}|(?P<short>\d\d))"
    rf"|\b{_MONTH}[- ]*{_DAY}(?P<clock> \d\d:\d\d:\d\d(?: [a-z]{{3,4}})?)?[-, ]+\d{{4}}"
    rf"|\d{{4}}[-, ]+{_MONTH}[- ]*{_DAY}"
    r"|(?P<packed>(?:19|20)\d\d[01]\d[0-3]\d)(?:T?\d{4}(?:\d\d)?Z?)?)(?!\d|\.\d)",
    re.I,
)
_FOREIGN_MONTH = re.compile(
    rf"(?i)(?<=\d)(?:\.|er|º)? (?:de )?(?:({')|('.join(MONTHS)}))[^\W\d]{{0,9}}[.,]? (?:del? )?(?=\d{{4}})"
)
_MONTH_ONLY = re.compile(rf"(\b{_MONTH},? \d{{4}})\b|(?<![\d/.-])(\d{{4}}[-/]\d\d)(?![\d/-])", re.I)
_LOOKALIKES = str.maketrans("\u2010\u2011\u2012\u2013\u2212\xa0\u202f", "-----  ")


def span(text: str) -> tuple[int, int] | None:
    """Where the first whole date is."""
    match = _WHOLE.search(text.translate(_LOOKALIKES))
    return match.span() if match else None


def removed(text: str) -> str:
    """The text without its whole dates."""
    return _WHOLE.sub("", text)


def is_all_of(line: str) -> bool:
    """Whether the line is a date and nothing else."""
    bare = line.strip(" *_>()")
    return span(bare[:60]) == (0, len(bare))


def is_ambiguous(text: str) -> bool:
    """Whether an order would give this text a date."""
    return read(text) is None and read(text, "dmy") is not None


def order_in(texts: Iterable[str]) -> str:
    """`dmy` or `mdy`, if the dates that can be read only one way all agree."""
    seen = set()
    for text in texts:
        for match in re.finditer(rf"(?<![\d./-]){_NUMERIC}(?![\d/-])", text):
            first, second = int(match["first"]), int(match["second"])
            if match["mark"] != "." and 0 < min(first, second) <= 12 < max(first, second) <= 31:
                seen.add("dmy" if first > 12 else "mdy")
    return seen.pop() if len(seen) == 1 else ""


def read(text: str, order: str = "") -> str | None:
    """The first date in the text. A month with no day is its first day."""
    text = text[:400].translate(_LOOKALIKES)
    text = _FOREIGN_MONTH.sub(lambda month: f" {clock.MONTHS[(month.lastindex or 1) - 1]} ", text)
    match = _WHOLE.search(text)
    if match is None:
        month = _MONTH_ONLY.search(text)
        return clock.parse(f"1 {month[1]}" if month[1] else f"{month[2]}-01") if month else None
    if match["mark"]:
        return _numeric(match, order)
    if match["short"]:
        return clock.parse(f"{match[0][:-2]} {_full_year(match['short'])}")
    if match["spaced"]:
        return clock.parse("-".join(re.findall(r"\d+", match[0])))
    return clock.parse(match["packed"] or match[0].replace(match["clock"] or " ", " "))


def _numeric(match: re.Match[str], order: str) -> str | None:
    day, month = int(match["first"]), int(match["second"])
    if match["mark"] == ".":
        order = order or "dmy"  # Nobody who writes dots puts the month first.
    if max(day, month) > 12:
        day, month = max(day, month), min(day, month)
    elif order == "mdy":
        day, month = month, day
    elif not order and day != month:
        return None
    return clock.parse(f"{_full_year(match['year'])}-{month}-{day}")


def _full_year(digits: str) -> str:
    return digits if len(digits) == 4 else ("19" if digits >= "70" else "20") + digits
