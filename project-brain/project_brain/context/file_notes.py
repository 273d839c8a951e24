"""What to tell an agent that has just seen some code: little, and each thing once."""

from __future__ import annotations

import os

from project_brain.base.text import one_line
from project_brain.context.push import FOR_READS
from project_brain.recall import by_file, moved_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from project_brain.context.push import Push
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Result

    # Given a file's lines, the numbers of those that were shown. Called only if it has notes.
    Shown = Callable[[list[str]], Collection[int]]

_MOST_NOTES = 4
# Of part of a file, the agent wants that part: notes on the file or folder only fill up to this.
_MOST_BESIDE_A_PART = 2
_MOST_UNMERGED = 2


def add(push: Push, path: str, shown: Shown | None, edited: bool = False) -> None:
    """With no `shown`, the whole file was."""
    untold = _untold(push, path, edited)
    if untold and not push.are_current(untold):
        untold = _untold(push, path, edited)
    chosen = _in_view(push, path, untold, shown) if untold and shown else untold
    chosen = chosen[: max(0, _MOST_NOTES - len(push.entries))]
    if chosen and push.may_spend(FOR_READS) and _list(push, path, chosen):
        if left := sum(entry.key not in push.told for entry in untold):
            push.lines.append(f"{left} more: the `search` tool, with paths, lists them.")
    _from_other_worktrees(push, path)


def _untold(push: Push, path: str, edited: bool) -> list[Entry]:
    arrived = moved_code.arrived_lately(push.catalog, path, edited)
    entries = by_file.about(push.catalog, [path], by_file.PUSHED_KINDS, arrived)
    return [entry for entry in entries if entry.key not in push.told]


def _in_view(push: Push, path: str, entries: list[Entry], shown: Shown) -> list[Entry]:
    from project_brain.recall import in_view

    source = push.checks.checker.tree.read_if_possible(path)
    lines = shown(source.lines) if source else ()
    if source and len(lines) >= len(source.lines):
        return entries
    if not lines:
        return []
    found = in_view.sort(push.checks, path, entries, lines)
    return found.in_view + found.around[: max(1, _MOST_BESIDE_A_PART - len(found.in_view))]


def _list(push: Push, path: str, entries: list[Entry]) -> bool:
    from project_brain.recall import gist, results

    heading = f"Notes on {one_line(path, 150)}:"
    items: list[str] = []
    for entry in entries:
        described: Result = {
            **results.describe(push.checks, entry),
            "summary": gist.of(push.brain, entry),
        }
        item = results.as_item(described, 300)
        if not (push.lines or items or push.fits(heading, item)):
            # The best note is never left out for its size alone.
            item = results.as_item({**described, "doubts": described["doubts"][:1]})[:550]
        if not push.fits(heading, *items, item):
            break
        items.append(item)
        push.give(entry)
    push.lines += [heading, *items] if items else []
    return bool(items)


def _from_other_worktrees(push: Push, path: str) -> None:
    """As many as fit after this branch's notes; the rest wait for the next touch."""
    repo = push.brain.repo
    if repo is None or not os.path.isdir(os.path.join(repo.common_dir, "worktrees")):
        return
    from project_brain.recall import unmerged_notes

    with unmerged_notes.in_worktrees(push.catalog) as siblings:
        entries = siblings.about([path], by_file.PUSHED_KINDS)
        untold = [e for e in entries if f"unmerged {e.key}" not in push.told][:_MOST_UNMERGED]
        if not (untold and push.may_spend(FOR_READS)):
            return
        from project_brain.recall import results

        heading = [f"In other worktrees, on {one_line(path, 150)}:"]
        for entry, result in zip(untold, siblings.describe(untold)):
            more = [*heading, results.as_item(result, 160)]
            if not push.fits(*more):
                break
            heading = []
            push.lines += more
            push.entries.append(entry)
            push.told.add(f"unmerged {entry.key}")
