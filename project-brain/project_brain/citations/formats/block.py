"""What a format's reader gives."""

from __future__ import annotations

from collections.abc import Sequence

from project_brain.citations.syntax.declaration import Declaration
from project_brain.citations.syntax.tokens import Token

Reading = tuple[list[Token], Sequence[Declaration]]

MAX_DEPTH = 60


class Malformed(Exception):
    """The file is not well formed, so nobody can say where its blocks end."""

    def __init__(self, text: str, at: int) -> None:
        self.line = text.count("\n", 0, at) + 1


class NamedBlock(Declaration):
    """`aliases` find it in a stored citation too; `shorthands` only when it is being cited.

    `context` is what encloses it, where that is part of its meaning, as a key's parents are.
    One that `is_added` is no part of the format's earlier scheme.
    """

    def __init__(
        self,
        name: str,
        kind: str,
        spans: list[tuple[int, int]],
        *,
        aliases: Sequence[str] = (),
        shorthands: Sequence[str] = (),
        context: str = "",
        is_added: bool = False,
    ) -> None:
        super().__init__(name, kind, None, spans)
        self.aliases = aliases
        self.shorthands = shorthands
        self.context = context
        self.is_added = is_added


def label(text: str) -> str:
    """A key or a string as part of a name, which is one line."""
    return " ".join(text.split())
