"""Run every probe, measure the score, and choose what to do next."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypedDict, TypeVar

from project_brain.git.runner import GitFailed
from project_brain.health import score
from project_brain.health.doctor import agents, contents, integrations, machine
from project_brain.health.doctor.finding import ERROR, MINOR, MISSING, WARNING, Finding
from project_brain.index.catalog import Catalog
from project_brain.lint.inspection import Inspection
from project_brain.notes.brain import Brain

_NEXT_STEPS = 3
_PART_NAMES = {
    "git-hooks": "git hooks",
    "agents": "a coding agent",
    "mempalace": "MemPalace",
    "graphify": "Graphify",
    "obsidian": "Obsidian",
}
T = TypeVar("T")


class CheckReport(TypedDict):
    name: str
    status: str
    message: str
    missing: bool


class Checkup(score.Score):
    checks: list[CheckReport]


def examine(brain: Brain) -> Checkup:
    settings = contents.settings(brain)
    found = {"brain": settings, "lost-notes": _asking_git(contents.lost, brain)}
    measured: score.Score = {"score": 0, "parts": [], "next": []}
    if settings.level != ERROR:
        with Catalog(brain) as catalog, Inspection(catalog) as inspection:
            found |= {
                "index": contents.index(catalog),
                "notes": _asking_git(contents.notes, inspection),
                "encoding": contents.encodings(inspection),
                "audits": contents.open_audits(catalog),
                "uncommitted": _asking_git(contents.uncommitted, inspection),
            }
            try:
                measured = score.of(inspection)
            except GitFailed as failure:
                found["score"] = _not_checked(failure)
    found |= {
        "python": machine.python(),
        "sqlite": machine.sqlite(),
        "git": machine.git(brain),
        "hooks": machine.hooks(),
        "crash": machine.crash(),
        "git-hooks": _asking_git(machine.repository_hooks, brain),
        **agents.findings(brain),
        "mempalace": integrations.mempalace(brain),
        "graphify": integrations.graph(brain),
        "obsidian": _asking_git(integrations.obsidian, brain),
    }
    return {
        "checks": [_report(name, finding) for name, finding in found.items() if finding],
        **measured,
        "next": _next_steps(list(filter(None, found.values())), measured["next"]),
    }


def _report(name: str, finding: Finding) -> CheckReport:
    level, message = finding
    status = WARNING if level in (MINOR, MISSING) else level
    return {"name": name, "status": status, "message": message, "missing": level == MISSING}


def folded(checks: list[CheckReport]) -> list[CheckReport]:
    """With one warning in place of those for the missing optional parts."""
    names = [
        _PART_NAMES.get(check["name"]) or check["message"].partition(":")[0]
        for check in checks
        if check["missing"]
    ]
    if len(names) < 2:
        return checks
    message = (
        f"Not set up, and not needed: {', '.join(names)}. `doctor --all` says how to add each."
    )
    warning = CheckReport(name="optional", status=WARNING, message=message, missing=True)
    return [*(check for check in checks if not check["missing"]), warning]


def _asking_git(probe: Callable[[T], Finding | None], subject: T) -> Finding | None:
    try:
        return probe(subject)
    except GitFailed as failure:
        return _not_checked(failure)


def _not_checked(failure: GitFailed) -> Finding:
    """The `git` check gives the remedy, so these can wait."""
    return Finding(MINOR, f"Not checked, since git failed: {failure.cause}.")


def _next_steps(findings: list[Finding], for_the_score: list[str]) -> list[str]:
    """What is broken, then what would teach the brain most, then what can wait."""

    def at(level: str) -> list[str]:
        return [finding.message for finding in findings if finding.level == level]

    return [*at(ERROR), *at(WARNING), *for_the_score, *at(MINOR)][:_NEXT_STEPS]
