"""Check and try a note's rules on commands, paths and changes as they are written.

`--forbid` is in `forbidding`, since it also stores the uses that it spares.
"""

from __future__ import annotations

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.secrets import redact
from project_brain.base.text import one_line, some
from project_brain.notes.header_keys import RULE_KEYS
from project_brain.notes.kinds import binds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from project_brain.citations.citation import Citation
    from project_brain.index.entry import Entry
    from project_brain.notes.kinds import Kind
    from project_brain.notes.note import Note
    from project_brain.writing.note_writer import Writer

_KEYS = {key.name: key for key in RULE_KEYS if key.name != "forbid"}
_LONGEST = 200


class ProposedRules:
    """A note's rules before they are stored, each by its header key.

    `added` came with this call, typed at `cwd`, and `kept` were in the note already. `places`
    are all of the note's citations and --about places.
    """

    def __init__(
        self,
        writer: Writer,
        added: dict[str, list[str]],
        kept: Mapping[str, list[str]],
        places: Sequence[Citation],
        cwd: str,
    ) -> None:
        self.writer = writer
        self.added = added
        self.kept = kept
        self.places = places
        self.cwd = cwd

    def texts(self, key: str) -> list[str]:
        """What the note will have under a key."""
        return list(dict.fromkeys([*self.kept.get(key, ()), *self.added.get(key, ())]))

    def header(self) -> dict[str, list[str]]:
        """The keys that this call adds to."""
        return {key: self.texts(key) for key in self.added}


def status_after_edit(entry: Entry, edited: Note) -> str:
    """The status that records gave it stands, unless the edit sets another."""
    return entry.status if edited.status == entry.written_status else edited.status


def tried(rules: ProposedRules, written_status: str, status: str) -> list[str]:
    """Run the trials on a note that has rules, and return what they say."""
    if rules.added and not binds(written_status, status):
        flags = some([_KEYS[key].flag for key in rules.added])
        rules.writer.warnings.append(f"The note is {status}, and so does not enforce {flags}.")
    if not any(map(rules.texts, _KEYS)):
        return []
    from project_brain.writing import call_rule_trials, requiring

    # Each runs before anything is written, and gives lines for the receipt. It may raise to refuse
    # the write, or put the texts in `added` into the form in which they are stored.
    trials = (call_rule_trials.on_commands, call_rule_trials.on_paths, requiring.trial)
    return [line for trial in trials for line in trial(rules)]


def cleaned(kind: Kind, typed: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The texts of each key that has any. Refused if one cannot be stored as it is."""
    given = [key for key in _KEYS.values() if typed.get(key.name)]
    if given and kind.is_event:
        raise WrongCall("bad-argument", f"A {kind.name} takes no {given[0].flag}. Add a rule.")
    return {key.name: [_cleaned(key.flag, text) for text in typed[key.name]] for key in given}


def without_backticks(text: str) -> str:
    """Those that Markdown's habit puts around the whole of it."""
    return text[1:-1].strip() if text.count("`") == 2 and text[0] == text[-1] == "`" else text


def _cleaned(flag: str, typed: str) -> str:
    text = without_backticks(typed.strip())
    if not 0 < len(text) <= _LONGEST or len(text.splitlines()) > 1:
        raise WrongCall(
            "bad-rule",
            f"{flag} takes one line of 1 to {_LONGEST} characters. Repeat it to give several.",
        )
    if redact(text)[1]:
        raise Refused(
            "bad-rule",
            f"That {flag} holds a credential, and rules are stored in the note. Leave it out.",
        )
    return text


def warn_of_lifted(rules: ProposedRules, replaced: Sequence[Entry]) -> None:
    """Say which rules end because their note is superseded by one that lacks them."""
    for entry in (old for old in replaced if binds(old.written_status, old.status)):
        for name, key in _KEYS.items():
            if lifted := [text for text in entry.get_list(name) if text not in rules.texts(name)]:
                texts = some([f"`{one_line(text, 80)}`" for text in lifted])
                rules.writer.warnings.append(
                    f"Superseding {entry.key} lifts its {key.flag} {texts}. "
                    f"To keep that, give this note {key.flag}."
                )
