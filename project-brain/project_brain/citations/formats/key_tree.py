"""The keys of YAML, JSON and TOML, and their dotted names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from project_brain.citations.formats.block import MAX_DEPTH, NamedBlock, label
from project_brain.citations.syntax.lexer import TooDeep
from project_brain.citations.syntax.tokens import MARK, OPEN, STRING, STYLE_END, Token, outermost

_NAMING_KEYS = ("name", "id")


class Node:
    """A key with its value, or, with no `key`, an item of a list."""

    def __init__(self, key: str | None, spans: list[tuple[int, int]]) -> None:
        self.key = key
        self.spans = spans
        self.children: list[Node] = []
        self.scalar = ""

    def child(self, key: str) -> Node | None:
        return next((child for child in self.children if child.key == key), None)


def content(token: Token) -> str:
    return label(token.text.partition(STYLE_END)[2] if token.kind == STRING else token.text)


def members(tokens: list[Token], opener: int, separator: str, depth: int = 0) -> list[Node]:
    """What the paired brackets that open here hold."""
    if depth > MAX_DEPTH:
        raise TooDeep
    runs: list[list[int]] = [[]]
    for at in outermost(tokens, opener + 1, tokens[opener].partner):
        if tokens[at].text == "," and tokens[at].kind == MARK:
            runs.append([])
        else:
            runs[-1].append(at)
    nodes = []
    for run in filter(None, runs):
        node = Node(None, [(run[0], max(run[-1], tokens[run[-1]].partner))])
        if tokens[opener].text == "{":
            split = next((i for i, at in enumerate(run) if tokens[at].text == separator), 0)
            parts = (tokens[at] for at in run[:split] if tokens[at].kind not in (MARK, OPEN))
            node.key, run = ".".join(map(content, parts)), run[split + 1 :]
        fill(node, tokens, run, separator, depth)
        nodes.append(node)
    return nodes


def fill(node: Node, tokens: list[Token], value: list[int], separator: str, depth: int = 0) -> None:
    """Give a node its value, which is these outermost tokens."""
    opener = next((at for at in value if tokens[at].kind == OPEN), None)
    if opener is not None:
        node.children = members(tokens, opener, separator, depth + 1)
    elif len(value) == 1:
        node.scalar = content(tokens[value[0]])


def blocks(
    nodes: list[Node], parents: Sequence[str] = ("",), context: str = "", depth: int = 0
) -> Iterator[NamedBlock]:
    """A list's item goes by its `name` or `id` if that is its own, and by its index too.

    `parents` are the prefixes of the names, the preferred one first.
    """
    if depth > MAX_DEPTH:
        raise TooDeep
    titles = [_title(node) if node.key is None else "" for node in nodes]
    counts, keys = Counter(titles), Counter(node.key for node in nodes)
    for index, (node, title) in enumerate(zip(nodes, titles)):
        if node.key == "" or (node.key is None and not node.children):
            continue
        own = node.key or (title if counts[title] == 1 else "")
        names = [parent + (own or str(index)) for parent in parents]
        if node.key is None and own:
            # Inner lists may go by name or index whatever this one does, up to a point.
            names = (names + [parent + str(index) for parent in parents])[:8]
        for span in node.spans:
            yield NamedBlock(names[0], "key", [span], aliases=names[1:], context=context + own)
        if node.children:
            inner = [name + "." for name in names]
            # A key that is repeated overrides all that the first one held.
            repeats = "+" * (keys[node.key] - 1) if node.key else ""
            yield from blocks(node.children, inner, f"{context}{own}{repeats[:9]}.", depth + 1)


def _title(item: Node) -> str:
    named = (item.child(key) for key in _NAMING_KEYS)
    title = next((child.scalar for child in named if child and child.scalar), "")
    return "" if title.isdecimal() or len(title) > 100 else title
