"""Facts that people put in prose: `Status: x`, a Status heading, a table, a list of steps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from project_brain.base.text import one_line
from project_brain.importers.source_folder import squeezed
from project_brain.markdown import prose

_HEADING = re.compile(r" {0,3}#{1,6}(?!#)")
_RULE = re.compile(r" {0,3}(?:-{3,}|={3,}|\*{3,}) *$")
_ANOTHER_LABEL = re.compile(r"[-*+> ]{0,6}(?:\*\*|__)[^*_\n]{1,40}(?::(?:\*\*|__)|(?:\*\*|__):)")
# A label in an indented or listed line belongs to the passage above it.
_ENDS_PASSAGE = re.compile(rf"{_HEADING.pattern}|{_RULE.pattern}|(?!. ){_ANOTHER_LABEL.pattern}")
_NEXT_ON_LINE = re.compile(r"\s(?:[|·•]|\*\*[^*\n]{1,30}(?::\*\*|\*\*:))|<br")
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)])\s+")
_DIVIDER = re.compile(r"\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$")
_NOTHING = re.compile(
    r"(?:none|nothing|na|nil|tbd|empty(?:oninit)?|no(?:known|active|current)*"
    r"(?:issues|blockers|bugs|drift)?)?(?:yet|currently|atthistime|identified|found|sofar)?"
)
_LONGEST_LINE = 2000


@dataclass
class Value:
    text: str
    offset: int
    is_heading: bool = False


@dataclass
class TableRow:
    """`cells` are by their column's heading. `start` and `end` bound the line."""

    cells: dict[str, str]
    start: int
    end: int

    def get(self, *columns: str) -> str:
        """The cell under the first of these squeezed headings that the table has."""
        cells = {squeezed(heading): cell for heading, cell in self.cells.items()}
        return next((cells[column] for column in columns if column in cells), "")


def shown(text: str) -> str:
    """With code blocks and comments blanked out; inline code stays, as in Status: `done`."""
    return prose.visible(text, keep="span").replace("\xa0", " ")


def plain(text: str) -> str:
    """One line, without links' addresses or emphasis."""
    text = re.sub(r"\[\[(?:[^\[\]|]{0,300}\|)?([^\[\]]{1,300})\]\]", r"\1", text[:_LONGEST_LINE])
    text = re.sub(r"!?\[([^\[\]]{0,300})\]\([^()\s]{0,500}[^()]{0,200}\)", r"\1", text)
    text = one_line(re.sub(r"\*\*|~~|\{#[\w-]+\}", "", text))
    return re.sub(r"^([*_`]{1,2})([^*`]+?)\1$", r"\2", text)


def is_nothing(text: str) -> bool:
    return _NOTHING.fullmatch(squeezed(text)) is not None


def values(text: str, names: str) -> Iterator[Value]:
    """Each value that `shown` text gives for a label; `names` is a pattern."""
    label = re.compile(
        rf"(?:^[\W\d_]{{0,12}}|[|·•] *[*_]*|(?:\s|<br ?/?>)\*\*)(?:{names})"
        r"(?: ?\([^()]{1,30}\))?[*_` ]*(?:[:：|=]|\.(?=\*\*)|\s[-–—]\s|#* *$|(?<=\*\* ))"
        r"[*_]{0,2}(?P<value>.*)",
        re.I,
    )
    lines, offset = text.split("\n"), 0
    for at, line in enumerate(lines):
        if match := label.search(line[:_LONGEST_LINE]):
            underlined = at + 1 < len(lines) and _RULE.match(lines[at + 1]) is not None
            value = _NEXT_ON_LINE.split(match["value"].strip() + " ")[0].strip(" |")
            is_heading = bool(_HEADING.match(line)) or (underlined and not value)
            if is_heading or not value.strip("*_") and "|" not in line:
                value = "\n".join([value, *_below(lines, at + 1 + underlined, is_heading)])
            yield Value(value.strip(), offset, is_heading)
        offset += len(line) + 1


def _below(lines: list[str], start: int, to_next_heading: bool) -> list[str]:
    """The lines under a label: up to a heading, or else one paragraph or list."""
    taken: list[str] = []
    for at in range(start, min(len(lines), start + 200)):
        line = lines[at]
        underlined = at + 1 < len(lines) and line.strip() and _RULE.match(lines[at + 1])
        if _HEADING.match(line) or _RULE.match(line):
            break
        if underlined and to_next_heading and not (taken and taken[-1].strip()):
            break
        is_label = _ANOTHER_LABEL.match(line) or re.match(r"[-*+ ]{0,4}[A-Z][\w -]{1,20}:", line)
        if not to_next_heading and (is_label or (not line.strip() and any(map(str.strip, taken)))):
            break
        taken.append(line)
    return taken


def first(text: str, names: str) -> str:
    return next((value.text for value in values(text, names) if value.text), "")


def passage(text: str, names: str) -> str:
    """All that follows a bold label, up to the next one."""
    start = re.search(rf"(?im)^[-*+> ]*(?:\*\*|__)?(?:{names})(?:\*\*|__)?:(?:\*\*|__)?", text)
    if start is None:
        return next((value.text for value in values(text, names) if value.is_heading), "")
    own, *rest = text[start.end() :].split("\n")
    return "\n".join([own, *takewhile(lambda line: not _ENDS_PASSAGE.match(line), rest)]).strip()


def item_spans(text: str) -> list[tuple[int, int]]:
    """Where the outermost list items are, each with all that is indented under it."""
    spans: list[tuple[int, int]] = []
    offset, is_open, after_blank = 0, False, False
    for line in text.split("\n"):
        end = min(offset + len(line) + 1, len(text))
        if _ITEM.match(line):
            spans.append((offset, end))
            is_open = True
        elif line.strip():
            lazy = not after_blank and not (_HEADING.match(line) or _RULE.match(line))
            is_open = is_open and (line[0] in " \t" or lazy)
            if is_open:
                spans[-1] = (spans[-1][0], end)
        offset, after_blank = end, not line.strip()
    return spans


def item_text(item: str) -> str:
    return re.sub(r"^\[[ xX]\]\s*", "", _ITEM.sub("", item, count=1))


def steps(text: str) -> list[str]:
    """A list's items, less those ticked off; or else the text itself."""
    items = [text[start:end] for start, end in item_spans(text)] or [text]
    undone = (item for item in items if not re.match(r"\S+\s+(?:\[[xX]\]|~~|✅)", item))
    return [one_line(plain(item_text(item)), 500) for item in undone if not is_nothing(item)]


def rows(text: str) -> list[TableRow]:
    """The rows of every table in `shown` text."""
    found: list[TableRow] = []
    columns: list[str] = []
    lines, offset = text.split("\n"), 0
    for at, line in enumerate(lines):
        if "|" not in line:
            columns = []
        elif at and "|" in lines[at - 1] and _DIVIDER.match(line[:_LONGEST_LINE]):
            columns = _cells(lines[at - 1])
        elif columns:
            cells = _cells(line)
            # An unescaped pipe in the last cell is text.
            cells[len(columns) - 1 :] = [" | ".join(cells[len(columns) - 1 :])]
            end = min(offset + len(line) + 1, len(text))
            found.append(TableRow(dict(zip(columns, cells)), offset, end))
        offset += len(line) + 1
    return found


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    cells = re.split(r"(?<!\\)\|(?![^\[\]]{0,200}\]\])", inner)
    return [cell.strip().replace("\\|", "|") for cell in cells]
