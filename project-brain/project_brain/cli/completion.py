"""Shell completion, made from the operations' declarations and the scripts in shells/."""

from __future__ import annotations

import os
from shlex import quote

from project_brain.base import files
from project_brain.base.text import one_line
from project_brain.cli import help
from project_brain.commands._declaration import Arg, Operation
from project_brain.index.catalog import Catalog
from project_brain.index.condition import of_kind
from project_brain.notes.kinds import KINDS

_FILES, _NOTES = ":files", ":notes"
_FILE_METAVARS = ("FILE", "PATH", "ROOT", "DIR", "VAULT")
_COMMON_FLAGS = ("--json", "--help")
_NOTES_OFFERED = 2000


def script(shell: str) -> str:
    template = os.path.join(os.path.dirname(__file__), "shells", f"completion.{shell}")
    text = files.read_bytes(template).decode()
    declared = [operation for members in help.grouped().values() for operation in members]
    for slot, filling in {"bash": _bash, "zsh": _zsh, "fish": _fish}[shell](declared).items():
        text = text.replace(f"@{slot}@", filling)
    return text.rstrip()


def note_names(catalog: Catalog) -> dict[str, str]:
    """The shortest name of each recent note, with its title."""
    resolver, names = catalog.resolver(), {}
    for entry in catalog.notes(~of_kind("update"), limit=_NOTES_OFFERED):
        stem = entry.path.rpartition("/")[2][:-3]
        is_plain = entry.key == entry.path and resolver.candidates(stem) == [entry.path]
        name = stem if is_plain else entry.key
        if name.isprintable():
            names[name] = one_line(entry.title, 80)
    return names


def _offer(arg: Arg) -> str:
    """The words that an argument takes, or where to get them."""
    if arg.choices:
        return " ".join(arg.choices)
    if arg.metavar == "NOTE":
        return _NOTES
    if arg.metavar in _FILE_METAVARS or arg.name == "cite":
        return _FILES
    if arg.metavar == "KIND":
        return " ".join(KINDS)
    if arg.metavar == "STATUS":
        return " ".join(dict.fromkeys(s for kind in KINDS.values() for s in kind.statuses))
    return ""


def _options(operation: Operation) -> list[Arg]:
    return [arg for arg in operation.args if not arg.positional]


def _positions(operation: Operation) -> list[tuple[str, Arg]]:
    """Each positional argument with its number, or `*` if it takes all that are left."""
    positional = [arg for arg in operation.args if arg.positional]
    return [("*" if arg.kind == "list" else str(at), arg) for at, arg in enumerate(positional, 1)]


def _bash(declared: list[Operation]) -> dict[str, str]:
    cases = {
        "' 1'": " ".join(operation.name for operation in declared),
        "' -'": " ".join(("-C", "--version", *_COMMON_FLAGS)),
    }
    for operation in declared:
        name, options = operation.name, _options(operation)
        cases[f"'{name} -'"] = " ".join((*(arg.flag for arg in options), *_COMMON_FLAGS))
        cases.update((f"'{name} {a.flag}'", _offer(a)) for a in options if a.kind != "flag")
        for position, arg in _positions(operation):
            cases[f"'{name} '" + position.replace("*", "[0-9]*")] = _offer(arg)
    lines = [f"        {place}) offer={quote(offer)} ;;" for place, offer in cases.items()]
    return {"CASES": "\n".join(lines)}


def _zsh(declared: list[Operation]) -> dict[str, str]:
    def value(arg: Arg) -> str:
        actions = {_FILES: "_files", _NOTES: "_project_brain_notes", "": " "}
        label = arg.metavar.lower().replace(":", r"\:")
        return f":{label}:" + actions.get(_offer(arg), f"({_offer(arg)})")

    def option(arg: Arg) -> str:
        meaning = "".join("\\" + c if c in "[]:\\" else c for c in arg.help)
        if arg.kind == "flag":
            return f"{arg.flag}[{meaning}]"
        return "*" * (arg.kind in ("list", "pairs")) + f"{arg.flag}=[{meaning}]{value(arg)}"

    commands, cases = [], []
    for operation in declared:
        specs = [*map(option, _options(operation)), *_COMMON_FLAGS]
        specs += [position + value(arg) for position, arg in _positions(operation)]
        commands.append("        " + quote(f"{operation.name}:{operation.summary}"))
        cases.append(f"        {operation.name}) _arguments {' '.join(map(quote, specs))} ;;")
    return {"COMMANDS": "\n".join(commands), "CASES": "\n".join(cases)}


def _fish(declared: list[Operation]) -> dict[str, str]:
    def rule(place: str, *words: str) -> str:
        return " ".join(
            ["complete -c project-brain -n", f"'__project_brain_at \"{place}\"'", *words]
        )

    def value(arg: Arg) -> str:
        sources = {_FILES: "-F", _NOTES: "-k -a '(__project_brain_notes)'", "": "-f"}
        return sources.get(_offer(arg), f"-f -a {quote(_offer(arg))}")

    rules, valued = [], []
    for operation in declared:
        name = operation.name
        rules.append(rule(" 1", "-a", name, "-d", quote(operation.summary)))
        rules += [rule(f"{name} {at}", value(arg)) for at, arg in _positions(operation)]
        for arg in _options(operation):
            takes = [] if arg.kind == "flag" else ["-r", value(arg)]
            rules.append(rule(f"{name} *", "-l", arg.flag[2:], *takes, "-d", quote(arg.help)))
            valued += [quote(f"{name} {arg.flag}")] if takes else []
    return {"RULES": "\n".join(rules), "VALUED": " ".join(valued)}
