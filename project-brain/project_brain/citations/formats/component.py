"""The declarations in the scripts of a Vue or Svelte file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from project_brain.citations.comments import keeping
from project_brain.citations.formats.block import NamedBlock, Reading
from project_brain.citations.syntax import javascript, lexer
from project_brain.citations.syntax.tokens import WORD, Token, outermost

_SCRIPT = re.compile(
    r"<!--[\s\S]*?(?:-->|\Z)"
    r"""|<script(?P<attributes>(?:\s(?:"[^"<]*(?:<[^"<]*)*"|'[^']*'|[^<>"'])*)?)>"""
    r"(?P<code>[\s\S]*?)(?:</script\s*>|\Z)",
    re.I,
)


def scripts(text: str) -> list[re.Match[str]]:
    found = (script for script in _SCRIPT.finditer(text) if script["code"])
    return [script for script in found if "json" not in script["attributes"]]


def read(text: str) -> Reading:
    found = scripts(text)
    is_typescript = any(re.search(r"lang=.?(ts|typescript)\b", s["attributes"]) for s in found)
    grammar = javascript.WITHOUT_JSX if is_typescript else javascript.WITH_JSX
    code = keeping(text, (script.span("code") for script in found))
    for script in found:  # So that the end of one script is not continued by the next.
        end = script.end("code")
        code = code[:end] + ";" + code[end + 1 :] if end < len(code) else code
    tokens = lexer.lex(code, grammar)
    declarations = [*grammar.find(tokens, code), *_reactive(tokens)]
    lexer.normalise(tokens, grammar)
    if tokens[2:] and all(declared.name != "script" for declared in declarations):
        declarations.append(NamedBlock("script", "script", [(1, len(tokens) - 2)]))
    return tokens, declarations


def _reactive(tokens: list[Token]) -> Iterator[NamedBlock]:
    """Svelte's `$: total = a + b`."""
    end = 0
    for at in outermost(tokens, 1, len(tokens) - 4):
        texts = [token.text for token in tokens[at : at + 4]]
        if texts[:2] == ["$", ":"] and tokens[at + 2].kind == WORD and texts[3] == "=":
            if end < at:  # Or it is the last one's too, and seeking it again would be quadratic.
                ends = (i for i in outermost(tokens, at, len(tokens)) if tokens[i].text == ";")
                end = next(ends, len(tokens) - 1)
            yield NamedBlock(texts[2], "variable", [(at, end - 1)])
