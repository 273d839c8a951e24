"""The notes on code that depends on some files."""

from __future__ import annotations

from collections.abc import Sequence

from project_brain.citations.citation import Citation
from project_brain.codemap import graphify_graph, imports, survey
from project_brain.index.catalog import Catalog
from project_brain.index.entry import Entry
from project_brain.recall import by_file

# Two steps see through a file that only re-exports. More would reach most of any project.
_STEPS = 2


def notes(
    catalog: Catalog, paths: Sequence[str], direct: list[Entry]
) -> tuple[list[tuple[Entry, str]], list[str]]:
    """Each further note with the dependent file that it is about, nearest first; and any warnings."""
    graph = graphify_graph.read(catalog.brain.root, guesses=True)
    edges, warnings = graph.edges, graph.warnings
    if not graph.exists:
        edges = imports.edges(survey.CodeSurvey(catalog.brain))
        warnings = warnings or [
            "There is no Graphify graph, so only import statements were followed. "
            "`project-brain graphify` builds one."
        ]
    found: dict[int, tuple[Entry, str]] = {}
    for dependent in _dependents(edges, paths):
        for entry in by_file.about(catalog, [dependent]):
            found.setdefault(entry.n, (entry, dependent))
    known = {entry.n for entry in direct}
    return [pair for n, pair in found.items() if n not in known], warnings


def _dependents(edges: imports.Edges, paths: Sequence[str]) -> list[str]:
    asked = [Citation(path, is_scope=path.endswith("/")) for path in paths]
    used = {target for targets in edges.values() for target in targets}
    reached = {target for target in used if any(citation.covers(target) for citation in asked)}
    found: list[str] = []
    for _ in range(_STEPS):
        found += sorted(s for s in edges if s not in reached and not reached.isdisjoint(edges[s]))
        reached.update(found)
    return found
