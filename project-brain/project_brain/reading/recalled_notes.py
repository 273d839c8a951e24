"""The notes about some files, as `recall` gives them."""

from __future__ import annotations

from project_brain.index.condition import Filter
from project_brain.recall import by_file, moved_code, results, unmerged_notes
from project_brain.writing import citing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Result


class Recalled:
    def __init__(self, catalog: Catalog, paths: list[str]) -> None:
        self._catalog, self._paths = catalog, paths
        self._via: dict[str, str] = {}
        self.entries = by_file.about(catalog, paths, arrived=moved_code.arrived_in(catalog, paths))
        self.warnings = [] if self.entries else citing.absent(catalog.brain, paths)

    def add_dependents(self, further: list[tuple[Entry, str]], warnings: list[str]) -> None:
        """`further` pairs each note with the dependent file that it is about."""
        self.entries += [entry for entry, _ in further]
        self._via = {entry.key: dependent for entry, dependent in further}
        self.warnings += warnings

    def results(self, matching: Filter, limit: int | None) -> list[Result]:
        """This checkout's notes, then those that only another worktree has."""
        allowed = set(self._catalog.paths(matching))
        entries = [entry for entry in self.entries if entry.path in allowed]
        described = results.describe_all(self._catalog, entries[:limit])
        with unmerged_notes.in_worktrees(self._catalog) as siblings:
            described += siblings.describe(siblings.about(self._paths, matching=matching))
        for result in described:
            result["snippet"] = result["summary"]
            if dependent := self._via.get(result["id"]):
                result["via"] = dependent
                result["snippet"] = f"[via {dependent}] {result['summary']}".strip()
        return described[:limit]
