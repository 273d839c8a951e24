"""What a trigger offers to tell the agent. `delivery.py` decides how much of it is said."""

from __future__ import annotations

from project_brain.base.text import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal

    from project_brain.context.hook_context import HookContext
    from project_brain.index.entry import Entry

    # Notes go inside the frame, and our own advice outside it. A stop refuses a proposed call,
    # and after a finished one is a note like any other.
    Voice = Literal["note", "advice", "stop"]

# Characters between compactions. Reads stop first, so that they cannot starve a prompt or a warning.
FOR_READS, IN_ALL, ALWAYS = 12_000, 18_000, 10**9


class Candidate:
    """One thing to say, unless its `subject` has been said.

    `wordings` gives the ways to say it, shortest first, and is called only if there is room. With
    none, the agent knows it already. Once it is said, so is everything in `also`.

    A stop with a `call` is overridden by repeating that call. Its subject, and those in
    `once_run`, count as said only when the call has run. `why` is for a dry run.
    """

    def __init__(
        self,
        subject: str,
        wordings: Callable[[], Sequence[str]] | None,
        entry: Entry | None = None,
        *,
        also: Sequence[str] = (),
        call: str = "",
        once_run: Sequence[str] = (),
        why: str = "",
    ) -> None:
        self.subject = subject
        self.wordings = wordings
        self.entry = entry
        self.also = also
        self.call = call
        self.once_run = once_run
        self.why = why


class CandidateGroup:
    """Candidates, best first, that stand between one `heading` and one `footer`.

    At most `most` are said, in `room` characters, while the conversation has had less than
    `share`. `rest` words the number left out, which includes `held_back`. `for_person` is the
    person's line, if it is more than that notes were given.
    """

    def __init__(
        self,
        candidates: Sequence[Candidate],
        heading: str = "",
        footer: str = "",
        *,
        voice: Voice = "note",
        share: int = IN_ALL,
        most: int = 4,
        room: int = ALWAYS,
        rest: Callable[[int], str] | None = None,
        held_back: int = 0,
        for_person: str = "",
    ) -> None:
        self.candidates = candidates
        self.heading, self.footer = heading, footer
        self.voice = voice
        self.share, self.most, self.room = share, most, room
        self.rest, self.held_back = rest, held_back
        self.for_person = for_person


def advice(subject: str, line: str, for_person: str = "") -> list[CandidateGroup]:
    """One line of our own."""
    said = [Candidate(subject, lambda: [line])]
    return [CandidateGroup(said, voice="advice", share=ALWAYS, for_person=for_person)]


def note_wordings(
    context: HookContext,
    entry: Entry,
    lengths: Sequence[int],
    *,
    with_diff: bool = False,
    all_doubts: bool = False,
) -> list[str]:
    """A note and its first doubt, with its text cut to each length. Last, one with `all_doubts`."""
    from project_brain.recall import gist, results

    whole = results.describe(context.checks, entry, with_diff)
    whole["summary"] = gist.of(context.brain, entry)
    short: results.Result = {**whole, "doubts": whole["doubts"][:1]}
    # Once the whole text fits, a greater length gives the same item.
    enough = next((length for length in lengths if length >= len(whole["summary"])), lengths[-1])
    items = [results.as_item(short, length) for length in lengths if length <= enough]
    return [*items, results.as_item(whole, lengths[-1])] if all_doubts else items


def named(entries: Sequence[Entry]) -> str:
    """The first title and a count of the others, for the person's one line."""
    others = len({entry.key for entry in entries}) - 1
    more = f" and {plural(others, 'more note')}" if others else ""
    return f'"{one_line(entries[0].title, 70)}"{more}'
