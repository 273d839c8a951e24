"""Recover arguments that a client left inside a string, as the markup of the model's tool call."""

from __future__ import annotations

import re
from collections.abc import Collection

from project_brain.markdown import prose

_PREFIX = r"(?:\w{1,10}:|[|｜]\w{1,10}[|｜])?"
_PARAMETER = rf"{_PREFIX}(?:parameter|param|arg_value)"
_CALL = rf"{_PREFIX}(?:invoke|function|function_calls|tool_calls?|tool_use)"
# The forms of Claude and DeepSeek, of Qwen, and of GLM; then a bare tag, as Cline's prompt has it.
_OPENING = re.compile(
    rf"""<{_PARAMETER}[ ]name=["']?(?P<a>[\w-]{{1,40}})["']?[^<>\n]{{0,40}}>"""
    r"|<parameter=(?P<b>[\w-]{1,40})>"
    r"|<arg_key>(?P<c>[\w-]{1,40})</arg_key>\s{0,9}<arg_value>"
    r"|<(?P<bare>[\w-]{1,40})>"
)
_LAST_TAG = re.compile(r"</([^<>\s]{1,60})>\s*$")


def unfold(name: str, text: str, known: Collection[str]) -> list[tuple[str, str]]:
    """The argument's own text, then each argument that was folded into it.

    Markup in code, or in a whole call that the text quotes, is the writer's and stays.
    """
    if "<" not in text or re.search(rf"<{_CALL}[ =>]", text):
        return [(name, text)]
    code = iter(prose.hidden_spans(text))
    span = next(code, None)
    parts: list[tuple[str, str]] = []
    start = 0
    for match in _OPENING.finditer(text):
        # Once the text has ended, what follows is no longer Markdown.
        while span and span[1] <= match.start():
            span = next(code, None)
        if not parts and span and span[0] <= match.start() and not _is_indented(text, span[0]):
            continue
        following = match[match.lastgroup or 0]
        tail = text[max(start, match.start() - 100) : match.start()]
        closing = _LAST_TAG.search(tail)
        is_closed = closing is not None and _ends_argument(closing[1], name)
        is_known = following in known and following != name
        if match["bare"]:
            is_argument = is_known or bool(parts) or "_" in following
            if not (is_closed and is_argument) or text.find(f"<{name}>", start, match.start()) >= 0:
                continue
        elif not (is_closed or (is_known and (parts or tail.rstrip(" ").endswith("\n")))):
            continue
        cut = match.start() - (len(closing[0]) if closing and is_closed else 0)
        parts.append((name, text[start:cut].strip()))
        name, start = following, match.end()
        if len(parts) > len(known):
            break
    last = text[start:]
    if parts or not (span and span[1] >= len(text.rstrip()) and text.find("```") >= 0):
        last = _without_closing_tags(name, last, is_folded=bool(parts))
    return [*parts, (name, last.strip() if parts else last)]


def _is_indented(text: str, at: int) -> bool:
    return text[at : at + 1] in " \t" and "```" not in text and "~~~" not in text


def _ends_argument(tag: str, name: str) -> bool:
    return tag == name or re.fullmatch(_PARAMETER, tag) is not None


def _without_closing_tags(name: str, text: str, is_folded: bool) -> str:
    for _ in range(4):
        closing = _LAST_TAG.search(text[-100:])
        if not closing or not (_ends_argument(closing[1], name) or re.fullmatch(_CALL, closing[1])):
            break
        before = text[: -len(closing[0])]
        # `<summary>x</summary>` is HTML, and so is a sentence that ends "just before </body>".
        if not is_folded and (f"<{closing[1]}" in before or before.endswith(" ")):
            break
        text = before.rstrip()
    return text
