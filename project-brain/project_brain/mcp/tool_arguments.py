"""From the arguments that a model and its client really send to the ones that were meant.

Only here does a blank count as not given. In a shell it is an unset variable, and leaving it out
would widen the command: `reset --wing ""` must not delete the default wing.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from project_brain.base.errors import WrongCall, nearest, not_one_of
from project_brain.commands._declaration import Arg
from project_brain.notes.header_keys import RULE_NAMES

_SYNONYMS = {
    "type": "kind", "kind": "type", "fields": "set", "id": "note", "path": "note", "q": "query",
    "content": "body", "text": "body", "next_steps": "next", "blockers": "blocked",
}  # fmt: skip
# What clients add to every call for their own use, with `_` and `-` taken out of the name.
_BOOKKEEPING = re.compile(
    r"(?:task)?progress|waitforprevious\w*|requiresapproval|securityrisk|chatinput|timeout\w*"
    r"|(?:tool|client|trace|telemetry)\w+|(?:call|request|session|conversation|thread|run)id|meta"
    r"|randomstring|heartbeat|requestheartbeat"
)
# Some clients ask the model why it makes each call. On a write, that may be the note's only text.
_REMARKS = re.compile(r"explanation|(?:inner)?thoughts?|thinking|reasoning|intent|justification")


def as_meant(
    given: Mapping[str, Any], known: Mapping[str, Arg], *, only_reads: bool
) -> tuple[dict[str, Any], list[str]]:
    """The arguments by their own names, and warnings. No text is dropped without a word."""
    arguments: dict[str, Any] = {}
    unknown, recovered = [], []
    for key, value, was_folded in _unfolded(given, known):
        name = _own_name(key, known)
        if name is None:
            if not (_is_padding(value) or _is_bookkeeping(key)):
                unknown.append(key)
        elif _is_padding(value) and not _is_meant(known[name], value):
            continue
        elif name == "limit" and str(value).strip() == "0":
            continue
        elif name in arguments and arguments[name] != value and str(arguments[name]).strip():
            raise WrongCall("bad-argument", f"{name} is given twice. Give it once.")
        elif name not in arguments or str(value).strip():
            arguments[name] = _without_blanks(known[name], value)
            recovered += [name] if was_folded else []
    for key in unknown:
        if not _can_be_ignored(key, arguments, known, only_reads):
            raise not_one_of("argument", key, known)
    warnings = [f"Ignored {key[:60]!r}, which is no argument of this tool." for key in unknown]
    if recovered:
        warnings.append(
            f"Recovered {', '.join(recovered)} from tool-call markup in another argument."
        )
    return arguments, warnings


def _own_name(key: str, known: Mapping[str, Arg]) -> str | None:
    """Accept `tags` for `tag` and the like."""
    key = key.strip().lower()
    other = _SYNONYMS.get(key, key)
    spellings = (key, key.removesuffix("s"), key + "s", other, other + "s")
    return next((spelling for spelling in spellings if spelling in known), None)


def _unfolded(given: Mapping[str, Any], known: Mapping[str, Arg]) -> list[tuple[str, Any, bool]]:
    """Each argument, and whether it came from inside another."""
    found = []
    for key, value in given.items():
        last = value[-1] if isinstance(value, list) and value else value
        # A search or a quotation may well be for such markup.
        is_prose = _own_name(key, known) not in (None, *RULE_NAMES)
        if isinstance(last, str) and "<" in last and is_prose:
            from project_brain.mcp import folded_markup

            names = [*known, *(name + "s" for name in known)]
            (_, own), *others = folded_markup.unfold(key, last, names)
            if others or key not in ("query", "quote"):
                value = [*value[:-1], own] if isinstance(value, list) else own
            found += [(name, text, True) for name, text in others]
        found.append((key, value, False))
    return found


def _is_padding(value: object) -> bool:
    """What a model gives for an argument that it does not want to use."""
    if isinstance(value, list):
        return all(item is None or (isinstance(item, str) and not item.strip()) for item in value)
    if isinstance(value, str):
        return value.strip() in ("", "null", "undefined", "[]", "{}")
    return not value


def _is_meant(arg: Arg, value: object) -> bool:
    if not isinstance(value, str):
        return False
    # An empty body can clear a section, and anyone may search for `null`.
    is_free_text = arg.required or arg.name == "query"
    return is_free_text and value != "[]" if value.strip() else arg.name == "body"


def _without_blanks(arg: Arg, given: object) -> object:
    """Left in a list, a blank item would match every note, or none."""
    if arg.kind == "list":
        return [item for item in arg.items(given) if item is not None and str(item).strip()]
    if arg.kind == "pairs" and isinstance(given, dict):
        return {key: value for key, value in given.items() if value not in ("", [], [""])}
    return given


def _plain(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "")


def _is_bookkeeping(key: str) -> bool:
    return key.startswith(("_", "$")) or _BOOKKEEPING.fullmatch(_plain(key)) is not None


def _can_be_ignored(
    key: str, arguments: Mapping[str, Any], known: Mapping[str, Arg], only_reads: bool
) -> bool:
    """Not if it may be a slip for a real argument, or hold what a write was meant to keep."""
    if _REMARKS.fullmatch(_plain(key)):
        return only_reads or "kind" not in known or bool(str(arguments.get("body", "")).strip())
    is_slip = any(name[0] == key[:1].lower() for name in nearest(key, known))
    has_subject = "query" not in known or bool(arguments.keys() - {"cwd", "limit"})
    return only_reads and has_subject and not is_slip
