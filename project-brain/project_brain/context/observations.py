"""What a hook's event says has happened, or is about to: plain data for the triggers."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.hosts.hook_event import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator
    from typing import Literal

    from project_brain.context.hook_context import HookContext
    from project_brain.git.reflog import Move
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.sessions.owed_checks import Owed
    from project_brain.shell.line import ShellLine
    from project_brain.shell.shown_lines import Read

    Occasion = Literal["request", "plan", "failure"]
    # Given a file's lines, the numbers of those that were shown. Called only if it has notes.
    Shown = Callable[[list[str]], Collection[int]]

MANY_FILES = 8
_LINES_AROUND = 3  # An edit's result shows this many lines on each side.


class Observation:
    """Each path in one is from the brain's root."""


class CommandRun(Observation):
    def __init__(self, line: ShellLine) -> None:
        self.line = line


class FilesWritten(Observation):
    """By the agent's own hand, and not by a generator that it ran."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


class CodeChanged(Observation):
    """By any means. `paths` says for each whether this agent did it. `before` is one file's text."""

    def __init__(self, paths: dict[str, bool], before: dict[str, str]) -> None:
        self.paths, self.before = paths, before


class LinesSeen(Observation):
    """With no `shown`, the whole file was."""

    def __init__(self, path: str, shown: Shown | None, is_edited: bool = False) -> None:
        self.path, self.shown, self.is_edited = path, shown, is_edited


class TextGiven(Observation):
    def __init__(self, text: str, occasion: Occasion) -> None:
        self.text, self.occasion = text, occasion


class NotesHandled(Observation):
    """The agent has fetched or written the notes that `text` names, or the whole of `file`."""

    def __init__(self, text: str, is_write: bool, file: str = "") -> None:
        self.text, self.is_write, self.file = text, is_write, file


class Committed(Observation):
    def __init__(self, commits: list[Move]) -> None:
        self.commits = commits


class TurnEnded(Observation):
    pass


class HostMemoryWritten(Observation):
    pass


def of_proposed_call(context: HookContext) -> Iterator[Observation]:
    line = context.call.line
    if line and context.rules.may_concern(line):
        yield CommandRun(line)
    if context.rules.protecting and context.rules.on_paths(written := _written_by_hand(context)):
        yield FilesWritten(written)


def of_event(context: HookContext, owed: Owed, write_down: Callable[[], None]) -> list[Observation]:
    """What a prompt, a finished call or a turn's end shows, with what is still `owed`.

    Changes go into `owed`, and are written down before any slow work starts on them.
    """
    event, tool = context.event, context.event.tool
    found: list[Observation] = []
    if event.moment == "prompt":
        found += _of_prompt(context)
    elif event.moment == "turn_end":
        owed["turn_ended"] = bool(context.rules.requiring)
        owed["verbs"] += [""] * context.watch.has_run  # One may have gone on in the background.
    elif context.call.line:
        found += _of_command(context, context.call.line, owed)
    elif not tool.failed:
        found += _of_tool(context, owed)
    write_down()
    if owed["verbs"] or context.call.line:
        found += _of_disk(context, owed)
        write_down()
    if owed["paths"]:
        before = dict.fromkeys(context.relative(tool.files[:1]), tool.before or "")
        found.append(CodeChanged(owed["paths"], {} if tool.before is None else before))
    if owed["turn_ended"]:
        found.append(TurnEnded())
    for file in dict.fromkeys(read.file for read in context.call.reads):
        shown = _shown_by([read for read in context.call.reads if read.file == file])
        found += [LinesSeen(path, shown) for path in _code(context, context.relative([file]))]
    return found


def _shown_by(reads: list[Read]) -> Shown:
    return lambda text: {number for read in reads for number in read.lines(text)}


def _of_prompt(context: HookContext) -> Iterator[Observation]:
    from project_brain.hosts import events

    prompt = events.typed_words(context.event.text or "")
    if prompt and context.call.reaches_model:
        yield TextGiven(prompt, "request")


def is_users_prompt(event: HookEvent) -> bool:
    """A message from a background task comes as a prompt too, perhaps in mid-turn."""
    from project_brain.hosts import events

    return bool(not event.text or events.typed_words(event.text))


def _of_tool(context: HookContext, owed: Owed) -> Iterator[Observation]:
    tool, prefix = context.event.tool, context.brain.prefix
    paths = context.relative(tool.files)
    notes = [path for path in paths if path.startswith(prefix)]
    if tool.action == "plan":
        yield TextGiven(tool.output, "plan")
    elif tool.action == "brain":
        from project_brain.hosts import events

        yield NotesHandled(
            f"{events.flatten(tool.arguments)}\n{tool.output}", "title" in tool.arguments
        )
    elif tool.action == "read":
        first, last = tool.lines or (0, 0)
        shown = (lambda text: range(first, min(last, len(text)) + 1)) if tool.lines else None
        yield from (NotesHandled("", False, path) for path in notes if not tool.lines)
        yield from (LinesSeen(path, shown) for path in _code(context, paths))
    elif tool.action == "edit":
        if notes:
            context.rescan()  # The agent wrote a note by hand; later recalls must know of it.
            yield NotesHandled("\n".join(notes), True)
        if any(map(_is_host_memory, tool.files)):
            yield HostMemoryWritten()
        yield from _of_edit(context, _code(context, paths), owed)


