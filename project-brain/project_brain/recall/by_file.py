"""The notes about a file: those that cite it, and those whose scope covers it."""

from __future__ import annotations

from project_brain.citations.citation import Citation
from project_brain.index.database import marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

# What is worth interrupting an agent for, most useful first.
PUSHED_KINDS = ("gotcha", "decision", "bug", "drift")
_CITES_THE_FILE = 1000


def about(
    catalog: Catalog, paths: Sequence[str], kinds: Sequence[str] = (), arrived: Sequence[Entry] = ()
) -> list[Entry]:
    """Live notes on these files or folders: direct citations first, then the narrowest scopes.

    `arrived` are notes whose code has moved into them, which count as direct.
    """
    paths = [path for path in paths if path.isprintable()]
    closeness = {entry.n: _CITES_THE_FILE for entry in arrived}
    for start in range(0, len(paths), 500):
        batch = paths[start : start + 500]
        direct = f"SELECT n FROM cites WHERE scope = 0 AND path IN ({marks(len(batch))}) AND NOT replaced"
        closeness.update((n, _CITES_THE_FILE) for (n,) in catalog.rows(direct, batch))
    for folder in (path.removeprefix("./") for path in paths if path.endswith("/")):
        inside = "SELECT n FROM cites WHERE substr(path, 1, ?) = ? AND NOT replaced"
        closeness.update(
            (n, _CITES_THE_FILE) for (n,) in catalog.rows(inside, (len(folder), folder))
        )
    for (scope,) in catalog.rows("SELECT DISTINCT path FROM cites WHERE scope = 1"):
        if any(map(Citation(scope, is_scope=True).covers, paths)):
            covered = "SELECT n FROM cites WHERE scope = 1 AND path = ? AND NOT replaced"
            for (n,) in catalog.rows(covered, (scope,)):
                closeness[n] = max(closeness.get(n, 0), len(scope.replace("*", "")))
    entries = [
        e for e in catalog.having("n", closeness) if e.live and (not kinds or e.kind in kinds)
    ]
    entries.sort(key=lambda entry: entry.created, reverse=True)
    rank = {kind: at for at, kind in enumerate(PUSHED_KINDS)}
    return sorted(entries, key=lambda e: (-closeness[e.n], rank.get(e.kind, len(rank))))
