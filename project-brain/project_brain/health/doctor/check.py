"""The outcome of one of doctor's probes."""

from __future__ import annotations

from typing import NamedTuple

OK, WARNING, ERROR = "ok", "warning", "error"


class Check(NamedTuple):
    """An error means that the brain cannot work. An `optional` part's remedy is the least urgent."""

    name: str
    status: str
    finding: str
    remedy: str = ""
    optional: bool = False

    @property
    def message(self) -> str:
        return f"{self.finding} {self.remedy}".strip()
