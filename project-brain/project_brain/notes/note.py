"""One Markdown file, read tolerantly: whatever its header says, it is a note."""

from __future__ import annotations

import re
from functools import lru_cache

from project_brain.base import clock, files
from project_brain.base.text import BOM, decode_exact, digest, one_line, unix_newlines
from project_brain.markdown import frontmatter
from project_brain.markdown.fields import as_list, as_text, by_name, plain_key
from project_brain.notes.header_keys import RELATIONS, RULE_NAMES
from project_brain.notes.kinds import KINDS, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain

SUMMARY_LENGTH = 400
_TEXT_KEYS = frontmatter.TEXT_KEYS.union(RULE_NAMES)
# Enough to find a title and an opening paragraph without parsing a long page.
_OPENING_LENGTH = 4000
_PLAIN_TITLE = re.compile(r"# (\w[^\n#]*)\n+(?=\w)")
# As in an ADR: headings of sections, then a paragraph whose lines all begin with a letter.
_PLAIN_SECTION = re.compile(r"(?:# (\w[^\n#]*)\n+)?(?:#{2,6} .*\n+)+((?:[^\W\d_].*\n)+)(?!.)")
_STRUCTURE = re.compile(r"(?m)\n(?:[ \t]|```|~~~|<|=+$|-+$|#)")

# Fingerprints look random, and the two names would send every record through the slow search.
_STAMPS = re.compile(r"\n(?:author|session): .*| @ [a-z\d]+=.*")
# Redacted, these would no longer match the code, the command or the note that they name.
_MATCHED = frozenset((
    "id", "branch", "cites", "about_code", "except_code", "spared", "pins", "passage", "after",
    "amends", "imported_from", "import_key", "import_gave", *RELATIONS, *RULE_NAMES,
))  # fmt: skip


class Note:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.hash = digest(data)
        exact, self.codec = decode_exact(data)
        self.text = unix_newlines(exact.removeprefix(BOM))
        self.header = frontmatter.read(self.text, _TEXT_KEYS)
        self.fields = self.header.fields
        self.named = by_name(self.fields)
        self.body = self.text[self.header.body_start :]
        self.kind = self.get("type").lower() or _kind_from_place(path)
        self.is_record = path.startswith("records/")
        has_own_id = self.is_record or self.kind == "audit"
        self.key = (self.get("id") if has_own_id else "") or path

    def get(self, key: str) -> str:
        return as_text(self.named[key]) if key in self.named else ""

    def get_list(self, key: str) -> list[str]:
        return as_list(self.named[key]) if key in self.named else []

    @property
    def status(self) -> str:
        """As written. Later records may have changed it; the catalog knows."""
        written, statuses = self.get("status").lower(), kind_of(self.kind).statuses
        if written in ("", "open") and self.path.startswith("audit/resolved/"):
            return "resolved"  # The earlier layout resolves an audit by moving it.
        if not written:
            return statuses[0]
        hyphenated = written.replace(" ", "-").replace("_", "-")
        return hyphenated if hyphenated in statuses else one_line(written, 80)

    @property
    def created(self) -> str:
        """From the header or the file's name; empty if neither has a date."""
        for candidate in (self.get("created"), self.get("date")):
            # A record's time can decide a status, so it has to be the same in every clone.
            if candidate and (moment := clock.parse(candidate, local=not self.is_record)):
                return moment
        name = self.path.rpartition("/")[2]
        return (clock.parse(name[:10]) or "") if re.match(r"\d{4}-\d\d-\d\d", name) else ""

    def redact(self) -> bool:
        """Hide any credential in `body` and `fields`, and say whether there was one."""
        from project_brain.base import secrets

        header = _STAMPS.sub("", self.text[: self.header.body_start])
        if self.kind == "config" and secrets.is_secret_setting(
            self.title_and_summary()[0], self.get("default")
        ):
            defaults = (key for key in self.fields if plain_key(key) == "default")
            self.fields = {**self.fields, **dict.fromkeys(defaults, secrets.marker("secret"))}
        elif not secrets.find(header + self.body):
            return False
        self.body = secrets.redacted(self.body)
        self.fields = {**self.fields, **secrets.redacted(self.prose_fields())}
        self.named = by_name(self.fields)
        self.kind = self.get("type").lower() or self.kind
        return True

    def prose_fields(self) -> dict[str, object]:
        """The fields in which a credential is redacted."""
        return {key: value for key, value in self.fields.items() if _is_prose(key)}

    def title_and_summary(self) -> tuple[str, str]:
        heading, paragraph = _opening(self.body[:_OPENING_LENGTH].lstrip("\n"))
        if self.kind == "audit" and heading in ("", "Comment"):
            heading = one_line(paragraph, 150)  # The earlier layout gives an audit no title.
        title = self.get("title") or heading or self.path.rpartition("/")[2][:-3]
        if self.is_record and self.named.get("summary") == "" and self.get("imported_from"):
            paragraph = ""  # The import found nothing that is safe to quote.
        summary = self.get("summary") or self.get("description") or paragraph
        return one_line(title, 300), one_line(summary[: SUMMARY_LENGTH * 2], SUMMARY_LENGTH)


@lru_cache(maxsize=1024)
def _is_prose(key: str) -> bool:
    return plain_key(key) not in _MATCHED


def _kind_from_place(path: str) -> str:
    parts = path.split("/")
    if parts[0] == "records" and len(parts) > 2 and parts[1] in KINDS:
        return parts[1]
    return "audit" if parts[0] == "audit" and parts[-1].lower() != "readme.md" else "page"


def _opening(body: str) -> tuple[str, str]:
    """A leading top-level heading, and the first paragraph or list."""
    titled = _PLAIN_TITLE.match(body)
    start = titled.end() if titled else 0
    first = body[start:].partition("\n\n")[0]
    if not _STRUCTURE.search("\n" + first):
        return titled[1] if titled else "", first
    if sectioned := _PLAIN_SECTION.match(body):
        return sectioned[1] or "", sectioned[2]
    from project_brain.markdown import commonmark

    heading = ""
    for block in commonmark.opening_blocks(body):
        if block.kind == "paragraph":
            return heading, body[block.start :].partition("\n\n")[0] if block.nested else block.text
        if block.level == 1 and not heading:
            heading = block.text
    return heading, ""


def load(brain: Brain, path: str) -> Note:
    return Note(path, files.read_bytes(brain.file(path)))


def load_redacted(brain: Brain, path: str) -> Note:
    """A note to show, and never to write back."""
    loaded = load(brain, path)
    loaded.redact()
    return loaded
