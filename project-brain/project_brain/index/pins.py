"""A pin: a later record's new stamps for another note's citation, as `note | entry | new entry`."""

from __future__ import annotations


class Pin:
    def __init__(self, note: str, origin: str, stored: str) -> None:
        self.note = note
        self.origin = origin
        self.stored = stored

    def __str__(self) -> str:
        parts = (self.note, self.origin, self.stored)
        return " | ".join(part.replace("%", "%25").replace("|", "%7C") for part in parts)


def read(entries: list[str]) -> list[Pin]:
    split = (entry.split(" | ") for entry in entries)
    return [
        Pin(*(part.replace("%7C", "|").replace("%25", "%") for part in parts))
        for parts in split
        if len(parts) == 3
    ]
