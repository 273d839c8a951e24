"""Find and redact credentials, and the values that may be one."""

from __future__ import annotations

import re
from functools import lru_cache

from project_brain.base import secret_formats
from project_brain.base.errors import Refused
from project_brain.base.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    Span = tuple[int, int, str]

# Written after a value, on its line, this keeps it. So do the marks of two common scanners.
INSIST = "not-a-secret"
HOW_TO_INSIST = f"write {INSIST} after it on its line, in a comment if you like"
_INSISTING = rf"(?i)[^\n]{{0,300}}?(?:{INSIST}|gitleaks:allow|pragma: allowlist secret)"
_STAND_IN = r"(?i)x{8,}|0{12,}|your[-_]|[-_]here\b"
_AROUND = 20_000  # Characters: more than the longest private key.
_SHORTEST = 10
_IN_TIMES = "0123456789-:TZ"
_LINES_NAMED = 5
_NO_DEFAULT = (
    r"(?i)pass(?:w(?:or)?d)?|secret|token|none|null|true|false|unset|empty|required|[$<{\[%(].*"
)


def examine(text: str, doubts_stand_ins: bool = False) -> tuple[list[Span], list[Span]]:
    """The start, end and kind of each credential, and of each value that may be one, in order.

    A stand-in is a vendor's prefix with the rest blanked out, such as `ghp_xxxxxxxx…`.
    """
    if len(text) < _SHORTEST:
        return [], []
    from project_brain.base import secret_places

    lowered = text.replace("İ", "I").lower()  # The one letter that would grow, and shift the rest.
    certain: list[Span] = []
    doubtful: list[Span] = []
    for span in secret_formats.find(text, lowered):
        value = text[span[0] : span[1]]
        is_key_block = span[2] == "private-key"
        if not is_key_block and "example" in value.lower():
            continue
        if is_key_block or not re.search(_STAND_IN, value):
            certain.append(span)
        elif doubts_stand_ins or re.search(r"[A-Za-z0-9]{16}", re.sub(_STAND_IN, " ", value)):
            doubtful.append(span)
    for start, end, kind, verdict in secret_places.find(text, lowered):
        (certain if verdict == "secret" else doubtful).append((start, end, kind))
    if not (certain or doubtful):
        return [], []
    if any(word in lowered for word in (INSIST, "gitleaks:allow", "allowlist secret")):
        insisting = re.compile(_INSISTING)
        certain = [span for span in certain if not insisting.match(text, span[1])]
        doubtful = [span for span in doubtful if not insisting.match(text, span[1])]
    certain = _merged(certain)
    return certain, _apart_from(certain, _merged(doubtful))


@lru_cache(maxsize=1024)
def _label(name: str) -> str:
    """What to read before a field's value, if its name is a credential's."""
    from project_brain.base import secret_names

    return f"{name}: " if secret_names.what_it_names(name) in ("password", "secret") else ""


def _merged(spans: list[Span]) -> list[Span]:
    """Of two that start together, the one that was found first gives the kind."""
    merged: list[Span] = []
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, kind))
    return merged


def _apart_from(others: list[Span], spans: list[Span]) -> list[Span]:
    kept, at = [], 0
    for span in spans:
        while at < len(others) and others[at][1] <= span[0]:
            at += 1
        if at == len(others) or others[at][0] >= span[1]:
            kept.append(span)
    return kept


def find(text: str) -> list[Span]:
    """The start, end and kind of each value that is or may be a credential, in order."""
    certain, doubtful = examine(text)
    return sorted(certain + doubtful)


def any_in(fields: Iterable[tuple[str, object]]) -> bool:
    """Whether `redacted` may change one of these names' values. One search beats a thousand."""
    texts = {text for text in _labelled(fields) if len(text) >= _SHORTEST and text.strip(_IN_TIMES)}
    return bool(find("\n\n".join(sorted(texts))))


def _labelled(fields: Iterable[tuple[str, object]]) -> Iterator[str]:
    for name, value in fields:
        if isinstance(value, str):
            yield _label(name) + value
        elif isinstance(value, list):
            yield from _labelled((name, item) for item in value)
        elif isinstance(value, dict):
            yield from _labelled(value.items())


