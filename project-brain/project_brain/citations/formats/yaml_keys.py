"""YAML's keys. What an alias stands for is part of every key that holds the alias."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from project_brain.citations.formats import key_tree
from project_brain.citations.formats.block import NamedBlock, Reading
from project_brain.citations.formats.brackets import require_balance
from project_brain.citations.formats.key_tree import Node
from project_brain.citations.formats.yaml_tokens import Scanner
from project_brain.citations.syntax.tokens import MARK, OPEN, Token, outermost, pair


def read(text: str) -> Reading:
    scanner = Scanner(text)
    tokens, blocks = scanner.tokens, []
    pair(tokens)
    require_balance(tokens, text)
    for start, stop in zip(scanner.documents, [*scanner.documents[1:], len(tokens) - 1]):
        opener = next((at for at in outermost(tokens, start, stop) if tokens[at].kind == OPEN), 0)
        root = key_tree.Node(None, [])
        root.children = key_tree.members(tokens, opener, ":") if opener else []
        title, parents = _resource_name(root), [""]
        if title:
            blocks.append(NamedBlock(title, "key", [(start, stop - 1)]))
            parents.insert(0 if scanner.documents[1:] else 1, title + ".")
        blocks += key_tree.blocks(root.children, parents)
    _add_anchors(tokens, blocks)
    return tokens, blocks


def _resource_name(document: Node) -> str:
    """Kubernetes keeps several documents in a file, with the same keys in each."""
    kind, metadata = document.child("kind"), document.child("metadata")
    name = metadata.child("name") if metadata else None
    return f"{kind.scalar}.{name.scalar}" if kind and name and kind.scalar and name.scalar else ""


def _add_anchors(tokens: list[Token], blocks: list[NamedBlock]) -> None:
    anchors: dict[str, tuple[int, int]] = {}
    aliases: dict[int, tuple[int, int]] = {}
    for at, token in enumerate(tokens):
        if token.kind == MARK and token.text.startswith("&"):
            value = at + 1 + tokens[at + 1].text.startswith("!")
            anchors[token.text[1:]] = (at, max(value, tokens[value].partner))
        elif token.kind == MARK and token.text.startswith("*") and token.text[1:] in anchors:
            aliases[at] = anchors[token.text[1:]]
    places = list(aliases)

    def used_in(span: tuple[int, int]) -> set[tuple[int, int]]:
        inside = places[bisect_left(places, span[0]) : bisect_right(places, span[1])]
        return {aliases[at] for at in inside}

    for block in blocks if aliases else ():
        own = block.spans[0]
        reached, waiting = {own}, [own]
        while waiting:
            new = used_in(waiting.pop()) - reached
            reached |= new
            waiting += new
        block.spans[:0] = sorted(span for span in reached if span[0] < own[0])
