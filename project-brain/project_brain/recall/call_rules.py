"""The rules that act on a call: `--forbid-command`, `--before` and `--protect`.

They are asked about before every command and edit, so they are kept in a small file of their own,
which is good for as long as the rules' files, and the notes' and protected folders, stay as they were.
"""

from __future__ import annotations

import os
import time

from project_brain.base import deadline, files, jsonio, state_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal, TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain
    from project_brain.shell.line import ShellLine

    class Compiled(TypedDict):
        # Each row has the note's key, the words as typed and as split, and the words that spare.
        forbid_command: list[tuple[str, str, list[str], list[list[str]]]]
        before: list[tuple[str, str, list[str], list[list[str]]]]
        protect: list[tuple[str, str]]
        fragments: list[str]  # A line that any of the rules concerns holds one of these.
        requiring: bool
        problems: list[str]


# A rule is worth waiting for, but the hosts end a hook after ten seconds.
SECONDS_FOR_A_RULE = 6


class CallRules:
    """`problems` says which rules cannot be checked, and why."""

    def __init__(self, compiled: Compiled, brain: Brain) -> None:
        self._compiled, self._brain = compiled, brain
        self.protecting, self.requiring = bool(compiled["protect"]), compiled["requiring"]
        self.problems = compiled["problems"]

    def may_concern(self, line: ShellLine) -> bool:
        """A quick test that most lines fail, which spares them the matching and its imports."""
        typed = " ".join(word for command in line.commands for word in command.typed)
        return any(fragment in typed for fragment in self._compiled["fragments"])

    def on_line(
        self, line: ShellLine, header_key: Literal["forbid_command", "before"]
    ) -> dict[str, str]:
        """For each note whose words some command of the line has, those words."""
        from project_brain.shell import word_patterns

        root, top = self._brain.root, self._brain.repo.top if self._brain.repo else self._brain.root
        # A package's rules do not follow the agent into the rest of the repository.
        commands = [
            command
            for command in line.commands
            for folder in [command.folder and os.path.realpath(command.folder)]
            if not folder or files.is_within(root, folder) or not files.is_within(top, folder)
        ]
        return {
            key: typed
            for key, typed, words, unless in self._compiled[header_key]
            if any(word_patterns.applies(command, words, unless) for command in commands)
        }

    def on_paths(self, paths: Sequence[str]) -> dict[str, list[str]]:
        """For each note that protects any of these, which. A folder ends with a slash."""
        found: dict[str, list[str]] = {}
        for key, glob in self._compiled["protect"]:
            for path in paths:
                is_around = path.endswith("/") and glob.startswith(path)
                is_around = is_around and os.path.lexists(f"{self._brain.root}/{_fixed(glob)}")
                if (is_around or is_protected(path, glob)) and path not in found.get(key, ()):
                    found.setdefault(key, []).append(path)
        return found


def _fixed(glob: str) -> str:
    """What stands before its first wildcard."""
    return glob[: min((glob.index(mark) for mark in "*?[{" if mark in glob), default=len(glob))]


def is_protected(path: str, glob: str) -> bool:
    """As a citation's glob is read, and whatever is in a folder that it matches."""
    fixed = _fixed(glob)
    if fixed == glob:
        return f"{path}/".startswith(glob.rstrip("/") + "/")
    if not path.startswith(fixed) if "/" in glob else path.startswith(".git/"):
        return False  # Most end here, with no pattern to compile.
    from project_brain.citations.citation import Citation

    inside = glob.rstrip("/") + "/" if "/" in glob else f"**/{glob}/"
    file = path + "-" * path.endswith("/")
    return any(Citation(scope, is_scope=True).covers(file) for scope in (glob, inside))


def load(brain: Brain, catalog: Callable[[], Catalog], is_urgent: bool = False) -> CallRules:
    """The rules as the disk has them now. If `is_urgent`, a cold index is waited for."""
    try:
        file = os.path.join(brain.cache, state_paths.CALL_RULES)
        watched, stamps, compiled = jsonio.read_file(file)
        if _stamps(_statuses(brain, watched)) == stamps:
            return CallRules(compiled, brain)
    except (OSError, ValueError, TypeError):
        pass  # It is missing or damaged.
    return CallRules(_compile(catalog(), is_urgent), brain)


def _compile(catalog: Catalog, is_urgent: bool) -> Compiled:
    """Work the rules out, and keep them unless some may have been missed."""
    from project_brain.notes import scan
    from project_brain.recall import rule_compiler

    brain, started, seconds = catalog.brain, time.time(), deadline.seconds_left()
    with deadline.instead(max(seconds, SECONDS_FOR_A_RULE * is_urgent), is_extra=is_urgent):
        catalog.rescan()
    compiled, watched = rule_compiler.compile_rules(catalog)
    statuses = _statuses(brain, watched)
    stamps = _stamps(statuses)
    is_changing = any(scan.may_change_unseen(status, started) for status in statuses if status)
    if catalog.is_whole and not is_changing and max(stamps) < started * 1e9:
        try:
            file = brain.cache_file(state_paths.CALL_RULES)
            jsonio.write_file(file, [watched, stamps, compiled], durable=False)
        except OSError:
            pass  # A read-only checkout works them out each time.
    return compiled


def _statuses(brain: Brain, paths: list[str]) -> list[os.stat_result | None]:
    found: list[os.stat_result | None] = []
    for path in paths:
        try:
            found.append(os.stat(f"{brain.folder}/{path}"))
        except OSError:
            found.append(None)
    return found


def _stamps(statuses: list[os.stat_result | None]) -> list[int]:
    """When each file last changed, in nanoseconds. 0 for one that is not there."""
    return [max(each.st_mtime_ns, each.st_ctime_ns) if each else 0 for each in statuses]
