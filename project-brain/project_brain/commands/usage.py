from __future__ import annotations

from project_brain.base import clock
from project_brain.base.errors import WrongCall
from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import at_most

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.sessions.served_notes import NoteUse, Served

_NOTES_LISTED = 10
HEADINGS = ("Model", "Messages", "Input", "Output", "Cache read", "Cache write", "Cost")


def run(call: Call) -> Reply:
    from project_brain.index import filters
    from project_brain.sessions import served_notes, usage

    since = filters.start_of(call["since"]) if call["since"] else ""
    until = filters.end_of(call["until"]) if call["until"] else ""
    if since and until and since > until:
        raise WrongCall("bad-date", f"--since {call['since']} is after --until {call['until']}.")
    report = usage.report(call.brain, since, until)
    titles = {name: name.replace("_", " ").capitalize() for name in usage.PERIODS}
    if since or until:
        first, last = (clock.minute(moment)[:10] for moment in (since, until))
        titles = {"all_time": f"From {first or 'the start'} to {last or 'now'}"}
    periods = {name: _period(title, report[name]) for name, title in titles.items()}
    parts = []
    if report["all_time"]["cost_usd"] is not None:
        parts.append(
            ["Costs are the client's own figures at list prices; - means that it gave none."]
        )
    notes = served_notes.report(call.catalog, since, until)
    parts += [*_rules(notes), *_notes(notes)]
    tabled = [lines + _models(report[name]) for name, lines in periods.items()]
    text = "\n\n".join(map("\n  ".join, tabled + parts))
    return Reply({**report, **notes}, text, prose=[*periods.values(), *parts])


def _rules(notes: Served) -> list[list[str]]:
    lines = [
        f"{one_line(use['title'], 70)} [{one_line(use['id'], 100)}]: stopped "
        f"{plural(use['stopped'], 'call')}, overridden {plural(use['overridden'], 'time')}"
        for use in notes["rules"]
        if use["stopped"]
    ]
    return [["Rules that stopped a call in this clone:", *lines]] if lines else []


def _notes(notes: Served) -> list[list[str]]:
    if not notes["counted_since"]:
        return [["No note has been served in this clone yet."]]
    served = f"Served in this clone, counting since {clock.day(notes['counted_since'])}"
    parts = []
    for title, listed in ((served, notes["served"]), ("Never served", notes["never_served"])):
        lines = at_most(_NOTES_LISTED, [*map(_note, listed)], "{:,} more; --json lists them all.")
        parts.append([f"{title}: {plural(len(listed), 'note')}", *lines])
    return parts


def _note(use: NoteUse) -> str:
    named = f"{one_line(use['title'], 70)} [{one_line(use['id'], 100)}]"
    ways = ", ".join(f"{way} {times:,}" for way, times in use["ways"].items())
    return f"{named}: {plural(use['times'], 'time')} ({ways})" if ways else named


def _period(title: str, totals: dict[str, Any]) -> list[str]:
    return [f"{title}: {plural(totals['conversations'], 'conversation')}"] + [
        f"Injected by {kind}: {plural(pushed['characters'], 'character')}, "
        + plural(pushed["times"], "time")
        for kind, pushed in totals["injected"].items()
    ]


def model_rows(totals: dict[str, Any]) -> list[tuple[str, ...]]:
    """The cells of a period's table, in the order of `HEADINGS`."""
    from project_brain.hosts.events import TOKEN_KINDS

    return [
        (
            model,
            *(f"{used[name]:,}" for name in ("messages", *TOKEN_KINDS)),
            "-" if used["cost_usd"] is None else f"${used['cost_usd']:,.2f}",
        )
        for model, used in totals["models"].items()
    ]


def _models(totals: dict[str, Any]) -> list[str]:
    rows = [(one_line(model, 40), *figures) for model, *figures in model_rows(totals)]
    table = [HEADINGS, *rows] if rows else []
    widths = [max(map(len, column)) for column in zip(*table)]
    return [
        "  ".join([model.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
        for model, *figures in table
    ]


OPERATION = Operation(
    "usage",
    "Show which notes were served, what was injected, and the tokens that conversations used",
    run,
    group="Health",
    example="usage --since 2026-12-01",
    args=(
        Arg("since", "count from this date, or a span like 7d", metavar="DATE"),
        Arg("until", "count up to the end of this date", metavar="DATE"),
    ),
    keys=(
        "since",
        "until",
        "last_7_days",
        "last_30_days",
        "all_time",
        "counted_since",
        "rules",
        "served",
        "never_served",
    ),
    details="A note is served by a brief, a push, a stop, a search or recall, or a read. "
    "Tokens come from the clients' transcripts. A cost is shown only where a client gave one.",
)
