"""What the brain has given out: our hooks' characters, and the ids of notes. No text is kept."""

from __future__ import annotations

import os

from project_brain.base import clock, files, state_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Literal

    from project_brain.notes.brain import Brain

    Way = Literal["brief", "push", "search", "read", "stop", "override"]

KINDS = ("brief", "recall")
WAYS = ("brief", "push", "search", "read", "stop", "override")


def count(brain: Brain, kind: str, text: str) -> None:
    _append(brain, state_paths.INJECTED, f"{clock.now()} {kind} {len(text)}")


def serve(brain: Brain, way: Way, keys: Iterable[str]) -> None:
    listed = [key for key in dict.fromkeys(keys) if key.isprintable()]
    if listed and not brain.is_personal:
        _append(brain, state_paths.SERVED, "\t".join([clock.now(), way, *listed]))


def serve_brief(brain: Brain, brief: Mapping[str, object]) -> None:
    """The notes that its parts list. Naming a page says too little of it to count."""
    parts = (part for name, part in brief.items() if name != "other_notes")
    listed = (each for part in parts if isinstance(part, list) for each in part)
    serve(
        brain, "brief", (each["id"] for each in listed if isinstance(each, dict) and "id" in each)
    )


def _append(brain: Brain, name: str, line: str) -> None:
    """Never fails the hook or the read. One short append needs no lock."""
    try:
        ledger = brain.clone_file(name)
        os.makedirs(os.path.dirname(ledger), exist_ok=True)
        with open(ledger, "ab") as file:
            file.write(f"{line}\n".encode())
    except OSError:
        return


def served(brain: Brain) -> Iterator[tuple[str, str, str]]:
    """The time, the way and the note's key, for each time that this clone gave out a note."""
    ledger = files.read_if_present(brain.clone_file(state_paths.SERVED)) or b""
    for line in ledger.decode("utf-8", "replace").split("\n"):
        time, way, *keys = f"{line}\t".split("\t")
        if way in WAYS:
            yield from ((time, way, key) for key in keys if key)


def counted(brain: Brain) -> Iterator[tuple[str, str, int]]:
    """The time, kind and length of each injection."""
    ledger = files.read_if_present(brain.clone_file(state_paths.INJECTED)) or b""
    for line in ledger.decode("ascii", "replace").split("\n"):
        words = line.split()
        if len(words) == 3 and words[1] in KINDS and words[2].isdecimal():
            yield words[0], words[1], int(words[2])
