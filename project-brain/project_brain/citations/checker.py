"""Pin and check citations against one working tree. Files are read once, and never written."""

from __future__ import annotations

import os

from project_brain import files
from project_brain.citations.verdict import Change, Verdict
from project_brain.errors import Refused, did_you_mean
from project_brain.git import changes, history
from project_brain.reference import Citation, typed
from project_brain.text import decode, digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.git.repo import Repo


class Checker:
    """`overlay` gives texts to use in place of what is on disk at those paths."""

    def __init__(self, root: str, repo: Repo | None, overlay: dict[str, str] | None = None) -> None:
        self.overlay = overlay or {}
        self.root = root
        self.repo = repo
        self._paths: list[str] | None = None

    def paths(self) -> list[str]:
        """The project's files."""
        if self._paths is None:
            self._paths = changes.project_files(self.repo) if self.repo else self._walk()
        return self._paths

    def _walk(self) -> list[str]:
        found = []
        for folder, subfolders, names in os.walk(self.root):
            subfolders[:] = [name for name in subfolders if name[0] != "."]
            found += [files.relative(os.path.join(folder, name), self.root) for name in names]
        return found

    def pin(self, written: str) -> Citation:
        """Stamp what a person typed, relative to the root. Refused if it does not exist."""
        citation = typed(written, self.root)
        verdict = self.check(citation)
        if verdict.state is None:
            return citation
        if verdict.current is None:
            files.confine(self.root, citation.path)
            hint = did_you_mean(citation.path, self.paths())
            raise Refused("no-such-code", f"Cannot cite {written!r}: it was not found.{hint}")
        return verdict.current

    def check(self, citation: Citation) -> Verdict:
        if citation.is_scope:
            return Verdict(None if any(map(citation.covers, self.paths())) else "gone")
        try:
            data = files.read_if_present(files.confine(self.root, citation.path))
        except (OSError, Refused):
            return Verdict("unchecked")
        if citation.path in self.overlay:
            data = self.overlay[citation.path].encode("utf-8", "replace")
        if data is None:
            return Verdict("gone")
        stamp = digest_text(decode(data))
        current = Citation(citation.path, citation.symbol, citation.lines, stamps={"text": stamp})
        if "text" not in citation.stamps:
            return Verdict("unchecked", current)
        return Verdict("fresh" if citation.stamps["text"] == stamp else "changed", current)

    def change(self, citation: Citation, verdict: Verdict, commit_hint: str) -> Change | None:
        """The cited code's diff, when git still has the text that was pinned."""
        from difflib import unified_diff

        old = history.content_at(self.repo, commit_hint, citation.path) if self.repo else None
        if old is None or digest_text(decode(old)) != citation.stamps.get("text"):
            return None
        new = files.read_bytes(os.path.join(self.root, citation.path)) if verdict.current else b""
        lines = unified_diff(decode(old).split("\n"), decode(new).split("\n"), n=1, lineterm="")
        return Change("\n".join(list(lines)[2:]), None)
