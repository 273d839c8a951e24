"""Write a handoff, and read one back."""

from __future__ import annotations

from project_brain.base import files
from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import decode, one_line
from project_brain.markdown.fields import as_list, as_text
from project_brain.notes import fence
from project_brain.notes.kinds import ISSUE_STATUSES, WORK_STATUSES, kind_of
from project_brain.notes.scan import BRIEF_FILE
from project_brain.recall import gist

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypedDict

    from project_brain.branches.handoff_owner import HandoffOwners
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt

_STEPS_LISTED = 10
_EARLIER_NAMED = 10
_DROPPED = "these, which the brief no longer shows: {}. Add a task for any that still matter."
_NO_STEP = ("none", "nothing", "n/a", "-")
_HEADINGS = {
    "next": ("next", "next steps", "next session"),
    "blocked": ("blocked", "blockers", "blocked on"),
}


def steps(brain: Brain, handoff: Entry, field: str) -> list[str]:
    """A handoff's `next` or `blocked`, from its header or, if it was typed by hand, its body."""
    if "agent" in handoff.fields or field in handoff.fields:
        return handoff.get_list(field)
    from project_brain.notes import note

    return _steps_under_heading(note.load_redacted(brain, handoff.path).body, field)


def _steps_under_heading(body: str, field: str) -> list[str]:
    from project_brain.markdown import commonmark, sections

    return [
        block.text
        for section in sections.sections(body)
        if section.title.lower().rstrip(":") in _HEADINGS[field]
        for block in commonmark.blocks(body[section.body_start : section.end])
        if block.kind == "paragraph"
    ]


if TYPE_CHECKING:

    class HandoffReport(TypedDict):
        id: str
        path: str
        branch: str | None
        created: str
        author: str
        agent: str
        summary: str
        next: list[str]
        blocked: list[str]


def describe(brain: Brain, handoff: Entry) -> HandoffReport:
    return {
        "id": handoff.key,
        "path": brain.shown(handoff.path),
        "branch": handoff.branch or None,
        "created": handoff.created,
        "author": handoff.get("author"),
        "agent": handoff.get("agent"),
        "summary": gist.of(brain, handoff) or handoff.title,
        "next": steps(brain, handoff, "next"),
        "blocked": steps(brain, handoff, "blocked"),
    }


def write(
    writer: Writer,
    summary: str,
    *,
    next_steps: Sequence[str] = (),
    blocked: Sequence[str] = (),
    closes: Sequence[Entry] = (),
    purpose: str = "",
    extra: dict[str, Any] | None = None,
) -> Receipt:
    from project_brain.branches import (
        changes_since_handoff,
        handoffs_seen,
        merge_state,
        stalled_steps,
    )
    from project_brain.branches.handoff_owner import HandoffOwners
    from project_brain.writing import new_record, repeated_text

    in_header, summary = repeated_text.split_header(summary)
    summary = repeated_text.without_title("Handoff", summary)
    summary = repeated_text.without_title("Summary", writer.clean(summary)).strip()
    # Steps that were written into the summary would never reach the brief.
    next_steps, blocked = (
        repeated_text.as_steps(given or as_list(in_header.get(field)), _HEADINGS[field])
        or [s for s in _steps_under_heading(summary, field) if s.lower().strip(".") not in _NO_STEP]
        for field, given in (("next", next_steps), ("blocked", blocked))
    )
    purpose = purpose or as_text(in_header.get("purpose"))
    if not summary:
        raise WrongCall("missing-argument", "A handoff needs a summary of what was done.")
    brain, catalog = writer.brain, writer.catalog
    _check_closable(closes)
    owners = HandoffOwners(catalog)
    landed = [e for e in owners.group("arrived") if merge_state.has_ended(brain, e, owners.branch)]
    is_trunk = owners.branch in owners.trunks
    passed = [e for e in owners.group("passed") if is_trunk and e.branch not in owners.trunks]
    unseen = handoffs_seen.unseen(brain, owners.own)
    fields = {
        **(extra or {}),
        "purpose": writer.clean(purpose).strip(),
        "next": writer.clean(next_steps),
        "blocked": writer.clean(blocked),
        "closes": [entry.key for entry in closes],
        "was": new_record.page_statuses(list(closes)),
        "after": [e.key for e in _predecessors(owners) if e.key not in unseen]
        + new_record.latest_status_records(catalog, list(closes)),
        **_lineage(owners),
        **taking_over(brain, [*landed, *passed], blocked),
        **changes_since_handoff.uncommitted_now(brain),
    }
    fields["stalled"] = stalled_steps.among(catalog, fields["next"], fields["after"])
    title = one_line(summary.partition("\n")[0].lstrip("# "), 100)
    written = new_record.write_record(writer, "handoff", title, fields, summary)
    handoffs_seen.record(brain, [written["id"]])
    kept = [*next_steps, *blocked]
    parallel = [e for e in owners.own if e.key in unseen]
    unbriefed = _unbriefed(brain, [e for e in owners.own if e.key not in unseen])
    for others, warning in (
        (
            parallel,
            "A handoff that you may not have seen stays in the brief beside yours, with {}.",
        ),
        (unbriefed, "A handoff newer than the last brief left " + _DROPPED),
    ):
        if left := _other_steps(brain, others, kept, "blocked", "next"):
            writer.warnings.append(warning.format(left))
    if left := _other_steps(brain, landed, kept, "next"):
        writer.warnings.append("Landed branches left " + _DROPPED.format(left))
    return writer.receipt(written, {"closed": fields["closes"]})


