"""An earlier Project Brain's hand-kept brief and next actions, until the first handoff."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.context.brief.brief_context import BriefContext, bullets, titled
from project_brain.index.condition import of_kind
from project_brain.notes.scan import BRIEF_FILE

_NEXT_ACTIONS = "tasks/next-actions.md"


def hand_kept(context: BriefContext) -> list[str]:
    catalog = context.catalog
    entries = [entry for entry in map(catalog.by_path, (_NEXT_ACTIONS, BRIEF_FILE)) if entry]
    if not entries or catalog.count(of_kind("handoff")):
        return []
    from project_brain.markdown import commonmark
    from project_brain.notes import note

    lines = []
    for entry in entries:
        blocks = commonmark.blocks(note.load_redacted(context.brain, entry.path).body)
        if entry.path == _NEXT_ACTIONS:
            noun, budget = "next steps", 700
            items = [block.text[4:] for block in blocks if block.text.startswith("[ ] ")]
            context.parts["next"] = items
        else:
            noun, budget, items, heading = "lines of the earlier brief", 900, [], ""
            for block in blocks:
                if block.kind == "heading":
                    heading = f"{block.text}: " if block.level > 1 else ""
                elif block.kind == "paragraph":
                    items.append(heading + block.text)
        saved = clock.day(clock.from_seconds(entry.modified))
        kept = context.fit(noun, bullets(items, 300), len(items), budget)
        lines += titled(f"From {context.brain.shown(entry.path)} (saved {saved})", kept)
    return lines
