"""The project's files for the treemap: how often each changes, and which notes are about it."""

from __future__ import annotations

from project_brain.citations.citation import Citation, typed
from project_brain.health.score import is_source
from project_brain.index.entry import Entry
from project_brain.lint.inspection import Inspection
from project_brain.recall.call_rules import is_protected
from project_brain.recall.freshness import can_go_stale
from project_brain.recall.rule_compiler import as_glob

_MOST_FILES = 4000  # Besides those that are cited. More would be too small to see.


def describe(inspection: Inspection, entries: list[Entry]) -> dict[str, object]:
    brain, checks, commits = inspection.brain, inspection.freshness, inspection.churn
    citing: dict[str, list[int]] = {}
    scopes: dict[str, list[int]] = {}
    stale = set()
    for at, entry in enumerate(entries):
        for checked in checks.of(entry) if can_go_stale(entry) else ():
            path, now = checked.citation.path, checked.verdict.now
            if checked.state == "moved" and now:
                path = typed(now, brain.root).path
            (scopes if checked.citation.is_scope else citing).setdefault(path, []).append(at)
            if checked.is_alarm:
                stale.add(path)
    # A scope of the whole project says nothing about any one file.
    narrow = [
        (Citation(path, is_scope=True), at) for path, at in scopes.items() if path.strip("./*")
    ]
    live = ((at, entry) for at, entry in enumerate(entries) if entry.live)
    protected = [(as_glob(text), at) for at, entry in live for text in entry.get_list("protect")]

    def describe_file(path: str) -> dict[str, object]:
        covering = [at for scope, places in narrow if scope.covers(path) for at in places]
        covering += [at for glob, at in protected if is_protected(path, glob)]
        about = list(dict.fromkeys(citing.get(path, []) + covering))
        state = "stale" if path in stale else "covered" if path in citing else "unknown"
        facts = {"commits": commits.get(path, 0), "state": state, "isSource": is_source(path)}
        return {"path": path, **facts, "notes": about}

    paths = sorted(set(checks.checker.paths()), key=lambda path: (-commits.get(path, 0), path))
    # Git lists an untracked repository within this one as a folder.
    paths = [path for path in paths if not path.endswith("/")]
    mapped = [path for rank, path in enumerate(paths) if rank < _MOST_FILES or path in citing]
    return {"files": list(map(describe_file, mapped)), "unmappedFiles": len(paths) - len(mapped)}
