"""Text to search terms, by one rule for notes and queries.

A word gives its `parts`, in order, and its `wholes`: `verifySignature` and `verify_signature` both
have the parts `verifi` and `signatur` and the whole `verifysignatur`. In a script that is written
without spaces, each character is a part and each adjacent pair a whole.
"""

from __future__ import annotations

from project_brain.search.english import usual_form
from project_brain.search.stemmer import stem

LINE_BREAK = b"\x01"
_INSIDE_WORDS = b"_'+#"
_SEPARATORS = bytes(
    byte if byte > 127 or byte == 10 or bytes([byte]).isalnum() or byte in _INSIDE_WORDS else 32
    for byte in range(256)
)
_SYMBOL_NAMES = frozenset(("c++", "g++", "c#", "f#"))
_CLITICS = ("'s", "'re", "'ve", "'ll", "'d", "'m", "'S")
_LONGEST_TERM = 64
# With more runs of digits than this, a word is a hash, whose pieces mean nothing.
_MOST_NUMBERS = 2
_UNSPACED = (
    ("\u0e00", "\u0eff"), ("\u1000", "\u109f"), ("\u1780", "\u17ff"), ("\u3005", "\u31ff"),
    ("\u3400", "\u9fff"), ("\uac00", "\ud7a3"), ("\U00020000", "\U0003ffff"),
)  # fmt: skip
_PLAIN_LETTERS = {
    **dict.fromkeys((*range(0x300, 0x370), 0xAD, 0x200C, 0x200D, 0xFE0F)),
    **str.maketrans("øØłŁđĐıðÐ’", "oOlLdDidD'"),
    **str.maketrans({"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ß": "ss"}),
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
    if chunk.isalnum():
        return [_word(text)]
    if chunk == LINE_BREAK:
        return []
    found: list[Word] = []
    for run in (text if chunk.isascii() else _spaced_by_script(text)).split():
        found += [_unspaced(run)] if is_unspaced(run[0]) else map(_word, _without_symbols(run))
    return found


def term(word: str) -> str:
    word = word.casefold()
    if not word.isascii() or not word.isalpha() or len(word) > _LONGEST_TERM:
        return word[:_LONGEST_TERM]
    return stem(usual_form(word))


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
    is_simple = text.isdigit() or (text.isalpha() and (text[1:].islower() or text.isupper()))
    pieces = [text] if is_simple else [p for part in text.split("_") for p in _pieces(part)]
    if len(pieces) == 1:
        return Word(plain, [term(plain)], [])
    return Word(plain, list(map(term, pieces)), [term(plain)])


def _pieces(name: str) -> list[str]:
    """`parseHTTPResponse2` is parse, HTTP, Response and 2. `URLs` is one piece."""
    starts = [0]
    for at in range(1, len(name)):
        before, here = name[at - 1], name[at]
        if before.isdigit() != here.isdigit() or (
            here.isupper() and (before.islower() or _opens_a_word(name[at + 1 : at + 3]))
        ):
            starts.append(at)
    pieces = [name[start:end] for start, end in zip(starts, [*starts[1:], None])]
    is_hash = sum(piece.isdigit() for piece in pieces) > _MOST_NUMBERS
    return [name] if is_hash else list(filter(None, pieces))


def _opens_a_word(following: str) -> bool:
    return following[:1].islower() and (following[0] != "s" or following[1:].islower())
