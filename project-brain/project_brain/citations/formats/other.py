"""Named blocks in a language that has no grammar here, by their brackets and their indentation.

A block runs as far as either of those takes it, and one whose end is in doubt is not offered.
Its lines count as they are written, comments too.
"""

from __future__ import annotations

import re
from itertools import accumulate

from project_brain.citations import comments
from project_brain.citations.excerpt import plain_lines
from project_brain.citations.formats.block import MAX_DEPTH, NamedBlock, Reading
from project_brain.citations.syntax.tokens import ATOM, Token
from project_brain.markdown.prose import blank

_KEYWORDS = (
    "def defp defmacro defmacrop defmodule defimpl defprotocol defn defn- defun define fn fun func "
    "function sub proc procedure macro class object trait interface struct enum union record mixin "
    "extension module message service rpc type input model contract library modifier query "
    "mutation fragment task template"
)
_NAME = r"(?P<name>[A-Za-z_][\w-]*(?:(?:\.|::?)[A-Za-z_][\w-]*)*[?!]?)"
_NOT_A_TYPE = r"(?!(?:return|else|new|await|throw|yield|if|for|while|switch|case|do)\b)"
_HEADERS = [
    re.compile(pattern)
    for pattern in (
        rf"\(?(?:[a-z]+(?:\[\w+\])? +){{0,4}}?(?:{'|'.join(_KEYWORDS.split())}) +\(?{_NAME}",
        rf"(?:(?:pub|local|const|let|val|var) +){{0,2}}{_NAME} *(?:=|<-) *"
        r"(?:(?:function|struct|enum|union)\b|[\[{(] *$)",
        rf"{_NOT_A_TYPE}(?:[\w<>?\[\],.*&]+ +){{1,6}}{_NOT_A_TYPE}{_NAME}"
        r"(?:<[\w ,]*>)?\((?=.*[{(,] *$|.*=>)",
        rf"{_NOT_A_TYPE}(?!(?:try|finally)\b)[.#]?{_NAME} *\{{ *$",
    )
]
_DART_GETTER = re.compile(r"(?:[\w<>?\[\](),. ]+ )?get (?P<name>\w+)(?: *(?:=>|[{;]|$)| a?sync)")
_DART_CONSTRUCTOR = re.compile(
    r"(?:(?:const|factory|external) +)*(?P<type>\w+)(?:\.(?P<name>\w+))?\("
)
_SETTING = re.compile(r"\s*(?P<name>[\w.-]+) *[=:]")
_SECTION = re.compile(r"\[(?P<name>[^\[\]]+)\] *$")
_STAGE = re.compile(r"(?i)FROM +(?:.* +AS +(?P<name>\S+)|.*) *$")
_LONG_STRINGS = r'"""[\s\S]*?"""|' + r"'''[\s\S]*?'''"
_HEREDOC = r"<<[-~]?[\"']?(?P<tag>[A-Z][A-Z_]*)[\"']?;?\n(?:[^\n]*\n){0,500}?[ \t]*(?P=tag)(?!\w)"
_STRING, _MORE_STRING = "\0", "\1"  # Fill a string's first line, and its others.
_DEEPEST = 999
_CLOSER = re.compile(r"[)\]}]|end")
_CONTINUES = re.compile(
    r"[{|=.]|(?:where|else|elseif|rescue|catch|after|begin|do|with|extends|implements|is)\b"
)
_WHOLE_LINE = re.compile(r"[;})]$|\bend$|\bdo:|\s=>?\s")
_LONGEST_HEADER = 400


class _Lines:
    """The lines that are not blank. `code` is each one without its strings and comments."""

    def __init__(self, path: str, text: str) -> None:
        hidden = "|".join(
            filter(None, (_LONG_STRINGS, _HEREDOC, comments.STRINGS, comments.style_of(path)))
        )
        masked = re.sub(hidden, _hide, text).split("\n")
        self.tokens: list[Token] = []
        self.code: list[str] = []
        self.indents: list[int] = []
        at = blanks = 0
        for line, plain, code in zip(text.split("\n"), plain_lines(text.split("\n")), masked):
            if line.strip():
                is_in_string = code.startswith(_MORE_STRING)
                gap = "\n" * blanks if is_in_string else ""  # Only there does a blank line matter.
                self.tokens.append(Token(ATOM, gap + plain, at, at + len(line), True))
                self.code.append(code.strip())
                self.indents.append(_DEEPEST if is_in_string else len(code) - len(code.lstrip()))
            at, blanks = at + len(line) + 1, 0 if line.strip() else blanks + 1
        # A bracket that never closes is followed to the end of the file.
        self.steps_left = 20 * len(self.code) + 10_000
        self.uses_end = any(re.fullmatch(r"end\w*[;.]?", code) for code in self.code)

    def has_stray_closer(self) -> bool:
        """Then some literal that we do not know holds a bracket, and a block may seem to end early."""
        return any(depth < 0 for depth in accumulate(map(_opened, self.code)))

    def is_within_statement(self, at: int) -> bool:
        before = next(filter(None, self.code[max(0, at - 50) : at][::-1]), ";")
        return before[-1] not in ";{}" and before[0] != "@"

    def end_of(self, first: int) -> int | None:
        indent, depth, last, is_closed = self.indents[first], 0, first, False
        for at in range(first, len(self.code)):
            code = self.code[at]
            self.steps_left -= 1
            if not code:
                continue
            if at > first and depth <= 0 and self.indents[at] <= indent:
                is_level = self.indents[at] == indent and not (
                    is_closed and self.code[last][0] == "e"
                )
                closes = (
                    is_level and not is_closed and _CLOSER.match(code) and _is_only_closer(code)
                )
                if not (closes or (is_level and _CONTINUES.match(code))):
                    break
            depth += _opened(code)
            is_level = at > first and self.indents[at] == indent
            is_closed = is_level and depth <= 0 and _is_only_closer(code) and code != ")"
            last = at
        if depth:
            return None
        code = self.code[last]
        if last == first:
            is_open = self.uses_end and code.endswith(")") and code[0] != "("
            return last if _WHOLE_LINE.search(code) and not is_open else None
        is_whole = (
            is_closed
            or code.endswith(("}", "};", "end"))
            or "do:" in " ".join(self.code[first : last + 1])
        )
        return last if is_whole or not self.uses_end else None


