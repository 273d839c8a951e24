"""Help text, made from the operations' declarations."""

from __future__ import annotations

import textwrap

from project_brain import operations
from project_brain.operation import GROUPS, Arg, Operation

_WIDTH = 96


def grouped() -> dict[str, list[Operation]]:
    loaded = [operations.load(name) for name in operations.names()]
    groups = {group: [op for op in loaded if op.group == group] for group in GROUPS}
    return {group: members for group, members in groups.items() if members}


def spelling(arg: Arg) -> str:
    value = "|".join(arg.choices) or arg.metavar
    word = value if arg.positional else arg.flag if arg.kind == "flag" else f"{arg.flag} {value}"
    return word + ("..." if arg.kind in ("list", "pairs") else "")


def usage(operation: Operation) -> str:
    words = [
        spelling(arg) if arg.required else f"[{spelling(arg)}]"
        for arg in operation.args
        if arg.positional or arg.required
    ]
    has_options = any(not arg.positional and not arg.required for arg in operation.args)
    return " ".join(["project-brain", operation.name, *words, *["[OPTIONS]"] * has_options])


def _columns(rows: list[tuple[str, str]], width: int) -> list[str]:
    return [
        textwrap.fill(
            text, _WIDTH, initial_indent=f"  {name:<{width}}  ", subsequent_indent=" " * (width + 4)
        )
        for name, text in rows
    ]


def overview() -> str:
    lines = ["Usage: project-brain [-C DIR] COMMAND [--json]"]
    width = max(map(len, operations.names()))
    for group, members in grouped().items():
        lines += ["", f"{group}:", *_columns([(op.name, op.summary) for op in members], width)]
    return "\n".join(
        [*lines, "", "`project-brain COMMAND --help` gives its options and an example."]
    )


def for_command(operation: Operation) -> str:
    rows = [(spelling(arg), arg.help) for arg in operation.args]
    rows.append(("--json", "print one JSON object"))
    return "\n".join([
        f"Usage: {usage(operation)}",
        "",
        textwrap.fill(f"{operation.summary}. {operation.details}", _WIDTH),
        "",
        *_columns(rows, max(len(name) for name, _ in rows)),
        "",
        "Example:",
        f"  project-brain {operation.example}",
    ])  # fmt: skip
