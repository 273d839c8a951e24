"""Strict on write: check and shape the fields that a caller sets on a note."""

from __future__ import annotations

import os

from project_brain.base import jsonio, secrets
from project_brain.base.errors import Refused, WrongCall, not_one_of
from project_brain.index import filters, lookup
from project_brain.markdown.fields import as_text, as_words, plain_key
from project_brain.markdown.frontmatter import TEXT_KEYS
from project_brain.notes.header_keys import KEYS, RULE_NAMES
from project_brain.notes.kinds import DECISION_KINDS, HUB_LIMIT, KINDS, Field, Kind
from project_brain.writing import source_pins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from project_brain.writing.note_writer import Writer

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def kind_named(name: str, personal: bool = False) -> Kind:
    valid = [kind.name for kind in KINDS.values() if personal or not kind.is_personal]
    if name.lower() in KINDS and name.lower() not in valid:
        raise WrongCall(
            "invalid-value", f"The kind {name!r} is for the personal vault. Add --in personal."
        )
    if name.lower() not in valid:
        raise not_one_of("kind", name, valid)
    return KINDS[name.lower()]


def status_for(kind: Kind, status: str) -> str:
    spelling = status.strip().lower().replace(" ", "-").replace("_", "-")
    if spelling not in kind.statuses:
        raise not_one_of(f"{kind.name} status", status, kind.statuses)
    return spelling


def shaped(writer: Writer, kind: Kind, given: Mapping[str, object]) -> dict[str, object]:
    """The fields as they will be stored, or an error that lists the valid values."""
    rules = {name: field for field in kind.fields for name in (field.key, *field.also)}
    fields: dict[str, object] = {}
    for key, value in given.items():
        ours = KEYS.get(plain_key(key))
        if ours and ours.name in RULE_NAMES and (value is None or writer.brain.is_personal):
            key = ours.name  # Unsetting it lifts the rules, and the vault has none.
        elif ours and ours.reserved:
            raise WrongCall("reserved-field", f"{key!r} cannot be set: {ours.reserved}.")
        if not key.strip() or len(key) > 100 or not key.isprintable():
            raise WrongCall("bad-field", f"{key!r} is not a field name. Write KEY=VALUE.")
        if value is None:
            fields[key] = None
        elif key in rules:
            fields[rules[key].key] = _by_rule(writer, rules[key], value)
        else:
            fields[key] = _by_key(writer, kind, key, value)
    return fields


def check_spelling(kind: Kind, keys: Iterable[str]) -> None:
    """Refuse a key one letter from a real field, which would stay at its default unnoticed."""
    known = ["status", "tags", "sources", *(field.key for field in kind.fields)]
    # `source` is a key in its own right, in Obsidian's clippings and in the personal vault.
    for key in sorted({*keys} - {*known, "source"}):
        if meant := next((name for name in known if _is_slip(key.lower(), name)), None):
            raise WrongCall("bad-field", f"A {kind.name} has no {key!r}. Did you mean: {meant}?")


def check_changes(kind: Kind, changes: dict[str, object], present: dict[str, object]) -> None:
    """Refuse an edit that misspells a new key or removes a required one. None removes a key."""
    check_spelling(kind, (key for key in changes.keys() - present if changes[key] is not None))
    for field in kind.fields:
        if field.required and changes.get(field.key, "") is None:
            raise WrongCall(
                "missing-field", f"Every {kind.name} needs {field.key}. Set it to another note."
            )


def _is_slip(typed: str, name: str) -> bool:
    """Whether they differ by at most one letter, or by two that changed places."""
    same = len(os.path.commonprefix([typed, name]))
    a, b = typed[same:], name[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1:2] + b[:1] + b[2:]


def completed(kind: Kind, fields: dict[str, object]) -> dict[str, object]:
    """The fields with the kind's defaults. Refused if a required one is missing."""
    for field in kind.fields:
        if field.required and not fields.get(field.key):
            what = "a note" if field.names == "*" else f"a {field.names}"
            raise WrongCall(
                "missing-field",
                f"Every {kind.name} needs {field.key}: the id, path or title of {what}. "
                f"Add --set {field.key}=NOTE; `project-brain list` shows them.",
            )
    # Few remember that a bug has a severity and a task a priority, so either word sets it.
    level = as_text(fields.get("severity") or fields.get("priority")).lower()
    defaults = {f.key: level if level in f.choices else f.default for f in kind.fields}
    return {**defaults, **fields}


def hide_secret_default(writer: Writer, variable: str, fields: dict[str, object]) -> None:
    if secrets.is_secret_setting(variable, as_text(fields.get("default"))):
        fields["default"] = secrets.marker("secret")
        writer.redacted.append("secret")


def check_hub_size(body: str) -> None:
    if len(body) > HUB_LIMIT:
        raise Refused(
            "hub-too-long",
            f"A hub holds up to {HUB_LIMIT:,} characters, and this one would have {len(body):,}. "
            "Move detail to pages and link to them.",
        )


def _by_rule(writer: Writer, field: Field, value: object) -> object:
    text = as_text(value)
    if field.choices:
        if text.lower() not in field.choices:
            raise not_one_of(field.key, text, field.choices)
        return text.lower()
    if isinstance(field.default, bool):
        if text.lower() not in _TRUTH:
            raise not_one_of(f"value of {field.key}", text, ("true", "false"))
        return _TRUTH[text.lower()]
    if field.names:
        entry = lookup.current(writer.catalog, text)
        can_be_broken = entry.kind in DECISION_KINDS or any(map(entry.get_list, RULE_NAMES))
        is_rule = field.key == "violates" and can_be_broken
        if field.names not in ("*", entry.kind) and not is_rule:
            instead = " If no decision is broken, use `add bug`." if field.key == "violates" else ""
            raise WrongCall(
                "wrong-kind",
                f"{field.key} must name a {field.names}, and {text!r} is a {entry.kind}. "
                f"`project-brain list --type {field.names}` shows them.{instead}",
            )
        return entry.key
    return text


def _by_key(writer: Writer, kind: Kind, key: str, value: object) -> object:
    if key == "status":
        return status_for(kind, as_text(value))
    if key == "type":
        return kind_named(as_text(value), kind.is_personal or writer.brain.is_personal).name
    if key == "created":
        return filters.moment(as_text(value))
    if key == "passage":
        return [source_pins.stamped(writer.brain, typed) for typed in as_items(value)]
    shape = KEYS[key].shape if key in KEYS else "text"
    if shape == "words":
        return as_words(value)
    if shape == "items":
        return as_items(value)
    if not isinstance(value, str):
        return as_text(value) if key in TEXT_KEYS else value
    if key not in TEXT_KEYS:
        if value in ("true", "false"):
            return value == "true"
        if value.isdecimal() and len(value) < 16 and str(int(value)) == value:
            return int(value)
    return value


def as_items(value: object) -> list[str]:
    """A list that arrived as itself, as JSON in a string, or as text with commas."""
    if isinstance(value, str):
        text = value.strip()
        if text.startswith('["'):
            try:
                return as_items(jsonio.loads(text))
            except ValueError:
                pass  # Not JSON after all, so read it as typed.
        if text.startswith("[") and text.endswith("]") and not text.startswith("[["):
            text = text[1:-1]
        return [item.strip() for item in text.split(",") if item.strip()]
    return [as_text(item) for item in (value if isinstance(value, list) else [value])]
