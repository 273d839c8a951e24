"""A Mermaid flowchart of which modules import which."""

from __future__ import annotations

import os
from collections.abc import Mapping

Links = Mapping[tuple[str, str], int]
# Beyond this a chart is a tangle.
_ARROWS_PER_MODULE = 1.5
_ALWAYS_DRAWN = 15


def readable(links: Links, sizes: Mapping[str, int]) -> dict[tuple[str, str], int]:
    """In a dense graph, less the weakest arrows that a path of the others implies."""
    kept = dict(sorted(links.items()))
    most = max(_ALWAYS_DRAWN, _ARROWS_PER_MODULE * len({end for link in links for end in link}))
    targets: dict[str, set[str]] = {}
    for source, target in links:
        targets.setdefault(source, set()).add(target)
    for source, target in sorted(links, key=lambda link: (links[link], sizes[link[0]], link)):
        if len(kept) <= most:
            break
        targets[source].remove(target)
        if _reaches(targets, source, target):
            del kept[source, target]
        else:
            targets[source].add(target)
    return kept


def _reaches(targets: Mapping[str, set[str]], start: str, goal: str) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        new = targets.get(waiting.pop(), set()) - seen
        seen |= new
        waiting += new
    return goal in seen


def mermaid(modules: list[str], links: Links) -> str:
    ids = {module: f"m{at}" for at, module in enumerate(modules)}
    shared = os.path.commonprefix([module.rstrip("/") for module in modules]).rfind("/") + 1
    lines = [f'{ids[module]}["{_label(module[shared:])}"]' for module in modules]
    lines += [
        f"{ids[source]} -->|{count}| {ids[target]}" for (source, target), count in links.items()
    ]
    return "\n  ".join(["flowchart TD", *lines])


def _label(name: str) -> str:
    """Mermaid reads labels as Markdown and HTML, so `__init__.py` would come out bold."""
    plain = name.replace("__", "\0\0").replace("/_", "/\0")
    plain = "\0" + plain[1:] if plain.startswith("_") else plain
    return "".join(c if c.isalnum() or c in "/._- " else f"#{ord(c) or ord('_')};" for c in plain)
