"""TOML. A table's name covers its sub-tables and dotted keys, wherever in the file they stand."""

from __future__ import annotations

from project_brain.citations.formats import key_tree
from project_brain.citations.formats.block import Malformed, Reading
from project_brain.citations.formats.brackets import lex_balanced, lines_of, span_of
from project_brain.citations.formats.key_tree import Node
from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.language import Language
from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.tokens import STRING, STYLE_END, WORD, Token

_STRING = (
    r'"""(?:[^\\]|\\[\s\S])*?(?:"{3,5}|\Z)'
    r"|'''[\s\S]*?(?:'{3,5}|\Z)"
    r"""|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?"""
)


def _read_string(lexer: Lexer, run: Run, start: int, end: int) -> int:
    """The kind of quote counts only where it decides what a backslash or a first newline means."""
    written = lexer.text[start:end]
    width = 3 if written[:3] == written[0] * 3 else 1
    content = written[width:-width]
    style = written[0] if "\\" in content else ""
    return run.add(STRING, f'"{style}{STYLE_END}' + content.removeprefix("\n"), start, end)


_TOML = Language(
    comments=r"#[^\n]*",
    name=r"[A-Za-z0-9_-]+",
    readers=((_STRING, _read_string),),
    normalisers=(normalise.trailing_commas(),),
)


class _Tree:
    def __init__(self) -> None:
        self.root = Node("", [])
        self._keyed: dict[tuple[Node, str], Node] = {}

    def walk(self, node: Node, keys: list[str]) -> list[Node]:
        """The nodes on the way, made as needed. An array of tables stands for its latest one."""
        passed = []
        for key in keys:
            if node.children and node.children[-1].key is None:
                node = node.children[-1]
                passed.append(node)
            if (node, key) not in self._keyed:
                self._keyed[node, key] = Node(key, [])
                node.children.append(self._keyed[node, key])
            node = self._keyed[node, key]
            passed.append(node)
        return passed


def _keys(tokens: list[Token]) -> list[str]:
    return [key_tree.content(token) for token in tokens if token.kind in (WORD, STRING)]


def read(text: str) -> Reading:
    tokens, tree = lex_balanced(text, _TOML), _Tree()
    tables = [tree.root]
    for run in lines_of(tokens, 1, len(tokens) - 1):
        first, last = span = span_of(tokens, run)
        texts = [tokens[at].text for at in run]
        if texts == ["["] and _keys(tokens[first:last]):
            tables = tree.walk(tree.root, _keys(tokens[first:last]))
            if tokens[first + 1].text == "[":
                tables[-1].children.append(Node(None, []))
                tables.append(tables[-1].children[-1])
            for table in tables:
                table.spans.append(span)
        elif "=" in texts and _keys(tokens[first : run[texts.index("=")]]):
            split = texts.index("=")
            nodes = tree.walk(tables[-1], _keys(tokens[first : run[split]]))
            key_tree.fill(nodes[-1], tokens, run[split + 1 :], "=")
            for node in nodes:
                node.spans.append(span)
            for table in tables:
                table.spans[-1:] = [(start, last) for start, _ in table.spans[-1:]]
        else:
            raise Malformed(text, tokens[first].start)
    return tokens, list(key_tree.blocks(tree.root.children))
