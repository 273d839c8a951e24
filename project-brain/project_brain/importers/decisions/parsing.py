"""Read a decision's title, status, date and gist, from an ADR or from an entry in a log."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from project_brain.base.text import one_line
from project_brain.importers import dates, labels, quoting, statuses, translations
from project_brain.importers.decisions.outline import CONTENT, DecisionOutline
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import ImportedFile

STATUS = rf"(?:(?:decision|adr|current) )?status(?: ?(?:/|&|and) ?\w+)?|state|{translations.words('status')}"
_EVENT = "accept(?:ed|ance)|approv(?:ed|al)|propos(?:ed|al)|published|effective|written|recorded"
_DATE = (
    r"(?:decision |creation )?date(?: (?:decided|created|of decision|of creation)| ?(?:/|&|and) ?time)?"
    rf"|(?:decided|created)(?: on| at| date)?|{translations.words('date')}"
)
_EVENT_DATE = rf"(?:date )?(?:{_EVENT}|start)(?: on| at| date)?"
_CHANGE_DATE = r"(?:last )?(?:updated|modified)(?: on| at)?"
_HISTORY = r"change ?log|(?:revision |change )?history"
PREFIX = r"m?adr|ad|dr|dec|(?:architectur\w+ )?decision(?: record)?"
# A project may put its own letters around it, as in ACME-ADR-API-007.
NAMED = rf"(?:(?-i:[A-Z]{{2,8}})-(?=adr))?(?:{PREFIX})(?:-(?-i:[A-Z]{{2,10}})(?=-\d))?"
_PREFIXED = rf"\[?(?:{NAMED}|d(?=-|\d+(?:[.:]| [-–—]) ))[-_ #:.]{{0,3}}(\d{{1,5}})\b\]?"
_NUMBERING = re.compile(
    rf"(?i)^(?:\W{{0,3}}(?:{NAMED})[-_ #]{{0,2}}\d[\d.-]*[a-z]?(?=[:\]] | [-–—] )\]?|{_PREFIXED}"
    r"|\d{1,5}(?=[.:)] | [-–—] )\)?|0\d+\b|(?:adr|title|decision|[a-z ]*decision record)(?=:))"
)
# The headings and labels under which people say what they decided.
_DECIDED = (
    r"(?:final |proposed )?decisions?(?: outcome| made| taken| (?:and|&) \w+)?|outcome"
    rf"|(?:chosen|selected) (?:option|solution|approach|design)|{translations.words('decision')}"
)
_FACT = re.compile(r"[-*+> ]*(?:\*\*|__)?\w[\w /-]{0,24}(?:\*\*|__)?:(?!//).*")
_NO_TITLE = re.compile(
    rf"(?i)\W*(?:{STATUS}|title|context|m?adr|(?:.{{0,40}}architecture |[a-z ]*)decision record)?\W*"
)
_GROUP = re.compile(r"(?i)[\W\d]*\w+(?: (?:decisions|adrs))?\W*")
_OPENING = 1000  # Characters in which a banner, badge or tag may give a status.
_SEPARATORS = " \t-–—:：.|·"


def number_in_name(stem: str) -> int | None:
    """The 7 of `0007-use-x` or `ADR-007`. A date is not a number."""
    match = re.match(rf"(?i){_PREFIXED}|(\d{{1,5}})\b", stem.replace("_", "-"))
    starts_with_date = (dates.span(stem) or (1,))[0] == 0
    return int(match[1] or match[2]) if match and not starts_with_date else None


def number_of(document: ImportedFile) -> int | None:
    """From its name, or from that of the folder which it is the index of."""
    is_index = document.name in ("readme", "index")
    return number_in_name(document.folder.rpartition("/")[2] if is_index else document.stem)


def number_in_heading(heading: str) -> int | None:
    match = re.match(rf"(?i){_PREFIXED}|(\d{{1,5}})[.:)] ", labels.plain(heading))
    return int(match[1] or match[2]) if match else None


def has_prefix(heading: str) -> bool:
    return re.match(f"(?i){_PREFIXED}", labels.plain(heading)) is not None


def bare_title(heading: str) -> str:
    """Without its number, and without a date at either end."""
    title = re.sub(r"(?i)^\W*YYYY-MM-DD\W*", "", labels.plain(heading))
    if found := dates.span(title):
        before, after = title[: found[0]], title[found[1] :]
        if not before.strip("\\[( "):
            title = re.sub(r"^\[([^\[\]]+)\]$", r"\1", after.lstrip("\\])" + _SEPARATORS))
        elif not after.strip("]) ") and re.search(r"(?:[\[(]|[-–—:|] )$", before):
            title = before.rstrip("[(" + _SEPARATORS)
    bare = _NUMBERING.sub("", title)
    return bare.lstrip(_SEPARATORS) if bare != title else title


def describe(piece: Piece, groups: Sequence[str] = ()) -> None:
    """Fill in a decision from its text, and from its header or the headings that it is under."""
    outline = DecisionOutline(piece)
    header = None if piece.entry else piece.document
    written = outline.values(STATUS)
    piece.title = _title(piece, labels.shown(piece.text))
    piece.fields.update(_status(piece, written, groups))
    piece.doubt = piece.doubt or _doubt(piece, written, outline)
    if not (header and (header.get("summary") or header.get("description"))):
        piece.fields["summary"] = _gist(piece, outline)
    piece.created = _date(piece, outline, written, groups)


def _date(
    piece: Piece, outline: DecisionOutline, statuses_written: list[str], groups: Sequence[str]
) -> str:
    """The day on which it was decided, or else the nearest thing to that."""
    stated, name = outline.values(_DATE), piece.entry or piece.document.stem
    named = [name] if dates.span(name) else []
    history = "\n".join(outline.values(_HISTORY)).split("\n")
    stages = map(labels.plain, "\n".join(statuses_written).split("\n"))
    created = piece.document.date(
        *(named if piece.entry else []),
        *stated,
        *(line for line in stages if statuses.of_decision(line) not in (None, "superseded")),
        *named,
        *filter(dates.span, reversed(groups)),
        *filter(dates.is_all_of, filter(None, outline.preamble.split("\n"))),
        *outline.values(_EVENT_DATE),
        *outline.values(_CHANGE_DATE),
        min(filter(None, map(dates.read, history)), default=""),
    )
    unread = next((value for value in stated if re.search(r"\d", value)), "")
    if not created and unread and not dates.is_ambiguous(unread):
        piece.document.warn(f"{one_line(unread, 40)!r} is not a date; write it as 2026-12-25")
    return created


def _title(piece: Piece, text: str) -> str:
    document = piece.document
    first = re.search(
        r"(?m)^ {0,3}#{1,3}(?!#) *(.+?)[ #]*$|^(\S.*)\n=+ *$|<h1[^<>]*>([^<>]+)</h1>", text
    )
    heading = first[first.lastindex or 0] if first else ""
    if CONTENT.fullmatch(heading) or re.match(r"(?i)context and problem|status\W", heading):
        heading = ""
    own = [piece.entry] if piece.entry else [document.get("title"), heading]
    opening = text.partition("\n")[2].strip().partition("\n")[0] if piece.entry else ""
    named = re.sub(r"[-_]+", " ", re.sub(rf"(?i)^(?:{_PREFIXED}|[\d-]+)", "", document.stem))
    for candidate in (*own, labels.first(text, "title"), labels.item_text(opening), named):
        title = bare_title(candidate.strip().partition("\n")[0])
        if not _NO_TITLE.fullmatch(title):
            return title
    return labels.plain(piece.entry or document.stem)


def _status(piece: Piece, written: list[str], groups: Sequence[str]) -> dict[str, str]:
    for value in written:
        if status := statuses.of_decision(value):
            said = one_line(labels.plain(value.partition("\n\n")[0]), 200)
            in_header = not piece.entry and piece.document.get("status")
            keep = not in_header and said.lower() != status
            return {"status": status, **({"original_status": said} if keep else {})}
    if piece.entry.startswith("~~"):
        return {"status": "superseded"}
    filed_under = [group for group in groups if _GROUP.fullmatch(group)]
    for status in ("superseded", "rejected", "proposed"):
        if status in map(
            statuses.of_decision, filed_under if piece.entry else piece.document.folders[1:]
        ):
            return {"status": status}
    piece.has_status = bool(written)
    unknown = (v for v in written if not re.match(rf"(?i)\W*(?:{statuses.REPLACES}|amends)", v))
    piece.doubt = next(unknown, "")
    return {"status": "proposed" if piece.doubt else "accepted"}


def _doubt(piece: Piece, written: list[str], outline: DecisionOutline) -> str:
    """A line of its status or its opening that may say that it has ended."""
    opening = outline.preamble[:_OPENING].strip().split("\n")
    lines = "\n".join(written).split("\n") + opening[bool(written) :]
    return next(filter(statuses.hints_at_an_end, lines), "")


def _gist(piece: Piece, outline: DecisionOutline) -> str:
    """What was decided, in its own words. Empty unless it is labelled so, or is all that there is."""
    gist = quoting.under(piece.text, _DECIDED)
    if gist is None and not outline.sections[1:]:  # A few lines, with no parts to choose between.
        lines = labels.shown(piece.text).strip().split("\n")
        prose = takewhile(lambda line: not _FACT.fullmatch(line), dropwhile(_is_preamble, lines))
        gist = quoting.opening("\n".join(prose))
    return gist if gist and gist.rstrip(".") != piece.title.rstrip(".") else ""


def _is_preamble(line: str) -> bool:
    is_fact = re.match(rf"(?i)\W*(?:{STATUS}|{_DATE}|authors?|deciders?)\W{{0,2}}[:：]", line)
    return bool(is_fact) or line.startswith("#") or not line.strip() or dates.is_all_of(line)
