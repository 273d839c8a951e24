"""JSON as we write it. `json` is imported on use: it loads `re`, which costs most of a start."""

from __future__ import annotations

from project_brain.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def loads(text: str) -> Any:
    import json

    return json.loads(text)


def dumps(value: object, indent: int | None = None) -> str:
    import json

    return json.dumps(value, ensure_ascii=False, indent=indent)


def to_bytes(value: object, indent: int | None = None) -> bytes:
    """One UTF-8 document and a newline. A lone surrogate becomes its JSON escape."""
    return dumps(value, indent).encode("utf-8", "backslashreplace") + b"\n"


def read_file(path: str) -> Any:
    """One of our own state files, or None if it is not there. A damaged one raises ValueError."""
    import json

    data = files.read_if_present(path)
    return None if data is None else json.loads(data)


def write_file(path: str, value: object, durable: bool = True) -> None:
    files.write_atomic(path, to_bytes(value), durable=durable)


# For JSON that another program wrote: each gives an empty value in place of one of another type.


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def number(value: object) -> float:
    return value if isinstance(value, (int, float)) and 0 < value < 1e15 else 0
