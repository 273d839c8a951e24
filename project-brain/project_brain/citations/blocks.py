"""The named blocks of a file, beside or instead of a language's declarations."""

from __future__ import annotations

from project_brain.base.text import fold
from project_brain.citations.formats.block import Malformed, NamedBlock, Reading, label
from project_brain.citations.formats.table import format_of
from project_brain.citations.languages import language_of
from project_brain.citations.outline import Outline
from project_brain.citations.source_file import SourceFile
from project_brain.citations.syntax.declaration import Declaration
from project_brain.citations.syntax.lexer import TooDeep


def blocks_of(source: SourceFile) -> Blocks | None:
    """None if the file can have none, or is not well formed."""
    try:
        return _read(source)
    except (Malformed, TooDeep):
        return None


def fault_in(source: SourceFile) -> str:
    """Why a file of a known format has no blocks."""
    row = format_of(source.path)
    try:
        _read(source)
    except Malformed as fault:
        return f"line {fault.line} cannot be read as {row.name if row else 'code'}"
    except TooDeep:
        return "the file is nested too deeply"
    return ""


def _read(source: SourceFile) -> Blocks | None:
    text, row = source.text, format_of(source.path)
    if language_of(source.path, text):
        from project_brain.citations.formats import calls

        code = source.outline
        if code is None or code.language == "Markdown":
            return None
        return Blocks(
            code.language, code.scheme + "call1", text, (code.tokens, calls.find(code, text))
        )
    if row is None:
        return None
    reader = __import__(f"project_brain.citations.formats.{row.reader}", fromlist=["read"]).read
    reading = reader(text, source.path) if row.reader == "other" else reader(text)
    return Blocks(row.name, row.scheme, text, reading, row.earlier)


class Blocks(Outline):
    def __init__(self, language: str, scheme: str, text: str, reading: Reading, earlier: str = ""):
        self.earlier_scheme = earlier
        self.language = language
        self.scheme = scheme
        self._text = text
        self._tokens, found = reading
        self.tokens = self._tokens  # A reader gives them normalised.
        self._index(found)
        # Only a script's declarations are the same under a new name. A key or a route is not.
        if language not in ("component", "notebook"):
            self.bodies = {}
        self._by_alias: dict[str, list[Declaration]] = {}
        for block in self.everything:
            for alias in set(block.aliases) if isinstance(block, NamedBlock) else ():
                self._by_alias.setdefault(alias, []).append(block)

    def named(self, name: str) -> list[Declaration]:
        found = super().named(name)
        alias = name.lower() if self.language == "SQL" else name
        also = [] if found else self._by_alias.get(alias, [])
        # An alias of one statement stands for all that have that statement's name.
        return found or [
            b for own in dict.fromkeys(b.name for b in also) for b in self._by_name[own]
        ]

    def completions(self, written: str) -> list[str]:
        """The names that a person may mean by this: exactly, or else by how they end."""
        written = label(written)
        unquoted = (
            written[1:-1] if written[:1] in "\"'`" and written[-1:] == written[:1] else written
        )
        dotted = unquoted.replace("]", "").replace("[", ".").replace('"', "").removesuffix("()")
        spellings = [written, unquoted, dotted.lstrip("$").lstrip("."), dotted.lstrip(".#")]
        for spelling in spellings:
            if found := self.named(spelling):
                return list(dict.fromkeys(block.name for block in found))
        found = [
            b for b in self.everything if isinstance(b, NamedBlock) and unquoted in b.shorthands
        ]
        for alike in (str, fold) if not self.scheme.endswith("call1") else ():
            endings = tuple("." + alike(spelling) for spelling in spellings)
            found = found or [
                block
                for block in self.everything
                if any(alike("." + name).endswith(endings) for name in _names(block))
            ]
        found = [block for block in found if block.kind != "field" and not block.is_local] or found
        return list(dict.fromkeys(block.name for block in found))

    def code(self, declarations: list[Declaration]) -> list[str]:
        return [*_contexts(declarations), *super().code(declarations)]

    def earlier_code(self, declarations: list[Declaration]) -> list[str]:
        """What a stamp of `earlier_scheme` was made of."""
        return self.code(
            [d for d in declarations if not (isinstance(d, NamedBlock) and d.is_added)]
        )

    def text(self, declarations: list[Declaration]) -> str:
        return "\n".join([*_contexts(declarations), super().text(declarations)])


def _names(block: Declaration) -> list[str]:
    return [block.name, *(block.aliases if isinstance(block, NamedBlock) else ())]


def _contexts(declarations: list[Declaration]) -> list[str]:
    found = (block.context for block in declarations if isinstance(block, NamedBlock))
    return [context + ":" for context in dict.fromkeys(found) if context]
