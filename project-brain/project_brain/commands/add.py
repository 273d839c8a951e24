from __future__ import annotations

from project_brain.base.text import some
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN
from project_brain.commands._shared import (
    ABOUT,
    BODY,
    BODY_FILE,
    CITE,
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
from project_brain.notes.kinds import CAPTURES, KINDS, Kind

_ON_CODE = ("cite", "quote", "about", *RULE_NAMES, "task", "raw")


def run(call: Call) -> Reply:
    from project_brain.writing import repeated_text, validation

    personal = call["in"] == "personal"
    kind = validation.kind_named(call["kind"], personal)
    in_header, body = repeated_text.split_header(body_of(call) or "")
    if str(in_header.pop("title", "")) not in call["title"]:
        call.warnings.append("The header in the body had another title, which was left out.")
    fields = {**in_header, **call["set"]}
    body = repeated_text.without_title(call["title"], body) if kind.is_record else body
    for key, given in (("tags", call["tag"]), ("areas", call["area"])):
        if given:
            fields[key] = [*validation.as_items(fields.get(key, [])), *given]
    return (_in_vault if personal else _in_project)(call, kind, body, fields)


def _in_vault(call: Call, kind: Kind, body: str, fields: dict[str, object]) -> Reply:
    from project_brain.vault import add_page

    refuse(call, _ON_CODE, ONLY_FOR_PROJECTS)
    if call["resume"]:
        fields["resume"] = call["resume"]
    receipt = add_page.add(
        call.writer(), kind, call["title"], body, fields, call["supersedes"], call["path"] or ""
    )
    reply = saved(receipt, f"Added {kind.name}")
    reply.data["in"] = "personal"
    return reply


def _in_project(call: Call, kind: Kind, body: str, fields: dict[str, object]) -> Reply:
    from project_brain.writing import add_note, closest_decisions, handoffs, validation
    from project_brain.writing.request import WriteRequest

    refuse(call, ["resume"], "{} is for a capture, with --in personal.")
    writer = call.writer()
    if kind.name == "handoff":
        refuse(call, (*_ON_CODE, "supersedes", "path"), "A handoff takes no {}. See `handoff`.")
        extra = writer.clean(validation.shaped(writer, kind, fields))
        receipt = handoffs.write(
            writer,
            "\n\n".join(writer.clean([call["title"], body])),
            next_steps=extra.get("next") or (),
            blocked=extra.get("blocked") or (),
            purpose=extra.get("purpose") or "",
            extra=extra,
        )
        return saved(receipt, "Added handoff")
    request = WriteRequest(
        title=call["title"],
        body=body,
        fields=fields,
        cite=call["cite"],
        quote=call["quote"],
        about=call["about"],
        rules={name: call[name] for name in RULE_NAMES},
        supersedes=call["supersedes"],
        tasks=call["task"],
        raw=call.path(call["raw"]) if call["raw"] else "",
        path=call["path"] or "",
        cwd=call.cwd,
    )
    receipt = add_note.add(writer, kind, request)
    receipt["trial"] += tried_on_recent_commands(call, receipt["id"])
    tasks = (f"  task [{task['id']}]: {task['path']}" for task in receipt.get("tasks", ()))
    cited = receipt["inherited"]
    inherited = [f"Cites what the old note did: {some(cited, 6)}"] if cited else []
    if receipt["named"]:
        inherited.append(
            f"It cited nothing, so it now cites the code that it names: {', '.join(receipt['named'])}. "
            "`edit --uncite` removes one."
        )
    closest = closest_decisions.as_lines(receipt.get("closest", []), receipt["id"])
    return saved(receipt, f"Added {kind.name}", *tasks, *inherited, *receipt["trial"], *closest)


def _kinds(is_record: bool) -> str:
    return ", ".join(
        kind.name
        for kind in KINDS.values()
        if kind.is_record == is_record and not kind.is_personal and kind.name != "update"
    )


OPERATION = Operation(
    "add",
    "Add a decision, rule, gotcha, task, bug or any other note",
    run,
    group="Daily",
    example='add decision "Verify with every key" --body "Old tokens must survive a rotation." --cite src/',
    args=(
        Arg(
            "kind",
            f"a record ({_kinds(True)}) or a page ({_kinds(False)}). In personal, also "
            f"project, scratch or a capture ({', '.join(CAPTURES)})",
            positional=True,
            required=True,
        ),
        Arg(
            "title",
            "the claim in one line, with the symptom that a user would see. Most agents see only this",
            positional=True,
            required=True,
        ),
        BODY,
        BODY_FILE,
        CITE,
        QUOTE,
        ABOUT,
        *RULES,
        TAG,
        Arg(
            "set",
            "fields: status; bug severity and task priority (critical, high, medium, low); task "
            "plan; drift violates; audit target; config type, default, required; sources, project",
            "pairs",
            metavar="KEY=VALUE",
        ),
        Arg(
            "supersedes",
            "notes that it replaces",
            "list",
            metavar="NOTE",
        ),
        Arg("task", "for a plan: its tasks, each as '[PRIORITY:] TITLE'", "list", metavar="TITLE"),
        Arg("raw", "for a source: a document to copy into raw/", metavar="FILE"),
        Arg("path", "for a page: its path in wiki/"),
        IN,
        Arg("area", "a capture's areas", "list"),
        Arg("resume", "a capture's resume prompt", metavar="TEXT"),
    ),
    keys=("id", "path"),
    details="Never replaces a note. Credentials are redacted, and a near-duplicate is pointed out. "
    "With --supersedes and no --cite, it cites what the old note did. A note that cites "
    "nothing cites the code that it names in backticks, where a name has one meaning.",
)
