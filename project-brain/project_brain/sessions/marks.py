"""A small locked file that remembers subjects, each with a short value. It holds none of their text."""

from __future__ import annotations

from project_brain.base import files
from project_brain.base.deadline import OutOfTime
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Self = TypeVar("Self", bound="Marks")


class Marks:
    """Use it in a `with`, which locks it, since tools run in parallel. A failure stores nothing."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.values: dict[str, str] = {}
        self._lock = files.Lock(file + ".lock", timeout=3)
        self._new: list[str] = []

    def __enter__(self: Self) -> Self:
        try:
            self._lock.__enter__()
        except Refused:
            raise OutOfTime from None
        lines = (files.read_if_present(self.file) or b"").decode("ascii", "replace").split()
        self.values = dict(line.partition("=")[::2] for line in lines if "=" in line[1:])
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._new and failure is None:
            with open(self.file, "ab") as file:
                file.write("".join(self._new).encode())
        self._lock.__exit__()

    def mark_of(self, subject: str) -> str:
        return digest_text(subject)

    def get(self, subject: str) -> str:
        return self.values.get(self.mark_of(subject), "")

    def __contains__(self, subject: str) -> bool:
        return bool(self.get(subject))

    def add(self, subject: str, value: str = "1") -> None:
        """An empty value forgets the subject."""
        self.put(self.mark_of(subject), value)

    def put(self, mark: str, value: str) -> None:
        self.values[mark] = value
        self._new.append(f"{mark}={value}\n")
