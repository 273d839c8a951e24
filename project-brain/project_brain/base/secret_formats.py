"""Credentials that are known by their own form, wherever they stand."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_START = r"(?<![A-Za-z0-9])"
# Between a key's lines: a quotation's, a diff's or a comment's marks, or the joints of a string.
_BETWEEN = r"""(?:[\s>"'`#*,;+-]|\\[nr]?|//[ ]|\.\s)"""
# (kind, lower-case text that must occur, pattern). The hints spare most calls any compiling.
# Where a pattern has a group, that is the secret and the rest stays.
_FORMATS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "private-key",
        ("private key",),
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:{_BETWEEN}{{0,200}}"
        r"(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80})"
        # Or each line has a statement of its own, such as `echo` or `append`.
        r"|[^\n]{0,60}\n[^\n]{0,60}?[A-Za-z0-9+/=]{44,})+"
        r"(?:[\s\w+/=>\"'`#*,;\\().-]{0,200}?-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?",
    ),
    # The same in base64, as Kubernetes keeps it.
    (
        "private-key",
        ("ls0tls1crudjti",),
        r"LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|EU0EgUFJJ|PUEVOU1NI|FTkNSWVBU|QR1AgUFJJ)"
        r"[A-Za-z0-9+/=]{40,}(?:\s{1,40}[A-Za-z0-9+/=]{40,})*",
    ),
    (
        "private-key",
        ("private-lines:",),
        rf"Private-Lines: \d+((?:{_BETWEEN}{{1,20}}[A-Za-z0-9+/=]{{16,}})+)",
    ),
    # The private numbers of a JSON Web Key.
    ("private-key", ('"kty"',), r'"(?:d|p|q|dp|dq|qi|k)": ?"([\w-]{22,})"'),
    ("private-key", ("age-secret-key-1",), r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    # Before a date, it is the public part of a signed address.
    ("aws-key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b(?!(?:/|%2F)\d{8})"),
    (
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_(?=\w{0,20}\d)\w{20,}",
    ),
    ("gitlab-token", ("glpat-", "glrt-", "gldt-", "glptt-"), r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}"),
    ("api-key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}?(?:[A-Za-z0-9]{16}))[\w-]{20,}"),
    (
        "api-key",
        ("gsk_", "xai-", "pplx-", "r8_", "lin_api_", "ntn_", "sbp_", "_v1_", "shpat_", "dapi"),
        _START + r"(?:gsk_|xai-|pplx-|r8_|lin_api_|ntn_|sbp_|do[opr]_v1_|shpat_|dapi)"
        r"(?=[A-Za-z]{0,60}\d)[A-Za-z0-9]{32,}",
    ),
    (
        "api-key",
        ("hvs.", "dckr_pat_", "glsa_", "sntry", "pmak-", "atatt3", "sq0", "tskey-", "dp.st."),
        _START
        + r"(?:hvs\.|dckr_pat_|glsa_|sntry[su]_|PMAK-|ATATT3|sq0(?:atp|csp)-|tskey-|dp\.st\.)"
        r"(?=[\w=.-]{0,60}\d)[\w=.-]{21,}[\w=]",
    ),
    ("stripe-key", ("k_live_", "k_test_"), r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("webhook-secret", ("whsec_",), r"\bwhsec_[A-Za-z0-9+/=]{20,}"),
    ("webhook-secret", ("/api/webhooks/",), r"discord(?:app)?\.com/api/webhooks/\d+/([\w-]{40,})"),
    ("slack-token", ("xox", "xapp-"), r"\b(?:xox[abceprs]|xapp)-\d[\w-]{10,}"),
    ("slack-webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(T\w+/B\w+/\w{16,})"),
    ("telegram-token", (":aa",), r"(?<!\d)\d{8,10}:AA[\w-]{33}(?![\w-])"),
    (
        "google-key",
        ("aiza", "ya29.", "gocspx-"),
        r"\b(?:AIza[\w-]{35}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{28})",
    ),
    ("npm-token", ("npm_",), r"\bnpm_[A-Za-z0-9]{36}"),
    ("pypi-token", ("pypi-ag",), r"\bpypi-Ag[\w-]{40,}"),
    ("huggingface-token", ("hf_",), r"\bhf_[A-Za-z0-9]{30,}"),
    ("sendgrid-key", ("sg.",), r"(?<![\w-])SG\.[\w-]{20,}\.[\w-]{20,}"),
    ("jwt", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
)


_HINTS = [hint for _, hints, _ in _FORMATS for hint in hints]
# A key has marks around it. Any other hint is inside its token: a run of these characters.
_KEY_HINTS = ("private key", "private-lines:", '"kty"')
_IN_TOKENS = b"abcdefghijklmnopqrstuvwxyz0123456789_-+/=.:"
_SHAPES = bytes(ord("x" if byte in _IN_TOKENS else " ") for byte in range(256))
_SHORTEST_TOKEN = b"x" * 16


def find(text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each."""
    runs = " ".join(_long_runs(lowered))
    present = {*filter(runs.__contains__, _HINTS), *filter(lowered.__contains__, _KEY_HINTS)}
    for kind, hints, pattern in _FORMATS if present else ():
        if not present.isdisjoint(hints):
            # In ASCII, so that a token ends where Chinese text begins with no space.
            for match in re.finditer(pattern, text, re.ASCII):
                yield (*match.span(match.lastindex or 0), kind)


def _long_runs(lowered: str) -> Iterator[str]:
    """What is long enough to be a token. It is a small part of most text."""
    shape, end = lowered.encode("ascii", "replace").translate(_SHAPES) + b" ", 0
    while (start := shape.find(_SHORTEST_TOKEN, end)) >= 0:
        end = shape.index(b" ", start)
        yield lowered[start:end]
