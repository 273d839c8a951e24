"""What a write replies with. Only type checks import this."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from project_brain.recall.results import Mention


class Outcome(TypedDict):
    """Where any write landed, and what to know about it."""

    root: str
    branch: str | None
    redacted: list[str]
    warnings: list[str]


class Written(TypedDict):
    id: str
    path: str


class Details(TypedDict, total=False):
    """What one command or another adds to its receipt."""

    # add, edit
    trial: list[str]
    inherited: list[str]
    named: list[str]
    similar: list[dict[str, str]]
    closest: list[Mention]
    tasks: list[Written]
    hash: str
    amends: str
    # update, confirm, handoff
    status: str
    notes: list[str]
    pinned: list[dict[str, str]]
    closed: list[str]
    # move
    old: str
    rewritten: list[str]
    # merged
    merged: str
    into: str
    tip: str | None
    records: list[str]
    next: list[str]
    blocked: list[str]


class Receipt(Written, Details, Outcome):
    """The reply to the writing of one note, which is also its JSON."""
