"""A capture's body: fixed sections, given as fields or as headings in the text."""

from __future__ import annotations

import re

from project_brain.base.errors import WrongCall
from project_brain.base.text import unix_newlines
from project_brain.markdown import sections
from project_brain.markdown.fields import as_list
from project_brain.writing.validation import as_items

_RESUME = "Resume Prompt"
# Each heading in order, and the names that it goes by, in letters alone.
_SECTIONS = {
    "Summary": ("summary",),
    "Key Learnings": ("keylearnings", "keylearning", "learnings", "learning"),
    "Ideas / Follow-ups": ("ideasfollowups", "ideas", "followups"),
    _RESUME: ("resumeprompt", "resume"),
    "Context": ("context",),
}
_LISTS = ("Key Learnings", "Ideas / Follow-ups")


def _heading_for(name: str) -> str:
    letters = re.sub("[^a-z]", "", name.lower())
    return next((heading for heading, names in _SECTIONS.items() if letters in names), "")


def split_fields(fields: dict[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """Those that are sections of the body, and the rest."""
    parts = {key: value for key, value in fields.items() if _heading_for(key)}
    return parts, {key: value for key, value in fields.items() if key not in parts}


def body(title: str, text: str, parts: dict[str, object]) -> str:
    opening, found = _written_sections(title, unix_newlines(text))
    for key, value in parts.items():
        heading = _heading_for(key)
        found.setdefault(heading, []).append(_as_markdown(heading, value))
    found.setdefault("Context" if "Summary" in found else "Summary", []).insert(0, opening)
    filled = {name: "\n\n".join(filter(None, texts)) for name, texts in found.items()}
    if not filled.get(_RESUME):
        raise WrongCall(
            "missing-field",
            "A capture needs a resume prompt: what to tell a new conversation so that it can "
            f"carry on. Give --resume TEXT, or a '## {_RESUME}' section in the body.",
        )
    kept = [f"## {name}\n\n{filled[name]}" for name in _SECTIONS if filled.get(name)]
    return "\n\n".join([f"# {title}", *kept])


def _written_sections(title: str, text: str) -> tuple[str, dict[str, list[str]]]:
    """The opening text, and ours of the sections. Any other stays inside the one before it."""
    text = sections.without_heading(text, [title])
    ours = [section for section in sections.sections(text) if _heading_for(section.title)]
    ends = [section.start for section in ours] + [len(text)]
    found: dict[str, list[str]] = {}
    for section, end in zip(ours, ends[1:]):
        heading = _heading_for(section.title)
        found.setdefault(heading, []).append(text[section.body_start : end].strip("\n").rstrip())
    return text[: ends[0]].strip("\n").rstrip(), found


def _as_markdown(heading: str, value: object) -> str:
    if isinstance(value, str) and value.lstrip().startswith('["'):
        value = as_items(value)
    names = [heading, *_SECTIONS[heading]]
    items = list(filter(None, (sections.without_heading(item, names) for item in as_list(value))))
    if heading not in _LISTS:
        return "\n\n".join(items)
    return "\n".join(item if item.startswith(("- ", "* ")) else f"- {item}" for item in items)
