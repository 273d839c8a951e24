"""A note as a search, list or recall result, with everything that should make a reader wary."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import one_line, plural, printable, some
from project_brain.notes.kinds import kind_of
from project_brain.recall import freshness, note_sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.citations.verdict import Concern, State
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.recall.freshness import CitationReport

    class Mention(TypedDict):
        id: str
        path: str
        title: str
        type: str
        status: str
        created: str
        summary: str

    # What one command or another adds to a result. `in` is a keyword, hence this spelling.
    _Extras = TypedDict(
        "_Extras",
        {
            "snippet": str,
            "heading": "str | None",
            "score": float,
            "via": str,
            "modified": str,
            "body": str,
            "whole": str,
            "why": "list[str]",
            "cites": "list[str]",
            "cut": int,
            "agent": str,
            "worktree": "str | None",
            "in": str,
            "brain": str,
        },
        total=False,
    )

    class Result(Mention, _Extras):
        branch: str | None
        level: str | None
        freshness: State | None
        concern: Concern | None
        since_import: bool
        doubts: list[CitationReport]
        successor: str | None
        contested: bool
        source_doubt: str | None
        unmerged: bool
        disputed_by: list[str]


_DOUBTS_SHOWN = 3


def mention(brain: Brain, entry: Entry, with_summary: bool = True) -> Mention:
    """What names a note, with none of the checks that a result needs."""
    return {
        "id": entry.key,
        "path": brain.shown(entry.path),
        "title": entry.title,
        "type": entry.kind,
        "status": entry.status,
        "created": entry.created,
        "summary": entry.summary if with_summary else "",
    }


def describe(
    checks: freshness.Freshness, entry: Entry, with_diff: bool = True, with_summary: bool = True
) -> Result:
    catalog = checks.catalog
    successor = catalog.by_key(entry.successor) if entry.successor else None
    # mypy takes the extras for keys that a Mention might hold with another type.
    return {
        **mention(catalog.brain, entry, with_summary),  # type: ignore[typeddict-item]
        "branch": entry.branch or None,
        "level": entry.level or None,
        "freshness": checks.worst(entry),
        "concern": checks.concern(entry),
        "since_import": any(checked.since_import for checked in checks.of(entry)),
        "doubts": checks.doubts(entry, with_diff and freshness.can_go_stale(entry)),
        "successor": catalog.brain.shown(successor.path) if successor else None,
        "contested": entry.contested,
        "source_doubt": note_sources.caution(checks, entry),
        "unmerged": False,
        "disputed_by": checks.open_audits(entry),
    }


def describe_all(catalog: Catalog, entries: list[Entry]) -> list[Result]:
    checks = freshness.Freshness(catalog)
    return [describe(checks, entry) for entry in entries]


def from_brain_above(result: Result, way_up: str) -> Result:
    """With its paths as a package sees them. A page's id is one, lest the package have that page."""
    moved: Result = {**result, "path": way_up + result["path"], "brain": way_up}
    if result["path"].endswith("/" + result["id"]):
        moved["id"] = moved["path"]
    if "cites" in result:
        moved["cites"] = [way_up + cite for cite in result["cites"]]
    moved["successor"] = result["successor"] and way_up + result["successor"]
    moved["doubts"] = [
        {**doubt, "cite": way_up + doubt["cite"], "now": doubt["now"] and way_up + doubt["now"]}
        for doubt in result["doubts"]
    ]
    return moved


def label(result: Result) -> str:
    """Such as `bug, high, 2026-12-25`. A default status goes without saying."""
    unusual = "" if result["status"] == kind_of(result["type"]).statuses[0] else result["status"]
    parts = (result["type"], unusual, result["level"], clock.day(result["created"]))
    return one_line(", ".join(filter(None, parts)), 120)


def cautions(result: Result, with_doubts: bool = True) -> list[str]:
    """The lines that keep a doubtful note from being read as plain fact."""
    lines = []
    if result.get("unmerged"):
        where = f", in {result['worktree']}" if result["worktree"] else ""
        branch = result["branch"] or "a detached HEAD"
        lines.append(one_line(f"! UNMERGED, not this branch's: only on {branch}{where}"))
    if result["successor"]:
        lines.append(f"! superseded by {result['successor']}")
    if result["disputed_by"]:
        lines.append(f"! DISPUTED by audit {', '.join(result['disputed_by'][:3])}")
    if result["contested"]:
        lines.append("! concurrent updates disagree on its status; `update` settles it")
    if result["source_doubt"]:
        lines.append(one_line(f"! {result['source_doubt']}", 300))
    if not with_doubts:
        return lines
    low = [doubt for doubt in result["doubts"] if doubt["concern"] == "low"]
    others = [doubt for doubt in result["doubts"] if doubt["concern"] != "low"]
    lines += [line for doubt in others[:_DOUBTS_SHOWN] for line in freshness.as_lines(doubt)]
    if len(others) > _DOUBTS_SHOWN:
        lines.append(f"! and {plural(len(others) - _DOUBTS_SHOWN, 'more citation')}")
    if len(low) > 1:
        lines.append(f"{freshness.EDITED}: {some([doubt['cite'] for doubt in low], 2)}")
    elif low:
        lines.append(freshness.sentence(low[0]))
    return lines


def as_text(results: list[Result]) -> str:
    """Compact text for an agent or a pipe: each note's path first, best first."""
    lines = []
    for result in results:
        unchanged = (
            f", {freshness.unchanged(result['since_import'])}"
            if result["freshness"] == "fresh"
            else ""
        )
        lines.append(
            f"{result['path']}: {one_line(result['title'], 150)} ({label(result)}{unchanged})"
        )
        lines += ["  " + line for line in _passage(result) + cautions(result)]
    return "\n".join(lines)


def _passage(result: Result) -> list[str]:
    """The whole of a short note, and what matched if that is not in it."""
    heading = f"[{result['heading']}] " if result.get("heading") else ""
    snippet = [one_line(heading + result["snippet"], 400)] if result.get("snippet") else []
    if "why" in result:
        return [*snippet, one_line("Why: " + "; ".join(result["why"]), 400)]
    if "whole" not in result:
        return snippet
    via = f", via {result['via']}" if "via" in result else ""
    on = f", on {some(result['cites'])}" if result["cites"] else ""
    text = printable(f"[whole note{one_line(on + via, 300)}] {result['whole']}")
    is_elsewhere = heading.startswith("[update ")
    return [*filter(str.strip, text.split("\n")), *(snippet if is_elsewhere else ())]


def skipped_warnings(catalog: Catalog) -> list[str]:
    skipped = sorted(catalog.skipped.items())
    lines = [f"Skipped {catalog.brain.shown(path)}: {reason}." for path, reason in skipped[:3]]
    if len(skipped) > 3:
        lines.append(f"Skipped {plural(len(skipped) - 3, 'more file')}.")
    if catalog.unread:
        count = plural(catalog.unread, "older note")
        lines.append(f"Not indexed yet, and so left out here: {count}. The tools see them all.")
    return lines


def as_item(result: Result, summary_length: int = 0) -> str:
    """A bullet for text that we push, where an id is cheaper than a path."""
    unchanged = (
        f", {freshness.unchanged(result['since_import'])}" if result["freshness"] == "fresh" else ""
    )
    line = f"- {one_line(result['title'], 150)} ({label(result)}{unchanged}) [{one_line(result['id'], 150)}]"
    if summary_length and result["summary"] not in ("", result["title"]):
        line += ": " + one_line(result["summary"], summary_length)
    return "\n  ".join([line, *(caution[:200] for caution in cautions(result))])
