"""A named piece of a source file."""

from __future__ import annotations

TYPE_KINDS = frozenset(("class", "type", "module", "impl"))


class Declaration:
    """`name` is qualified by all that encloses it, `short_name` only by types and modules.

    `spans` are inclusive runs of token indexes. A local declaration is inside a function or a value.
    """

    def __init__(
        self, own_name: str, kind: str, parent: Declaration | None, spans: list[tuple[int, int]]
    ) -> None:
        self.own_name = own_name.rpartition(".")[2]
        is_member = "." in own_name or (parent and parent.kind in ("class", "type", "impl"))
        self.kind: str = "method" if kind == "function" and is_member else kind
        self.spans = spans
        self.name: str = f"{parent.name}.{own_name}" if parent else own_name
        self.short_name: str = parent.short_prefix + own_name if parent else own_name
        self.short_prefix: str = parent.short_prefix if parent else ""
        if kind in TYPE_KINDS:
            self.short_prefix = self.short_name + "."
        self.is_local: bool = parent is not None and (
            parent.is_local or parent.kind not in (*TYPE_KINDS, "namespace")
        )
        self.is_positional = False  # Its value depends on the members before it.
        self.depth = 0
        self.first_line = self.last_line = 0
