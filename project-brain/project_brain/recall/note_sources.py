"""Whether the text that a note was made from still stands: an imported file, or a passage of one.

A source is no citation. It says nothing of where the note applies, and fails no check.
"""

from __future__ import annotations

from project_brain.base.deadline import OutOfTime
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text, fold
from project_brain.git.repo import optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.source_file import WorkingTree
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.freshness import Freshness

PASSAGE, IMPORT_KEY = "passage", "import_key"
RELEASED = "none"  # Pinned in a source's place: the note stands alone.
ENTRIES_HEADING = "## Imported as notes of their own"


class Source:
    """`name` is how the note has it, and `stored` that or a later pin, as `path:3-5 @ stamp`."""

    def __init__(self, name: str, stored: str) -> None:
        self.name, self.stored = name, stored
        place, _, self.stamp = stored.partition(" @ ")
        self.is_passage = "." in self.stamp
        path, _, lines = place.rpartition(":")
        self.path = path if lines.replace("-", "").isdecimal() else place


def of(catalog: Catalog, entry: Entry) -> list[Source]:
    """A note's sources in this project, as last pinned."""
    found = {passage: passage for passage in entry.get_list(PASSAGE)}
    key, origin = entry.get(IMPORT_KEY), entry.get("imported_from")
    if key and not found and key.startswith(digest_text(origin)):
        is_file = "#" not in origin or origin.endswith((".md", ".mdc"))
        found[key] = f"{origin} @ {key[17:]}" if is_file else origin.partition("#")[0]
    if not found or catalog.brain.is_personal:
        return []
    from project_brain.index import pins, record_order, versions

    keys = [entry.key]
    for version in map(catalog.by_key, reversed(entry.get_list(versions.AMENDS))):
        if version is None or version.get(IMPORT_KEY) != key:
            break  # Earlier pins were for another text.
        keys.append(version.key)
    for own in reversed(keys):
        offered: dict[str, dict[Entry, str]] = {}
        for record in catalog.naming(own, "pins"):
            for pin in pins.read(record.get_list("pins")):
                if pin.note == own and pin.origin in found:
                    offered.setdefault(pin.origin, {})[record] = pin.stored
        found.update((name, by[record_order.latest([*by])[0]]) for name, by in offered.items())
    return [Source(name, stored) for name, stored in found.items()]


def out_of_step(checks: Freshness, entry: Entry) -> list[tuple[Source, str]]:
    """Each source of a live note that no longer says what it did, and whether `changed` or `gone`."""
    sources = [s for s in of(checks.catalog, entry) if s.stored != RELEASED] if entry.live else []
    states = ((source, _state(checks.checker.tree, source)) for source in sources)
    # What is left of a log, once its entries are cut out, never was the whole file.
    return [
        (source, state)
        for source, state in states
        if state == "gone" or (state and ENTRIES_HEADING not in checks.text(entry))
    ]


def _state(tree: WorkingTree, source: Source) -> str:
    with optional(tree.repo, "the sources of notes"):
        try:
            file = tree.read(source.path)
            if file is None:
                return "gone"
            is_same = _holds(source, file.text) or _holds(source, as_imported(file.text)[0])
            return "" if is_same else "changed"
        except (OSError, Refused, OutOfTime):
            pass
    return "not checked"


def _holds(source: Source, text: str) -> bool:
    if not source.is_passage:
        return source.stamp in ("", file_stamp(source.path, text))
    from project_brain.markdown.passages import Passages

    return source.stamp in Passages(text)


def file_stamp(path: str, text: str) -> str:
    """The second half of an `import_key`: of a file's name and words, however they are wrapped."""
    name = path.rpartition("/")[2]
    return digest_text(" ".join(f"{fold(name.rpartition('.')[0] or name)} {text}".split()))


def as_imported(text: str) -> tuple[str, list[str]]:
    """Less credentials, whose kinds are given, and what pasting leaves: NULs and colour codes."""
    import re

    from project_brain.base.secrets import redact

    text = re.sub(r"\0|\x1b\[[\d;]*m", "", text)
    return redact(re.sub(r"(?m)^([ \t]*(?:#{1,6}|[-*+]|\d{1,3}[.)]))\xa0", r"\1 ", text))


def caution(checks: Freshness, entry: Entry) -> str | None:
    """What to say wherever the note is shown."""
    for source, state in out_of_step(checks, entry):
        what = "its passage in " if source.is_passage and state == "changed" else ""
        return f"SOURCE {state.upper()}: {what}{source.path}"
    return None
