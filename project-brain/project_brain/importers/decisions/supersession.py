"""Which decisions replace which, as either of the two says it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from project_brain.importers import dates, labels, statuses, translations
from project_brain.importers.decisions import parsing
from project_brain.importers.decisions.outline import DecisionOutline
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import squeezed
from project_brain.importers.statuses import PARTLY, SUPERSEDED
from project_brain.markdown.fields import as_list

_REPLACED_BY = (
    rf"(?:{SUPERSEDED}|deprecated)[*_]{{0,2}}"
    r"(?: (?:on |in |\()?(?:[\d/.-]{6,10}|[\w ,]{3,15} \d{4})\)?)?[-_ ]*(?:by|with|in favou?r of)"
    r"|successor(?=\W{0,2}:)"
)
# "Superseded ADR-3" can be read either way, so it counts only where the status has said which.
_POINTS_ON = rf"(?:{SUPERSEDED}|deprecated)(?=\W{{1,6}}(?:see\b|\[|adr))"
_REPLACES = r"super[sc]ee?des|replaces|obsoletes|deprecates"
_PHRASE = re.compile(
    rf"(?i)\b(?:(?P<by>{_REPLACED_BY}|(?P<unsure>{_POINTS_ON}))|{_REPLACES}"
    r"|super[sc]ed(?:ing|e(?=:)))\b"
)
_SUBJECT = r"(?:this|it)(?: (?:adr|decision|record|document|one))?"
_FILLERS = (
    rf"(?:{parsing.STATUS}|note|warning|update|accepted|proposed|approved|deprecated|superseded"
    r"|and|but|is|was|has|been|now|later|since|also|fully|hereby|on)"
)
_ALONE = re.compile(rf"(?i)(?!.*§)(?:[\W\d_]*(?:{_FILLERS}|{_SUBJECT})\b)*[\W\d_]*")
_ABOUT_ITSELF = re.compile(rf"(?i)\b{_SUBJECT}\b")
_RELATIONS = re.compile(
    rf"(?i)status|link|relat|reference|note|more information|history|metadata|{SUPERSEDED}|{_REPLACES}"
    rf"|{translations.words('status')}"
)
_REFERENCE = re.compile(
    r"(?:[\s:：*_`\"'“”(|,&+–—→>-]"
    r"|\b(?:and|see|the|later|new(?:er)?|in|adrs?|decisions?|records?)\b(?![-_ #№]{0,3}\d)(?![-.]\w))*"
    r"(?:\[\[(?P<wiki>[^\[\]]{1,300})\]\]|\[(?P<label>[^\[\]]{0,300})\]\(<?(?P<target>[^()>]{0,500})>?\)"
    r"|(?:<a href=.)?(?P<file>[\w./-]{1,200}\.md)\b|\[(?P<titled>[^\[\]]{1,300})\]\[[^\[\]]{0,50}\]"
    rf"|\[?(?:(?:{parsing.NAMED}|adrs|d)[-_ #№]{{0,3}}|#|(?![1-9]\d* (?!and\b)(?-i:[a-z])))"
    r"(?P<number>\d{1,5})(?!\d|[-/.]\d)(?:[-_][\w-]{1,100})?\]?)",
    re.I,
)

# What is said of one reference, before a list goes on to the next.
_GLOSS = re.compile(r"[*_` ]*(?:\([^()]*\)|(?::| [-–—]) [^,.;\n]*)(?=,| and )")
_A_PART = re.compile(
    rf"(?i){PARTLY}|(?<!-)\b(?:only|part|except|regarding|with respect to|insofar)\b|§|^\W?['’]s\b"
    r"|^\W*(?:(?:phase|decision|point|item|clause|rule|step|paragraph)s? |d)\d"
    rf"|^\W*{statuses.CONDITION}"
    r"|\b(?:remains? (?:in|valid|unchanged)|stands?\b|still (?:appl|hold))"
)


class Supersession:
    def __init__(self, pieces: list[Piece]) -> None:
        self._by_path = {piece.document.path: piece for piece in pieces if not piece.entry}
        self._by_number: dict[int | None, list[Piece]] = {}
        self._by_title: dict[str, list[Piece]] = {}
        for piece in pieces:
            self._by_number.setdefault(_number(piece), []).append(piece)
            for name in {squeezed(piece.title), squeezed(piece.entry or piece.document.stem)}:
                self._by_title.setdefault(name, []).append(piece)

    def link(self, piece: Piece) -> None:
        for is_replaced, tail in _statements(piece):
            named = [pair for pair in self._named(tail, piece) if pair[0] is not piece]
            reference = _REFERENCE.match(tail)
            if is_replaced and (named or (reference and not self._meant(reference, piece))):
                if _outlives(piece, _sentence(tail[reference.end() if reference else len(tail) :])):
                    continue
                piece.fields["status"] = "superseded"
            for other, said in named:
                if not is_replaced and _outlives(other, said):
                    continue
                newer, older = (other, piece) if is_replaced else (piece, other)
                if newer not in older.related.get("supersedes", ()):
                    newer.relate("supersedes", older)

    def _named(self, tail: str, piece: Piece) -> list[tuple[Piece, str]]:
        """The decisions named at the start of the text, each with what is then said of it."""
        found, position = [], 0
        while match := _REFERENCE.match(tail, position):
            gloss = _GLOSS.match(tail, match.end())
            position = (gloss or match).end()
            goes_on = gloss and _REFERENCE.match(tail, position)
            said = gloss[0] if gloss and goes_on else _sentence(tail[match.end() :])
            found += [(other, said) for other in self._meant(match, piece)]
        titled = _nearest(self._by_title.get(squeezed(tail.partition("\n")[0]), []), piece)
        return found or [(other, "") for other in titled]

    def _meant(self, match: re.Match[str], piece: Piece) -> list[Piece]:
        written = (match["wiki"] or "").partition("|")[0] or match["target"] or match["file"] or ""
        target, _, anchor = unquote(written).partition("#")
        source = piece.document.source
        path = source.resolve(target, piece.document, bool(match["wiki"])) if target else None
        if path in self._by_path:
            return [self._by_path[path]]
        name = (
            anchor or match["titled"] or target.rstrip("/").rpartition("/")[2].removesuffix(".md")
        )
        if titled := _nearest(self._by_title.get(squeezed(name), []), piece):
            return titled
        if "://" in target and match["label"] is not None:
            return []  # Another repository's numbers are not ours.
        number = int(match["number"]) if match["number"] else parsing.number_in_name(name)
        if number is None:
            number = parsing.number_in_name(match["label"] or "")
        return [] if number is None else _nearest(self._by_number.get(number, []), piece)


def _outlives(older: Piece, said: str) -> bool:
    """Whether only a part of it is said to be replaced, and it does not say more itself."""
    in_part = _A_PART.search(said.lower().replace(older.title.lower(), ""))
    return bool(in_part) and older.fields["status"] != "superseded"


def _number(piece: Piece) -> int | None:
    if piece.entry:
        return parsing.number_in_heading(piece.entry)
    in_name = parsing.number_of(piece.document)
    heading = piece.text.lstrip().partition("\n")[0].lstrip("# ")
    return parsing.number_in_heading(heading) if in_name is None else in_name


def _nearest(candidates: list[Piece], piece: Piece) -> list[Piece]:
    """The one in the same file, or folder, or anywhere; nothing if there are several."""
    for near in (
        [other for other in candidates if other.document is piece.document],
        [other for other in candidates if other.document.folder == piece.document.folder],
        candidates,
    ):
        if near:
            return near if len(near) == 1 else []
    return []


def _statements(piece: Piece) -> Iterator[tuple[bool, str]]:
    """Whether the decision is the one replaced, and the text that names the other."""
    outline = _outline(labels.shown(piece.text))
    is_retired = piece.fields["status"] == "superseded"
    keyed = [(key, as_list(value)) for key, value in piece.document.fields.items()]
    keyed = [] if piece.entry else keyed
    for row in labels.rows(outline.text[: outline.content_start])[-1:]:
        keyed += [(heading, [cell]) for heading, cell in row.cells.items()]
    for key, items in keyed:
        if re.fullmatch(rf"{_REPLACES}|(?:{SUPERSEDED})by", squeezed(key)):
            yield from ((squeezed(key).endswith("by"), item) for item in items)
        elif squeezed(key) == "status":
            yield from _in_text(_outline(", ".join(items)), is_retired)
    yield from _in_text(outline, is_retired)


def _outline(text: str) -> DecisionOutline:
    return DecisionOutline(translations.relations_in_english(text))


def _in_text(outline: DecisionOutline, is_retired: bool) -> Iterator[tuple[bool, str]]:
    text = outline.text
    for match in _PHRASE.finditer(text):
        line = _line_before(text, match.start())
        if (
            (match["unsure"] and not is_retired)
            or not _has_no_other_subject(line, is_title=text.lstrip().startswith(line + match[0]))
            or outline.is_about_something_else(match.start())
        ):
            continue
        is_in_place = match.start() < outline.content_start or any(
            map(_RELATIONS.search, outline.headings_over(match.start()))
        )
        if is_in_place or _ABOUT_ITSELF.search(re.split(r"[.;]\s", line)[-1]):
            yield from ((bool(match["by"]), tail) for tail in _tails(text, match.end()))


def _line_before(text: str, offset: int) -> str:
    """An item of an inner list goes on from the item that holds it."""
    *above, line = text[max(offset - 1000, 0) : offset].split("\n")
    outer = next((each for each in reversed(above) if each[:1].strip()), "")
    is_inner = line[:1].isspace() and re.match(r"[-*+] |\d+\. ", outer)
    return f"{outer}. {line}" if is_inner else line


def _has_no_other_subject(line: str, is_title: bool) -> bool:
    """Whether a phrase that follows these words is said of the decision itself."""
    *earlier, sentence = re.split(r"[.;]\W{0,2}\s|\s[|·•]\s", line)
    *opening, clause = re.split(r"[,(|—–]| - ", sentence)
    if len(clause) > 120 or not _ALONE.fullmatch(clause):
        return False
    if re.search(r"(?i)\bthis\b", clause) or (
        is_title and not statuses.A_DECISION.search(line, 12)
    ):
        return True
    if other := statuses.A_DECISION.search(line):
        # "Amended by ADR-3. Superseded by ADR-5" is a history; "ADR-3. It was superseded" is not.
        is_history = statuses.RELATION.search(line[: other.start()]) or _PHRASE.search(line)
        is_fresh = earlier and not opening and not _ABOUT_ITSELF.search(clause)
        return bool(is_history and is_fresh and not statuses.A_DECISION.search(clause))
    return all(_ALONE.fullmatch(p) or dates.span(p) or statuses.of_decision(p) for p in opening)


def _tails(text: str, start: int) -> list[str]:
    """What follows a phrase, or each item of a list that does; less any that says "in part"."""
    after = re.sub(r"^[ \t:*_#]*\s*", "", text[start : start + 1000]).partition("\n\n")[0]
    spans = labels.item_spans(after)
    items = (
        [labels.item_text(after[a:b]) for a, b in spans] if spans and not spans[0][0] else [after]
    )
    return [item for item in items if not re.search(PARTLY, _qualifier(item), re.I)]


def _sentence(text: str) -> str:
    """Its first, less any links. A line goes on only into one that starts in lower case."""
    linkless = re.sub(r"\[[^\[\]]*\]\([^()]*\)", "", text)
    return re.split(r"\.\s|\n(?! *[a-z(§])|[|·•]|\b(?:because|since|which)\b", linkless)[0]


def _qualifier(tail: str) -> str:
    linkless = re.sub(r"\[[^\[\]]*\](?:\([^()]*\))?", "", tail.partition("\n")[0])
    return " ".join(re.split(r"[.;] ", linkless)[0].split()[:6])


def link(pieces: list[Piece]) -> None:
    supersession = Supersession(pieces)
    for piece in pieces:
        supersession.link(piece)
