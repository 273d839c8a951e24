"""JavaScript and TypeScript, with and without JSX."""

from __future__ import annotations

import re

from project_brain.citations.syntax import jsx, normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import NAME, Language, Quote, words
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.terminators import LineBreaks
from project_brain.citations.syntax.tokens import ATOM, CLOSE, LITERALS, MARK, WORD, outermost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.syntax.language import Reader
    from project_brain.citations.syntax.lexer import Lexer, Run
    from project_brain.citations.syntax.tokens import Token

_HEADERS = words("if for while with")
_BEFORE_OPERAND = words(
    "await case default delete do else in instanceof new of return throw typeof void yield"
)
_RESTRICTED = "return throw break continue yield"
# After these, the next word would read as more of the same statement.
_NEEDS_TERMINATOR = words(
    _RESTRICTED + " async await else do get set static let using type declare abstract readonly "
    "public protected private override accessor ; :"
)
_CONTINUING = "in instanceof extends implements"
_CONTINUING_WORDS = words(_CONTINUING + " as satisfies")
_ONLY_IN_BLOCKS = words("const let var using case")
_REGEX = re.compile(r"/(?:[^\\/\[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+/[a-z]*")
_MEMBER = re.compile(r"(?:readonly )?[^\s;\[]+ (?:\? )?(?:(?:< [^;]*> )?\( )?: ")
_LONGEST_REGEX = 20_000


def _expects_operand(run: Run) -> bool:
    last = run.back()
    if last.kind == WORD:
        return last.text in _BEFORE_OPERAND and run.back(2).text not in (".", "?.")
    if last.text == ")":
        return _is_condition(run.tokens, run.last_opener)
    if last.text == "!":  # TypeScript's `a! / b`.
        operand = run.back(2)
        is_postfix = operand.end == last.start and operand.kind in (WORD, CLOSE)
        return not is_postfix or operand.text in _BEFORE_OPERAND
    return last.kind not in LITERALS and last.text not in ("]", "++", "--")


def _is_condition(tokens: list[Token], opener: int) -> bool:
    before = [token.text for token in tokens[max(0, opener - 2) : opener]]
    if before == ["for", "await"]:
        return True
    return bool(before) and before[-1] in _HEADERS and before[0] not in (".", "?.")


def _read_regex(lexer: Lexer, run: Run, start: int, end: int) -> int:
    if not _expects_operand(run) or lexer.is_hopeless("regex", start):
        return 0
    regex = _REGEX.match(lexer.text, start, start + _LONGEST_REGEX)
    if regex is None:
        lexer.give_up("regex", start)
        return 0
    return run.add(ATOM, regex[0], start, regex.end())


def _read_jsx(lexer: Lexer, run: Run, start: int, end: int) -> int:
    return jsx.read_element(lexer, run, start) if _expects_operand(run) else 0


def _optional_semicolons(tokens: list[Token]) -> None:
    """Keep only those without which two statements would run together, or a body would change."""
    needed: set[int] = set()
    for at, token in enumerate(tokens[1:-1], 1):
        if token.text == "(" and _is_condition(tokens, at):
            needed.update(outermost(tokens, at + 1, token.partner))
            closes_do = (
                tokens[at - 2].text == "}" and tokens[tokens[at - 2].partner - 1].text == "do"
            )
            needed.add(0 if closes_do else token.partner + 1)
        elif token.text == ";" and at not in needed:
            before, after = tokens[at - 1], tokens[at + 1]
            if (after.text in ("}", ";") and before.text not in ("else", "do")) or (
                _starts_afresh(after) and not _needs_terminator(before, tokens[at - 2])
            ):
                token.form = ""


def _starts_afresh(token: Token) -> bool:
    if token.kind == WORD:
        return token.text not in _CONTINUING_WORDS
    return token.text in ("@", "!", "~") or token.text[0].isdigit()


def _needs_terminator(before: Token, earlier: Token) -> bool:
    return before.text in _NEEDS_TERMINATOR and earlier.text not in (".", "?.")


