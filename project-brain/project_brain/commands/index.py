from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.index.link_graph import LinkGraph
    from project_brain.reading import views
    from project_brain.recall import results
    from project_brain.search.index import TextIndex

    for index in (call.catalog, LinkGraph(call.catalog), TextIndex(call.catalog)):
        if call["rebuild"]:
            index.discard()
        index.meta("generation")
        if index is not call.catalog:
            index.close()
    paths, count = views.write(call.catalog), call.catalog.count()
    data = {"notes": count, "views": paths, "warnings": results.skipped_warnings(call.catalog)}
    return Reply(data, "\n  ".join([f"Indexed {plural(count, 'note')}. Views:", *paths]))


OPERATION = Operation(
    "index",
    "Rebuild the generated views: catalogue, decision log, plan, bugs and config table",
    run,
    group="Notes",
    example="index",
    args=(Arg("rebuild", "throw the indexes away and read every note again", "flag"),),
    keys=("notes", "views"),
    details="Search never needs this: its index follows the disk by itself.",
)
