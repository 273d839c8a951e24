from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.integrations.git_hooks import handlers

    lines = handlers.answer(call["hook"], call["arguments"], call.cwd)
    return Reply({"lines": lines}, "\n".join(lines))


OPERATION = Operation(
    "git-hook",
    "Answer one of git's hooks",
    run,
    group="For hosts",
    example="git-hook post-checkout",
    args=(
        Arg(
            "hook",
            "git's name for the hook",
            positional=True,
            required=True,
            choices=("post-commit", "post-checkout", "post-merge"),
        ),
        Arg("arguments", "what git passed to it", "list", metavar="ARGUMENT", positional=True),
    ),
    keys=("lines",),
    details="The hooks from `hook-install` call this. It does nothing until that has been run.",
)
