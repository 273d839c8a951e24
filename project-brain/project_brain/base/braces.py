"""The shell's `{a,b}`, which people write in globs and `fnmatch` does not read."""

from __future__ import annotations

_MOST = 200


def split_outside(text: str, separators: str = ",") -> list[str]:
    """Split, but not inside braces."""
    parts, depth = [""], 0
    for character in text:
        depth = max(0, depth + (character == "{") - (character == "}"))
        if character in separators and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def expand(glob: str) -> list[str]:
    """Each glob that it stands for, up to a limit. Braces with no partner are ordinary text."""
    done: list[str] = []
    waiting = [glob]
    while waiting and len(done) < _MOST:
        head, closed, after = (text := waiting.pop()).partition("}")
        before, opened, choices = head.rpartition("{")
        if opened and closed:
            waiting += [before + choice + after for choice in reversed(choices.split(","))]
        else:
            done.append(text)
    return list(dict.fromkeys(done))
