"""Other people's words for a status, as ours."""

from __future__ import annotations

import re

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
RELATION = re.compile(r"(?i)\b(?:super[sc]edes|replaces|amend(?:s|ed by)|extends|relate[sd])\b")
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
# A later clause counts only if it is a status, and not a sentence that starts like one.
_FOLLOWS = re.compile(
    rf"[\W\d]*(?:(?:and|but|then|now|later) )*(?:{_ANY_DECISION})"
    r"(?=\s*(?:$|:\W*\d|[^\w\s:]|\d|(?:on|by|in|as|at|since|with|for|per|von|durch|por|par)\b))"
)
_CLOSED = ("rejected", "superseded")
# All that may come before a status that retires a decision.
_OWN_SUBJECT = re.compile(
    r"(?:[\W\d]*\b(?:status|this|it|adr|decision|record|proposal|is|was|has|been|now|\w+ly)\b)*[\W\d]*"
)
_NARROWED = re.compile(rf"\s*(?:by |with )?(?:adr\W*)?{CONDITION}| by this\b|.*\bonly\W*$")
_UNFINISHED = re.compile(
    r"(?i)(?:,|\b(?:is|was|are|were|be|been|as|the|an|of|to|by|its|now|not|and|but|that|which|\w+ly))$"
)
_STARTS_AFRESH = re.compile(r"[-*+] |\d+[.)] |[#|<]|[-=]{3}")
_LABEL = re.compile(r"[*_]*[^\W\d][\w -]{0,24}[*_]*[:：=]")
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
    """Each sentence on one line, so that no word means more for starting one. Every offset holds."""
    first, *rest = text.split("\n")
    lines, above = [first], first
    for line in rest:
        words = line.lstrip("> \t")
        if _runs_on(above.strip(), words):
            lines[-1] += words.rjust(len(line) + 1)
            above = lines[-1][-200:]
        else:
            lines.append(above := line)
    return "\n".join(lines)


def _runs_on(above: str, below: str) -> bool:
    if not (above.strip(">") and below) or above[0] in "#|" or _STARTS_AFRESH.match(below):
        return False
    if _UNFINISHED.search(above.rstrip("*_")) or above.count("[") > above.count("]"):
        return not below.startswith(("**", "__")) or not _LABEL.match(below)
    if _LABEL.match(below) and not below.startswith("by "):
        return False
    if _OPENS.match(below.lower()) and _is_remark(above) and not above.endswith(":"):
        return True
    if above.endswith((".", ":")):  # What follows may still be about the decision that it named.
        return bool(A_DECISION.search(above)) and below[0].isalpha()
    if not below.lstrip("*_")[:1].islower():
        return (
            below[0] == "("
            or above.endswith((" in", " on"))
            or (
                bool(A_DECISION.match(below))
                and above.lower().endswith(("supersedes", "superseded"))
            )
        )
    # A status or a date that stands alone is complete.
    value = _words(_LABEL.sub("", above, count=1))
    is_alone = re.fullmatch(rf"[\W\d]*(?:{_ANY_WORD})?(?: on)?[\W\d]*", value)
    return not (is_alone and _OPENS.match(below))


def _is_remark(line: str) -> bool:
    """Whether it ends in prose, and not in a label's value or a stage of the decision's life."""
    clause = _words(A_DECISION.sub("adr", line)).rpartition(", ")[2].lstrip("-+>0123456789:. ")
    is_fact = _LABEL.match(line.lstrip("-*+> ")) or _OPENS.match(clause) or RELATION.match(clause)
    return not is_fact and len(line.split()) > 1 and not dates.span(clause)


def of_decision(written: str) -> str | None:
    """None if the text names no status that we know."""
    if sign := _SIGNS.get(written.strip(" *\n\ufe0f")):
        return sign
    text = unwrapped(without_menus(written[:3000]))
    text = _UNFILLED.sub("", translations.status_in_english(text))
    unstruck = re.sub(r"~~.{0,300}?~~|<(s|del|strike)>.{0,300}?</\1>", "", text)
    text = unstruck if re.search(r"[^\W\d]", unstruck) else text
    linkless = re.sub(
        r"(?<!!)\[[^\[\]]{0,300}\]\([^()]{0,500}\)", "()", A_DECISION.sub("adr", text)
    )
    text = linkless if _OPENS.search(_words(linkless)) else text
    # An inner list's items are about the item that holds them.
    text = re.sub(r"(?m)^([-*+] \W*adr\b.*)(?:\n[ \t]+.*)+", r"\1", text)
    dated: list[tuple[str, str]] = []
    for line in text.replace("[x]", "").replace("[X]", "").split("\n"):
        if stage := _stage(_words(line), is_first=not dated):
            dated.append((dates.read(line) or "", stage))
    has_history = all(date for date, _ in dated)
    latest = max(dated, key=lambda d: (has_history and d[0], _RANK(d[1])), default=None)
    return latest[1] if latest else None


def _stage(line: str, is_first: bool) -> str | None:
    """The furthest that one line names, before it turns to another subject."""
    stages: list[str] = []
    latest = re.split(rf"(?:->|=>|→|⇒)(?=.*\b(?:{_ANY_WORD})\b)", line)[-1]
    afterthought = " ".join(re.findall(r"\((?:in )?part\w*\)", line))
    for clause in re.split(r"[;,.|—–]|(?<=\()| - |\b(?:and|but)\b", latest):
        is_opening = is_first and not stages
        match = _OPENS.search(clause) if is_opening else _FOLLOWS.match(clause)
        stage = match.lastgroup if match else None
        in_part = re.search(rf"{PARTLY}|^\W*§", clause + afterthought)
        if match and stage in _CLOSED:
            lead = clause[: match.start(stage)]
            is_narrowed = _NARROWED.match(clause, match.end()) and (
                not is_opening or "adr" in clause
            )
            if in_part or is_narrowed:
                stage = "accepted"
            elif is_opening and not (_OWN_SUBJECT.fullmatch(lead) or dates.span(lead)):
                stage = None
        if stage and not (stages and _BUILT.match(clause)):
            stages.append(stage)
        is_remark = not (match or is_opening or dates.span(clause)) and re.search(
            r"[^\W\d]", clause
        )
        if is_remark or RELATION.search(clause) or re.search(r"(?<!this )\badr\b", clause):
            break
    return max(stages, key=_RANK, default=None)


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
