from __future__ import annotations

from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.branches.rivals import Rivalry
    from project_brain.recall.freshness import CitationReport

    class _Finding(CitationReport):
        fails: bool


_DIFF_LINES = 40
_PINS_SHOWN = 20


def run(call: Call) -> Reply:
    from project_brain.branches import rivals
    from project_brain.commands import _broken_rules
    from project_brain.recall import forbidden, results
    from project_brain.recall.freshness import Checked, Freshness
    from project_brain.writing import check_and_confirm

    def look() -> tuple[Freshness, list[Checked]]:
        checks = Freshness(call.catalog)
        return checks, check_and_confirm.check(
            checks, call.notes(call["notes"]), call["base"] or ""
        )

    checks, citations = look()
    fixed = check_and_confirm.fix(call.writer(), citations) if call["fix"] else None
    if fixed:
        checks, citations = look()
    reports: list[_Finding] = [
        {**checks.report(c), "fails": check_and_confirm.fails(c)} for c in citations if c.state
    ]
    contradictions = rivals.after_merging(call.catalog, call["base"]) if call["base"] else []
    touched = check_and_confirm.touched_since(call.brain, call["base"]) if call["base"] else None
    breaches = forbidden.broken(checks, touched, call.notes(call["notes"]))
    data = {
        "citations": reports,
        "broken": [breach.report() for breach in breaches],
        "rivals": [rivalry.describe(call.brain.prefix) for rivalry in contradictions],
        "fixed": fixed,
        "warnings": [
            *(fixed["warnings"] if fixed else ()),
            *results.skipped_warnings(call.catalog),
        ],
    }
    lines = _annotations(call, reports) if call["format"] == "github" else _findings(reports)
    if call["format"] == "github":
        lines += _broken_rules.as_annotations(call.brain, breaches, "error")
    else:
        lines[:0] = _broken_rules.as_text(call.brain, breaches)
    lines += [_rivalry(call, rivalry) for rivalry in contradictions]
    if fixed:
        lines.append(f"Re-pinned {plural(len(fixed['pinned']), 'citation')} in {fixed['path']}:")
        lines += [f"  {pin['cite']}" for pin in fixed["pinned"][:_PINS_SHOWN]]
    fails = bool(breaches) or any(report["fails"] for report in reports)
    return Reply(data, "\n".join(lines + _summary(reports)), int(fails))


def _findings(reports: list[_Finding]) -> list[str]:
    by_note: dict[str, list[_Finding]] = {}
    for report in reports:
        if report["state"] != "fresh":
            by_note.setdefault(report["note"], []).append(report)
    lines = []
    for note, doubts in by_note.items():
        lines.append(f"{note}: {one_line(doubts[0]['title'], 150)}")
        lines += [line for report in doubts for line in _finding(report)] + _remedies(doubts)
    return lines


def _finding(report: CitationReport) -> list[str]:
    from project_brain.recall.freshness import sentence

    lines = [f"  {sentence(report)}"]
    if report["commit"]:
        lines.append("  in {commit} ({author}, {date:.10}): {subject}".format(**report["commit"]))
    diff = report["diff"].split("\n") if report["diff"] else []
    lines += ["    " + line[:200] for line in diff[:_DIFF_LINES]]
    if len(diff) > _DIFF_LINES:
        lines.append(f"    … {len(diff) - _DIFF_LINES} more lines")
    return lines


def _remedies(doubts: list[_Finding]) -> list[str]:
    """Commands that work as printed: lost code must be placed before a whole note is confirmed."""
    from shlex import quote

    confirm = f"confirm {quote(doubts[0]['id'])}"
    lines = [
        f"  only renamed? {confirm} --cite {quote(report['now'] or 'NEW-PLACE')}"
        for report in doubts
        if report["state"] == "gone"
    ]
    stamps = dict.fromkeys(report["stamp"] for report in doubts if report["state"] == "changed")
    if stamps:
        lines.append(f"  still true? {confirm}" + "".join(f" --expect {s}" for s in stamps))
    return lines


def _annotations(call: Call, reports: list[_Finding]) -> list[str]:
    from project_brain.commands._github import annotation
    from project_brain.recall.freshness import sentence

    return [
        annotation(
            call.brain,
            "error" if report["fails"] else "notice",
            report["note"],
            1,
            report["title"],
            "\n".join(filter(None, (sentence(report), (report["diff"] or "")[:2000]))),
        )
        for report in reports
        if report["state"] != "fresh"
    ]


def _rivalry(call: Call, rivalry: Rivalry) -> str:
    from project_brain.commands._github import annotation

    message, path = f"{rivalry.sentence} {rivalry.remedy}", call.brain.shown(rivalry.second.path)
    is_github = call["format"] == "github"
    return annotation(call.brain, "warning", path, 1, "Rivals", message) if is_github else message


def _summary(reports: list[_Finding]) -> list[str]:
    from project_brain.citations.verdict import STATES

    states = [report["state"] for report in reports]
    if not states:
        return ["No citations to check."]
    counts = ", ".join(f"{states.count(state):,} {state}" for state in STATES if state in states)
    lines = [f"{plural(len(states), 'citation')}: {counts}."]
    if "moved" in states or "unchecked" in states:
        lines.append("`check --fix` re-pins moved code and pins hand-typed citations.")
    if any(report["fails"] for report in reports):
        lines.append(
            "For each stale note: confirm it if it holds, supersede it if not, or fix the code."
        )
    return lines


OPERATION = Operation(
    "check",
    "Tell whether the code that notes cite has changed",
    run,
    group="Daily",
    example="check --base main",
    args=(
        Arg(
            "notes",
            "the notes to check (default: all live ones)",
            "list",
            metavar="NOTE",
            positional=True,
        ),
        Arg("base", "only code that was touched since this git ref", metavar="REF"),
        Arg("fix", "re-pin moved code and hand-typed citations, never changed code", "flag"),
        Arg(
            "format",
            "github prints workflow annotations",
            choices=("text", "github"),
            default="text",
            tool=False,
        ),
    ),
    keys=("citations", "rivals", "broken"),
    details="Exits 1 if a live note's code is changed or gone. Closed notes and handoffs never fail it.",
)
