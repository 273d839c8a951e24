"""Notes on a terminal: a table for `list`, highlighted passages for `search`, and `read`."""

from __future__ import annotations

import re

from project_brain.base import clock
from project_brain.base.text import one_line
from project_brain.cli.colour import STATE_STYLES, painted, paragraph, tint
from project_brain.cli.screen import Screen, cells, clip, wrap
from project_brain.cli.table import Column, Row, table
from project_brain.commands._declaration import Reply
from project_brain.markdown.fields import as_list
from project_brain.recall import freshness, results
from project_brain.search import terms
from project_brain.search.english import STOP_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.recall.results import Result

_STATUS_STYLES = {"blocked": "red", "in-progress": "blue", "proposed": "blue"}
_MATCH = "bold yellow"


def as_table(screen: Screen, reply: Reply, _: dict[str, object]) -> list[str]:
    found = reply.data["results"]
    columns = [
        Column("ID"),
        Column("Kind"),
        Column("Status"),
        Column("Code", spare=True),
        Column("Date", spare=True),
        Column("Level", spare=True),
        Column("In"),
        Column("Title", main=True),
    ]
    lines = table(screen, columns, [_row(screen, result) for result in found]) if found else []
    left_out = reply.data.get("total", 0) - len(found)
    more = paragraph(screen, f"{left_out:,} more; raise the limit to see them.", "dim")
    return lines + more if lines and left_out > 0 else lines


def _row(screen: Screen, result: Result) -> Row:
    state = "edited" if result.get("concern") == "low" else result["freshness"] or ""
    # A page answers to its file's name, and a whole path would crowd out the titles.
    name = result["id"].rpartition("/")[2].removesuffix(".md")
    return Row(
        (name, "cyan"),
        result["type"],
        (result["status"], _STATUS_STYLES.get(result["status"], "")),
        (state, STATE_STYLES.get(state, "")),
        (clock.day(result["created"]), "dim"),
        result["level"] or "",
        result.get("in") or "",
        result["title"],
        # Its status already says that it is superseded.
        remarks=_cautions(screen, {**result, "successor": None}, with_diff=False),
    )


def _cautions(screen: Screen, result: Result, with_diff: bool = True) -> list[str]:
    lines = []
    for caution in results.cautions(result):
        if not caution.startswith(" "):
            lines += paragraph(screen, one_line(caution), "yellow", 2)
        elif with_diff:
            lines += tint(screen, clip("  " + caution.expandtabs(4), screen.width), "cautions")
    return lines


def as_passages(screen: Screen, reply: Reply, given: dict[str, object]) -> list[str]:
    wanted = _terms_of(" ".join(as_list(given.get("query"))))

    def marked(text: str, style: str = "", indent: int = 0) -> list[str]:
        lines = wrap(one_line(text), screen.width - indent)
        return [
            " " * indent + painted(screen, line, _matches(line, wanted), style) for line in lines
        ]

    lines: list[str] = []
    for result in reply.data["results"]:
        is_note = "role" not in result  # Otherwise a conversation, from --transcripts.
        source = result.get("heading") if is_note else result["role"]
        lines += marked(result["title"], "bold")
        lines += _place(screen, result["path"], _facts(result, is_note))
        if result.get("snippet") not in (None, "", result["title"]):
            lines += marked((f"[{source}] " if source else "") + result["snippet"], indent=2)
        lines += [*(_cautions(screen, result) if is_note else ()), ""]
    return lines[:-1]


def _facts(result: Result, is_note: bool) -> str:
    if is_note:
        facts = [results.label(result)]
        facts += (
            [freshness.unchanged(result["since_import"])] if result["freshness"] == "fresh" else []
        )
        facts += ["in the personal vault"] if result.get("in") == "personal" else []
    else:
        facts = [result["agent"], result["branch"] or "", clock.day(result["created"] or "")]
    return one_line(", ".join(filter(None, facts)))


def _place(screen: Screen, path: str, facts: str) -> list[str]:
    """The path stays whole on its line, so that it can be clicked or copied."""
    shown = "  " + screen.paint(path.replace("\n", " "), "cyan")
    if cells(f"  {path}  {facts}") <= screen.width:
        return [f"{shown}  {screen.paint(facts, 'dim')}"]
    return [shown, *paragraph(screen, facts, "dim", 2)]


def _terms_of(query: str) -> set[str]:
    words = terms.words(query)
    telling = [word for word in words if word.plain not in STOP_WORDS] or words
    return {term for word in telling for term in (*word.parts, *word.wholes)}


def _matches(line: str, wanted: set[str]) -> list[tuple[int, int, str]]:
    """The words that the search engine would count as a match, stems and identifiers included."""
    spans = []
    for token in re.finditer(r"\w+", line) if wanted else ():
        # In a script without spaces a token is a whole clause, so each character stands alone.
        is_clause = any(map(terms.is_unspaced, token[0]))
        for piece in re.finditer(r"[a-zA-Z\d]+|." if is_clause else ".+", token[0]):
            if wanted & _terms_of(piece[0]):
                spans.append((token.start() + piece.start(), token.start() + piece.end(), _MATCH))
    return spans


def as_note(screen: Screen, reply: Reply, _: dict[str, object]) -> list[str]:
    header, gap, body = reply.text.partition("\n\n")
    title, _newline, facts = header.partition("\n")
    lines = [screen.paint(title, "bold"), *tint(screen, facts, "cautions")]
    return [*lines, "", *tint(screen, body, "markdown")] if gap else lines
