"""Where a value that may be a credential starts and ends.

Every repeat in the patterns for credentials is bounded, or is never tried twice over the same text:
a hostile note must not make the time grow faster than its length.
"""

from __future__ import annotations

import re
from functools import lru_cache

from project_brain.base import secret_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.base.secret_values import Link, Verdict

    # The start and end of a value, its kind, and what it seems to be.
    Judged = tuple[int, int, str, Verdict]

_SCHEME = r"""(?i)(\\?["'`]?)(?:bearer|basic|token|bot|apikey|api-key|ssws|key)[ =]"""
_QUOTED = r"""(\\?["'`]|[“‘「])([^\s"'`”’」]{1,4096}?)(?:\\?["'`]|[”’」])"""
_SEVERAL_WORDS = r"""(["'])([!#-&(-~]{1,30}(?:[ ][!#-&(-~]{1,30}){1,7})\1"""
_BARE = r"[!#-&(-\[\]-_a-~À-ɏ]{6,200}"
_PLAIN = r"[A-Za-z0-9_+/.~%-]*(?::[A-Za-z0-9_+/.~-]{8,})?={0,2}"
_NEXT_FIELD = r"[;&,][A-Za-z_][A-Za-z_]+[=:]|</"
_SPACED = r"[A-Za-zÀ-ɏ0-9!@#$%^&*_+=?~./-]+"

# On first use: a hook should not compile what its text does not call for.
compiled = lru_cache(maxsize=None)(re.compile)
judge = lru_cache(maxsize=1024)(secret_values.judge)


def end_of(pattern: str, text: str, start: int = 0) -> int:
    match = compiled(pattern).match(text, start)
    return match.end() if match else start


def value_at(text: str, at: int, link: Link, is_password: bool) -> tuple[int, int, Verdict] | None:
    """The span of the value that starts here, unless it is ordinary."""
    scheme = compiled(_SCHEME).match(text, at)
    if scheme:
        at, link, is_password = scheme.end(), "label" if link != "prose" else link, False
    quoted = compiled(_QUOTED).match(text, at)
    if not quoted and is_password and link in ("literal", "label") and text[at : at + 1] in "\"'":
        words = compiled(_SEVERAL_WORDS).match(text, at)
        if words and secret_values.may_be_passphrase(words[2]):
            return (*words.span(2), "doubtful")
    if quoted:
        start, end = quoted.span(2)
        # Backticks mark code as often as they mark a value.
        link = "literal" if link == "label" and quoted[1] != "`" else link
        link = "argument" if link == "prose" else link
    else:
        start = at + (text[at : at + 1] in ("`", '"', "'"))
        end = _bare_end(text, start, link, is_password)
    # `user:password`, or a cookie's `name=value`.
    owner = re.match(
        r"(?:[a-z][a-z._-]{2,30}:|[A-Za-z][\w.-]{2,30}=)(?=[\w%.+/-]{12})", text[start:end]
    )
    if owner and not secret_values.is_code_or_place(text[start:end]):
        start += owner.end()
    value = text[start : min(end, start + 240)]
    basic = secret_values.judge_basic(value) if scheme and "basic" in scheme[0].lower() else None
    verdict = basic or judge(value, link, is_password)
    return None if verdict == "ordinary" else (start, end, verdict)


def _bare_end(text: str, start: int, link: Link, is_password: bool) -> int:
    """Where an unquoted value ends: a password may hold the marks that end other values."""
    run = compiled(_BARE).match(text, start)
    if not run:
        return start
    field = re.search(_NEXT_FIELD, run[0])
    value = run[0][: field.start() if field else None].rstrip(".,;:)]}>|").removesuffix("**")
    if len(run[0]) == 200 and not field:
        plain = end_of(_PLAIN, run[0])
        is_long = plain == 200 and judge(run[0], link, is_password) == "secret"
        return end_of(_PLAIN, text, start) if is_long else start + plain
    if re.fullmatch(_SPACED, value) or secret_values.is_placeholder(value):
        return start + len(value)
    # Brackets and commas: a generator's choice if it stands alone, and otherwise code.
    stands_alone = not field and not text[run.end() : run.end() + 1].strip("\"'`").strip()
    is_mixed = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]"))
    is_mixed = is_mixed and not re.search("[a-z]{7}", value)
    if stands_alone and is_mixed and len(value) <= 64 and judge(value, "prose", True) == "secret":
        return start + len(value)
    plain = end_of(_PLAIN, value)
    return start if value[plain : plain + 1] in ("(", "[", "<") else start + plain
