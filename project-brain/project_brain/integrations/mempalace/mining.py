"""Make this clone's wing match the notes: add what is new, then delete what no checkout needs."""

from __future__ import annotations

from typing import Any

from project_brain.base import progress
from project_brain.base.errors import Refused
from project_brain.base.text import plural
from project_brain.index.catalog import Catalog
from project_brain.integrations.mempalace import bridge, client, passages
from project_brain.integrations.mempalace.client import Busy, NoPalace, Palace
from project_brain.integrations.mempalace.mined_record import MinedRecord
from project_brain.integrations.mempalace.passages import Passage
from project_brain.notes import note


def mine(catalog: Catalog) -> dict[str, Any]:
    """If MemPalace is `busy`, `plan` has the calls that are still to be made."""
    ledger = MinedRecord(catalog.brain)
    with Palace(bridge.configured()) as palace, ledger.lock():
        ledger.load()
        wanted = {
            passage.digest: passage
            for entry in progress.track("Reading notes", catalog.notes(order="path"))
            for passage in passages.of(note.load(catalog.brain, entry.path))
        }
        if not ledger.wing:
            ledger.name_wing()
        ledger.needs[ledger.checkout] = list(wanted)
        missing, unneeded = _difference(palace, ledger, wanted)
        ledger.save()  # Before the first drawer, so that reset knows the wing whatever follows.
        is_busy = _apply(palace, ledger, missing, unneeded)
        # What MemPalace lists is the proof, not what it replied.
        still_missing, still_there = (
            _difference(palace, ledger, wanted) if missing or unneeded else ([], [])
        )
    plan = [_addition(ledger.wing, p) for p in still_missing] + client.deletion_calls(still_there)
    if plan and not is_busy:
        raise Refused(
            "not-verified",
            f"MemPalace took the changes, but {ledger.wing} lacks {plural(len(still_missing), 'drawer')} "
            f"and still lists {len(still_there):,} old. Check that the bridge passes on `offset`, and "
            "mine again.",
        )
    return {
        "wing": ledger.wing,
        "notes": len({passage.path for passage in wanted.values()}),
        "drawers": len(wanted) - len(still_missing),
        "added": len(missing) - len(still_missing),
        "removed": len(unneeded) - len(still_there),
        "busy": bool(plan),
        "plan": plan,
    }


def _difference(
    palace: Palace, ledger: MinedRecord, wanted: dict[str, Passage]
) -> tuple[list[Passage], list[str]]:
    """The passages that the wing lacks, and the ids of our drawers that nobody needs."""
    try:
        drawers = palace.listing(ledger.wing).drawers
    except NoPalace:
        drawers = []  # The first drawer makes it.
    ours = {d.id: digest for d in drawers if (digest := d.digest or ledger.digests.get(d.id))}
    if drawers:
        ledger.digests = ours
    present = set(ours.values())
    needed = {digest for digests in ledger.needs.values() for digest in digests}
    return (
        [passage for digest, passage in wanted.items() if digest not in present],
        [drawer_id for drawer_id, digest in ours.items() if digest not in needed],
    )


def _apply(
    palace: Palace, ledger: MinedRecord, missing: list[Passage], unneeded: list[str]
) -> bool:
    """True if MemPalace was too busy to take it all."""
    try:
        for passage in progress.track("Mining", missing):
            step = _addition(ledger.wing, passage)
            reply = palace.call(step["tool"], step["arguments"])
            ledger.digests[str(reply.get("drawer_id"))] = passage.digest
        for drawer_id in progress.track("Deleting old drawers", unneeded):
            palace.delete(drawer_id)
    except Busy:
        return True
    finally:
        ledger.save()
    return False


def _addition(wing: str, passage: Passage) -> client.ToolCall:
    arguments: dict[str, object] = {
        "wing": wing,
        "room": passage.room,
        "content": passage.content,
        "source_file": passage.path,  # Relative, or MemPalace's own `sync` may prune it.
        "added_by": client.MARK + passage.digest,
    }
    return {"tool": "mempalace_add_drawer", "arguments": arguments}
