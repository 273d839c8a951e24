"""The triggers for notes that the agent has fetched or written itself."""

from __future__ import annotations

import re
import time

from project_brain.base.text import one_line
from project_brain.context.candidates import ALWAYS, Candidate, CandidateGroup, named
from project_brain.index import note_text
from project_brain.notes import fence
from project_brain.recall import by_file
from project_brain.sessions.already_shown import TITLE
from project_brain.sessions.marks import ONCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.hook_context import HookContext
    from project_brain.context.observations import NotesHandled
    from project_brain.index.entry import Entry

_NAMED = r"\b[a-z][a-z0-9]{11}\b"
_PATHS = r"\.brain/([^\n:\"]+?\.md)"
_MOST = 400
_QUOTED = 300  # All that a push would quote.
_JUST_NOW_SECONDS = 30


def already_known(context: HookContext, handled: NotesHandled) -> list[CandidateGroup]:
    """No push repeats a note whose text the agent has. One that was only listed is still worth it."""
    known, said = [], _words(handled.text)
    is_brief = f"<{fence.TAG}>" in handled.text
    for entry in _named(context, handled.text):
        if (entry.kind in by_file.PUSHED_KINDS or entry.is_rule) and _words(entry.title) in said:
            body = note_text.body(context.brain, entry)
            known += [TITLE + entry.key] if is_brief else []
            # A title among a hundred does not stand in for a stop, even if it is the whole note.
            if body is not None and (body or not is_brief):
                known += [entry.key] if _words(one_line(body)[: _QUOTED * 2]) in said else []
    known += [entry.key for entry in _named(context, handled.file)]
    return [CandidateGroup([Candidate(subject, None) for subject in known], share=ALWAYS)]


def rules_recorded(context: HookContext, handled: NotesHandled) -> list[CandidateGroup]:
    """A rule binds the whole team, so the person sees each one go in."""
    written = _named(context, handled.text) if handled.is_write else []
    new = [
        e for e in written if e.is_rule and e.live and e.modified > time.time() - _JUST_NOW_SECONDS
    ]
    rules = [entry for entry in new if f"{ONCE}recorded {entry.key}" not in context.call.shown]
    line = "; ".join(f"recorded the rule {named([entry])}" for entry in rules)
    found = [Candidate(f"{ONCE}recorded {entry.key}", None) for entry in rules]
    return [CandidateGroup(found, share=ALWAYS, for_person=line)]


def _named(context: HookContext, text: str) -> list[Entry]:
    by_key = context.catalog.having("key", list(dict.fromkeys(re.findall(_NAMED, text)))[:_MOST])
    by_path = context.catalog.having("path", re.findall(_PATHS, text)[:_MOST])
    return list({entry.n: entry for entry in by_key + by_path}.values())


def _words(text: str) -> str:
    """Letters and digits alone, since JSON and the shell each quote the rest in their own way."""
    return "".join(re.findall(r"\w+", re.sub(r"\\[nrt]", "", text)))
