"""Which of the handoffs in this checkout are the branch's own, and what the others are.

A handoff is labelled with a branch's name, but names are reused and changed, files follow a
checkout, and merges bring other branches' handoffs along. Git tells these apart.
"""

from __future__ import annotations

from project_brain.base import clock, jsonio
from project_brain.git import changes, history, objects, reflog, refs, trees
from project_brain.git.repo import optional
from project_brain.index import cache, queries
from project_brain.markdown.fields import as_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, TypedDict

    from project_brain.git.repo import Repo
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

    Group = Literal["own", "earlier", "parents", "arrived", "strays", "passed", "blocked"]

    class HandoffFacts(TypedDict, total=False):
        """Each group is a list of paths. Without git, there is only `own`."""

        own: list[str]
        earlier: list[str]
        parents: list[str]
        arrived: list[str]
        strays: list[str]
        passed: list[str]
        blocked: list[str]
        passed_steps: int
        own_landed: bool
        parent: str
        fork: str  # The commit shared with the parent.
        files: list[str]  # Changed since the trunk.


MOST_FILES = 200
# Whoever commits to a trunk keeps its handoff while a teammate's branch or two lands.
_LANDINGS_PAST_A_TRUNK = 3


class HandoffOwners:
    """Each group holds only the latest handoffs of their branches, newest first.

    `own` are this branch's. `earlier` bear its name but are already on the branch that it
    forked from. `parents` are that branch's. `arrived` came by a merge, and no handoff or merge
    record here has taken them over. `strays` were left uncommitted on another branch.

    Later work has landed since those that are `passed`, so their steps may be stale; they are not
    among the `arrived`. `blocked` are others' that are committed here, and may name blockers
    that nobody has cleared.
    """

    def __init__(self, catalog: Catalog, by_name_if_git_fails: bool = False) -> None:
        brain, repo = catalog.brain, catalog.brain.repo
        self.catalog = catalog
        self.branch = brain.branch()
        self.trunks: dict[str, list[str]] = {}
        self._facts: HandoffFacts = {}
        if repo:
            with optional(repo if by_name_if_git_fails else None, "which branch owns each handoff"):
                self._facts = self._from_git(repo)
        if not self._facts:
            latest = _latest_handoffs(catalog)[0]
            named = [each for each in latest if not repo or each.branch in ("", self.branch)]
            self._facts = {"own": _paths(named)}
        self.own = self.group("own")

    def _from_git(self, repo: Repo) -> HandoffFacts:
        catalog, life = self.catalog, reflog.Life(repo, self.branch)
        self.trunks = refs.trunks(repo)
        start = life.start and (life.start.new, life.start.seconds, life.start.reason)
        return cache.remembered(
            catalog.brain,
            "handoff owners",
            (catalog.meta("generation"), repo.head(), life.names, start, self.trunks),
            lambda: _Sorter(catalog, repo, life, self.trunks).facts(),
        )

    def fact(self, name: Literal["parent", "fork", "files", "own_landed", "passed_steps"]) -> Any:
        return self._facts.get(name, "")

    def count(self, group: Group) -> int:
        return len(self._facts.get(group, ()))

    def is_passed(self, handoff: Entry) -> bool:
        return handoff.path in self._facts.get("passed", ())

    def group(self, name: Group, limit: int | None = None) -> list[Entry]:
        paths = self._facts.get(name, [])[:limit]
        entries = {entry.path: entry for entry in self.catalog.having("path", paths)}
        return [entries[path] for path in paths if path in entries]


def _latest_handoffs(catalog: Catalog) -> tuple[list[Entry], set[str], set[str]]:
    """Those with no later one on their own branch, the keys of those taken over after landing,
    and the keys of those whose blockers were taken over too.
    """
    version = queries.handoffs_version(catalog)
    keys, taken_over, cleared = cache.remembered(
        catalog.brain, "keys of latest handoffs", version, lambda: _follow_handoffs(catalog)
    )
    entries = [entry for entry in catalog.having("key", keys) if entry.kind == "handoff"]
    entries.sort(key=lambda entry: (entry.created, entry.key), reverse=True)
    return entries, set(taken_over), set(cleared)


def _follow_handoffs(catalog: Catalog) -> list[list[str]]:
    """A brain may have thousands, so their headers are read in one go."""
    rows = queries.handoff_headers(catalog)
    labels = {key: branch for key, kind, branch, _ in rows if kind == "handoff"}
    headers = jsonio.loads(f"[{','.join(header for *_, header in rows)}]")
    followed, taken_over, cleared = set(), set(), set()
    for (key, _, branch, _), fields in zip(rows, headers):
        for earlier in as_list(fields.get("after")) if key in labels else ():
            # `after` also orders two branches' handoffs that close the same task.
            if labels.get(earlier) in ("", branch, *as_list(fields.get("renamed_from"))):
                followed.add(earlier)
        if "landed" in fields:
            taken_over.update(as_list(fields["landed"]))
            cleared.update({*as_list(fields["landed"])} - {*as_list(fields.get("still_blocked"))})
    return [[*(labels.keys() - followed or labels)], [*taken_over], [*cleared]]


