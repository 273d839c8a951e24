"""Other people's words for a status, as ours. Only a word counts, never a sentence."""

from __future__ import annotations

import re

from project_brain.importers import dates, translations
from project_brain.notes.kinds import LEVELS

IN_PART = r"\b(?:part(?:s|ly|ial|ially)?|mostly|largely|sections?|some of|only|except)\b|§"
SUPERSEDED = r"super[sc]ee?ded|replaced|obsoleted"
# How one decision names another: by a link to a note, or by a number.
A_DECISION = re.compile(
    r"(?i)\[\[[^\[\]]{1,300}\]\]|(?<!!)\[[^\[\]]{0,300}\]\((?!\w+://(?![^()]*\.md))[^()]{0,500}\)"
    r"|\[?\b(?:m?adr|dec|decision|rfc)[-_ #]{0,3}\d+\b(?!-\d)\]?|\b\d+-[\w-]{1,100}\.md"
)
_ANOTHER = "\0"  # Stands for such a name.
REPLACES = r"super[sc]ee?des|replaces|obsoletes|deprecates"
_DECISION = {
    "proposed": "propos(?:ed|al|ing)|pending|draft|rfc|wip|(?:in|under|for|needs) "
    "(?:review|discussion|consideration|progress|evaluation)|review|discussion|on hold|deferred"
    "|postponed|paused|suspended|open|tbd|undecided|idea|new|planned|candidate|tentative|submitted"
    r"|awaiting \w+|not yet \w+|not (?:implemented|started)|experimental|trial|provisional"
    "|last call|exploring|parked|stagnant",
    "accepted": "accept(?:ed)?|approved|adopted|agreed|decided|implemented|done|active|final(?:i[sz]ed)?"
    "|completed?|in (?:effect|force|use)|effective|amended|updated|ratified|confirmed|current|living"
    "|shipped|stable|valid|implementable|enacted|published|locked|settled|merged|binding"
    "|part(?:ial)?ly (?:super[sc]eded|replaced|deprecated|accepted|implemented)",
    "rejected": "rejected|declined|refused|denied|withdrawn|abandoned|cancell?ed|dropped|discarded"
    "|not (?:accepted|approved|adopted)|won.?t (?:do|fix)|dead",
    "superseded": f"{SUPERSEDED}|depre[c]i?ated|obsolete|outdated|retired|reverted|reversed|revoked"
    r"|archived|inactive|no longer \w+",
}
ACCEPTED = _DECISION["accepted"]
_STAGE = re.compile("|".join(rf"(?P<{status}>{words})\b" for status, words in _DECISION.items()))
_STAGE_END = re.compile(rf"(?: on)?(?:\W+by\W+{_ANOTHER})?\W*$")
_ENDED = re.compile(rf"\b(?:{_DECISION['rejected']}|{_DECISION['superseded']})\b")
# After such a word: it may hold only in part, or ("Superseded ADR-3") be said of another decision.
_LIMITED = re.compile(
    rf"{IN_PART}|^\W*(?:by\W+)?(?:for|where|when|if|once|until|this)\b(?!.*reason)|^ +{_ANOTHER}"
)
# What is struck out or unticked, what an arrow leads away from, and a template's empty line.
_UNMEANT = re.compile(
    r"(?im)~~.{0,300}?~~(?=.*\w)|^.{0,6}\[ \].*|\[x\]|^\W*\w+ *(?:->|=>|→)(?= *[a-z]{5})"
    rf"|(?:{SUPERSEDED})[ _-]by[*_]*(?::[^\w\n]*$|[^\w\n]*(?:n/?a|none|nothing|tbd)\b)"
)
_WORK = {
    "todo": "not (?:started|done)|to ?do",
    "dropped": "dropped|cancell?ed|abandoned|won.?t (?:do|fix)|obsolete",
    "blocked": "blocked|on hold|waiting|stuck",
    "in-progress": "in ?progress|doing|wip|started|ongoing|active|in review|partial(?:ly)?",
    "done": "done|completed?|finished|shipped|closed|resolved|fixed|merged|✅|✔",
}


def _words(text: str) -> str:
    return re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d])|[*_`\xa0]", " ", text.lower())


def _bare(line: str) -> str:
    """In English, without dates or the names of other decisions."""
    text = translations.status_in_english(A_DECISION.sub(_ANOTHER, _UNMEANT.sub("", line[:1000])))
    return re.sub(rf"^(?:(?!{_ANOTHER})[\W\d])+", "", _words(dates.removed(text)))


def of_decision(written: str) -> str | None:
    """The status that the text opens with; of a list of stages, the latest."""
    lines = [line for line in written[:3000].split("\n") if _bare(line)]
    stages = (line for line in lines if _STAGE.fullmatch(_STAGE_END.sub("", _bare(line))))
    # A lone "Deprecated" with no date may be the heading of something else.
    listed = (line for line in stages if dates.read(line) or not hints_at_an_end(line))
    history = sorted(listed, key=lambda line: dates.read(line) or "")
    text = _bare(history[-1] if history[1:] else lines[0]) if lines else ""
    stage = _STAGE.match(text)
    if stage and stage.lastgroup in ("rejected", "superseded"):
        if _LIMITED.search(text[stage.end() :].partition(". ")[0]):
            return "accepted" if stage.lastgroup == "superseded" else "proposed"
    return stage.lastgroup if stage else None


def hints_at_an_end(line: str) -> bool:
    """Whether it has any word for a decision that was rejected or superseded."""
    return _ENDED.search(_bare(line)) is not None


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