def marker(kind: str) -> str:
    return f"[REDACTED:{kind}]"


class Redactor:
    """Redacts text or JSON, and gathers the kinds that it removed.

    With `refuses_doubts`, a value that only may be a credential raises, so that its writer decides.
    """

    def __init__(self, refuses_doubts: bool = False) -> None:
        self.kinds: list[str] = []
        self._refuses_doubts = refuses_doubts
        self._harmless: set[str] = set()  # In JSON, most strings come many times.

    def clean(self, value: Any, name: str = "") -> Any:
        """`name` is the field that holds the value, since `password` may be all that tells."""
        if isinstance(value, str):
            return self._text(value, _label(name) if name else "")
        if isinstance(value, (list, tuple)):
            return [self.clean(item, name) for item in value]
        if isinstance(value, dict):
            return {key: self.clean(item, str(key)) for key, item in value.items()}
        return value

    def _text(self, text: str, label: str) -> str:
        text = label + text
        certain, doubtful = ([], []) if text in self._harmless else examine(text)
        spans = sorted(certain + doubtful)
        if not spans:
            self._harmless.add(text)
        if doubtful and self._refuses_doubts:
            raise _refusal(text, spans, doubtful)
        self.kinds += [kind for _, end, kind in spans if end > len(label)]
        return _replaced(text, spans, len(label), len(text), marker)


def _replaced(
    text: str, spans: list[Span], start: int, end: int, by_kind: Callable[[str], str]
) -> str:
    """`text[start:end]`, with what lies in the spans replaced."""
    pieces = []
    for first, last, kind in spans:
        if last > start and first < end:
            pieces += [text[start:first], by_kind(kind)]
            start = last
    return "".join(pieces) + text[start:end]


def _refusal(text: str, spans: list[Span], doubtful: list[Span]) -> Refused:
    """It shows no value, since a reply ends up in a transcript."""
    places = {}
    for start, end, _ in doubtful[:_LINES_NAMED]:
        first, last = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
        shown = _replaced(text, spans, max(first, start - 60), min(last, end + 20), lambda _: "…")
        places[text.count("\n", 0, start) + 1] = one_line(shown)
    lines = "; ".join(f"line {number} (`{shown}`)" for number, shown in places.items())
    more = ", and in more lines" if doubtful[_LINES_NAMED:] else ""
    return Refused(
        "credential",
        f"Nothing was written: there may be a credential in {lines}{more}, and notes get shared. "
        f"Send the text again without the value. If it is no secret, {HOW_TO_INSIST}.",
    )


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each credential replaced by a marker, and the kinds that were."""
    redactor = Redactor()
    return redactor.clean(text), redactor.kinds


def redacted(value: Any) -> Any:
    """Text or JSON, fit to be passed around."""
    return Redactor().clean(value)


def redact_within(text: str, start: int, end: int) -> str:
    """`text[start:end]` redacted line for line, as judged by the text around it.

    A line from the middle of a key, or the `value:` under a password's name, shows nothing alone.
    """
    offset = max(0, start - _AROUND)
    around = text[offset : end + _AROUND]
    by_line = [
        (first + line.start(), first + line.end(), kind)
        for first, last, kind in find(around)
        for line in re.finditer(r"\S.*", around[first:last])
    ]
    return _replaced(around, by_line, start - offset, end - offset, marker)


def is_secret_setting(name: str, value: str) -> bool:
    """Whether this is a credential's default, in which even a plain word is the real thing."""
    from project_brain.base import secret_names, secret_values

    sort = secret_names.what_it_names(name)
    if sort not in ("password", "secret") or len(value) < 4 or re.match(_INSISTING, value):
        return False
    if secret_values.is_placeholder(value) or secret_values.is_code_or_place(value):
        return False
    if re.fullmatch(_NO_DEFAULT, value) or (value.isdigit() and sort != "password"):
        return False
    is_named_last = secret_names.ends_in_credential(name)
    return is_named_last or secret_values.judge(value, "literal", is_password=False) == "secret"
