"""Every trigger: a function from one observation to candidates. To add one, add a row."""

from __future__ import annotations

import os

from project_brain.context import observations as seen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.context.candidates import CandidateGroup
    from project_brain.context.hook_context import HookContext

BEFORE, AFTER = "before", "after"
# In the order in which they get room. Each function is named, not imported, so that a hook loads
# only those that it runs. A rule's row is for `AFTER` too: its note follows a call that it did
# not stop.
_TRIGGERS: tuple[tuple[type[seen.Observation], tuple[str, ...], str], ...] = (
    (seen.NotesHandled, (AFTER,), "seen_notes.already_known"),
    (seen.NotesHandled, (AFTER,), "seen_notes.rules_recorded"),
    (seen.CommandRun, (BEFORE, AFTER), "stops.forbidden_commands"),
    (seen.CommandRun, (BEFORE, AFTER), "stops.notes_before_commands"),
    (seen.FilesWritten, (BEFORE, AFTER), "stops.protected_paths"),
    (seen.CommandRun, (BEFORE,), "unmet_rules.before_commit"),
    (seen.Committed, (AFTER,), "unmet_rules.after_commit"),
    (seen.TurnEnded, (AFTER,), "unmet_rules.left_uncommitted"),
    (seen.CodeChanged, (AFTER,), "edit_warnings.broken_rules"),
    (seen.CodeChanged, (AFTER,), "edit_warnings.disturbed_notes"),
    (seen.TextGiven, (AFTER,), "text_notes.called_for"),
    (seen.LinesSeen, (AFTER,), "file_notes.on_lines"),
    (seen.LinesSeen, (AFTER,), "file_notes.in_other_worktrees"),
    (seen.TextGiven, (AFTER,), "reminders.at_third_prompt"),
    (seen.Committed, (AFTER,), "reminders.at_commit"),
    (seen.HostMemoryWritten, (AFTER,), "reminders.at_host_memory"),
)


def candidates(
    observed: list[tuple[HookContext, seen.Observation]],
) -> Iterator[tuple[HookContext, CandidateGroup]]:
    """Run each trigger on the observations of its kind, as its candidates are asked for."""
    for kind, times, name in _TRIGGERS:
        for context, observation in observed:
            time = BEFORE if context.call.is_proposed else AFTER
            if isinstance(observation, kind) and time in times:
                module, _, function = name.partition(".")
                trigger = getattr(__import__(f"{__package__}.{module}", fromlist=["_"]), function)
                yield from ((context, group) for group in trigger(context, observation))


def stops_calls(context: HookContext) -> bool:
    """The person's own variable overrides the team's setting."""
    own = os.environ.get("PROJECT_BRAIN_STOP_CALLS", "").strip().lower()
    setting = own or str(context.settings.get("stop_calls", True)).lower()
    return setting not in ("off", "false", "0", "no")
