"""Draw the map into the cache, touching only the pages that come out different."""

from __future__ import annotations

import os
from typing import Any

from project_brain.base import files, state_paths
from project_brain.base.errors import WrongCall
from project_brain.codemap import graphify_graph, imports, pages
from project_brain.codemap.module_summary import Atlas
from project_brain.codemap.survey import CodeSurvey, scope_of
from project_brain.index.catalog import Catalog
from project_brain.notes.brain import Brain
from project_brain.notes.scan import GENERATED_MARK


def draw(catalog: Catalog, folder: str, most: int, force: bool) -> dict[str, Any]:
    """`folder` is the absolute path of the part to draw."""
    if most < 1:
        raise WrongCall("bad-argument", "--max-modules must be at least 1.")
    brain = catalog.brain
    scope = scope_of(brain, folder, "--path")
    survey = CodeSurvey(brain, scope, force)
    edges = imports.edges(survey, with_types=False)
    graph = graphify_graph.read(brain.root, guesses=False)
    for source, targets in graph.edges.items():
        edges.setdefault(source, set()).update(targets)
    atlas = Atlas(catalog, survey, edges, scope, most)
    place = f"{state_paths.MAP}/" + (pages.slug(scope) + "/" if scope else "")
    to_brain = "../" * (place.count("/") + 1)
    texts = {pages.name_of(m): pages.module_page(atlas, m, to_brain) for m in atlas.members}
    texts[pages.OVERVIEW] = pages.overview(atlas, scope, graph.exists)
    shown = brain.shown("cache/" + place)
    return {
        "path": shown + pages.OVERVIEW,
        "files": len(survey.sources),
        "lexed": survey.lexed,
        "written": [shown + name for name in _write(brain, place, texts, force)],
        "graph": graph.exists,
        "modules": [_module(atlas, module, shown) for module in atlas.members],
        "edges": [{"from": s, "to": t, "files": n} for (s, t), n in sorted(atlas.links.items())],
        "unnoted": [_unnoted(atlas, path) for path in atlas.unnoted()],
        "warnings": [*survey.skipped[:10], *graph.warnings],
    }


def _module(atlas: Atlas, module: str, shown: str) -> dict[str, Any]:
    return {
        "name": module,
        "page": shown + pages.name_of(module),
        "files": len(atlas.members[module]),
        "lines": atlas.lines(module),
        "churn": atlas.churn(module),
        "notes": len(atlas.notes_on(module)),
    }


def _unnoted(atlas: Atlas, path: str) -> dict[str, Any]:
    return {
        "path": path,
        "commits": atlas.commits[path],
        "lines": atlas.sources[path].lines,
        "used_by": atlas.importers[path],
    }


def _write(brain: Brain, place: str, texts: dict[str, str], force: bool) -> list[str]:
    written = []
    for name, text in texts.items():
        file, data = brain.cache_file(place + name), f"{GENERATED_MARK}\n{text}\n".encode()
        if force or files.read_if_present(file) != data:
            files.write_atomic(file, data)
            written.append(name)
    folder = os.path.dirname(brain.cache_file(place + pages.OVERVIEW))
    for name in os.listdir(folder):
        if name.endswith(".md") and name not in texts:
            files.remove_if_present(os.path.join(folder, name))
    return written
