"""The notes about a file: those that cite it, and those whose scope covers it."""

from __future__ import annotations

from project_brain.index import queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

# What is worth interrupting an agent for, most useful first.
PUSHED_KINDS = ("rule", "gotcha", "decision", "bug", "drift")
_CITES_THE_FILE = 1000
# With fewer cited files than this, a folder that holds most of them may still be a corner.
_TELLING_FILES = 8


def about(
    catalog: Catalog,
    paths: Sequence[str],
    kinds: Sequence[str] = (),
    arrived: Sequence[Entry] = (),
    ignored_scopes: Sequence[str] = (),
) -> list[Entry]:
    """Live notes on these files or folders: direct citations first, then the narrowest scopes.

    `arrived` are notes whose code has moved into them, which count as direct.
    """
    paths = [path for path in paths if path.isprintable()]
    direct = {entry.n for entry in arrived} | queries.citing_files(catalog, paths)
    for folder in (path.removeprefix("./") for path in paths if path.endswith("/")):
        direct |= queries.citing_inside(catalog, folder)
    closeness = dict.fromkeys(direct, _CITES_THE_FILE)
    covered: dict[int, list[str]] = {}
    for scope in set(queries.scopes(catalog)).difference(ignored_scopes):
        if found := _covered(scope, paths):
            for n in queries.citing_scope(catalog, scope):
                closeness[n] = max(closeness.get(n, 0), len(scope.replace("*", "")))
                covered.setdefault(n, []).extend(found)
    entries = [
        e
        for e in catalog.having("n", closeness)
        if e.live and (not kinds or e.kind in kinds)
        if e.n in direct or not all(_is_excepted(e, path) for path in covered[e.n])
    ]
    entries.sort(key=lambda entry: entry.created, reverse=True)
    rank = {kind: at for at, kind in enumerate(PUSHED_KINDS)}
    return sorted(entries, key=lambda e: (-closeness[e.n], rank.get(e.kind, len(rank))))


def _covered(scope: str, paths: Sequence[str]) -> list[str]:
    from project_brain.citations.citation import Citation

    return list(filter(Citation(scope, is_scope=True).covers, paths))


def _is_excepted(entry: Entry, path: str) -> bool:
    from project_brain.citations.citation import Citation

    return any(Citation.read(scope).covers(path) for scope in entry.get_list("except_code"))


def wide_scopes(catalog: Catalog) -> list[str]:
    """The root, and any folder or glob that covers most of the files that notes cite."""
    scopes = queries.scopes(catalog)
    cited = queries.files_ever_cited(catalog) if scopes else []
    sample = cited[:: len(cited) // 40 + 1] if len(cited) >= _TELLING_FILES else []
    return [
        scope
        for scope in scopes
        if not scope.strip("./*") or len(_covered(scope, sample)) * 2 > len(sample)
    ]
