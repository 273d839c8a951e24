from __future__ import annotations

import os

from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

_MODULES = 20


def run(call: Call) -> Reply:
    from project_brain.codemap import write_map

    folder = os.path.join(call.brain.root, call["path"] or "")
    if call["path"] and os.path.isdir(call.path(call["path"])):
        folder = call.path(call["path"])
    drawn = write_map.draw(call.catalog, folder, call["max_modules"], call["force"])
    if not drawn["files"]:
        return Reply(drawn, "There is no source code here in a language that the map reads.")
    lines = [
        f"Mapped {plural(drawn['files'], 'file')} as {plural(len(drawn['modules']), 'module')}, "
        f"and wrote {plural(len(drawn['written']), 'page')}: {drawn['path']}",
        "Busiest code with no notes:" if drawn["unnoted"] else "Every source file has a note.",
    ]
    lines += [
        f"  {file['path']} ({plural(file['commits'], 'commit')}, {plural(file['lines'], 'line')})"
        for file in drawn["unnoted"]
    ]
    return Reply(drawn, "\n".join(lines))


OPERATION = Operation(
    "map",
    "Draw the repository's modules, and find the busiest code that has no notes",
    run,
    group="Notes",
    example="map --max-modules 12",
    args=(
        Arg("path", "draw only this folder, such as one package of a monorepo", metavar="DIR"),
        Arg(
            "max_modules",
            f"the most modules to show (default: {_MODULES})",
            "int",
            metavar="N",
            default=_MODULES,
        ),
        Arg("force", "read every file and write every page again", "flag"),
    ),
    keys=("path", "files", "lexed", "written", "graph", "modules", "edges", "unnoted"),
    details="The pages go in the brain's cache, untracked and out of search and the brief.",
)
