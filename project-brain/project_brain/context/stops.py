"""The triggers of `--forbid-command`, `--before` and `--protect`, which stop a proposed call."""

from __future__ import annotations

from project_brain.base.text import one_line, some
from project_brain.context.candidates import ALWAYS, Candidate, CandidateGroup, named, note_wordings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.context.hook_context import HookContext
    from project_brain.context.observations import CommandRun, FilesWritten

_AFTERWARDS = "Unless the user asked for it, undo it, and do it the way that the rule asks."


def forbidden_commands(context: HookContext, run: CommandRun) -> list[CandidateGroup]:
    matches = context.rules.on_line(run.line, "forbid_command").items()
    call = run.line.text.strip()
    found = [
        each
        for key, words in matches
        for each in stop(context, key, f"It forbids `{words}`.", call)
    ]
    return refusals(found, "That command is against a rule:", _AFTERWARDS, context)


def notes_before_commands(context: HookContext, run: CommandRun) -> list[CandidateGroup]:
    matches = context.rules.on_line(run.line, "before").items()
    found = [
        each for key, words in matches for each in stop(context, key, f"It comes before `{words}`.")
    ]
    return [CandidateGroup(found, "Notes on that command:", voice="stop", share=ALWAYS)]


def protected_paths(context: HookContext, written: FilesWritten) -> list[CandidateGroup]:
    """A path that the agent has once written by repeating its call stays open to it."""
    found, tool = [], context.event.tool
    for key, paths in context.rules.on_paths(written.paths).items():
        why = f"It protects {one_line(some(paths), 200)} from edits by hand."
        call = tool.command.strip() or ascii((paths, tool.arguments))
        found += stop(context, key, why, call, [f"open {key} {path}" for path in paths])
    return refusals(found, "That call changed a protected path:", _AFTERWARDS, context)


def stop(
    context: HookContext, key: str, why: str, call: str = "", opens: Sequence[str] = ()
) -> list[Candidate]:
    """A rule with its reason. With a `call` it refuses that; without, it only has to be seen."""
    entry = context.catalog.by_key(key)

    def wordings() -> list[str]:
        assert entry
        return [f"{item}\n  {why}" for item in note_wordings(context, entry, (120, 300, 600))]

    subject, call = ("", f"{key} {call}") if call else (key, "")
    found = Candidate(subject, wordings, entry, also=[key], call=call, once_run=opens, why=why)
    return [found] if entry else []


def refusals(
    found: list[Candidate], heading: str, footer: str, context: HookContext
) -> list[CandidateGroup]:
    """The heading and the footer are for a call that has run."""
    if not found:
        return []
    rules = named([candidate.entry for candidate in found if candidate.entry])
    footer, line = footer * (not context.call.is_proposed), f"a call went against {rules}"
    return [CandidateGroup(found, heading, footer, voice="stop", share=ALWAYS, for_person=line)]