def _optional_marks(tokens: list[Token]) -> None:
    """Parentheses round a lone parameter or a JSX element, and marks that types do without."""
    for at, token in enumerate(tokens[1:-1], 1):
        if token.text == "(" and token.partner == at + 2 and normalise.is_closed(tokens, at):
            inside = tokens[at + 1]
            is_element = inside.kind == ATOM and inside.text[0] == "<"
            if (inside.kind == WORD and tokens[at + 3].text == "=>") or (
                is_element
                and tokens[at - 1].kind == MARK
                and tokens[at - 1].text not in ("?.", ">")
            ):
                normalise.drop_pair(tokens, at)
        elif token.text == "|" and _starts_type(tokens, at):
            token.form = ""
        elif token.text in (";", ",") and _is_index_signature(tokens[at + 1 : at + 4]):
            token.form = ""


def _member_separators(tokens: list[Token]) -> None:
    """A type's members take `;` or `,`. In a block, only a declaration has `, name:`."""
    for opener, token in enumerate(tokens):
        items = list(outermost(tokens, opener + 1, token.partner)) if token.text == "{" else []
        texts = [tokens[at].text for at in items]
        if ";" in texts and _ONLY_IN_BLOCKS.isdisjoint(texts):
            for place, at in enumerate(items):
                if texts[place] == ";" and _MEMBER.match(" ".join(texts[place + 1 : place + 30])):
                    tokens[at].form = ","


def _starts_type(tokens: list[Token], at: int) -> bool:
    before, earlier = tokens[at - 1], tokens[at - 2]
    if before.text in ("as", "satisfies", "extends"):
        return (
            normalise.follows_operand(tokens, at - 1) or earlier.text == ">"
        )  # Else it is a name.
    return before.text in ("=", ":", "(", "<", ",", "[", "=>", "?")


def _is_index_signature(tokens: list[Token]) -> bool:
    return [token.text for token in tokens[::2]] == ["[", ":"]


def _may_be_operator(tokens: list[Token], at: int) -> bool:
    before, word = tokens[at - 1 : at + 1]
    return (before.text, word.text) == ("=", "void") or (before.kind, word.text) == (WORD, "is")


_DECORATOR = r"@ (?:WORD (?:\. WORD )*GENERICSPARENS?|PARENS)"
_LEAD = rf"(?:{_DECORATOR}|(?:export|default|declare|abstract|async) )*"
_MODIFIERS = (
    rf"(?:{_DECORATOR}|(?:public|private|protected|static|readonly|abstract|override|declare"
    r"|accessor|async|get|set|\*) )*"
)
_KEY = r"(?P<name>WORD|[#\"\[0-9]\S*) "
_NOT_KEYWORD = r"(?!(?:if|for|while|switch|catch|with|function|async function|return) )"
_FUNCTION = r"(?:async )?(?:function |GENERICSPARENS(?:: ANY*?)?=> |WORD => )"
_BINDING = _LEAD + r"(?:const|let|var) (?P<name>WORD) (?:! )?(?:: (?:(?!= |, )\S+ )*)?"
_TARGET = r"WORD(?: \. WORD)*"
_TARGETS = rf"(?P<name>{_TARGET}(?: = {_TARGET})*) = "
_EXPORTED = r"(?:(?:module \. )?exports = )+"
_ANYWHERE = "file local"

