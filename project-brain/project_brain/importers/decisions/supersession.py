"""Which decisions replace which, where either of the two says so and says no more.

What a sentence means is left to a reader: it retires nothing, and the import names it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

from project_brain.base.text import one_line
from project_brain.importers import dates, labels, statuses, translations
from project_brain.importers.decisions import parsing
from project_brain.importers.decisions.outline import DecisionOutline
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import squeezed
from project_brain.importers.statuses import A_DECISION, IN_PART, REPLACES, SUPERSEDED
from project_brain.notes.kinds import is_live

_CLAIM = re.compile(
    rf"(?im)^(?:[-*+>] )?[*_]*(?:(?:{statuses.ACCEPTED})\W+)?(?:(?P<replaces>{REPLACES})"
    rf"|(?:{SUPERSEDED}|deprecated)(?:[*_]* (?:on |\()?[\w ,/.-]{{3,20}}\d\)?)?[-_*,( ]+"
    r"(?:by|with|see|in favou?r of))\b(?P<tail>.*)"
)
_MENTION = re.compile(
    rf"(?i)\b(?:(?P<is_replaced>super[sc]ee?ded|replaced by)|{REPLACES}|super[sc]eding"
    rf"|{translations.words('accepted')})\b\W*.*"  # In another language, whatever follows a status.
)
_NAMES_ONE = re.compile(rf"(?i)super[sc]ee?d\w+\W+(?:\w+ ){{0,3}}(?:\[|{parsing.NAMED})")
_REMEDY = "The bootstrap skill reads such lines, or use `update`"
_RELATIONS = re.compile(r"(?i)link|relat|reference|note|more information|history|metadata")
_REFERENCE = re.compile(
    r"(?:[\s:：*_`\"'“”(|,&+–—→>-]"
    r"|\b(?:and|see|the|later|new(?:er)?|in|adrs?|decisions?|records?)\b(?![-_ #№]{0,3}\d)(?![-.]\w))*"
    r"(?:\[\[(?P<wiki>[^\[\]]{1,300})\]\]|\[(?P<label>[^\[\]]{0,300})\]\(<?(?P<target>[^()>]{0,500})>?\)"
    r"|(?:<a href=.)?(?P<file>[\w./-]{1,200}\.md)\b|\[(?P<titled>[^\[\]]{1,300})\]\[[^\[\]]{0,50}\]"
    rf"|\[?(?:(?:{parsing.NAMED}|adrs|d)[-_ #№]{{0,3}}|#|(?![1-9]\d* (?!and\b)(?-i:[a-z])))"
    r"(?P<number>\d{1,5})(?!\d|[-/.]\d)(?:[-_][\w-]{1,100})?\]?)",
    re.I,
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
        outline = DecisionOutline(piece)
        mentions = [(m, self._anywhere(m[0], piece)) for m in _MENTION.finditer(outline.text)]
        # A header has no room to say that only a part is replaced, so the text may narrow it.
        in_part = {o for line, named in mentions for o in named if _is_narrowed(line[0], named)}
        unread = [claim for claim in _claims(outline) if not self._apply(piece, *claim, in_part)]
        for line, named in mentions:
            is_read = all(_replaces(piece, other) or _replaces(other, piece) for other in named)
            if not is_read or (
                not named and not piece.replaced_files and _NAMES_ONE.match(line[0])
            ):
                unread.append((bool(line["is_replaced"]), line[0]))
                for other in (other for other in named if other not in in_part):
                    piece.may_replace.append(other)
                    other.may_replace.append(piece)
        piece.doubt = next((line for is_replaced, line in unread if is_replaced), piece.doubt)
        if claim := next((line for is_replaced, line in unread if not is_replaced), ""):
            piece.document.warn(f"nothing was retired on {one_line(claim, 60)!r}. {_REMEDY}")

    def _apply(self, piece: Piece, is_replaced: bool, tail: str, in_part: set[Piece]) -> bool:
        """False if the claim is not plain, or what it replaces cannot be found."""
        named, rest = self._named(tail, piece)
        is_plain = rest != tail and _says_no_more(rest, named)
        if is_replaced and is_plain and piece not in named:
            piece.fields["status"] = "superseded"
        for other in named:
            newer, older = (other, piece) if is_replaced else (piece, other)
            is_sure = (is_plain and older not in in_part) or older.fields["status"] == "superseded"
            if is_sure and not _replaces(older, newer):
                newer.relate("supersedes", older)
        if is_plain and not (named or is_replaced):
            reference = _REFERENCE.match(tail)
            file = _linked_file(piece, reference) if reference else ""
            piece.replaced_files += filter(None, [file])
            return bool(file)
        return is_plain or labels.is_nothing(tail) or any(_replaces(piece, o) for o in named)

    def _anywhere(self, line: str, piece: Piece) -> list[Piece]:
        """The other decisions that a line names."""
        named = (self._named(name[0], piece)[0] for name in A_DECISION.finditer(line[:500]))
        return [other for each in named for other in each if other is not piece]

    def _named(self, tail: str, piece: Piece) -> tuple[list[Piece], str]:
        """The decisions named at the start of the text, and the rest of it."""
        if titled := _nearest(self._by_title.get(squeezed(tail) or "-", []), piece):
            return titled, ""
        found, position = [], 0
        while (match := _REFERENCE.match(tail, position)) and ", decision " not in match[0]:
            found += self._meant(match, piece)
            position = match.end()
        return found, tail[position:]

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


def _replaces(newer: Piece, older: Piece) -> bool:
    return older in newer.related.get("supersedes", ())


def _without_titles(text: str, named: list[Piece]) -> str:
    for other in named:
        text = re.sub(re.escape(other.title), "", text, flags=re.I)
    return text


def _is_narrowed(text: str, named: list[Piece]) -> bool:
    return re.search(IN_PART, A_DECISION.sub("", _without_titles(text, named)), re.I) is not None


def _says_no_more(rest: str, named: list[Piece]) -> bool:
    """Whether the sentence goes on with nothing but their titles and a date."""
    sentence = re.split(r"\.[*_]*\s|[|·•]", _without_titles(rest, named))[0]
    return squeezed(dates.removed(sentence)) in ("", "on")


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


def _claims(outline: DecisionOutline) -> Iterator[tuple[bool, str]]:
    """Whether the decision is the one replaced, and the text that names the other."""
    for is_replaced, label in ((False, REPLACES), (True, f"(?:{SUPERSEDED})[ _-]by")):
        for value in outline.values(label):
            yield from ((is_replaced, labels.item_text(line)) for line in value.split("\n"))
    stated = "\n".join(outline.values(parsing.STATUS))
    in_text = (
        claim
        for claim in _CLAIM.finditer(outline.text)
        if all(map(_RELATIONS.search, outline.headings_over(claim.start())))
        and not outline.is_about_something_else(claim.start())
    )
    for claim in (*_CLAIM.finditer(stated), *in_text):
        yield not claim["replaces"], claim["tail"]


def link(pieces: list[Piece]) -> None:
    """Relate them, and warn of each line that may end a decision and was not understood."""
    supersession = Supersession(pieces)
    for piece in pieces:
        supersession.link(piece)
    replaced = {older for piece in pieces for older in piece.related.get("supersedes", ())}
    for piece in pieces:
        if piece.doubt and piece not in replaced and is_live(piece.fields["status"]):
            said = one_line(piece.doubt, 60)
            piece.document.warn(f"the status in {said!r} was not understood. {_REMEDY}")
