"""A small locked file that remembers subjects, each with a short value. It holds none of their text."""

from __future__ import annotations

from project_brain.base import files
from project_brain.base.deadline import OutOfTime
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text

# A subject that starts with this outlasts `forget`, and so compaction.
ONCE = "once "


class Marks:
    """Use it in a `with`, which locks it, since tools run in parallel. A failure stores nothing."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._values: dict[str, str] = {}
        self._lock = files.Lock(file + ".lock", timeout=3)
        self._new: list[str] = []

    def __enter__(self) -> Marks:
        try:
            self._lock.__enter__()
        except Refused:
            raise OutOfTime from None
        lines = (files.read_if_present(self._file) or b"").decode("ascii", "replace").split()
        self._values = dict(line.partition("=")[::2] for line in lines if "=" in line[1:])
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._new and failure is None:
            with open(self._file, "ab") as file:
                file.write("".join(self._new).encode())
        self._lock.__exit__()

    def get(self, subject: str) -> str:
        return self._values.get(_mark(subject), "")

    def __contains__(self, subject: str) -> bool:
        return bool(self.get(subject))

    def add(self, subject: str, value: str = "1") -> None:
        """An empty value forgets the subject."""
        self._set(_mark(subject), value)

    def count(self, name: str, more: int = 0) -> int:
        """Add to a counter, and return it. Its name is our own text, and so needs no hash."""
        mark = "!" * name.startswith(ONCE) + name.replace(" ", "-")
        total = int(self._values.get(mark) or 0) + more
        if more:
            self._set(mark, str(total))
        return total

    def forget(self) -> None:
        kept = (f"{mark}={value}\n" for mark, value in self._values.items() if mark[0] == "!")
        files.write_atomic(self._file, "".join(kept).encode("ascii", "replace"), durable=False)

    def _set(self, mark: str, value: str) -> None:
        self._values[mark] = value
        self._new.append(f"{mark}={value}\n")


def _mark(subject: str) -> str:
    return "!" * subject.startswith(ONCE) + digest_text(subject)
