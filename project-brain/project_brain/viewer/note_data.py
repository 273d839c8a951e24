"""Each note as the page needs it. One note names another by its place in the list."""

from __future__ import annotations

import os
from base64 import b64encode

from project_brain.base import files, progress
from project_brain.base.errors import Refused
from project_brain.index import queries
from project_brain.index.entry import Entry
from project_brain.lint.inspection import Inspection
from project_brain.markdown.fields import as_list, as_words
from project_brain.notes import note as notes
from project_brain.recall import note_sources
from project_brain.recall.freshness import Checked, can_go_stale

# Bookkeeping, or shown in a better form.
_UNSHOWN = frozenset((
    "id", "type", "title", "status", "created", "branch", "commit", "author", "agent", "tags",
    "cites", "after", "was", "uncommitted", "pins", "updates", "to", "supersedes", "closes",
    "plan", "violates", "target", "severity", "priority", "spared", "import_gave",
    "successor", "about_code", "still_blocked", "stalled", "kept_versions",
))  # fmt: skip
_MOST_DIFFS = 300  # Each costs calls to git.
_DIFF_LINES = 400
_PICTURE_TYPES = {
    "png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp", "svg": "svg+xml",
}  # fmt: skip
_PICTURE_BYTES = 1024 * 1024
_ALL_PICTURE_BYTES = 16 * _PICTURE_BYTES


class NoteData:
    """`pictures` gathers the pictures that the described notes link to."""

    def __init__(self, inspection: Inspection, entries: list[Entry]) -> None:
        self.inspection = inspection
        self.checks = inspection.freshness
        self.brain = inspection.brain
        self.entries = entries
        self.places = {entry.path: at for at, entry in enumerate(entries)}
        self.pictures: dict[str, str] = {}
        self._keys = {entry.key: at for at, entry in enumerate(entries)}
        self._targets: dict[str, dict[tuple[str, bool], None]] = {}
        for source, target, _, is_wiki, _, _ in inspection.links:
            self._targets.setdefault(source, {})[target, bool(is_wiki)] = None
        self._picture_room = _ALL_PICTURE_BYTES
        self._diffs_left = _MOST_DIFFS

    def describe_all(self) -> list[dict[str, object]]:
        names: dict[int, list[tuple[str, int]]] = {}
        for n, relation, key in queries.references(self.checks.catalog):
            if key in self._keys:
                names.setdefault(n, []).append((relation, self._keys[key]))
        # Live notes with alarms first, so that they are the ones to get diffs.
        in_turn = sorted(
            self.entries, key=lambda e: (not can_go_stale(e), self.checks.concern(e) != "high")
        )
        described = {
            entry.n: {**self._describe(entry), **self._text(entry), "names": names.get(entry.n, [])}
            for entry in progress.track("Reading notes", in_turn)
        }
        return [described[entry.n] for entry in self.entries]

    def _describe(self, entry: Entry) -> dict[str, object]:
        shown = (
            (key, as_list(value)) for key, value in entry.fields.items() if key not in _UNSHOWN
        )
        return {
            "id": entry.key,
            "path": self.brain.shown(entry.path),
            "title": entry.title,
            "type": entry.kind,
            "status": entry.status,
            "live": entry.live,
            "created": entry.created,
            "branch": entry.branch,
            "author": entry.get("author"),
            "agent": entry.get("agent"),
            "level": entry.level,
            "summary": entry.summary,
            "tags": as_words(entry.get_list("tags")),
            "fields": [(key, values) for key, values in shown if values],
            "successor": self._keys.get(entry.successor),
            "contested": entry.contested,
            "sourceDoubt": note_sources.caution(self.checks, entry),
            "freshness": self.checks.worst(entry),
            "sinceImport": any(checked.since_import for checked in self.checks.of(entry)),
            "canGoStale": can_go_stale(entry),
            "concern": self.checks.concern(entry),
            "citations": [self._citation(checked) for checked in self.checks.of(entry)],
        }

    def _text(self, entry: Entry) -> dict[str, object]:
        try:
            note = notes.load(self.brain, entry.path)
        except (OSError, Refused):
            return {"body": "", "links": [], "problem": "Its file could not be read."}
        links = [self._link(entry.path, *link) for link in self._targets.get(entry.path, ())]
        return {"body": note.body, "links": links}

    def _citation(self, checked: Checked) -> dict[str, object]:
        with_diff = checked.concern is not None and self._diffs_left > 0
        self._diffs_left -= with_diff
        report = self.checks.report(checked, with_diff, in_full=with_diff)
        lines = report["diff"].rstrip("\n").split("\n") if report["diff"] else []
        if len(lines) > _DIFF_LINES:
            lines[_DIFF_LINES:] = [f"… {len(lines) - _DIFF_LINES:,} more lines"]
        keys = ("cite", "state", "concern", "reason", "now", "commits", "uncommitted", "stamp")
        kept = {key: value for key, value in report.items() if key in keys}
        return {**kept, "path": checked.citation.path, "diff": "\n".join(lines)}

    def _link(self, source: str, target: str, is_wiki: bool) -> dict[str, object]:
        link: dict[str, object] = {"target": target, "wiki": is_wiki}
        path = next(iter(self.inspection.destinations(target, source, is_wiki)), "")
        if path in self.places:
            link["note"] = self.places[path]
        elif path:
            link["file"] = self.brain.shown(path)
            self._add_picture(path)
        elif not is_wiki:
            link["file"] = self.inspection.graph.project_file(target, source)
        return link

    def _add_picture(self, path: str) -> None:
        kind, shown = _PICTURE_TYPES.get(path.rpartition(".")[2].lower()), self.brain.shown(path)
        if not kind or shown in self.pictures:
            return
        try:
            file = self.brain.file(path)
            room = min(_PICTURE_BYTES, self._picture_room)
            if not os.path.isfile(file) or os.path.getsize(file) > room:
                return
            data = files.read_bytes(file)
        except (OSError, Refused):
            return  # The page names it instead.
        self._picture_room -= len(data)
        self.pictures[shown] = f"data:image/{kind};base64,{b64encode(data).decode()}"
