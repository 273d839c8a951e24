"""GitHub Actions annotations, for `--format github`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain

_MOST_ANNOTATIONS = 10


def _message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _message(text).replace(":", "%3A").replace(",", "%2C")


def annotation(brain: Brain, level: str, path: str, line: int, title: str, message: str) -> str:
    """`level` is error, warning or notice; `path` is from the project root."""
    from project_brain.base.secrets import redacted

    title, message = redacted([title, message])  # Once escaped, a credential is no longer known.
    file = (brain.repo.prefix if brain.repo else "") + path
    return f"::{level} file={_property(file)},line={line},title={_property(title)}::{_message(message)}"


def within_limit(lines: list[str]) -> list[str]:
    """GitHub drops a step's annotations after the tenth of each level, so that one lists the rest."""
    for level in ("error", "warning", "notice"):
        places = [at for at, line in enumerate(lines) if line.startswith(f"::{level} ")]
        if len(places) > _MOST_ANNOTATIONS:
            rest = set(places[_MOST_ANNOTATIONS - 1 :])
            named = (lines[at].split("::")[1].partition(" ")[2] for at in sorted(rest))
            last = f"::{level} title={len(rest):,} more::" + "%0A".join(named)
            lines = [*(line for at, line in enumerate(lines) if at not in rest), last]
    return lines
