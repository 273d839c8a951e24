"""One table of a TOML file. Python 3.9 has no TOML reader, and none gives positions."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from project_brain.hosts.settings_files.base import Format, Unreadable, append_lines, cut_lines
from project_brain.markdown.splice import Draft

_ESCAPE = (
    r'\\(?:[btnfre"\\]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|U0010[0-9a-fA-F]{4})'
)
_SHORT_STRING = rf"""\"(?:[^"\\\n]|{_ESCAPE})*"|'[^'\n]*'"""
_LONG_STRING = rf'"""(?:[^"\\]|{_ESCAPE}|\\[ \t]*\n|"(?!""))*"{{3,5}}' + r"|'''[\s\S]*?'{3,5}"
_DIGITS = r"\d(?:_?\d)*"
_TIME = r"\d\d:\d\d(?::\d\d(?:\.\d+)?)?"
_SCALAR = (
    rf"true|false|\d{{4}}-\d\d-\d\d(?:[Tt ]{_TIME}(?:[Zz]|[-+]\d\d:\d\d)?)?|{_TIME}"
    r"|0x[0-9a-fA-F_]+|0o[0-7_]+|0b[01_]+"
    rf"|[-+]?(?:inf|nan|(?:0|(?!0){_DIGITS})(?:\.{_DIGITS})?(?:[eE][-+]?{_DIGITS})?)"
)
_BLANK = r"(?:\s|#[^\n]*)*"
_ESCAPED = dict(zip('btnfre"\\', '\b\t\n\f\r\x1b"\\'))


class _Statement(NamedTuple):
    """The whole lines of a header or a pair, and the full key that it defines."""

    key: list[str]
    start: int
    end: int


class _Table(dict[str, Any]):
    """A table that later statements may add to, unlike one written in braces."""

    defined = False


class _Tables(list[_Table]):
    """An array of tables."""


class TomlTable(Format):
    def get(self, text: str, where: list[str]) -> Any:
        value: Any = _Document(text).root
        for step in where:
            value = value.get(step) if isinstance(value, dict) else None
        return value

    def put(self, draft: Draft, where: list[str], value: Any) -> None:
        self.drop(draft, where, [])
        pairs = "".join(f"{key} = {_inline(item)}\n" for key, item in value.items())
        append_lines(draft, f"[{'.'.join(where)}]\n{pairs}")
        try:
            _Document(draft.text)
        except Unreadable:
            raise Unreadable(f"{where[0]} is not written as [{where[0]}.NAME] tables") from None

    def drop(self, draft: Draft, where: list[str], made: list[list[str]]) -> None:
        for statement in reversed(_Document(draft.text).statements):
            if statement.key[: len(where)] == where:
                cut_lines(draft, statement.start, statement.end)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)  # JSON's strings and lists are TOML's too.


class _Document:
    """Numbers, dates and multi-line strings are checked, and kept as they were written."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.root = _Table()
        self.statements: list[_Statement] = []
        table, table_key = self.root, list[str]()
        self._take(_BLANK)
        while self.at < len(text):
            start = text.rfind("\n", 0, self.at) + 1
            if opening := self._take(r"\[\[?"):
                key = table_key = self._key()
                self._expect(r"\]" * len(opening), "a closing bracket")
                table = self._open(key, in_array=len(opening) == 2)
            else:
                key = table_key + self._pair(table)
            self._expect(r"[ \t]*(?:#[^\n]*)?(?:\n|\Z)", "the end of the line")
            self.statements.append(_Statement(key, start, self.at))
            self._take(_BLANK)

    def _take(self, pattern: str) -> str | None:
        match = re.compile(pattern).match(self.text, self.at)
        if match is None:
            return None
        self.at = match.end()
        return match[0]

    def _expect(self, pattern: str, what: str) -> str:
        taken = self._take(pattern)
        if taken is None:
            raise self._invalid(f"expected {what}")
        return taken

    def _invalid(self, problem: str) -> Unreadable:
        return Unreadable(f"it is not valid TOML: {problem}", self.text, self.at)

    def _key(self) -> list[str]:
        parts: list[str] = []
        while not parts or self._take(r"\."):
            word = self._expect(rf"[ \t]*(?:[A-Za-z0-9_-]+|{_SHORT_STRING})[ \t]*", "a key").strip()
            parts.append(_unquote(word) if word[0] in "\"'" else word)
        return parts

    def _descend(self, table: _Table, steps: list[str], *, defining: bool) -> _Table:
        for step in steps:
            child = table.setdefault(step, _Table())
            table = child[-1] if isinstance(child, _Tables) else child
            if not isinstance(table, _Table):
                raise self._invalid(f"{step} is defined twice")
            table.defined |= defining
        return table

    def _open(self, key: list[str], in_array: bool) -> _Table:
        parent = self._descend(self.root, key[:-1], defining=False)
        found = parent.setdefault(key[-1], _Tables() if in_array else _Table())
        if in_array and isinstance(found, _Tables):
            found.append(_Table())
        elif in_array or not isinstance(found, _Table) or found.defined:
            raise self._invalid(f"{'.'.join(key)} is defined twice")
        return self._descend(parent, key[-1:], defining=True)

    def _pair(self, table: _Table) -> list[str]:
        key = self._key()
        self._expect(r"=[ \t]*", "=")
        parent = self._descend(table, key[:-1], defining=True)
        if key[-1] in parent:
            raise self._invalid(f"{'.'.join(key)} is defined twice")
        parent[key[-1]] = self._value()
        return key

    def _value(self) -> Any:
        if self._take(r"\["):
            items = []
            while not self._closes(r"\]"):
                items.append(self._value())
                self._separator(r"\]")
            return items
        if self._take(r"\{"):
            table = _Table()
            while not self._closes(r"\}"):
                self._pair(table)
                self._separator(r"\}")
            return dict(table)
        if written := self._take(f"{_LONG_STRING}|{_SCALAR}"):
            return written
        return _unquote(self._expect(_SHORT_STRING, "a value"))

    def _closes(self, bracket: str) -> bool:
        self._take(_BLANK)
        return bool(self._take(bracket))

    def _separator(self, bracket: str) -> None:
        self._take(_BLANK)
        self._expect(f",|(?={bracket})", "a comma or a closing bracket")


def _unquote(string: str) -> str:
    if string[0] == "'":
        return string[1:-1]
    return re.sub(_ESCAPE, lambda m: _ESCAPED.get(m[0][1]) or chr(int(m[0][2:], 16)), string[1:-1])
