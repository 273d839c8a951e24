"""What a row of the table of languages holds."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from project_brain.citations.syntax.declaration import Declaration
    from project_brain.citations.syntax.lexer import Lexer, Run
    from project_brain.citations.syntax.tokens import Token

    # Reads a token that no pattern can, given the offsets of what opens it. It adds the token to
    # the run and gives its end, or gives 0.
    Reader = Callable[[Lexer, Run, int, int], int]
    Layout = Callable[[list[Token], str], list[Token]]
    Normaliser = Callable[[list[Token]], None]
    Finder = Callable[[list[Token], str], list[Declaration]]

# Spelled out, because what `\w` matches depends on the interpreter's version of Unicode.
LETTER = r"[^\x00-#%-@\[-^`{-\x7f]"
ALPHANUMERIC = r"[^\x00-#%-/:-@\[-^`{-\x7f]"
NAME = f"{LETTER}{ALPHANUMERIC}*"
NUMERAL = r"[0-9](?:[eEpP][-+][0-9]|[0-9A-Za-z_]|\.[0-9])*"
SLASH_COMMENTS = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
OPERATORS = r"\+\+|--|&&|\|\||<<=?|>>>?=|->|=>|[-+*/%&|^<>=!]="


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Quote:
    """A kind of string literal.

    Its `style` tells it from other kinds with the same content; None stands for the letters before
    the quote. `closer` defaults to the opener's own quotes and hashes, mirrored. `hole` is a
    pattern that opens embedded code, and ends with the bracket that does so. What matches `kept` is
    content, whatever quotes it holds.
    """

    def __init__(
        self,
        opener: str,
        closer: str = "",
        *,
        style: str | None = "",
        raw: bool = False,
        multiline: bool = False,
        hole: str = "",
        kept: str = "",
        formats: bool = False,
        doubles: bool = False,
    ) -> None:
        self.opener = opener
        self.closer = closer
        self.style = style
        self.raw = raw
        self.multiline = multiline
        self.hole = hole
        self.kept = kept
        self.formats = formats  # Holes may end in a format, and `{{` is a brace.
        self.doubles = doubles  # A doubled quote is a quote.


class Language:
    """How to lex a language, what in it is only formatting, and how to find its declarations."""

    def __init__(
        self,
        *,
        find: Finder = lambda tokens, text: [],
        quotes: Sequence[Quote] = (),
        comments: str = SLASH_COMMENTS,
        directives: str = "",
        operators: str = "",
        name: str = NAME,
        numeral: str = NUMERAL,
        readers: Sequence[tuple[str, Reader]] = (),
        layout: Layout | None = None,
        normalisers: Sequence[Normaliser] = (),
    ) -> None:
        self.find = find
        self.quotes = quotes
        self.comments = comments
        self.directives = directives
        self.operators = operators
        self.name = name
        self.numeral = numeral
        self.readers = readers
        self.layout = layout
        self.normalisers = normalisers
