"""What still needs attention, in the words that `review` and `merged` share."""

from __future__ import annotations

from shlex import quote

from project_brain.base.text import plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.commands._report_text import PlainReport
    from project_brain.recall.freshness import CitationReport
    from project_brain.upkeep.attention import Attention

_IN_FULL = 15


def count(needed: Attention) -> int:
    """Edits that are probably harmless do not count."""
    stale = {report["note"] for report in needed["citations"] if report["concern"] == "high"}
    return len(stale) + len(needed["broken"]) + len(needed["rivals"]) + len(needed["issues"])


def write(out: PlainReport, needed: Attention) -> None:
    for breach in needed["broken"][:_IN_FULL]:
        place = out.code(f"{breach['path']}:{breach['line']}")
        rule = f"{out.title(breach['title'])} {out.code('[' + breach['id'] + ']')}"
        out.item(f"Broken rule: {place} uses {out.code(breach['forbid'])}, against {rule}.")
    by_note: dict[str, list[CitationReport]] = {}
    for report in needed["citations"]:
        by_note.setdefault(report["note"], []).append(report)
    alarms = [reports for reports in by_note.values() if reports[0]["concern"] == "high"]
    for reports in alarms[:_IN_FULL]:
        _stale(out, reports)
    for rivalry in needed["rivals"][:_IN_FULL]:
        out.item(f"{out.words(rivalry['message'], 600)} {out.words(rivalry['remedy'])}")
    for issue in needed["issues"][:_IN_FULL]:
        place = out.code(f"{issue['file']}:{issue['line']}")
        out.item(f"Lint {issue['severity']} at {place}: {out.words(str(issue['message']))}")
    lists = (alarms, needed["broken"], needed["rivals"], needed["issues"])
    if more := sum(max(0, len(each) - _IN_FULL) for each in lists):
        out.item(f"{more:,} more, which `check` and `lint` list.")
    quiet = [reports[0] for reports in by_note.values() if reports[0]["concern"] != "high"]
    if quiet:
        out.item(f"Low concern, with nothing to do: {plural(len(quiet), 'note')} on edited code.")
    for report in quiet[:_IN_FULL]:
        out.detail(f"{out.title(report['title'])}: {out.words(report['reason'] or '')}")


def _stale(out: PlainReport, reports: list[CitationReport]) -> None:
    first = reports[0]
    out.item(f"High concern: {out.title(first['title'])} {out.code('[' + first['id'] + ']')}")
    confirm = f"confirm {quote(first['id'])}"
    for report in (each for each in reports if each["concern"] == "high"):
        out.detail(f"{out.code(report['cite'])}: {out.words(report['reason'] or '')}")
        out.diff(report["diff"])
        if report["state"] == "gone":
            place = quote(report["now"] or "NEW-PLACE")
            out.detail(f"If it only moved: {out.code(f'{confirm} --cite {place}')}")
    stamps = dict.fromkeys(each["stamp"] for each in reports if each["state"] == "changed")
    if stamps:
        command = confirm + "".join(f" --expect {stamp}" for stamp in stamps)
        out.detail(f"If the note still holds: {out.code(command)}")
