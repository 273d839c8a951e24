"""Find in git the code that a citation pinned. The search is bounded, and hooks never make it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from project_brain.base import deadline
from project_brain.citations import hints, locating
from project_brain.citations.citation import Citation
from project_brain.citations.excerpt import Excerpt
from project_brain.citations.languages import SQL_WITHOUT_CONSTRAINTS, language_of
from project_brain.citations.source_file import SourceFile, WorkingTree
from project_brain.git import file_versions, history, objects
from project_brain.git.file_versions import Revision
from project_brain.git.repo import Repo

_MOST_COMMITS = 200
_MOST_TOGETHER = 50
_MOST_READ = 20_000_000  # Bytes, for one listing.
_MOST_LEXED = 400_000  # Characters, for one question; but always a few versions.
_LEAST_LEXED = 3
_PLAIN_SPEED = 10  # How much faster it is to find lines in a text that has no grammar.


class LexingBudget:
    """How many versions one question may still lex. Those that are lexed already are free."""

    def __init__(self, past: FileHistory, characters: int) -> None:
        self._lexed, self._count, self._left = past.lexed, 0, characters

    def covers(self, source: SourceFile) -> bool:
        if source not in self._lexed:
            cost = len(source.text) // (1 if language_of(source.path) else _PLAIN_SPEED)
            if self._count >= _LEAST_LEXED and cost > self._left:
                return False
            self._lexed.add(source)
            self._count, self._left = self._count + 1, self._left - cost
        return True


class FileHistory:
    """A repository's earlier versions of files, each fetched and lexed once.

    A version that `tree` holds too is the tree's own, which a check has lexed already.
    """

    def __init__(self, repo: Repo, tree: WorkingTree | None = None) -> None:
        self.repo = repo
        self._tree = tree
        self._at: dict[tuple[str, str], SourceFile | None] = {}
        self._by_content: dict[tuple[str, bytes], SourceFile] = {}
        self._blobs: dict[tuple[str, str], SourceFile] = {}
        self._logs: dict[tuple[str, ...], list[Revision]] = {}
        self.lexed: set[SourceFile] = set()
        self._expected: dict[tuple[str, ...], set[str]] = {}
        self._shared_logs: dict[tuple[str, ...], list[Revision]] = {}

    def expect(self, hint: str, paths: Iterable[str]) -> None:
        """Announce files that were pinned at one commit, so that they share one walk of history."""
        self._expected.setdefault((f"{hint}..HEAD",), set()).update(paths)

    def _listed(self, paths: Sequence[str], span: tuple[str, ...]) -> list[Revision]:
        together = self._expected.get(span, set())
        if together > set(paths) and len(together) <= _MOST_TOGETHER:
            most = _MOST_COMMITS * 10
            if span not in self._shared_logs:
                shared = file_versions.revisions(self.repo, sorted(together), most, *span)
                self._shared_logs[span] = shared
            if len(self._shared_logs[span]) < most:
                parts = (revision.within(paths) for revision in self._shared_logs[span])
                return [part for part in parts if part.before or part.after][:_MOST_COMMITS]
        return file_versions.revisions(self.repo, paths, _MOST_COMMITS, *span)

    def pinned(self, citation: Citation, hint: str, in_same_file: bool = False) -> Excerpt | None:
        """The code as it was pinned. `hint` was HEAD then, but need not hold it.

        With `in_same_file`, all that is around it must be as it was too.
        """
        in_same_file = in_same_file or SQL_WITHOUT_CONSTRAINTS in citation.stamps
        path, budget = citation.path, LexingBudget(self, _MOST_LEXED)
        since = [hint] if hint.isalnum() else []
        likely = (self.version(commit, path) for commit in (*since, "HEAD", history.STAGED))
        for source in filter(None, likely):
            found = _among([source], citation, budget, in_same_file)
            if found:
                return found
        if deadline.is_set():
            return None
        spans = [*((f"{hint}..HEAD",) for _ in since), ("HEAD",), ("--all", "--reflog")]
        for span in spans:
            log = self.revisions([path], *span, *(["--full-history"] if "--all" in span else []))
            # What was uncommitted when it was cited is likeliest to be in the next commit.
            log = log[::-1] if ".." in span[0] else log
            sources = (self.blob(path, revision.after.get(path, "")) for revision in log)
            found = _among(filter(None, sources), citation, budget, in_same_file)
            if found:
                return found
        return None

    def _source(self, path: str, data: bytes) -> SourceFile:
        if (path, data) not in self._by_content:
            source = SourceFile(path, data)
            present = self._tree.read_if_possible(path) if self._tree else None
            if present and present.size == source.size and present.stamp == source.stamp:
                source = present
            self._by_content[path, data] = source
        return self._by_content[path, data]

    def version(self, commit: str, path: str) -> SourceFile | None:
        """The file as that commit has it."""
        if (commit, path) not in self._at:
            data = history.content_at(self.repo, commit, path)
            self._at[commit, path] = None if data is None else self._source(path, data)
        return self._at[commit, path]

    def revisions(self, paths: Sequence[str], *span: str) -> list[Revision]:
        """The latest commits to these files, as many as can be read in little time."""
        key = (*span, "--", *paths)
        if key not in self._logs:
            log = self._listed(paths, span)
            self._read(log[:1])
            sides = [side for revision in log[:1] for side in (revision.before, revision.after)]
            known = filter(None, (self.blob(*item) for side in sides for item in side.items()))
            size = max((source.size for source in known), default=0)
            self._logs[key] = log[: 1 + _MOST_READ // (size + 1)]
            self._read(self._logs[key])
        return self._logs[key]

    def _read(self, log: list[Revision]) -> None:
        named = {item for each in log for item in (*each.before.items(), *each.after.items())}
        wanted = sorted(named - self._blobs.keys())
        contents = objects.blobs(self.repo, [blob for _, blob in wanted])
        for path, blob in wanted:
            if blob in contents:
                self._blobs[path, blob] = self._source(path, contents[blob])

    def blob(self, path: str, blob: str) -> SourceFile | None:
        """A version that `revisions` named."""
        return self._blobs.get((path, blob))


def _among(
    sources: Iterable[SourceFile], citation: Citation, budget: LexingBudget, in_same_file: bool
) -> Excerpt | None:
    """The pinned code in the first source that has it. The very file that was pinned goes first."""
    stamps, words = citation.stamps, hints.numbers_in(citation.stamps.get("words", ""))

    def is_another(source: SourceFile) -> bool:
        return stamps.get("file") != source.seal(citation) and stamps.get("text") != source.stamp

    for source in sorted(dict.fromkeys(sources), key=is_another):
        if in_same_file and is_another(source):
            break
        if not is_another(source) or (words <= source.word_marks and budget.covers(source)):
            found, is_same = locating.locate(source, citation)
            if is_same:
                return found
    return None
