"""What each agent of a conversation has been told, so that nothing is pushed to it twice."""

from __future__ import annotations

from project_brain.base import files, jsonio, state_paths
from project_brain.sessions.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain
    from project_brain.notes.conversation_state import ConversationState

# A subject that starts with this is remembered through compaction.
ONCE = "once "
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


def of(conversation: ConversationState) -> AlreadyShown:
    return AlreadyShown(conversation.file(_SHOWN))


def forget(conversation: ConversationState) -> None:
    """Compaction drops what a conversation was told."""
    for file in conversation.files(_SHOWN, of_any_agent=True):
        if not file.endswith(".lock"):
            with AlreadyShown(file) as shown:
                kept = (
                    f"{mark}={value}\n" for mark, value in shown.values.items() if mark[0] == "!"
                )
                files.write_atomic(file, "".join(kept).encode("ascii", "replace"), durable=False)


class AlreadyShown(Marks):
    """A note's key is the subject that says that the agent has its text."""

    def mark_of(self, subject: str) -> str:
        return "!" * subject.startswith(ONCE) + super().mark_of(subject)

    def count(self, subject: str, more: int = 0) -> int:
        """Add to a counter, and return it. Its name is our own text, and so needs no hash."""
        mark = "!" * subject.startswith(ONCE) + subject.replace(" ", "-")
        total = int(self.values.get(mark) or 0) + more
        if more:
            self.put(mark, str(total))
        return total
