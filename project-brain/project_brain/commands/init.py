from __future__ import annotations

from project_brain.base.text import plural, some
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    import shlex

    from project_brain.importers import discovery
    from project_brain.integrations.setup import instructions
    from project_brain.notes.brain import Brain
    from project_brain.writing import new_brain

    root = call.path(call["root"]) if call["root"] else new_brain.default_root(call.cwd)
    made = new_brain.init(root, call["title"] or "")
    if call["agents_md"] and instructions.add_to_agents_md(made["root"]):
        made["created"].append(instructions.AGENTS_MD)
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
        '    project-brain add decision "TITLE" --body "WHY" --cite path/to/file',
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
    steps += _steps_for_agents_without_tools(made["root"], call["agents_md"]) if made["git"] else []
    return Reply(made, "\n".join([*lines, "", "Next:", *(f"- {step}" for step in steps)]))


def _steps_for_agents_without_tools(root: str, was_asked: bool) -> list[str]:
    from project_brain.integrations.setup import instructions

    if not instructions.is_in_agents_md(root):
        return [
            "Add a short block to AGENTS.md, so that agents with no plugin, as in the cloud, find "
            "the rules:\n    project-brain init --agents-md"
        ]
    if not was_asked:
        return []
    hidden = instructions.is_hidden_from_claude(root)
    return ["Commit AGENTS.md."] + [
        "Add the line @AGENTS.md to CLAUDE.md, or Claude Code skips it."
    ] * hidden


OPERATION = Operation(
    "init",
    "Start a brain, or add what an existing one lacks",
    run,
    group="Set-up",
    example='init . "My project"',
    args=(
        Arg("root", "the project's folder (default: the repository's root)", positional=True),
        Arg("title", "the title of the index page", positional=True),
        Arg("agents_md", "tell agents with no plugin about the brain, in AGENTS.md", "flag"),
    ),
    keys=("root", "path", "created", "importable", "instructions"),
    details="Safe to repeat: it replaces no file, and touches nothing outside .brain/ unless asked.",
)
