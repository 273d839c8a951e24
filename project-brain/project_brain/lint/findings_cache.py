"""What lint needs from each note's text, cached, so that a warm run opens no note."""

from __future__ import annotations

import re
from typing import Any

from project_brain.base import jsonio, secrets, state_paths
from project_brain.index.database import marks
from project_brain.index.derived import DOCUMENTS, DerivedIndex
from project_brain.lint.issue import Issue
from project_brain.lint.rules import anchors, header, text
from project_brain.markdown import links, prose
from project_brain.notes.note import Note

# The earlier Project Brain cited code in the text: {{src path:10-20 "anchor"}}.
_INLINE_CITATION = re.compile(r"\{\{src ([^\s{}]+)")
_TEMPLATE_MARK = re.compile(r"\{[{%]|<%|\$\{")
# A numbered reference such as [[1]](url), a wiki's table of contents, and a character class.
_NO_WIKILINK = re.compile(r"\d+\]\]\(|(?i:_?toc_?)\]\]|:\w+:\]\]")
_MAY_BE_VERBATIM = re.compile(r"<pre|<code|\$\$")
_VERBATIM = re.compile(r"(?s)<(pre|code)\b.{0,5000}?</\1>|\$\$.{1,2000}?\$\$")
# Code typed without backticks: a[[0]], df[["x"]], [[ -f x ]], [[1, 2]].
_INDEXED = re.compile(r"[A-Za-z0-9]\[\[")
_NOT_A_NAME = re.compile(r"""["$=*]|^-|^\d{1,3}(?:, ?\d+)*$""")
_MAY_HOLD_PATH = re.compile(r"`[^`\s]*[./][^`\s]*`")
_PATH = re.compile(r"(?:\./)?([\w.@+-][\w.@+/-]{1,300}?)(?::\d+(?:[-:]\d+)?|#[\w.-]+|::[\w:]+)?")


class Facts(DerivedIndex):
    # Findings are stored, and the rules behind them may differ in any release.
    FILE = state_paths.LINT_INDEX
    SCHEMA = (
        DOCUMENTS,
        "CREATE TABLE findings (d, severity, category, line, problem, remedy)",
        "CREATE TABLE links (d, target, anchor, is_wiki, line, in_doubt)",
        "CREATE TABLE mentions (d, mentioned, line)",
        "CREATE TABLE shapes (d INTEGER PRIMARY KEY, anchors, length, codec)",
        "CREATE INDEX findings_d ON findings (d)",
        "CREATE INDEX links_d ON links (d)",
        "CREATE INDEX mentions_d ON mentions (d)",
    )

    def add(self, document: int, note: Note) -> None:
        issues, codec = list(text.check(note.path, note.text)), note.codec
        if any(issue.category == "credential" for issue in issues):
            note = Note(note.path, _masked(note.text).encode("utf-8", "replace"))
        places, found = anchors.of(note), _links(note)
        issues += header.check(note)
        for link in (link for link in found if not link.target):
            issues += anchors.check(places, link.anchor, note.path, note.path, link.line)
        rows: dict[str, list[tuple[object, ...]]] = {
            "findings": [(i.severity, i.category, i.line, i.problem, i.remedy) for i in issues],
            "links": [(k.target, k.anchor, k.is_wiki, k.line, _in_doubt(note, k)) for k in found],
            "mentions": list(_mentioned_paths(note).items()),
            "shapes": [(jsonio.dumps(places), len(note.body.strip("\n")), codec)],
        }
        for table, values in rows.items():
            for row in values:
                statement = f"INSERT INTO {table} VALUES (?, {marks(len(row))})"
                self.connection.execute(statement, (document, *row))

    def drop(self, document: int) -> None:
        for table in ("findings", "links", "mentions", "shapes"):
            self.connection.execute(f"DELETE FROM {table} WHERE d = ?", (document,))

    def findings(self) -> list[Issue]:
        columns = "severity, category, path, line, problem, remedy"
        rows = self.rows(f"SELECT {columns} FROM findings JOIN documents USING (d)")
        return [Issue(*row) for row in rows]

    def links(self) -> list[tuple[str, str, str, bool, int, bool]]:
        """The source, target, anchor, style and line of each, and whether it may be no link at all."""
        columns = "path, target, anchor, is_wiki, line, in_doubt"
        return self.rows(f"SELECT {columns} FROM links JOIN documents USING (d)")

    def mentions(self) -> list[tuple[str, str, int]]:
        return self.rows("SELECT path, mentioned, line FROM mentions JOIN documents USING (d)")

    def anchors(self, path: str) -> dict[str, str] | None:
        """The places that a link can name, by `anchor_key`. None for a file that is no note."""
        stored = self._shape(path, "anchors")
        return dict(jsonio.loads(stored)) if stored else None

    def not_in_utf8(self) -> list[str]:
        query = "SELECT path FROM shapes JOIN documents USING (d) WHERE codec != 'utf-8' ORDER BY 1"
        return [path for (path,) in self.rows(query)]

    def body_length(self, path: str) -> int:
        return int(self._shape(path, "length") or 0)

    def _shape(self, path: str, column: str) -> Any:
        query = f"SELECT {column} FROM shapes JOIN documents USING (d) WHERE path = ?"
        return next((value for (value,) in self.rows(query, (path,))), None)


def _masked(content: str) -> str:
    """With the lines where they were, so that no credential reaches this cache or a message."""
    for start, end, _ in secrets.find(content):
        content = content[:start] + re.sub(".", "x", content[start:end]) + content[end:]
    return content


def _links(note: Note) -> list[links.Link]:
    """Less those in the header that repeat one in the body, as a handoff's title does."""
    start = note.header.body_start
    shown = prose.visible(note.text, start) if _MAY_BE_VERBATIM.search(note.text) else ""
    verbatim = [match.span() for match in _VERBATIM.finditer(shown)]
    found = [
        link
        for link in links.find(note.text, note.header)
        if not _TEMPLATE_MARK.search(link.target + link.anchor)
        and not (link.is_wiki and _NO_WIKILINK.match(note.text, link.start))
        and not any(begin < link.start < end for begin, end in verbatim)
    ]
    in_body = {link.target for link in found if link.start >= start}
    return [link for link in found if link.start >= start or link.target not in in_body]


def _in_doubt(note: Note, link: links.Link) -> bool:
    if link.start < note.header.body_start:
        return True  # As a property's value, a link often serves as a tag.
    if link.is_wiki:
        is_index = _INDEXED.match(note.text, max(0, link.start - 3), link.start)
        return bool(is_index or _NOT_A_NAME.search(link.target))
    # A /path may be a web site's, and handlers[name](args) is no link.
    return link.target.startswith(("/", "~")) or not re.search(r"\.\w|/", link.target)


def _mentioned_paths(note: Note) -> dict[str, int]:
    """What looks like a path in backticks, with the line where each first occurs."""
    start = note.header.body_start
    spans = prose.code_spans(note.text, start) if _MAY_HOLD_PATH.search(note.body) else []
    if "{{src " in note.body:
        visible = prose.visible(note.text, start)
        spans += [(match.start(), match[1]) for match in _INLINE_CITATION.finditer(visible)]
    offsets: dict[str, int] = {}
    for offset, span in spans:
        match = _PATH.fullmatch(span)
        if match and ("/" in match[1] or "." in match[1]) and ".." not in match[1]:
            offsets.setdefault(match[1], offset)
    return dict(zip(offsets, text.lines_at(note.text, list(offsets.values()))))
