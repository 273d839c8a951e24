"""Notes whose code has left the file that they cite, so that recall follows it before any re-pin.

The file hook asks on every touch. So the answer is kept, and worked out again only when git's state
or the touched folder has changed, and then only for the cited files that did.
"""

from __future__ import annotations

import os
import time

from project_brain.index import cache, queries
from project_brain.notes import scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.freshness import Checked, Freshness

    class _Survey(TypedDict):
        moved: list[list[str]]  # Each a note's path, and the file that its code is in now.
        lost: list[str]


# For the cited files whose code cannot be in the files asked about. The rest waits for next time.
_SPARE_SECONDS = 0.2
_MOST_TARGETS = 20
_BRIEF_FILES = 40
_ALWAYS_EXAMINED = 3  # However slow the machine, each call gets somewhere.


def now_in(checked: Checked) -> str:
    """The other file that a citation's code is now in, or probably is."""
    from project_brain.citations.citation import typed

    path = typed(checked.verdict.now).path if checked.verdict.now else ""
    return path if path != checked.citation.path else ""


def notes_moved_into(catalog: Catalog, paths: list[str]) -> list[Entry]:
    """Live notes whose code is now in one of these files or folders."""
    are_files = len(paths) <= _MOST_TARGETS and not any(path.endswith("/") for path in paths)
    until = time.time() + _SPARE_SECONDS if are_files else float("inf")
    return _entries(catalog, _survey(catalog, True, until, paths if are_files else [])[0], paths)


def notes_moved_into_for_brief(catalog: Catalog, paths: list[str]) -> list[Entry]:
    """The same for the brief, which has time only for the likeliest files."""
    until = time.time() + _SPARE_SECONDS
    survey = cache.read(catalog.brain, "relocated", _git_state(catalog))
    if not (survey and survey.get("at")):
        survey = _survey(catalog, False, until, [], most_unseen=_BRIEF_FILES)[0]
    return _entries(catalog, survey, paths)


def new_homes(catalog: Catalog) -> list[str]:
    """The files that cited code was last known to have moved to."""
    survey = cache.read(catalog.brain, "relocated", _git_state(catalog))
    if survey is None:
        known = (cache.read(catalog.brain, "cited files") or {}).values()
        return [now for file in known for _, now in file["moved"]]
    return [now for _, now in survey["moved"]]


def _git_state(catalog: Catalog) -> list[object]:
    repo = catalog.brain.repo
    return [catalog.meta("head"), repo and scan.stamp_of(os.path.join(repo.git_dir, "index"))]


def notes_moved_into_for_hook(catalog: Catalog, path: str, edited: bool) -> list[Entry]:
    """The same for a hook, from the kept answer where that still holds."""
    brain, started = catalog.brain, time.time()
    git_state = _git_state(catalog)
    kept = cache.read(brain, "relocated", git_state)
    folder = os.path.dirname(os.path.join(brain.root, path))
    if kept is None or edited or _has_changed(folder, kept["at"]):
        is_new_state = kept is None or _mentions(brain.root, path, kept["lost"])
        survey, finished = _survey(catalog, is_new_state, started + _SPARE_SECONDS, [path])
        kept = {**survey, "at": started if finished else 0}
        cache.store(brain, "relocated", kept, git_state)
    return _entries(catalog, kept, [path])


def _has_changed(folder: str, since: float) -> bool:
    if not os.path.isdir(folder):
        return True
    status = os.stat(folder)
    return status.st_mtime > since or scan.may_change_unseen(status, since)


def _mentions(root: str, path: str, names: list[str]) -> bool:
    """Whether a file could be the new home of a declaration that we have lost."""
    if not names or not os.path.isfile(os.path.join(root, path)):
        return False
    with open(os.path.join(root, path), "rb") as file:
        data = file.read(scan.MAX_NOTE_BYTES)
    return any(name.encode() in data for name in names)


def _entries(catalog: Catalog, survey: _Survey, paths: list[str]) -> list[Entry]:
    folders = tuple(path.removeprefix("./") for path in paths if path.endswith("/"))
    notes = [note for note, now in survey["moved"] if now in paths or now.startswith(folders)]
    return [entry for entry in catalog.having("path", notes) if entry.live]


def _survey(
    catalog: Catalog,
    seek_lost: bool,
    until: float,
    targets: list[str],
    most_unseen: float = float("inf"),
) -> tuple[_Survey, bool]:
    """Where cited code has `moved`, the names that are `lost`, and whether there was time for all.

    Code that may be in one of the `targets` is looked for first, and however long that takes.
    """
    from project_brain.recall.freshness import Freshness

    brain, checks = catalog.brain, Freshness(catalog)
    before = cache.read(brain, "cited files") or {}
    cited = queries.cited_files(catalog).items()
    versions = {
        path: [scan.stamp_of(os.path.join(brain.root, path)), notes] for path, notes in cited
    }
    known = {
        path: before[path]
        for path in versions
        if before.get(path, {}).get("version") == versions[path]
    }
    changed = [path for path in versions if path not in known]
    # Code is likeliest to have left a file that is gone, or that has changed since the last look.
    likely = [path for path in changed if path in before or not versions[path][0]]
    unseen = [path for path in changed if path not in before and versions[path][0]]
    lost = [path for path in known if seek_lost and known[path]["lost"]]
    waiting = likely + (unseen if len(unseen) <= most_unseen else []) + lost
    first = _may_be_in(checks, targets, waiting) if waiting[_ALWAYS_EXAMINED:] else set()
    is_complete = True
    for done, path in enumerate(sorted(waiting, key=lambda path: path not in first)):
        if path not in first and done >= _ALWAYS_EXAMINED and time.time() > until:
            is_complete = False
            break
        if found := _examine(checks, path):
            known[path] = {"version": versions[path], **found}
    if known != before:
        cache.store(brain, "cited files", known)
    survey: _Survey = {
        "moved": [move for file in known.values() for move in file["moved"]],
        "lost": [name for file in known.values() for name in file["lost"]],
    }
    return survey, is_complete and len(known) == len(versions)


def _may_be_in(checks: Freshness, targets: list[str], cited: list[str]) -> set[str]:
    """Those of the cited files that may have lost code to one of the targets."""
    from project_brain.citations.citation import Citation
    from project_brain.citations.moves import may_have_arrived

    brain, wanted = checks.catalog.brain, set(cited)
    present = [path for path in targets if os.path.isfile(os.path.join(brain.root, path))]
    sources = list(filter(None, map(checks.checker.tree.read_if_possible, present)))
    return {
        path
        for path, stored in (queries.pins_by_file(checks.catalog) if sources else ())
        if path in wanted
        and any(may_have_arrived(Citation.read(stored, brain.root), each) for each in sources)
    }


def _examine(checks: Freshness, path: str) -> _Survey | None:
    """None if git or the time ran out, which is no answer to keep."""
    misses = checks.checker.tree.misses
    citations = [
        c for entry in queries.live_notes_on(checks.catalog, path) for c in checks.of(entry, path)
    ]
    if checks.checker.tree.misses != misses:
        return None
    return {
        "moved": [[c.entry.path, now_in(c)] for c in citations if now_in(c)],
        "lost": [
            c.citation.symbol.rpartition(".")[2] or os.path.basename(path)
            for c in citations
            if c.state == "gone" or now_in(c)
        ],
    }
