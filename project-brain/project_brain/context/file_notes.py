"""What to tell an agent that has just touched a file: little, and each thing once."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.text import digest, one_line
from project_brain.recall import by_file, moved_code
from project_brain.sessions.already_shown import AlreadyShown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.recall.freshness import Checked, Freshness
    from project_brain.recall.results import Result

BUDGET = 1350  # With its frame, under 1,500 characters.
_ROOM_FOR_COUNT = 80
_MOST_NOTES = 4
_MOST_UNMERGED = 2
_ADVICE = (
    "If a note still holds, confirm it (the `check` tool, with confirm). "
    "If not, `add` one that supersedes it."
)


def _concerning(catalog: Catalog, path: str, edited: bool) -> list[Entry]:
    arrived = moved_code.arrived_lately(catalog, path, edited)
    return by_file.about(catalog, [path], () if edited else by_file.PUSHED_KINDS, arrived)


def for_file(
    catalog: Catalog, path: str, session: str, agent: str, edited: bool, before: str | None
) -> str:
    """`before` is the file's text ahead of the agent's edit, when the host supplies it."""
    text = _from_this_branch(catalog, path, session, agent, edited, before)
    unmerged = _from_other_worktrees(catalog, path, session, agent, text)
    return "\n".join(filter(None, (text, *unmerged)))


def _from_other_worktrees(
    catalog: Catalog, path: str, session: str, agent: str, so_far: str
) -> list[str]:
    """As many as fit after this branch's notes; the rest wait for the next touch."""
    repo = catalog.brain.repo
    if repo is None or not os.path.isdir(os.path.join(repo.common_dir, "worktrees")):
        return []
    from project_brain.recall import unmerged_notes

    lines: list[str] = []
    with unmerged_notes.in_worktrees(catalog) as siblings:
        entries = siblings.about([path], by_file.PUSHED_KINDS)
        if not entries:
            return []
        from project_brain.notes import fence
        from project_brain.recall import results

        with AlreadyShown(catalog, session, agent) as told:
            untold = [entry for entry in entries if f"unmerged {entry.key}" not in told]
            for result in siblings.describe(untold[:_MOST_UNMERGED]):
                more = [] if lines else [f"In other worktrees, on {one_line(path, 150)}:"]
                more.append(results.as_item(result, 160))
                if fence.size("\n".join([so_far, *lines, *more])) > BUDGET:
                    break
                lines += more
                told.add(f"unmerged {result['id']}")
    return lines


def _from_this_branch(
    catalog: Catalog, path: str, session: str, agent: str, edited: bool, before: str | None
) -> str:
    entries = _concerning(catalog, path, edited)
    if not entries:
        return ""
    with AlreadyShown(catalog, session, agent) as told:
        candidates = [entry for entry in entries if edited or entry.key not in told]
        if not all(_is_as_indexed(catalog.brain, entry) for entry in candidates[:50]):
            catalog.rescan()
            entries = _concerning(catalog, path, edited)
        return _compose(catalog, path, entries, told, edited, before) if candidates else ""


def _is_as_indexed(brain: Brain, entry: Entry) -> bool:
    file = os.path.join(brain.folder, entry.path)
    data = None if os.path.islink(file) else files.read_if_present(file)
    return data is not None and digest(data) == entry.hash


def _fits(*lines: str) -> bool:
    from project_brain.notes import fence

    return fence.size("\n".join(lines)) <= BUDGET - _ROOM_FOR_COUNT


def _compose(
    catalog: Catalog,
    path: str,
    entries: list[Entry],
    told: AlreadyShown,
    edited: bool,
    before: str | None,
) -> str:
    from project_brain.recall.freshness import Freshness

    checks = Freshness(catalog)
    broken = _broken_by_edit(checks, path, entries, before) if edited else []
    lines = _edit_warnings(checks, [c for c in broken if _subject(c) not in told], told)
    untold = [e for e in entries if e.kind in by_file.PUSHED_KINDS and e.key not in told]
    lines += _notes(checks, path, untold, told, lines)
    left = sum(e.key not in told for e in untold) + sum(_subject(c) not in told for c in broken)
    if lines and left:
        lines.append(f"{left} more: the `search` tool, with paths, lists them.")
    return "\n".join(lines)


def _edit_warnings(checks: Freshness, broken: list[Checked], told: AlreadyShown) -> list[str]:
    from project_brain.recall import freshness, gist

    heading = "Your edit changed code that these notes cite:"
    items: list[str] = []
    shown: list[Checked] = []
    for checked in broken[:_MOST_NOTES]:
        entry = checked.entry
        text = gist.of(checks.catalog.brain, entry)
        summary = ": " + one_line(text, 160) if text else ""
        label = f"({entry.kind[:20]}, {entry.created[:10]}) [{entry.key[:150]}]"
        state = one_line(freshness.sentence(checks.report(checked, False)), 200)
        item = f"- {one_line(entry.title, 120)} {label}{summary}\n  ! {state}"
        if _fits(heading, *items, item, _ADVICE):
            items.append(item)
            shown.append(checked)
            told.add(_subject(checked))
            told.add(entry.key)
    # Diffs take what room is left. They run from the pin, so they show earlier changes too.
    diffs = {""}
    for at, checked in enumerate(shown):
        diff = "".join(
            "\n    " + line for line in freshness.short_diff(checks.report(checked)["diff"])
        )
        if diff not in diffs and _fits(heading, *items, diff, _ADVICE):
            items[at] += diff
            diffs.add(diff)
    return [heading, *items, _ADVICE] if items else []


def _notes(
    checks: Freshness, path: str, entries: list[Entry], told: AlreadyShown, so_far: list[str]
) -> list[str]:
    from project_brain.recall import gist, results

    heading = f"Notes on {one_line(path, 150)}:"
    items: list[str] = []
    for entry in entries[:_MOST_NOTES]:
        text = gist.of(checks.catalog.brain, entry)
        described: Result = {**results.describe(checks, entry), "summary": text}
        item = results.as_item(described, 300)
        if not (so_far or items or _fits(heading, item)):
            # The best note is never left out for its size alone.
            item = results.as_item({**described, "doubts": described["doubts"][:1]})[:550]
        if not _fits(*so_far, heading, *items, item):
            break
        items.append(item)
        told.add(entry.key)
    return [heading, *items] if items else []


def _subject(checked: Checked) -> str:
    return f"{checked.entry.key} {checked.citation.stored}"


def _broken_by_edit(
    checks: Freshness, path: str, entries: list[Entry], before: str | None
) -> list[Checked]:
    from project_brain.citations.checker import Checker
    from project_brain.citations.verdict import STALE
    from project_brain.recall.freshness import can_go_stale

    brain = checks.catalog.brain
    stale = [
        checked
        for entry in entries
        if can_go_stale(entry)
        for checked in checks.of(entry, path)
        or [moved for moved in checks.of(entry) if moved_code.now_in(moved) == path]
        if checked.state in STALE
    ]
    if before is None:
        return stale
    earlier = Checker(brain.root, brain.repo, overlay={path: before})
    return [c for c in stale if earlier.check(c.citation).stamp != c.verdict.stamp]
