"""The `ignore` setting: files for which nothing is pushed, such as vendored or generated code."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.citations.citation import Citation
    from project_brain.notes.brain import Brain


def without_ignored(brain: Brain, paths: Iterable[str]) -> list[str]:
    """`paths` are from the project's root."""
    scopes = [scope for typed in _setting(brain) or () for scope in _scopes(typed)]
    return [path for path in paths if not any(scope.covers(path) for scope in scopes)]


def complaint(brain: Brain) -> str:
    """A hook cannot refuse a wrong setting, so it goes without it and says so at the start."""
    if _setting(brain) is not None:
        return ""
    return '`ignore` in brain.json is not used. Make it a list of globs, such as ["vendor/"].'


def _setting(brain: Brain) -> list[str] | None:
    value = brain.settings().get("ignore") or []
    listed = [value] if isinstance(value, str) else value
    is_usable = isinstance(listed, list) and all(isinstance(each, str) for each in listed)
    return listed if is_usable else None


def _scopes(typed: str) -> list[Citation]:
    """As .gitignore reads it: a file or a folder, at any depth unless a slash comes before its end."""
    from project_brain.citations.citation import Citation

    typed = typed.strip().replace("\\", "/")
    name = typed.removeprefix("./").strip("/")
    glob = name if "/" in typed.rstrip("/") else f"**/{name}"
    itself = Citation(glob, is_scope=any(mark in glob for mark in "*?["))
    inside = Citation(f"{glob}/*/**", is_scope=True)
    return [] if not name else [inside] if typed.endswith("/") else [inside, itself]
