"""Keep credentials off the page, which holds notes typed by hand and is passed around."""

from __future__ import annotations

from typing import Any

from project_brain.base import secrets


def redacted(snapshot: dict[str, Any]) -> dict[str, Any]:
    redactor = secrets.Redactor()
    shown: dict[str, Any] = redactor.clean({**snapshot, "pictures": {}})
    for note in shown["notes"]:
        for field in note["fields"]:
            key, values = field
            is_default = note["type"] == "config" and key.lower() == "default"
            if is_default and secrets.is_secret_setting(note["title"], " ".join(values)):
                values = [secrets.marker("secret")]
            field[1] = redactor.clean(values, key)
    return {**shown, "pictures": snapshot["pictures"]}
