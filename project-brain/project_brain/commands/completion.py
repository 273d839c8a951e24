from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.cli import completion

    if call["notes"]:
        names = completion.note_names(call.catalog)
        return Reply({"notes": names}, "\n".join(map("\t".join, names.items())))
    if not call["shell"]:
        raise WrongCall("missing-argument", "Name your shell: bash, zsh or fish.")
    script = completion.script(call["shell"])
    return Reply({"script": script}, script)


OPERATION = Operation(
    "completion",
    "Print the script that completes commands and notes in your shell",
    run,
    group="Set-up",
    example="completion bash",
    args=(
        Arg("shell", "the shell to print it for", positional=True, choices=("bash", "zsh", "fish")),
        Arg("notes", "print the names and titles of notes, as the scripts do", "flag"),
    ),
    keys=("script",),
    details="The script's opening comment gives the line for your shell's start-up file.",
)
