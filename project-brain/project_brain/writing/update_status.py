"""Change the status of notes by adding a record that names them."""

from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.base.text import one_line
from project_brain.notes.kinds import kind_of
from project_brain.writing import new_record, validation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt


def update(
    writer: Writer, targets: list[Entry], status: str, body: str = "", by: Entry | None = None
) -> Receipt:
    """`by` is the note that takes the place of superseded `targets`."""
    targets = list({target.key: target for target in targets}.values())
    for target in targets:
        status = validation.status_for(kind_of(target.kind), status)
    if by and (status != "superseded" or not by.live or by.key in (t.key for t in targets)):
        raise WrongCall(
            "bad-argument", "--by goes with --status superseded, and names another, live note."
        )
    return write(writer, targets, status, body, successor=by.key if by else "")


def write(writer: Writer, targets: list[Entry], status: str, body: str, **more: str) -> Receipt:
    """With any status, even one that a user cannot give these kinds."""
    keys = [target.key for target in targets]
    fields = {
        "updates": keys,
        "to": status,
        "was": new_record.page_statuses(targets),
        "after": new_record.latest_status_records(writer.catalog, targets),
        **more,
    }
    title = writer.clean(f"{status.capitalize()}: {subject(targets)}", is_copied=True)
    written = new_record.write_record(writer, "update", title, fields, writer.clean(body))
    return writer.receipt(written, {"status": status, "notes": keys})


def subject(targets: list[Entry]) -> str:
    """A record about several notes outlives one that is forgotten, so it repeats no title."""
    return f"{len(targets)} notes" if targets[1:] else one_line(targets[0].title, 100)