def taking_over(brain: Brain, landed: list[Entry], carried: Sequence[str] = ()) -> dict[str, Any]:
    """The fields that retire these handoffs' steps. Blockers stay, unless they are `carried` on."""
    blocked = (e for e in landed if not {*steps(brain, e, "blocked")} <= {*carried})
    return {
        "landed": sorted({entry.key for entry in landed}),
        "still_blocked": sorted({entry.key for entry in blocked}),
    }


def _check_closable(entries: Sequence[Entry]) -> None:
    for entry in entries:
        if kind_of(entry.kind).statuses not in (WORK_STATUSES, ISSUE_STATUSES):
            raise WrongCall(
                "wrong-kind",
                f"--closes is for finished work and issues, and {entry.key} is of kind {entry.kind}. "
                "Change its status with `update`.",
            )


def _predecessors(owners: HandoffOwners) -> list[Entry]:
    """The branch's latest handoffs and some before, as a cherry-pick can skip the links between."""
    labels = {handoff.branch for handoff in owners.own}
    found = {handoff.key: handoff for handoff in owners.own}
    newest = owners.own
    while newest and len(found) < _EARLIER_NAMED:
        keys = {key for handoff in newest for key in handoff.get_list("after")} - found.keys()
        named = owners.catalog.having("key", keys)
        newest = [entry for entry in named if entry.kind == "handoff" and entry.branch in labels]
        newest.sort(key=lambda entry: (entry.created, len(entry.get_list("after"))), reverse=True)
        found.update((entry.key, entry) for entry in newest[: _EARLIER_NAMED - len(found)])
    return list(found.values())


def _lineage(owners: HandoffOwners) -> dict[str, Any]:
    """What only this clone knows of the branch."""
    return {
        "forked_from": owners.fact("parent"),
        "renamed_from": sorted({e.branch for e in owners.own} - {owners.branch, ""}),
        "earlier": [] if owners.own else [e.key for e in owners.group("earlier")],
    }


def _unbriefed(brain: Brain, own: list[Entry]) -> list[Entry]:
    """Where no hook tells what the writer has seen: those that the last brief lacked."""
    try:
        brief = decode(files.read_bytes(brain.file(BRIEF_FILE)))
    except (OSError, Refused):
        return []
    return [h for h in own if h.live and h.key not in brief] if fence.TAG in brief else []


def _other_steps(brain: Brain, others: list[Entry], kept: list[str], *fields: str) -> str:
    """What these handoffs left, and the new one does not carry on."""
    left = [
        f"{one_line(step, 150)} ({one_line(handoff.branch, 60) or 'no branch'})"
        for handoff in others
        for field in fields
        for step in steps(brain, handoff, field)
        if step not in kept
    ]
    more = f"; and {len(left) - _STEPS_LISTED} more" if len(left) > _STEPS_LISTED else ""
    return "; ".join(left[:_STEPS_LISTED]) + more
