"""Write flat YAML that every parser reads back the same."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_INLINE_WIDTH = 60


def _quote(text: str) -> str:
    def escape(character: str) -> str:
        code = ord(character)
        unprintable = (
            code < 32 or 127 <= code < 160 or character in "\u2028\u2029\ufeff\ufffe\uffff"
        )
        return _SHORT_ESCAPES.get(character) or (f"\\u{code:04x}" if unprintable else character)

    return '"' + "".join(map(escape, text)) + '"'


def _is_plain(text: str, in_brackets: bool) -> bool:
    allowed = r"[\w ./+-]*" if in_brackets else r"[\w ./+,;'()?!=-]*"
    return (
        text[:1].isalpha()
        and text[-1] != " "
        and text.lower() not in _KEYWORDS
        and re.fullmatch(allowed, text) is not None
    )


def inline(value: object, in_brackets: bool = False) -> str:
    if isinstance(value, str):
        return value if _is_plain(value, in_brackets) else _quote(value)
    if isinstance(value, list):
        return "[" + ", ".join(inline(item, True) for item in value) + "]"
    if isinstance(value, dict):
        pairs = (f"{inline(str(key), True)}: {inline(item, True)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, float) and "." not in repr(value):
        return repr(value).replace("e", ".0e")  # YAML 1.1 reads 1e+20 as text.
    return "null" if value is None else repr(value).lower()


def block_items(items: list[object], indent: str) -> str:
    return "".join(f"\n{indent}- {inline(item)}" for item in items)


def after_colon(value: object, indent: str = "") -> str:
    """What follows `key:`, with no final newline."""
    text = inline(value)
    if isinstance(value, list) and ('"' in text or len(text) > _INLINE_WIDTH):
        return block_items(value, indent + "  ")
    return " " + text


def dump(fields: Mapping[str, object]) -> str:
    return "".join(f"{inline(key)}:{after_colon(value)}\n" for key, value in fields.items())
