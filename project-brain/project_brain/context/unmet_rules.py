"""The triggers of `--requires`: at a commit, and when a turn ends without one."""

from __future__ import annotations

import os

from project_brain.base import deadline, files
from project_brain.context import stops
from project_brain.context.candidates import ALWAYS, CandidateGroup, named
from project_brain.git import repo as git
from project_brain.recall.call_rules import SECONDS_FOR_A_RULE, is_protected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.candidates import Candidate
    from project_brain.context.hook_context import HookContext
    from project_brain.context.observations import CommandRun, Committed, TurnEnded
    from project_brain.recall.required_changes import Unmet
    from project_brain.shell.runners import ShellCommand

_IF_IT_NEEDS_NONE = (
    "If this change needs none, `add` a drift that says why, with violates set to the rule's id."
)
_IF_IT_CAME_FIRST = "If an earlier commit of this branch has that change, commit again."
_VALUED = (
    "-F", "-C", "-c", "-t", "--message", "--file", "--author", "--date", "--fixup", "--trailer",
)  # fmt: skip


def before_commit(context: HookContext, run: CommandRun) -> list[CandidateGroup]:
    """It stops one commit. Any second try goes through, whatever its message."""
    repo = context.brain.repo
    if repo is None or not context.rules.requiring:
        return []
    ours = [c for c in run.line.commands if c.git_verb in ("add", "commit") and _is_in(c, repo)]
    commits = [c for c in ours if c.git_verb == "commit" and "--dry-run" not in c.words]
    if not commits or _is_merging(repo):
        return []
    from project_brain.recall import required_changes
    from project_brain.recall.change import Change

    found: list[Candidate] = []
    seconds = max(deadline.seconds_left(), SECONDS_FOR_A_RULE / 2)
    with deadline.instead(seconds, is_extra=True), git.optional(repo, "what the commit requires"):
        taken, head = _taken(context, ours), repo.head()
        old = repo.commit_id("HEAD^") if "--amend" in commits[0].words else head
        amended = Change(context.brain, old, head).paths if old else set()
        change = Change(context.brain, old or head, paths=taken | amended)
        about_to_change = context.relative(run.line.edited_files())
        for rule in required_changes.unmet_by(context.checks, change):
            is_coming = f"violates={rule['id']}" in run.line.text or any(
                is_protected(p, glob) for p in about_to_change for glob in rule["requires"]
            )
            if taken.intersection(rule["changed"]) and not is_coming:
                found += _candidate(context, rule, f"commit on {head}")
    footer = f"{_IF_IT_NEEDS_NONE} {_IF_IT_CAME_FIRST}"
    return [CandidateGroup(found, footer=footer, voice="stop", share=ALWAYS)]


def after_commit(context: HookContext, committed: Committed) -> list[CandidateGroup]:
    """For one that was not stopped: a script made it, or stops are off."""
    if not (committed.commits and context.rules.requiring and committed.commits[0].old.strip("0")):
        return []
    from project_brain.recall import required_changes
    from project_brain.recall.change import Change

    first, found = committed.commits[0], []
    with git.optional(context.brain.repo, "what the commit requires"):
        change = Change(context.brain, first.old, committed.commits[-1].new)
        for rule in required_changes.unmet_by(context.checks, change):
            found += _candidate(context, rule, f"commit on {first.old}")
    line = context.call.line
    if not found or (line and any(command.git_verb == "commit" for command in line.commands)):
        return stops.refusals(found, "That commit leaves a rule unmet:", _IF_IT_NEEDS_NONE, context)
    heading = "A new commit, perhaps not yours, leaves a rule unmet:"
    rules = [each.entry for each in found if each.entry]
    for_person = f"a new commit leaves unmet {named(rules)}"
    return [CandidateGroup(found, heading, _IF_IT_NEEDS_NONE, share=ALWAYS, for_person=for_person)]


def left_uncommitted(context: HookContext, _: TurnEnded) -> list[CandidateGroup]:
    """Only for files that have changed while this conversation has been going on."""
    from project_brain.recall import required_changes

    repo, root, groups = context.brain.repo, context.brain.root, []
    with git.optional(repo, "what the changes require"):
        for rule in required_changes.unmet(context.catalog):
            times = (files.modified(os.path.join(root, path)) for path in rule["changed"])
            is_recent = any(not time or time >= context.watch.started for time in times)
            if repo and is_recent and not _is_merging(repo):
                found = _candidate(context, rule, f"turn on {repo.head()}")
                heading, line = "Still to do before a commit:", required_changes.sentence(rule)
                for_person = f'{line} ("{rule["title"][:70]}")'
                groups.append(CandidateGroup(found, heading, share=ALWAYS, for_person=for_person))
    return groups


def _candidate(context: HookContext, rule: Unmet, occasion: str) -> list[Candidate]:
    from project_brain.recall.required_changes import sentence

    return stops.stop(
        context, rule["id"], f"{sentence(rule)}.", occasion, [f"{rule['id']} {occasion}"]
    )


def _is_merging(repo: git.Repo) -> bool:
    """What then differs from HEAD is the other branch's work, which was judged there."""
    return os.path.exists(os.path.join(repo.git_dir, "MERGE_HEAD"))


def _is_in(command: ShellCommand, repo: git.Repo) -> bool:
    found = git.find(os.path.realpath(command.folder)) if command.folder else repo
    return bool(found and found.top == repo.top)


def _taken(context: HookContext, commands: list[ShellCommand]) -> set[str]:
    """The changed files that a line's `git add` and `git commit` would commit."""
    from project_brain.git import changes
    from project_brain.shell import programs
    from project_brain.shell.parser import resolved

    assert context.brain.repo
    status = dict(changes.status_codes(context.brain.repo, ("--", ".")))
    taken = {path for path, code in status.items() if code[0] not in " ?"}
    for command in commands:
        is_commit = command.git_verb == "commit"
        messages = tuple(
            w for w in command.words if w[:1] == "-" and w[1:].isalpha() and w[-1] == "m"
        )
        words = programs.operands(command, _VALUED + messages)
        is_all = programs.has_flag(command, "a" if is_commit else "Au", "--all", "--update")
        places = [os.path.realpath(resolved(word, command.folder) or os.sep) for word in words]
        is_all = (is_all and not words) or any(
            files.is_within(p, context.brain.root) for p in places
        )
        globs, only_tracked = context.relative(places), is_commit or programs.has_flag(command, "u")
        named = {
            path
            for path, code in status.items()
            if (is_all or any(is_protected(path, glob) for glob in globs))
            and not (only_tracked and code == "??" and path not in taken)
        }
        # A commit that names files takes those alone.
        taken = (
            named if is_commit and words and not programs.has_flag(command, "i") else taken | named
        )
    return taken
