"""What observations and triggers have to work with. Each part is opened only when it is needed."""

from __future__ import annotations

import os
from functools import cached_property

from project_brain.base import files
from project_brain.git import repo as git
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from project_brain.hosts.hook_event import HookEvent
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.notes.conversation_state import ConversationState
    from project_brain.recall.call_rules import CallRules
    from project_brain.recall.freshness import Freshness
    from project_brain.sessions.disk_watch import DiskWatch
    from project_brain.sessions.marks import Marks
    from project_brain.shell.line import ShellLine
    from project_brain.shell.shown_lines import Read

_MOST_PLACES = 20


class HookCall:
    """One event, for all of the `brains` that it touches. What a `with` opens, it closes.

    `home` is the nearest brain over the agent's working folder, and `line` its shell command, if any.
    """

    def __init__(self, event: HookEvent) -> None:
        self.event = event
        self.is_proposed = event.moment == "before_tool"
        # At a turn's end, a word to the model would force another turn.
        self.reaches_model = event.takes_context and event.moment != "turn_end"
        self.catalogs: list[Catalog] = []
        self.line: ShellLine | None = None
        if event.tool.action == "shell":
            from project_brain.shell.line import ShellLine

            self.line = ShellLine(event.tool.command, event.cwd)
        cwd = os.path.realpath(event.cwd)
        here, repo = self._brains_over(cwd), git.find(cwd)
        self.home = next(iter(here), None)
        found = {brain.root: brain for brain in here}
        for brain in self._brains_reached(cwd):
            is_inside = any(files.is_within(near.root, brain.root) for near in here)
            is_near = is_inside or files.is_within(brain.root, cwd)
            if is_near or git.is_same_clone(brain.repo, repo) or self._began_in(brain):
                found.setdefault(brain.root, brain)
        self.brains = list(found.values())

    def _brains_over(self, folder: str, below: str = "") -> list[Brain]:
        """Nearest first. Beyond its own repository, only one in which this conversation began."""
        found = []
        for brain in brains.at_or_above(folder, below, in_any_repository=True):
            repo = brain.repo if brain.root == folder else git.find(folder)
            if repo and not files.is_within(repo.top, brain.root):
                if git.is_same_clone(brain.repo, repo) or not self._began_in(brain):
                    continue
            found.append(brain)
        return found

    def _began_in(self, brain: Brain) -> bool:
        from project_brain.notes.conversation_state import is_known

        return is_known(brain, self.event.session)

    def _brains_reached(self, cwd: str) -> Iterator[Brain]:
        """Those over the files that the call names, short of the ones over the working folder."""
        paths = [*self.event.tool.files, *(read.file for read in self.reads)]
        folders = [os.path.dirname(path) for path in paths]
        if self.line and self.line.acting:
            folders += [command.folder for command in self.line.acting if command.folder]
            folders += self.line.edited_files()
        others = list(dict.fromkeys(folder for folder in folders if folder != self.event.cwd))
        for folder in map(os.path.realpath, others[:_MOST_PLACES]):
            yield from self._brains_over(folder, below=cwd)

    def __enter__(self) -> HookCall:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if "shown" in self.__dict__:
            self.shown.__exit__(failure)
        for catalog in self.catalogs:
            catalog.close()

    @cached_property
    def reads(self) -> list[Read]:
        """The files that a finished command or search has shown."""
        tool = self.event.tool
        if tool.action == "search":
            from project_brain.shell import shown_lines

            return shown_lines.of_search(tool.output, [self.event.cwd], tool.files)
        is_finished = self.line and not self.is_proposed
        return self.line.reads(tool.output, bool(tool.failed)) if self.line and is_finished else []

    @cached_property
    def conversation(self) -> ConversationState:
        from project_brain.notes import conversation_state

        session, (nearest, *others) = self.event.session, self.brains
        # From inside a submodule, it is still the conversation that began outside.
        began = (b for b in reversed(others) if conversation_state.is_known(b, session))
        brain = next(began, nearest)
        return conversation_state.ConversationState(brain, session, self.event.subagent)

    @cached_property
    def shown(self) -> Marks:
        from project_brain.sessions import already_shown

        return already_shown.of(self.conversation).__enter__()


class HookContext:
    """The call, as one brain sees it."""

    def __init__(self, call: HookCall, brain: Brain) -> None:
        self.call, self.event, self.brain = call, call.event, brain
        self.settings = brain.settings()

    @cached_property
    def catalog(self) -> Catalog:
        from project_brain.index.catalog import Catalog

        catalog = Catalog(self.brain, trusting=True)
        self.call.catalogs.append(catalog)
        return catalog

    @cached_property
    def checks(self) -> Freshness:
        from project_brain.recall.freshness import Freshness

        return Freshness(self.catalog)

    @cached_property
    def watch(self) -> DiskWatch:
        from project_brain.sessions.disk_watch import DiskWatch

        return DiskWatch(self.catalog, self.call.conversation)

    @cached_property
    def rules(self) -> CallRules:
        from project_brain.recall import call_rules

        return call_rules.load(self.brain, lambda: self.catalog, is_urgent=self.call.is_proposed)

    def has_opened(self, part: str) -> bool:
        return part in self.__dict__

    def rescan(self) -> None:
        self.catalog.rescan()
        self.__dict__.pop("checks", None)

    def are_current(self, entries: list[Entry]) -> bool:
        """A hook trusts the catalog. If one of these has changed on disk, it is scanned after all."""
        from project_brain.index import note_text

        if all(note_text.as_indexed(self.brain, entry) is not None for entry in entries[:50]):
            return True
        self.rescan()
        return False

    def has_nothing_new(self, entry: Entry) -> bool:
        """Whether the agent has the note's text, or a brief gave a title that is all there is."""
        if entry.key in self.call.shown or not self.has_title(entry):
            return entry.key in self.call.shown
        from project_brain.index import note_text

        has_text = entry.summary not in ("", entry.title) or note_text.body(self.brain, entry)
        return not has_text and self.checks.concern(entry) != "high"

    def has_title(self, entry: Entry) -> bool:
        from project_brain.sessions.already_shown import TITLE

        return TITLE + entry.key in self.call.shown

    def relative(self, paths: Iterable[str]) -> list[str]:
        """Those of some absolute paths that are in this checkout, from the brain's root."""
        root, repo = self.brain.root, self.brain.repo
        # A worktree inside the checkout has its own copy of the brain.
        inner = [
            other.repo.top
            for other in self.call.brains
            if other.repo and not files.is_within(other.repo.top, root)
            if git.is_same_clone(other.repo, repo)
        ]
        inside = (path for path in paths if files.is_within(root, path))
        own = (path for path in inside if not any(files.is_within(top, path) for top in inner))
        return list(dict.fromkeys(files.relative(path, root) for path in own))
