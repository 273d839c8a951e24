"""The shell commands that agents have lately run in this project, and what a rule makes of them."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress

from project_brain.base import files
from project_brain.base.secrets import redact
from project_brain.base.text import one_line, plural
from project_brain.recall import rule_compiler
from project_brain.sessions.transcripts import location, originals
from project_brain.shell import word_patterns
from project_brain.shell.line import ShellLine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

_MOST_COMMANDS, _MOST_BYTES = 1000, 40_000_000
_EXAMPLES = 3


def latest_transcripts(brain: Brain, most_bytes: int) -> Iterator[originals.TranscriptFile]:
    """The clients' own transcripts, the latest conversation first, until they come to this size."""
    sources = originals.find(location.Checkouts(brain))
    for source in sorted(sources, key=lambda source: -files.modified(source.path)):
        if most_bytes <= 0:
            return
        with suppress(OSError):
            most_bytes -= os.path.getsize(source.path)
            yield source


def recent(brain: Brain) -> list[str]:
    """They are data, and are never run."""
    found: dict[object, str] = {}  # A forked conversation repeats the calls of its origin.
    for source in latest_transcripts(brain, _MOST_BYTES):
        with suppress(OSError):  # `sync` names the ones that cannot be read.
            calls = (e for e in originals.TranscriptReader(source, {}) if "command" in e)
            found.update({(e["key"], e["time"], e["command"]): e["command"] for e in calls})
        if len(found) >= _MOST_COMMANDS:
            break
    return list(found.values())


def trial(brain: Brain, entry: Entry) -> list[str]:
    """For each of a note's rules on commands, how many recent ones it matches, with examples."""
    commands = [ShellLine(line, brain.root).commands for line in recent(brain)]
    unless, lines = rule_compiler.sparing_words(entry.get_list("unless")), []
    for key, verb in (("forbid_command", "stopped"), ("before", "come before")):
        for text in entry.get_list(key):
            words, matched = word_patterns.split(text), Counter[str]()
            for line in commands:
                applying = (each for each in line if word_patterns.applies(each, words, unless))
                matched.update([" ".join(each.typed) for each in applying][:1])
            examples = (
                redact(each.replace("\0", ""))[0] for each, _ in matched.most_common(_EXAMPLES)
            )
            lines.append(
                f"`{text}` would have {verb} {sum(matched.values()):,} of "
                f"{plural(len(commands), 'recent command')} here" + (":" if matched else ".")
            )
            lines += [f"  {one_line(example, 100)}" for example in examples]
    if lines and not commands:
        return ["No recent commands here to try it on. `recall --command TEXT` tries one."]
    return lines
