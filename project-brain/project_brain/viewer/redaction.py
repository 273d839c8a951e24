"""Keep credentials off the page, which holds notes typed by hand and is passed around."""

from __future__ import annotations

from typing import Any

from project_brain.base import secrets


def redacted(snapshot: dict[str, Any]) -> dict[str, Any]:
    redactor = secrets.Redactor()
    shown: dict[str, Any] = redactor.clean({**snapshot, "pictures": {}})
    for note in shown["notes"]:
        for field in note["fields"]:
            field[1] = redactor.clean(field[1], name=field[0])
    return {**shown, "pictures": snapshot["pictures"]}
