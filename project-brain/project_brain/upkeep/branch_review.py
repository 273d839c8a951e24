"""What a branch and its working tree add to the brain, change in it and leave unsettled."""

from __future__ import annotations

import difflib
from collections import Counter

from project_brain.base.errors import Missing
from project_brain.base.secrets import redact_within
from project_brain.branches import rivals
from project_brain.branches.handoff_owner import HandoffOwners
from project_brain.citations import quotes
from project_brain.citations.citation import ABOUT_KEY, Citation
from project_brain.git import changes, refs
from project_brain.git.repo import Repo
from project_brain.index import record_order, versions
from project_brain.index.catalog import Catalog
from project_brain.index.condition import named_by
from project_brain.index.entry import Entry
from project_brain.notes import note
from project_brain.notes.header_keys import RULE_KEYS
from project_brain.notes.note import Note
from project_brain.recall import results
from project_brain.recall.change import since
from project_brain.recall.forbidden import RULES_KEY
from project_brain.recall.freshness import Freshness
from project_brain.upkeep import attention, confirmations
from project_brain.writing import handoffs

_BOOKKEEPING = ("handoff", "update")
# Of a header, a reader cares for what its writer chose.
_WORKED_OUT = frozenset(
    "id created branch commit author agent after was cites supersedes amends updates to closes "
    "amended amended_by status spared uncommitted uncommitted_unlisted moved_from".split()
)


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.recall.results import Mention

    class Added(Mention):
        author: str
        text: str
        cites: list[str]
        about: list[str]
        quotes: list[str]
        forbid: list[str]
        rules: dict[str, list[str]]
        replaces: list[Mention]

    class Changed(Mention):
        """`amends` is the version that it corrects, and None for a file that was edited in place."""

        amends: str | None
        diff: str

    class Updated(Mention):
        reason: str

    class Removed(TypedDict):
        path: str
        type: str
        title: str

    class Review(TypedDict):
        base: str
        branch: str | None
        added: list[Added]
        changed: list[Changed]
        updated: list[Updated]
        confirmed: list[confirmations.Confirmation]
        removed: list[Removed]
        tidied: dict[str, int]
        handoffs: list[handoffs.HandoffReport]
        other_files: list[str]
        uncommitted: list[str]
        attention: attention.Attention


def build(catalog: Catalog, base: str = "") -> Review:
    brain, repo = catalog.brain, catalog.brain.repo
    if repo is None or not repo.head():
        raise Missing(
            "no-git", "`review` compares with a commit, and there is none. `list` shows the notes."
        )
    base = base or _default_base(catalog, repo)
    change = since(brain, base)
    commit = repo.commit_id(base)
    fork = refs.merge_base(repo, commit, [repo.head()])
    if not fork:
        raise Missing(
            "no-such-ref",
            f"This clone has no commit that HEAD shares with {base}. Fetch the history first "
            "(`git fetch --unshallow`; with actions/checkout, `fetch-depth: 0`).",
        )
    uncommitted = changes.uncommitted(repo, ("--", brain.prefix))
    differing = [path for path in change.paths if path.startswith(brain.prefix)]
    paths = sorted(path.removeprefix(brain.prefix) for path in differing)
    present = sorted(catalog.having("path", paths), key=lambda entry: (entry.created, entry.path))
    before = change.contents(fork, [brain.shown(path) for path in paths if _is_note(path)])
    old = {
        path: Note(path, before[shown]) for path in paths if (shown := brain.shown(path)) in before
    }
    story = _Story(catalog, present, old)
    checks, known = Freshness(catalog), {entry.path for entry in present} | old.keys()
    concerned = [*present, *catalog.having("key", (each["id"] for each in story.updated))]
    return {
        "base": base,
        "branch": brain.branch() or None,
        "added": story.added,
        "changed": story.changed,
        "updated": story.updated,
        "confirmed": confirmations.made_by(checks, repo, story.new),
        "removed": story.removed,
        "tidied": dict(story.tidied),
        "handoffs": [
            handoffs.describe(brain, handoff)
            for handoff in record_order.latest([e for e in story.new if e.kind == "handoff"])
            if handoff.live
        ],
        "other_files": [
            brain.shown(path)
            for path in paths
            if path not in known and not path.startswith("records/")
        ],
        "uncommitted": uncommitted,
        "attention": attention.needed(
            checks, change, concerned, rivals.after_merging(catalog, base)
        ),
    }


def _default_base(catalog: Catalog, repo: Repo) -> str:
    """The branch that this one forked from. On a trunk, what was last pushed, or else HEAD."""
    owners = HandoffOwners(catalog)
    if owners.branch in owners.trunks:
        return refs.upstream(repo) or "HEAD"
    for name in filter(None, (owners.fact("parent"), *owners.trunks)):
        # A local trunk that is behind would make others' notes look like this branch's.
        fork = refs.merge_base(repo, repo.head(), refs.tips(repo, name))
        for ref in (name, *refs.remote_names(repo, name)):
            tip = repo.commit_id(ref)
            if tip and refs.merge_base(repo, repo.head(), [tip]) == fork:
                return ref
    return refs.upstream(repo) or "HEAD"


