"""`search --transcripts`: the same question, put to the mirrored conversations instead."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.commands._declaration import Arg, Call, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

TRANSCRIPTS = Arg("transcripts", "search past conversations, not notes", "flag")


def or_transcripts(in_notes: Callable[[Call], Reply]) -> Callable[[Call], Reply]:
    return lambda call: _search(call) if call["transcripts"] else in_notes(call)


def _search(call: Call) -> Reply:
    from project_brain.sessions.transcripts import transcript_search

    found = transcript_search.search(
        call.brain, " ".join(call["query"]), call["limit"], call.arguments
    )
    lines = []
    for result in found:
        about = (result["agent"], result["branch"], clock.day(result["created"] or ""))
        lines.append(f"{result['path']}: {result['title']} ({', '.join(filter(None, about))})")
        lines.append(f"  {result['role']}: {result['snippet']}")
    warnings = [] if found else ["Only what `project-brain sync` has mirrored is searched."]
    return Reply(
        {"results": found, "warnings": warnings}, "\n".join(lines) or "No transcript matches."
    )
