"""A handoff's next steps that nobody takes."""

from __future__ import annotations

import time

from project_brain.base import clock
from project_brain.index import record_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

# A step is stalled once this many handoffs in a row have listed it.
HANDOFFS = 4
_STALE_DAYS = 30
# Agents reword a step a little as they carry it over.
_SAME_WORDS = 0.75


def of(handoff: Entry) -> list[str]:
    """As worked out when it was written, so that `tidy` can remove the handoffs before it."""
    return [step for step in handoff.get_list("next") if step in handoff.get_list("stalled")]


def among(catalog: Catalog, steps: list[str], after: list[str]) -> list[str]:
    """Those carried from handoff to handoff, and no nearer the top than they were at first."""
    earlier = _earlier(catalog, after) if steps else []
    if len(earlier) < HANDOFFS - 1:
        return []
    from project_brain.search import terms

    lists = [[set(terms.of(step)) for step in h.get_list("next")] for h in earlier]
    stalled = []
    for place, step in enumerate(steps):
        places = [_place(set(terms.of(step)), listed) for listed in lists]
        if min(places) >= 0 and place >= places[-1]:
            stalled.append(step)
    return stalled


def is_old(handoff: Entry) -> bool:
    return handoff.created < clock.from_seconds(time.time() - _STALE_DAYS * 86400)


def _earlier(catalog: Catalog, after: list[str]) -> list[Entry]:
    """The handoffs just before one that comes after these keys, latest first."""
    chain: list[Entry] = []
    while len(chain) < HANDOFFS - 1:
        named = catalog.having("key", chain[-1].get_list("after") if chain else after)
        before = record_order.latest([entry for entry in named if entry.kind == "handoff"])
        if not before:
            break
        chain.append(before[0])
    return chain


def _place(words: set[str], listed: list[set[str]]) -> int:
    for place, other in enumerate(listed):
        differing = "".join(words ^ other)
        # "Migrate table 3" is not "Migrate table 4" reworded, however long the rest is.
        if len(words & other) >= _SAME_WORDS * len(words | other) and not (
            words - other and other - words and any(map(str.isdigit, differing))
        ):
            return place
    return -1
