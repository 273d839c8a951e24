"""What still needs attention, in the words that `review` and `merged` share."""

from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._check_text import remedies
from project_brain.recall import required_changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sized

    from project_brain.commands._report_text import PlainReport
    from project_brain.recall.freshness import CitationReport
    from project_brain.upkeep.attention import Attention

_IN_FULL = 15


def count(needed: Attention) -> int:
    """Low concerns do not count."""
    stale = {report["note"] for report in needed["citations"] if report["concern"] == "high"}
    return len(stale) + sum(map(len, _others(needed)))


def _others(needed: Attention) -> list[Sized]:
    return [needed[key] for key in ("broken", "unmet", "unchecked", "rivals", "issues")]


def _named(out: PlainReport, title: str, key: str) -> str:
    return f"{out.title(title)} {out.code(f'[{key}]')}"


def write(out: PlainReport, needed: Attention) -> None:
    for breach in needed["broken"][:_IN_FULL]:
        place = out.code(f"{breach['path']}:{breach['line']}")
        rule = _named(out, breach["title"], breach["id"])
        out.item(f"Broken rule: {place} uses {out.code(breach['forbid'])}, against {rule}.")
    for unmet in needed["unmet"][:_IN_FULL]:
        what = out.words(required_changes.sentence(unmet), 600)
        out.item(f"Unmet rule: {what}, by {_named(out, unmet['title'], unmet['id'])}.")
        out.detail(f"To excuse this change: {out.code(required_changes.remedy(unmet))}")
    for passed in needed["unchecked"][:_IN_FULL]:
        out.item(f"Not checked: {out.code(passed['note'])}: {out.words(passed['reason'], 600)}")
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
    if more := sum(max(0, len(each) - _IN_FULL) for each in (alarms, *_others(needed))):
        out.item(f"{more:,} more, which `check` and `lint` list.")
    quiet = [reports[0] for reports in by_note.values() if reports[0]["concern"] != "high"]
    if quiet:
        out.item(f"Low concern, with nothing to do: {plural(len(quiet), 'note')} on edited code.")
    for report in quiet[:_IN_FULL]:
        out.detail(f"{out.title(report['title'])}: {out.words(report['reason'] or '')}")


def _stale(out: PlainReport, reports: list[CitationReport]) -> None:
    out.item(f"High concern: {_named(out, reports[0]['title'], reports[0]['id'])}")
    for report in (each for each in reports if each["concern"] == "high"):
        out.detail(f"{out.code(report['cite'])}: {out.words(report['reason'] or '')}")
        out.diff(report["diff"])
    for question, command in remedies(reports):
        out.detail(f"{question.capitalize()} {out.code(command)}")