def _opened(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _is_only_closer(code: str) -> bool:
    return bool(re.fullmatch(r"(?:[)\]}]+|end\w*(?: \w+)?)[)\]};,. ]*", code))


def _hide(found: re.Match[str]) -> str:
    """A comment becomes blanks, and a string becomes filler, so that its lines close nothing."""
    if not (found[0][0] in "\"'" or found["tag"]):
        return blank(found[0])
    first, *more = found[0].split("\n")
    return "\n".join([_STRING * len(first), *(_MORE_STRING * len(line) for line in more)])


def read(text: str, path: str) -> Reading:
    lines = _Lines(path, text)
    name = path.rpartition("/")[2].lower()
    if "dockerfile" in name or "containerfile" in name:
        return lines.tokens, _sections(lines, _STAGE)
    if name.endswith((".ini", ".cfg", ".conf", "rc", "config", ".service", ".cnf")):
        if sections := _sections(lines, _SECTION):
            return lines.tokens, [*sections, *(k for each in sections for k in _keys(lines, each))]
    return lines.tokens, [] if lines.has_stray_closer() else _blocks(lines, name.endswith(".dart"))


def _sections(lines: _Lines, heading: re.Pattern[str]) -> list[NamedBlock]:
    """Each runs to the next heading."""
    found = ((at, heading.match(token.text)) for at, token in enumerate(lines.tokens))
    headings = [(at, match["name"]) for at, match in found if match]
    blocks = []
    for (first, name), stop in zip(headings, [at for at, _ in headings[1:]] + [len(lines.code)]):
        last = max(at for at in range(first, stop) if lines.code[at] or at == first)
        blocks += [NamedBlock(" ".join(name.split()), "section", [(first, last)])] if name else []
    return blocks


def _keys(lines: _Lines, section: NamedBlock) -> list[NamedBlock]:
    """Each runs on over the lines that are indented further, or follow a backslash."""
    keys: list[NamedBlock] = []
    heading, last = section.spans[0]
    for at in filter(lines.code.__getitem__, range(heading + 1, last + 1)):
        first = keys[-1].spans[0][0] if keys else at
        if keys and (lines.indents[at] > lines.indents[first] or lines.code[at - 1][-1:] == "\\"):
            keys[-1].spans = [(first, at)]
        elif found := _SETTING.match(lines.code[at]):
            name = f"{section.name}.{found['name']}"
            keys.append(NamedBlock(name, "field", [(at, at)], context=section.name))
    return keys


def _dart_member(code: str, holder: str) -> str:
    """The own name of the getter, or of `holder`'s constructor, that this line starts."""
    if getter := _DART_GETTER.match(code):
        return getter["name"]
    found = _DART_CONSTRUCTOR.match(code)
    return (found["name"] or holder) if found and found["type"] == holder else ""


def _blocks(lines: _Lines, is_dart: bool) -> list[NamedBlock]:
    blocks: list[NamedBlock] = []
    around: list[tuple[int, str]] = []
    in_doubt: set[str] = set()
    for at, code in enumerate(lines.code):
        if len(code) >= _LONGEST_HEADER:
            continue
        found = next(filter(None, (header.match(code) for header in _HEADERS)), None)
        while around and around[-1][0] < at:
            around.pop()
        outer = [name for _, name in around]
        own = plain = re.sub("::?", ".", found["name"]) if found else ""
        if is_dart and not lines.is_within_statement(at):
            own = _dart_member(code, outer[-1] if outer else "") or plain
        if not own or len(around) > MAX_DEPTH or lines.steps_left < 0:
            continue
        name = ".".join([*outer, own])
        first, last = at, lines.end_of(at)
        if last is None:
            in_doubt.add(name)  # Also its other clauses or overloads, which would stand for it.
            continue
        while (
            first
            and lines.code[first - 1].startswith("@")
            and lines.indents[first - 1] == lines.indents[at]
        ):
            first -= 1
        also = [".".join([*outer, plain])] if plain not in ("", own) else []
        blocks.append(NamedBlock(name, "block", [(first, last)], aliases=also, is_added=not plain))
        around.append((last, own))
    return [] if lines.steps_left < 0 else [block for block in blocks if block.name not in in_doubt]
