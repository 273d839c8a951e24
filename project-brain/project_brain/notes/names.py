"""Ids, and file names that exist on every system and link in Obsidian."""

from __future__ import annotations

import os
from unicodedata import category, normalize

ID_LENGTH = 12
_ID_LETTERS = "abcdefghjkmnpqrstvwxyz"
_ID_ALPHABET = _ID_LETTERS + "0123456789"
_FORBIDDEN = '\\/:*?"<>|'
_UNLINKABLE = "#^[]%"
_DEVICES = {"con", "prn", "aux", "nul", *(f"{d}{n}" for d in ("com", "lpt") for n in range(1, 10))}


def new_id() -> str:
    return _spelt(os.urandom(ID_LENGTH))


def id_from(text: str) -> str:
    """The same id for the same text."""
    from hashlib import blake2b

    return _spelt(blake2b(text.encode(), digest_size=ID_LENGTH).digest())


def _spelt(data: bytes) -> str:
    """Starts with a letter, so that no YAML reader takes it for a number."""
    return _ID_LETTERS[data[0] % 22] + "".join(_ID_ALPHABET[byte % 32] for byte in data[1:])


def _cap(name: str, size: int, separator: str) -> str:
    capped = name.encode()[:size].decode("utf-8", "ignore")
    if capped != name and name[len(capped)] != separator and separator in capped[size // 2 :]:
        capped = capped.rpartition(separator)[0]
    return capped


def slug(title: str) -> str:
    text = normalize("NFC", title).lower().replace("'", "").replace("\u2019", "")
    words = "".join(c if category(c)[0] in "LNM" else " " for c in text).split()
    return _cap("-".join(words), 48, "-").strip("-") or "note"


def record_name(created: str, title: str, record_id: str) -> str:
    return f"{created[:10]}-{slug(title)}-{record_id}.md"


def id_in(path: str) -> str:
    """The id that ends the name of a record that we wrote."""
    return path.removesuffix(".md")[-ID_LENGTH:]


def page_stem(title: str) -> str:
    """The title itself where it can be, so that `[[Title]]` links to the page."""
    banned = _FORBIDDEN + _UNLINKABLE
    kept = "".join(
        " " if c in banned or category(c)[0] == "C" else c for c in normalize("NFC", title)
    )
    stem = _cap(" ".join(kept.split()), 100, " ").strip(". ") or "untitled"
    return "_" + stem if stem.partition(".")[0].strip().lower() in _DEVICES else stem


def portability_problem(path: str) -> str | None:
    """Why a path could not be checked out on some system, if it could not."""
    for part in path.split("/"):
        for character in part:
            if character in _FORBIDDEN or category(character) in ("Cc", "Cs"):
                return f"{part!r} holds {character!r}, which Windows forbids"
        if not part or part[-1] in ". ":
            return f"{part!r} is empty or ends in a dot or space, which Windows forbids"
        if part.partition(".")[0].strip().lower() in _DEVICES:
            return f"{part!r} is a device name on Windows"
        if len(part.encode()) > 255:
            return f"{part[:20]!r}… is longer than 255 bytes"
    return None
