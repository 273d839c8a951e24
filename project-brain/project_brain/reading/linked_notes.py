"""The notes that a note links to, as far as a budget of characters allows."""

from __future__ import annotations

from project_brain.base.text import one_line, some
from project_brain.notes import note
from project_brain.recall import results

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.index.link_graph import Outgoing
    from project_brain.recall.results import Result

    class Linked(TypedDict):
        linked: list[Result]
        left_out: list[str]


# A shorter piece of a note is not worth its heading.
_LEAST_SHARE = 400
_MOST_NAMED = 20


def of(catalog: Catalog, entry: Entry, links: list[Outgoing], budget: int) -> Linked:
    """`linked` are the notes brought along; `left_out`, the paths of others that belong with it."""
    brain = catalog.brain
    paths = dict.fromkeys((link["path"] or "").removeprefix(brain.prefix) for link in links)
    linked = [e for e in map(catalog.by_path, paths) if e and e.path != entry.path]
    linked.sort(key=lambda other: not other.live)
    brought = linked[: -(-budget // _LEAST_SHARE)]
    bodies = [note.load_redacted(brain, other.path).body.strip("\n") for other in brought]
    share = _fair_share([len(body) for body in bodies], budget)
    described: list[Result] = [
        {**result, "body": body[:share], "cut": max(len(body) - share, 0)}
        for result, body in zip(results.describe_all(catalog, brought), bodies)
    ]
    others = [other.path for other in (*linked, *_in_same_project(catalog, entry))]
    shown = {other.path for other in (entry, *brought)}
    left_out = [brain.shown(path) for path in dict.fromkeys(others) if path not in shown]
    return {"linked": described, "left_out": left_out}


def _fair_share(lengths: list[int], budget: int) -> int:
    """The most that any one note may take, so that a long one cannot crowd out the rest."""
    for at, length in enumerate(sorted(lengths)):
        share = budget // (len(lengths) - at)
        if length > share:
            return share
        budget -= length
    return max(lengths, default=0)


def _in_same_project(catalog: Catalog, entry: Entry) -> list[Entry]:
    if not catalog.brain.is_personal:
        return []
    from project_brain.vault import projects

    return projects.notes_under(catalog, entry) if projects.is_index(entry.path) else []


def as_text(found: Linked) -> list[str]:
    parts = []
    for other in found["linked"]:
        cut = f"\n[{other['cut']:,} more characters; read it for the rest.]" if other["cut"] else ""
        parts.append(f"--- linked: {results.as_text([other])}\n\n{other['body']}{cut}")
    if left_out := found["left_out"]:
        parts.append(f"--- not shown: {one_line(some(left_out, _MOST_NAMED))}")
    return parts
