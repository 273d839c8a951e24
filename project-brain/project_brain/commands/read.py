from __future__ import annotations

from project_brain.base import clock, files
from project_brain.base.errors import Missing
from project_brain.base.text import encoding_warnings, one_line, some
from project_brain.commands._brains_above import here_or_above
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN_ANY, first_found
from project_brain.commands._shared import NOTE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.reading.whole_note import WholeNote

# Bookkeeping, or shown in a better form elsewhere.
_UNSHOWN = (
    "id",
    "type",
    "title",
    "status",
    "created",
    "commit",
    "cites",
    "about_code",
    "after",
    "was",
    "uncommitted",
    "uncommitted_unlisted",
    "import_key",
    "import_gave",
    "spared",
    "stalled",
)
_MOST_LISTED = 20
_BUDGET = 12_000
_REDACTED = (
    "The file holds what may be a credential, which is hidden here. `lint` names its line. "
    "Do not write the marker back in its place."
)


def run(call: Call) -> Reply:
    from project_brain.reading import whole_note
    from project_brain.sessions import usage_log

    try:
        entry = whole_note.project_index(call.catalog, call["note"]) or call.note(call["note"])
    except Missing as miss:
        raise whole_note.only_elsewhere(call.catalog, call["note"]) or miss from None
    note = whole_note.read(call.catalog, entry, call["history"])
    usage_log.serve(call.brain, "read", [entry.key])
    call.warnings += encoding_warnings(note["path"], files.read_bytes(call.brain.file(entry.path)))
    call.warnings += [_REDACTED] if entry.has_credential else []
    if call["offset"]:
        note["body"] = note["body"][call["offset"] :]
    if not call["linked"] and call["budget"] is None:
        return Reply({**note}, as_text(note))
    from project_brain.reading import linked_notes

    budget = _BUDGET if call["budget"] is None else call["budget"]
    linked = linked_notes.of(call.catalog, entry, note["links"], budget)
    return Reply({**note, **linked}, "\n\n".join([as_text(note), *linked_notes.as_text(linked)]))


def as_text(note: WholeNote) -> str:
    from project_brain.markdown.fields import as_list, plain_key
    from project_brain.recall import freshness, results

    lines = [f"{note['path']}: {note['title']} ({results.label(note)})", f"hash: {note['hash']}"]
    for key, value in note["frontmatter"].items():
        if plain_key(key) not in _UNSHOWN and as_list(value):
            lines.append(f"{key}: {'; '.join(as_list(value))}")
    if note["problem"]:
        lines.append(
            "! its frontmatter cannot be read at line {line}: {message}".format(**note["problem"])
        )
    lines += results.cautions(note, with_doubts=False)
    for citation in note["citations"]:
        lines += freshness.as_lines(citation)
    for other in note["named_by"][-_MOST_LISTED:]:
        said = ": " + one_line(other["summary"], 200) if other["summary"] else ""
        status = f", {other['status']}" if other["type"] != "update" else ""
        lines.append(
            f"{clock.day(other['created'])} {other['type']} [{other['id']}]{status}, {other['title']}{said}"
        )
    if note["backlinks"]:
        lines.append(f"linked from: {some(note['backlinks'], _MOST_LISTED)}")
    if "history" in note:
        commits = [
            f"  {clock.day(c['date'])} {c['commit']} {c['author']}: {c['subject']}"
            for c in note["history"]
        ]
        lines += ["history:", *(commits or ["  not committed yet"])]
    return "\n".join([*lines, "", note["body"].strip("\n")]).rstrip("\n")


OPERATION = Operation(
    "read",
    "Show a note, with its present status, its citations' states and its backlinks",
    first_found(here_or_above(run)),
    group="Daily",
    example="read architecture --history",
    args=(
        NOTE,
        Arg("history", "add its change history from git", "flag"),
        Arg("offset", "skip this many characters of the body", "int", metavar="N"),
        Arg("linked", "add the notes that it links to", "flag"),
        Arg("budget", f"their length (default: {_BUDGET})", "int", metavar="N"),
        IN_ANY,
    ),
    keys=(
        "path",
        "hash",
        "status",
        "frontmatter",
        "body",
        "sections",
        "links",
        "backlinks",
        "citations",
    ),
)
