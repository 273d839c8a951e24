"""A reply as a person at a terminal sees it. A pipe gets `Reply.text`, and none of this is loaded."""

from __future__ import annotations

from project_brain.cli import listing, reports
from project_brain.cli.arguments import CommandLine
from project_brain.cli.colour import tint
from project_brain.cli.screen import Screen
from project_brain.commands._declaration import Reply

# Each gives lines, or none where the plain text will do.
_LAYOUTS = {
    "list": listing.as_table,
    "search": listing.as_passages,
    "recall": listing.as_passages,
    "read": listing.as_note,
    "branches": reports.branches,
    "doctor": reports.checks,
    "usage": reports.usage,
    "lint": reports.findings,
    "audit-open": reports.audits,
}
_FOR_PROGRAMS = ("completion", "mempalace-bridge", "git-hook")


def render(screen: Screen, line: CommandLine, reply: Reply) -> str:
    subject = "help" if line.help or line.version or not line.name else line.name
    if subject in _FOR_PROGRAMS or str(line.given.get("format")).lower() in ("github", "markdown"):
        return screen.paint(reply.text)
    lines = _LAYOUTS[subject](screen, reply, line.given) if subject in _LAYOUTS else []
    return "\n".join(lines or tint(screen, reply.text, subject))
