"""Turn the citations that a writer typed into pinned ones."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import did_you_mean
from project_brain.citations.citation import Citation, typed
from project_brain.git import changes
from project_brain.git.repo import optional
from project_brain.index import queries, record_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.checker import Checker
    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain

_EARLIER_NAMED = 10


def from_root(brain: Brain, written: str, cwd: str = "") -> str:
    """A path or citation from the project root, where it was absolute or started at `cwd`."""
    for base in (cwd or brain.root, brain.root) if written.strip() else ():
        path = typed(written, base).path
        file = os.path.join(base, path)
        if os.path.exists(file) or os.path.isabs(path):
            # Links among the parents are resolved as the root's were; the file keeps its name.
            folder, name = os.path.split(os.path.normpath(file))
            file = os.path.join(os.path.realpath(folder), name)
            if not files.is_within(brain.root, file):
                break
            if os.path.isdir(file):
                return files.relative(file, brain.root) + "/"
            return (
                files.relative(file, brain.root) + written.strip().removeprefix("./")[len(path) :]
            )
    return written


def absent(brain: Brain, paths: list[str]) -> list[str]:
    """A warning for each path that does not exist, since a slip would otherwise just find nothing."""
    missing = [path for path in paths if not os.path.lexists(os.path.join(brain.root, path))]
    known = []
    with optional(brain.repo, "files of a similar name"):
        known = changes.project_files(brain.repo) if missing and brain.repo else []
    return [f"There is no file {path}.{did_you_mean(path, known)}" for path in missing[:3]]


def checker_for(brain: Brain) -> Checker:
    from project_brain.citations.checker import Checker

    return Checker(brain.root, brain.repo)


def pin_all(
    checker: Checker, brain: Brain, written: Sequence[str], cwd: str = ""
) -> list[Citation]:
    pinned = (checker.pin(from_root(brain, text, cwd)) for text in written)
    return list({citation.written: citation for citation in pinned}.values())


def unwatched(checker: Checker, brain: Brain, written: Sequence[str], cwd: str) -> list[Citation]:
    """Places for --about: they must exist, and carry no stamps."""
    found = pin_all(checker, brain, written, cwd)
    return [Citation(pin.path, pin.symbol, pin.lines, is_scope=pin.is_scope) for pin in found]


def decisions_on(catalog: Catalog, citations: list[Citation]) -> list[str]:
    """The latest decisions on the same files, which a new decision is written in view of."""
    keys = []
    for path in {citation.path for citation in citations}:
        decisions = queries.decisions_ever_on(catalog, path)
        # Some before the latest too, since a cherry-pick can leave out the links between.
        keys += [
            each.key for each in (*record_order.latest(decisions), *decisions[:_EARLIER_NAMED])
        ]
    return keys
