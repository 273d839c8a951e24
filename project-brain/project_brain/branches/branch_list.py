"""Every branch that git or the records know, with its own records and how far it has landed."""

from __future__ import annotations

from project_brain.base import clock, progress
from project_brain.base.errors import Missing, did_you_mean
from project_brain.branches import merge_state, plain_landings
from project_brain.branches.merge_state import Landing
from project_brain.git import reflog, refs, trees
from project_brain.index import record_order
from project_brain.index.condition import RECORDS, on_branch
from project_brain.recall import unmerged_notes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.branches.merge_state import BranchState
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

    class BranchSummary(TypedDict):
        name: str
        state: BranchState
        evidence: str
        into: str | None
        landed_at: str | None
        purpose: str | None
        last_agent: str | None
        last_author: str | None
        last_activity: str | None
        current: bool
        exists: bool
        worktree: str | None
        records: int


_JUDGED_SINGLY = 10


class BranchLife:
    """The present life of a branch's name. `records` are newest first, wherever they are kept."""

    def __init__(self, name: str, branch: refs.Branch | None, records: list[Entry]) -> None:
        self.name = name
        self.branch = branch
        self.tip = branch.tip if branch else ""
        self.records = records
        self.landing = Landing(merge_state.ACTIVE, "other branches land on it")
        self.merge: Entry | None = None
        self.can_land = True

    @property
    def handoffs(self) -> list[Entry]:
        """The latest; several are concurrent."""
        return record_order.latest([record for record in self.records if record.kind == "handoff"])

    @property
    def newest(self) -> Entry | None:
        """The record by which its landing is judged."""
        return next(iter(self.handoffs or self.records), None)

    @property
    def purpose(self) -> str:
        stated = [record for record in self.records if record.get("purpose")]
        return record_order.latest(stated, self.records)[0].get("purpose") if stated else ""


