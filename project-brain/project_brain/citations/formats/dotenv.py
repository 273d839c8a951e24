"""The variables of a `.env` file. A quoted value may run over several lines."""

from __future__ import annotations

import re

from project_brain.citations.formats.block import Reading
from project_brain.citations.formats.properties import settings

_QUOTED = r'"(?:[^"\\]|\\[\s\S])*"|' + r"'[^']*'|`[^`]*`"
_SETTING = re.compile(
    r"(?m)^[ \t]*(?:export[ \t]+)?(?P<key>[\w.-]+)[ \t]*[=:][ \t]*"
    rf"(?P<value>(?:{_QUOTED})?(?:\S|[ \t]+(?=[^\s#]))*)"
)


def read(text: str) -> Reading:
    # Quotes count only where the value has something for them to protect.
    return settings(text, _SETTING, lambda value: re.sub(r"^([\"'])([\w./:@,-]*)\1$", r"\2", value))
