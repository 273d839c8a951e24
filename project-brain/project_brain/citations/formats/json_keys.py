"""JSON, also with the comments, bare keys and trailing commas that settings files allow."""

from __future__ import annotations

import json
from contextlib import suppress

from project_brain.citations.formats import key_tree
from project_brain.citations.formats.block import Reading
from project_brain.citations.formats.brackets import lex_balanced
from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.language import Language, Quote
from project_brain.citations.syntax.tokens import OPEN, STRING, STYLE_END, outermost

_JSON = Language(
    quotes=(Quote("['\"]"),),
    normalisers=(normalise.trailing_commas(),),
)


def read(text: str) -> Reading:
    tokens = lex_balanced(text, _JSON)
    for token in tokens:
        if token.kind == STRING and "\\" in token.text:
            with suppress(ValueError):  # Then it counts as written.
                content = json.loads(text[token.start : token.end])
                spelled = content.encode("utf-8", "backslashreplace").decode()
                token.text = token.form = f'"{STYLE_END}{spelled}'
    roots = (at for at in outermost(tokens, 1, len(tokens) - 1) if tokens[at].kind == OPEN)
    return tokens, [b for at in roots for b in key_tree.blocks(key_tree.members(tokens, at, ":"))]
