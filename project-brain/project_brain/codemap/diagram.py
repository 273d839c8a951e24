"""A Mermaid flowchart of which modules import which."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping

Links = Mapping[tuple[str, str], int]
# Beyond this a chart is a tangle.
_ARROWS_PER_MODULE = 1.5
_ALWAYS_DRAWN = 15


def readable(links: Links, sizes: Mapping[str, int]) -> dict[tuple[str, str], int]:
    """A dense graph loses the weaker way round each cycle, then weak arrows that others imply."""
    most = max(_ALWAYS_DRAWN, _ARROWS_PER_MODULE * len(sizes))
    if len(links) <= most:
        return dict(sorted(links.items()))
    rank = {module: at for at, module in enumerate(_users_first(links, sizes))}
    kept = {(s, t): count for (s, t), count in sorted(links.items()) if rank[s] < rank[t]}
    targets: dict[str, set[str]] = {module: set() for module in sizes}
    for source, target in kept:
        targets[source].add(target)
    for source, target in sorted(kept, key=lambda link: (links[link], sizes[link[0]])):
        if len(kept) <= most:
            break
        targets[source].remove(target)
        if _reaches(targets, source, target):
            del kept[source, target]
        else:
            targets[source].add(target)
    return kept


def _users_first(links: Links, sizes: Mapping[str, int]) -> list[str]:
    """An order in which few links point backwards, and none if there is no cycle."""
    left, order = dict(links), []
    waiting = set(sizes)
    while waiting:
        uses, used = Counter[str](), Counter[str]()
        for (source, target), count in left.items():
            uses[source] += count
            used[target] += count
        top = max(waiting, key=lambda m: (not used[m], uses[m] / (used[m] or 1), sizes[m], m))
        order.append(top)
        waiting.remove(top)
        left = {link: count for link, count in left.items() if top not in link}
    return order


def _reaches(targets: Mapping[str, set[str]], start: str, goal: str) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        new = targets[waiting.pop()] - seen
        seen |= new
        waiting += new
    return goal in seen


def mermaid(modules: list[str], links: Links) -> str:
    ids = {module: f"m{at}" for at, module in enumerate(modules)}
    shared = os.path.commonprefix([module.rstrip("/") for module in modules]).rfind("/") + 1
    lines = [f'{ids[module]}["{_label(module[shared:])}"]' for module in modules]
    lines += [
        f"{ids[source]} -->{f'|{count}|' if count > 1 else ''} {ids[target]}"
        for (source, target), count in links.items()
    ]
    return "\n  ".join(["flowchart TD", *lines])


def _label(name: str) -> str:
    """Mermaid reads labels as Markdown and HTML, so `__init__.py` would come out bold."""
    plain = name.replace("__", "\0\0").replace("/_", "/\0")
    plain = "\0" + plain[1:] if plain.startswith("_") else plain
    return "".join(c if c.isalnum() or c in "/._- " else f"#{ord(c) or ord('_')};" for c in plain)
