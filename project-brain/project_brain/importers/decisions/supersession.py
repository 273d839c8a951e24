"""Which decisions replace which, as either of the two says it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

from project_brain.base.text import one_line
from project_brain.importers import labels, statuses, translations
from project_brain.importers.decisions import parsing
from project_brain.importers.decisions.outline import DecisionOutline
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import squeezed
from project_brain.importers.statuses import PARTLY, REPLACES, SUPERSEDED
from project_brain.markdown.fields import as_list

# What stands between "superseded" and the name of the successor.
_BY = re.compile(
    r"(?i)[*_]*(?: (?:on |in |\()?[\w ,/.-]{3,20}\d\)?)?[-_ ]*(?:by|with|in favou?r of)\b"
)
_RELATIONS = re.compile(
    rf"(?i)status|link|relat|reference|note|more information|history|metadata|{SUPERSEDED}|{REPLACES}"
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

_CLAIM = re.compile(rf"(?i)(?:\w+ )?\b(?:{REPLACES})\b(?:.|\n(?!\n)){{0,300}}")
_SPEAKS_OF_IT = re.compile(
    rf"(?i)(?:super[sc]ed\w+|replaced by)\W+(?:\w+ ){{0,3}}(?:\[|{parsing.NAMED})"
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
        # A header has no room to say that only a part is replaced, so the text may narrow it.
        in_part = {
            other
            for claim in _CLAIM.finditer(
                labels.shown(piece.text) if piece.document.field("supersedes") else ""
            )
            for name in statuses.A_DECISION.finditer(claim[0])
            for other, _ in self._named(name[0], piece)
            if _outlives(other, _sentence(claim[0]).replace(name[0], ""))
        }
        for is_replaced, tail in _statements(piece):
            named = [pair for pair in self._named(tail, piece) if pair[0] is not piece]
            reference = _REFERENCE.match(tail)
            if is_replaced and (named or (reference and not self._meant(reference, piece))):
                if _outlives(piece, _sentence(tail[reference.end() if reference else len(tail) :])):
                    continue
                piece.fields["status"] = "superseded"
            if reference and not (named or is_replaced or _A_PART.search(_sentence(tail))):
                self._replace_outside(piece, reference)
            for other, said in named:
                if not is_replaced and (_outlives(other, said) or other in in_part):
                    continue
                newer, older = (other, piece) if is_replaced else (piece, other)
                if newer not in older.related.get("supersedes", ()):
                    newer.relate("supersedes", older)

    def _replace_outside(self, piece: Piece, reference: re.Match[str]) -> None:
        if file := _linked_file(piece, reference):
            piece.replaced_files.append(file)
        else:
            name = one_line(reference[0], 60)
            piece.document.warn(f"it supersedes {name}, which is not in this import and stays live")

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
        if path is None and _linked_file(piece, match):
            return []  # Another folder has its own numbers.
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


def _linked_file(piece: Piece, reference: re.Match[str]) -> str:
    target = unquote(reference["target"] or reference["file"] or "").partition("#")[0]
    file = piece.document.on_disk(target)
    return file if os.path.isfile(file) else ""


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
        if re.fullmatch(rf"{REPLACES}|(?:{SUPERSEDED})by", squeezed(key)):
            yield from ((squeezed(key).endswith("by"), item) for item in items)
        elif squeezed(key) == "status":
            yield from _in_text(_outline(", ".join(items)), is_retired)
    yield from _in_text(outline, is_retired)


def _outline(text: str) -> DecisionOutline:
    return DecisionOutline(translations.relations_in_english(text))


def _in_text(outline: DecisionOutline, is_retired: bool) -> Iterator[tuple[bool, str]]:
    text = outline.text
    for stage, match in statuses.statements(text):
        end = match.start("rest")
        by = _BY.match(text, end) if stage == "superseded" else None
        # "Superseded ADR-3" can be read either way, so it counts only where the status has said which.
        if not (stage == "replaces" or by or (stage == "superseded" and is_retired)):
            continue
        is_in_place = end < outline.content_start or any(
            map(_RELATIONS.search, outline.headings_over(end))
        )
        if (is_in_place or "this" in match["lead"]) and not outline.is_about_something_else(end):
            yield from (
                (stage != "replaces", tail) for tail in _tails(text, by.end() if by else end)
            )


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
    linked = {older for piece in pieces for older in piece.related.get("supersedes", ())}
    for piece in (p for p in pieces if p not in linked and p.fields["status"] == "accepted"):
        is_applied = piece.related.get("supersedes") or piece.replaced_files
        if not is_applied and _SPEAKS_OF_IT.search(piece.text, 0, 2000):
            piece.document.warn("nothing was retired on what it says of superseding; `update` can")
