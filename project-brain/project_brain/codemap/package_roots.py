"""Where a project keeps its packages, as far as its file names and manifests tell."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from project_brain.base import jsonio
from project_brain.citations.source_file import WorkingTree

_SCRIPT_CONFIGS = ("tsconfig.json", "tsconfig.base.json", "tsconfig.app.json", "jsconfig.json")
_STRING = r'("(?:\\.|[^"\\])*")'


def ancestors(path: str) -> list[str]:
    """Its folders, innermost first, ending with the root as an empty string."""
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(len(parts) - 1, -1, -1)]


def text_of(tree: WorkingTree, path: str) -> str:
    """Empty for a file that is binary, absent or unreadable."""
    source = tree.read_if_possible(path)
    return source.text if source else ""


class Layout:
    def __init__(self, tree: WorkingTree, paths: list[str]) -> None:
        self._tree = tree
        self._paths = set(paths)
        self._by_name: dict[str, list[str]] = {}
        self._by_folder: dict[str, list[str]] = {}
        for path in paths:
            folder, _, name = path.rpartition("/")
            self._by_name.setdefault(name, []).append(path)
            self._by_folder.setdefault(folder, []).append(path)

    def first(self, stem: str, suffixes: Iterable[str]) -> list[str]:
        """The first of these files that exists, if any does."""
        stem = posixpath.normpath(stem)
        named = ((stem + suffix).removeprefix("./") for suffix in suffixes)
        return next(([path] for path in named if path in self._paths), [])

    def files_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def ending_in(self, tail: str, near: str) -> list[str]:
        """Of the files whose path ends so, the one that is nearest."""
        named = self._by_name.get(posixpath.basename(tail), [])
        found = [path for path in named if f"/{path}".endswith("/" + tail)]
        return sorted(found, key=lambda path: -len(os.path.commonprefix([path, near])))[:1]

    def python_roots(self, importer: str) -> list[str]:
        own = [folder for folder in ancestors(importer) if not self._is_package(folder)]
        return list(dict.fromkeys([*own, "", "src", *self._package_homes]))

    def _is_package(self, folder: str) -> bool:
        return posixpath.join(folder, "__init__.py") in self._paths

    @cached_property
    def _package_homes(self) -> list[str]:
        above = (ancestors(path)[1:] for path in self._by_name.get("__init__.py", ()))
        homes = {each[0] for each in above if each and not any(map(self._is_package, each))}
        return sorted(homes, key=lambda home: (home.count("/"), home))

    @cached_property
    def go_modules(self) -> list[tuple[str, str]]:
        """Each module's name and folder, longest name first."""
        manifests = self._by_name.get("go.mod", ())
        named = (
            (re.search(r"(?m)^module\s+(\S+)", text_of(self._tree, path)), path)
            for path in manifests
        )
        return sorted(((m[1], posixpath.dirname(path)) for m, path in named if m), reverse=True)

    def script_aliases(self, importer: str, name: str) -> Iterator[str]:
        """Where a bare import may lead: by tsconfig's `paths`, or to a package of the workspace."""
        for folder in ancestors(importer):
            for pattern, target in self._aliases.get(folder, ()):
                head, star, _ = pattern.partition("*")
                if name.startswith(head) if star else name == pattern:
                    yield target.replace("*", name[len(head) :])
        parts = name.split("/")
        length = 2 if name.startswith("@") else 1
        package = self._script_packages.get("/".join(parts[:length]))
        if package is not None:
            yield from (posixpath.join(package, inner, *parts[length:]) for inner in ("src", ""))

    @cached_property
    def _aliases(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for path in (path for name in _SCRIPT_CONFIGS for path in self._by_name.get(name, ())):
            folder, options = posixpath.dirname(path), self._json(path).get("compilerOptions")
            if not isinstance(options, dict):
                continue
            paths = options["paths"] if isinstance(options.get("paths"), dict) else {}
            base = posixpath.join(folder, str(options.get("baseUrl", "")))
            rules = [*paths.items(), *([("*", ["*"])] if "baseUrl" in options else [])]
            found.setdefault(folder, []).extend(
                (pattern, posixpath.join(base, str(target)))
                for pattern, targets in rules
                if isinstance(targets, list)
                for target in targets
            )
        return found

    @cached_property
    def _script_packages(self) -> dict[str, str]:
        manifests = sorted(self._by_name.get("package.json", ()), key=len, reverse=True)
        return {str(self._json(path).get("name")): posixpath.dirname(path) for path in manifests}

    def _json(self, path: str) -> dict[str, object]:
        """These files allow comments and trailing commas."""
        text = text_of(self._tree, path)
        for extra in (r"//[^\n]*|/\*[\s\S]*?\*/", r",(?=\s*[}\]])"):
            text = re.sub(f"{_STRING}|{extra}", lambda match: match[1] or "", text)
        try:
            value = jsonio.loads(text)
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}
