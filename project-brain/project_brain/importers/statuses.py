"""Other people's words for a status, as ours. Only a plain statement counts, never a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator

from project_brain.importers import dates, translations
from project_brain.notes.kinds import LEVELS

PARTLY = r"\b(?:part(?:ial)?ly|partial|in part|parts? of|mostly|largely|sections?|some of)\b"
SUPERSEDED = r"super[sc]ee?ded|replaced|obsoleted"
CONDITION = r"(?:for|where|when|if|once|until|as to|only)\b(?!.*reason)"
# How one decision names another: by a link to a note, or by a number.
A_DECISION = re.compile(
    r"(?i)\[\[[^\[\]]{1,300}\]\]|(?<!!)\[[^\[\]]{0,300}\]\((?!\w+://(?![^()]*\.md))[^()]{0,500}\)"
    r"|\[?\b(?:m?adr|dec|decision|rfc)[-_ #]{0,3}\d+\b(?!-\d)\]?|\b\d+-[\w-]{1,100}\.md"
)
REPLACES = r"super[sc]ee?des|replaces|obsoletes|deprecates"
# In the order of a decision's life, since a status section may list each stage that it reached.
_DECISION = {
    "proposed": "propos(?:ed|al|ing)|pending|draft|rfc|wip|(?:in|under|for|needs) "
    "(?:review|discussion|consideration|progress|evaluation)|review|discussion|on hold|deferred"
    "|postponed|paused|suspended|open|tbd|undecided|idea|new|planned|candidate|tentative|submitted"
    r"|awaiting \w+|not yet \w+|not (?:implemented|started)|experimental|trial|provisional"
    "|last call|exploring|parked|stagnant",
    "accepted": "accept(?:ed)?|approved|adopted|agreed|decided|implemented|done|active|final(?:i[sz]ed)?"
    "|completed?|in (?:effect|force|use)|effective|amended|updated|ratified|confirmed|current|living"
    "|shipped|stable|valid|implementable|enacted|published|locked|settled|merged|binding",
    "rejected": "rejected|declined|refused|denied|withdrawn|abandoned|cancell?ed|dropped|discarded"
    "|not (?:accepted|approved|adopted)|won.?t (?:do|fix)|dead",
    "superseded": f"{SUPERSEDED}|depre[c]i?ated|obsolete|outdated|retired|reverted|reversed|revoked"
    r"|archived|inactive|no longer \w+",
}
_RANK = list(_DECISION).index
_ANY_WORD = "|".join(_DECISION.values())
_ANY_DECISION = "|".join(f"(?P<{status}>{words})" for status, words in _DECISION.items())
_OPENS = re.compile(rf"\b(?:{_ANY_DECISION})\b")
_LEAD = (
    rf"(?:[\W\d]*\b(?:status|state|date|note|warning|{translations.words('status')}"
    r"|this(?: (?:adr|decision|record|document|proposal))?|is|was|has|been|now|later|then|since"
    r"|also|and|but|on|(?:part|partial|most|large|ful|formal|official)ly)\b){0,8}?[\W\d]*"
)
_WORD = rf"(?:{_ANY_DECISION}|(?P<replaces>{REPLACES})|amends|extends|{translations.words('accepted')})\b"
_NAMED = "ǂ"  # A letter that stands for each character of another decision's name.
_NEW_LINE = rf"\n\W*(?:\d|(?:{_ANY_WORD}|{REPLACES})\b)"
# One that names another decision runs to the end of its sentence, which may be about that one.
_STATEMENT = re.compile(
    rf"(?s)(?P<lead>{_LEAD}){_WORD}(?P<rest>(?:(?![;,.|(—–→·•]| - | and | but |{_NEW_LINE})[^{_NAMED}])*"
    rf"(?:{_NAMED}(?:(?![.;]\W{{0,2}}\s|[|·•]|{_NEW_LINE}).)*)?)"
)
_IS_ALL = re.compile(r"\s*(?:$|:\W*\d|[^\w\s:]|\d|(?:on|by|in|as|at|since|with|for|per)\b)")
_NARROWED = re.compile(
    rf"(?s)\s*(?:by\s+|with\s+)?(?:{_NAMED}+\W*)?{CONDITION}|\s+by\s+this\b|.*\bonly\W*$"
)
_LABEL = r"[-*+> ]*[^\W\d][\w -]{0,24}[*_]*[:：=]"
_PARAGRAPH = re.compile(
    rf"(?m)(?:[#|].*|{_LABEL}[^|·•\n]*|[·•].*|.+(?:\n(?![-*+] |\d+[.)] |[#|<]|[-=]{{3}}|{_LABEL}).+)*)"
)
# A template's "Superseded by:" line with nothing in it.
_UNFILLED = re.compile(
    rf"(?im)(?:{SUPERSEDED})[ _-]by[*_]*(?::[^\w\n]*$|[^\w\n]*(?:n/?a|none|nothing|tbd)\b)"
)
# Code that exists does not make a proposal accepted.
_BUILT = re.compile(r"\W*(?:implemented|shipped|done|complete)")
_EVERY_WORD = "|".join((_ANY_WORD, *map(translations.words, _DECISION)))
_CHOICE = rf"[*_]{{0,2}}\b(?:{_EVERY_WORD})\b(?: by [^|/\n]{{0,80}})?[*_]{{0,2}}"
_MENU = re.compile(rf"(?i){_CHOICE}(?: ?[|/,] ?(?:… [|/] )?{_CHOICE}){{2,}}")
_SIGNS = {**dict.fromkeys("❌🚫⛔", "rejected"), **dict.fromkeys("🚧⏳📝", "proposed")}
_WORK = {
    "todo": "not (?:started|done)|to ?do",
    "dropped": "dropped|cancell?ed|abandoned|won.?t (?:do|fix)|obsolete",
    "blocked": "blocked|on hold|waiting|stuck",
    "in-progress": "in ?progress|doing|wip|started|ongoing|active|in review|partial(?:ly)?",
    "done": "done|completed?|finished|shipped|closed|resolved|fixed|merged|✅|✔",
}


def _words(text: str) -> str:
    return re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d])|[*_`\xa0]", " ", text.lower())


def without_menus(text: str) -> str:
    """Of a template's `proposed | accepted | rejected`, the one in bold. Every offset holds."""

    def chosen(menu: re.Match[str]) -> str:
        named = _OPENS.finditer(_words(translations.status_in_english(menu[0])))
        if len({word.lastgroup for word in named}) < (3 if "," in menu[0] else 2):
            return menu[0]  # Such as "accepted, implemented, done".
        bold = re.search(r"\*\*(.+?)\*\*", menu[0])
        return (bold[1] if bold else "proposed").ljust(len(menu[0]))

    return "\n".join(
        _MENU.sub(chosen, line) if sum(map(line.count, "|/,")) > 1 else line
        for line in text.split("\n")
    )


