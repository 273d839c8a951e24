from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN


def run(call: Call) -> Reply:
    from project_brain.notes import note
    from project_brain.reading import whole_note

    if not call["note"] and call["suggest"] is None:
        raise WrongCall("missing-argument", "Name a note, or give some text with --suggest.")
    entry = call.note(call["note"]) if call["note"] else None
    loaded = note.load(call.brain, entry.path) if entry else None
    outgoing, backlinks = (
        whole_note.links_of(call.catalog, entry, loaded) if entry and loaded else ([], [])
    )
    text = loaded.text if loaded and call["suggest"] is None else call["suggest"]
    ideas = whole_note.suggest_links(call.catalog, text, entry.path if entry else "")
    groups = {
        "Links": [k["path"] or f"{k['target']} (not found, line {k['line']})" for k in outgoing],
        "Linked from": backlinks,
        "Could link to": [f"{idea['link']}  {idea['path']}" for idea in ideas],
    }
    found = {"links": outgoing, "backlinks": backlinks, "suggestions": ideas}
    lines = [
        "\n  ".join([f"{name}:", *dict.fromkeys(items)]) for name, items in groups.items() if items
    ]
    return Reply(found, "\n".join(lines) or "No links, and none to suggest.")


OPERATION = Operation(
    "links",
    "Show a note's links and backlinks, or suggest links for some text",
    run,
    group="Notes",
    example="links architecture",
    args=(
        Arg("note", "an id, a path or a link name", positional=True),
        Arg("suggest", "text to suggest links for (default: the note's own)", metavar="TEXT"),
        IN,
    ),
    keys=("links", "backlinks", "suggestions"),
)
