from __future__ import annotations

import os

from project_brain.base import files, state_paths
from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.viewer import browser, page, snapshot

    brain, out = call.brain, call["out"]
    if out:
        file = os.path.realpath(call.path(out))
        page.require_replaceable(file, names_folder=out.endswith(("/", os.sep)))
    else:
        file = brain.cache_file(state_paths.VIEWER)
    taken = snapshot.take(call.catalog, to_share=bool(out))
    files.write_atomic(file, page.render(taken))
    opened = not (out or call["no_open"]) and browser.show(file)
    path = files.relative(file, brain.root) if files.is_within(brain.root, file) else file
    count = len(taken["notes"])
    data = {"path": path, "notes": count, "opened": opened, "warnings": taken["warnings"]}
    advice = "Opening it in your browser." if opened else "Open it in any browser."
    return Reply(data, f"Wrote {plural(count, 'note')} to {path}. {advice}")


OPERATION = Operation(
    "view",
    "See the whole brain in your browser",
    run,
    group="Daily",
    example="view --out brain.html",
    args=(
        Arg("out", "write a page to share here, and do not open it", metavar="FILE"),
        Arg("no_open", "do not start a browser", "flag"),
    ),
    keys=("path", "notes", "opened"),
    details="It writes one HTML file that needs no server or network, by default in the cache.",
)