class BranchSurvey:
    """Use it in a `with`. It reads other branches and worktrees without checking them out."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.brain = catalog.brain
        repo = self.brain.repo
        if repo is None:
            raise Missing("no-git", f"{self.brain.root} is not in git, so it has no branches.")
        self.repo = repo
        self.trunks = refs.trunks(repo)
        self.elsewhere = unmerged_notes.anywhere(catalog, remotes=True)
        self._branches = refs.branches(repo)
        self._checkouts = {each.branch(): each.top for each in (*refs.other_worktrees(repo), repo)}
        self._records: dict[str, list[Entry]] = {}
        self._listings: dict[str, set[str]] = {}
        self._merges: dict[str, list[Entry]] = {}
        for source in (catalog, self.elsewhere.catalog):
            for record in source.notes(RECORDS & ~on_branch("")):
                self._records.setdefault(record.branch, []).append(record)
                if record.kind == "merge" and record.live:
                    self._merges.setdefault(record.get("merged"), []).append(record)
        self._lives = {n: reflog.Life(repo, n) for n, b in self._branches.items() if b.is_local}
        self._renamed = self._find_renames()
        for former, name in self._renamed.items():
            if former in self._records:
                self._records.setdefault(name, []).extend(self._records.pop(former))

    def _find_renames(self) -> dict[str, str]:
        """The present name for each former one: from this clone's reflog, or another's handoff."""
        renamed = {
            former: default
            for default in list(self.trunks)[:1]
            for former in refs.former_defaults(self.trunks) & self._records.keys()
            if not any(record.get("forked_from") for record in self._records[former])
        }
        renamed.update(
            (former, record.branch)
            for records in self._records.values()
            for record in records
            for former in (record.get_list("renamed_from") if record.kind == "handoff" else ())
        )
        renamed.update(reflog.renames(self.repo))
        renamed.update((old, name) for name, life in self._lives.items() for old in life.renamed)
        renamed = {old: new for old, new in renamed.items() if old not in self._branches}
        for old in renamed:
            for _ in renamed:
                renamed[old] = renamed.get(renamed[old], renamed[old])
        return {old: new for old, new in renamed.items() if old != new}

    def __enter__(self) -> BranchSurvey:
        return self

    def __exit__(self, *_: object) -> None:
        self.elsewhere.catalog.close()

    def source_of(self, record: Entry) -> Catalog:
        return self.elsewhere.catalog if record.path in self.elsewhere.holders else self.catalog

    def names(self) -> list[str]:
        """A branch that only a remote has is left out unless it has notes."""
        known = {*self._lives, *self._records, *self._merges, *self._checkouts}
        return sorted(known - {""})

    def lines(self, every_remote: bool = False) -> list[BranchLife]:
        """Every branch's. Those that plainly landed are judged together, since there are many."""
        names = {*self.names(), *(self._branches if every_remote else ())}
        lines = list(map(self._unjudged, sorted(names)))
        plain = self._plain_landings(lines) if len(lines) > _JUDGED_SINGLY else {}
        return [
            self._judged(line, plain.get(line.name)) for line in progress.track("Branches", lines)
        ]

    def line(self, name: str) -> BranchLife:
        return self._judged(self._unjudged(self._meant(name)))

    def _unjudged(self, name: str) -> BranchLife:
        records = sorted(
            self._records.get(name, ()),
            key=lambda r: (r.created, r.kind == "handoff"),
            reverse=True,
        )
        line = BranchLife(name, self._branches.get(name), records)
        line.can_land = name not in self.trunks and not (name in self._checkouts and not line.tip)
        line.records = _since_last_restart(records) if line.can_land else records
        return line

    def _plain_landings(self, lines: list[BranchLife]) -> dict[str, Landing]:
        if self.repo.is_partial_clone():
            return {}
        # Of a deleted branch that was checked out here, the reflog tells more.
        visited = reflog.last_tips(self.repo)
        held: dict[str, list[Entry]] = {}
        for record in self.elsewhere.catalog.notes(RECORDS):
            held.setdefault(self.elsewhere.holders[record.path][0], []).append(record)
        waiting = {
            line.name: (line.tip, [line.newest, *line.records, *held.get(line.name, ())])
            for line in lines
            if line.can_land and line.newest and not line.newest.get("imported_from")
            if line.tip or line.name not in visited
        }
        found: dict[str, Landing] = {}
        for into, tips in self.trunks.items():
            for tip in tips:
                found.update(plain_landings.find(self.brain, self.repo, waiting, into, tip))
                waiting = {name: each for name, each in waiting.items() if name not in found}
        return found

    def _judged(self, line: BranchLife, known: Landing | None = None) -> BranchLife:
        if not line.can_land:
            return line
        name = line.name
        targets = {} if known else self._targets(name, line.handoffs)
        if not known and self._is_plainly_unmerged(line, targets):
            line.landing = Landing(merge_state.ACTIVE, "it has not landed")
            return line
        line.landing = known or merge_state.assess(self.brain, name, line.tip, line.newest, targets)
        if line.tip and not line.landing.has_landed:
            line.records = self._not_inherited(line)
        line.merge = next((m for m in self._merges.get(name, ()) if _closes(m, line)), None)
        if line.merge and line.landing.state != merge_state.MERGED:
            line.landing = Landing(
                merge_state.MERGED, "a merge record says so", line.merge.get("into")
            )
        return line

    def _meant(self, name: str) -> str:
        if name in self._branches or name in self._records:
            return name
        known = {*self.names(), *self._branches}
        bare = name.removeprefix(refs.HEADS).removeprefix("refs/remotes/")
        for reading in (name, bare, bare.removeprefix("origin/"), self._renamed.get(bare, "")):
            if reading in known:
                return reading
        raise Missing(
            "no-such-branch",
            f"Neither git nor any note knows a branch {name!r}.{did_you_mean(name, known)} "
            "`project-brain branches` lists them.",
        )

    def parent_of(self, name: str, handoffs: list[Entry]) -> str:
        recorded = (handoff.get("forked_from") for handoff in handoffs)
        parent = self._lives[name].parent() if name in self._lives else ""
        default = next(iter(self.trunks), "")
        return "" if name == default else parent or next(filter(None, recorded), default)

    def _targets(self, name: str, handoffs: list[Entry]) -> dict[str, list[str]]:
        """The trunks, and the branch that it is stacked on."""
        parent = self.parent_of(name, handoffs)
        return {**self.trunks, parent: refs.tips(self.repo, parent)} if parent else self.trunks

    def _is_plainly_unmerged(self, line: BranchLife, targets: dict[str, list[str]]) -> bool:
        """Most old branches are: all their records are committed, and none is on a target."""
        holders = [self.elsewhere.holders.get(record.path) for record in line.records]
        if not (line.tip and holders and all(holder and not holder[1] for holder in holders)):
            return False
        commits = [commit for tips in targets.values() for commit in tips]
        return line.name not in self._merges and not any(
            self.brain.shown(record.path) in self._records_in(commit)
            for record in line.records
            for commit in commits
        )

    def _records_in(self, commit: str) -> set[str]:
        if commit not in self._listings:
            self._listings[commit] = trees.names(self.repo, [commit], self.brain.shown("records/"))[
                0
            ]
        return self._listings[commit]

    def _not_inherited(self, line: BranchLife) -> list[Entry]:
        """Without what an earlier branch of the same name left on the trunk."""
        here = [record for record in line.records if self.source_of(record) is self.catalog]
        shared = [tip for tips in self.trunks.values() for tip in tips]
        base = refs.merge_base(self.repo, line.tip, shared) if here else ""
        return [r for r in line.records if self.brain.shown(r.path) not in self._records_in(base)]

    def summary(self, line: BranchLife) -> BranchSummary:
        followed = record_order.seen_by(line.records, [])
        last = next((record for record in line.records if record.key not in followed), None)
        committed = clock.from_seconds(line.branch.seconds) if line.branch else ""
        return {
            "name": line.name,
            "state": line.landing.state,
            "evidence": line.landing.evidence,
            "into": line.landing.into or None,
            "landed_at": self._landed_at(line),
            "purpose": line.purpose or None,
            "last_agent": last.get("agent") or None if last else None,
            "last_author": last.get("author") or None if last else None,
            "last_activity": max(committed, last.created if last else "") or None,
            "current": line.name == self.repo.branch(),
            "exists": bool(line.tip) or line.name in self._checkouts,
            "worktree": self._checkouts.get(line.name),
            "records": len(line.records),
        }

    def _landed_at(self, line: BranchLife) -> str | None:
        """When its newest record reached the target, or else when the merge was recorded."""
        from project_brain.git import history
        from project_brain.index import cache

        def work_out() -> str:
            path = self.brain.shown(line.records[0].path)
            seconds = history.arrival(self.repo, refs.tips(self.repo, line.landing.into), path)[0]
            return clock.from_seconds(seconds) if seconds else ""

        moment = clock.from_seconds(line.landing.seconds) if line.landing.seconds else ""
        if not moment and line.landing.has_landed and line.records:
            inputs = (line.records[0].path, line.landing.into)
            moment = cache.remembered(self.brain, f"landed at {line.name}", inputs, work_out)
        return moment or (line.merge.created if line.merge else None)


