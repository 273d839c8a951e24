"""Run Graphify offline, and put its graph in `graphify-out/` only once it is whole."""

from __future__ import annotations

import os
import shutil
import subprocess
from contextlib import ExitStack
from typing import Any

from project_brain.base import files, process, state_paths
from project_brain.base.errors import BrainError, Missing, Refused
from project_brain.base.secrets import redact
from project_brain.base.text import one_line
from project_brain.codemap import graphify_graph
from project_brain.codemap.graphify_graph import GRAPH, OUT
from project_brain.git import changes
from project_brain.git.runner import clean_environment
from project_brain.notes.brain import Brain

PROGRAM = "graphify"
INSTALL = "Install it with `pipx install graphifyy` (Python 3.11.5 or newer), and put it on PATH."
# Without these it may call a model, rewrite the user's skill files, or draw a 2 MB page.
_OFFLINE = {
    "GRAPHIFY_BACKEND": "none",
    "GRAPHIFY_NO_AUTO_REFRESH": "1",
    "GRAPHIFY_VIZ_NODE_LIMIT": "0",
}
_PROBE_SECONDS = 20
_BUILD_SECONDS = 1800
_PARSE_CACHE = "cache"
_OUR_MARK = ".project-brain"
_THEIR_GRAPH = "graph.before-project-brain.json"


def probe() -> dict[str, Any]:
    """`state` is ok, missing or broken. The program is run, since a name on PATH proves nothing."""
    path = shutil.which(PROGRAM)
    if path is None:
        message = f"Graphify is not installed. {INSTALL}"
        return {"state": "missing", "path": None, "version": None, "message": message}
    path = os.path.abspath(path)
    offline = {**clean_environment(), **_OFFLINE}
    words = process.probe([path, "--version"], offline, _PROBE_SECONDS).split()
    if not words:
        message = f"`{path} --version` failed. {INSTALL}"
        return {"state": "broken", "path": path, "version": None, "message": message}
    return {"state": "ok", "path": path, "version": words[-1], "message": f"Graphify {words[-1]}"}


def rebuild(brain: Brain, unattended: bool = False) -> dict[str, Any]:
    """Unattended, it leaves a tracked graph alone: a git hook must not dirty the tree."""
    program = shutil.which(PROGRAM)
    if program is None:
        raise Missing("no-graphify", f"Graphify is not installed. {INSTALL}")
    out = os.path.join(brain.root, OUT)
    if os.path.islink(out) or os.path.isfile(out):
        raise Refused("in-the-way", f"{OUT} is a link or a file. Move it away first.")
    tracked = bool(brain.repo and changes.is_tracked(brain.repo, OUT))
    if tracked and unattended:
        raise Refused("tracked-graph", f"{OUT}/ is tracked. Run `project-brain graphify` by hand.")
    with files.Lock(brain.cache_file(state_paths.GRAPHIFY_LOCK), _BUILD_SECONDS):
        return _build(brain, os.path.abspath(program), out, tracked)


def _build(brain: Brain, program: str, out: str, tracked: bool) -> dict[str, Any]:
    # Always from nothing: an update never drops what an earlier graph should not have held.
    staging = brain.cache_file(state_paths.GRAPHIFY_STAGING)
    shutil.rmtree(staging, ignore_errors=True)
    os.makedirs(staging)
    with ExitStack() as undo:
        undo.callback(shutil.rmtree, staging, ignore_errors=True)
        cache = os.path.join(out, _PARSE_CACHE)
        if os.path.isdir(cache):
            shutil.copytree(cache, os.path.join(staging, _PARSE_CACHE), symlinks=True)
        # Graphify would index the notes as documents. An earlier brain lacks the file that stops it.
        ignore = os.path.join(brain.folder, ".graphifyignore")
        if not os.path.lexists(ignore):
            files.write_atomic(ignore, b"*\n")
            undo.callback(files.remove_if_present, ignore)
        _run(program, brain.root, staging)
        try:
            nodes, links = graphify_graph.parse(os.path.join(staging, GRAPH))
        except (FileNotFoundError, ValueError, RecursionError):
            raise _failure(f"it left no readable {GRAPH}") from None
        _swap(staging, out, tracked)
    return {"path": f"{OUT}/{GRAPH}", "nodes": len(nodes), "links": len(links)}


def _run(program: str, root: str, staging: str) -> None:
    try:
        done = subprocess.run(
            [program, "update", "."],
            cwd=root,
            env={**clean_environment(), **_OFFLINE, "GRAPHIFY_OUT": staging},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_BUILD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise _failure(f"it was still running after {_BUILD_SECONDS // 60} minutes") from None
    except OSError as error:
        raise _failure(f"{program} cannot start: {error.strerror}") from None
    if done.returncode:
        said = redact((done.stdout + b"\n" + done.stderr).decode("utf-8", "replace"))[0]
        raise _failure(f"exit {done.returncode}: {one_line(said[-400:])}")


def _failure(cause: str) -> BrainError:
    return BrainError(
        "graphify-failed",
        f"Graphify failed ({cause}). Any previous graph in {OUT}/ is unchanged. "
        "Check that the project has source files and that `graphify --version` works.",
    )


def _swap(staging: str, out: str, tracked: bool) -> None:
    """Entry by entry, the graph last: readers always find one, and other files there stay."""
    os.makedirs(out, exist_ok=True)
    graph, mark, ignore = (os.path.join(out, name) for name in (GRAPH, _OUR_MARK, ".gitignore"))
    if not tracked and not os.path.lexists(ignore):
        files.write_atomic(ignore, b"*\n")
    if not os.path.lexists(mark):
        if os.path.isfile(graph):  # The user's own may have cost hours of model calls.
            files.write_atomic(os.path.join(out, _THEIR_GRAPH), files.read_bytes(graph))
        files.write_atomic(mark, b"`project-brain graphify` rebuilds the graph here.\n")
    for name in sorted(os.listdir(staging), key=lambda name: name == GRAPH):
        shutil.rmtree(os.path.join(out, name), ignore_errors=True)
        files.replace(os.path.join(staging, name), os.path.join(out, name))
