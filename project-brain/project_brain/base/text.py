"""Bytes to text and back, however the file was saved, and small text helpers."""

from __future__ import annotations

from project_brain.base.errors import Refused

BOM = "\ufeff"
_CONTROLS = dict.fromkeys(
    [*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


def digest(data: bytes) -> str:
    import hashlib

    return hashlib.blake2b(data, digest_size=8).hexdigest()


def digest_text(text: str) -> str:
    return digest(text.encode("utf-8", "surrogatepass"))


def decode_exact(data: bytes) -> tuple[str, str]:
    """The text, with any BOM and its line endings kept, and the codec that it was in.

    The one reader of files in older encodings: stored pins depend on its answers.
    """
    if data[:1] in (b"\xff", b"\xfe", b"\0"):
        for codec in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
            if data.startswith(BOM.encode(codec)):
                return data.decode(codec, "replace"), codec
    sample = data[:200]
    even, odd = (sample[::2].count(0), sample[1::2].count(0)) if 0 in sample else (0, 0)
    if max(even, odd) > len(sample) // 4 and not min(even, odd) and len(data) % 2 == 0:
        codec = "utf-16-le" if odd else "utf-16-be"
        return data.decode(codec, "replace"), codec
    try:
        return data.decode("utf-8"), "utf-8"
    except UnicodeDecodeError:
        # Byte by byte, so that one stray Windows-1252 byte does not garble the UTF-8 around it.
        legacy = {
            0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte)
            for byte in range(128, 256)
        }
        return data.decode("utf-8", "surrogateescape").translate(legacy), "cp1252"


def encoding_warnings(name: str, data: bytes) -> list[str]:
    """What to say of a file that is taken in, unless it is UTF-8."""
    codec = decode_exact(data)[1]
    guess = "Windows-1252" if codec == "cp1252" else codec[:6].upper()
    warning = (
        f"{name} is not UTF-8, and was read as {guess}. "
        "If its letters come out wrong, save it as UTF-8."
    )
    return [] if codec == "utf-8" else [warning]


def decode(data: bytes) -> str:
    """The text as a clean file would give it: no BOM, and `\\n` line endings."""
    return unix_newlines(decode_exact(data)[0].removeprefix(BOM))


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def newline_of(text: str) -> str:
    first = text.find("\n")
    if first < 0:
        return "\r" if "\r" in text else "\n"
    return "\r\n" if text[first - 1 : first] == "\r" else "\n"


def encode(text: str, codec: str = "utf-8") -> bytes:
    try:
        return text.encode(codec)
    except UnicodeEncodeError as error:
        character = ascii(text[error.start])
        remedy = "Remove it" if codec.startswith("utf") else "Save the file as UTF-8"
        raise Refused(
            "bad-text",
            f"The character {character} cannot be stored in {codec}. {remedy} and retry.",
        ) from None


def fold(name: str) -> str:
    """The form in which names are compared, so that every file system agrees."""
    if name.isascii():
        return name.lower()
    from unicodedata import normalize

    return normalize("NFC", normalize("NFC", name).casefold())


def printable(text: str) -> str:
    """Without the control characters that could drive a terminal or reorder what is shown."""
    return text if text.replace("\n", "").isprintable() else text.translate(_CONTROLS)


def one_line(text: str, limit: int = 0) -> str:
    line = text.strip()
    if "  " in line or not line.isprintable():
        line = " ".join(line.split())
        if not line.isprintable():
            line = " ".join(printable(line).split())
    if not limit or len(line) <= limit:
        return line
    cut = line.rfind(" ", limit * 2 // 3, limit)
    return line[: cut if cut > 0 else limit - 1].rstrip(" ,;:") + "…"


def both_ends(text: str, limit: int) -> str:
    """One line without its middle, since a request is often typed below what was pasted."""
    line = one_line(text)
    end = line[-limit // 3 :].partition(" ")[2] if line[limit:] else ""
    return f"{one_line(line, limit - len(end) - 1)} {end}" if end else one_line(line, limit)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def some(items: list[str], most: int = 3) -> str:
    """The first few, and a count of the rest."""
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if items[most:] else "")
