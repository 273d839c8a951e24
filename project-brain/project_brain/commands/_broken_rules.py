"""How `check` words the rules that are broken or unmet, and the notes that it had to pass over."""

from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._github import annotation
from project_brain.recall import forbidden, required_changes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain
    from project_brain.recall.forbidden import Breach
    from project_brain.recall.required_changes import Unmet
    from project_brain.recall.unchecked_rules import Unchecked

_NOTES_SHOWN = 10
_PLACES_SHOWN = 10


def as_text(brain: Brain, breaches: list[Breach]) -> list[str]:
    from shlex import quote

    groups = forbidden.by_note(breaches)
    lines = [f"Forbidden code in {plural(len(breaches), 'place')}."] if breaches else []
    for group in groups[:_NOTES_SHOWN]:
        key, first = quote(group[0].entry.key), group[0]
        lines.append(forbidden.reason(brain, first.entry, 200))
        lines += [f"  FORBIDDEN: {forbidden.sentence(breach)}" for breach in group[:_PLACES_SHOWN]]
        if group[_PLACES_SHOWN:]:
            lines.append(f"  and {len(group) - _PLACES_SHOWN:,} more, which --json lists")
        place = quote(f"{first.path}:{first.line}")
        lines.append(
            "  remove it, supersede the note, or excuse one place: "
            f"add drift WHY --set violates={key} --cite {place}"
        )
    if groups[_NOTES_SHOWN:]:
        lines.append(f"The rules of {plural(len(groups) - _NOTES_SHOWN, 'more note')} are broken.")
    return lines


def as_annotations(brain: Brain, breaches: list[Breach], level: str) -> list[str]:
    """On the line itself, where a reviewer sees it."""
    lines = []
    for group in forbidden.by_note(breaches):
        entry = group[0].entry
        why = f"{forbidden.reason(brain, entry, 400)}\n{brain.shown(entry.path)}"
        lines += [
            annotation(
                brain, level, b.path, b.line, entry.title, f"`{b.forbid}` is forbidden here: {why}"
            )
            for b in group
        ]
    return lines


def unmet(catalog: Catalog, rule: Unmet, level: str) -> str:
    """As an annotation on the changed file if it has a `level`, and else as text."""
    entry = catalog.by_key(rule["id"])
    assert entry
    why, what = forbidden.reason(catalog.brain, entry, 300), required_changes.sentence(rule)
    text = (
        f"{why}\n  UNMET: {what}\n  do that, or excuse this change: {required_changes.remedy(rule)}"
    )
    return (
        annotation(catalog.brain, level, rule["changed"][0], 1, rule["title"], text)
        if level
        else text
    )


def unchecked(brain: Brain, passed: Unchecked, level: str) -> str:
    text = f"NOT CHECKED: {passed['note']}: {passed['reason']}"
    return annotation(brain, level, passed["note"], 1, passed["title"], text) if level else text
