"""Notes that the agent has fetched or written itself, which no push should repeat."""

from __future__ import annotations

import re

from project_brain.base.text import one_line
from project_brain.index import note_text
from project_brain.recall import by_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.push import Push

_NAMED = r"\b[a-z][a-z0-9]{11}\b"
_PATHS = r"\.brain/([^\n:\"]+?\.md)"
_MOST = 400
# All that a push would quote.
_QUOTED = 300


def mark(push: Push, text: str) -> None:
    """Those whose text is in `text`. A note that was only listed is still worth pushing."""
    catalog, said = push.catalog, _words(text)
    named = catalog.having("key", list(dict.fromkeys(re.findall(_NAMED, text)))[:_MOST])
    for entry in named + catalog.having("path", re.findall(_PATHS, text)[:_MOST]):
        if entry.kind in by_file.PUSHED_KINDS and _words(entry.title) in said:
            body = note_text.body(push.brain, entry)
            if body is not None and _words(one_line(body)[: _QUOTED * 2]) in said:
                push.told.add(entry.key)


def _words(text: str) -> str:
    """Letters and digits alone, since JSON and the shell each quote the rest in their own way."""
    return "".join(re.findall(r"\w+", re.sub(r"\\[nrt]", "", text)))
