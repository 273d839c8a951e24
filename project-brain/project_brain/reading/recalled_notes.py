"""The notes about some files, as `recall` gives them."""

from __future__ import annotations

from project_brain.base.errors import Refused
from project_brain.base.text import plural, some
from project_brain.citations import citation
from project_brain.citations.citation import Citation
from project_brain.index.condition import Filter
from project_brain.reading import short_notes
from project_brain.recall import by_file, in_view, moved_code, results, unmerged_notes
from project_brain.recall.freshness import Freshness
from project_brain.writing import citing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Result


class Recalled:
    """`typed` are files, folders, declarations or ranges, as someone in `cwd` wrote them."""

    def __init__(self, catalog: Catalog, typed: list[str], cwd: str) -> None:
        brain = catalog.brain
        places = [citation.typed(citing.from_root(brain, text, cwd), brain.root) for text in typed]
        paths = list(dict.fromkeys(place.path for place in places))
        self._catalog, self.paths = catalog, paths
        self._via: dict[str, str] = {}
        self.entries = by_file.about(
            catalog, paths, arrived=moved_code.notes_moved_into(catalog, paths)
        )
        self.warnings = [] if self.entries else citing.absent(brain, paths)
        if any(place.symbol or place.lines for place in places):
            self._narrow_to(places)

    def _narrow_to(self, places: list[Citation]) -> None:
        checks, closest, around = Freshness(self._catalog), [], []
        for place in places:
            arrived = moved_code.notes_moved_into(self._catalog, [place.path])
            entries = by_file.about(self._catalog, [place.path], arrived=arrived)
            lines = self._lines(checks, place)
            if lines is not None:
                found = in_view.sort(checks, place.path, entries, lines)
                closest += found.in_view
                entries = found.around
            around += entries
        kept = list({entry.n: entry for entry in closest + around}.values())
        if others := len(self.entries) - len(kept):
            files = some([place.path for place in places if place.symbol or place.lines])
            self.warnings.append(f"Left out: {plural(others, 'note')} on other code in {files}.")
        self.entries = kept

    def _lines(self, checks: Freshness, place: Citation) -> list[int] | None:
        """None for a whole file or folder, and with a warning for a name that is not there."""
        from project_brain.citations import typed_citation

        source = checks.checker.tree.read_if_possible(place.path)
        if source is None or not (place.symbol or place.lines):
            return None
        try:
            spans = (
                [(min(place.lines), min(max(place.lines), len(source.lines)))]
                if place.lines
                else typed_citation.resolve(source, place).line_ranges()
            )
        except Refused as refusal:
            reason = refusal.message.replace("Cannot cite", "Cannot find", 1)
            self.warnings.append(f"{reason.rstrip()} These notes are on the whole file.")
            return None
        return [line for first, last in spans for line in range(first, last + 1)]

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
        short_notes.fill_in(self._catalog, described, entries)
        with unmerged_notes.in_worktrees(self._catalog) as siblings:
            described += siblings.describe(siblings.about(self.paths, matching=matching))
        for result in described:
            result["snippet"] = result["summary"]
            if dependent := self._via.get(result["id"]):
                result["via"] = dependent
                result["snippet"] = f"[via {dependent}] {result['summary']}".strip()
        return described[:limit]
