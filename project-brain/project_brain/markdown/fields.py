"""Read a frontmatter value as the shape that we need, whatever shape it was typed in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")


def plain_key(typed: str) -> str:
    """A key as we spell it: `Forbid-Command` is `forbid_command`."""
    return typed.lower().replace("-", "_")


def by_name(fields: dict[str, T]) -> dict[str, T]:
    """The fields, also under plain keys: `Status:` counts as `status:` where that is absent."""
    keys = "".join(fields)
    if keys == plain_key(keys):
        return fields
    return {**{plain_key(key): value for key, value in fields.items()}, **fields}


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        return as_text(value[0]) if value else ""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None or isinstance(value, dict) else str(value).strip()


def as_list(value: object) -> list[str]:
    if value is None:
        return []
    if not isinstance(value, list):
        value = [as_text(value)]
    texts = [item.strip() if isinstance(item, str) else as_text(_as_typed(item)) for item in value]
    return list(filter(None, texts))


def _as_typed(item: object) -> object:
    """An item such as `- type: ignore`, which YAML takes for a map, as the text that was meant."""
    if isinstance(item, dict) and len(item) == 1:
        ((key, value),) = item.items()
        if isinstance(value, (str, int, float)):
            return f"{key}: {as_text(value)}"
    return item


def as_words(value: object) -> list[str]:
    """The words of a list of tags or areas, where `a, b`, `a b` and `#a` are all in use."""
    words = " ".join(as_list(value)).replace(",", " ").split()
    return list(dict.fromkeys(bare for word in words if (bare := word.strip("#\"'[]"))))
