"""What a reset would delete. Making the plan changes nothing, and opens no index."""

from __future__ import annotations

import os
from contextlib import suppress

from project_brain.base.errors import Missing, WrongCall
from project_brain.codemap import graphify_graph
from project_brain.git import changes
from project_brain.health.reset.tree import FolderTree
from project_brain.integrations.mempalace.client import (
    PROBE_WING,
    Drawer,
    NoPalace,
    Palace,
    check_wing,
)
from project_brain.integrations.mempalace.mined_record import MinedRecord
from project_brain.notes import brain as brains
from project_brain.notes import scan
from project_brain.notes.brain import FOLDER, Brain

CACHE = f"{FOLDER}/cache/"
_GENERATED = (f"{FOLDER}/{scan.BRIEF_FILE}", f"{FOLDER}/log/git-hooks.md")


class ResetPlan:
    """`drawers` stays None until MemPalace has been asked, and when it could not be."""

    def __init__(self, root: str, *, local: bool, mempalace: bool, wing: str | None) -> None:
        if not local and not mempalace:
            raise WrongCall("bad-argument", "Give --local-only or --mempalace-only, not both.")
        if wing is not None and not mempalace:
            raise WrongCall("bad-argument", "--local-only keeps every wing. Leave out --wing.")
        if not os.path.isdir(root):
            raise Missing("no-folder", f"{root} is not a folder. Check the path.")
        self.brain = Brain(os.path.realpath(root))
        self.ledger = MinedRecord(self.brain)
        self.clears_mempalace = mempalace
        named = wing if wing is not None else self.ledger.wing or None
        self.wing = check_wing(named) if mempalace and named is not None else ""
        self.drawers: list[Drawer] | None = None
        self.is_counted_whole = True
        has_brain = brains.is_brain(self.brain.folder)
        # A wing outlives a local reset; but with --wing alone, a wrong folder must not pass.
        if not has_brain and not (self.wing and (not local or self.wing == self.ledger.wing)):
            raise _no_brain(self.brain.root)
        if not local and not self.wing:
            raise Missing(
                "no-wing", "This clone has mined into no wing. Name one with --wing NAME."
            )
        names = (graphify_graph.OUT, FOLDER) if local and has_brain else ()
        self.trees = [FolderTree(self.brain.root, name) for name in names if self._is_folder(name)]

    def _is_folder(self, name: str) -> bool:
        path = os.path.join(self.brain.root, name)
        return os.path.isdir(path) or os.path.islink(path)

    def list_drawers(self, palace: Palace) -> None:
        """With no wing to clear, this still proves that the bridge works."""
        if self.wing:
            self.drawers, self.is_counted_whole = palace.listing(self.wing)
            return
        with suppress(NoPalace):  # That is MemPalace answering.
            palace.rooms(PROBE_WING)
        self.drawers = []

    def describe_wing(self) -> dict[str, object]:
        """`foreign_drawers` are those that somebody else filed there, such as an agent's diary."""
        drawers, known = self.drawers, self.ledger.digests
        return {
            "wing": self.wing or None,
            "drawers": None if drawers is None else len(drawers),
            "drawers_at_least": not self.is_counted_whole,
            "foreign_drawers": sum(not d.digest and d.id not in known for d in drawers or ()),
        }

    def describe_files(self) -> dict[str, object]:
        trees = sorted(self.trees, key=lambda tree: tree.name)
        return {
            "paths": [tree.name for tree in trees],
            "sizes": {
                t.name: {"files": len(t.sizes), "bytes": sum(t.sizes.values()), "link": t.is_link}
                for t in trees
            },
            "unrecoverable": [path for tree in trees for path in self._unrecoverable(tree)],
            "repositories": sorted(
                folder for tree in trees for folder in tree.folders if folder.endswith(".git")
            ),
        }

    def _unrecoverable(self, tree: FolderTree) -> list[str]:
        """The files that git cannot bring back, less those that we would make again."""
        repo = self.brain.repo
        safe = changes.recoverable(repo, tree.name) if repo else set()
        for path in _GENERATED:
            file = os.path.join(self.brain.root, path)
            if path in tree.sizes and os.path.isfile(file) and scan.is_generated(file):
                safe |= {path, path.rpartition("/")[0] + "/.gitignore"}
        return sorted(p for p in tree.sizes if p not in safe and not p.startswith(CACHE))


def _no_brain(root: str) -> Missing:
    above = brains.find(root)
    remedy = (
        f"Reset never looks upwards; if you mean the brain in {above.root}, give that folder."
        if above
        else "Give the project's folder."
    )
    return Missing("no-brain", f"There is no brain in {root}, so nothing was deleted. {remedy}")
