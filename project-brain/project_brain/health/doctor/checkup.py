"""Run every probe, measure the score, and choose what to do next."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from typing import TypedDict, TypeVar

from project_brain.git.runner import GitFailed
from project_brain.health import score
from project_brain.health.doctor import contents, integrations, machine
from project_brain.health.doctor.check import ERROR, OK, WARNING, Check
from project_brain.index.catalog import Catalog
from project_brain.lint.inspection import Inspection
from project_brain.notes.brain import Brain

_NEXT_STEPS = 3
_NOT_CHECKED = "Not checked"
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
    found: list[Check | None] = [
        contents.settings(brain),
        _asking_git("lost-notes", contents.lost, brain),
    ]
    measured: score.Score = {"score": 0, "parts": [], "next": []}
    if found[0] and found[0].status != ERROR:
        with closing(Catalog(brain)) as catalog, Inspection(catalog) as inspection:
            found += [
                contents.index(catalog),
                _asking_git("notes", contents.notes, inspection),
                contents.encodings(inspection),
                contents.open_audits(catalog),
                _asking_git("uncommitted", contents.uncommitted, inspection),
            ]
            try:
                measured = score.of(inspection)
            except GitFailed as failure:
                found.append(_not_checked("score", failure))
    found += [
        machine.python(),
        machine.sqlite(),
        machine.git(brain),
        machine.hooks(),
        machine.crash(),
        _asking_git("git-hooks", machine.repository_hooks, brain),
        *integrations.agent_registrations(brain),
        integrations.mempalace(brain),
        integrations.graph(brain),
        _asking_git("obsidian", integrations.obsidian, brain),
    ]
    checks = [check for check in found if check]
    return {
        "checks": [
            {"name": c.name, "status": c.status, "message": c.message, "missing": _is_missing(c)}
            for c in checks
        ],
        **measured,
        "next": _next_steps([c for c in checks if not _is_missing(c)], measured["next"]),
    }


def _is_missing(check: Check) -> bool:
    """An optional part that was never set up, as opposed to one that is broken."""
    is_part = check.name in _PART_NAMES or check.name.startswith("agent")
    return is_part and check.optional and not check.finding.startswith(_NOT_CHECKED)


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


def _asking_git(name: str, probe: Callable[[T], Check | None], subject: T) -> Check | None:
    try:
        return probe(subject)
    except GitFailed as failure:
        return _not_checked(name, failure)


def _not_checked(name: str, failure: GitFailed) -> Check:
    """The `git` check gives the remedy, so these are no next steps of their own."""
    return Check(
        name, WARNING, f"{_NOT_CHECKED}, since git failed: {failure.cause}.", optional=True
    )


def _next_steps(checks: list[Check], for_the_score: list[str]) -> list[str]:
    """What is broken, then what would teach the brain most, then what can wait."""
    failing = sorted((c for c in checks if c.status != OK), key=lambda c: c.status != ERROR)
    steps = [
        *(check.message for check in failing if not check.optional),
        *for_the_score,
        *(check.message for check in failing if check.optional),
    ]
    return steps[:_NEXT_STEPS]
