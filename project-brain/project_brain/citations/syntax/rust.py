"""Rust."""

from __future__ import annotations

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import NAME, Language, Quote, words
from project_brain.citations.syntax.lexer import read_nested_comment
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.tokens import CLOSE, WORD, Token, outermost

_ENDS_VALUE = words(", ; ) ] }")
_BEFORE_CLOSURE = words("( [ { , ; = : => move async return")
_BEFORE_TUPLE = words("} const dyn pub where")
_LONGEST_PARAMETERS = 40


def _needs_last_comma(tokens: list[Token], opener: int) -> bool:
    return _is_macro_text(tokens, opener) or _makes_a_tuple(tokens, opener)


def _is_macro_text(tokens: list[Token], opener: int) -> bool:
    """A repetition such as `$($a,)*`, a macro's pattern, or the braces of `quote! { a, }`."""
    before, closer = tokens[opener - 1].text, tokens[opener].partner
    if tokens[opener].text == "(" and before in ("$", "#"):
        return True
    if tokens[opener].text == "{" and before == "!":
        return True
    inside = outermost(tokens, opener + 1, closer)
    return tokens[closer + 1].text == "=>" and any(tokens[at].text[0] == "$" for at in inside)


def _makes_a_tuple(tokens: list[Token], opener: int) -> bool:
    before = tokens[opener - 1]
    if before.text in (">", ")", "]"):
        # Either `f::<T>(a,)` or `a > (b,)`. A formatter adds the comma only where it wraps.
        is_applied = tokens[tokens[opener].partner].starts_line
    else:
        is_applied = normalise.follows_operand(tokens, opener - (before.text == "!"))
        is_applied = is_applied and before.text not in _BEFORE_TUPLE and before.text[0] != "'"
    if tokens[opener].text != "(" or is_applied:
        return False
    return normalise.holds_one_item(tokens, opener, ("<", "|"))


def _macro_brackets(tokens: list[Token]) -> None:
    """Restore what was dropped from a macro's text, where any bracket may be part of its syntax."""
    stop = 0
    for at, token in enumerate(tokens[1:-1], 1):
        if at < stop:
            token.form = token.text
        elif token.text == "!" and tokens[at - 1].kind == WORD:
            opener = tokens[min(at + 1 + (tokens[at - 1].text == "macro_rules"), len(tokens) - 1)]
            stop = opener.partner if normalise.follows_operand(tokens, at) else 0


def _optional_braces(tokens: list[Token]) -> None:
    """Those round a match arm's or a closure's only expression, and the commas that go with them."""
    in_where = False
    for at, token in enumerate(tokens[1:-1], 1):
        if token.text in ("where", ";", "{"):
            if in_where and tokens[at - 1].text == ",":
                tokens[at - 1].form = ""
            in_where = token.text == "where"
        if token.text != "{" or not normalise.is_closed(tokens, at):
            continue
        after = tokens[token.partner + 1]
        if tokens[at - 1].text == "=>" and after.text not in (".", "?", ";"):
            _arm(tokens, at)
        elif (
            after.text in _ENDS_VALUE and _ends_parameters(tokens, at - 1) and _is_lone(tokens, at)
        ):
            normalise.drop_pair(tokens, at)


def _arm(tokens: list[Token], opener: int) -> None:
    closer, after = tokens[tokens[opener].partner : tokens[opener].partner + 2]
    if _is_lone(tokens, opener):
        normalise.drop_pair(tokens, opener)
        closer.form = "" if after.text == "," or after.kind == CLOSE else ","
    elif after.text == ",":
        after.form = ""


def _is_lone(tokens: list[Token], opener: int) -> bool:
    inside = [tokens[at].text for at in outermost(tokens, opener + 1, tokens[opener].partner)]
    first = next((text for text in inside if text in (",", "<", "|")), "")  # Those bring commas.
    # A statement that is a block ends with its braces, so `{ if a {} -b }` has two.
    is_two = any(a == "{" and b in ("-", "*", "&", "(", "[") for a, b in zip(inside, inside[1:]))
    return bool(inside) and ";" not in inside and first != "," and not is_two


def _ends_parameters(tokens: list[Token], at: int) -> bool:
    if tokens[at].text == "|":
        earlier = range(at - 1, max(0, at - _LONGEST_PARAMETERS), -1)
        at = next((i for i in earlier if tokens[i].text == "|"), 0)
    return tokens[at].text in ("|", "||") and tokens[at - 1].text in _BEFORE_CLOSURE


_LEAD = r"(?:# BRACKETS|pub PARENS?|(?:const|async|unsafe|default|auto|safe) |extern (?:\"\S* )?)*"
_ITEM = "file member local"
_IMPLEMENTED = r"(?:[&*(] |'\S+ |(?:mut|const|dyn) |(?:WORD )?:: )*(?P<name>WORD|\[\S*)"

RUST = Language(
    find=Finder(
        Cutter(at_braces=True, after_block="else . ?", peeks="["),
        (
            Rule("function", _ITEM, _LEAD + "fn (?P<name>WORD)"),
            Rule("type", _ITEM, _LEAD + "(?:struct|union) (?P<name>WORD)", "fields"),
            Rule("type", _ITEM, _LEAD + "enum (?P<name>WORD)", "enum"),
            Rule("type", _ITEM, _LEAD + "trait (?P<name>WORD)", "member"),
            Rule("type", _ITEM, _LEAD + "type (?P<name>WORD)"),
            Rule("module", _ITEM, _LEAD + "mod (?P<name>WORD)", "file"),
            Rule("impl", _ITEM, _LEAD + rf"impl (?:(?!where )\S+ )*?for {_IMPLEMENTED}", "member"),
            Rule("impl", _ITEM, _LEAD + f"impl GENERICS{_IMPLEMENTED}", "member"),
            Rule("package", _ITEM, _LEAD + r"(?:impl |(?<=\S )\{ )", "member"),
            Rule("constant", _ITEM, _LEAD + "(?:const|static) (?:mut |ref )?(?P<name>WORD) :"),
            Rule("macro", _ITEM, _LEAD + "macro_rules ! (?P<name>WORD)", "macro"),
            Rule("constant", "enum", _LEAD + "(?P<name>WORD)"),
            Rule("field", "fields", _LEAD + "(?P<name>WORD) :"),
        ),
        nested="{",
    ),
    comments=r"//[^\n]*",
    name=rf"(?:r#|'(?=[A-Za-z_]\w*(?![\w'])))?{NAME}",
    operators=r"::|\.\.[.=]?",
    quotes=(
        Quote(r'[bc]?"', style=None, multiline=True),
        Quote(r'[bc]?r#*"', style=None, raw=True, multiline=True),
        Quote(r"b'", style="b'"),
        Quote(r"'(?=\\|[^\n]')", style="'"),
    ),
    readers=((r"/\*", read_nested_comment),),
    normalisers=(
        _optional_braces,
        normalise.whole_parentheses(
            normalise.ASSIGNMENTS + " ( [ , => return if while match in", "; ) ] } , {", ", ; $"
        ),
        _macro_brackets,
        normalise.trailing_commas(_needs_last_comma),
    ),
)
