"""Who wrote a record, when, where, and after which others."""

from __future__ import annotations

import os

from project_brain.base import clock
from project_brain.base.text import encode, unix_newlines
from project_brain.git.repo import optional
from project_brain.index import record_order, versions
from project_brain.index.current_status import STATUS_RELATIONS
from project_brain.markdown import frontmatter
from project_brain.markdown.fields import as_list, as_text
from project_brain.notes import names
from project_brain.notes.kinds import KINDS
from project_brain.writing import title_links

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Written

_EARLIER_NAMED = 30
_HOST_VARIABLES = (
    ("CLAUDECODE", "claude-code"),
    ("CODEX_THREAD_ID", "codex"),
    ("CODEX_SANDBOX", "codex"),
    ("GEMINI_CLI", "gemini"),
    ("CURSOR_AGENT", "cursor"),
)


def calling_agent(client: str) -> str:
    """The MCP `client`, or the agent whose shell this is. Empty for a person at a terminal."""
    host = next((name for variable, name in _HOST_VARIABLES if os.environ.get(variable)), "")
    return os.environ.get("PROJECT_BRAIN_AGENT") or client or host


def origin(writer: Writer) -> dict[str, object]:
    repo = writer.brain.repo
    user = os.environ.get("USER") or os.environ.get("USERNAME")
    with optional(repo, "your name in git"):
        user = (repo.user_name() if repo else "") or user
    return {
        "created": clock.now(),
        "branch": repo.branch() if repo else None,
        "commit": repo.head()[:12] if repo else None,
        "author": user or "unknown",
        "agent": calling_agent(writer.agent) or "cli",
    }


def status_records(catalog: Catalog, target: Entry, *relations: str) -> list[Entry]:
    """The records that bear on a note's status, through any of its versions. Oldest first."""
    own = [*versions.earlier_keys(catalog, target), target.key]
    found = {
        record.n: record
        for key in own
        for record in catalog.naming(key, *(relations or STATUS_RELATIONS))
        if record.key not in own
    }
    return sorted(found.values(), key=lambda record: (record.created, record.key))


def latest_status_records(catalog: Catalog, targets: list[Entry]) -> list[str]:
    """What a record that changes these notes' status must come after.

    Some before the latest are named too, since a cherry-pick can leave out the links between.
    """
    keys = []
    for target in targets:
        records = status_records(catalog, target)
        # A forgotten version too, since only a record that saw that can open its amendment again.
        earlier = catalog.having("key", versions.amended_keys(target))
        keys += [version.key for version in earlier if versions.is_stand_in(version)]
        keys += [
            record.key for record in (*record_order.latest(records), *records[-_EARLIER_NAMED:])
        ]
        # And those that `tidy` has removed, which an older branch still has.
        named = dict.fromkeys(key for record in records[::-1] for key in record.get_list("after"))
        present = {entry.key for entry in catalog.having("key", named)}
        keys += [key for key in named if key not in present][:_EARLIER_NAMED]
    return keys


def page_statuses(targets: list[Entry]) -> list[str]:
    """What pages said of themselves, so that a later edit of that line can win."""
    return [f"{page.written_status} | {page.key}" for page in targets if not page.is_record]


def compose(fields: Mapping[str, object], body: str) -> bytes:
    """A note's bytes. Empty fields are left out."""
    kept = {key: value for key, value in fields.items() if value not in (None, "", [])}
    return encode(frontmatter.compose(kept, unix_newlines(body)))


class Record:
    """A record that is ready to write. `fields` must have a `created` time."""

    def __init__(
        self, kind: str, title: str, fields: Mapping[str, object], body: str = "", key: str = ""
    ) -> None:
        self.id = key or names.new_id()
        encode(title)
        name = names.record_name(as_text(fields["created"]), title, self.id)
        self.path = f"{KINDS[kind].folder}/{name}"
        if "after" in fields:
            fields = {**fields, "after": sorted(set(as_list(fields["after"])))}
        self.data = compose({"id": self.id, "type": kind, "title": title, **fields}, body)


def write_record(
    writer: Writer, kind: str, title: str, fields: Mapping[str, object], body: str = ""
) -> Written:
    """Write one record, with its origin, from text that `writer.clean` has seen."""
    record = Record(kind, title, {**origin(writer), **fields}, title_links.resolved(writer, body))
    writer.create({record.path: record.data})
    return {"id": record.id, "path": writer.brain.shown(record.path)}
