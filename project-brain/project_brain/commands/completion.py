from __future__ import annotations

from project_brain.commands._declaration import Arg, Operation

OPERATION = Operation(
    "completion",
    "Print the script that completes commands and notes in your shell",
    None,
    group="Set-up",
    example="completion bash",
    args=(
        Arg("shell", "the shell to print it for", positional=True, choices=("bash", "zsh", "fish")),
        Arg("notes", "print the names and titles of notes, as the scripts do", "flag"),
    ),
    keys=("script",),
    details="The script's opening comment gives the line for your shell's start-up file.",
)
