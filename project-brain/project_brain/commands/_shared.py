"""Arguments and reply wording that several operations share."""

from __future__ import annotations

import sys

from project_brain.base import files
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.text import decode, encoding_warnings
from project_brain.commands._declaration import Arg, Call, Reply
from project_brain.notes.header_keys import RULE_KEYS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.index.catalog import Catalog
    from project_brain.recall.results import Result
    from project_brain.writing.receipt import Receipt

ROOT = Arg("root", "the project's folder (default: found from here)", positional=True)
NOTE = Arg("note", "an id, a path or a link name", positional=True, required=True)
NOTES = Arg(
    "notes", "ids, paths or link names", "list", metavar="NOTE", positional=True, required=True
)
BODY = Arg("body", "Markdown text", metavar="TEXT")
BODY_FILE = Arg(
    "body_file", "read the body from a file, or - for stdin", metavar="FILE", tool=False
)
CITE = Arg(
    "cite",
    "code it is about: path#Class.method, path:10-40, path, dir/ or a glob",
    "list",
    metavar="REF",
)
QUOTE = Arg("quote", "the cited line on which the note rests", "list", metavar="TEXT")
ABOUT = Arg("about", "code to show it at, without watching it", "list", metavar="REF")
RULES = tuple(Arg(key.name, key.help, "list", metavar=key.metavar) for key in RULE_KEYS)
TAG = Arg("tag", "tags to give it", "list")
ONLY_FOR_PROJECTS = "{} is for a project's notes. Leave it out."
FILTERS = (
    Arg("type", "only these kinds", "list", metavar="KIND"),
    Arg("status", "only these statuses", "list"),
    Arg("tag", "only notes with all these tags", "list"),
    Arg("area", "only notes in these areas", "list"),
    Arg("branch", "only notes written on this branch"),
    Arg("since", "only notes created since a date, or a span like 7d", metavar="DATE"),
)


def body_of(call: Call) -> str | None:
    body: str | None = call["body"]
    name = call["body_file"]
    if name is None:
        return body
    if body is not None:
        raise WrongCall("bad-argument", "Give --body or --body-file, not both.")
    data = sys.stdin.buffer.read() if name == "-" else files.read_if_present(call.path(name))
    if data is None:
        raise Missing("no-file", f"{name} does not exist. Check the path given to --body-file.")
    call.warnings += encoding_warnings("The input" if name == "-" else name, data)
    return decode(data)


def refuse(call: Call, names: Iterable[str], message: str) -> None:
    """Raise if one of these options was given. `message` has `{}` for its flag."""
    for name in filter(call.arguments.get, names):
        raise WrongCall("bad-argument", message.format("--" + name.replace("_", "-")))


def tried_on_recent_commands(call: Call, key: str) -> list[str]:
    """Lines for the receipt of a write that has given a note rules on commands."""
    is_given = call["forbid_command"] or call["before"] or call["unless"]
    entry = call.catalog.by_key(key) if is_given else None
    if entry is None:
        return []
    from project_brain.sessions import recent_commands

    return recent_commands.trial(call.brain, entry)


def at_most(most: int, lines: list[str], rest: str) -> list[str]:
    """The first lines, then `rest` if there are more. It has `{}` for their number."""
    return [*lines[:most], rest.format(len(lines) - most)] if lines[most:] else lines


def saved(receipt: Receipt, what: str, *more: str) -> Reply:
    """The reply to a write. It names the checkout and branch, so that a stray write shows."""
    identity = "" if f"/{receipt['path']}".endswith("/" + receipt["id"]) else f" [{receipt['id']}]"
    branch = f" on {receipt['branch']}" if receipt["branch"] else ""
    lines = [f"{what}{identity}: {receipt['path']}", *more, f"In {receipt['root']}{branch}."]
    return Reply(receipt, "\n".join(lines))


def listed(
    catalog: Catalog, found: list[Result], empty: str, notices: list[str] | None = None
) -> Reply:
    from project_brain.recall import results

    warnings = [*(notices or ()), *results.skipped_warnings(catalog)]
    return Reply({"results": found, "warnings": warnings}, results.as_text(found) or empty)
