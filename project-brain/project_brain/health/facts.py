"""What lint needs from each note's text, cached, so that a warm run opens no note."""

from __future__ import annotations

import re

from project_brain import __version__, jsonio
from project_brain.health.issue import Issue
from project_brain.health.rules import header, text
from project_brain.notes import links, markdown, prose
from project_brain.notes.derived import DOCUMENTS, DerivedIndex
from project_brain.notes.note import Note
from project_brain.notes.resolver import anchor_key

_BLOCK_ID = re.compile(r"(?m)(?:^|\s)(\^[A-Za-z0-9-]+)[ \t]*$")
_EXPLICIT_ID = re.compile(r"""<\w[^<>]{0,200}?\s(?:id|name)=["']?([^\s"'<>]+)|\{:? ?#([\w-]+)""")
_NOT_SHOWN = re.compile(r"(?<=\])\([^()]*\)|</?\w[^<>]*>|\{:? ?#[\w-]+ ?\}")
# The earlier Project Brain cited code in the text: {{src path:10-20 "anchor"}}.
_INLINE_CITATION = re.compile(r"\{\{src ([^\s{}]+)")
_PATH = re.compile(r"(?:\./)?([\w.@+-][\w.@+/-]{1,300}?)(?::\d+(?:[-:]\d+)?|#[\w.-]+|::[\w:]+)?")


class Facts(DerivedIndex):
    # Findings are stored, and the rules behind them may differ in any release.
    FILE = f"lint-{__version__}.sqlite"
    SCHEMA = (
        DOCUMENTS,
        "CREATE TABLE findings (d, severity, category, line, problem, remedy)",
        "CREATE TABLE links (d, target, anchor, is_wiki, line, in_header)",
        "CREATE TABLE mentions (d, mentioned, line)",
        "CREATE TABLE shapes (d INTEGER PRIMARY KEY, anchors, length)",
        "CREATE INDEX findings_d ON findings (d)",
        "CREATE INDEX links_d ON links (d)",
        "CREATE INDEX mentions_d ON mentions (d)",
    )

    def add(self, document: int, note: Note) -> None:
        insert, start = self.connection.executemany, note.header.body_start
        issues = [*header.check(note), *text.check(note.path, note.text)]
        insert(
            "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?)",
            [(document, i.severity, i.category, i.line, i.problem, i.remedy) for i in issues],
        )
        found = links.find(note.text, note.header)
        in_body = {link.target for link in found if link.start >= start}
        insert(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)",
            [
                (document, link.target, link.anchor, link.is_wiki, link.line, link.start < start)
                for link in found
                if link.start >= start or link.target not in in_body  # A title may repeat the body.
            ],
        )
        insert(
            "INSERT INTO mentions VALUES (?, ?, ?)",
            [(document, path, line) for path, line in _mentioned_paths(note).items()],
        )
        shape = (document, jsonio.dumps(_anchors(note)), len(note.body.strip("\n")))
        insert("INSERT INTO shapes VALUES (?, ?, ?)", [shape])

    def drop(self, document: int) -> None:
        for table in ("findings", "links", "mentions", "shapes"):
            self.connection.execute(f"DELETE FROM {table} WHERE d = ?", (document,))

    def findings(self) -> list[Issue]:
        columns = "severity, category, path, line, problem, remedy"
        rows = self.rows(f"SELECT {columns} FROM findings JOIN documents USING (d)")
        return [Issue(*row) for row in rows]

    def links(self) -> list[tuple[str, str, str, bool, int, bool]]:
        """The source, target, anchor, style and line of each, and whether it is in the header."""
        columns = "path, target, anchor, is_wiki, line, in_header"
        return self.rows(f"SELECT {columns} FROM links JOIN documents USING (d)")

    def mentions(self) -> list[tuple[str, str, int]]:
        return self.rows("SELECT path, mentioned, line FROM mentions JOIN documents USING (d)")

    def anchors(self, path: str) -> dict[str, str] | None:
        """The places that a link can name, by `anchor_key`. None for a file that is no note."""
        rows = self.rows(
            "SELECT anchors FROM shapes JOIN documents USING (d) WHERE path = ?", (path,)
        )
        return dict(jsonio.loads(rows[0][0])) if rows else None

    def body_length(self, path: str) -> int:
        rows = self.rows(
            "SELECT length FROM shapes JOIN documents USING (d) WHERE path = ?", (path,)
        )
        return int(rows[0][0]) if rows else 0


def _anchors(note: Note) -> dict[str, str]:
    anchors: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for heading in markdown.headings(note.text, note.header.body_start):
        shown = _NOT_SHOWN.sub("", heading.text).strip()
        key = anchor_key(shown)
        repeats[key] = repeats.get(key, -1) + 1
        # GitHub numbers the second heading of a name 1, and so on.
        anchors[f"{key}{repeats[key] or ''}"] = anchors[anchor_key(heading.text)] = shown
    for block_id in _BLOCK_ID.findall(note.body) if "^" in note.body else ():
        anchors[block_id.lower()] = block_id
    for in_tag, in_braces in _EXPLICIT_ID.findall(note.body):
        anchors[anchor_key(in_tag or in_braces)] = in_tag or in_braces
    return anchors


def _mentioned_paths(note: Note) -> dict[str, int]:
    """What looks like a path in backticks, with the line where each first occurs."""
    start = note.header.body_start
    spans = prose.code_spans(note.text, start) if "`" in note.body else []
    if "{{src " in note.body:
        visible = prose.visible(note.text, start)
        spans += [(match.start(), match[1]) for match in _INLINE_CITATION.finditer(visible)]
    offsets: dict[str, int] = {}
    for offset, span in spans:
        match = _PATH.fullmatch(span)
        if match and ("/" in match[1] or "." in match[1]) and ".." not in match[1]:
            offsets.setdefault(match[1], offset)
    return dict(zip(offsets, text.lines_at(note.text, list(offsets.values()))))
