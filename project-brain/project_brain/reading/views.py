"""Generated overviews of the notes. They live in the cache, so they can never conflict."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from urllib.parse import quote

from project_brain.base import clock, files, secrets
from project_brain.base.text import one_line
from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.index.condition import LIVE, of_kind
from project_brain.index.entry import Entry
from project_brain.notes.kinds import DECISION_KINDS, level_rank
from project_brain.notes.scan import GENERATED_MARK

LinkTo = Callable[[Entry], str]


def escape(text: str, limit: int = 200) -> str:
    """A note's words as plain text in a Markdown table or link label."""
    # Redacted first: a credential that has been cut short or escaped is no longer recognised.
    line = one_line(secrets.redact(text)[0], limit)
    return "".join("\\" + c if c in "\\|[]<>`*" else c for c in line)


def by_urgency(entries: list[Entry]) -> list[Entry]:
    """Live before closed, then by severity or priority; otherwise in the order given."""
    return sorted(entries, key=lambda entry: (not entry.live, level_rank(entry.level)))


def table(headings: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    head = ["| " + " | ".join(headings) + " |", "|" + "---|" * len(headings)]
    return "\n".join(head + lines) if lines else "None yet."


def _cells(entry: Entry, *keys: str) -> list[str]:
    return [escape(entry.get(key)) for key in keys]


def _catalogue(catalog: Catalog, link: LinkTo) -> str:
    groups: dict[str, list[str]] = {}
    for entry in catalog.notes(~of_kind("update"), "kind"):
        status = "" if entry.live else f" ({escape(entry.status)})"
        summary = f": {escape(entry.summary)}" if entry.summary else ""
        groups.setdefault(entry.kind, []).append(f"- {link(entry)}{status}{summary}")
    return "\n\n".join(f"## {escape(kind)}\n\n" + "\n".join(rows) for kind, rows in groups.items())


def _decision_log(catalog: Catalog, link: LinkTo) -> str:
    def row(entry: Entry) -> list[str]:
        successor = catalog.by_key(entry.successor)
        status = escape(entry.status) + (f" by {link(successor)}" if successor else "")
        return [clock.day(entry.created), link(entry), status, *_cells(entry, "author")]

    return table(
        ("Date", "Decision", "Status", "Author"), map(row, catalog.notes(of_kind(*DECISION_KINDS)))
    )


def _plan(catalog: Catalog, link: LinkTo) -> str:
    def task_table(tasks: list[Entry]) -> str:
        rows = ([link(t), escape(t.status), *_cells(t, "priority")] for t in by_urgency(tasks))
        return table(("Task", "Status", "Priority"), rows)

    loose = {task.key: task for task in catalog.notes(of_kind("task"))}
    parts = []
    for plan in by_urgency(catalog.notes(of_kind("plan"))):
        tasks = [loose.pop(t.key) for t in catalog.naming(plan.key, "plan") if t.key in loose]
        parts.append(f"## {link(plan)} ({escape(plan.status)})\n\n{task_table(tasks)}")
    if loose or not parts:
        parts.append(f"## Tasks with no plan\n\n{task_table(list(loose.values()))}")
    return "\n\n".join(parts)


def _bugs(catalog: Catalog, link: LinkTo) -> str:
    entries = by_urgency(catalog.notes(of_kind("bug", "drift")))
    rows = (
        [link(e), e.kind, *_cells(e, "severity"), escape(e.status), clock.day(e.created)]
        for e in entries
    )
    return table(("Item", "Kind", "Severity", "Status", "Date"), rows)


def _config(catalog: Catalog, link: LinkTo) -> str:
    def row(entry: Entry) -> list[str]:
        cells = _cells(entry, "value_type", "default", "required")
        return [link(entry), *cells, escape(entry.summary)]

    rows = map(row, catalog.notes(of_kind("config") & LIVE, "title"))
    return table(("Variable", "Type", "Default", "Required", "Purpose"), rows)


_VIEWS = {
    "catalogue.md": ("Catalogue", _catalogue),
    "decision-log.md": ("Decision log", _decision_log),
    "plan.md": ("Plan", _plan),
    "bugs.md": ("Bugs and drift", _bugs),
    "config.md": ("Configuration", _config),
}


def render(catalog: Catalog, link: LinkTo) -> dict[str, str]:
    """Each view's file name and Markdown. `link` writes a link that is safe in a table."""
    marked = queries.disputed(catalog)

    def mark(entry: Entry) -> str:
        return link(entry) + (" **DISPUTED**" if entry.key in marked else "")

    return {name: f"# {title}\n\n{body(catalog, mark)}\n" for name, (title, body) in _VIEWS.items()}


def write(catalog: Catalog) -> list[str]:
    views = render(catalog, lambda entry: f"[{escape(entry.title)}](../{quote(entry.path)})")
    for name, text in views.items():
        files.write_atomic(catalog.brain.cache_file(name), f"{GENERATED_MARK}\n{text}".encode())
    return [catalog.brain.shown("cache/" + name) for name in views]