def _of_edit(context: HookContext, paths: list[str], owed: Owed) -> Iterator[Observation]:
    from project_brain.sessions import edit_authors

    if context.rules.protecting:
        yield FilesWritten(_written_by_hand(context))
    if not paths:
        return
    watch, before = context.watch, context.event.tool.before
    owed["paths"].update(dict.fromkeys(paths, True))
    watch.changed(paths)
    _own(context, dict.fromkeys(paths, edit_authors.NAMED))
    if before is not None and len(paths) == 1:
        yield LinesSeen(paths[0], lambda now: _edited_lines(before, now), is_edited=True)
    elif len(paths) <= MANY_FILES:
        # With nothing to compare it with, any part of the file may be what was written.
        yield from (LinesSeen(path, None if watch.is_new else _no_line, True) for path in paths)


def _of_command(context: HookContext, line: ShellLine, owed: Owed) -> Iterator[Observation]:
    from project_brain.sessions.disk_watch import LEAVING_FILES, POP

    tool = context.event.tool
    if "project-brain" in line.text or ".brain" in line.text:
        context.rescan()
        is_write = any(
            "add" in command.words[:4] and not command.git_verb for command in line.acting
        )
        yield NotesHandled(f"{line.text}\n{tool.output}", is_write)
    if context.rules.may_concern(line):
        yield CommandRun(line)
    for command in (each for each in line.acting if each.git_verb not in LEAVING_FILES):
        pops = command.git_verb == "stash" and {"pop", "apply"}.intersection(command.words)
        owed["verbs"].append(POP if pops else command.git_verb)
    watch = context.watch
    if line.acting and (watch.has_git_moved or (watch.is_new and "commit" in line.text)):
        yield Committed(watch.commits())
    if line.acting and any(map(_is_host_memory, line.edited_files())):
        yield HostMemoryWritten()
    if line.acting and tool.output and (tool.failed is not False or line.hides_failure):
        from project_brain.context import text_notes

        if tool.failed or text_notes.shows_trouble(tool.output):
            yield TextGiven(tool.output, "failure")


def _of_disk(context: HookContext, owed: Owed) -> Iterator[Observation]:
    """Find what commands have changed, and leave out what another agent was seen to change."""
    watch, line = context.watch, context.call.line
    line = line if line and line.acting else None
    edited = context.relative(absolute("", path) for path in line.edited_files()) if line else []
    is_scripted = bool(line and context.rules.protecting and line.edits_by_script)
    changed = watch.look(owed["verbs"], everywhere=is_scripted)
    changed += watch.changed(p for p in edited if os.path.isfile(f"{context.brain.root}/{p}"))
    if line and context.rules.protecting:
        named = [
            path
            for path in changed
            if is_scripted and line.may_have_edited(context.brain.root, path)
        ]
        yield FilesWritten(named + ([] if context.event.tool.failed else _written_by_hand(context)))
    if not changed:
        return
    from project_brain.sessions import edit_authors

    usual = edit_authors.WROTE if edited else edit_authors.RAN if line else edit_authors.LOOKED
    changed = _code(context, dict.fromkeys(changed))
    own = _own(context, {p: edit_authors.NAMED if p in edited else usual for p in changed})
    watch.accept([path for path in changed if path not in own])
    # While a command ran, other agents and the user went on working.
    owed["paths"].update({path: bool(edited) or owed["paths"].get(path, False) for path in own})
    if line and len(own) <= MANY_FILES:
        yield from (LinesSeen(path, _no_line, is_edited=True) for path in own)


def _own(context: HookContext, certainty: dict[str, int]) -> list[str]:
    from project_brain.sessions import edit_authors

    version = context.watch.version
    by_version = {version(path): sure for path, sure in certainty.items()}
    own = edit_authors.own_changes(context.call.conversation, by_version)
    return [path for path in certainty if version(path) in own]


def _written_by_hand(context: HookContext) -> list[str]:
    """Both ends of any link. A folder that is removed or moved ends with a slash."""
    line, tool = context.call.line, context.event.tool
    typed = line.plain_writes() if line else tool.files if tool.action == "edit" else []
    paths = [real for path in typed for real in (absolute("", path), os.path.realpath(path))]
    root = context.brain.root
    return [path + "/" * os.path.isdir(f"{root}/{path}") for path in context.relative(paths)]


def _is_host_memory(file: str) -> bool:
    """Claude Code keeps its own notes in `projects/KEY/memory/`, in the user's folder."""
    above, _, inside = file.rpartition(f"{os.sep}projects{os.sep}")
    config = os.path.realpath(os.environ.get("CLAUDE_CONFIG_DIR") or os.sep)
    is_hosts = os.path.basename(above) in (".claude", ".openclaude") or (
        config != os.sep and files.is_within(config, file)
    )
    return inside.split(os.sep)[1:-1][:1] == ["memory"] and is_hosts


def _code(context: HookContext, paths: Iterable[str]) -> list[str]:
    """Those that notes may be pushed for."""
    outside = [path for path in paths if not path.startswith(context.brain.prefix)]
    if not context.settings.get("ignore"):
        return outside
    from project_brain.context import ignored

    return ignored.without_ignored(context.brain, outside)


def _edited_lines(before: str, now: list[str]) -> range:
    """From the first line that differs to the last."""
    from project_brain.base.text import BOM, unix_newlines

    old = unix_newlines(before.removeprefix(BOM)).removesuffix("\n").split("\n")
    same_above = len(os.path.commonprefix([old, now]))
    same_below = len(os.path.commonprefix([old[same_above:][::-1], now[same_above:][::-1]]))
    first, last = same_above + 1 - _LINES_AROUND, len(now) - same_below + _LINES_AROUND
    return range(max(first, 1), min(last, len(now)) + 1)


def _no_line(_: list[str]) -> list[int]:
    """Line 0 is in no declaration, which leaves the notes on the whole file and its folders."""
    return [0]
