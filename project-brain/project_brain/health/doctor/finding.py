"""The outcome of one of doctor's probes."""

from __future__ import annotations

from typing import NamedTuple

ERROR = "error"  # The brain cannot work.
WARNING = "warning"
MINOR = "minor"  # A warning that can wait.
MISSING = "missing"  # An optional part that was never set up, as opposed to one that is broken.
OK = "ok"


class Finding(NamedTuple):
    """`message` says what was found, and then any remedy."""

    level: str
    message: str
