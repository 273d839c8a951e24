"""`--in`: run an operation in the project, in the personal vault, or in both."""

from __future__ import annotations

import os

from project_brain.base.errors import BrainError, Missing, WrongCall
from project_brain.commands._declaration import Arg, Call, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from project_brain.recall.results import Result

    Run = Callable[[Call], Reply]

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
    there = Call({**call.arguments, "in": place, "without": without}, call.cwd, call.agent)
    try:
        reply = run(there)
        reply.warn(there.unchecked())
        return reply
    finally:
        there.close()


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
        replies: dict[str, Reply] = {}
        mistakes = []
        for place in _places(call):
            try:
                replies[place] = _run_in(place, run, call)
            except WrongCall as mistake:
                mistakes.append(mistake)  # A kind or status may be in use in only one of them.
        if mistakes and not replies:
            raise mistakes[0]
        return _merged(call, replies)

    return run_in_each


def _merged(call: Call, replies: dict[str, Reply]) -> Reply:
    ranked: list[tuple[int, Any]] = [
        (rank, {**result, "in": place})
        for place, reply in replies.items()
        for rank, result in enumerate(reply.data["results"])
    ]
    # Scores from two indexes cannot be compared, so their results take turns.
    found = [result for _, result in sorted(ranked, key=lambda pair: pair[0])]
    data = dict(next(iter(replies.values())).data) if replies else {}
    data["warnings"] = [warning for reply in replies.values() for warning in reply.warnings]
    if order := call.arguments.get("sort"):
        found.sort(key=lambda result: result[order], reverse=True)
        data["total"] = sum(reply.data["total"] for reply in replies.values())
    found = found[: call["limit"]]
    lines = [_as_text(result, call["in"] == "all") for result in found]
    if data.get("total", 0) > len(found):
        lines.append(f"{data['total'] - len(found):,} more; raise the limit to see them.")
    empty = next((reply.text for reply in replies.values()), "") or _no_vault()
    return Reply({**data, "results": found}, "\n".join(lines) or empty)


def _as_text(result: Result, mixed: bool) -> str:
    from project_brain.recall import results

    first, newline, rest = results.as_text([result]).partition("\n")
    mark = " [in: personal]" if mixed and result["in"] == "personal" else ""
    return first + mark + newline + rest
