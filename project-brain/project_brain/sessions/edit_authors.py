"""Which agent was seen to make a change, since several may work in one checkout."""

from __future__ import annotations

import os
import time

from project_brain.base import files
from project_brain.base.text import digest_text
from project_brain.sessions.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.conversation_state import ConversationState

# How sure we are that an agent's call changed a file: it only looked, it ran something, it wrote
# files without naming them, or it named this one.
LOOKED, RAN, WROTE, NAMED = range(4)
_LARGEST = 200_000


def own_changes(
    conversation: ConversationState, certainty: dict[str, int], since: float = 0
) -> set[str]:
    """Those of the changes that no other agent was as surely seen to make. They are noted as ours.

    A change is any text that names it. One that the call itself `NAMED` is always ours.
    Changes that are known to be newer than `since` are not the same as any seen before then.
    """
    if not certainty:
        return set()
    file, own = conversation.shared_file("edit-authors"), set()
    agent = digest_text(f"{conversation.session} {conversation.agent}")
    if os.path.exists(file) and os.path.getsize(file) > _LARGEST:
        files.remove_if_present(file)
    with Marks(file) as authors:
        for change, sure in certainty.items():
            other, theirs, then = (authors.get(change) or ":0:0").split(":")
            # Of two subagents that both only ran something, either may have made it.
            wins_a_tie = sure == NAMED or (sure == RAN and bool(conversation.agent))
            if other in ("", agent) or float(then) < since or sure + wins_a_tie > int(theirs):
                own.add(change)
                if sure > LOOKED:
                    authors.add(change, f"{agent}:{sure}:{time.time()}")
    return own
