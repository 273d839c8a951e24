"""Which notes this clone has given out, how often, and which never."""

from __future__ import annotations

from project_brain.index import queries
from project_brain.index.condition import LIVE
from project_brain.notes.kinds import kind_of
from project_brain.sessions import usage_log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

    class NoteUse(TypedDict):
        id: str
        title: str
        type: str
        created: str
        times: int
        ways: dict[str, int]
        last: str | None

    class RuleUse(TypedDict):
        id: str
        title: str
        stopped: int
        overridden: int

    class Served(TypedDict):
        rules: list[RuleUse]
        counted_since: str | None
        served: list[NoteUse]
        never_served: list[NoteUse]


def report(catalog: Catalog, since: str = "", until: str = "") -> Served:
    """Most served first, and never served oldest first. Records of the past are not missed."""
    ledger = list(usage_log.served(catalog.brain))
    times: dict[str, list[tuple[str, str]]] = {}
    for time, way, key in ledger:
        if time >= since and (not until or time <= until):
            times.setdefault(key, []).append((time, way))
    served = [_use(entry, times[entry.key]) for entry in catalog.having("key", times)]
    ever = {key for _, _, key in ledger}
    return {
        "rules": _rule_uses(catalog, times),
        "counted_since": min((time for time, _, _ in ledger), default=None),
        "served": sorted(served, key=lambda use: (-use["times"], use["title"])),
        "never_served": [
            _use(entry, [])
            for entry in catalog.notes(LIVE, "oldest")
            if entry.key not in ever and not kind_of(entry.kind).is_event
        ],
    }


def _rule_uses(catalog: Catalog, times: dict[str, list[tuple[str, str]]]) -> list[RuleUse]:
    """Each rule in force that can stop a call, with the counts of its earlier versions."""
    uses: list[RuleUse] = []
    for entry in queries.rules_in_force(catalog, "forbid_command", "before", "protect", "requires"):
        ways = [
            way for key in (entry.key, *entry.get_list("amends")) for _, way in times.get(key, ())
        ]
        stopped, overridden = ways.count("stop"), ways.count("override")
        uses.append(
            {"id": entry.key, "title": entry.title, "stopped": stopped, "overridden": overridden}
        )
    return sorted(uses, key=lambda use: (-use["stopped"], use["title"]))


def _use(entry: Entry, times: list[tuple[str, str]]) -> NoteUse:
    ways = [way for _, way in times if way != "override"]
    return {
        "id": entry.key,
        "title": entry.title,
        "type": entry.kind,
        "created": entry.created,
        "times": len(ways),
        "ways": {way: ways.count(way) for way in usage_log.WAYS if way in ways},
        "last": max((time for time, _ in times), default=None),
    }
