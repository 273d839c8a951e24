"""Match the words of a rule, such as `git push --force`, against the commands of a line."""

from __future__ import annotations

from project_brain.shell import parser, runners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def split(typed: str) -> list[str]:
    """A rule's words, less their quotes. Empty unless they are those of one simple command."""
    found = parser.parse(typed, "")
    is_simple = len(found) == 1 and not (found[0].outputs or found[0].source or found[0].is_piped)
    return found[0].words if is_simple else []


def applies(
    command: runners.ShellCommand, words: Sequence[str], unless: Sequence[Sequence[str]]
) -> bool:
    return matches(command, words) and not any(has_words(command, spared) for spared in unless)


def matches(command: runners.ShellCommand, words: Sequence[str]) -> bool:
    """The first word is the program or a runner, and the rest follow in order as whole arguments.

    Assignments before the first word must be among the command's.
    """
    at = next((at for at, word in enumerate(words) if not parser.is_assignment(word)), len(words))
    if at == len(words) or not has_words(command, words[:at]):
        return False
    program = runners.program_name(words[at])
    for run in command.runs:
        arguments = iter(run[1:])
        if fits(run[0], program) and all(
            any(fits(argument, word) for argument in arguments) for word in words[at + 1 :]
        ):
            return True
    return False


def has_words(command: runners.ShellCommand, words: Sequence[str]) -> bool:
    """Whether each of the words stands anywhere in the command, its runners included."""
    return all(any(fits(typed, word) for typed in command.typed) for word in words)


def fits(text: str, word: str) -> bool:
    """`*` stands for any characters. No regular expression is made from a tracked file's text."""
    first, *pieces = word.split("*")
    if not pieces or not text.startswith(first):
        return text == word
    at, last = len(first), pieces.pop()
    for piece in pieces:
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return text.endswith(last) and len(text) - len(last) >= at
