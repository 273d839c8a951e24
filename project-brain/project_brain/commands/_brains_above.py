"""In a package of a monorepo, find and read the notes of the brains above its own as well."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import BrainError, Missing
from project_brain.commands._declaration import Call, Reply
from project_brain.commands._project_or_vault import merged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.commands._declaration import Run
    from project_brain.notes.brain import Brain


def with_results_above(run: Run) -> Run:
    """For an operation that gives `results`. A brain above that fails costs only a warning."""

    def run_in_each(call: Call) -> Reply:
        own, others = run(call), []
        for above, way_up in _above(call):
            from project_brain.recall import results

            paths = [_in_package(call, above, typed) for typed in call.arguments.get("paths", ())]
            try:
                reply = call.but({"root": above.root, "paths": paths}).answer(run)
            except BrainError as error:
                own.warn([f"The notes in {way_up} were not searched. {error.message}"])
                continue
            own.warn(
                [f"In {way_up}: {said}" for said in reply.warnings if said not in own.warnings]
            )
            found = [results.from_brain_above(each, way_up) for each in reply.data["results"]]
            others += [Reply({**reply.data, "results": found, "warnings": []}, "")] if found else []
        return merged(call, [own, *others]) if others else own

    return run_in_each


def here_or_above(run: Run) -> Run:
    """For `read`: the note that a path leads to, or else the nearest brain's of that name."""

    def run_where_found(call: Call) -> Reply:
        brains, name = _above(call), call["note"].strip().strip("[]")
        for above, way_up in brains:
            files.check_length(name)
            for start in (call.brain.root, call.cwd):
                file = os.path.realpath(os.path.join(start, name.replace("\0", "")))
                if files.is_within(os.path.realpath(above.folder), file):
                    return _read_in(above, way_up, run, call, file)
        try:
            return run(call)
        except Missing:
            for above, way_up in brains:
                try:
                    return _read_in(above, way_up, run, call, call["note"])
                except Missing:
                    continue
            raise

    return run_where_found


def _read_in(above: Brain, way_up: str, run: Run, call: Call, name: str) -> Reply:
    from project_brain.recall import results

    reply = call.but({"root": above.root, "note": name}).answer(run)
    note: Any = reply.data
    where = (
        f"This note's paths start from {above.root}. To change it, give that as `cwd`, or with -C."
    )
    return Reply(results.from_brain_above(note, way_up), f"{way_up}{reply.text}\n\n{where}")


def _above(call: Call) -> list[tuple[Brain, str]]:
    from project_brain.notes import monorepo

    return [(above, monorepo.way(call.brain, above)) for above in monorepo.above(call.brain)]


def _in_package(call: Call, above: Brain, typed: str) -> str:
    """A path that was typed in the package, from the root of a brain above."""
    from project_brain.notes import monorepo
    from project_brain.writing import citing

    path = citing.from_root(call.brain, typed, call.cwd)
    is_outside = os.path.isabs(path) or path.startswith("..")
    return typed if is_outside else monorepo.way(above, call.brain) + path.removeprefix("./")