def unwrapped(text: str) -> str:
    """With the lines that plainly go on joined to the one before. Every offset holds."""
    goes_on = rf"(?<=\S)\n(?=[> ]*(?!{_LABEL}|(?:{_ANY_WORD}|{REPLACES})\b)[a-z(§])"
    return re.sub(rf"{goes_on}|\n(?=by )|(?<= by)\n(?![-*+\n])", " ", text)


def statements(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each that opens a paragraph, item or label, or follows another; and its stage, if it has one.

    `replaces` counts as a stage. The offsets are those of the text.
    """
    masked = A_DECISION.sub(lambda name: _NAMED * len(name[0]), text)
    masked = dates.as_digits(_UNFILLED.sub(lambda line: " " * len(line[0]), masked))
    words, is_first = _words(masked.replace("İ", "I")), True
    for paragraph in _PARAGRAPH.finditer(masked):
        at = paragraph.start()
        while match := _STATEMENT.match(words, at, paragraph.end()):
            stage = next((name for name in (*_DECISION, "replaces") if match[name]), "")
            is_value = is_first or ":" in match["lead"]
            if stage in _DECISION and not (is_value or _IS_ALL.match(match["rest"])):
                break
            afterthought = words.startswith(("(part", "(in part"), match.end())
            in_part = afterthought or re.search(rf"{PARTLY}|§", match[0])
            if stage in ("rejected", "superseded") and (in_part or _NARROWED.match(match["rest"])):
                stage = "accepted"
            is_later = at > paragraph.start() or (in_part and not is_first)
            if is_later and _BUILT.match(match["accepted"] or ""):
                stage = ""
            if stage == "replaces" and re.search(PARTLY, match["lead"]):
                stage = ""
            yield stage, match
            at, is_first = match.end(), False


def of_decision(written: str) -> str | None:
    """The latest stage if all are dated, or else the furthest. None if it states none."""
    if sign := _SIGNS.get(written.strip(" *\n\ufe0f")):
        return sign
    text = translations.status_in_english(unwrapped(without_menus(written[:3000])))
    unstruck = re.sub(r"~~.{0,300}?~~|<(s|del|strike)>.{0,300}?</\1>|\[[xX]\]", "", text)
    text = unstruck if re.search(r"[^\W\d]", unstruck) else text
    text = re.sub(rf"(?im)^.*(?:->|=>|→|⇒)(?=\W*(?:{_ANY_WORD})\b)", "", text)
    dated = [
        (
            dates.read(text[match.start() : match.end() + 30].lstrip().partition("\n")[0]) or "",
            stage,
        )
        for stage, match in statements(text)
        if stage in _DECISION
    ]
    has_history = all(date for date, _ in dated)
    latest = max(dated, key=lambda d: (has_history and d[0], _RANK(d[1])), default=None)
    return latest[1] if latest else None


def of_work(written: str) -> str:
    text = _words(written)
    found = (
        status for status, words in _WORK.items() if re.search(rf"(?<!\w)(?:{words})(?!\w)", text)
    )
    return next(found, "todo")


def level(written: str) -> str:
    """A severity or priority, which may be P0 to P3."""
    text = _words(written)
    named = (
        name for rank, name in enumerate(LEVELS) if re.search(rf"\b(?:{name}|p{rank})\b", text)
    )
    return next(named, "medium")