def _is_note(path: str) -> bool:
    return path.lower().endswith(".md") and not path.startswith(("raw/", ".", "CLAUDE.md"))


class _Story:
    """Sorts the notes that differ: `present` as they are, and `old` as they were, by path."""

    def __init__(self, catalog: Catalog, present: list[Entry], old: dict[str, Note]) -> None:
        self.catalog, self.brain = catalog, catalog.brain
        self.added: list[Added] = []
        self.changed: list[Changed] = []
        gone = {p: was for p, was in old.items() if p not in {entry.path for entry in present}}
        kept = [entry for entry in present if not versions.is_stand_in(entry)]
        moves = {e.path: p for e in kept for p in e.get_list("moved_from") if p in gone}
        self.new = [entry for entry in kept if entry.path not in old and entry.path not in moves]
        self._new_keys = {entry.key for entry in self.new}
        self._amended = {key for entry in self.new for key in entry.get_list(versions.AMENDS)}
        for entry in kept:
            was = gone.pop(moves[entry.path]) if entry.path in moves else old.get(entry.path)
            if was:
                self._change(entry, was, None)
            elif entry.kind != "update" and entry.key not in self._amended:
                self._add(entry)
        self.updated = self._updates()
        self.tidied = Counter(was.kind for was in gone.values() if was.kind in _BOOKKEEPING)
        self.removed: list[Removed] = [
            {"path": self.brain.shown(path), "type": was.kind, "title": was.title_and_summary()[0]}
            for path, was in gone.items()
            if was.kind not in _BOOKKEEPING
        ]

    def _change(self, entry: Entry, was: Note, amends: str | None) -> None:
        before, after = _as_read(was), _as_read(note.load(self.brain, entry.path))
        lines = list(difflib.unified_diff(before, after, lineterm="", n=1))[2:]
        if not amends and was.path != entry.path:
            lines.insert(0, f"Moved from {self.brain.shown(was.path)}")
        if lines or amends:
            diff = "\n".join(lines)
            mention = results.mention(self.brain, entry)
            self.changed.append({**mention, "amends": amends, "diff": diff})

    def _add(self, entry: Entry) -> None:
        known = {v.key: v for v in versions.earlier(self.catalog, entry)}
        landed = [k for k in entry.get_list(versions.AMENDS) if k in known.keys() - self._new_keys]
        if landed:
            self._change(entry, note.load(self.brain, known[landed[-1]].path), landed[-1])
        elif entry.kind != "handoff":
            cited = [Citation.read(text, self.brain.root) for text in entry.get_list("cites")]
            self.added.append(
                {
                    **results.mention(self.brain, entry),
                    "author": entry.get("author"),
                    "text": note.load(self.brain, entry.path).body.strip(),
                    "cites": [citation.written for citation in cited],
                    "about": entry.get_list(ABOUT_KEY),
                    "quotes": [text for each in cited for text in quotes.stored_in(each.stamps)],
                    "forbid": entry.get_list(RULES_KEY),
                    "rules": {
                        k.name: texts for k in RULE_KEYS if (texts := entry.get_list(k.name))
                    },
                    "replaces": [
                        results.mention(self.brain, other)
                        for other in self.catalog.notes(named_by(entry.n, "supersedes"), "oldest")
                        if other.key not in known and not versions.is_stand_in(other)
                    ],
                }
            )

    def _updates(self) -> list[Updated]:
        """Older notes that the branch gave a status, and any for which it gave a reason."""
        found: dict[str, Updated] = {}
        for record in self.new:
            if not (record.get("updates") or record.get("closes")):
                continue
            reason = record.summary if record.kind == "update" else ""
            for target in self.catalog.notes(named_by(record.n, "updates", "closes"), "oldest"):
                is_told = target.key in self._amended or (
                    target.key in self._new_keys and not reason
                )
                if not (is_told or versions.is_stand_in(target)):
                    found[target.key] = {**results.mention(self.brain, target), "reason": reason}
        return list(found.values())


def _as_read(version: Note) -> list[str]:
    """A note's lines, with its header cut down to what a reader would compare."""
    worked_out = (
        _WORKED_OUT if version.is_record else {"cites", "after", "was", "moved_from", "spared"}
    )
    shown = [key for key in version.fields if key.lower() not in worked_out]
    header = [f"{key.lower()}: {', '.join(version.get_list(key))}" for key in shown]
    cited = map(Citation.read, version.get_list("cites"))
    places = [" ".join((c.written, *(f"`{q}`" for q in quotes.stored_in(c.stamps)))) for c in cited]
    body = redact_within(version.body, 0, len(version.body))  # A diff may show part of a key.
    return [*sorted(header), *(f"cites: {place}" for place in places), *body.splitlines()]
