"""The days that a query names: `2026-12-25`, `25 December`, `in May 2026`, `last week`."""

from __future__ import annotations

import re
from datetime import date, timedelta

from project_brain.base.clock import MONTHS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_NAMES = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_MONTH = rf"(?P<month>{_NAMES})\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
# The most exact first. A month alone needs its preposition, since `may` and `march` are words too.
_FORMS = (
    rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
    rf"{_DAY} (?:of )?{_MONTH},? ?{_YEAR}",
    rf"{_MONTH} {_DAY},? ?{_YEAR}",
    rf"{_MONTH},? (?:of )?{_YEAR}",
    rf"{_YEAR}-(?P<month>\d\d)\b",
    rf"{_DAY} (?:of )?{_MONTH}",
    rf"{_MONTH} {_DAY}",
    rf"(?:in|of|during|from|last|early|late|mid)[ -]{_MONTH}",
    rf"(?:in|of|during|from|spring|summer|autumn|fall|winter) {_YEAR}",
)
# How many days back each starts and ends.
_RELATIVE = {
    "today": (0, 0), "yesterday": (1, 1), "this week": (6, 0), "last week": (13, 1),
    "this month": (30, 0), "last month": (61, 1),
}  # fmt: skip
_MOST_YEARS = 20


def periods(text: str, years: range) -> list[tuple[date, date]]:
    """Each period's first and last day. A date with no year means that day in any of `years`."""
    text = " ".join(text.lower().split())
    for form in _FORMS:
        match = re.search(r"\b" + form, text)
        if match:
            found = match.groupdict()
            named = [int(found["year"])] if "year" in found else years[-_MOST_YEARS:]
            return _in_years(named, _month(found.get("month", "0")), int(found.get("day", 0)))
    today = date.today()
    return [
        (today - timedelta(start), today - timedelta(end))
        for words, (start, end) in _RELATIVE.items()
        if words in text
    ]


def _month(text: str) -> int:
    return int(text) if text.isdigit() else [name[:3] for name in MONTHS].index(text[:3]) + 1


def _in_years(years: Iterable[int], month: int, day: int) -> list[tuple[date, date]]:
    found = []
    for year in years:
        try:
            first = date(year, month or 1, day or 1)
            following = date(year + (month in (0, 12)), month % 12 + 1 if month else 1, 1)
        except ValueError:
            continue  # Not in the calendar, so a version or a number.
        found.append((first, first if day else following - timedelta(1)))
    return found
