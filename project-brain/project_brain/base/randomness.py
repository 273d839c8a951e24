"""Tell a string that a generator made from one that a programmer wrote."""

from __future__ import annotations

import re
from math import log2

# What each letter costs after another, in bits, as a hex digit. The rows and columns are a to z,
# then the edge of a word. Counted over the words in Python's standard library.
_LETTER_PAIRS = (
    "a54487595a6344b5b34366776a5", "3756388845937746a5463aaa483", "396738935b4478289563589b7b4",
    "4775279a39a68748a55759a97a2", "584465798b855386733486757b2", "486644892bb4773794554a8b7b3",
    "587828654bb56558b44658aba82", "298728b83b877739b5755aab7a3", "5645555b9b844245a543a5b6b66",
    "4b6928bb5b68b935b7683b9b7b2", "597628664a95956787476a5b8a2", "387526993b948737b855589b4a3",
    "258628aa4b865843b8565a9b8a3", "494436395b678647984366ab8b3", "7644866a6b644254b3444657a94",
    "397737964b849834a354598b5b3", "788778bb89b7b677b658099bbb3", "386627694b765647b544678b6b2",
    "695838754b7678559843598a6b2", "496737a43ba67846b4455989592", "5456456b5b934364b3438bbaba6",
    "288b17993bb96758b8888b8abb4", "387537943ab6944793478978bb3", "453544974bb56973b76288a6682",
    "776757885bb65563b644886b781", "497817b63bb66749b8779b8b783", "45444455487545547434565788b",
)  # fmt: skip
_EDGE = 26
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|.", re.DOTALL)
_FAMILIAR_NUMBER = re.compile(
    r"16|32|64|128|192|224|25[56]|384|509|512|521|1024|2048|4096|1305|25519|(?:19|20)\d\d|\d\d?0+"
)
_SEPARATORS = "_-./: "


def _word_bits(word: str) -> int:
    bits, previous = 0, _EDGE
    for letter in (*(ord(character) - 97 for character in word.lower()), _EDGE):
        bits += int(_LETTER_PAIRS[previous][letter], 16)
        previous = letter
    return bits


def _bits_as_a_name(text: str) -> float:
    """What it takes to spell this as words, abbreviations, numbers and separators."""
    bits, previous = 0.0, ""
    for piece in _PIECE.findall(text):
        if not (piece.isascii() and piece.isalnum()):
            bits += 2 if piece in _SEPARATORS else 9
        elif piece.isdigit():
            bits += 7 if _FAMILIAR_NUMBER.fullmatch(piece) else 2 + 4 * len(piece)
        else:
            spelling = min(_word_bits(piece), 2 + 6.5 * len(piece))
            # A name changes case or turns to digits between words, and seldom amid scraps.
            bits += spelling + (3 if previous.isalnum() and len(piece) < 4 else 1)
        previous = piece
    return bits


def _alphabet_size(text: str) -> int:
    if re.fullmatch(r"[0-9a-f-]+|[0-9A-F-]+", text):
        return 17
    size = 10 + 26 * (text != text.lower()) + 26 * (text != text.upper())
    return size + (0 if text.isalnum() else 4 if re.fullmatch(r"[\w+/=.~-]+", text) else 20)


def evidence(text: str) -> float:
    """In bits, how much likelier this is as a random draw than as a name. Below 0 for a name."""
    return _bits_as_a_name(text) - len(text) * log2(_alphabet_size(text))


def is_word(text: str) -> bool:
    """Whether it could be an English word of some length."""
    is_plain = re.fullmatch(r"[A-Z]?[a-z]{4,}|[A-Z]{5,}", text) is not None
    return is_plain and _word_bits(text) <= 4 * len(text) + 3
