"""The code that a note's citations cover today, which is where its `--forbid` rules apply."""

from __future__ import annotations

import os
import posixpath
from collections import Counter

from project_brain.base import deadline
from project_brain.citations import forbidden_uses
from project_brain.citations.citation import Citation
from project_brain.citations.languages import language_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from project_brain.citations.checker import Checker
    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.forbidden_uses import Use
    from project_brain.recall.change import Change

_PROSE = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".adoc")


def _in_scope(scope: Citation, path: str) -> bool:
    """Prose speaks of forbidden code as a comment does, so only a glob that names it takes it in."""
    ending = os.path.splitext(path)[1].lower()
    is_wanted = ending not in _PROSE or ending[1:] in scope.path.rpartition("/")[2].lower()
    return is_wanted and scope.covers(path)


def _differing_folders(old: str, new: str) -> tuple[str, str]:
    """The two paths without the ending that they share. Each keeps a folder, if it has one."""
    one, other = old.split("/")[:-1], new.split("/")[:-1]
    while one[1:] and other[1:] and one[-1] == other[-1]:
        del one[-1], other[-1]
    return "/".join(one or ".") + "/", "/".join(other or ".") + "/"


class Reach:
    def __init__(self, checker: Checker, citations: Sequence[Citation]) -> None:
        self.checker = checker
        self.citations = citations
        self._scopes: list[Citation] | None = None
        self._excerpts: list[Excerpt] | None = None
        self._listed: set[str] | None = None
        self._uses: dict[tuple[str, str], list[Use] | None] = {}

    def each(self) -> list[Reach]:
        return [Reach(self.checker, [citation]) for citation in self.citations]

    @property
    def scopes(self) -> list[Citation]:
        """The cited folders and globs, followed to where they are now."""
        if self._scopes is None:
            cited = (citation for citation in self.citations if citation.is_scope)
            self._scopes = [
                Citation(self.checker.check(c).now or c.path, is_scope=True) for c in cited
            ]
        return self._scopes

    def lost(self) -> list[Citation]:
        """The citations that cover no code any more."""
        gone = (c for c in self.citations if self.checker.check(c).state == "gone")
        return [citation for citation in gone if citation.is_scope or not self._follow(citation)]

    def folders_that_left(self, change: Change) -> list[tuple[str, str]]:
        """The old and the new name of each folder most of whose code has moved out of its scopes."""

        def is_covered(path: str) -> bool:
            return bool(language_of(path)) and any(_in_scope(scope, path) for scope in self.scopes)

        if not any(map(is_covered, change.files)):
            return []
        moves = Counter(
            _differing_folders(old, new)
            for old, new in change.renames.items()
            if is_covered(old) and not is_covered(new) and new.endswith(posixpath.basename(old))
        )
        staying = [p for p in self.checker.paths() if p not in change.renames] if moves else []
        return sorted(
            (old, new)
            for (old, new), count in moves.items()
            if count > max(1, sum(path.startswith(old) and is_covered(path) for path in staying))
        )

    @property
    def excerpts(self) -> list[Excerpt]:
        """The cited files, declarations and ranges, followed to where they are now."""
        if self._excerpts is None:
            found = (self._follow(c) for c in self.citations if not c.is_scope)
            self._excerpts = list(filter(None, found))
        return self._excerpts

    def _follow(self, citation: Citation) -> Excerpt | None:
        verdict = self.checker.check(citation)
        found = verdict.found
        if verdict.state == "gone":  # A guess is good enough only where the uses were recorded.
            return found if found and found.source.path == citation.path else None
        return found or self.checker.excerpt(citation)

    def _is_scoped(self, path: str) -> bool:
        if not any(_in_scope(scope, path) for scope in self.scopes):
            return False
        if self._listed is None:
            self._listed = set(self.checker.paths())
        return path in self._listed  # What git ignores is not the project's code.

    def holds(self, use: Use) -> bool:
        return self._is_scoped(use.path) or any(
            first <= use.line <= last
            for excerpt in self.excerpts
            if excerpt.source.path == use.path
            for first, last in excerpt.line_ranges()
        )

    def files(self) -> list[str]:
        listed = self.checker.paths() if self.scopes else []
        scoped = [path for path in listed if any(_in_scope(s, path) for s in self.scopes)]
        return list(dict.fromkeys([*scoped, *(excerpt.source.path for excerpt in self.excerpts)]))

    def uses_at(self, path: str, forbid: str) -> list[Use] | None:
        """Every use in the file, cited or not. None if there is no such file."""
        if (path, forbid) not in self._uses:
            source = self.checker.tree.read_if_possible(path)
            self._uses[path, forbid] = forbidden_uses.uses_in(source, forbid) if source else None
        return self._uses[path, forbid]

    def using(self, forbid: str, paths: Collection[str] | None = None) -> list[str]:
        """The files within reach that have a use: of these, or of all."""
        word = forbidden_uses.key_word(forbid)
        needle = word.encode() if word.isascii() else b""
        has_excerpts = not all(citation.is_scope for citation in self.citations)
        found = []
        for path in self.files() if paths is None else paths:
            deadline.require()
            # Cheapest first: most edits need neither a lexer nor git.
            if (
                (forbidden_uses.ignores_case(path) or self.checker.tree.may_hold(path, needle))
                and (has_excerpts or any(_in_scope(scope, path) for scope in self.scopes))
                and not os.path.islink(os.path.join(self.checker.root, path))
                and self.uses_at(path, forbid)
                and (self._is_scoped(path) or any(e.source.path == path for e in self.excerpts))
            ):
                found.append(path)
        return found

    def new_uses(self, forbid: str, spared: list[Use], paths: Collection[str] | None) -> list[Use]:
        def among(files: list[str]) -> list[Use]:
            return forbidden_uses.unspared(
                files,
                spared,
                lambda path: self.uses_at(path, forbid),
                lambda path: os.path.lexists(os.path.join(self.checker.root, path)),
            )

        files = self.using(forbid, paths)
        if files and any(use.path.startswith("?") for use in spared):
            names = {forbidden_uses.hidden(path): path for path in self.checker.paths()}
            for use in spared:
                use.path = names.get(use.path, use.path)
        new = among(files)
        known = {use.path for use in (*spared, *new)}
        if paths is not None and not known.issuperset(files):
            # It passed for a renamed file, but a copy must not claim the same spared use again.
            new = among(sorted(self.using(forbid), key=paths.__contains__))
        return [use for use in new if (paths is None or use.path in paths) and self.holds(use)]