_RULES = (
    Rule("lead", "file local member", f"(?:{_DECORATOR})+$"),
    Rule("lead", "member", "(?:(?:static|get|set) )+$"),
    Rule("function", _ANYWHERE, _LEAD + r"function (?:\* )?(?P<name>WORD)?", name="default"),
    Rule("class", _ANYWHERE, _LEAD + "class (?!extends )(?P<name>WORD)", "member"),
    Rule("class", "file", _LEAD + "class ", "member", name="default"),
    Rule("type", _ANYWHERE, _LEAD + "interface (?P<name>WORD)", "fields"),
    Rule("type", _ANYWHERE, _LEAD + "(?:const )?enum (?P<name>WORD)", "enum"),
    Rule("type", _ANYWHERE, _LEAD + r"type (?P<name>WORD) GENERICS>?= (?=\{ $)", "fields"),
    Rule("type", _ANYWHERE, _LEAD + "type (?P<name>WORD) GENERICS>?= "),
    Rule("namespace", "file", _LEAD + rf"(?:namespace|module) (?P<name>{_TARGET}) \{{", "file"),
    Rule("package", "file", _LEAD + r"(?:global|module \"\S*) \{", "file"),
    Rule("class", _ANYWHERE, _BINDING + "= class ", "member", many=True),
    Rule("function", _ANYWHERE, _BINDING + rf"= (?:{_TARGET} = )*{_FUNCTION}", many=True),
    Rule("constant", "file", rf"(?=ANY*?const ){_BINDING}(?:[=,] |$)", many=True),
    Rule("variable", "file", _BINDING + "(?:[=,] |$)", many=True),
    Rule("value", "local", _BINDING + r"(?:= \{ |(?:\S+ )*?, )", many=True),
    Rule("function", "file", "export default " + _FUNCTION, name="default"),
    Rule("constant", "file", rf"export default (?!{_TARGET} $)", name="default"),
    Rule("function", _ANYWHERE, _EXPORTED + r"(?:async )?function (?:\* )?(?P<name>WORD)"),
    Rule("class", _ANYWHERE, _EXPORTED + "class (?!extends )(?P<name>WORD)", "member"),
    Rule("impl", _ANYWHERE, rf"(?P<name>{_TARGET}) \. prototype = \{{ ", "object"),
    Rule("class", _ANYWHERE, _TARGETS + "class ", "member"),
    Rule("function", _ANYWHERE, _TARGETS + _FUNCTION),
    Rule("variable", "file", rf"(?=WORD \. ){_TARGETS}"),
    Rule("function", "member fields", _MODIFIERS + _KEY + r"(?:\? )?GENERICSPARENS"),
    Rule(
        "function", "member", _MODIFIERS + _KEY + rf"(?:[?!] )?(?:: (?:(?!= )\S+ )*)?= {_FUNCTION}"
    ),
    Rule("field", "member fields", _MODIFIERS + _KEY + r"(?:[?!:=,] |$)"),
    Rule("function", "object", _MODIFIERS + _KEY + r"GENERICSPARENS(?:[{:] )"),
    Rule("function", "local", _NOT_KEYWORD + _MODIFIERS + _KEY + r"GENERICSPARENS(?:[{:] )"),
    Rule("function", "object", _KEY + ": " + _FUNCTION),
    Rule("value", "object", _KEY + r": \{ "),
    Rule("constant", "enum", _KEY, positional=True),
)
_FINDER = Finder(
    Cutter(
        at_braces=True,
        before_value=": | & => ? , extends is keyof readonly const let var import export",
        after_block=". , = as satisfies",
        peeks="[",
    ),
    _RULES,
    nested="{",
    before_object="= ( [ , : ? return default || && ?? ...",
    may_be_operator=_may_be_operator,
)
_LINE_BREAKS = LineBreaks(
    unfinished="new typeof instanceof in extends implements keyof as satisfies const var function "
    "class export default delete import else do case await",
    postfix="++ -- > !",
    continuing=_CONTINUING,
    starting="++ -- ! ~ @",
    headers="if for while with",
    restricted=_RESTRICTED + " async",
)


def _dialect(*readers: tuple[str, Reader]) -> Language:
    return Language(
        find=_FINDER,
        name="#?" + NAME,
        directives=r"\A#![^\n]*|///[ \t]*<(?:reference|amd)[^\n]*|/\*\*? *@jsx[^*]*\*/",
        operators=r"===|!==|\*\*=?|\.\.\.|\?\?=?|&&=|\|\|=|\?\.(?![0-9])",
        quotes=(Quote("['\"]"), Quote("`", style="`r", multiline=True, hole=r"\$\{")),
        readers=((r"/(?![/*])", _read_regex), *readers),
        layout=_LINE_BREAKS,
        normalisers=(
            _optional_semicolons,
            _optional_marks,
            _member_separators,
            normalise.split_strings("+"),
            normalise.trailing_commas(),
            normalise.whole_parentheses(
                normalise.ASSIGNMENTS + " ; ( [ , : ? => return throw", "; ) ] } , :"
            ),
        ),
    )


WITH_JSX = _dialect(("<(?![<=])", _read_jsx))
WITHOUT_JSX = _dialect()
