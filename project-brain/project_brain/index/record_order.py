"""Order among records. It comes from `after`; clocks only break ties."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry


def seen_by(records: list[Entry], related: list[Entry]) -> set[str]:
    """The keys that `records` came after, directly or by way of `related` ones."""
    by_key = {record.key: record for record in related}
    seen: set[str] = set()
    pending = [key for record in records for key in record.get_list("after")]
    while pending:
        key = pending.pop()
        if key not in seen:
            seen.add(key)
            pending += by_key[key].get_list("after") if key in by_key else ()
    return seen


def latest(records: list[Entry], related: list[Entry] | None = None) -> list[Entry]:
    """Those that no other came after. Several are concurrent, and the first wins a tie."""
    if len(records) < 2:
        return records
    seen = seen_by(records, related or records)
    heads = [record for record in records if record.key not in seen] or records
    return sorted(heads, key=lambda record: (record.created, record.key), reverse=True)
