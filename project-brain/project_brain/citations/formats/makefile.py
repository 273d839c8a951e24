"""A Makefile's targets, each with all of its rules and recipes, and its variables."""

from __future__ import annotations

import re

from project_brain.citations.formats.block import NamedBlock, Reading
from project_brain.citations.syntax.tokens import ATOM, MARK, WORD, Token

_LINE = re.compile(r"(?:[^\\\n]|\\[\s\S]?)+")
_REFERENCE = re.compile(r"\$[({]|[(){}]")
_MODIFIERS = r"\s*(?:(?:export|override|private)\s+)*"
_DEFINE = re.compile(_MODIFIERS + r"define\s+([^\s:+?!=]+)")
_ASSIGNMENT = re.compile(_MODIFIERS + r"([^\s:=#]+?)\s*(:{1,3}=|[+?!]?=)[ \t]*")
_CONDITIONAL = re.compile(r"\s*(?:ifn?eq|ifn?def|else|endif)(?![^\s(])")
_PREFIX = re.compile(r"(?m)^\.RECIPEPREFIX\s*:?= *(\S)")
_COMMENT = re.compile(r"(?<!\\)#")
_JOINT = re.compile(r"(?:(?<!\s)\s+)?\\\n\s*")  # Tried once in a run of blanks, not at each.


def _without_references(line: str) -> str:
    """With `$(…)` filled in by letters, so that the colons and spaces in it are not seen."""
    pieces, depth, at = [], 0, 0
    for found in _REFERENCE.finditer(line):
        if not depth and len(found[0]) == 2:
            pieces.append(line[at : found.start()])
            at, depth = found.start(), 1
        elif depth:
            depth += 1 if found[0][-1] in "({" else -1
            if not depth:
                pieces.append("x" * (found.end() - at))
                at = found.end()
    return "".join(pieces) + line[at:]


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens: list[Token] = []
        self.blocks: list[NamedBlock] = []
        self.rule: list[NamedBlock] = []  # The targets to which a recipe would belong.
        prefix = _PREFIX.search(text)
        self.prefixes = ("\t", prefix[1]) if prefix else ("\t",)
        self.defining = 0

    def line(self, line: str, start: int) -> None:
        if self.defining:
            self.defining += bool(_DEFINE.match(line)) - (line.split()[:1] == ["endef"])
            return self._extend(line, start)
        if self.rule and line.startswith(self.prefixes):
            is_comment = (
                line[1:].lstrip("@ \t").startswith("#") and "\n" not in line and "$" not in line
            )
            return self._extend(line, start) if line.strip() and not is_comment else None
        bare = _without_references(line)
        comment = _COMMENT.search(bare)
        # After a semicolon comes a recipe, in which `#` is the shell's business.
        if comment and not re.match(r"[^#=]*:[^#=]*;", bare):
            line, bare = line[: comment.start()], bare[: comment.start()]
        if not line.strip():
            return None
        first, define, assignment = len(self.tokens), _DEFINE.match(line), _ASSIGNMENT.match(bare)
        if _CONDITIONAL.match(line) and not assignment:
            return self._add(ATOM, " ".join(line.split()), start, len(line))
        names, kind = [], "variable"
        if define:
            names, self.defining = [define[1]], 1
            self._words(line, start)
        elif assignment:
            names = [line[slice(*assignment.span(1))]]
            self._words(line[: assignment.start(2)], start)
            self._add(MARK, assignment[2], start + assignment.start(2), len(assignment[2]))
            value = line[assignment.end() :]  # Its trailing spaces are part of it.
            self._add(ATOM, "=" + _JOINT.sub(" ", value), start + assignment.end(), len(value))
        else:
            targets, colon, rest = bare.partition(":")
            found = re.finditer(r"[^\s\\&]+", targets) if colon else ()
            names, kind = [line[slice(*name.span())] for name in found], "target"
            verbatim = re.search("[;=]", rest)
            stop = len(targets) + 1 + verbatim.start() if verbatim else len(line)
            self._words(line[:stop], start)
            if verbatim:
                self._add(ATOM, line[stop:], start + stop, len(line) - stop)
        blocks = [
            NamedBlock(" ".join(n.split()), kind, [(first, len(self.tokens) - 1)]) for n in names
        ]
        self.blocks += blocks
        self.rule = blocks if define or kind == "target" else []
        return None

    def _add(self, kind: str, text: str, start: int, length: int) -> None:
        self.tokens.append(Token(kind, text, start, start + length, kind == ATOM))

    def _words(self, line: str, start: int) -> None:
        for found in re.finditer(r":|(?:[^\s:\\]|\\(?!\n))+|(?<=\S)\\(?=\n\S)", line):
            self._add(WORD, found[0], start + found.start(), len(found[0]))

    def _extend(self, line: str, start: int) -> None:
        """With this line, and any conditionals since the one before it."""
        self._add(ATOM, line, start, len(line))
        for block in self.rule:
            block.spans = [(block.spans[0][0], len(self.tokens) - 1)]
        if not self.defining and self.rule and self.rule[0].kind == "variable":
            self.rule = []


def read(text: str) -> Reading:
    reader = _Reader(text)
    for found in _LINE.finditer(text):
        reader.line(found[0], found.start())
    return reader.tokens, reader.blocks
