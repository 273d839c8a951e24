"""A count of the characters that our hooks have put into conversations. No text is kept."""

from __future__ import annotations

import os

from project_brain.base import clock, files, state_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.notes.brain import Brain

KINDS = ("brief", "recall")


def count(brain: Brain, kind: str, text: str) -> None:
    """Never fails the hook. One short append needs no lock."""
    try:
        ledger = brain.clone_file(state_paths.INJECTED)
        os.makedirs(os.path.dirname(ledger), exist_ok=True)
        with open(ledger, "ab") as file:
            file.write(f"{clock.now()} {kind} {len(text)}\n".encode())
    except OSError:
        return


def counted(brain: Brain) -> Iterator[tuple[str, str, int]]:
    """The time, kind and length of each injection."""
    ledger = files.read_if_present(brain.clone_file(state_paths.INJECTED)) or b""
    for line in ledger.decode("ascii", "replace").split("\n"):
        words = line.split()
        if len(words) == 3 and words[1] in KINDS and words[2].isdecimal():
            yield words[0], words[1], int(words[2])
