"""Small hashes that help to find code again. They choose where to look, and never make it fresh."""

from __future__ import annotations

from collections.abc import Iterable
from zlib import crc32

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_KEY_WORDS = 3
_RENAME_LIKENESS = 0.5
_SAME_NAME_BONUS = 0.25
SURELY_RENAMED = _RENAME_LIKENESS + _SAME_NAME_BONUS
_SKETCH_FACTORS = [crc32(bytes([slot])) | 1 for slot in range(16)]


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


def mark(text: str) -> str:
    return f"{checksum(text) & 0xFFFF:04x}"


def marks_in(stamp: str) -> list[str]:
    return [stamp[at : at + 4] for at in range(0, len(stamp), 4)]


def words_in(text: str) -> set[bytes]:
    return words_in_bytes(text.encode("utf-8", "replace"))


def words_in_bytes(data: bytes) -> set[bytes]:
    return set(data.translate(_ONLY_WORDS).split())


def key_words(words: Iterable[bytes], in_file: set[int]) -> str:
    """Marks of the longest words: a file that lacks one cannot hold this code."""
    findable = (word for word in words if crc32(word) & 0xFFFF in in_file)
    longest = sorted(findable, key=lambda word: (-len(word), word))[:_KEY_WORDS]
    return "".join(mark(word.decode()) for word in longest)


def word_marks(text: str) -> set[int]:
    return {code & 0xFFFF for code in map(crc32, words_in(text))}


def words_marked(marks: set[int], text: str) -> list[str]:
    """The words of the text that have these marks. A mark that several share gives none."""
    marked: dict[int, list[bytes]] = {number: [] for number in marks}
    for word in words_in(text):
        marked.get(crc32(word) & 0xFFFF, []).append(word)
    return [words[0].decode() for words in marked.values() if len(words) == 1]


def numbers_in(stamp: str) -> set[int]:
    """The marks of a stamp as numbers. A malformed one gives none, and so rules nothing out."""
    return set() if stamp.strip("0123456789abcdef") else {int(m, 16) for m in marks_in(stamp)}


def sketch(text: str) -> str:
    """A MinHash of a file's lines: the share of digits that two have in common is their likeness."""
    squeezed = text.replace(" ", "").replace("\t", "").replace("'", '"')
    codes = {checksum(line) for line in squeezed.split("\n") if len(line) > 2} or {0}
    least = (min([code * factor & 0xFFFFFFFF for code in codes]) for factor in _SKETCH_FACTORS)
    return "".join(f"{value % 251 % 16:x}" for value in least)


def rename_score(old_path: str, old_sketch: str, path: str, sketch: str) -> float:
    """How well a file passes for an old one under a new name. 0 if it is too unlike it."""
    score = sum(a == b for a, b in zip(old_sketch, sketch)) / len(_SKETCH_FACTORS)
    score += _SAME_NAME_BONUS * (old_path.rpartition("/")[2] == path.rpartition("/")[2])
    return score if score >= _RENAME_LIKENESS else 0
