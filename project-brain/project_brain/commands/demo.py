from __future__ import annotations

from project_brain.commands._declaration import Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.commands import _demo_story

    steps = _demo_story.play()
    blocks = [
        "\n".join(
            filter(None, (step["says"] and f"\n# {step['says']}", step["shown"], step["output"]))
        )
        for step in steps
    ]
    return Reply({"steps": steps}, "\n".join(blocks).lstrip("\n"))


OPERATION = Operation(
    "demo",
    "Show the memory loop on a throwaway repository",
    run,
    group="Set-up",
    example="demo",
    keys=("steps",),
    details="It runs the real commands in a temporary folder, and leaves nothing behind.",
)
