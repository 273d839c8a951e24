"""Push the notes on what a tool has just shown, changed, planned or failed at."""

from __future__ import annotations

from project_brain.base import files
from project_brain.base.text import BOM, unix_newlines
from project_brain.context import file_notes, ignored
from project_brain.context.push import Push
from project_brain.index.catalog import Catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.shell_reads import Read
    from project_brain.hosts.hook_event import HookAnswer, HookEvent
    from project_brain.notes.brain import Brain
    from project_brain.sessions.disk_watch import DiskWatch

# An edit's result shows this many lines on each side.
_LINES_AROUND = 3


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    respond = _BY_ACTION.get(event.tool.action)
    if respond is None or (event.tool.failed and event.tool.action != "shell"):
        return None
    brain.settings()
    with Push(Catalog(brain, trusting=True), event) as push:
        aside = respond(push) or ""
        if push.lines:
            _name_another_brain(push)
        return push.answer(aside)


def _name_another_brain(push: Push) -> None:
    from project_brain.notes import brain as brains
    from project_brain.sessions import already_shown

    here = brains.find(push.event.cwd)
    if not here or here.root != push.brain.root:
        push.lines.append(f"For these, give the brain's tools cwd: {push.brain.root}")
        if here:
            already_shown.link(here, push.catalog, push.event.session)


def _code(push: Push, touched: list[str]) -> list[str]:
    """As paths from the root, those that notes may be pushed for."""
    root, folder = push.brain.root, push.brain.folder
    inside = (f for f in touched if files.is_within(root, f) and not files.is_within(folder, f))
    return ignored.without_ignored(push.brain, [files.relative(file, root) for file in inside])


def _read(push: Push) -> None:
    tool, lines = push.event.tool, push.event.tool.lines
    if files.is_within(push.brain.folder, tool.file) and not lines:
        entry = push.catalog.by_path(files.relative(tool.file, push.brain.folder))
        if entry:
            push.told.add(entry.key)
    for path in _code(push, tool.files):
        if lines:
            file_notes.add(push, path, lambda text: range(lines[0], min(lines[1], len(text)) + 1))
        else:
            file_notes.add(push, path, None)


def _edit(push: Push) -> None:
    from project_brain.context import edit_warnings

    tool = push.event.tool
    if any(files.is_within(push.brain.folder, file) for file in tool.files):
        push.catalog.rescan()  # The agent wrote a note by hand; later recalls must know of it.
    paths = _code(push, tool.files)
    if not paths:
        return
    watch, before = _watch(push), tool.before
    watch.changed(paths)
    edit_warnings.add(push, watch, paths)
    if not watch.is_new:
        watch.save(is_full_look=False)
    if before is not None and len(paths) == 1:
        file_notes.add(push, paths[0], lambda now: _edited_lines(before, now), edited=True)
    elif len(paths) <= edit_warnings.MANY_FILES:
        # With nothing to compare it with, any part of the file may be what was written.
        for path in paths:
            file_notes.add(push, path, None if watch.is_new else _no_line, edited=True)


def _edited_lines(before: str, now: list[str]) -> range:
    """From the first line that differs to the last."""
    from os.path import commonprefix

    old = unix_newlines(before.removeprefix(BOM)).removesuffix("\n").split("\n")
    same_above = len(commonprefix([old, now]))
    same_below = len(commonprefix([old[same_above:][::-1], now[same_above:][::-1]]))
    first, last = same_above + 1 - _LINES_AROUND, len(now) - same_below + _LINES_AROUND
    return range(max(first, 1), min(last, len(now)) + 1)


def _no_line(_: list[str]) -> list[int]:
    """Line 0 is in no declaration, which leaves the notes on the whole file and its folders."""
    return [0]


def _shell(push: Push) -> str:
    from project_brain.context import edits, shell_reads

    event, tool = push.event, push.event.tool
    if "project-brain" in tool.command or ".brain" in tool.command:
        from project_brain.context import seen_notes

        push.catalog.rescan()
        seen_notes.mark(push, f"{tool.command}\n{tool.output}")
    watch, reminder = _watch(push), ""
    if not event.subagent and (watch.has_git_moved or (watch.is_new and "commit" in tool.command)):
        from project_brain.context import commit_reminder

        reminder = commit_reminder.after(watch)
    only_looks = shell_reads.only_looks(tool.command, event.cwd)
    changed = edits.by_command(watch, tool.command, event.cwd)
    if changed := ignored.without_ignored(push.brain, changed):
        from project_brain.context import edit_warnings

        edit_warnings.add(push, watch, changed, is_agents=not only_looks)
        for path in changed if len(changed) <= edit_warnings.MANY_FILES and not only_looks else ():
            file_notes.add(push, path, _no_line, edited=True)
    watch.save()
    if tool.failed is not False and tool.output and not only_looks:
        from project_brain.context import text_notes

        if tool.failed or text_notes.shows_trouble(tool.output):
            text_notes.add(push, tool.output, "failure")
    _shown(push, shell_reads.of_command(tool.command, event.cwd, tool.output, bool(tool.failed)))
    return reminder


def _watch(push: Push) -> DiskWatch:
    from project_brain.sessions.disk_watch import DiskWatch

    return DiskWatch(push.catalog, push.event.session, push.event.subagent)


def _search(push: Push) -> None:
    from project_brain.context import shell_reads

    tool = push.event.tool
    _shown(push, shell_reads.of_search(tool.output, [push.event.cwd], tool.files))


def _shown(push: Push, reads: list[Read]) -> None:
    for file in dict.fromkeys(read.file for read in reads):

        def lines(text: list[str], file: str = file) -> set[int]:
            return {number for read in reads if read.file == file for number in read.lines(text)}

        for path in _code(push, [file]):
            file_notes.add(push, path, lines)


def _plan(push: Push) -> None:
    from project_brain.context import text_notes

    text_notes.add(push, push.event.tool.output, "plan")


def _brain(push: Push) -> None:
    from project_brain.context import seen_notes
    from project_brain.hosts import events

    tool = push.event.tool
    seen_notes.mark(push, f"{events.flatten(tool.arguments)}\n{tool.output}")


_BY_ACTION = {
    "read": _read,
    "edit": _edit,
    "shell": _shell,
    "search": _search,
    "plan": _plan,
    "brain": _brain,
}
