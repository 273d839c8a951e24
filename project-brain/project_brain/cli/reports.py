"""The health and team commands on a terminal."""

from __future__ import annotations

from typing import Any

from project_brain.base import clock
from project_brain.base.text import one_line
from project_brain.cli.colour import paragraph, tint
from project_brain.cli.screen import Screen
from project_brain.cli.table import Column, Row, table
from project_brain.commands._declaration import Reply

_SEVERITY_STYLES = {"ok": "green", "error": "red", "warning": "yellow", "warn": "yellow"}
_BRANCH_STYLES = {"merged": "green", "probably-merged": "yellow", "unknown": "dim"}
_MOST_FINDINGS = 200
_BAR_CELLS = 10


def branches(screen: Screen, reply: Reply, given: dict[str, object]) -> list[str]:
    columns = [
        Column(""),
        Column("Branch"),
        Column("State"),
        Column("Last active", spare=True),
        Column("Agent", spare=True),
        Column("Purpose", main=True),
    ]
    rows = [
        Row(
            "*" * branch["current"],
            (branch["name"], "bold" if branch["current"] else "" if branch["exists"] else "dim"),
            (branch["state"], _BRANCH_STYLES.get(branch["state"], "")),
            (clock.day(branch["last_activity"] or ""), "dim"),
            branch["last_agent"] or "",
            ("" if branch["exists"] else "(deleted) ") + (branch["purpose"] or ""),
        )
        for branch in reply.data["branches"]
    ]
    return table(screen, columns, rows) if rows and not given.get("name") else []


def checks(screen: Screen, reply: Reply, given: dict[str, object]) -> list[str]:
    from project_brain.health.doctor.checkup import folded

    report = reply.data
    checked = [
        Row((c["status"], _SEVERITY_STYLES.get(c["status"], "")), c["name"], c["message"])
        for c in (report["checks"] if given.get("all") else folded(report["checks"]))
    ]
    parts = [
        Row(part["name"], "{points} of {of}".format(**part), _bar(part), part["detail"])
        for part in report["parts"]
    ]
    scored = [
        Column("Part"),
        Column("Points", figures=True),
        Column("", spare=True),
        Column("Why", main=True, wraps=True),
    ]
    columns = [Column("Status"), Column("Check"), Column("Detail", main=True, wraps=True)]
    lines = [
        *table(screen, columns, checked),
        "",
        screen.paint(f"Health score: {report['score']} of 100", "bold"),
        *table(screen, scored, parts),
        *(["", screen.paint("Next:", "bold")] if report["next"] else []),
    ]
    for number, step in enumerate(report["next"], 1):
        first, *rest = paragraph(screen, step, indent=5)
        lines += [f"  {number}. {first[5:]}", *rest]
    return lines


def _bar(part: dict[str, Any]) -> tuple[str, str]:
    filled = _BAR_CELLS * part["points"] // part["of"]
    return ("█" * filled).ljust(_BAR_CELLS, "░"), "green" if filled == _BAR_CELLS else "yellow"


def usage(screen: Screen, reply: Reply, _: dict[str, object]) -> list[str]:
    """The plain text, but with each period's table of models fitted to the screen."""
    from project_brain.sessions.usage import PERIODS

    periods = ["all_time"] if reply.data["since"] or reply.data["until"] else PERIODS
    lines = []
    for block, period in zip(reply.prose, periods):
        lines += tint(screen, "\n  ".join(block), "usage")
        lines += [*_models(screen, reply.data[period]), ""]
    for title, *notes in reply.prose[len(periods) :]:
        lines += paragraph(screen, title, "bold" if notes else "")
        lines += [*(line for note in notes for line in paragraph(screen, note, indent=2)), ""]
    return lines[:-1]


def _models(screen: Screen, totals: dict[str, Any]) -> list[str]:
    from project_brain.commands.usage import HEADINGS, model_rows

    model, *figures = HEADINGS
    columns = [Column(model, main=True)]
    columns += [Column(heading, figures=True, spare="Cache" in heading) for heading in figures]
    rows = [Row(*cells) for cells in model_rows(totals)]
    inset = Screen(screen.width - 2, screen.has_colour)
    return ["  " + line for line in table(inset, columns, rows)] if rows else []


def findings(screen: Screen, reply: Reply, _: dict[str, object]) -> list[str]:
    """Under each file's name, with the most serious files first, as lint orders them."""
    issues = reply.data["issues"]
    by_file: dict[str, list[dict[str, Any]]] = {}
    for issue in issues[:_MOST_FINDINGS]:
        by_file.setdefault(issue["file"], []).append(issue)
    lines = []
    for file, found in by_file.items():
        lines.append(screen.paint(one_line(file), "bold"))
        for issue in found:
            lines += _finding(screen, issue)
        lines.append("")
    if len(issues) > _MOST_FINDINGS:
        lines += paragraph(screen, f"{len(issues) - _MOST_FINDINGS:,} more; --json lists them all.")
    return lines + tint(screen, "\n".join(reply.prose[0]))


def _finding(screen: Screen, issue: dict[str, Any]) -> list[str]:
    place, severity = f"{issue['line']:>5}  ", f"{issue['severity']:<9}"
    indent = len(place + severity)
    first, *rest = paragraph(screen, f"{issue['message']} [{issue['category']}]", indent=indent)
    style = _SEVERITY_STYLES.get(issue["severity"], "")
    return [screen.paint(place, "dim") + screen.paint(severity, style) + first[indent:], *rest]


def audits(screen: Screen, reply: Reply, _: dict[str, object]) -> list[str]:
    columns = [
        Column("Severity"),
        Column("ID"),
        Column("Filed", spare=True),
        Column("Correction", main=True, wraps=True),
    ]
    rows = [
        Row(
            (audit["severity"], _SEVERITY_STYLES.get(audit["severity"], "")),
            (audit["id"], "cyan"),
            (clock.day(audit["created"]), "dim"),
            f"{audit['title']} (against {audit['target'] or 'no note'})",
        )
        for audit in reply.data["audits"]
    ]
    return [*table(screen, columns, rows), "", *tint(screen, reply.prose[0][0])] if rows else []
