"""Expected failures. Each names its cause and remedy; `cli`, `mcp` and `hooks` report them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class BrainError(Exception):
    exit_code = 1

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Refused(BrainError):
    """The call made sense, but carrying it out would do harm."""


class WrongCall(BrainError):
    """The call is malformed."""

    exit_code = 2


class Missing(BrainError):
    """Something that the call needs is not there."""

    exit_code = 2


def nearest(word: str, known: Iterable[str]) -> list[str]:
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    return [spellings[name] for name in get_close_matches(word.casefold(), spellings)]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error message, or nothing."""
    close = nearest(word, known)
    return f" Did you mean: {', '.join(close)}?" if close else ""


def not_one_of(what: str, value: str, valid: Iterable[str]) -> WrongCall:
    return WrongCall("invalid-value", f"Unknown {what} {value!r}. Use one of: {', '.join(valid)}.")
