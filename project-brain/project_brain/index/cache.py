"""Answers that are slow to work out, kept in the cache for as long as their inputs hold."""

from __future__ import annotations

import os

from project_brain import __version__
from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from project_brain.notes.brain import Brain

    T = TypeVar("T")

# Short names and keys are not hashed: loading `hashlib` would be a tenth of a silent hook.
_SHORT = 200


def _key(inputs: object) -> str:
    """The inputs as one line, with the version: another release may work out another answer."""
    key = ascii((__version__, inputs))
    return key if len(key) <= _SHORT else digest_text(key)


def _file_name(name: str) -> str:
    is_plain = len(name) <= _SHORT and not name.strip("abcdefghijklmnopqrstuvwxyz ")
    return name if is_plain else digest_text(name)


def read(brain: Brain, name: str, inputs: object = "") -> Any:
    """What was stored under this name for the same inputs, or None."""
    try:
        text = files.read_bytes(
            os.path.join(brain.cache, state_paths.ANSWERS, _file_name(name))
        ).decode()
        key, _, answer = text.partition("\n")
        return jsonio.loads(answer) if key == _key(inputs) else None
    except (OSError, ValueError):
        return None


def store(brain: Brain, name: str, answer: object, inputs: object = "") -> None:
    if brain.repo and brain.repo.unchecked:
        return  # Git has failed in this call, so the answer may rest on that.
    data = _key(inputs).encode() + b"\n" + jsonio.to_bytes(answer)
    try:
        files.write_atomic(
            brain.cache_file(f"{state_paths.ANSWERS}/{_file_name(name)}"), data, durable=False
        )
    except (OSError, Refused):
        return  # A read-only checkout works it out each time.


def remembered(brain: Brain, name: str, inputs: object, work_out: Callable[[], T]) -> T:
    """The stored answer, or else that of `work_out`: plain JSON that depends on `inputs` alone."""
    answer: T | None = read(brain, name, inputs)
    if answer is None:
        answer = work_out()
        store(brain, name, answer, inputs)
    return answer
