"""The versions that some files have had, listed in one call to git."""

from __future__ import annotations

from project_brain.git.history import COMMIT_FORMAT, as_commit, literal
from project_brain.git.repo import Repo, as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.git.history import Commit

_LOG = (
    "log", "--ignore-missing", f"--format=%x01{COMMIT_FORMAT}", "--topo-order", "--raw", "-c",
    "--root", "-z", "--no-abbrev", "--no-renames", "--no-follow", "--relative",
)  # fmt: skip


class Revision:
    """One commit's change: each path's blob `before` and `after` it, where there was one."""

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self.is_merge = False
        self.before: dict[str, str] = {}
        self.after: dict[str, str] = {}

    def within(self, paths: Sequence[str]) -> Revision:
        part = Revision(self.commit)
        part.is_merge = self.is_merge
        part.before = {path: blob for path, blob in self.before.items() if path in paths}
        part.after = {path: blob for path, blob in self.after.items() if path in paths}
        return part


def revisions(repo: Repo, paths: Sequence[str], most: int, *span: str) -> list[Revision]:
    """Newest first. A merge has only the files that differ from every parent."""
    log = repo.run_on(["HEAD"], *_LOG, f"-{most}", *span, "--", *map(literal, paths)) or b""
    found: list[Revision] = []
    fields = iter(as_text(log).split("\0"))
    for field in (field.lstrip("\n") for field in fields):
        if field.startswith("\x01"):
            found.append(Revision(as_commit(field[1:])))
        elif field.startswith(":") and found:
            # The modes, then the blobs, of each parent and the result; then the status.
            parts, listed, revision = field.split(), next(fields), found[-1]
            # A merge's paths are from the top of the repository, whatever `--relative` says.
            path = listed if listed in paths else next(filter(listed.endswith, paths), listed)
            revision.is_merge = field.startswith("::")
            for side, blob in (
                (revision.before, parts[len(parts) // 2]),
                (revision.after, parts[-2]),
            ):
                side.update({path: blob} if blob.strip("0") else {})
    return found
