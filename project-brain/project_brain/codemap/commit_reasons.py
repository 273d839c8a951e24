"""Reverts, and commits whose message says why, where the code that they left is still there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from project_brain.base.secrets import redact
from project_brain.base.text import one_line
from project_brain.citations.source_file import WorkingTree
from project_brain.codemap import reason
from project_brain.codemap.package_roots import text_of
from project_brain.codemap.reason import Reason
from project_brain.git import messages
from project_brain.git.messages import CommitMessage, Hunk
from project_brain.git.repo import Repo

_COMMITS_READ = 5000
_WORTH_A_LOOK = 2
_REVERT_WEIGHT = 3
# A commit to more source files than this is a sweep, and its message is about none of them.
_MOST_FILES = 8
_CITED = 2
_TELLING_LINE = 8
# Whoever writes this much prose is explaining, whatever the words.
_LONG_BODY = 200
_BATCH = 50
_REVERT = re.compile(
    r"(?i)^\W*(?:\w+(?:\(.*?\))?!?: )?(?:revert|back(?:ed)? ?out|roll(?:ed)? ?back)"
)
_ROUTINE = re.compile(r"(?i)^\W*(?:bump|release|version|v?\d+\.\d|docs?\b|(?:chore|build)\(deps)")
# Trailers, and what git and forges write into a message themselves.
_BOILERPLATE = re.compile(
    r"(?im)^\W*(?:[a-z]+(?:-[a-z]+)+: .*|(?:fixes|closes|resolves|refs?):? \S+|"
    r"this reverts commit \w+\.?|(?:\* )?(?:update \S+|apply suggestions.*)|[-=]{3,})\s*$"
)


def ranked(repo: Repo, under: str) -> list[CommitMessage]:
    """Best first, and the newer of two that are as good."""
    scored = []
    # A commit that was picked onto several branches comes back with each merge.
    distinct = {
        (m.subject, m.body): m for m in reversed(messages.recent(repo, _COMMITS_READ, under))
    }
    for message in reversed(distinct.values()):
        body = _BOILERPLATE.sub("", message.body[:5000]).strip()
        # A squashed list of commits has many words and explains nothing.
        items = len(re.findall(r"(?m)^[*-] ", body))
        score = reason.weight(f"{message.subject}\n{body}") / max(1, items / 3)
        score += len(body) > _LONG_BODY and not items
        if _REVERT.match(message.subject):
            scored.append((score + _REVERT_WEIGHT, message._replace(body=body)))
        elif score >= _WORTH_A_LOOK and not _ROUTINE.match(message.subject):
            scored.append((score, message._replace(body=body)))
    return [message for _, message in sorted(scored, key=lambda pair: -pair[0])]


def placed(
    repo: Repo, tree: WorkingTree, leads: list[CommitMessage], under: str
) -> Iterator[Reason | None]:
    """For each, its reason with the code to cite, or None if that code has gone."""
    for start in range(0, len(leads), _BATCH):
        batch = leads[start : start + _BATCH]
        changes = messages.hunks(repo, [message.commit for message in batch])
        for message in batch:
            files = {p: h for p, h in changes.get(message.commit, {}).items() if reason.is_code(p)}
            wanted = {path: hunks for path, hunks in files.items() if path.startswith(under)}
            cite = _surviving(tree, wanted) if len(files) <= _MOST_FILES else []
            yield _describe(message, cite) if cite else None


def _describe(message: CommitMessage, cite: list[str]) -> Reason:
    return {
        "kind": "revert" if _REVERT.match(message.subject) else "commit",
        "commit": message.commit[:9],
        "date": message.date,
        "subject": one_line(redact(message.subject)[0], 110),
        "place": None,
        "text": reason.excerpt(message.body),
        "cite": cite,
    }


def _surviving(tree: WorkingTree, files: dict[str, list[Hunk]]) -> list[str]:
    """The declarations that hold most of a commit's lines today. For a removal, those beside it."""
    votes: Counter[str] = Counter()
    sought = kept = 0
    for path, hunks in files.items():
        places: dict[str, list[int]] = {}
        for number, line in enumerate(text_of(tree, path).split("\n"), 1):
            places.setdefault(line.strip(), []).append(number)
        for line in (each for hunk in hunks for each in hunk.added or hunk.around):
            if len(line) >= _TELLING_LINE:
                found = places.get(line, [])
                sought, kept = sought + 1, kept + bool(found)
                if len(found) == 1:
                    votes[reason.declaration_at(tree, path, found[0]) or path] += 1
    if kept * 3 < sought:
        return []
    named = [place for place, _ in votes.most_common() if place not in files]
    return (named or list(votes) or [path for path in files if text_of(tree, path)])[:_CITED]
