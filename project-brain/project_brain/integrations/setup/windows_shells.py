"""Command lines that cmd, PowerShell and Git Bash all read alike: hosts on Windows use any of them."""

from __future__ import annotations

import re

from project_brain.base.errors import Refused

# Python exits 2 when its script is missing, and a hook that exits 2 blocks the user's prompt.
_IF_PRESENT = (
    "import os,sys;del sys.argv[0];__file__=sys.argv[0];"
    "os.path.isfile(__file__) and exec(open(__file__,'rb').read())"
)
_PLAIN = re.compile(r"[\w.:/-]*")
# Each means something to one of the three, even in quotes.
_UNQUOTABLE = re.compile(r'[$`%"“”]')


def command_line(words: list[str]) -> str:
    program, *arguments = (word.replace("\\", "/") for word in words)
    # PowerShell takes a line that starts with a quote for text, so only the odd folders get them.
    program = "/".join(map(_quoted, program.split("/")))
    return " ".join([program, *map(_quoted, arguments)])


def hook_line(python_and_script: list[str], words: list[str]) -> str:
    """It does nothing once the script is gone."""
    *python, script = python_and_script
    return command_line([*python, "-c", _IF_PRESENT, script, *words])


def _quoted(word: str) -> str:
    if mark := _UNQUOTABLE.search(word):
        raise Refused(
            "bad-path",
            f"No hook can name {word}, since shells read {mark[0]} in different ways. Install "
            "Python elsewhere, or set XDG_DATA_HOME to a folder without it.",
        )
    return word if _PLAIN.fullmatch(word) else f'"{word}"'
