"""C#."""

from __future__ import annotations

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import NAME, SLASH_COMMENTS, Language, Quote
from project_brain.citations.syntax.preprocessor import read_directive
from project_brain.citations.syntax.statements import Cutter

_MODIFIER = (
    r"(?:public|protected|private|internal|static|readonly|abstract|sealed|virtual|override|async"
    r"|partial|unsafe|extern|new|ref|volatile|required|file|event|delegate|const|fixed) "
)
_LEAD = rf"(?:BRACKETS|{_MODIFIER})*"
_TYPE = r"(?:PARENS|WORD )(?:<> |[\[?*] |(?:\.|::) WORD )*"
_NAME = rf"(?:WORD GENERICS\. )*(?!{_MODIFIER})@?(?P<name>WORD) "
_ANYWHERE = "file member"

CSHARP = Language(
    find=Finder(
        Cutter(at_braces=True, assigners="= =>", after_block="= else catch finally"),
        (
            Rule("package", "file", r"namespace (?P<name>WORD(?: \. WORD)*)", "file"),
            Rule(
                "class",
                _ANYWHERE,
                _LEAD + "(?:record class|record struct|record|class|struct) " + _NAME,
                "member",
            ),
            Rule("type", _ANYWHERE, _LEAD + "interface " + _NAME, "member"),
            Rule("type", _ANYWHERE, _LEAD + "enum " + _NAME, "enum"),
            Rule("type", _ANYWHERE, _LEAD + "delegate " + _TYPE + _NAME),
            Rule("function", "member", r"ANY*?(?P<name>operator (?:[^( ]\S* )+)\("),
            Rule("function", "member", _LEAD + _TYPE + _NAME + "GENERICSPARENS"),
            Rule("function", "member", _LEAD + rf"(?!{_MODIFIER})(?P<name>(?:~ )?WORD) PARENS"),
            Rule(
                "function",
                "file local",
                rf"(?!new |else |return |await |case ){_LEAD}{_TYPE}{_NAME}GENERICSPARENS(?:\{{|=>|where) ",
            ),
            Rule("constant", "member", rf"(?=ANY*?const ){_LEAD}{_TYPE}{_NAME}", many=True),
            Rule("field", "member", _LEAD + _TYPE + _NAME + r"(?:[=,] |$)", many=True),
            Rule("field", "member", _LEAD + _TYPE + _NAME + r"(?:\{|\[|=>) "),
            Rule("constant", "enum", "BRACKETS*" + _NAME, positional=True),
        ),
        nested="{",
    ),
    comments=SLASH_COMMENTS + r"|#[ \t]*(?:end)?region[^\n]*",
    name="@?" + NAME,
    operators=r"::|\?\?=?|\.\.",
    quotes=(
        Quote(r'\$*"{3,}', style=None, raw=True, multiline=True),
        Quote(
            r'(?:\$@|@\$)"',
            style="@$",
            raw=True,
            multiline=True,
            doubles=True,
            hole=r"\{",
            formats=True,
        ),
        Quote('@"', style="@", raw=True, multiline=True, doubles=True),
        Quote(r'\$"', style="$", hole=r"\{", formats=True),
        Quote('"'),
        Quote("'", style="'"),
    ),
    readers=((r"#(?![ \t]*(?:end)?region)", read_directive),),
    normalisers=(
        normalise.split_strings("+"),
        normalise.trailing_commas(lambda tokens, opener: tokens[opener].text != "{"),
        normalise.whole_parentheses(normalise.ASSIGNMENTS + " ( [ , => return throw", "; ) ] } ,"),
    ),
)
