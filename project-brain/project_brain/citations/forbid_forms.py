"""What the text of a `--forbid` rule is: code, a marker in a comment, or something that never matches."""

from __future__ import annotations

import re

from project_brain.citations.comments import STRINGS

_MARKER = re.compile(
    r"^(?:# |#!|//|/\*|<!--|-- )|\s(?:#|//) |^@[a-z][a-z-]*$|^#?(?:go:\w|(?:end)?region\b)"
    r"|\b(?:TODO|FIXME|HACK|XXX|noqa|nosec|nolint|NOLINT\w*|NOSONAR|NOPMD|nosemgrep|noinspection)\b"
    r"|\b(?:nocov|pragma:|pylint:|pyright:|mypy:|ruff:|rubocop:|lint:|shellcheck\b|\$FlowFixMe)"
    r"|\b(?:ignore_for_file|skipcq|LCOV_EXCL_\w+|frozen_string_literal|WIP|(?i:do not (?:merge|submit)))\b"
    r"|(?i:\bnocommit\b)|^(?:typed: |gitleaks:|SPDX-|@SuppressWarnings)"
    r"|^ignore: |^(?:checkov|phpcs|tfsec|trivy):|^@(?:codeCoverageIgnore|(?:phpstan|psalm)-)"
    r"|\w(?:-|: ?| )(?:ignore|disable|suppress|expect-error|nocheck|no cover)\b|\w: ?(?:off|skip)$"
)
_PATTERN = re.compile(
    r"\\[.()\[\]|*+?$]|\\[sdwSDW](?![A-Za-z])|\\b\w+\\b|\w\\b|^\\b|\[\^|\[\w-\w|\(\?[:!i]|\.\+(?!\s)"
    r"|^\^|[;)]\$$|\w\?:?//|\((?:[\w.]+\|)+[\w.]+\)|^[\w.(-]+(?:\|[\w.(-]+)+$|_\*|^\*\.\w"
    r"|^/\w[^/]*/[gim]{1,3}$|\[(?:[A-Z][a-z]|[a-z][A-Z])\]\w|\[\[:\w+:\]|\]\{\d[\d,]*\}|\(\?<?[=!]"
    r"|\.\w+(?:\(\*\)|\*)$|(?<!catch)(?<=\w)\(\.\.\.\)$"
    r"|^(?!import |(?i:select) ).*\.\*"
)
_HALF_A_WORD = re.compile(
    r"(?<!\w)(?!__)\w*[^\W_]_+$|^(?:AKIA|ASIA|AIza|eyJ|[sprw]k_(?:live|test))$"
)


def is_comment_marker(forbid: str) -> bool:
    """Whether it lives in comments, as `@ts-ignore` does. Other rules pass over commented-out code."""
    return bool(_MARKER.search(forbid))


def why_it_never_matches(forbid: str) -> str:
    """A sentence with the remedy, if it is written as a pattern or as the start of a word."""
    if _PATTERN.search(re.sub(STRINGS, '""', forbid)):
        return (
            "--forbid is literal, and this is a regular expression or a glob. Write the code as it "
            "stands in a file, with one --forbid for each spelling."
        )
    if _HALF_A_WORD.search(forbid):
        return "--forbid matches whole words, and this is the start of one. Forbid each whole name."
    return ""
