"""Text to search terms, by one rule for notes and queries.

A word gives its `parts`, in order, and its `wholes`: `verifySignature` and `verify_signature` both
have the parts `verifi` and `signatur` and the whole `verifysignatur`. In a script that is written
without spaces, each character is a part and each adjacent pair a whole.
"""

from __future__ import annotations

from functools import lru_cache

from project_brain.search.english import usual_form
from project_brain.search.stemmer import stem

LINE_BREAK = b"\x01"
_INSIDE_WORDS = b"_'+#"
_SEPARATORS = bytes(
    byte if byte > 127 or byte == 10 or bytes([byte]).isalnum() or byte in _INSIDE_WORDS else 32
    for byte in range(256)
)
# A name's shape has A for a capital, 0 for a digit, _ for itself and a for anything else.
_SHAPES = b"a" * 48 + b"0" * 10 + b"a" * 7 + b"A" * 26 + b"aaaa_" + b"a" * 160
_JOINTS = [
    (joint.replace(b" ", b""), joint) for joint in (b"a A", b"A Aa", b"a 0", b"A 0", b"0 a", b"0 A")
]
_SYMBOL_NAMES = frozenset(("c++", "g++", "c#", "f#"))
_CLITICS = ("'s", "'re", "'ve", "'ll", "'d", "'m", "'S")
_LONGEST_TERM = 64
# With more runs of digits than this, a word is a hash, whose pieces mean nothing.
_MOST_NUMBERS = 2
# Nor do those of a note's id, which is this long and has none of i, l, o and u.
_ID_LENGTH, _ID_ALPHABET = 12, "abcdefghjkmnpqrstvwxyz0123456789"
_UNSPACED = (
    ("\u0e00", "\u0eff"), ("\u1000", "\u109f"), ("\u1780", "\u17ff"), ("\u3005", "\u31ff"),
    ("\u3400", "\u9fff"), ("\uac00", "\ud7a3"), ("\U00020000", "\U0003ffff"),
)  # fmt: skip
_PLAIN_LETTERS = {
    **dict.fromkeys((*range(0x300, 0x370), 0xAD, 0x200C, 0x200D, 0xFE0F)),
    **str.maketrans("øØłŁđĐıðÐ’", "oOlLdDidD'"),
    **dict(zip(map(ord, "æÆœŒß"), ("ae", "AE", "oe", "OE", "ss"))),
}


class Word:
    """`plain` is its spelling in lower case, and `terms` its wholes and parts in reading order."""

    __slots__ = ("plain", "parts", "wholes", "terms")

    def __init__(self, plain: str, parts: list[str], wholes: list[str]) -> None:
        self.plain = plain
        self.parts = parts
        self.wholes = wholes
        self.terms = wholes + parts


def chunks(text: str) -> list[bytes]:
    """A fast, rough split, with `LINE_BREAK` between lines. `words_in` finishes each chunk."""
    spaced = text.encode("utf-8", "replace").replace(b"\\_", b"_").translate(_SEPARATORS)
    return spaced.replace(b"\n", b" " + LINE_BREAK + b" ").split()


def words(text: str) -> list[Word]:
    return [word for chunk in chunks(text) for word in words_in(chunk)]


def of(text: str) -> list[str]:
    return [term for word in words(text) for term in word.terms]


def words_in(chunk: bytes) -> list[Word]:
    text = chunk.decode()
    if chunk.replace(b"_", b"").isalnum():
        return [_word(text)]
    if chunk == LINE_BREAK:
        return []
    found: list[Word] = []
    for run in (text if chunk.isascii() else _spaced_by_script(text)).split():
        found += [_unspaced(run)] if is_unspaced(run[0]) else map(_word, _without_symbols(run))
    return found


@lru_cache(maxsize=50_000)
def term(word: str) -> str:
    """The term for a word in lower case."""
    is_english = word.isascii() and word.isalpha()
    return (stem(usual_form(word)) if is_english else word)[:_LONGEST_TERM]


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(low <= character <= high for low, high in _UNSPACED)


def _spaced_by_script(text: str) -> str:
    """Without accents, and with a space for punctuation and at each edge of an unspaced script."""
    from unicodedata import category, normalize

    spaced, was_unspaced = [], False
    for character in normalize("NFC", normalize("NFKD", text).translate(_PLAIN_LETTERS)):
        group = category(character)
        if group == "So":  # An emoji is a word.
            character = f" {character} "
        elif group[0] not in "LNM" and character not in "_'+#":
            character = " "
        unspaced = is_unspaced(character)
        spaced.append(character if unspaced == was_unspaced else " " + character)
        was_unspaced = unspaced
    return "".join(spaced)


def _without_symbols(run: str) -> list[str]:
    run = run.strip("'_")
    if run.endswith(_CLITICS):
        run = run.rpartition("'")[0]
    names = [name for name in _SYMBOL_NAMES if run.lower().startswith(name)]
    run = run[len(names[0]) :] if names else run
    run = run.replace("n't", "nt").replace("N'T", "NT")
    pieces = run.replace("'", " ").replace("+", " ").replace("#", " ").split()
    return names + [bare for piece in pieces if (bare := piece.strip("_"))]


def _unspaced(run: str) -> Word:
    word = Word(run, list(run), [run[at : at + 2] for at in range(len(run) - 1)])
    # Interleaved, so that the terms of any stretch of the run lie together.
    word.terms[::2], word.terms[1::2] = word.parts, word.wholes
    return word


def _word(text: str) -> Word:
    plain = text.replace("_", "").casefold()
    pieces = [text] if text.isalpha() and text[1:].islower() else _pieces(text)
    if len(pieces) == 1:
        return Word(plain, [term(plain)], [])
    return Word(plain, [term(piece.casefold()) for piece in pieces], [term(plain)])


def _pieces(name: str) -> list[str]:
    """`parseHTTPResponse2` is parse, HTTP, Response and 2. `URLs` is one piece."""
    if len(name) == _ID_LENGTH and not name.strip(_ID_ALPHABET):
        return [name]
    shape = name.encode("ascii", "replace").translate(_SHAPES)
    if name[-1] == "s" and shape.endswith(b"AAa"):
        shape = shape[:-1] + b"A"
    for joint, parted in _JOINTS:
        shape = shape.replace(joint, parted)
    if shape.count(b" 0") + shape.startswith(b"0") > _MOST_NUMBERS:
        return name.replace("_", " ").split()
    pieces, rest = [], name.replace("_", "")
    for run in shape.replace(b"_", b" ").split():
        pieces.append(rest[: len(run)])
        rest = rest[len(run) :]
    return pieces
