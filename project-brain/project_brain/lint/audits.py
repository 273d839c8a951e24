"""Corrections that people have filed against notes, and that nobody has resolved."""

from __future__ import annotations

from typing import TypedDict

from project_brain.base.text import one_line
from project_brain.index.catalog import Catalog
from project_brain.index.condition import LIVE, named_by, of_kind
from project_brain.index.entry import Entry
from project_brain.notes.kinds import AUDIT_SEVERITIES

_DEFAULT_SEVERITY = "warn"
_SYNONYMS = {
    "critical": "error",
    "high": "error",
    "warning": "warn",
    "medium": "warn",
    "low": "suggest",
}


class OpenAudit(TypedDict):
    id: str
    path: str
    title: str
    summary: str
    severity: str
    status: str
    target: str | None
    author: str | None
    created: str


def still_open(catalog: Catalog) -> list[OpenAudit]:
    """The most severe first, then the oldest. A severity that we do not know comes last."""
    audits = [_describe(catalog, e) for e in catalog.notes(of_kind("audit") & LIVE)]
    ranks = {severity: rank for rank, severity in enumerate(AUDIT_SEVERITIES)}
    ranks.update((word, ranks[ours]) for word, ours in _SYNONYMS.items())
    return sorted(
        audits, key=lambda a: (ranks.get(a["severity"], len(ranks)), a["created"], a["path"])
    )


def _describe(catalog: Catalog, audit: Entry) -> OpenAudit:
    named = catalog.notes(named_by(audit.n, "target"))
    return {
        "id": audit.key,
        "path": catalog.brain.shown(audit.path),
        "title": audit.title,
        "summary": audit.summary,
        "severity": one_line(audit.get("severity").lower(), 40) or _DEFAULT_SEVERITY,
        "status": audit.status,
        "target": catalog.brain.shown(named[0].path) if named else audit.get("target") or None,
        "author": audit.get("author") or None,
        "created": audit.created,
    }
