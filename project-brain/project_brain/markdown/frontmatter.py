"""Find, read and splice a note's YAML header."""

from __future__ import annotations

import re
from functools import cached_property

from project_brain.base.errors import Refused
from project_brain.markdown import yaml_reader
from project_brain.markdown.fields import plain_key
from project_brain.markdown.yaml_scalars import YamlError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping

    from project_brain.markdown.splice import Draft

# Always text, so that a title of `1.10` or a commit of `1234e56` is not read as a number.
TEXT_KEYS = frozenset((
    "id", "title", "type", "status", "branch", "commit", "author", "agent", "summary", "created",
    "date", "tags", "aliases", "areas", "cites", "sources", "after", "supersedes", "closes",
    "updates", "plan", "violates", "target", "default", "next", "blocked", "purpose",
))  # fmt: skip
# After blank lines, only a key tells a header from a rule.
_OPENING = re.compile(r"---[ \t]*\n|[ \t\n]*\n---[ \t]*\n(?=[\w-]+:)")
_CRAMPED_KEY = re.compile(r"(?m)^[^\W\d][\w-]*:(?![ \t\n]|//)")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


class Header:
    """`start` and `end` bound the YAML. `body_start` is 0 when there is no header."""

    def __init__(self, start: int = 0, end: int = 0, body_start: int = 0) -> None:
        self.start = start
        self.end = end
        self.body_start = body_start
        self.fields: dict[str, object] = {}
        self.problem: tuple[int, str] | None = None
        self.source = ""
        self.text_keys: Container[str] = ()

    @cached_property
    def spans(self) -> dict[str, yaml_reader.Span]:
        """Where each entry lies. Only an edit or a complaint needs that."""
        return yaml_reader.parse(self.source, self.text_keys)[1] if self.fields else {}


def read(text: str, text_keys: Container[str] = TEXT_KEYS) -> Header:
    """The header of a clean text (see `text.decode`). Never raises: a fault is its `problem`."""
    opening = _OPENING.match(text)
    if not opening:
        return Header()
    closing = _CLOSING.search(text, opening.end() - 1)
    first_line = text.count("\n", 0, opening.end())
    if not closing:
        header = Header()
        if re.match(r"[\w-]+:(?: |\n)", text[opening.end() : opening.end() + 100]):
            header.problem = (first_line, "the header is never closed; end it with a line of ---")
        return header
    header = Header(opening.end(), closing.start() + 1, closing.end())
    source = text[header.start : header.end]
    header.source, header.text_keys = source, text_keys
    try:
        fields = yaml_reader.common_fields(source, text_keys)
        if fields is None:
            fields, header.spans = yaml_reader.parse(source, text_keys)
    except YamlError as error:
        header.problem = (first_line + error.line, str(error))
        fields = None
    if isinstance(fields, dict):
        header.fields = fields
    elif line := _cramped_line(source, first_line, header.problem):
        header.problem = (line, "a key's colon needs an ordinary space after it")
    elif fields is not None or (header.problem and not re.search(r"(?m)^[\w\"' -]+:", source)):
        return Header()  # Prose between two rules.
    return header


def _cramped_line(source: str, first_line: int, problem: tuple[int, str] | None) -> int:
    """The line of a `key:value`, which YAML takes for text, unless another fault comes first."""
    cramped = _CRAMPED_KEY.search(source) if problem else _CRAMPED_KEY.match(source)
    line = first_line + 1 + source.count("\n", 0, cramped.start()) if cramped else 0
    return 0 if problem and problem[0] < line else line


def compose(fields: Mapping[str, object], body: str) -> str:
    from project_brain.markdown import yaml_writer

    body = body.strip("\n")
    return f"---\n{yaml_writer.dump(fields)}---\n" + (body + "\n" if body else "")


def editable(text: str) -> Header:
    header = read(text)
    if header.problem:
        line, message = header.problem
        raise Refused(
            "bad-frontmatter",
            f"The frontmatter cannot be read at line {line}: {message}. Fix that line, then retry.",
        )
    return header


def set_field(draft: Draft, key: str, value: object) -> None:
    """Change one entry and no other byte. A value of None removes it."""
    from project_brain.markdown import yaml_writer

    header = editable(draft.text)
    if key not in header.fields:
        key = next((typed for typed in reversed(header.fields) if plain_key(typed) == key), key)
    expected = {**header.fields, key: value}
    if value is None:
        del expected[key]
    if expected == header.fields and type(header.fields.get(key)) is type(value):
        return
    if not header.body_start:
        draft.replace(0, 0, compose({key: value}, ""))
    elif header.fields and not header.spans:
        raise Refused(
            "bad-frontmatter", "The header is in braces. Rewrite it as `key: value` lines."
        )
    elif key in header.spans:
        _change_entry(draft, header, key, value)
    else:
        indent = _indent(draft.text, header)
        entry = f"{indent}{yaml_writer.inline(key)}:{yaml_writer.after_colon(value, indent)}\n"
        draft.replace(header.end, header.end, entry)
    result = read(draft.text).fields
    if result.keys() != expected.keys() or any(
        result[k] != expected[k] for k in result if k != key
    ):
        raise Refused(
            "bad-frontmatter", f"Setting {key!r} would alter other keys. Edit it by hand."
        )


def _indent(text: str, header: Header) -> str:
    first = header.start + next((span.start for span in header.spans.values()), 0)
    return text[text.rfind("\n", 0, first) + 1 : first]


def _change_entry(draft: Draft, header: Header, key: str, value: object) -> None:
    from project_brain.markdown import yaml_writer

    text, span, old = draft.text, header.spans[key], header.fields[key]
    start, end = header.start + span.after_colon, header.start + span.end
    line_end = text.index("\n", end)
    indent = _indent(text, header)
    dash = re.search(r"\n( *)-\s", text[start : end + 1]) if isinstance(old, list) else None
    if value is None:
        draft.replace(header.start + span.start - len(indent), line_end + 1, "")
    elif dash and isinstance(value, list) and isinstance(old, list) and value[: len(old)] == old:
        draft.replace(line_end, line_end, yaml_writer.block_items(value[len(old) :], dash[1]))
    elif dash and isinstance(value, list) and value:
        first_line_end = text.index("\n", start)
        draft.replace(first_line_end, end, yaml_writer.block_items(value, dash[1]))
    else:
        new = yaml_writer.after_colon(value, indent)
        if text[end:line_end].strip() or (isinstance(old, list) and not dash):
            new = " " + yaml_writer.inline(value)  # Keeps a comment beside its key, and the style.
        draft.replace(start, end, new)
