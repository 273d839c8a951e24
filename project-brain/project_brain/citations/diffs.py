"""What git can add to a verdict: the text that was pinned, and the commit that changed it."""

from __future__ import annotations

from project_brain.citations import locating
from project_brain.citations.source_file import SourceFile
from project_brain.citations.verdict import CodeChange
from project_brain.git import history

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.citation import Citation
    from project_brain.citations.excerpt import Excerpt
    from project_brain.git.history import Commit
    from project_brain.git.repo import Repo

_MOST_LISTED = 1000
_MOST_READ = 100
_MOST_COMPARED = 2000  # Lines: difflib is quadratic at worst.
_STAGED = ":0"


class FileHistory:
    """A repository's earlier versions of files, each fetched and lexed once."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._versions: dict[tuple[str, str], SourceFile | None] = {}
        self._logs: dict[tuple[str, ...], list[Commit]] = {}

    def change(self, citation: Citation, new: Excerpt | None, hint: str) -> CodeChange | None:
        """None if git never had the pinned text. `hint` was HEAD when it was pinned."""
        paths = tuple(dict.fromkeys((citation.path, new.place.path if new else citation.path)))
        old = self._pinned(citation, hint)
        if old is None:
            return None
        return CodeChange(_diff(old, new), self._culprit(citation, paths, new))

    def between(
        self, old: Citation, old_hint: str, new: Citation, new_hint: str, on_disk: SourceFile | None
    ) -> str | None:
        """The diff from one pin's code to a later one's. None if git lacks either."""
        found, is_same = locating.locate(on_disk, new) if on_disk else (None, False)
        before, after = (
            self._pinned(old, old_hint),
            found if is_same else self._pinned(new, new_hint),
        )
        return _diff(before, after) if before and after else None

    def _version(self, commit: str, path: str) -> SourceFile | None:
        if (commit, path) not in self._versions:
            data = history.content_at(self.repo, commit, path)
            self._versions[commit, path] = None if data is None else SourceFile(path, data)
        return self._versions[commit, path]

    def _log(self, paths: tuple[str, ...], *options: str) -> list[Commit]:
        key = (f"-{_MOST_LISTED}", *options, "--", *map(history.literal, paths))
        if key not in self._logs:
            self._logs[key] = history.commits(self.repo, *key)
        return self._logs[key]

    def _at(
        self, commit: str, citation: Citation, paths: tuple[str, ...]
    ) -> tuple[Excerpt | None, bool]:
        source = next(filter(None, (self._version(commit, path) for path in paths)), None)
        return locating.locate(source, citation) if source else (None, False)

    def _pinned(self, citation: Citation, hint: str) -> Excerpt | None:
        """The hint misses for code that was uncommitted when cited, and after a squash."""
        paths = (citation.path,)
        hints = [hint] if hint.isalnum() else []
        for commit in (*hints, "HEAD", _STAGED):
            found, is_same = self._at(commit, citation, paths)
            if is_same:
                return found
        later = self._log(paths, f"{hint}..HEAD")[::-1][:5] if hints else []
        for options in ((), ("--all", "--reflog", "--full-history")):
            for row in (*later, *self._log(paths, *options)[:_MOST_READ]):
                found, is_same = self._at(row["commit"], citation, paths)
                if is_same:
                    return found
        return None

    def _culprit(
        self, citation: Citation, paths: tuple[str, ...], new: Excerpt | None
    ) -> Commit | None:
        """The commit after the last one that had the pinned code. None for an uncommitted change."""
        log = self._log(paths, "--topo-order")

        def is_same(commit: str) -> bool:
            return self._at(commit, citation, paths)[1]

        if not log or is_same("HEAD"):
            return None
        bad = 0
        for good in _probes(len(log)):
            if is_same(log[good]["commit"]):
                while good - bad > 1:
                    middle = (good + bad) // 2
                    good, bad = (middle, bad) if is_same(log[middle]["commit"]) else (good, middle)
                # The log interleaves branches, and one may have left before the code was written.
                suspects = log[bad::-1][:_MOST_READ]
                return next((row for row in suspects if is_same(row["commit"] + "^")), log[bad])
            bad = good
        return self._introducer(log, citation, paths, new)

    def _introducer(
        self,
        log: list[Commit],
        citation: Citation,
        paths: tuple[str, ...],
        new: Excerpt | None,
    ) -> Commit | None:
        """The commit that brought the present code, when a squash kept the pinned code out."""
        introducer = None
        for row in log[:_MOST_READ] if new else ():
            found = self._at(row["commit"], citation, paths)[0]
            if found is None or new is None or found.stamp != new.stamp:
                break
            introducer = row
        return introducer


def _probes(length: int) -> list[int]:
    """Places in a log to try: each of the recent commits, then ever wider steps, then the last."""
    places = [0]
    while places[-1] < length - 1:
        places.append(min(length - 1, places[-1] + 1 + places[-1] // 16))
    return places[1:]


def _numbered(excerpt: Excerpt | None) -> list[tuple[int, str]]:
    if excerpt is None:
        return []
    numbers = {n for first, last in excerpt.line_ranges() for n in range(first, last + 1)}
    return [(number, excerpt.source.lines[number - 1]) for number in sorted(numbers)]


def _diff(old: Excerpt, new: Excerpt | None) -> str:
    """A unified diff of the cited lines only, numbered as in their files."""
    from difflib import SequenceMatcher
    from os.path import commonprefix

    if old.source.is_binary or (new and new.source.is_binary):
        return "Binary files differ"
    before, after = _numbered(old), _numbered(new)
    texts = [[line for _, line in side] for side in (before, after)]
    skipped = max(0, len(commonprefix(texts)) - 1)
    a, b = (side[skipped : skipped + _MOST_COMPARED] for side in texts)
    lines = []
    for group in SequenceMatcher(None, a, b).get_grouped_opcodes(1):
        old_span = _hunk_span(before, skipped + group[0][1], skipped + group[-1][2])
        new_span = _hunk_span(after, skipped + group[0][3], skipped + group[-1][4])
        lines.append(f"@@ -{old_span} +{new_span} @@")
        for operation, a_start, a_stop, b_start, b_stop in group:
            sign = " " if operation == "equal" else "-"
            lines += [sign + line for line in a[a_start:a_stop]]
            lines += ["+" + line for line in b[b_start:b_stop] if operation != "equal"]
    return "\n".join(lines)


def _hunk_span(lines: list[tuple[int, str]], start: int, stop: int) -> str:
    return f"{lines[start][0] if start < len(lines) else 0},{stop - start}"
