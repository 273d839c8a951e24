"""One line that asks the agent to record something, at the few moments when that pays."""

from __future__ import annotations

from project_brain.context.candidates import advice
from project_brain.git.repo import optional
from project_brain.index.condition import RECORDS, created_since, modified_since, of_kind
from project_brain.sessions.marks import ONCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.candidates import CandidateGroup
    from project_brain.context.hook_context import HookContext
    from project_brain.context.observations import Committed, HostMemoryWritten, TextGiven

# Fewer changed lines than this, over all of a conversation's commits, is a typo or a version bump.
_REAL_WORK = 5
_REMINDED, _PROMPTS, _LINES = ONCE + "reminded", ONCE + "prompts", ONCE + "lines committed"
_WHAT_TO_RECORD = (
    "If the user has corrected how you work here, `add` it as a rule; so too a decision or a trap "
    "that the code does not show. If not, carry on."
)


def at_third_prompt(context: HookContext, given: TextGiven) -> list[CandidateGroup]:
    """Most conversations that hold a lesson get this far."""
    is_request = given.occasion == "request" and _is_main_agent_at_home(context)
    is_third = is_request and context.call.shown.count(_PROMPTS, 1) == 3
    return _remind(context, "you have recorded nothing yet") if is_third else []


def at_commit(context: HookContext, committed: Committed) -> list[CandidateGroup]:
    repo, call = context.brain.repo, context.call
    if not (repo and committed.commits and _is_main_agent_at_home(context)):
        return []
    if _REMINDED in call.shown:
        return []
    from project_brain.git import changes

    with optional(repo, "the size of the commit"):
        lines = sum(changes.lines_changed(repo, move.old, move.new) for move in committed.commits)
        call.shown.count(_LINES, lines)
    is_real_work = call.shown.count(_LINES) >= _REAL_WORK
    return _remind(context, "you have committed and recorded nothing") if is_real_work else []


def at_host_memory(context: HookContext, _: HostMemoryWritten) -> list[CandidateGroup]:
    """Once in a turn: one memory is written as a file and as a line of the index."""
    return advice(
        f"host memory {context.call.shown.count(_PROMPTS)}",
        "Project Brain: only this user's agents see that memory. Does it hold for the whole team? "
        "Then `add` it here too, as a rule if it is a way of working.",
    )


def _is_main_agent_at_home(context: HookContext) -> bool:
    return not context.event.subagent and context.brain is context.call.brains[0]


def _remind(context: HookContext, occasion: str) -> list[CandidateGroup]:
    """A checkout gives old records new files, and a confirmation says nothing new."""
    if _REMINDED in context.call.shown:
        return []
    from project_brain.base import clock

    started = context.watch.started
    context.catalog.rescan()
    is_new = ~RECORDS | created_since(clock.from_seconds(started))
    if context.catalog.count(modified_since(started) & is_new & ~of_kind("update", "merge")):
        return []
    return advice(_REMINDED, f"Project Brain: {occasion}. {_WHAT_TO_RECORD}")
