from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN
from project_brain.commands._shared import (
    ABOUT,
    BODY_FILE,
    CITE,
    NOTE,
    ONLY_FOR_PROJECTS,
    QUOTE,
    RULES,
    TAG,
    body_of,
    refuse,
    saved,
    tried_on_recent_commands,
)
from project_brain.notes.header_keys import RULE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry


def run(call: Call) -> Reply:
    from project_brain.writing import edit_note
    from project_brain.writing.request import WriteRequest

    entry, fields = call.note(call["note"]), {**call["set"], **dict.fromkeys(call["unset"])}
    fields, body = _fields_and_body(call, entry, fields)
    if call.brain.is_personal:
        from project_brain.vault import area_rules

        refuse(call, ("quote", "about", *RULE_NAMES), ONLY_FOR_PROJECTS)
        fields = area_rules.for_edit(call.catalog, entry, fields, call["cite"])
    request = WriteRequest(
        expected_hash=call["hash"],
        amend=call["amend"],
        fields=fields,
        title=call["title"],
        section=call["section"],
        body=body,
        append=call["append"] and not _is_body_blank(call),
        link=call["link"],
        cite=call["cite"],
        quote=call["quote"],
        about=call["about"],
        rules={name: call[name] for name in RULE_NAMES},
        uncite=call["uncite"],
        tag=call["tag"],
        cwd=call.cwd,
    )
    receipt = edit_note.edit(call.writer(), entry, request)
    receipt["trial"] += tried_on_recent_commands(call, receipt["id"])
    done = f"Amended {receipt['amends']} by a new version" if "amends" in receipt else "Edited"
    return saved(receipt, done, f"hash: {receipt['hash']}", *receipt["trial"])


def _is_body_blank(call: Call) -> bool:
    return call["body"] is not None and not call["body"].strip()


def _fields_and_body(
    call: Call, entry: Entry, fields: dict[str, object]
) -> tuple[dict[str, object], str | None]:
    """A header at the top of the body sets fields, and an empty body never wipes a note."""
    from project_brain.writing import repeated_text

    body = None if _is_body_blank(call) and not call["body_file"] else body_of(call)
    if body is not None:
        if not body.strip():
            raise WrongCall("empty-body", "--body-file gave no text. Nothing was changed.")
        in_header, body = repeated_text.split_header(body, entry.fields)
        return {**in_header, **fields}, body if body.strip() else None
    if _is_body_blank(call) and call["section"]:
        others = call.arguments.keys() - {"note", "hash", "amend", "section", "body", "in"}
        if any(call[name] for name in others):
            raise WrongCall(
                "empty-body",
                "The body is empty. To clear the section, do that in an edit of its own; "
                "to keep it, leave out --section.",
            )
        call.warnings.append("The body was empty, so the section's text was removed.")
        return fields, ""
    return fields, None


OPERATION = Operation(
    "edit",
    "Change part of a page, or correct a record",
    run,
    group="Notes",
    example='edit architecture --hash HASH --body "Signing is stateless." --append',
    args=(
        NOTE,
        Arg(
            "hash",
            "from the last read or edit",
            required=True,
            waived_by="amend",
        ),
        Arg("amend", "correct a committed record", "flag"),
        Arg("set", "fields to set", "pairs", metavar="KEY=VALUE"),
        Arg("unset", "fields to remove", "list", metavar="KEY"),
        Arg("title", "a new title"),
        Arg(
            "section",
            "the heading whose text the body replaces; 'Parent > Heading' if it repeats",
            metavar="HEADING",
        ),
        Arg(
            "body",
            "new text for the section, or the whole note",
            metavar="TEXT",
        ),
        BODY_FILE,
        Arg("append", "add the body after the old text", "flag"),
        Arg("link", "notes to link to", "list", metavar="NOTE"),
        CITE,
        QUOTE,
        ABOUT,
        *RULES,
        Arg("uncite", "citations or about places to remove", "list", metavar="REF"),
        TAG,
        IN,
    ),
    keys=("path", "hash"),
    details="Every byte that the edit does not name stays as it is. With --amend, a record needs no "
    "--hash, and its successor keeps its status, pins and all that is not named. In the personal "
    "vault, a note that a person wrote is refused.",
)
