"""Which file a link means, by Obsidian's rules. The one place where links are resolved."""

from __future__ import annotations

import posixpath

from project_brain.base.text import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

# People open either the brain or its wiki as a vault, so a full path may start at either.
_ROOTS = ("", "wiki/")


class Resolver:
    """`paths` are the brain's files. `former` maps a moved page's old paths to its present one."""

    def __init__(self, paths: Iterable[str], former: Mapping[str, str] | None = None) -> None:
        self._present = self._by_name((path, path) for path in paths)
        self._former = self._by_name((former or {}).items())

    @staticmethod
    def _by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
        table: dict[str, list[tuple[str, str]]] = {}
        for spelling, path in pairs:
            folded = fold(spelling)
            table.setdefault(folded.rpartition("/")[2], []).append((folded, path))
        return table

    def resolve(self, target: str, source: str = "", is_wiki: bool = True) -> str | None:
        found = self.candidates(target, source, is_wiki)
        return found[0] if found else None

    def shortest_name(self, path: str, source: str) -> str:
        """The shortest wikilink in `source` that can only mean this file."""
        bare = posixpath.basename(path).removesuffix(".md")
        return bare if self.candidates(bare, source) == [path] else path.removesuffix(".md")

    def candidates(self, target: str, source: str = "", is_wiki: bool = True) -> list[str]:
        """Every file that the link could mean, best first. More than one is an ambiguous link."""
        if not target:
            return [source] if source else []
        folded = fold(target.replace("\\", "/"))
        name = folded.rpartition("/")[2]
        for table in (self._present, self._former):
            for suffix in ("", ".md") if "." in name else (".md",):
                named = table.get(name + suffix)
                if named and len(named) == 1 and name == folded:
                    return [named[0][1]]  # The usual case: a bare name that one file has.
                folder = fold(source.rpartition("/")[0]) if named else ""
                found = _choose(named, folded + suffix, folder, is_wiki) if named else []
                if found:
                    return found
        return []


def _choose(named: list[tuple[str, str]], link: str, folder: str, is_wiki: bool) -> list[str]:
    beside = posixpath.normpath(posixpath.join(folder, link))
    if link.startswith(("./", "../")):
        exact = [beside]
    else:
        from_root = [root + link.lstrip("/") for root in _ROOTS]
        exact = from_root if is_wiki else [beside, *from_root]
    for wanted in exact:
        found = [path for folded, path in named if folded == wanted]
        if found:
            return sorted(found)
    if link.startswith(("./", "../", "/")):
        return []
    ranked = sorted(
        (not folded.startswith(folder + "/"), len(folded), path)
        for folded, path in named
        if folded.endswith("/" + link)
    )
    return [path for _, _, path in ranked]


def anchor_key(heading: str) -> str:
    """The form in which a link's `#part` and a heading are compared, in either link style."""
    return "".join(character for character in fold(heading) if character.isalnum())
