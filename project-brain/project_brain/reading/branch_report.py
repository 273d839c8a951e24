"""One branch in full, computed from its records and from git."""

from __future__ import annotations

from project_brain.branches.branch_list import BranchLife, BranchSurvey
from project_brain.git import changes, history, reflog, refs, trees
from project_brain.notes import note
from project_brain.recall import by_file, results
from project_brain.writing import handoffs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.branches.branch_list import BranchSummary
    from project_brain.git.history import Commit
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Mention
    from project_brain.writing.handoffs import HandoffReport

    class BranchNote(Mention):
        agent: str | None
        unmerged: bool

    class AffectedNote(BranchNote):
        how: str

    class MergeNote(BranchNote):
        into: str

    class Fork(TypedDict):
        branch: str
        commit: str | None

    class BranchReport(BranchSummary):
        fork: Fork | None
        handoffs: list[HandoffReport]
        next: list[str]
        blocked: list[str]
        log: list[BranchNote]
        commits: list[Commit]
        notes: list[AffectedNote]
        merge: MergeNote | None


_MOST = 50
_LOGGED_KINDS = ("handoff", "progress", "artifact", "merge")


def build(catalog: Catalog, name: str) -> BranchReport:
    with BranchSurvey(catalog) as survey:
        return describe(survey, survey.line(name))


def describe(survey: BranchSurvey, line: BranchLife) -> BranchReport:
    latest = [handoffs.describe(survey.source_of(h).brain, h) for h in line.handoffs if h.live]
    parent = survey.parent_of(line.name, line.handoffs)
    start = _start(survey, line, parent)
    logged = [record for record in line.records if record.kind in _LOGGED_KINDS]
    return {
        **survey.summary(line),
        "fork": {"branch": parent, "commit": start[:12] or None} if parent else None,
        "handoffs": latest,
        "next": [step for handoff in latest for step in handoff["next"]],
        "blocked": [blocker for handoff in latest for blocker in handoff["blocked"]],
        "log": [_mention(survey, record) for record in logged[:_MOST]],
        "commits": _commits(survey, line, start),
        "notes": _affected(survey, line, start)[:_MOST],
        "merge": _merge(survey, line.merge) if line.merge else None,
    }


def _start(survey: BranchSurvey, line: BranchLife, parent: str) -> str:
    """The commit that its own commits come after, if that can still be told."""
    repo = survey.repo
    others = refs.tips(repo, line.landing.into or parent) or [
        t for ts in survey.trunks.values() for t in ts
    ]
    base = refs.merge_base(repo, line.tip, others) if parent else ""
    if not base or base != line.tip or not line.landing.has_landed:
        return base
    # Merged for real: the target as it was just before is the merge commit's first parent.
    for _, *parents in history.first_parents(repo, f"{line.tip}..{others[0]}"):
        if line.tip in parents[1:]:
            return refs.merge_base(repo, line.tip, parents[:1])
    born = reflog.Life(repo, line.name).start
    return born.new if born else ""


def _commits(survey: BranchSurvey, line: BranchLife, start: str) -> list[Commit]:
    """Once a branch is gone, they are the commits that brought its records here."""
    if line.tip and (start or line.name in survey.trunks):
        span = f"{start}..{line.tip}" if start else line.tip
        return history.commits(survey.repo, f"-{_MOST}", span, "--")
    paths = [history.literal(survey.brain.shown(record.path)) for record in line.records[:_MOST]]
    tips = refs.tips(survey.repo, line.landing.into)
    return history.commits(survey.repo, f"-{_MOST}", *tips, "--", *paths) if paths else []


def _affected(survey: BranchSurvey, line: BranchLife, start: str) -> list[AffectedNote]:
    """Notes that it added, changed or closed, and then those that cite the code it changed."""
    catalog = survey.catalog
    found: dict[str, AffectedNote] = {}

    def include(entry: Entry | None, how: str) -> None:
        if entry and entry.path not in found:
            found[entry.path] = {**_mention(survey, entry), "how": how}

    for record in line.records[: _MOST * 4]:
        if record.kind not in (*_LOGGED_KINDS, "update"):
            include(record, "added")
        for field, how in (
            ("updates", "updated"),
            ("supersedes", "superseded"),
            ("closes", "closed"),
        ):
            for key in record.get_list(field):
                include(catalog.by_key(key) or survey.elsewhere.catalog.by_key(key), how)
    if start and line.tip:
        for shown in trees.changed(
            survey.repo, f"{start}..{line.tip}", survey.brain.shown("wiki/")
        ):
            path = shown.removeprefix(survey.brain.prefix)
            include(catalog.by_path(path) or survey.elsewhere.catalog.by_path(path), "edited")
        for entry in by_file.about(catalog, changes.between(survey.repo, start, line.tip) or []):
            include(entry, "cites changed files")
    return list(found.values())


def _mention(survey: BranchSurvey, entry: Entry) -> BranchNote:
    return {
        **results.mention(survey.brain, entry),
        "agent": entry.get("agent") or None,
        "unmerged": survey.source_of(entry) is not survey.catalog,
    }


def _merge(survey: BranchSurvey, record: Entry) -> MergeNote:
    body = note.load_redacted(survey.source_of(record).brain, record.path).body
    return {**_mention(survey, record), "into": record.get("into"), "summary": body.strip()}
