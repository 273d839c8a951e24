"""What some records confirmed, and the change to the code that each confirmation accepted."""

from __future__ import annotations

from project_brain.citations.citation import Citation
from project_brain.citations.code_diff import CodeDiff
from project_brain.citations.locating import locate
from project_brain.citations.past_versions import FileHistory
from project_brain.git.repo import Repo, optional
from project_brain.index import pins, record_order
from project_brain.index.entry import Entry
from project_brain.recall.freshness import Freshness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Confirmation(TypedDict):
        """`was` is the code's former place, if it moved. `diff` is None if git lacks the old code."""

        id: str
        title: str
        type: str
        cite: str
        was: str | None
        diff: str | None
        author: str
        reason: str


def made_by(checks: Freshness, repo: Repo, records: list[Entry]) -> list[Confirmation]:
    """One for each citation, however often these records pinned it."""
    catalog, keys = checks.catalog, {record.key for record in records}
    moved, past = catalog.former_paths(), FileHistory(repo)
    named = (pin.note for record in records for pin in pins.read(record.get_list("pins")))
    found: list[Confirmation] = []
    for note in reversed(catalog.having("key", (moved.get(name, name) for name in named))):
        stored: dict[str, dict[Entry, str]] = {}
        for record in catalog.naming(note.key, "pins"):
            for pin in pins.read(record.get_list("pins")):
                if moved.get(pin.note, pin.note) == note.key:
                    stored.setdefault(pin.origin, {})[record] = pin.stored
        for origin, by_record in stored.items():
            ours = [record for record in by_record if record.key in keys]
            if not ours:
                continue
            last = record_order.latest(ours)[0]
            earlier = record_order.latest([r for r in by_record if r.key not in keys])
            first = earlier[0] if earlier else note
            old = Citation.read(by_record.get(first, origin), catalog.brain.root)
            new = Citation.read(by_record[last], catalog.brain.root)
            diff = None if old.stamps else ""
            with optional(repo, "what was confirmed"):
                if old.stamps:
                    on_disk = checks.checker.tree.read_if_possible(new.path)
                    after, is_same = locate(on_disk, new) if on_disk else (None, False)
                    after = after if is_same else past.pinned(new, last.get("commit"))
                    before = past.pinned(old, first.get("commit"))
                    diff = CodeDiff(before, after).text if before and after else None
            found.append(
                {
                    "id": note.key,
                    "title": note.title,
                    "type": note.kind,
                    "cite": new.written,
                    "was": old.written if old.written != new.written else None,
                    "diff": diff,
                    "author": last.get("author"),
                    "reason": " ".join(record.summary for record in ours if record.summary),
                }
            )
    return found
