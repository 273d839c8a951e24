"""Which notes the brief lists, and which get a place first when not all of them fit."""

from __future__ import annotations

from itertools import chain, zip_longest

from project_brain.context.brief.brief_context import OPEN_KINDS
from project_brain.context.brief.hub_links import linked_from
from project_brain.context.brief.note_items import NoteItem
from project_brain.index import condition, note_text, queries
from project_brain.index.condition import CITING_NOTHING, LIVE, SPENT_EXCUSES, of_kind
from project_brain.notes.header_keys import RULE_NAMES
from project_brain.notes.kinds import DECISION_KINDS, binds, level_rank
from project_brain.notes.starter_pages import STARTER_PAGES
from project_brain.recall import by_file, moved_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from project_brain.context.brief.brief_context import BriefContext
    from project_brain.context.brief.note_items import NoteSource
    from project_brain.index.entry import Entry

NEVER_LISTED = ("handoff", "update", "merge")
LISTABLE = LIVE & ~of_kind(*NEVER_LISTED) & ~SPENT_EXCUSES
# No file brings one of these, and an agent that has not heard of it proposes it again.
REJECTED = of_kind(*DECISION_KINDS) & ~LIVE & condition.with_status("rejected")
_PAST = ("progress", "artifact")
_STANDING = (*DECISION_KINDS, "gotcha")
_PAGES = LISTABLE & ~of_kind(*_STANDING, *OPEN_KINDS, *_PAST)
_LEADING_OPEN_ITEMS = 10
_SHORTEST_LINE = 25
_FETCHED_FIRST = 50


def pinned(source: NoteSource) -> list[NoteItem]:
    """A rejected decision among them still says what not to do."""
    matching = condition.tagged("pinned") & (LIVE | condition.with_status("rejected"))
    return source.items(source.catalog.notes(matching, "oldest"))


def rules(source: NoteSource) -> list[NoteItem]:
    """Those of the kind, notes with a key that is enforced, and notes on the whole project."""
    catalog = source.catalog
    wide = (
        n for scope in by_file.wide_scopes(catalog) for n in queries.citing_scope(catalog, scope)
    )
    found = (
        *catalog.notes(of_kind("rule") & LIVE, "oldest"),
        *queries.rules_in_force(catalog, *RULE_NAMES),
        *(entry for entry in catalog.having("n", wide)[::-1] if entry.kind in _STANDING),
    )
    in_force = {e.n: e for e in found if e.live and binds(e.written_status, e.status)}
    return source.items(in_force.values())


def untouched_starter_pages(source: NoteSource) -> list[Entry]:
    """They say nothing yet, so their titles would only invite a wasted `read`."""
    return [
        page
        for page in source.catalog.having("path", STARTER_PAGES)
        if page.live and note_text.body(source.brain, page) == STARTER_PAGES[page.path][2]
    ]


def best_first(context: BriefContext) -> Iterator[NoteItem]:
    """Every live or rejected note, some more than once. The brains take turns within each rank."""
    for ranks in zip(*(_ranks(context, source) for source in context.sources)):
        yield from _in_turns(*ranks)


def _ranks(context: BriefContext, source: NoteSource) -> Iterator[Iterable[NoteItem]]:
    """A note that cites nothing is never recalled by file, so the brief is its best chance."""
    catalog, limit = source.catalog, context.room // _SHORTEST_LINE
    empty = {page.n for page in untouched_starter_pages(source)}

    def rank(*lists: Iterable[Entry]) -> Iterable[NoteItem]:
        listable = (
            (NoteItem(source, e) for e in each if e.kind not in NEVER_LISTED and e.n not in empty)
            for each in lists
        )
        return _in_turns(*listable)

    def newest(matching: condition.Filter) -> Iterator[Entry]:
        """The lists take turns, so most never get past their first few."""
        first = catalog.notes(matching & LIVE, limit=_FETCHED_FIRST)
        yield from first[:limit]
        if len(first) == _FETCHED_FIRST:
            yield from catalog.notes(matching & LIVE, limit=limit)[_FETCHED_FIRST:]

    standing = [of_kind(kind) for kind in _STANDING]
    hub = catalog.notes(of_kind("hub") & LIVE, limit=1)
    is_open = of_kind(*OPEN_KINDS) & LIVE & ~SPENT_EXCUSES
    is_side_branch = context.branch and context.branch not in context.owners.trunks
    yield rank(
        _most_pressing(context, source, is_open),
        _on_files_in_play(context, source),
        newest(LISTABLE & condition.live_on_side_branch(context.branch)) if is_side_branch else (),
        hub,
        linked_from(catalog, hub[0]) if hub else (),
        *(newest(kind & CITING_NOTHING) for kind in standing),
        catalog.notes(REJECTED, limit=limit),
    )
    uncited_open = catalog.notes(is_open & CITING_NOTHING, "pressing", limit)
    yield rank(newest(_PAGES & CITING_NOTHING), uncited_open)
    yield rank(*map(newest, standing), catalog.notes(is_open, "pressing", limit), newest(_PAGES))
    yield rank(newest(of_kind(*_PAST)))


def _most_pressing(
    context: BriefContext, source: NoteSource, is_open: condition.Filter
) -> list[Entry]:
    left_open = {} if source.package else {entry.n: entry for entry in context.left_open}

    def urgency(entry: Entry) -> tuple[object, ...]:
        rank = level_rank(entry.level)
        is_under_way = entry.status in ("blocked", "in-progress")
        is_here = entry.branch == context.branch
        return (rank > 0, entry.n not in left_open, not is_under_way, rank, not is_here)

    found = source.catalog.notes(is_open, "pressing", _LEADING_OPEN_ITEMS * 4)
    ranked = sorted({**{entry.n: entry for entry in found}, **left_open}.values(), key=urgency)
    return ranked[:_LEADING_OPEN_ITEMS]


def _on_files_in_play(context: BriefContext, source: NoteSource) -> list[Entry]:
    """They are also kept in `on_files`. In a brain above, those on the rest of the package follow."""
    catalog, package = source.catalog, source.package
    paths = [package + path for path in context.files_in_play()]
    moved_here = moved_code.notes_moved_into_for_brief(catalog, paths) if paths else []
    found = by_file.about(catalog, paths, arrived=moved_here) if paths else []
    context.on_files += source.items(found)
    return found + (by_file.about(catalog, [package]) if package else [])


def _in_turns(*lists: Iterable[NoteItem]) -> Iterator[NoteItem]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))
