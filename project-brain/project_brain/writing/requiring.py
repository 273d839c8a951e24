"""Try a `--requires` rule as it is written, and record the edits that a drift excuses from one."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Refused, did_you_mean
from project_brain.base.text import one_line, plural, some
from project_brain.citations.citation import typed
from project_brain.git import changes, history, refs
from project_brain.git.repo import optional
from project_brain.recall import required_changes
from project_brain.recall.change import Change
from project_brain.recall.freshness import Freshness
from project_brain.recall.required_changes import EXCUSE, REQUIRES_KEY
from project_brain.recall.rule_trigger import Trigger, required_place
from project_brain.writing import citing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.checker import Checker
    from project_brain.citations.citation import Citation
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.rules import ProposedRules

_COMMITS_TRIED = 20


def trial(rules: ProposedRules) -> list[str]:
    """Refuse a rule that cannot fire or is always met, and say how past commits fared under it."""
    if not rules.texts(REQUIRES_KEY):
        return []
    brain, places = rules.writer.brain, rules.places
    if not places:
        raise _refusal(
            "needs the code whose change calls for it. Name that with --cite or --about."
        )
    if brain.repo is None:
        raise _refusal("compares commits, and this project has no git repository. Run `git init`.")
    checker = citing.checker_for(brain)
    if added := rules.added.get(REQUIRES_KEY):
        rules.added[REQUIRES_KEY] = [_stored(rules, checker, text) for text in added]
    trigger = Trigger(checker, places, rules.texts(REQUIRES_KEY))
    covered = [path for path in checker.paths() if any(p.covers(path) for p in trigger.places)]
    cited = some([place.written for place in places])
    if not covered:
        raise _refusal(f"would never fire, since git tracks no change to {cited}. Cite other code.")
    if all(map(trigger.is_required, covered)):
        raise _refusal(f"would always be met, since it covers {cited} itself. Name other files.")
    with optional(brain.repo, "how past commits met the rule"):
        return [_past(brain, trigger)]
    return []


def _refusal(why: str) -> Refused:
    return Refused("bad-rule", f"--requires {why}")


def _stored(rules: ProposedRules, checker: Checker, text: str) -> str:
    """From the project's root. Refused if no change could meet it, or if it looks like a slip."""
    brain = rules.writer.brain
    written = text.replace("\\", "/")
    folder = typed(written).folder if typed(written).is_scope else ""
    # A glob is no file, so only its folder can be looked for from where it was typed.
    start = citing.from_root(brain, folder or written, rules.cwd)
    written = start + (written.removeprefix("./")[len(folder) :] if folder else "")
    if (named := typed(written, brain.root)).symbol or named.lines:
        raise _refusal(f"takes a file, a folder or a glob, not a part of one. Give {named.path}.")
    place = required_place(written, brain.root)
    files.confine(brain.root, place.path)
    if any(map(place.covers, checker.paths())):
        return place.path
    if brain.repo and changes.ignoring_rules(brain.repo, [place.path]):
        raise _refusal(
            f"{place.path} would never be met, since git ignores it. Name what is committed."
        )
    fixed = (place.is_scope and place.folder) or place.path
    if not os.path.lexists(os.path.join(brain.root, fixed)):
        known = {*checker.paths(), *(path.rpartition("/")[0] + "/" for path in checker.paths())}
        if hint := did_you_mean(fixed, known):
            raise _refusal(f"{place.path} matches no file.{hint} If it is yet to come, create it.")
        rules.writer.warnings.append(f"--requires {place.path} matches no file yet.")
    return place.path


def _past(brain: Brain, trigger: Trigger) -> str:
    assert brain.repo
    met = 0
    missed: list[str] = []
    for commit, paths in history.recent_changes(brain.repo):
        change = Change(brain, commit["commit"] + "^", commit["commit"], paths)
        if met + len(missed) < _COMMITS_TRIED and trigger.edits(change):
            if trigger.is_met(change):
                met += 1
            else:
                missed.append(f"{commit['commit'][:8]} ({one_line(commit['subject'], 50)})")
    if not (met or missed):
        return "No recent commit changed that code, so --requires could not be tried on any."
    tried = f"--requires was met by {met} of the last {plural(met + len(missed), 'commit')}"
    return f"{tried} that changed that code." + (f" Not by {some(missed)}." if missed else "")


def excused(writer: Writer, entry: Entry, cited: Sequence[Citation]) -> list[str]:
    """A drift's `spared` entries: the edits, in its files or in all, that now leave the rule unmet."""
    repo, checks = writer.brain.repo, Freshness(writer.catalog)
    if repo is None or not entry.get_list(REQUIRES_KEY):
        return []
    tips = [tip for each in refs.trunks(repo).values() for tip in each]
    starts = {repo.head(), *filter(None, (refs.merge_base(repo, repo.head(), [t]) for t in tips))}
    edits = [
        edit
        for start in starts
        for edit in required_changes.unexcused(checks, entry, Change(writer.brain, start)).values()
    ]
    edits = [edit for edit in edits if any(place.covers(edit.path) for place in cited)] or edits
    what = some(sorted({edit.path for edit in edits}))
    writer.warnings.append(
        f"Excused the present change to {what} from --requires. Commit this drift with it."
        if edits
        else "No change leaves that --requires unmet now. This drift excuses the one that adds it."
    )
    return sorted({EXCUSE + " ".join(edit.stamps()) for edit in edits})
