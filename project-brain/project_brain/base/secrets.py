"""Find and redact credentials. Prose about passwords is left alone."""

from __future__ import annotations

import re

_SECRET_NAME = (
    r"(?:passw(?:or)?d|passphrase|secret|token|credentials?"
    r"|(?:api|access|secret|private|signing|encryption|account|auth)[_-]?key)"
)
# (kind, lower-case text that must occur, pattern). The hints spare most calls any compiling.
# Where a pattern has groups, the last one that matched is the secret and the rest stays.
_PATTERNS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "private-key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:\s|\\[nr]|>)+(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version): [^\n\\]*))+"
        r"(?:(?:\s|\\[nr]|[A-Za-z0-9+/=>]){0,80}-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?",
    ),
    ("aws-key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})",
    ),
    ("gitlab-token", ("glpat-",), r"glpat-[\w-]{20,}"),
    ("api-key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}?(?:[A-Za-z0-9]{16}))[\w-]{20,}"),
    ("stripe-key", ("k_live_", "k_test_"), r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("webhook-secret", ("whsec_",), r"\bwhsec_[A-Za-z0-9+/=]{20,}"),
    ("slack-token", ("xox", "xapp-"), r"\b(?:xox[abeprs]|xapp)-\d[\w-]{10,}"),
    ("slack-webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(T\w+/B\w+/\w{16,})"),
    ("google-key", ("aiza", "ya29."), r"\b(?:AIza[\w-]{35}|ya29\.[\w-]{20,})"),
    ("npm-token", ("npm_",), r"\bnpm_[A-Za-z0-9]{36}"),
    ("pypi-token", ("pypi-ag",), r"\bpypi-Ag[\w-]{40,}"),
    ("huggingface-token", ("hf_",), r"\bhf_[A-Za-z0-9]{30,}"),
    ("sendgrid-key", ("sg.",), r"(?<![\w-])SG\.[\w-]{20,}\.[\w-]{20,}"),
    ("jwt", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"),
    ("password", ("://",), r"://[^\s:/@]{0,100}:([^\s/]{3,200})@(?=[\w\[])"),
    ("token", ("bearer ",), r"(?i:\bbearer) +(?=[\w.~+/-]{0,200}\d)([\w.~+/-]{16,}=*)"),
    ("token", ("basic ",), r"(?i:authorization\W{1,4}basic) +([A-Za-z0-9+/]{12,}=*)"),
    (
        "secret",
        ("passw", "passphrase", "secret", "token", "credential", "key"),
        rf"(?i:{_SECRET_NAME})(?:\\?[\"'])?[ \t]{{0,3}}(?::=|=>|[:=])[ \t]{{0,3}}"
        r"(?:\\?\"([^\s\"\\]{6,})\\?\"|'([^\s']{6,})'|`?([^\s\"'`,;\\]{8,}))",
    ),
)
_PLACEHOLDER = (
    r"(?i)[$<{\[%(*]|(?:your|my|example|dummy|fake|changeme|placeholder)[_-]|x{3,}$|\.\.\."
    r"|(?:password|passwd|pass|pwd|secret|token|changeme|redacted|none|null|true|false)$"
)


def _is_placeholder(value: str) -> bool:
    return re.match(_PLACEHOLDER, value) is not None


def _looks_generated(value: str) -> bool:
    """Tells `password: hunter2hunter2` from `password: required` and `token = get_token()`."""
    value = value.rstrip(".)")
    code_or_path = (
        r"[\w.]+[(\[]|[A-Z]+(?:_[A-Z0-9]+)+$|[~.]{0,2}/|\w+://|[a-z_]+(?:\.[A-Za-z_]+\d?)+$"
    )
    if re.match(code_or_path, value) or re.fullmatch(
        r"(?:[a-z]+|\d+)(?:[-_ ](?:[a-z]+|\d{1,4}))+", value
    ):
        return False
    has_letter = any(character.isalpha() for character in value)
    if has_letter and any(character.isdigit() for character in value):
        return True
    return len(value) >= 20 and len(re.findall(r"[A-Z]", value)) > len(value) // 4


def _on_hinted_lines(
    pattern: str, hints: tuple[str, ...], text: str, lowered: str
) -> list[re.Match[str]]:
    """For a pattern that stays within a line, and is too slow to run over a whole transcript."""
    if len(lowered) != len(text):
        return list(re.finditer(pattern, text))
    lines = set()
    for hint in hints:
        end = 0
        while (at := lowered.find(hint, end)) >= 0:
            end = text.find("\n", at)
            end = len(text) if end < 0 else end
            lines.add((text.rfind("\n", 0, at) + 1, end))
    compiled = re.compile(pattern)
    return [match for start, end in lines for match in compiled.finditer(text, start, end)]


def find(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each credential, in order."""
    lowered = text.lower()
    found = []
    for rank, (kind, hints, pattern) in enumerate(_PATTERNS):
        if not any(hint in lowered for hint in hints):
            continue
        is_slow = kind == "secret"
        for match in (
            _on_hinted_lines(pattern, hints, text, lowered)
            if is_slow
            else re.finditer(pattern, text)
        ):
            group = match.lastindex or 0
            if group and _is_placeholder(match[group]):
                continue
            if kind != "secret" or _looks_generated(match[group]):
                found.append((match.start(group), rank, match.end(group), kind))
    spans: list[tuple[int, int, str]] = []
    for start, _, end, kind in sorted(found):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]), spans[-1][2])
        else:
            spans.append((start, end, kind))
    return spans


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each credential replaced by a marker, and the kinds that were."""
    pieces, kinds, position = [], [], 0
    for start, end, kind in find(text):
        pieces += [text[position:start], marker(kind)]
        kinds.append(kind)
        position = end
    return "".join(pieces) + text[position:], kinds


def marker(kind: str) -> str:
    return f"[REDACTED:{kind}]"


def is_secret_setting(name: str, value: str) -> bool:
    """Whether a setting's name alone says that this value must not be stored."""
    named = re.search(rf"(?i)(?:{_SECRET_NAME}|_pass|_pwd)$", name) is not None
    return named and len(value) >= 4 and not _is_placeholder(value)
