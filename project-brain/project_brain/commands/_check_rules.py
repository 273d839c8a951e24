"""The part of `check` on rules: which are broken, unmet or had to be passed over, and the wording."""

from __future__ import annotations

from shlex import quote

from project_brain.base.files import relative
from project_brain.base.text import plural
from project_brain.commands._declaration import Call, Reply
from project_brain.commands._github import annotation
from project_brain.commands._shared import at_most
from project_brain.git.staged import being_merged
from project_brain.index import queries
from project_brain.notes.brain import Brain
from project_brain.recall import forbidden, required_changes, unchecked_rules
from project_brain.recall.forbidden import Breach
from project_brain.recall.freshness import Freshness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.recall.change import Change

_NOTES_SHOWN = 10
_PLACES_SHOWN = 10


def check(
    call: Call, checks: Freshness, change: Change | None, package: str, fatal: set[str]
) -> Reply:
    """With a `package`, only on the code in it. It exits with 1 on the `fatal` sorts of finding."""
    brain, repo, named = call.brain, call.brain.repo, call.notes(call["notes"])
    touched = change.files if change else None
    passed_over = unchecked_rules.find(checks, change)
    if repo and being_merged(repo) and not call["base"]:
        change = None  # What differs from HEAD is the other branch's work, which was judged there.
    breaches = forbidden.broken(checks, touched, named)
    unmet = required_changes.unmet_by(checks, change, named) if change else []
    if repo and (failure := repo.unchecked.get(forbidden.FORBIDDEN_CODE)):
        raise failure
    keys = ("forbid", "requires") if change else ("forbid",)
    rules = {entry.key for entry in queries.rules_in_force(call.catalog, *keys)}
    if wanted := {entry.key for entry in named}:
        rules &= wanted
        passed_over = [each for each in passed_over if each["id"] in wanted]
    if package:
        inside = relative(package, brain.root) + "/"
        breaches = [breach for breach in breaches if breach.path.startswith(inside)]
        unmet = [rule for rule in unmet if any(path.startswith(inside) for path in rule["changed"])]
    is_github = call["format"] == "github"

    def shown(sort: str, path: str, line: int, title: str, text: str) -> str:
        level = "error" if sort in fatal else "warning"
        return annotation(brain, level, path, line, title, text) if is_github else text

    lines = [] if is_github else _by_note(brain, breaches)
    for group in forbidden.by_note(breaches) if is_github else ():
        entry = group[0].entry
        why = f"{forbidden.reason(brain, entry, 400)}\n{brain.shown(entry.path)}"
        for breach in group:  # On the line itself, where a reviewer sees it.
            text = f"`{breach.forbid}` is forbidden here: {why}"
            lines.append(shown("broken", breach.path, breach.line, entry.title, text))
    for rule in unmet:
        lines.append(shown("unmet", rule["changed"][0], 1, rule["title"], _unmet(call, rule)))
    for each in passed_over:
        text = f"NOT CHECKED: {each['note']}: {each['reason']}"
        lines.append(shown(each["level"], each["note"], 1, each["title"], text))
    data = {
        "broken": [breach.report() for breach in breaches],
        "unmet": unmet,
        "unchecked": passed_over,
        "rules_checked": len(rules - {each["id"] for each in passed_over}),
    }
    found = {key for key in ("broken", "unmet") if data[key]} | {e["level"] for e in passed_over}
    return Reply(data, "\n".join(lines), int(bool(found & fatal)))


def _by_note(brain: Brain, breaches: list[Breach]) -> list[str]:
    groups = forbidden.by_note(breaches)
    lines = [f"Forbidden code in {plural(len(breaches), 'place')}."] if breaches else []
    for group in groups[:_NOTES_SHOWN]:
        key, first = quote(group[0].entry.key), group[0]
        lines.append(forbidden.reason(brain, first.entry, 200))
        places = [f"  FORBIDDEN: {forbidden.sentence(breach)}" for breach in group]
        lines += at_most(_PLACES_SHOWN, places, "  and {:,} more, which --json lists")
        place = quote(f"{first.path}:{first.line}")
        lines.append(
            "  remove it, supersede the note, or excuse one place: "
            f"add drift WHY --set violates={key} --cite {place}"
        )
    if groups[_NOTES_SHOWN:]:
        lines.append(f"The rules of {plural(len(groups) - _NOTES_SHOWN, 'more note')} are broken.")
    return lines


def _unmet(call: Call, rule: required_changes.Unmet) -> str:
    entry = call.catalog.by_key(rule["id"])
    assert entry
    why, what = forbidden.reason(call.brain, entry, 300), required_changes.sentence(rule)
    return (
        f"{why}\n  UNMET: {what}\n  do that, or excuse this change: {required_changes.remedy(rule)}"
    )
