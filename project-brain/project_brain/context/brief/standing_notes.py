"""The brief's notes that hold until they are replaced: pinned ones, rules, decisions and gotchas."""

from __future__ import annotations

from itertools import zip_longest

from project_brain.base.text import one_line
from project_brain.citations.citation import Citation
from project_brain.context.brief.section import Situation, titled
from project_brain.index import condition, queries
from project_brain.index.condition import CITING_NOTHING, LIVE, of_kind, on_branch
from project_brain.notes import fence
from project_brain.notes.kinds import DECISION_KINDS
from project_brain.recall import by_file, moved_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

_KINDS = (*DECISION_KINDS, "gotcha")
# A rejected decision still says what not to do.
PINNED = condition.tagged("pinned") & (LIVE | condition.with_status("rejected"))
_WORDED_AS_RULE = condition.title_with("never", "always", "must", "do not", "don't") | (
    condition.title_starting("no", "all", "every", "only", "avoid")
)
_PINNED_SHARE = 0.6
_SUMMARY = 200
# More than fit, of each sort of candidate.
_CANDIDATES = 12
# With fewer cited files than this, a folder that holds most of them may still be a corner.
_TELLING_FILES = 8


def pinned(situation: Situation) -> list[str]:
    """All of them, with less and less of their text if they are many."""
    entries = situation.catalog.notes(PINNED, "oldest")
    budget = int(situation.room * _PINNED_SHARE)
    for summary in (600, _SUMMARY, 80, 0):
        items = (situation.item(entry, summary) for entry in entries)
        if _all_fit(map(fence.size, items), budget):
            break
    lines = situation.fit_notes(entries, budget / situation.scale, summary, part="pinned")
    return titled("Pinned", lines)


def _all_fit(sizes: map[int], room: int) -> bool:
    for size in sizes:
        room -= size + 1
        if room < 0:
            return False
    return True


def rules(situation: Situation) -> list[str]:
    """Rules, notes that cite the whole project, then uncited decisions that read as rules."""
    catalog = situation.catalog
    numbers = {n for scope in _wide_scopes(catalog) for n in queries.citing_scope(catalog, scope)}
    wide = [entry for entry in catalog.having("n", numbers) if entry.live and entry.kind in _KINDS]
    uncited = of_kind("decision") & LIVE & _WORDED_AS_RULE & CITING_NOTHING
    worded = catalog.notes(uncited, "oldest", _CANDIDATES * 2)
    found = {entry.n: entry for entry in (*catalog.notes(of_kind("rule") & LIVE), *wide, *worded)}
    entries = [entry for entry in found.values() if entry.status not in ("proposed", "draft")]
    linked = {entry.n for entry in situation.hub_links()}
    entries.sort(
        key=lambda e: (e.kind != "rule", e.n not in numbers, e.n not in linked, e.created, e.key)
    )
    # A rule's title says most of it, so many titles serve better than a few whole notes.
    summary = _SUMMARY if len(entries) <= 4 else 0
    return titled("Project-wide rules", situation.fit_notes(entries, 1100, summary))


def _wide_scopes(catalog: Catalog) -> list[str]:
    """The root, and any folder or glob that covers most of the files that notes cite."""
    scopes = queries.scopes(catalog)
    cited = list(queries.cited_files(catalog)) if scopes else []
    sample = cited[:: len(cited) // 40 + 1] if len(cited) >= _TELLING_FILES else []
    return [
        scope
        for scope in scopes
        if not scope.strip("./*")
        or sum(map(Citation(scope, is_scope=True).covers, sample)) * 2 > len(sample)
    ]


def decisions(situation: Situation) -> list[str]:
    return _of_kind(situation, DECISION_KINDS, 1500)


def gotchas(situation: Situation) -> list[str]:
    return _of_kind(situation, ("gotcha",), 1000)


def _of_kind(situation: Situation, kinds: tuple[str, ...], budget: int) -> list[str]:
    """What bears on the branch and what the hub links to, in turns so that both have a place."""
    catalog, live = situation.catalog, of_kind(*kinds) & LIVE
    bearing = situation.unlisted([e for e in _on_files_in_play(situation) if e.kind in kinds])
    if situation.branch and situation.branch not in situation.owners.trunks:
        written_here = catalog.notes(live & on_branch(situation.branch), limit=_CANDIDATES)
        bearing = _in_turns(bearing, written_here)
    linked = [entry for entry in situation.hub_links() if entry.kind in kinds]
    # One that cites nothing is never recalled by file, so the brief is its best chance.
    rest = _in_turns(
        catalog.notes(live, limit=_CANDIDATES),
        catalog.notes(live & CITING_NOTHING, limit=_CANDIDATES),
    )
    rest.sort(key=lambda entry: entry.status == "proposed")
    first = _in_turns(bearing[::2], bearing[1::2], situation.unlisted(linked))
    lines = situation.fit_notes(first + rest, budget, _SUMMARY)
    order = " (those on this work first)" if bearing else ""
    return titled(f"{kinds[0].capitalize()}s{order}", lines)


def _in_turns(*lists: list[Entry]) -> list[Entry]:
    turns = (entry for turn in zip_longest(*lists) for entry in turn if entry)
    return list({entry.n: entry for entry in turns}.values())


def _on_files_in_play(situation: Situation) -> list[Entry]:
    if situation.on_files is None:
        catalog, paths = situation.catalog, situation.files_in_play()
        arrived = moved_code.notes_moved_into_for_brief(catalog, paths) if paths else []
        situation.on_files = by_file.about(catalog, paths, _KINDS, arrived)
    return situation.on_files


def hub_pages(situation: Situation) -> list[str]:
    """The pages that the hub links to, by name only."""
    pages = [entry for entry in situation.unlisted(situation.hub_links()) if not entry.is_record]
    names = (f"{one_line(page.title, 60)} [{one_line(page.key, 100)}]" for page in pages)
    kept = situation.fit("pages that the hub links to", names, len(pages), 350)
    return titled("Pages that the hub links to", ["; ".join(kept)] if kept else [])
