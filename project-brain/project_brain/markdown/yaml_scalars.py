"""YAML's three spellings of a scalar: plain, quoted and block."""

from __future__ import annotations

import re

_WORDS = {
    spelling: value
    for word, value in (("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_ESCAPES = dict(zip('0abt\tnvfre "/\\N_LP', '\0\a\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029'))
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}


class YamlError(ValueError):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position
        self.line = 0


def typed(text: str, keep_text: bool) -> str | bool | int | float | None:
    if text in ("~", "null", "Null", "NULL"):
        return None
    if keep_text or len(text) > 100:
        return text
    if text[0] in "0123456789+-.":
        if re.fullmatch(r"[-+]?[0-9]+", text):
            return int(text)
        if re.fullmatch(r"0x[0-9a-fA-F]+|0o[0-7]+", text):
            return int(text, 0)
        if re.fullmatch(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?", text):
            return float(text)
    return _WORDS.get(text, text)


def quoted_scalar(text: str, start: int) -> tuple[str, int]:
    """The string that opens at `start`, and the position after its closing quote."""
    quote = text[start]
    close = text.find(quote, start + 1)
    inner = text[start + 1 : close]
    if close > 0 and "\\" not in inner and "\n" not in inner and text[close + 1] != "'":
        return inner, close + 1
    special = re.compile(r'["\\\n]' if quote == '"' else r"['\n]")
    pieces, at = [], start + 1
    while match := special.search(text, at):
        run, at = text[at : match.start()], match.end()
        if match[0] == "\n":
            breaks, at = _skip_blank_lines(text, at)
            pieces += [run.rstrip(" \t"), "\n" * breaks or " "]
        elif match[0] == "\\":
            character, at = _escape(text, at)
            pieces += [run, character]
        elif quote == "'" and text[at] == "'":
            pieces += [run, "'"]
            at += 1
        else:
            # JSON writes an astral character as two escapes.
            joined = ("".join(pieces) + run).encode("utf-16", "surrogatepass")
            return joined.decode("utf-16", "replace"), at
    raise YamlError("a quote is never closed", start)


def _skip_blank_lines(text: str, at: int) -> tuple[int, int]:
    start = at
    while text[at : at + 1] in (" ", "\t", "\n"):
        at += 1
    return text.count("\n", start, at), at


def _escape(text: str, at: int) -> tuple[str, int]:
    letter = text[at]
    if letter == "\n":
        breaks, at = _skip_blank_lines(text, at + 1)
        return "\n" * breaks, at
    if letter in _ESCAPES:
        return _ESCAPES[letter], at + 1
    end = at + 1 + _HEX_DIGITS.get(letter, 0)
    digits = text[at + 1 : end]
    if re.fullmatch(r"[0-9a-fA-F]+", digits) and int(digits, 16) <= 0x10FFFF:
        return chr(int(digits, 16)), end
    raise YamlError(f"\\{letter} is not an escape; use single quotes around backslashes", at)


def block_scalar(text: str, start: int, parent: int) -> tuple[str, int, int]:
    """The `|` or `>` scalar at `start`, the start of the line after it, and its text's end."""
    header = re.compile(r"([|>])([-+]?)([1-9]?)([-+]?)(?:[ \t]+(?:#.*)?)?\n").match(text, start)
    if not header or (header[2] and header[4]):
        raise YamlError("text after | or > belongs on the next line; or quote the value", start)
    indent = max(parent, 0) + int(header[3]) if header[3] else -1
    lines: list[str] = []
    at = header.end()
    value_end = at - 1
    while at < len(text):
        end = text.index("\n", at)
        line = text[at:end]
        spaces = len(line) - len(line.lstrip(" "))
        if spaces < len(line):
            if spaces <= parent or spaces < indent:
                break
            if indent < 0:
                indent = spaces
        lines.append(line[indent:] if indent >= 0 else "")
        if lines[-1]:
            value_end = end
        at = end + 1
    trailing = 0
    while lines and not lines[-1]:
        lines.pop()
        trailing += 1
    body = "\n".join(lines) if header[1] == "|" else _folded(lines)
    chomping = header[2] or header[4]
    ending = "" if chomping == "-" else "\n" * (bool(lines) + (trailing if chomping else 0))
    return body + ending, at, value_end


def _folded(lines: list[str]) -> str:
    pieces, previous, blanks = [], "", 0
    for line in lines:
        if not line:
            blanks += 1
            continue
        if previous and previous[0] not in " \t" and line[0] not in " \t":
            pieces.append("\n" * blanks or " ")
        else:
            pieces.append("\n" * (blanks + bool(previous)))
        pieces.append(line)
        previous, blanks = line, 0
    return "".join(pieces)
