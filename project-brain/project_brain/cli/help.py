"""Help text, made from the operations' declarations."""

from __future__ import annotations

import textwrap

from project_brain import commands
from project_brain.commands._declaration import GROUPS, Arg, Operation

WIDTH = 100
# Within a group, in the order in which people meet them. Any other follows, by name.
_ORDER = (
    "brief", "search", "recall", "read", "list", "add", "update", "check", "confirm", "handoff",
    "view", "edit", "move", "links", "doctor", "lint", "audit-open", "usage", "init", "demo",
    "setup", "hook-install", "import", "completion", "mcp",
)  # fmt: skip
_LONGEST_LABEL = 24


def grouped() -> dict[str, list[Operation]]:
    names = sorted(commands.names(), key=lambda name: (*_ORDER, name).index(name))
    loaded = [commands.load(name) for name in names]
    return {group: [op for op in loaded if op.group == group] for group in GROUPS}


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


def _fill(text: str, width: int, first: str = "", later: str = "") -> str:
    return textwrap.fill(
        text,
        min(width, WIDTH),
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
    )


def _columns(rows: list[tuple[str, str]], labels: list[str], width: int) -> list[str]:
    """A label that is too long for the column gets a line of its own."""
    longest = min(_LONGEST_LABEL, width // 3)
    indent = " " * (max((len(label) for label in labels if len(label) <= longest), default=0) + 4)
    return [
        _fill(text, width, f"  {label}".ljust(len(indent)), indent)
        if len(label) <= longest
        else f"  {label}\n" + _fill(text, width, indent, indent)
        for label, text in rows
    ]


def overview(width: int = WIDTH) -> str:
    lines = [_fill("Usage: project-brain [-C DIR] COMMAND [--json]", width)]
    for group, members in grouped().items():
        rows = [(operation.name, operation.summary) for operation in members]
        lines += ["", f"{group}:", *_columns(rows, commands.names(), width)]
    closing = "`project-brain COMMAND --help` gives its options and an example."
    return "\n".join([*lines, "", _fill(closing, width)])


def for_command(operation: Operation, width: int = WIDTH) -> str:
    rows = [(spelling(arg), arg.help) for arg in operation.args]
    rows.append(("--json", "print one JSON object"))
    return "\n".join([
        _fill(f"Usage: {usage(operation)}", width, later="    "),
        "",
        _fill(f"{operation.summary}. {operation.details}", width),
        "",
        *_columns(rows, [label for label, _ in rows], width),
        "",
        "Example:",
        f"  project-brain {operation.example}",
    ])  # fmt: skip
