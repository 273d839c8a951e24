"""One finding of lint: where it is, what is wrong, and what to do about it."""

from __future__ import annotations

ERROR, WARNING, INFO = SEVERITIES = ("error", "warning", "info")


class Issue:
    """`path` starts from the brain. `repair` is what `--fix` needs, if the remedy is mechanical."""

    __slots__ = ("category", "line", "path", "problem", "remedy", "repair", "severity")

    def __init__(
        self,
        severity: str,
        category: str,
        path: str,
        line: int,
        problem: str,
        remedy: str,
        repair: tuple[str, ...] = (),
    ) -> None:
        self.severity = severity
        self.category = category
        self.path = path
        self.line = line
        self.problem = problem
        self.remedy = remedy
        self.repair = repair

    @property
    def message(self) -> str:
        return f"{self.problem} {self.remedy}"
