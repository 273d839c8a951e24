"""Times, kept as UTC text (`2026-12-25T10:04:11Z`) so that they sort as strings."""

from __future__ import annotations

import time

MONTHS = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
]  # fmt: skip


def now() -> str:
    return from_seconds(time.time())


def from_seconds(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def to_seconds(moment: str) -> float:
    from datetime import datetime

    return datetime.fromisoformat(moment.replace("Z", "+00:00")).timestamp()


def is_whole_day(moment: str) -> bool:
    """A date that was written with no time is kept as midnight, and is the same day everywhere."""
    return moment.endswith("T00:00:00Z")


def day(moment: str) -> str:
    """The date to show: the reader's own."""
    return moment[:10] if is_whole_day(moment) else minute(moment)[:10]


def minute(moment: str) -> str:
    """The local date and time, as `2026-12-25 11:04`."""
    if time.timezone or time.altzone:
        try:
            return time.strftime("%Y-%m-%d %H:%M", time.localtime(to_seconds(moment)))
        except (ValueError, OverflowError, OSError):
            pass  # No time, or one that the system's calendar does not reach.
    return moment[:16].replace("T", " ")


def from_local(moment: str) -> str:
    """The moment at which local clocks show this date and time."""
    from datetime import datetime

    try:
        local = datetime.fromisoformat(moment[:19])
        return from_seconds(local.timestamp()) if local.year > 1970 else local.isoformat() + "Z"
    except (ValueError, OverflowError, OSError):
        return moment


def age_in_days(moment: str) -> float:
    return (time.time() - to_seconds(moment)) / 86400


def parse(text: str, local: bool = False) -> str | None:
    """Read a date as people write it. None if it is no date, or could be two (01/02/2024).

    A time with no zone is in UTC, unless `local`.
    """
    import datetime

    text = text.strip().strip("[]")
    if text[4::3] != "--T::Z" or len(text) != 20:  # Not as we write it.
        return _typed(text, local)
    try:
        return datetime.datetime.fromisoformat(text[:-1]).isoformat() + "Z"
    except ValueError:
        return None


def _typed(text: str, local: bool) -> str | None:
    import re
    from datetime import datetime, timedelta

    match = re.match(
        r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)"
        r"(?:[Tt ]+(\d\d?):(\d\d)(?::(\d\d))?(?:[.,]\d+)? ?(?:([-+])(\d\d):?(\d\d)?)?)?",
        text,
    )
    try:
        if match:
            year, month, day, hour, minute, second = (int(n or 0) for n in match.groups()[:6])
            moment = datetime(year, month, day, hour, minute, second)
            if match[7]:
                offset = timedelta(hours=int(match[8]), minutes=int(match[9] or 0))
                moment += -offset if match[7] == "+" else offset
            elif local and match[4] and not re.match("(?i)z|utc|gmt", text[match.end() :]):
                exact = from_local(moment.isoformat() + "Z")
                is_misleading = is_whole_day(exact) and exact[:10] != moment.isoformat()[:10]
                return exact[:-2] + "1Z" if is_misleading else exact
        else:
            moment = datetime(*_spelt_out(re.findall(r"[a-z]+|\d+", text.lower()[:80])))
    except (ValueError, OverflowError):
        return None
    return moment.isoformat() + "Z"


def _spelt_out(words: list[str]) -> tuple[int, int, int]:
    numbers = [word for word in words if word.isdigit()]
    if len(words) == len(numbers) == 1 and len(words[0]) == 8:
        return int(words[0][:4]), int(words[0][4:6]), int(words[0][6:])
    years = [int(number) for number in numbers if len(number) == 4]
    small = [int(number) for number in numbers if len(number) <= 2]
    months = [
        number
        for number, name in enumerate(MONTHS, 1)
        for word in words
        if len(word) >= 3 and name.startswith(word)
    ]
    if years and months and small:
        return years[0], months[0], small[0]
    if years and len(small) >= 2 and (max(small[:2]) > 12 or small[0] == small[1]):
        return years[0], min(small[:2]), max(small[:2])
    raise ValueError("not an unambiguous date")
