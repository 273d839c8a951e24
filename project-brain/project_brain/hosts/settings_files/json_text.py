"""One member or list item of a JSON settings file. The file's own layout is kept."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from project_brain.hosts.settings_files.base import Format, Unreadable
from project_brain.markdown.splice import Draft

_STRING_OR_COMMENT = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|(//[^\n]*|/\*.*?\*/)', re.S)
_BETWEEN = re.compile(r"[\s,:]*")
_read_value = json.JSONDecoder().raw_decode


class _Node(NamedTuple):
    """A value from `opening` to `end`. In an object, `start` is where its key begins."""

    key: str | None
    value: Any
    start: int
    opening: int
    end: int


class Json(Format):
    """With `in_list`, the last step of `where` is an item, or text that only that item holds."""

    blank = "{}\n"

    def __init__(self, *, in_list: bool = False, comments: bool = False) -> None:
        self._in_list = in_list
        self._comments = comments

    def get(self, text: str, where: list[str]) -> Any:
        trail = self._trail(text, where)
        return trail[-1].value if len(trail) > len(where) else None

    def absent_parents(self, text: str, where: list[str]) -> list[list[str]]:
        return [where[:depth] for depth in range(len(self._trail(text, where)), len(where))]

    def put(self, draft: Draft, where: list[str], value: Any) -> None:
        trail = self._trail(draft.text, where)
        node, absent = trail[-1], where[len(trail) - 1 :]
        if not absent:
            indent = _indent_at(draft.text, node.start)
            draft.replace(node.opening, node.end, _dump(value, draft.text, indent))
            return
        if self._in_list:
            absent = absent[:-1]
            value = [value] if absent else value
        for key in reversed(absent[1:]):
            value = {key: value}
        self._append(draft, node, f"{json.dumps(absent[0])}: " if absent else "", value)

    def _append(self, draft: Draft, parent: _Node, label: str, value: Any) -> None:
        text = draft.text
        siblings = _children(self._plain(text), parent)
        outer = _indent_at(text, parent.start)
        indent = outer + _indent_unit(text)
        at = len(text[: parent.end - 1].rstrip())
        on_one_line = "\n" not in text[parent.opening : parent.end]
        if siblings and on_one_line:
            new = f" {label}{json.dumps(value)}"
        else:
            new = f"\n{indent}{label}{_dump(value, text, indent)}"
            new += f"\n{outer}" if on_one_line else ""
        draft.replace(at, at, new)
        if siblings:
            draft.replace(siblings[-1].end, siblings[-1].end, ",")

    def drop(self, draft: Draft, where: list[str], made: list[list[str]]) -> None:
        trail = self._trail(draft.text, where)
        depth = len(where)
        while len(trail[depth - 1].value) == 1 and where[: depth - 1] in made:
            depth -= 1
        parent, node, plain = trail[depth - 1], trail[depth], self._plain(draft.text)
        siblings = _children(plain, parent)
        start = len(draft.text[: node.start].rstrip())
        if node != siblings[-1]:
            draft.replace(start, plain.index(",", node.end) + 1, "")
        elif len(siblings) > 1:
            comma = plain.index(",", siblings[-2].end)
            draft.replace(start, node.end, "")
            draft.replace(comma, comma + 1, "")
        else:
            alone = (
                start == parent.opening + 1 and not draft.text[node.end : parent.end - 1].strip()
            )
            draft.replace(start, parent.end - 1 if alone else node.end, "")

    def _plain(self, text: str) -> str:
        """The same length, with comments blanked where the host allows them."""
        if not self._comments:
            return text
        return _STRING_OR_COMMENT.sub(lambda m: re.sub(".", " ", m[0]) if m[1] else m[0], text)

    def _trail(self, text: str, where: list[str]) -> list[_Node]:
        """The root, then each step of `where` as far as the file has it."""
        plain = self._plain(text)
        if not plain.strip():
            raise Unreadable("it is empty, which is not valid JSON; it should hold at least {}")
        try:
            root = json.loads(plain)
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"it is not valid JSON ({error})") from None
        opening = len(plain) - len(plain.lstrip())
        trail = [_Node(None, root, opening, opening, len(plain.rstrip()))]
        for depth, step in enumerate(where, 1):
            parent = trail[-1]
            in_list = self._in_list and depth == len(where)
            if not isinstance(parent.value, list if in_list else dict):
                name = f'"{parent.key}"' if parent.key else "the top level"
                shape = "a list" if in_list else "an object"
                raise Unreadable(f"{name} is not {shape}", text, parent.opening)
            found = [node for node in _children(plain, parent) if _matches(node, step)]
            if not found:
                break
            trail.append(found[-1])  # Of two equal keys, readers take the last.
        return trail


def _matches(node: _Node, step: str) -> bool:
    if node.key is not None:
        return node.key == step
    return step == node.value if isinstance(node.value, str) else step in json.dumps(node.value)


def _children(plain: str, parent: _Node) -> list[_Node]:
    def next_token(position: int) -> int:
        gap = _BETWEEN.match(plain, position)
        return gap.end() if gap else position

    nodes, end = [], parent.opening + 1
    while (start := next_token(end)) < parent.end - 1:
        key, opening = None, start
        if isinstance(parent.value, dict):
            key, end = _read_value(plain, start)
            opening = next_token(end)
        value, end = _read_value(plain, opening)
        nodes.append(_Node(key, value, start, opening, end))
    return nodes


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _indent_unit(text: str) -> str:
    first = re.search(r'\n([ \t]+)"', text)
    return first[1] if first else "  "


def _dump(value: Any, text: str, indent: str) -> str:
    return json.dumps(value, indent=_indent_unit(text)).replace("\n", "\n" + indent)
