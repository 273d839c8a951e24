"""What the brief's sections share: the state of the checkout, and a character budget."""

from __future__ import annotations

from project_brain.base.text import one_line
from project_brain.branches.handoff_owner import MOST_FILES, HandoffOwners
from project_brain.context.brief.note_items import NoteItem, NoteSource
from project_brain.context.ignored import without_ignored
from project_brain.git import changes
from project_brain.git.repo import optional
from project_brain.notes import fence
from project_brain.notes.kinds import DECISION_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from project_brain.context.brief.report import Parts
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry


DEFAULT_CHARS, FEWEST_CHARS = 8000, 800
_SHORT_SCALE = 0.4
OPEN_KINDS = ("bug", "task", "question", "drift", "audit", "plan")
# Each part of the JSON that lists notes by kind, with its heading. In lower case, that counts them.
PARTS = {
    "open_items": "Open items",
    "decisions": "Decisions",
    "gotchas": "Gotchas",
    "other_notes": "Other notes",
}
_PART_OF_KIND = {
    **dict.fromkeys(OPEN_KINDS, "open_items"),
    **dict.fromkeys(DECISION_KINDS, "decisions"),
    "gotcha": "gotchas",
}


class BriefContext:
    """`room` is the brief's size, and `scale` applies to each section's budget. `parts` is its JSON.

    `sources` are the brains whose notes it lists, nearest first.
    """

    def __init__(
        self, catalog: Catalog, room: int, session: str, is_short: bool, to_share: bool
    ) -> None:
        self.catalog = catalog
        self.brain = catalog.brain
        self.full_room = room
        self.room = max(int(room * _SHORT_SCALE), FEWEST_CHARS) if is_short else room
        # A small brief is cut down as a whole, so that no room is left unused.
        self.scale = max(self.room / DEFAULT_CHARS, _SHORT_SCALE if is_short else 1.0)
        self.session = session
        self.is_short, self.to_share = is_short, to_share
        self.branch = self.brain.branch()
        repo, status = self.brain.repo, None
        with optional(repo, "uncommitted files"):
            status = changes.start_status(repo) if repo else None
        # Git works while the notes are scanned.
        self.sources = [NoteSource(catalog, self.brain, is_short, to_share)]
        self.checks = self.sources[0].checks
        self.dirty: list[str] = []
        with optional(repo, "uncommitted files"):
            self.dirty = changes.uncommitted(repo, started=status) if repo and status else []
        if to_share:
            self.dirty = list(filter({*self.checks.checker.paths()}.__contains__, self.dirty))
        self.owners = HandoffOwners(catalog, by_name_if_git_fails=True)
        self.handoffs = [h for h in self.owners.own if h.live and not h.get("forgot")]
        self.in_play = dict.fromkeys(self.dirty)
        self.left_open: list[Entry] = []
        self.parts: Parts = {}
        self.omitted: dict[str, int] = {}
        self.stalled: list[str] = []
        self.pinned: list[NoteItem] = []
        self.rules: list[NoteItem] = []
        self.on_files: list[NoteItem] = []
        self.listed: dict[str, NoteItem] = {}

    def files_in_play(self) -> list[str]:
        """Those being worked on, those that changed since the handoff, and the branch's own."""
        paths = list(dict.fromkeys([*self.in_play, *self.owners.fact("files")]))
        return without_ignored(self.brain, paths)[:MOST_FILES]

    def fit(self, noun: str, items: Iterable[str], total: int, budget: float) -> list[str]:
        """The first of `total` items that fit the budget. The rest are counted, never built."""
        kept: list[str] = []
        room = int(budget * self.scale)
        for item in items:
            room -= fence.size(item) + 1
            if room < 0 and kept:
                break
            kept.append(item)
        self.omit(noun, total - len(kept))
        return kept

    def omit(self, noun: str, count: int) -> None:
        if count > 0:
            self.omitted[noun] = self.omitted.get(noun, 0) + count

    def unlisted(self, items: Iterable[NoteItem]) -> Iterator[NoteItem]:
        """Each note once, unless the brief has it already."""
        seen = set(self.listed)
        for item in items:
            if item.name not in seen:
                seen.add(item.name)
                yield item

    def enter(self, items: list[NoteItem]) -> list[str]:
        """Count these as listed, and return their lines."""
        self.listed.update((item.name, item) for item in items)
        return [item.line for item in items]

    def listed_among(self, items: list[NoteItem]) -> list[NoteItem]:
        return [self.listed[item.name] for item in items if item.name in self.listed]


def part_of(kind: str) -> str:
    return _PART_OF_KIND.get(kind, "other_notes")


def bullets(texts: Iterable[str], limit: int) -> Iterable[str]:
    return ("- " + one_line(text[: limit * 4], limit) for text in texts)


def titled(heading: str, lines: list[str]) -> list[str]:
    return [f"## {heading}", *lines] if lines else []
