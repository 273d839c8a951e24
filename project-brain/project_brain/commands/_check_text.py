"""How `check` words what it found: a summary, then notes one page at a time."""

from __future__ import annotations

from shlex import quote

from project_brain.base.text import one_line, plural
from project_brain.citations.verdict import STATES
from project_brain.commands._github import annotation
from project_brain.recall.freshness import can_go_stale, sentence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain
    from project_brain.recall.freshness import Checked, CitationReport

_COMMITS_SHOWN = 3
_OFTEN = 4  # Commits since the pin. Confirming such code only lasts until the next one.
_CITATIONS_SHOWN = 10
_DIFF_LINES = 40


def summary(citations: list[Checked], worklist: list[list[Checked]]) -> list[str]:
    states = [checked.state for checked in citations]
    if not states:
        return []
    counts = ", ".join(f"{states.count(state):,} {state}" for state in STATES if state in states)
    lines = [f"{plural(len(states), 'citation')}: {counts}."]
    live = [[c.concern for c in note] for note in worklist if can_go_stale(note[0].entry)]
    high = sum("high" in concerns for concerns in live)
    low = sum("low" in concerns and "high" not in concerns for concerns in live)
    if high:
        lines.append(
            f"High concern, {plural(high, 'note')}: the change touches what it says. Confirm it if "
            "it holds, supersede it if not, or fix the code."
        )
    if low:
        lines.append(
            f"Low concern, {plural(low, 'note')}: no sign that the edit touches what it says. "
            "`check NOTE` shows the diff."
        )
    return lines


def note_lines(reports: list[CitationReport], in_detail: bool) -> list[str]:
    """A low concern gets a line and no more, unless the note was asked for by name."""
    lines = [f"{reports[0]['note']}: {one_line(reports[0]['title'], 150)}"]
    shown = reports if in_detail else reports[:_CITATIONS_SHOWN]
    for report in shown:
        is_brief = report["concern"] == "low" and not in_detail
        since = f" (since {report['commit']['date']:.10})" if is_brief and report["commit"] else ""
        lines.append(f"  {sentence(report)}{since}")
        lines += [] if is_brief else _evidence(report, in_detail)
    if len(reports) > len(shown):
        more = plural(len(reports) - len(shown), "more citation")
        return [*lines, f"  and {more}: check {quote(reports[0]['id'])}"]
    is_alarm = any(report["concern"] == "high" for report in reports)
    offered = remedies(reports) if is_alarm or in_detail else []
    return lines + [f"  {question} {command}" for question, command in offered]


def _evidence(report: CitationReport, in_detail: bool) -> list[str]:
    lines = [f"  why: {report['reason']}"] if report["concern"] == "high" else []
    lines += ["  in the working tree: not committed yet"] if report["uncommitted"] else []
    for commit in report["commits"][:_COMMITS_SHOWN]:
        who, subject = one_line(commit["author"], 60), one_line(commit["subject"], 120)
        lines.append(f"  in {commit['commit']} ({who}, {commit['date']:.10}): {subject}")
    if report["commits"][_COMMITS_SHOWN:]:
        lines.append(f"  and {plural(len(report['commits']) - _COMMITS_SHOWN, 'earlier commit')}")
    diff = report["short_diff"]
    if report["diff"] and (in_detail or not diff):
        whole = [line[:200] for line in report["diff"].split("\n")]
        left = len(whole) - _DIFF_LINES
        diff = whole[:_DIFF_LINES] + ([f"… {plural(left, 'more line')}"] if left > 0 else [])
    return lines + ["    " + line for line in diff]


def remedies(reports: list[CitationReport]) -> list[tuple[str, str]]:
    """Each a question, and a command that works as printed. Lost code must be placed first."""
    confirm = f"confirm {quote(reports[0]['id'])}"
    places = [report["now"] or "NEW-PLACE" for report in reports if report["state"] == "gone"]
    cites = "".join(f" --cite {quote(place)}" for place in places)
    lines = [("only renamed?", confirm + cites)] if places else []
    stamps = dict.fromkeys(report["stamp"] for report in reports if report["state"] == "changed")
    if stamps:
        lines.append(("still true?", confirm + "".join(f" --expect {s}" for s in stamps)))
    for report in reports:
        is_busy = report["concern"] == "high" and len(report["commits"]) >= _OFTEN
        if is_busy and report["state"] == "changed" and not report["id"].endswith(".md"):
            place = quote(report["cite"])
            advice = "changes often. Add --quote LINE, or if no edit can make the note false:"
            unwatch = f"edit {quote(report['id'])} --amend --uncite {place} --about {place}"
            lines.append((advice, unwatch))
    return lines


def as_annotation(brain: Brain, report: CitationReport, fails: bool) -> str:
    is_high = report["concern"] == "high"
    level = "error" if fails else "warning" if is_high else "notice"
    why = [report["reason"] or "", *report["short_diff"]] if is_high else []
    message = "\n".join([sentence(report), *why])
    return annotation(brain, level, report["note"], 1, report["title"], message)
