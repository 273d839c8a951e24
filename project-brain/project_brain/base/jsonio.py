"""JSON for hot paths: importing `json` loads `re`, which costs most of an interpreter start."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _ScannerSettings:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> Any:
    try:
        from _json import make_scanner

        trimmed = text.strip()
        value, end = make_scanner(_ScannerSettings)(trimmed, 0)  # type: ignore[arg-type]
        if end == len(trimmed):
            return value
    except (ImportError, StopIteration, ValueError, SystemError):
        pass  # The real parser words the error.
    import json

    return json.loads(text)


def dumps(value: object, indent: int | None = None) -> str:
    import json

    return json.dumps(value, ensure_ascii=False, indent=indent)


def to_bytes(value: object, indent: int | None = None) -> bytes:
    """One UTF-8 document and a newline. A lone surrogate becomes its JSON escape."""
    return dumps(value, indent).encode("utf-8", "backslashreplace") + b"\n"
