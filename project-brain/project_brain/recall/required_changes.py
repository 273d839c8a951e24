"""Find the `--requires` rules that a change leaves unmet: this code changed, and that did not."""

from __future__ import annotations

from project_brain.base.text import one_line, some
from project_brain.index import queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.change import Change
    from project_brain.recall.freshness import Freshness
    from project_brain.recall.rule_trigger import TriggerEdit

    class Unmet(TypedDict):
        """`changed` are the files that triggered the rule, and `requires` is as the note has it."""

        id: str
        title: str
        changed: list[str]
        requires: list[str]


REQUIRES_KEY = "requires"
EXCUSE = "requires @ "  # How a drift's `spared` entry for one edit starts.


def unmet(catalog: Catalog, base: str = "", paths: Collection[str] | None = None) -> list[Unmet]:
    """The rules left unmet since `base`, or else HEAD. With `paths`, only those files count.

    In a brain that has no such rule it costs one indexed query.
    """
    brain = catalog.brain
    if brain.repo is None or not queries.rules_in_force(catalog, REQUIRES_KEY):
        return []
    from project_brain.recall.change import Change, since
    from project_brain.recall.freshness import Freshness

    change = since(brain, base, paths) if base else Change(brain, brain.repo.head(), paths=paths)
    return unmet_by(Freshness(catalog), change)


def unmet_by(checks: Freshness, change: Change, among: Sequence[Entry] = ()) -> list[Unmet]:
    """The same for any change: of the rules of `among`, or of every note."""
    if not change.files:
        return []
    wanted = {entry.key for entry in among}
    return [
        {"id": e.key, "title": e.title, "changed": changed, "requires": e.get_list(REQUIRES_KEY)}
        for e in queries.rules_in_force(checks.catalog, REQUIRES_KEY)
        if (e.key in wanted or not wanted) and (changed := sorted(unexcused(checks, e, change)))
    ]


def unexcused(checks: Freshness, entry: Entry, change: Change) -> dict[str, TriggerEdit]:
    """The edits that call for what the rule requires. None if that changed too, or drifts excuse them."""
    from project_brain.recall import forbidden
    from project_brain.recall.rule_trigger import Trigger

    reach = forbidden.reach_of(checks, entry, with_about=True)
    trigger = Trigger(checks.checker, reach.citations, entry.get_list(REQUIRES_KEY))
    edits = {} if trigger.is_met(change) else trigger.edits(change)
    for drift in forbidden.open_drifts(checks.catalog, entry):
        edits = {path: edit for path, edit in edits.items() if not _excuses(drift, edit, change)}
    return edits


def _excuses(drift: Entry, edit: TriggerEdit, change: Change) -> bool:
    """A drift excuses the change that it comes with, and of that only the edits that it recorded.

    One mark is enough then, since a merge alters the code and a longer span alters the difference.
    """
    recorded = [text for text in drift.get_list("spared") if text.startswith(EXCUSE)]
    same = set(edit.stamps()).intersection(" ".join(recorded).split())
    is_new = not change.contents(change.old, [change.brain.shown(drift.path)])
    return len(same) == 2 or (is_new and bool(same or not recorded))


def sentence(rule: Unmet) -> str:
    changed = some([one_line(path, 150) for path in rule["changed"]])
    required = " or ".join(one_line(path, 150) for path in rule["requires"][:5])
    return f"{changed} changed, so {required} must change too"


def remedy(rule: Unmet) -> str:
    from shlex import quote

    return f"add drift WHY --set violates={quote(rule['id'])}"
