"""Judge a value that stands where a credential would: is it one, might it be, or is it not?"""

from __future__ import annotations

import re

from project_brain.base import randomness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Verdict = Literal["secret", "doubtful", "ordinary"]
    # How firmly the text says that the value itself follows: `PASSWORD="x"`, `password: x` (which
    # a type or a remark follows as often), `password("x")`, or only `password x`.
    Link = Literal["literal", "label", "argument", "prose"]

# Patterns are compiled on first use: most text has no value to judge.
_JUDGED = 80  # Characters. More would add time and no certainty.
_BITS_NEEDED = {"literal": 1, "label": 3, "argument": 4, "prose": 8}
_PLACEHOLDER = (
    r"(?i)example|redacted|placeholder|change_?me|dummy|sample|your[_-]|x{5}|\*{3}|\.\.\."
    r"|^[$%#]?[{(<\[]\W*[a-z_][\w.:| -]*[})>\]]|^\{\{|^\$\{|^<%|^%[sdrv]\b|^[$%](?-i:[A-Z][A-Z0-9_]+)\b"
)
_COUNTING = r"(?i)abcdef|1234567|abc123|a1b2c3|deadbeef|^(.{1,4})\1+$"
_CODE_OR_PLACE = (
    r"\w+://|(?i:arn|urn|vault|sha\d+|md5):|sha\d+-|ENC\[|\$(?:2[aby]|argon2\w+|pbkdf2[\w-]*|\d)\$"
    r"|--[a-z]{2}|\[\^|\(\?|.*\\[wWdsS][*+|\]\\]"
    r"|[A-Za-z]:\\|.*\\(?:[xu][0-9a-fA-F]{2}|[nrt]$)|.*&#?\w+;|[~.]{1,2}/|0x[0-9a-fA-F]{1,16}$|v?\d+\.\d+(?![A-Za-z0-9]{8})|[\^~<>=]+\d+\.|\d{4}-\d\d-\d\d"
    r"|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,6}$|.*\.(?:pem|key|json|txt|ya?ml|p12|jks|env|[jt]s|py)$"
)
# A value with one of these is talk about credentials: an algorithm, a type, a stand-in.
_TECHNICAL = (
    r"(?i)pass|pwd|secret|token|key|cred|auth|user|test|fake|mock|demo|hash|crypt|argon|pbkdf|sha-?\d"
    r"|md5|aes|rsa|hmac|25519|[ehpr]s\d{3}|base\d\d|utf|int\d|x509|pkcs|char|str|byte|text|field|value"
    r"|none|null|nil|true|false|undefined|required|optional|default|empty|prompt|postgres|mysql|guest"
    r"|admin$|root$|foo|bar$|enabled|disabled|hidden|include|omit|ntlm|wpa|tls|ssl"
    r"|^(?:boolean|number|unknown|[a-z]+ed)$"
)
_IN_MESSAGES = r"(?i)\b(?:must|should|cannot|not|too|least|your|enter|invalid|wrong|missing)\b"


def is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value[: _JUDGED * 3]) is not None


def is_code_or_place(value: str) -> bool:
    """A path, an address, a version, a digest, an option, a pattern or a call."""
    if re.match(_CODE_OR_PLACE, value):
        return True
    call = re.match(r"[!&*$@]?([\w.:]{3,})[(\[<{]", value)
    if call and randomness.evidence(call[1]) < 0:
        return True
    return value[:1] == "/" and any(map(randomness.is_word, re.split(r"[/._-]", value)))


def judge_basic(value: str) -> Verdict | None:
    """For HTTP's Basic scheme, which holds `user:password` in base64. None if this does not."""
    from base64 import b64decode

    try:
        user, colon, password = b64decode(value, validate=True).decode().partition(":")
    except ValueError:
        return None
    if not (colon and (user + password).isprintable()):
        return None
    is_example = is_placeholder(user + password) or re.match(r"(?i)pass(?:word)?\d*$", password)
    return "doubtful" if is_example else "secret"


