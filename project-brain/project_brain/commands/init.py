from __future__ import annotations

from project_brain.base.text import plural, some
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    import shlex

    from project_brain.importers import discovery
    from project_brain.notes.brain import Brain
    from project_brain.writing import new_brain

    root = call.path(call["root"]) if call["root"] else new_brain.default_root(call.cwd)
    made = new_brain.init(root, call["title"] or "")
    if not made["existed"]:
        lines = [f"Started a brain in {made['root']}/.brain."]
    elif made["created"]:
        lines = [
            f"Opened the brain in {made['root']}, and added {plural(len(made['created']), 'missing file')}."
        ]
    else:
        lines = [f"The brain in {made['root']} is already set up. Nothing changed."]
    brain = Brain(made["root"])
    made["instructions"] = discovery.instructions(brain)
    reads = f", which makes rules and notes of {some(made['instructions'])}" * bool(
        made["instructions"]
    )
    steps = [
        f"Ask your agent to run /project-brain:bootstrap{reads}. Or record a decision yourself:\n"
        '    project-brain add decision "TITLE" --body "why" --cite path/to/file',
        "End each piece of work with /wrap, and the next conversation starts from there.",
    ]
    made["importable"] = discovery.importable(brain)
    steps[:0] = (
        f"Found {found['what']}. Preview the import:\n"
        f"    project-brain import {shlex.quote(found['path'])}"
        for found in made["importable"]
    )
    if made["git"] and made["created"]:
        steps.append("Commit .brain/, so that it follows your branches and reaches your team.")
    return Reply(made, "\n".join([*lines, "", "Next:", *(f"- {step}" for step in steps)]))


OPERATION = Operation(
    "init",
    "Start a brain, or add what an existing one lacks",
    run,
    group="Set-up",
    example='init . "My project"',
    args=(
        Arg("root", "the project's folder (default: the repository's root)", positional=True),
        Arg("title", "the title of the index page", positional=True),
    ),
    keys=("root", "path", "created", "importable", "instructions"),
    details="Safe to repeat: it replaces no file, and touches nothing outside .brain/.",
)
