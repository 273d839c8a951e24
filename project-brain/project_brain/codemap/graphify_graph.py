"""Read Graphify's graph as dependencies between files."""

from __future__ import annotations

import os
from typing import NamedTuple

from project_brain.base import files, jsonio
from project_brain.base.text import decode
from project_brain.notes.brain import FOLDER

OUT = "graphify-out"
GRAPH = "graph.json"
_DEPENDENCIES = frozenset(
    "imports imports_from re_exports calls indirect_call inherits implements uses references "
    "depends_on embeds mixes_in extends dynamic_import requires".split()
)


class GraphifyGraph(NamedTuple):
    exists: bool
    edges: dict[str, set[str]]
    warnings: list[str]


def parse(file: str) -> tuple[list[dict[str, object]], list[dict[str, object]]]:
    """Its nodes and links. Raises ValueError if it is not a graph."""
    graph = jsonio.loads(decode(files.read_bytes(file)))
    graph = graph if isinstance(graph, dict) else {}
    nodes, links = graph.get("nodes"), graph.get("links", graph.get("edges"))
    if not isinstance(nodes, list) or not isinstance(links, list):
        raise ValueError("it has no list of nodes and links")
    return [n for n in nodes if isinstance(n, dict)], [k for k in links if isinstance(k, dict)]


def read(root: str, guesses: bool) -> GraphifyGraph:
    """`guesses` admits the links that Graphify inferred from names alone."""
    try:
        nodes, links = parse(os.path.join(root, OUT, GRAPH))
    except (FileNotFoundError, NotADirectoryError):
        return GraphifyGraph(False, {}, [])
    except (OSError, ValueError, RecursionError) as error:
        warning = f"{OUT}/{GRAPH} was not used ({error}). `project-brain graphify` rebuilds it."
        return GraphifyGraph(False, {}, [warning])
    file_of = {str(node.get("id")): _source_file(node, root) for node in nodes}
    edges: dict[str, set[str]] = {}
    for link in links:
        # The graph calls itself undirected, but a link's source is always the one that depends.
        source, target = (file_of.get(str(link.get(end))) for end in ("source", "target"))
        if source and target and source != target and _is_dependency(link, guesses):
            edges.setdefault(source, set()).add(target)
    return GraphifyGraph(True, edges, [])


def _is_dependency(link: dict[str, object], guesses: bool) -> bool:
    doubtful = ("AMBIGUOUS",) if guesses else ("AMBIGUOUS", "INFERRED")
    return str(link.get("relation")) in _DEPENDENCIES and link.get("confidence") not in doubtful


def _source_file(node: dict[str, object], root: str) -> str:
    path = node.get("source_file")
    if not isinstance(path, str) or node.get("file_type", "code") != "code":
        return ""
    path = files.relative(path, root) if os.path.isabs(path) else path.replace("\\", "/")
    return "" if FOLDER in path.split("/") else path.removeprefix("./")