def judge(value: str, link: Link, is_password: bool) -> Verdict:
    """`is_password` says that a person may have chosen it, so that it need not look random."""
    if re.search(r"%[2-7][0-9A-F]", value) and not re.search(r"%(?![0-9A-F]{2})", value):
        from urllib.parse import unquote

        value = unquote(value)
    if len(value) < 6 or is_placeholder(value):
        return "ordinary"
    value = value[:_JUDGED]
    if " " in value or is_code_or_place(value):
        return "ordinary"
    if not value.isascii():
        return "doubtful" if is_password and link == "literal" and _is_mixed(value) else "ordinary"
    if value.isdigit():
        return "doubtful" if is_password and link in ("literal", "label") else "ordinary"
    if len(set(value)) == 1:
        return "ordinary"
    if _is_generated(value, link, is_password):
        return "doubtful" if re.search(_COUNTING, value) else "secret"
    return _judge_chosen(value, link, is_password)


def _is_generated(value: str, link: Link, is_password: bool) -> bool:
    needed = _BITS_NEEDED[link]
    parts = re.split(r"[_./:=-]+", value)
    if len(parts) > 1 and any(map(randomness.is_word, parts)):
        # `myapp_live_` and then a key; but `db-secret-7f9c8d6b5` is only a name.
        return any(len(part) >= 16 and randomness.evidence(part) >= needed + 6 for part in parts)
    if len(value) < (8 if is_password else 10) or max(map(len, parts)) < 5:
        return False
    if len(value) < 16 and (not is_password or re.search(_TECHNICAL, value)):
        needed += 6
    return randomness.evidence(value) >= needed


def _judge_chosen(value: str, link: Link, is_password: bool) -> Verdict:
    """For what a person would pick, such as a word with digits and a mark in it."""
    is_one_piece = re.fullmatch(r"[A-Za-z0-9!@#$%^&*+?]+", value) is not None
    numbers = len(re.findall(r"\d+", value))
    if not is_one_piece or not re.search(r"[A-Za-z]{2}", value):
        is_chosen = is_password and link == "literal" and (_is_phrase(value) or _is_mixed(value))
        return "doubtful" if is_chosen else "ordinary"
    has_mark = re.search(r"[A-Za-z0-9][!@#$%^&*]", value) is not None
    if link in ("argument", "prose"):
        is_likely = is_password and numbers and (has_mark or not re.search(_TECHNICAL, value))
        return "doubtful" if is_likely else "ordinary"
    if re.fullmatch(r"(?i)[a-z]*(?:password|secret|test)\d*!?", value):
        return "doubtful" if is_password and link == "literal" and numbers else "ordinary"
    if is_password and numbers and has_mark and len(value) >= 8:
        return "secret"
    if re.search(_TECHNICAL, value):
        return "doubtful" if is_password and link == "literal" and numbers else "ordinary"
    # A name in code seldom has two numbers in it; and in a literal, no name is expected.
    if len(value) >= 8 and numbers >= 3 - is_password - (is_password and link == "literal"):
        return "secret"
    if is_password:
        return "doubtful" if numbers or link == "literal" else "ordinary"
    return "doubtful" if numbers and link == "literal" else "ordinary"


def _is_phrase(value: str) -> bool:
    """Such as `correct-horse-battery`, which no rule can tell from the name of a vault's entry."""
    return re.fullmatch(r"[A-Za-z0-9]+(?:[-_][A-Za-z0-9!]+)+", value) is not None and not (
        value.isupper() or re.search(_TECHNICAL, value)
    )


def _is_mixed(value: str) -> bool:
    """Such as `Blue.Horse.42`: capitals, small letters and digits, with marks or accents."""
    return (
        re.fullmatch(r"[!#-&*-/0-Z^_a-z~À-ɏ]{8,}", value) is not None
        and all(any(map(test, value)) for test in (str.isupper, str.islower, str.isdigit))
        and not re.search(_TECHNICAL, value)
    )


def may_be_passphrase(words: str) -> bool:
    """Whether several words in quotes may be a password, and are no message, label or code."""
    if judge(words.partition(" ")[0], "literal", True) == "secret":
        return True
    is_message = re.fullmatch(r"[A-Z][A-Za-z ,-]*[.:!?]?", words) or re.search(_IN_MESSAGES, words)
    is_plain = re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 !@#&*?-]{7,}", words) is not None
    return is_plain and not (is_message or is_placeholder(words) or re.search(_TECHNICAL, words))
