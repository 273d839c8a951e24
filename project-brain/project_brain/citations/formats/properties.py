"""The keys of a Java properties file. A name covers every line that sets it."""

from __future__ import annotations

import re
from collections.abc import Callable

from project_brain.citations.formats.block import NamedBlock, Reading, label
from project_brain.citations.syntax.tokens import ATOM, Token

_SETTING = re.compile(
    r"(?m)^[ \t]*(?![#!])(?P<key>(?:[^\s=:\\]|\\.)+)[ \t]*[=:]?[ \t]*(?P<value>(?:.*\\\n)*.*)"
)


def read(text: str) -> Reading:
    return settings(text, _SETTING, lambda value: re.sub(r"\\\n[ \t]*", "", value))


def settings(text: str, pattern: re.Pattern[str], normalise: Callable[[str], str]) -> Reading:
    """One token and one block for each match of a pattern that has a `key` and a `value`."""
    tokens: list[Token] = []
    blocks = []
    for found in pattern.finditer(text):
        key, value = label(found["key"].replace("\\", "")), normalise(found["value"])
        blocks += [NamedBlock(key, "key", [(len(tokens), len(tokens))])] if key else []
        tokens.append(Token(ATOM, f"{key}={value}", found.start("key"), found.end("value"), True))
    return tokens, blocks
