"""A health score out of 100. Every part is measured, and nothing to measure earns nothing."""

from __future__ import annotations

import os
import re
from typing import NamedTuple, TypedDict

from project_brain.base import clock
from project_brain.base.text import plural
from project_brain.codemap.survey import is_own, is_test
from project_brain.git import history
from project_brain.git.history import OUTSIDE_BRAIN
from project_brain.index import queries
from project_brain.index.condition import of_kind
from project_brain.lint.inspection import Inspection
from project_brain.lint.rules import code, links

BUSIEST_FILES = 20
FRESH_DAYS, STALE_DAYS = 3, 30
_TINY_BYTES = 500
# By exclusion, so that code counts in a language that citations cannot read.
_NOT_SOURCE = re.compile(
    r"(?:^|/)(?:\.[^/]*|[A-Z_-]+)$"
    r"|(?i:\.(?:lock|sum|snap|min\.js|mdx?|rst|txt|adoc|json|ya?ml|toml|cfg|ini|in|csv"
    r"|png|jpe?g|gif|svg|ico|pdf))$"
)


class ScorePart(NamedTuple):
    """`share` of the `weight` is earned, and `advice` says how to earn the rest."""

    name: str
    weight: int
    share: float
    detail: str
    advice: str


class Points(TypedDict):
    name: str
    points: int
    of: int
    detail: str


class Score(TypedDict):
    score: int
    parts: list[Points]
    next: list[str]  # The things to do that would gain most.


def of(inspection: Inspection) -> Score:
    parts = [part(inspection) for part in (_citations, _coverage, _links, _handoff)]
    # Rounded down, so that full marks mean that nothing is left to do.
    points = {part: int(part.weight * part.share + 1e-9) for part in parts}
    by_gain = sorted(parts, key=lambda part: points[part] - part.weight)
    return {
        "score": sum(points.values()),
        "parts": [
            {"name": p.name, "points": points[p], "of": p.weight, "detail": p.detail} for p in parts
        ],
        "next": [part.advice for part in by_gain if points[part] < part.weight][:3],
    }


def _citations(inspection: Inspection) -> ScorePart:
    citations = [checked for checked in code.citations(inspection) if checked.state]
    states = [checked.state for checked in citations]
    if not states:
        advice = (
            'Record a decision with its code: `project-brain add decision "TITLE" --cite PATH`.'
        )
        return ScorePart("citations", 35, 0, "no note cites code", advice)
    fresh = states.count("fresh") + states.count("moved")
    detail = f"cited code unchanged in {fresh:,} of {plural(len(states), 'citation')}"
    # A low concern is no chore, so it costs no points.
    low = sum(checked.concern == "low" for checked in citations)
    detail += f"; {low:,} edited, of low concern" if low else ""
    doubtful = plural(len(states) - fresh - low, "doubtful citation")
    advice = f"Review {doubtful}: `project-brain check`."
    return ScorePart("citations", 35, (fresh + low) / len(states), detail, advice)


def _coverage(inspection: Inspection) -> ScorePart:
    busiest = _busiest(inspection)
    if not busiest:
        advice = "Commit the project to git, so that its most-changed files are known."
        return ScorePart("coverage", 30, 0, "git has no history of any file", advice)
    covered = _covered(inspection, busiest)
    bare = [path for path in busiest if path not in covered]
    detail = f"notes cover {len(covered)} of the {plural(len(busiest), 'most-changed file')}"
    # A file that holds only a version number changes often, and needs no note.
    bare.sort(key=lambda p: os.path.getsize(os.path.join(inspection.brain.root, p)) < _TINY_BYTES)
    advice = f"Write down what is not obvious about {', '.join(bare[:3])}, and cite the code."
    return ScorePart("coverage", 30, len(covered) / len(busiest), detail, advice)


def is_source(path: str) -> bool:
    """Whether a file deserves notes: tests, prose, settings and others' code do not."""
    return is_own(path) and not _NOT_SOURCE.search(path) and not is_test(path)


def _busiest(inspection: Inspection) -> list[str]:
    """Where history is too short to tell files apart, the larger come first."""
    brain, commits = inspection.brain, inspection.churn
    places = ((path, os.path.join(brain.root, path)) for path in commits)
    sizes = {path: os.path.getsize(file) for path, file in places if os.path.isfile(file)}
    source = list(filter(is_source, sizes))
    return sorted(source or sizes, key=lambda p: (-commits[p], -sizes[p]))[:BUSIEST_FILES]


def _covered(inspection: Inspection, paths: list[str]) -> set[str]:
    """A note on a folder says nothing about any one file in it."""
    current = {entry.n for entry in inspection.current.values()}
    rows = queries.citations(inspection.catalog)
    return {path for n, path, is_scope in rows if n in current and not is_scope} & set(paths)


def _links(inspection: Inspection) -> ScorePart:
    total = sum(not inspection.is_history(link[0]) for link in inspection.links)
    if not total:
        return ScorePart("links", 15, 0, "no note has a link", "Link related pages with [[Name]].")
    within = [issue for issue in inspection.facts.findings() if issue.category == "wrong-heading"]
    bad = sum(not inspection.is_history(i.path) for i in (*within, *links.check(inspection)))
    detail = f"{total - bad:,} of {plural(total, 'link')} resolve"
    advice = f"Repair {plural(bad, 'link')}: `project-brain lint`."
    return ScorePart("links", 15, 1 - bad / total, detail, advice)


def _handoff(inspection: Inspection) -> ScorePart:
    """Half is its age and half the work since it, so a project at rest keeps some."""
    advice = "Leave a handoff: /wrap, or `project-brain handoff SUMMARY`."
    latest = inspection.catalog.notes(of_kind("handoff"), limit=1)
    if not latest:
        return ScorePart("handoff", 20, 0, "there is no handoff", advice)
    age = max(0.0, clock.age_in_days(latest[0].created))
    repo = inspection.brain.repo
    commits = history.commits(repo, "-1", *OUTSIDE_BRAIN) if repo else []
    behind = age - max(0.0, clock.age_in_days(commits[0]["date"])) if commits else age
    share = (_recency(age) + _recency(behind)) / 2
    detail = f"the latest is {plural(int(age), 'day') if age >= 1 else 'under a day'} old"
    return ScorePart("handoff", 20, share, detail, advice)


def _recency(days: float) -> float:
    return min(1.0, max(0.0, (STALE_DAYS - days) / (STALE_DAYS - FRESH_DAYS)))
