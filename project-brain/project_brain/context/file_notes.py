"""The triggers for code that an agent has just seen: little, and each thing once."""

from __future__ import annotations

import os
from functools import partial

from project_brain.base.text import one_line
from project_brain.index import queries
from project_brain.recall import by_file, moved_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.candidates import Candidate, CandidateGroup
    from project_brain.context.hook_context import HookContext
    from project_brain.context.observations import LinesSeen, Shown
    from project_brain.index.entry import Entry

# Of part of a file, the agent wants that part: notes on the file or folder only fill up to this.
_MOST_BESIDE_A_PART = 2
_MOST_UNMERGED = 2


def on_lines(context: HookContext, seen: LinesSeen) -> list[CandidateGroup]:
    new = _not_shown(context, seen)
    if new and not context.are_current(new):
        new = _not_shown(context, seen)
    if not new:
        return []
    from project_brain.context.candidates import FOR_READS, CandidateGroup

    chosen = _in_view(context, seen.path, new, seen.shown) if seen.shown else new
    group = CandidateGroup(
        [candidate(context, entry) for entry in chosen],
        f"Notes on {one_line(seen.path, 150)}:",
        share=FOR_READS,
        rest=lambda count: f"{count} more: the `search` tool, with paths, lists them.",
        held_back=len(new) - len(chosen),
    )
    return [group]


def candidate(context: HookContext, entry: Entry, with_diff: bool = True) -> Candidate:
    """A note with its text, and with all of its doubts if there is room."""
    from project_brain.context.candidates import Candidate, note_wordings

    wordings = partial(note_wordings, context, entry, [300], with_diff=with_diff, all_doubts=True)
    return Candidate(entry.key, wordings, entry)


def _not_shown(context: HookContext, seen: LinesSeen) -> list[Entry]:
    arrived = moved_code.notes_moved_into_for_hook(context.catalog, seen.path, seen.is_edited)
    entries = by_file.about(context.catalog, [seen.path], by_file.PUSHED_KINDS, arrived)
    new = [entry for entry in entries if not context.has_nothing_new(entry)]
    if not any(map(context.has_title, new)):
        return new
    # That the whole project includes this file is no reason to repeat a rule from the brief.
    wide = by_file.wide_scopes(context.catalog)
    closer = {e.n for e in by_file.about(context.catalog, [seen.path], (), arrived, wide)}
    # Nor is a folder, for a rule that speaks up by itself when it is broken.
    direct = queries.citing_files(context.catalog, [seen.path]) | {e.n for e in arrived}
    closer -= {e.n for e in new if e.kind == "rule" and e.get_list("forbid")} - direct
    return [entry for entry in new if entry.n in closer or not context.has_title(entry)]


def _in_view(context: HookContext, path: str, entries: list[Entry], shown: Shown) -> list[Entry]:
    from project_brain.recall import in_view

    source = context.checks.checker.tree.read_if_possible(path)
    lines = shown(source.lines) if source else ()
    if source and len(lines) >= len(source.lines):
        return entries
    if not lines:
        return []
    found = in_view.sort(context.checks, path, entries, lines)
    return found.in_view + found.around[: max(1, _MOST_BESIDE_A_PART - len(found.in_view))]


def in_other_worktrees(context: HookContext, seen: LinesSeen) -> list[CandidateGroup]:
    """As many as fit after this branch's notes; the rest wait for the next touch."""
    repo = context.brain.repo
    if repo is None or not os.path.isdir(os.path.join(repo.common_dir, "worktrees")):
        return []
    from project_brain.recall import unmerged_notes

    with unmerged_notes.in_worktrees(context.catalog) as siblings:
        entries = siblings.about([seen.path], by_file.PUSHED_KINDS)
        new = [e for e in entries if f"unmerged {e.key}" not in context.call.shown][:_MOST_UNMERGED]
        if not new:
            return []
        from project_brain.context.candidates import FOR_READS, Candidate, CandidateGroup
        from project_brain.recall import results

        items = [[results.as_item(result, 160)] for result in siblings.describe(new)]
    found = [Candidate(f"unmerged {e.key}", item.copy, e) for e, item in zip(new, items)]
    heading = f"In other worktrees, on {one_line(seen.path, 150)}:"
    return [CandidateGroup(found, heading, share=FOR_READS)]
