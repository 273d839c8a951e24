"""The Snowball English stemmer (Porter2), for lower-case words with no apostrophe."""

from __future__ import annotations

_VOWELS = frozenset("aeiouy")
_DOUBLES = ("bb", "dd", "ff", "gg", "mm", "nn", "pp", "rr", "tt")
EXCEPTIONS = {
    "skis": "ski", "skies": "sky", "dying": "die", "lying": "lie", "tying": "tie", "idly": "idl",
    "gently": "gentl", "ugly": "ugli", "early": "earli", "only": "onli", "singly": "singl",
    **{word: word for word in ("sky", "news", "howe", "atlas", "cosmos", "bias", "andes")},
}  # fmt: skip
_NOT_INFLECTED = frozenset("inning outing canning herring earring proceed exceed succeed".split())
# In each table a longer suffix comes before any shorter one that it ends with.
_DERIVATIONS = {
    "ization": "ize", "ational": "ate", "fulness": "ful", "ousness": "ous", "iveness": "ive",
    "tional": "tion", "biliti": "ble", "lessli": "less", "entli": "ent", "ation": "ate",
    "alism": "al", "aliti": "al", "ousli": "ous", "iviti": "ive", "fulli": "ful", "enci": "ence",
    "anci": "ance", "abli": "able", "izer": "ize", "ator": "ate", "alli": "al", "bli": "ble",
    "ogi": "og", "li": "",
}  # fmt: skip
_ADJECTIVES = {
    "ational": "ate", "tional": "tion", "alize": "al", "icate": "ic", "iciti": "ic", "ative": "",
    "ical": "ic", "ness": "", "ful": "",
}  # fmt: skip
_RESIDUES = dict.fromkeys(
    "ement ance ence able ible ment ant ent ism ate iti ous ive ize ion al er ic".split(), ""
)
_STEPS = [(tuple(table), table) for table in (_DERIVATIONS, _ADJECTIVES, _RESIDUES)]
_ONLY_AFTER = {"ogi": "l", "li": "cdeghkmnrt", "ion": "st"}


def stem(word: str) -> str:
    if len(word) < 3 or word in EXCEPTIONS:
        return EXCEPTIONS.get(word, word)
    word = _mark_consonant_y(word) if "y" in word else word
    first = _first_region(word)
    second = _region_after(word, first)
    word = _singular(word)
    if word in _NOT_INFLECTED:
        return word
    word = _uninflected(word, first)
    if len(word) > 2 and word[-1] in "yY" and word[-2] not in _VOWELS:
        word = word[:-1] + "i"
    for suffixes, table in _STEPS:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            start = len(word) - len(suffix)
            region = second if table is _RESIDUES or suffix == "ative" else first
            if start >= region and word[start - 1] in _ONLY_AFTER.get(suffix, word):
                word = word[:start] + table[suffix]
    return _without_last_letter(word, first, second).replace("Y", "y")


def _mark_consonant_y(word: str) -> str:
    letters = list(word)
    for at, letter in enumerate(letters):
        if letter == "y" and (not at or letters[at - 1] in _VOWELS):
            letters[at] = "Y"
    return "".join(letters)


def _first_region(word: str) -> int:
    if word.startswith(("gener", "arsen", "commun")):
        return 6 if word[0] == "c" else 5
    return _region_after(word, 0)


def _region_after(word: str, start: int) -> int:
    """Just past the first consonant that follows a vowel."""
    for at in range(start + 1, len(word)):
        if word[at] not in _VOWELS and word[at - 1] in _VOWELS:
            return at + 1
    return len(word)


def _ends_short(word: str) -> bool:
    if len(word) < 2 or word[-1] in _VOWELS or word[-2] not in _VOWELS:
        return False
    return len(word) == 2 or (word[-3] not in _VOWELS and word[-1] not in "wxY")


def _singular(word: str) -> str:
    if word.endswith(("ied", "ies")):
        return word[:-2] if len(word) > 4 else word[:-1]
    if word.endswith(("us", "ss")) or word[-1] != "s":
        return word
    if word.endswith("sses"):
        return word[:-2]
    return word if _VOWELS.isdisjoint(word[:-2]) else word[:-1]


def _uninflected(word: str, first: int) -> str:
    if word.endswith(("eed", "eedly")):
        start = word.rindex("eed")
        return word[: start + 2] if start >= first else word
    endings = ("ingly", "edly", "ing", "ed")
    if not word.endswith(endings):
        return word
    base = word.removesuffix(next(filter(word.endswith, endings)))
    if _VOWELS.isdisjoint(base):
        return word
    if base.endswith(_DOUBLES):
        return base[:-1]
    lost_an_e = base.endswith(("at", "bl", "iz")) or (len(base) <= first and _ends_short(base))
    return base + "e" if lost_an_e else base


def _without_last_letter(word: str, first: int, second: int) -> str:
    last = len(word) - 1
    if word[last] == "e" and (last >= second or (last >= first and not _ends_short(word[:-1]))):
        return word[:-1]
    return word[:-1] if word.endswith("ll") and last >= second else word
