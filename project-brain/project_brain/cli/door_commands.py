"""Run `hook`, `mcp` and `completion`, which need packages that `commands` may not import."""

from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.commands._declaration import Call, Reply


def _hook(call: Call) -> Reply:
    from project_brain.hooks import dispatch

    dispatch.run([call["event"]], call.cwd)
    return Reply({}, "")


def _mcp(call: Call) -> Reply:
    from project_brain.mcp.server import serve

    serve(call.cwd)
    return Reply({}, "")


def _completion(call: Call) -> Reply:
    from project_brain.cli import completion

    if call["notes"]:
        names = completion.note_names(call.catalog)
        return Reply({"notes": names}, "\n".join(map("\t".join, names.items())))
    if not call["shell"]:
        raise WrongCall("missing-argument", "Name your shell: bash, zsh or fish.")
    script = completion.script(call["shell"])
    return Reply({"script": script}, script)


RUNS = {"hook": _hook, "mcp": _mcp, "completion": _completion}