def _since_last_restart(records: list[Entry]) -> list[Entry]:
    """A handoff that begins a name's new life lists the old life's last ones as `earlier`."""
    handoffs = [record for record in records if record.kind == "handoff"]
    earlier = {key for handoff in handoffs for key in handoff.get_list("earlier")}
    ended = [handoff for handoff in handoffs if handoff.key in earlier]
    if not ended:
        return records
    earlier |= record_order.seen_by(ended, handoffs)
    end = max(handoff.created for handoff in ended)
    return [
        r for r in records if (r.key not in earlier if r.kind == "handoff" else r.created > end)
    ]


def _closes(merge: Entry, line: BranchLife) -> bool:
    """Whether a merge record is about the branch as it now is, and not about earlier work."""
    if line.tip:
        return bool(merge.get("tip")) and line.tip.startswith(merge.get("tip"))
    return {handoff.key for handoff in line.handoffs} <= set(merge.get_list("landed"))


def overview(catalog: Catalog) -> list[BranchSummary]:
    """Each branch's summary: the one checked out, then by state, then the latest first."""
    with BranchSurvey(catalog) as survey:
        found = list(map(survey.summary, survey.lines()))
    found.sort(key=lambda branch: branch["last_activity"] or "", reverse=True)
    return sorted(found, key=lambda branch: (not branch["current"], branch["state"] != "active"))
