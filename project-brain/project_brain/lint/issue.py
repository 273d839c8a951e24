"""One finding of lint: where it is, what is wrong, and what to do about it."""

from __future__ import annotations

from typing import NamedTuple

ERROR, WARNING, INFO = SEVERITIES = ("error", "warning", "info")


class Issue(NamedTuple):
    """`path` starts from the brain. `repair` is what `--fix` needs, if the remedy is mechanical."""

    severity: str
    category: str
    path: str
    line: int
    problem: str
    remedy: str
    repair: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        return f"{self.problem} {self.remedy}"
