"""The brief's opening: where the last conversation on this branch left off."""

from __future__ import annotations

from project_brain.memory import handoffs
from project_brain.memory.brief.section import Situation, bullets, titled
from project_brain.text import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.entry import Entry

_CONCURRENT_SHOWN = 4
_HEADINGS = {
    "next": ("next", "next steps", "next session"),
    "blocked": ("blocked", "blockers", "blocked on"),
}


def steps(situation: Situation, handoff: Entry, field: str) -> list[str]:
    """A handoff's `next` or `blocked`, from its header or, if it was typed by hand, its body."""
    if "agent" in handoff.fields or field in handoff.fields:
        return handoff.get_list(field)
    from project_brain.notes import markdown, note, sections

    body = note.load(situation.brain, handoff.path).body
    return [
        block.text
        for section in sections.sections(body)
        if section.title.lower().rstrip(":") in _HEADINGS[field]
        for block in markdown.blocks(body[section.body_start : section.end])
        if block.kind == "paragraph"
    ]


def left_off(situation: Situation) -> list[str]:
    found = situation.handoffs
    described = [
        {
            "id": handoff.key,
            "path": situation.brain.shown(handoff.path),
            "created": handoff.created,
            "author": handoff.get("author"),
            "agent": handoff.get("agent"),
            "summary": handoff.summary or handoff.title,
            "next": steps(situation, handoff, "next"),
            "blocked": steps(situation, handoff, "blocked"),
        }
        for handoff in found
    ]
    situation.parts["handoffs"] = described
    for field in ("next", "blocked"):
        situation.parts[field] = [step for handoff in described for step in handoff[field]]
    if not found:
        return ["No handoff yet on this branch." if situation.brain.repo else "No handoff yet."]
    shown = found[:_CONCURRENT_SHOWN]
    lines = [f"{len(found)} handoffs were written without seeing each other."] if found[1:] else []
    for handoff, facts in zip(shown, described):
        who = one_line(", ".join(filter(None, (handoff.get("author"), handoff.get("agent")))), 60)
        by = f" by {who}" if who else ""
        lines.append(f"## Handoff of {handoff.created[:10]}{by} [{one_line(handoff.key, 150)}]")
        for field, label, noun, budget in (
            ("blocked", "Blocked:", "blockers", 650),
            ("next", "Next:", "next steps", 800),
        ):
            items = facts[field]
            kept = situation.fit(
                noun, bullets(items, 300 // min(len(shown), 2)), len(items), budget // len(shown)
            )
            lines += [label, *kept] if kept else []
        lines.append(
            "Done: "
            + one_line(str(facts["summary"]), int(400 * situation.scale / min(len(shown), 2)))
        )
    situation.fit("concurrent handoffs", (), len(found) - len(shown), 0)
    return lines


def news(situation: Situation) -> list[str]:
    """What changed in the repository since the handoff. Merely committing its work is no news."""
    situation.parts["changed"] = []
    if not situation.handoffs or not situation.brain.repo:
        return []
    handoff = situation.handoffs[0]
    changed = handoffs.changed_since(situation.brain, handoff, situation.dirty)
    situation.in_play.update(dict.fromkeys([*handoffs.uncommitted_then(handoff), *(changed or ())]))
    if changed is None:
        unknown = ["Git no longer has its commit, so changes since are unknown."]
        return titled("Since that handoff", unknown if handoff.get("commit") else [])
    situation.parts["changed"] = changed
    if not changed:
        return []
    names = situation.fit(
        "changed files", (one_line(path, 120) for path in changed), len(changed), 350
    )
    return titled(
        "Since that handoff", [f"{plural(len(changed), 'file')} changed: {', '.join(names)}"]
    )
