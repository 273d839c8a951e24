from __future__ import annotations

from project_brain.base.errors import BrainError, WrongCall
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    import json

    from project_brain.integrations.mempalace.client import Palace
    from project_brain.integrations.mempalace.server import Server

    # A bridge's caller reads stdout, so a failure is JSON there too.
    try:
        with Palace(Server()) as palace:
            result, exit_code = palace.call(call["tool"], _arguments(call["arguments"])), 0
    except BrainError as error:
        result = {"error": {"code": error.code, "message": error.message}}
        exit_code = error.exit_code
    return Reply(result, json.dumps(result), exit_code)


def _arguments(text: str) -> dict[str, object]:
    from project_brain.base import jsonio

    try:
        arguments = jsonio.loads(text)
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        raise WrongCall(
            "bad-argument", """The arguments are one JSON object, like '{"wing": "x"}'."""
        )
    return arguments


OPERATION = Operation(
    "mempalace-bridge",
    "Call one tool of the real MemPalace server, and print its JSON result",
    run,
    group="Integrations",
    example="mempalace-bridge mempalace_list_wings '{}'",
    args=(
        Arg("tool", "such as mempalace_list_rooms", positional=True, required=True),
        Arg(
            "arguments",
            "a JSON object (default: {})",
            metavar="JSON",
            positional=True,
            default="{}",
        ),
    ),
    details="It starts `mempalace-mcp`, or the command in PROJECT_BRAIN_MEMPALACE_SERVER. "
    "A blank wing, which MemPalace takes for every wing, is refused.",
)