def _paths(entries: list[Entry]) -> list[str]:
    return [entry.path for entry in entries]


class _Sorter:
    def __init__(
        self, catalog: Catalog, repo: Repo, life: reflog.Life, trunks: dict[str, list[str]]
    ) -> None:
        self.handoffs, self.taken_over, self.cleared = _latest_handoffs(catalog)
        if not trunks:  # Git has only this branch, but the trunk's handoffs came along.
            labels = {handoff.branch for handoff in self.handoffs}
            trunks = {name: [] for name in refs.TRUNK_NAMES if name in labels}
        self.catalog, self.repo, self.life, self.trunks = catalog, repo, life, trunks
        self.branch, self.head = life.names[0], repo.head()
        self.default = next(iter(trunks), "")
        self.is_trunk = self.branch in trunks
        self.parent = "" if self.branch == self.default else life.parent()
        self.birth = life.start.new if life.start and self.branch != self.default else ""
        shared = [] if self.is_trunk else [tip for tips in trunks.values() for tip in tips]
        self.base = refs.merge_base(repo, self.head, shared)
        self._trees: dict[str, str] = {}  # For each commit, the id of its folder of handoffs.
        commits = [self.head, self.base, self.birth, *shared] if self.handoffs else ["", "", ""]
        self.committed, self.in_base, self.at_birth, *on_trunks = self._handoffs_in(commits)
        self.on_trunk = set[str]().union(*on_trunks)

    def _handoffs_in(self, commits: list[str]) -> list[set[str]]:
        """Which of `handoffs` each commit has. Kept by the folder's id, which few commits change."""
        brain, paths = self.catalog.brain, _paths(self.handoffs)
        folder = brain.shown("records/handoff/")
        new = [commit for commit in {*commits} - self._trees.keys() if commit]
        self._trees.update(zip(new, objects.ids(self.repo, [(c, folder) for c in new], "tree")))
        known = cache.read(brain, "handoffs by tree", paths) or {}
        found = {commit: known.get(self._trees.get(commit)) for commit in commits if commit}
        unknown = [commit for commit, held in found.items() if held is None]
        for commit, names in zip(unknown, trees.names(self.repo, unknown, folder)):
            found[commit] = [path for path in paths if brain.shown(path) in names]
        if listed := {self._trees[c]: found[c] for c in unknown if self._trees[c]}:
            cache.store(brain, "handoffs by tree", {**known, **listed}, paths)
        return [set(found.get(commit) or ()) for commit in commits]

    def _passed(self, handoffs: list[Entry], tip: str) -> list[Entry]:
        """Those that were on a tip's main line before its latest work. No clock is asked."""
        commits = history.between_last_works(self.repo, tip if handoffs else "")
        with_earlier_work, there = self._handoffs_in(commits)
        return [
            handoff
            for handoff in handoffs
            if handoff.path in there
            and (handoff.path in with_earlier_work or not self._came_ahead(handoff, commits[1]))
        ]

    def _came_ahead(self, handoff: Entry, commit: str) -> bool:
        """Whether a commit has a branch's handoff and not yet its code, as after a cherry-pick."""
        tips = refs.tips(self.repo, handoff.branch) if handoff.branch not in self.trunks else []
        if not tips:
            return False
        from project_brain.branches import merge_state

        brain, targets = self.catalog.brain, {self.branch: [commit]}
        return not merge_state.assess(brain, handoff.branch, tips[0], handoff, targets).has_landed

    def _overtaken_on_trunk(self, own: list[Entry], arrived: list[Entry]) -> list[Entry]:
        """Where only pull requests reach a trunk, nobody can replace its handoff."""
        if not self.is_trunk or len(arrived) < _LANDINGS_PAST_A_TRUNK:
            return []
        brain = self.catalog.brain

        def landings_since(handoff: Entry) -> int:
            written = history.last_change(self.repo, brain.shown(handoff.path))
            return len({*_paths(arrived)} - self._handoffs_in([written])[0])

        # Finding the commit of an old handoff walks all the history since.
        counts = cache.remembered(
            brain,
            "landings since handoffs",
            (_paths(own), _paths(arrived), self._trees[self.head]),
            lambda: list(map(landings_since, own)),
        )
        return [h for h, count in zip(own, counts) if count >= _LANDINGS_PAST_A_TRUNK]

    def facts(self) -> HandoffFacts:
        named = [h for h in self.handoffs if self._bears_name(h)]
        own = [h for h in named if not self._is_from_an_earlier_life(h)]
        earlier = [h for h in named if h.branch and h not in own]
        others = [h for h in self.handoffs if h not in own and h not in earlier and h.live]
        parent = self.parent or self._guess_parent(own, others)
        parents = [
            h for h in others if (self._label(h) or self.default) == parent and self._is_current(h)
        ]
        rest = [h for h in others if h not in parents]
        arrived = [h for h in rest if self._has_arrived(h)]
        passed = self._passed(arrived + self._overtaken_on_trunk(own, arrived), self.head)
        passed += [] if own else self._passed(parents, self.base)
        gone_by = set(_paths(passed))
        changed = changes.between(self.repo, self.base) if self.base else []
        return {
            "own": _paths(own),
            "own_landed": any(h.path in self.on_trunk for h in own),
            "earlier": _paths(earlier),
            "parent": parent,
            "parents": _paths(parents),
            "files": (changed or [])[:MOST_FILES],
            "fork": self._fork(parent),
            "arrived": _paths([h for h in arrived if h.path not in gone_by]),
            "passed": _paths(passed),
            "passed_steps": sum(len(h.get_list("next")) for h in passed if h.live),
            "blocked": _paths([h for h in (*earlier, *others) if self._may_block(h)]),
            "strays": _paths([h for h in rest if h.is_record and h.path not in self.committed]),
        }

    def _label(self, handoff: Entry) -> str:
        """Its branch's name. A fresh clone has no log of the default branch being renamed."""
        is_former = handoff.branch in refs.former_defaults(self.trunks)
        return self.default if is_former and not handoff.get("forked_from") else handoff.branch

    def _bears_name(self, handoff: Entry) -> bool:
        label = self._label(handoff)
        if not label:
            return self._takes_unlabelled(handoff)
        if label == self.branch or label not in self.life.renamed:
            return label == self.branch
        # A former name may since have been given to a new branch.
        is_later = handoff.created > clock.from_seconds(self.life.renamed[label])
        return not (is_later and self.repo.tip(refs.HEADS + label))

    def _takes_unlabelled(self, handoff: Entry) -> bool:
        """One that was typed by hand, imported, or written on a detached HEAD."""
        commit = handoff.get("commit")
        if handoff.path in self.committed:
            if self.is_trunk:
                return not commit
            return handoff.path not in self.in_base
        if not commit:
            return True
        if self.branch:
            return self.birth.startswith(commit) and not self.parent
        known = self.repo.commit_id(commit)
        return bool(known) and refs.is_ancestor(self.repo, known, self.head)

    def _is_from_an_earlier_life(self, handoff: Entry) -> bool:
        if handoff.path in self.committed:
            inherited = bool(self.parent and handoff.branch) and handoff.path in self.at_birth
            return inherited or (
                handoff.path in self.in_base and not self._was_written_here(handoff)
            )
        start, commit = self.life.start, handoff.get("commit")
        if start is None or not commit or not handoff.branch or self.is_trunk:
            return False
        return handoff.created < clock.from_seconds(start.seconds) and not self.life.visited(commit)

    def _was_written_here(self, handoff: Entry) -> bool:
        """On a commit that the trunk lacks. Then it may have got there without the branch's code."""
        commit = self.repo.commit_id(handoff.get("commit"))
        if not commit or not refs.is_ancestor(self.repo, commit, self.head):
            return False
        return not refs.is_ancestor(self.repo, commit, self.base)

    def _is_current(self, handoff: Entry) -> bool:
        """Not from a branch of the same name that landed long ago."""
        return self._label(handoff) in ("", *self.trunks) or handoff.path not in self.in_base

    def _guess_parent(self, own: list[Entry], others: list[Entry]) -> str:
        """For a branch that was created elsewhere, or whose parent is gone."""
        if self.branch == self.default:
            return ""
        if not self.branch:
            local = refs.branches(self.repo).values()
            here = [branch.name for branch in local if branch.tip == self.head]
            if here:
                return self.default if self.default in here else here[0]
        recorded = [h.get("forked_from") for h in own if h.get("forked_from")]
        below = [
            h.branch
            for h in others
            if h.path in (self.at_birth if self.birth else self.committed)
            and h.path not in self.in_base
            and h.branch not in ("", *self.trunks)
            and h.get("forked_from") not in self.life.names
            and self.base  # Without one, any branch that has ever landed would qualify.
        ]
        return next(iter(recorded + below), self.default)

    def _fork(self, parent: str) -> str:
        if not parent or (parent in self.trunks and not self.is_trunk):
            return self.base
        return refs.merge_base(self.repo, self.head, refs.tips(self.repo, parent)) or self.birth

    def _may_block(self, handoff: Entry) -> bool:
        """One that was typed by hand has its blockers in its text."""
        if handoff.key in self.cleared or handoff.get("imported_from") or not handoff.live:
            return False
        is_typed = "agent" not in handoff.fields
        return handoff.path in self.committed and (is_typed or bool(handoff.get("blocked")))

    def _has_arrived(self, handoff: Entry) -> bool:
        path = handoff.path
        if path not in self.committed or path in self.in_base or path in self.at_birth:
            return False
        if self._label(handoff) in self.trunks or handoff.key in self.taken_over or not self.branch:
            return False
        if handoff.get("imported_from"):
            return False  # It came with an import, not with its branch.
        return self.is_trunk or bool(self.birth) or handoff.get("forked_from") in self.life.names
