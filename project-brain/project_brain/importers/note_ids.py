"""Ids made from a note's content, so that two people who import one folder get the same files."""

from __future__ import annotations

import re
from collections import Counter

from project_brain.base.text import digest
from project_brain.importers.piece import Piece
from project_brain.index.catalog import Catalog
from project_brain.notes import names

_ID = re.compile(rb"\b\w{%d}\b" % names.ID_LENGTH)


def give_draft_ids(records: list[Piece]) -> None:
    """To write with, until `settle` knows what was written. A log may hold one entry twice."""
    seen: Counter[str] = Counter()
    for piece in records:
        seen[piece.fingerprint] += 1
        piece.key = names.id_from(f"{piece.fingerprint} {seen[piece.fingerprint]}")


def settle(catalog: Catalog, new: list[Piece], contents: dict[str, bytes]) -> dict[str, bytes]:
    """Replace each draft id by the final one, in the pieces and in their paths and contents."""
    drafts = {p.key.encode(): contents[p.path] for p in new if p.is_record and not p.is_native}
    final: dict[bytes, bytes] = {}
    for group in _naming_each_other(drafts):
        written = digest(b"\0".join(drafts[key] for key in sorted(group)))
        while True:
            ids = [names.id_from(key.decode() + written) for key in group]
            if not catalog.having("key", ids):
                break
            written += "+"  # A log has gained a repeat of an entry.
        final.update(zip(group, map(str.encode, ids)))

    def replaced(data: bytes) -> bytes:
        return _ID.sub(lambda word: final.get(word[0], word[0]), data)

    settled = {}
    for piece in new:
        data = replaced(contents[piece.path])
        if piece.key.encode() in final:
            draft, piece.key = piece.key, final[piece.key.encode()].decode()
            piece.path = piece.path.replace(draft, piece.key)
        settled[piece.path] = data
    return settled


def _naming_each_other(drafts: dict[bytes, bytes]) -> list[list[bytes]]:
    """A record's bytes hold the ids of those that it names, so such records change together."""
    neighbours = {key: drafts.keys() & set(_ID.findall(data)) for key, data in drafts.items()}
    for key, named in list(neighbours.items()):
        for other in list(named):
            neighbours[other].add(key)
    groups = []
    while neighbours:
        group, waiting = [], [next(iter(neighbours))]
        while waiting:
            if (key := waiting.pop()) in neighbours:
                group.append(key)
                waiting += neighbours.pop(key)
        groups.append(group)
    return groups
