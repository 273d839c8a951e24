"""Pin and check citations against one working tree. Files are read once, and never written.

A citation of an untouched file is settled here. Lexing and searching are imported only if needed.
"""

from __future__ import annotations

import os
from functools import cached_property

from project_brain.base import files
from project_brain.base.deadline import OutOfTime
from project_brain.base.errors import Refused, WrongCall, did_you_mean
from project_brain.citations.citation import Citation, typed
from project_brain.citations.source_file import SourceFile, WorkingTree
from project_brain.citations.verdict import Verdict
from project_brain.git.repo import optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.moves import Searcher
    from project_brain.citations.past_versions import FileHistory
    from project_brain.citations.verdict import State
    from project_brain.git.repo import Repo

    PinnedCode = Callable[[], "Excerpt | None"]

WHERE_CODE_IS = "where some cited code is"
# What often stays in a folder whose code has moved: a pointer, a shim or a placeholder.
_LEFT_BEHIND = ("README", "__init__.py", ".git", ".keep", ".DS_Store", "Thumbs.db")
_FORMS = "Write FILE#Name, FILE:10-40, FILE or FOLDER/."


class Checker:
    """`overlay` gives texts to use in place of what is on disk at those paths."""

    def __init__(self, root: str, repo: Repo | None, overlay: dict[str, str] | None = None) -> None:
        self.root = root
        self.repo = repo
        self.tree = WorkingTree(root, repo, overlay or {})
        self._scopes: dict[tuple[str, tuple[str, ...]], bool] = {}
        self._moved_scopes: dict[str, Citation | None] = {}

    def paths(self) -> list[str]:
        """The project's files."""
        return self.tree.paths()

    def pin(self, written: str) -> Citation:
        """Stamp what a person typed, relative to the root. Refused if it does not exist."""
        from project_brain.citations import typed_citation

        if not written.strip():
            raise WrongCall("empty-citation", f"A citation is empty. {_FORMS}")
        citation = typed(written, self.root)
        files.confine(self.root, citation.path)
        if citation.is_scope and self._is_in_use(citation):
            return citation
        try:
            source = None if citation.is_scope else self.tree.read(citation.path)
        except OSError as error:
            reason = f"the file cannot be read ({error.strerror}). Check its name and permissions."
            raise typed_citation.not_found(citation, reason) from None
        if source is None:
            raise typed_citation.not_found(citation, self._nothing_there(citation))
        return self._pin(typed_citation.resolve(source, citation))

    def _nothing_there(self, citation: Citation) -> str:
        if citation.is_scope:
            folders = {path.rpartition("/")[0] + "/" for path in self.paths()}
            hint = did_you_mean(citation.path, folders - {citation.path})
            return f"it matches no file of the project.{hint}"
        file = citation.path.replace("#", ":").partition(":")[0]
        if file != citation.path and self.tree.read_if_possible(file):
            return f"{file} exists, but what follows it is not understood. {_FORMS}"
        name = "/" + citation.path.rpartition("/")[2]
        others = [path for path in self.paths() if path != citation.path]
        namesakes = ", ".join([path for path in others if ("/" + path).endswith(name)][:3])
        hint = f" Did you mean: {namesakes}?" if namesakes else did_you_mean(citation.path, others)
        return f"the file was not found.{hint}"

    def _pin(self, found: Excerpt) -> Citation:
        pinned = found.stamped()
        if pinned.symbol or pinned.lines:
            pinned.stamps["file"] = found.source.seal(pinned)
        twins = self.searcher.twins(pinned, found)
        if twins:
            pinned.stamps["twins"] = twins
        return pinned

    def excerpt(self, pin: Citation) -> Excerpt | None:
        """The code of a pin that was just made. None for a scope, and a file that is not text."""
        from project_brain.citations.locating import locate

        source = None if pin.is_scope else self.tree.read_if_possible(pin.path)
        return locate(source, pin)[0] if source and not source.is_opaque else None

    @cached_property
    def searcher(self) -> Searcher:
        from project_brain.citations.moves import Searcher

        return Searcher(self.tree)

    @cached_property
    def past(self) -> FileHistory | None:
        from project_brain.citations.past_versions import FileHistory

        return FileHistory(self.repo, self.tree) if self.repo else None

    def check(
        self,
        citation: Citation,
        pinned: PinnedCode = lambda: None,
        in_place: PinnedCode = lambda: None,
    ) -> Verdict:
        """`unchecked` if git fails or a hook runs out of time on the way.

        `pinned` gives the code as it was, and is asked only about ranges and SQL of 0.2.0.
        `in_place` gives it with its surroundings, for the quotes of 0.2.0.
        """
        with optional(self.repo, WHERE_CODE_IS):
            try:
                return self._check(citation, pinned, in_place)
            except OutOfTime:
                pass  # The verdict itself says so.
        self.tree.misses += 1
        return Verdict("unchecked")

    def is_untouched(self, citation: Citation) -> bool:
        """Whether its whole file is as it was pinned, as most are. That needs no lexer and no git."""
        return _is_untouched(citation, self.tree.read_if_possible(citation.path))

    def _check(self, citation: Citation, pinned: PinnedCode, in_place: PinnedCode) -> Verdict:
        if citation.is_scope:
            is_in_use = self._is_in_use(citation, _LEFT_BEHIND)
            return Verdict(None) if is_in_use else self._emptied(citation)
        try:
            source = self.tree.read(citation.path)
        except (OSError, Refused):
            return Verdict("unchecked")
        stamps = citation.stamps
        if _is_untouched(citation, source):
            return Verdict("fresh", stamp=stamps.get("text"), pin=lambda: citation)
        from project_brain.citations.languages import SCHEMES, SQL_WITHOUT_CONSTRAINTS

        if "text" in stamps or not SCHEMES.isdisjoint(stamps):
            verdict = self._compare(citation, source, pinned)
            if SQL_WITHOUT_CONSTRAINTS in stamps and verdict.state in ("fresh", "moved"):
                old, new = pinned(), verdict.found
                if old is None or new is None or old.code() != new.code():
                    return self._verdict("changed", citation, new)
            if "quote" in stamps and verdict.state in ("fresh", "moved") and verdict.found:
                from project_brain.citations import outer_conditions

                if outer_conditions.have_changed(citation, verdict.found, in_place):
                    return self._verdict("changed", citation, verdict.found)
            return verdict
        return self._unpinned(citation, source)

    def _emptied(self, scope: Citation) -> Verdict:
        from project_brain.citations import moved_folders

        if scope.path not in self._moved_scopes:
            self._moved_scopes[scope.path] = moved_folders.follow(self.tree, scope)
        now = self._moved_scopes[scope.path]
        if now:
            return Verdict("moved", now.written, pin=lambda: now)
        return Verdict(None if self._is_in_use(scope) else "gone")

    def _compare(
        self, citation: Citation, source: SourceFile | None, pinned: PinnedCode
    ) -> Verdict:
        from project_brain.citations.locating import locate
        from project_brain.citations.ranges import OWN_LINES, Lines, rewritten, with_own_lines

        found, is_same = locate(source, citation) if source else (None, False)
        if is_same:
            return self._verdict("fresh", citation, found)
        if source and citation.lines and not source.is_opaque and OWN_LINES not in citation.stamps:
            found = rewritten(source, with_own_lines(citation, pinned()))
        # Other lines fill the place of a range that has left, so it may have moved even so.
        if found is None or (isinstance(found, Lines) and not found.is_edit_of(citation)):
            state, elsewhere = self.searcher.follow(citation, source)
            if found is None and state == "gone":
                from project_brain.citations import renames

                elsewhere = renames.follow(self.searcher, citation, source, elsewhere)
            if found is None or state == "moved":
                return self._verdict(state, citation, elsewhere)
        return self._verdict("changed", citation, found)

    def _unpinned(self, citation: Citation, source: SourceFile | None) -> Verdict:
        from project_brain.citations import typed_citation

        try:
            found = typed_citation.resolve(source, citation) if source else None
        except Refused as refusal:
            return Verdict("gone" if refusal.code == typed_citation.NOT_FOUND else "unchecked")
        return self._verdict("unchecked" if found else "gone", citation, found)

    def _verdict(self, state: State, citation: Citation, found: Excerpt | None) -> Verdict:
        if found is None:
            return Verdict(state)
        now = found.place.written if found.place.written != citation.written else None
        if state == "gone":  # Only a guess: good for a diff, but not to be pinned.
            return Verdict(state, now, found=found)
        return Verdict(state, now, found.stamp, lambda: self._pin(found), found)

    def _is_in_use(self, scope: Citation, ignored: tuple[str, ...] = ()) -> bool:
        """Whether it has a file whose name starts with none of the `ignored`."""
        key = scope.path, ignored
        if key not in self._scopes:
            self._scopes[key] = self.tree.is_in_absent_submodule(scope.path) or any(
                os.path.lexists(os.path.join(self.root, path)) or self.tree.is_left_out(path)
                if scope.covers(path) and not path.rpartition("/")[2].startswith(ignored)
                # Git lists a submodule, but not what is in it.
                else scope.path.startswith(path.rstrip("/") + "/") and self._is_folder(scope.path)
                for path in self.paths()
            )
        return self._scopes[key]

    def _is_folder(self, path: str) -> bool:
        folder = os.path.realpath(os.path.join(self.root, path))
        return files.is_within(os.path.realpath(self.root), folder) and os.path.isdir(folder)


def _is_untouched(citation: Citation, source: SourceFile | None) -> bool:
    stamps = citation.stamps
    return source is not None and (
        stamps.get("file") == source.seal(citation) or stamps.get("text") == source.stamp
    )
