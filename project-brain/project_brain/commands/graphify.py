from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.codemap import graphify

    built = graphify.rebuild(call.brain, unattended=call["quiet"])
    if call["quiet"]:
        return Reply(built, "")
    size = f"{plural(built['nodes'], 'node')} and {plural(built['links'], 'link')}"
    return Reply(built, f"Built a graph of {size}: {built['path']}")


OPERATION = Operation(
    "graphify",
    "Build Graphify's graph of the code, offline, into graphify-out/",
    run,
    group="Integrations",
    example="graphify",
    args=(Arg("quiet", "for a git hook: print only errors, and change no tracked file", "flag"),),
    keys=("path", "nodes", "links"),
    details="It needs the `graphify` program (PyPI: graphifyy). If that fails, the previous graph "
    "stays. `map` and `recall --impact` use the graph.",
)
