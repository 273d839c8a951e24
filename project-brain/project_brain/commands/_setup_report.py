"""The wording of what `setup` and `uninstall` changed in other programs' files."""

from __future__ import annotations

from typing import Any

_PLANNED = {"added": "would add", "updated": "would update", "removed": "would remove"}


def describe(result: dict[str, Any]) -> list[str]:
    """Each file once, with what happened in it."""
    by_file: dict[str, dict[tuple[str, str], list[str]]] = {}
    told = set()
    for change in result["changes"]:
        action, thing = change["action"], (change["file"], change["what"])
        if action == "unchanged" and thing in told:
            continue  # Two agents share it, and it was added for the first.
        told.add(thing)
        outcome = _PLANNED.get(action, action) if result["dry_run"] else action, change["reason"]
        by_file.setdefault(change["file"], {}).setdefault(outcome, []).append(change["what"])
    lines = []
    for file, outcomes in by_file.items():
        lines.append(file)
        for (action, reason), things in outcomes.items():
            because = f" ({reason})" if reason else ""
            lines.append(f"  {action}: {', '.join(dict.fromkeys(things))}{because}")
    return lines + [f"Backed up to {backup}" for backup in result["backups"]]


def did(result: dict[str, Any], *actions: str) -> bool:
    return any(change["action"] in actions for change in result["changes"])
