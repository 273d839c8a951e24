"""Group source files into a few modules: folders, or the files of a folder that holds most code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from project_brain.codemap.package_roots import ancestors
from project_brain.codemap.survey import is_test

ROOT = "./"
_TEST_WEIGHT = 0.2


def assign(lines: Mapping[str, int], scope: str, most: int) -> dict[str, str]:
    """Each file's module. The largest parts are split off first; the rest stay with their parent."""
    owner = dict.fromkeys(lines, scope or ROOT)
    sizes = Counter(owner.values())
    parts = _parts(lines, scope)

    def weight(part: str) -> float:
        return sum(lines[path] * (_TEST_WEIGHT if is_test(path) else 1) for path in parts[part])

    for part in sorted(parts, key=lambda part: (-weight(part), part)):
        parent, members = owner[parts[part][0]], parts[part]
        if sizes[parent] == len(members):
            del sizes[parent]
        elif len(sizes) < most:
            sizes[parent] -= len(members)
        else:
            continue
        sizes[part] = len(members)
        owner.update(dict.fromkeys(members, part))
    return owner


def _parts(lines: Mapping[str, int], scope: str) -> dict[str, list[str]]:
    """Whatever could be a module, with its files. A folder of tests is never split."""
    parts: dict[str, list[str]] = {}
    own_code = [path for path in lines if not is_test(path)]
    per_folder = Counter(ancestors(path)[0] for path in own_code)
    for path in lines:
        folders = [folder + "/" for folder in ancestors(path)[:-1] if len(folder) >= len(scope)]
        names = [name for name in folders if not is_test(ancestors(name[:-1])[0] + "/")]
        in_folder = per_folder[ancestors(path)[0]]
        if in_folder > max(1, len(own_code) / 2) and not is_test(path):
            names.append(path)
        for name in names:
            parts.setdefault(name, []).append(path)
    return parts
