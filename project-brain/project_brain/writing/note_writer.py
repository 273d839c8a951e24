"""The one way that notes reach the disk: redacted, locked, atomic and inside the brain."""

from __future__ import annotations

import os

from project_brain.base import files, secrets
from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import fold, plural
from project_brain.git import changes
from project_brain.git.repo import optional
from project_brain.notes import batch_journal, names, scan
from project_brain.writing import safety_copies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain
    from project_brain.writing.receipt import Details, Outcome, Receipt, Written

# They stand for the writer's own words in the commands that we suggest.
_PLACEHOLDERS = ("TITLE", "WHY", "SUMMARY", "TEXT", "WHAT CHANGED")


class Writer:
    """One call's writes. It gathers what the reply must mention: redactions and warnings."""

    def __init__(self, catalog: Catalog, agent: str = "") -> None:
        self.catalog = catalog
        self.brain = catalog.brain
        self.agent = agent
        self.redacted: list[str] = []
        self.warnings: list[str] = []

    def clean(self, value: Any, is_copied: bool = False) -> Any:
        """The value with every credential in it redacted. One that is in doubt is refused.

        In text that `is_copied` from a document or a note, which the caller cannot just reword,
        that one is redacted too. A placeholder that was never filled in is refused.
        """
        for typed in () if is_copied else value if isinstance(value, list) else [value]:
            if typed in _PLACEHOLDERS:
                raise WrongCall(
                    "placeholder",
                    f"{typed} is a placeholder, so nothing was written. Put your own words in its "
                    "place, or put it in backticks if you mean that very word.",
                )
        redactor = secrets.Redactor(refuses_doubts=not is_copied)
        cleaned = redactor.clean(value)
        self.redacted += redactor.kinds
        return cleaned

    def create(self, contents: dict[str, bytes]) -> None:
        """Write new files, all or none. Nothing is ever replaced."""
        notes = [path for path in contents if not path.startswith("raw/")]
        for path in notes:
            _check_size(contents[path])
        if self.catalog.count() + len(notes) > scan.MAX_NOTES:
            raise Refused(
                "too-many", f"A brain holds {scan.MAX_NOTES:,} notes. Archive some first."
            )
        with self.brain.lock():
            for path in contents:
                check_name_is_free(self.brain, path)
            batch_journal.write_new(self.brain, contents)
        self._keep_copies([path for path in contents if path.startswith("raw/")], contents)
        self.finish(notes)

    def replace(self, path: str, data: bytes) -> None:
        """Replace a file. The caller holds the brain's lock, and calls `finish` after it."""
        _check_size(data)
        safety_copies.before_replace(self.brain, path, data)
        files.write_atomic(self.brain.file(path), data, staging=self.brain.cache)

    def finish(self, paths: list[str]) -> None:
        """Follow up on notes that were written, moved or removed."""
        self._keep_copies(paths)
        self.catalog.absorb(paths)
        safety_copies.sweep_if_head_moved(self.brain)
        if self.brain.repo and paths:
            shown = [self.brain.shown(path) for path in paths[:20]]
            ignored = {}
            with optional(self.brain.repo, "whether git ignores the note"):
                ignored = changes.ignoring_rules(self.brain.repo, shown)
            for path, rule in ignored.items():
                self.warnings.append(
                    f"Git ignores {path} ({rule}), so it will not be shared and `git clean` may "
                    "delete it. Change that rule."
                )

    def _keep_copies(self, paths: list[str], created: dict[str, bytes] | None = None) -> None:
        try:
            safety_copies.set_aside(self.brain, created or {})
            safety_copies.keep(self.brain, paths)
        except OSError as error:
            self.warnings.append(
                f"No safety copy could be kept in {safety_copies.folder(self.brain)} ({error.strerror}). "
                "Commit the note soon."
            )

    def receipt(self, written: Written, facts: Details) -> Receipt:
        return {**written, **facts, **self.outcome()}

    def outcome(self) -> Outcome:
        warnings = list(self.warnings)
        if self.redacted:
            kinds = ", ".join(dict.fromkeys(self.redacted))
            warnings.append(
                f"Redacted {plural(len(self.redacted), 'credential')} ({kinds}). To keep a value "
                f"that is none, send the text again and {secrets.HOW_TO_INSIST}."
            )
        root, branch = self.brain.root, self.brain.branch() or None
        return {"root": root, "branch": branch, "redacted": self.redacted, "warnings": warnings}


def _check_size(data: bytes) -> None:
    if len(data) > scan.MAX_NOTE_BYTES:
        raise Refused(
            "too-large",
            f"A note holds up to 2 MB, and this one would be {len(data):,} bytes. "
            "Keep the document in raw/ with `add source --raw FILE`, and summarise it.",
        )


def check_name_is_free(brain: Brain, path: str, moving: str = "") -> None:
    """Refuse a name that is taken, would collide on another system, or cannot exist there."""
    brain.file(path)
    problem = names.portability_problem(path)
    if problem:
        raise Refused("bad-name", f"{problem}. Choose another name.")
    if path.startswith("records/") and not os.path.lexists(brain.file(path)):
        return  # Its random id rules out a collision, and its folder may be huge.
    parent = ""
    for part in path.split("/"):
        folder = os.path.join(brain.folder, parent)
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            clashes = fold(name) == fold(part) and (name != part or parent + part == path)
            if clashes and parent + name != moving:
                raise Refused(
                    "exists",
                    f"{brain.shown(parent + name)} already exists. "
                    "Change it with `read` and `edit`, or choose another name.",
                )
        parent += part + "/"
