"""GitHub Actions annotations, for `--format github`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain


def _message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _message(text).replace(":", "%3A").replace(",", "%2C")


def annotation(brain: Brain, level: str, path: str, line: int, title: str, message: str) -> str:
    """`level` is error, warning or notice; `path` is from the project root."""
    from project_brain.base.secrets import redacted

    title, message = redacted([title, message])  # Once escaped, a credential is no longer known.
    file = (brain.repo.prefix if brain.repo else "") + path
    return f"::{level} file={_property(file)},line={line},title={_property(title)}::{_message(message)}"
