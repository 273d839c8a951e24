"""The filters that `list`, `search` and `recall` share."""

from __future__ import annotations

import time

from project_brain.base import clock
from project_brain.base.errors import WrongCall, not_one_of
from project_brain.base.text import fold
from project_brain.index.condition import Filter
from project_brain.index.database import marks
from project_brain.markdown.fields import as_words
from project_brain.notes.kinds import KINDS, WORK_STATUSES, is_live

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from project_brain.index.catalog import Catalog


def from_arguments(catalog: Catalog, wanted: Mapping[str, Any]) -> Filter:
    """The filter for `type`, `status`, `tag`, `area`, `branch` and `since`.

    `without` lists files and folders to leave out.
    """
    clauses = ["notes.kind != 'manifest'"] if catalog.brain.is_personal else []
    # A forgotten handoff leaves a stand-in of its own kind.
    clauses.append("""NOT (notes.kind IN ('handoff', 'merge') AND instr(header, '"forgot":'))""")
    parameters: list[object] = []
    statuses = [status for kind in KINDS.values() for status in kind.statuses]
    for name, column, known in (("type", "kind", list(KINDS)), ("status", "status", statuses)):
        values = [
            part.strip().lower() for item in wanted.get(name) or () for part in item.split(",")
        ]
        for value in values:
            # Hand-written notes may use any word, so only a word that nothing has is a mistake.
            if value not in known and not catalog.count(Filter(f"{column} = ?", (value,))):
                raise not_one_of(name, value, dict.fromkeys(known))
        if "open" in values and any(kind in ("task", "plan") for kind in parameters):
            values += filter(is_live, WORK_STATUSES)  # What anyone means by an open task.
        if values:
            clauses.append(f"notes.{column} IN ({marks(len(values))})")
            parameters += values
    for name, field in (("tag", "tags"), ("area", "areas")):
        for word in as_words(wanted.get(name)):
            nested = "value = ? OR (value > ? || '/' AND value < ? || '0')"
            clauses.append(f"notes.n IN (SELECT n FROM labels WHERE field = ? AND ({nested}))")
            parameters += [field, *[fold(word)] * 3]
    if wanted.get("branch"):
        clauses.append("notes.branch = ?")
        parameters.append(wanted["branch"])
    if wanted.get("since"):
        # West of Greenwich a day starts after the midnight at which a bare date is kept.
        clauses.append("(notes.created >= ? OR notes.created = ?)")
        parameters += [start_of(wanted["since"]), moment(wanted["since"])]
    for path in wanted.get("without") or ():
        clauses.append("instr(notes.path || '/', ?) != 1")
        parameters.append(path + "/")
    return Filter(" AND ".join(clauses) or "1", parameters)


def start_of(text: str) -> str:
    """Where a period that begins with this date or span begins, by the local clock."""
    parsed = moment(text)
    return clock.from_local(parsed) if _is_date_alone(text, parsed) else parsed


def end_of(text: str) -> str:
    """The last moment of a period that ends with this date or span."""
    parsed = moment(text)
    return clock.from_local(parsed[:10] + "T23:59:59Z") if _is_date_alone(text, parsed) else parsed


def _is_date_alone(text: str, parsed: str) -> bool:
    return clock.is_whole_day(parsed) and ":" not in text


def moment(text: str) -> str:
    """A date, or a span back from now such as `7d` or `2w`."""
    if text[:-1].isdecimal() and text[-1] in "dw" and len(text) < 6:
        days = int(text[:-1]) * (7 if text[-1] == "w" else 1)
        return clock.from_seconds(max(0, time.time() - days * 86400))
    days_back = {"today": 0, "yesterday": 1}.get(text.strip().lower())
    if days_back is not None:
        text = clock.minute(clock.from_seconds(time.time() - days_back * 86400))[:10]
    parsed = clock.parse(text, local=True)
    if parsed is None:
        raise WrongCall("bad-date", f"{text!r} is not a clear date. Write 2026-12-25, or 7d.")
    return parsed
