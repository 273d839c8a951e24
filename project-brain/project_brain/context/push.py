"""One reply to a hook: notes that the conversation has not had, within what it can spare."""

from __future__ import annotations

from project_brain.base.text import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookAnswer, HookEvent
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.freshness import Freshness
    from project_brain.sessions.already_shown import AlreadyShown

BUDGET = 1350  # With its frame, under 1,500 characters.
# Between compactions. Reads stop first, so that they cannot starve a prompt or a warning.
FOR_READS, IN_ALL = 12_000, 18_000
_ROOM_FOR_COUNT = 90
_SPENT = (
    "Notes have had their share of this conversation, and no more come with reads. "
    "Before you change code, call the `search` tool with its paths."
)


class Push:
    """Use it in a `with`. The conversation's record is opened, and locked, only if it is needed."""

    def __init__(self, catalog: Catalog, event: HookEvent) -> None:
        self.catalog = catalog
        self.brain = catalog.brain
        self.event = event
        self.lines: list[str] = []
        self.entries: list[Entry] = []
        self.message = ""
        self._told: AlreadyShown | None = None
        self._checks: Freshness | None = None

    def __enter__(self) -> Push:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._told is not None:
            self._told.__exit__(failure)
        self.catalog.close()

    @property
    def told(self) -> AlreadyShown:
        if self._told is None:
            from project_brain.sessions.already_shown import AlreadyShown

            self._told = AlreadyShown(self.catalog, self.event.session, self.event.subagent)
            self._told.__enter__()
        return self._told

    @property
    def checks(self) -> Freshness:
        if self._checks is None:
            from project_brain.recall.freshness import Freshness

            self._checks = Freshness(self.catalog)
        return self._checks

    def are_current(self, entries: list[Entry]) -> bool:
        """A hook trusts the catalog. If one of these has changed on disk, it is scanned after all."""

        from project_brain.index import note_text

        if all(note_text.is_as_indexed(self.brain, entry) for entry in entries[:50]):
            return True
        self.catalog.rescan()
        self._checks = None
        return False

    def fits(self, *lines: str) -> bool:
        from project_brain.notes import fence

        return fence.size("\n".join([*self.lines, *lines])) <= BUDGET - _ROOM_FOR_COUNT

    def may_spend(self, share: int) -> bool:
        """The first time that it may not, the agent is told so, or silence would mean no notes."""
        if self.told.spent < share:
            return True
        if _SPENT not in self.told:
            self.told.add(_SPENT)
            self.lines.append(_SPENT)
        return False

    def give(self, entry: Entry) -> None:
        self.told.add(entry.key)
        self.entries.append(entry)

    def answer(self, aside: str = "") -> HookAnswer | None:
        """`aside` is our own advice, which goes outside the frame that calls notes mere data."""
        from project_brain.hosts.hook_event import HookAnswer

        if not (self.lines or aside):
            return None
        from project_brain.notes import fence
        from project_brain.sessions import usage_log

        framed = fence.frame("\n".join(self.lines)) if self.lines else ""
        text = "\n".join(filter(None, (framed, aside)))
        self.told.spend(len(text))
        usage_log.count(self.brain, "recall", text)
        usage_log.serve(self.brain, "push", (entry.key for entry in self.entries))
        message = self.message or (f"gave the agent {named(self.entries)}" if self.entries else "")
        return HookAnswer(text, message=message and f"Project Brain: {message}")


def named(entries: list[Entry]) -> str:
    """For the person's one line."""
    others = len({entry.key for entry in entries}) - 1
    return f'"{one_line(entries[0].title, 70)}"' + (
        f" and {plural(others, 'more note')}" if others else ""
    )
