"""What each agent of a conversation has been told, so that nothing is pushed to it twice."""

from __future__ import annotations

from project_brain.base import jsonio, state_paths
from project_brain.sessions.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain
    from project_brain.notes.conversation_state import ConversationState

# Before a note's key: a brief has given the agent its title, and perhaps no more.
TITLE = "title "
_SHOWN = "shown"


def landings(brain: Brain) -> dict[str, str]:
    """For each landed branch that a brief has reported in full, the conversation that got it."""
    try:
        return dict(jsonio.read_file(brain.cache_file(state_paths.LANDINGS_SHOWN)) or {})
    except (OSError, TypeError, ValueError):
        return {}  # At worst, one is reported twice.


def keep_landings(brain: Brain, shown: dict[str, str]) -> None:
    try:
        jsonio.write_file(brain.cache_file(state_paths.LANDINGS_SHOWN), shown)
    except OSError:
        return


def of(conversation: ConversationState) -> Marks:
    """A note's key is the subject that says that the agent has its text."""
    return Marks(conversation.file(_SHOWN))


def forget(conversation: ConversationState) -> None:
    """Compaction drops what a conversation was told."""
    for file in conversation.files(_SHOWN, of_any_agent=True):
        if not file.endswith(".lock"):
            with Marks(file) as shown:
                shown.forget()
