"""After a branch has landed: what its code and its notes leave to settle on the target."""

from __future__ import annotations

from project_brain.branches import rivals
from project_brain.git import changes, history, reflog, refs
from project_brain.git.repo import Repo
from project_brain.index import versions
from project_brain.index.condition import LIVE, named_by, of_kind
from project_brain.index.entry import Entry
from project_brain.notes import note
from project_brain.notes.kinds import DECISION_KINDS
from project_brain.recall import by_file, results
from project_brain.recall.change import Change
from project_brain.recall.freshness import Freshness
from project_brain.upkeep import attention
from project_brain.writing import check_and_confirm
from project_brain.writing.note_writer import Writer

_OPEN_KINDS = ("task", "bug", "plan", "question", "drift")
_OVERVIEWS = ("architecture", "feature")
_MOST_OPEN = 200
_MOST_RECORDS_TRACED = 100


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.recall.results import Mention
    from project_brain.writing.receipt import Receipt

    class Hub(TypedDict):
        path: str
        hash: str
        body: str

    class FollowUp(TypedDict):
        """`standing` are the decisions and overview pages on the merged `files`, from before the branch."""

        files: list[str]
        fixed: Receipt | None
        attention: attention.Attention
        stale_elsewhere: int
        open: list[Mention]
        standing: list[Mention]
        is_default: bool
        hub: Hub | None


def follow_up(writer: Writer, repo: Repo, merge: Receipt, fix: bool) -> FollowUp:
    """`merge` is the receipt of the merge record. With `fix`, code that only moved is pinned again."""
    catalog, brain = writer.catalog, writer.brain
    records = catalog.having("key", merge["records"])
    files = _merged_files(
        repo, merge["merged"], merge["tip"] or "", [brain.shown(r.path) for r in records]
    )
    notes = [record for record in records if not versions.is_stand_in(record)]
    notes += [
        target
        for record in records
        if record.kind == "update"
        for target in catalog.notes(named_by(record.n, "updates", "pins"))
    ]
    touched, checks = Change(catalog.brain, "", paths=files), Freshness(catalog)
    fixed = fix and check_and_confirm.fix(writer, attention.citations_of(checks, touched, notes))
    checks = Freshness(catalog) if fixed else checks
    needed = attention.needed(checks, touched, notes, rivals.find(catalog))
    told = {report["id"] for report in needed["citations"] if report["concern"] == "high"}
    stale = {c.entry.key for c in check_and_confirm.check(checks, []) if c.is_alarm}
    bearing, own = by_file.about(catalog, files), {record.key for record in records}
    near = own | {entry.key for entry in bearing}
    still_open = catalog.notes(of_kind(*_OPEN_KINDS) & LIVE, "pressing", _MOST_OPEN)
    still_open = list({e.key: e for e in (*records, *bearing, *still_open) if _is_open(e)}.values())
    is_default = brain.branch() == next(iter(refs.trunks(repo)), "")
    hubs = catalog.notes(of_kind("hub") & LIVE, limit=1) if is_default else []
    return {
        "files": files,
        "fixed": fixed or None,
        "attention": needed,
        "stale_elsewhere": len(stale - told),
        "open": [
            results.mention(brain, e) for e in sorted(still_open, key=lambda e: e.key not in near)
        ],
        "standing": [
            results.mention(brain, entry)
            for entry in bearing
            if entry.kind in (*DECISION_KINDS, *_OVERVIEWS) and entry.key not in own | told
        ],
        "is_default": is_default,
        "hub": next((_hub(writer, entry) for entry in hubs), None),
    }


def _is_open(entry: Entry) -> bool:
    return entry.live and entry.kind in _OPEN_KINDS


def _hub(writer: Writer, entry: Entry) -> Hub:
    page = note.load(writer.brain, entry.path)
    return {"path": writer.brain.shown(entry.path), "hash": page.hash, "body": page.body.strip()}


def _merged_files(repo: Repo, name: str, tip: str, records: list[str]) -> list[str]:
    """The code that a branch changed, whether it was merged, squashed or rebased, and then deleted."""
    head, tip = repo.head(), repo.commit_id(tip or reflog.last_tip(repo, name))
    fork = refs.merge_base(repo, tip, [head])
    spans = [(fork, tip)] if fork and fork != tip else []
    if fork and fork == tip:
        merges = history.first_parents(repo, f"{tip}..{head}")
        spans += [(row[1], row[0]) for row in merges if tip in row[2:]]
        spans += reflog.Life(repo, repo.branch()).moves_to(tip)[-1:] if not spans else []
    # The commits that brought its records are all that is known of a teammate's deleted branch.
    paths = map(history.literal, records[:_MOST_RECORDS_TRACED])
    adding = ("--first-parent", "--diff-filter=A", "-s", "--", *paths)
    brought = history.commits(repo, *adding) if records else []
    spans += [(row["commit"] + "^", row["commit"]) for row in brought]
    return sorted({path for span in spans for path in changes.between(repo, *span) or ()})
