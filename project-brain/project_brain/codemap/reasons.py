"""The best leads for notes in a project's history and comments, for `candidates --history`."""

from __future__ import annotations

from collections.abc import Iterator

from project_brain.citations.citation import Citation
from project_brain.citations.source_file import WorkingTree
from project_brain.codemap import comment_reasons, commit_reasons, reason, survey
from project_brain.codemap.reason import Reason
from project_brain.git.repo import optional
from project_brain.index import queries
from project_brain.index.catalog import Catalog


def find(catalog: Catalog, place: str, limit: int) -> tuple[list[Reason], int]:
    """Up to `limit` under a file or folder, commits first, and how many there may be in all."""
    brain = catalog.brain
    under = survey.scope_of(brain, place, "--history", may_be_file=True)
    tree = WorkingTree(brain.root, brain.repo, {})
    paths = [path for path in tree.paths() if path.startswith(under) and reason.is_code(path)]
    comments = comment_reasons.ranked(tree, paths)
    placed = (comment_reasons.placed(tree, comment) for comment in comments)
    commented, total = _first_new(catalog, placed, len(comments), limit)
    committed: list[Reason] = []
    with optional(brain.repo, "reasons in commits"):
        if brain.repo:
            commits = commit_reasons.ranked(brain.repo, under)
            in_code = commit_reasons.placed(brain.repo, tree, commits, under)
            committed, count = _first_new(catalog, in_code, len(commits), limit)
            total += count
    # Half each, unless one sort has too few.
    committed = committed[: max(limit - len(commented), (limit + 1) // 2)]
    return committed + commented[: limit - len(committed)], total


def _first_new(
    catalog: Catalog, leads: Iterator[Reason | None], count: int, limit: int
) -> tuple[list[Reason], int]:
    """The first whose code has no note yet, and `count` less those that were passed over."""
    found: list[Reason] = []
    for lead in leads:
        if lead is None or _is_recorded(catalog, lead["cite"][0]):
            count -= 1
        else:
            found.append(lead)
        if len(found) >= limit:
            break
    return found, count


def _is_recorded(catalog: Catalog, cite: str) -> bool:
    path = Citation.read(cite, catalog.brain.root).path
    return any(
        Citation.read(stored).written == cite
        for entry in queries.live_notes_on(catalog, path)
        for _, stored, _ in queries.citations_of(catalog, entry.n, path)
    )
