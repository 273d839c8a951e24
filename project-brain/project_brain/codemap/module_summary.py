"""Everything that the map's pages say, gathered by module."""

from __future__ import annotations

from collections import Counter

from project_brain.citations.citation import Citation
from project_brain.codemap import modules
from project_brain.codemap.imports import Edges
from project_brain.codemap.survey import CodeSurvey, is_test
from project_brain.git import history
from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.index.entry import Entry

_UNNOTED_SHOWN = 10


class Atlas:
    """`links` counts, for two modules, the files of the first that depend on the second."""

    def __init__(self, catalog: Catalog, survey: CodeSurvey, edges: Edges, scope: str, most: int):
        self.sources = survey.sources
        owner = modules.assign({path: s.lines for path, s in self.sources.items()}, scope, most)
        self.members: dict[str, list[str]] = {name: [] for name in sorted(set(owner.values()))}
        for path, module in owner.items():
            self.members[module].append(path)
        pairs = {(s, t) for s in owner for t in edges.get(s, ()) if t in owner}
        self.importers = Counter(target for source, target in pairs if not is_test(source))
        self.links = Counter(
            (owner[source], module)
            for source, module in {(source, owner[target]) for source, target in pairs}
            if owner[source] != module and (not is_test(source) or self.is_tests(owner[source]))
        )
        repo = catalog.brain.repo
        self.commits = Counter(history.commits_per_file(repo) if repo else {})
        self.notes, self.cited = _notes_by_file(catalog, list(owner))
        self.disputed = queries.disputed(catalog)

    def is_tests(self, module: str) -> bool:
        return all(map(is_test, self.members[module]))

    def lines(self, module: str) -> int:
        return sum(self.sources[path].lines for path in self.members[module])

    def churn(self, module: str) -> int:
        return sum(self.commits[path] for path in self.members[module])

    def notes_on(self, module: str) -> list[Entry]:
        found = {entry.path: entry for path in self.members[module] for entry in self.notes[path]}
        return [found[path] for path in sorted(found)]

    def busiest_first(self, paths: list[str]) -> list[str]:
        """With little history to tell them apart, by how much code there is and how widely used."""

        def bustle(path: str) -> tuple[bool, int, int]:
            reach = self.sources[path].lines * (1 + self.importers[path])
            return is_test(path), -self.commits[path], -reach

        return sorted(paths, key=bustle)

    def unnoted(self) -> list[str]:
        bare = [
            path
            for path, source in self.sources.items()
            if source.lines and path not in self.cited and not is_test(path)
        ]
        return self.busiest_first(bare)[:_UNNOTED_SHOWN]


def _notes_by_file(catalog: Catalog, paths: list[str]) -> tuple[dict[str, list[Entry]], set[str]]:
    """Each file's live notes, its folder's included, and the files that have a note of their own."""
    cited = queries.citations(catalog)
    live = {
        entry.n: entry for entry in catalog.having("n", (row[0] for row in cited)) if entry.live
    }
    found: dict[str, list[Entry]] = {path: [] for path in paths}
    covered: dict[str, list[str]] = {modules.ROOT: []}
    for n, path, is_scope in cited:
        if is_scope and path not in covered:
            covered[path] = list(filter(Citation(path, is_scope=True).covers, paths))
        for file in covered[path] if is_scope else [path]:
            if n in live and file in found:
                found[file].append(live[n])
    return found, {path for n, path, is_scope in cited if n in live and not is_scope}
