"""`--in`: run an operation in the project, in the personal vault, or in both."""

from __future__ import annotations

import os
from itertools import zip_longest

from project_brain.base.errors import BrainError, Missing, WrongCall
from project_brain.commands._declaration import Arg, Call, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.commands._declaration import Run
    from project_brain.recall.results import Result

_HELP = "personal is the vault"
IN = Arg("in", _HELP, metavar="PLACE", choices=("project", "personal"))
IN_ANY = Arg("in", _HELP, metavar="PLACE", choices=("project", "personal", "all"))


def _places(call: Call) -> list[str]:
    """The places asked for that exist. A missing vault is merely empty."""
    from project_brain.notes import brain, vault

    places = ["project"] if call["in"] == "all" and brain.find(call.cwd) else []
    return [*places, "personal"] if os.path.isdir(vault.location()) else places


def _run_in(place: str, run: Run, call: Call) -> Reply:
    without = _mirrored(call) if (call["in"], place) == ("all", "personal") else []
    return call.but({"in": place, "without": without}).answer(run)


def _mirrored(call: Call) -> list[str]:
    """Where the vault holds `mirror`'s copies of this project, which would be found twice."""
    from project_brain.integrations.obsidian import manifest
    from project_brain.notes import brain, vault

    project = brain.find(call.cwd)
    copies = manifest.copies_in(project, vault.location()) if project else {}
    return sorted({"/".join(path.split("/")[:3]) for path in copies})


def _no_vault() -> str:
    from project_brain.notes import vault

    return f"There is no personal vault at {vault.location()} yet. Add a note, or set BRAIN_DIR."


def first_found(run: Run) -> Run:
    """For an operation on one note: the project's, or failing that the vault's."""

    def run_where_found(call: Call) -> Reply:
        if call["in"] in (None, "project"):
            return run(call)
        misses: list[BrainError] = []
        for place in _places(call):
            try:
                reply = _run_in(place, run, call)
            except Missing as miss:
                misses.append(miss)
            else:
                reply.data["in"] = place
                return reply
        raise misses[0] if misses else Missing("no-vault", _no_vault())

    return run_where_found


def across(run: Run) -> Run:
    """For an operation that gives `results`: those of each place, as one list."""

    def run_in_each(call: Call) -> Reply:
        if call["in"] in (None, "project"):
            return run(call)
        replies = []
        mistakes = []
        for place in _places(call):
            try:
                reply = _run_in(place, run, call)
            except WrongCall as mistake:
                mistakes.append(mistake)  # A kind or status may be in use in only one of them.
            else:
                reply.data["results"] = [{**each, "in": place} for each in reply.data["results"]]
                replies.append(reply)
        if mistakes and not replies:
            raise mistakes[0]
        return merged(call, replies)

    return run_in_each


def merged(call: Call, replies: list[Reply]) -> Reply:
    """One reply with the results of several, by turns, since two indexes' scores do not compare."""
    turns = zip_longest(*(reply.data["results"] for reply in replies))
    found = [result for turn in turns for result in turn if result]
    data = dict(replies[0].data) if replies else {}
    data["warnings"] = [warning for reply in replies for warning in reply.warnings]
    if order := call.arguments.get("sort"):
        found.sort(key=lambda result: result[order], reverse=True)
        data["total"] = sum(reply.data["total"] for reply in replies)
    found = found[: call["limit"] or None]
    lines = [_as_text(result, call["in"] == "all") for result in found]
    if data.get("total", 0) > len(found):
        lines.append(f"{data['total'] - len(found):,} more; raise the limit to see them.")
    empty = next((reply.text for reply in replies), "") or _no_vault()
    return Reply({**data, "results": found}, "\n".join(lines) or empty)


def _as_text(result: Result, mixed: bool) -> str:
    from project_brain.recall import results

    first, newline, rest = results.as_text([result]).partition("\n")
    mark = " [in: personal]" if mixed and result.get("in") == "personal" else ""
    return first + mark + newline + rest
