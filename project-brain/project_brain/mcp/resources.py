"""Resources: the brief, any note, any branch."""

from __future__ import annotations

from typing import Any
from urllib.parse import unquote

from project_brain import commands
from project_brain.base.errors import Missing
from project_brain.base.text import printable

_MARKDOWN = "text/markdown"
LISTED = [
    {
        "uri": "brain://brief",
        "name": "brief",
        "description": "Where this branch's work stands",
        "mimeType": _MARKDOWN,
    }
]
TEMPLATES = [
    {
        "uriTemplate": "brain://note/{+note}",
        "name": "note",
        "description": "A note, by id, path or link name",
        "mimeType": _MARKDOWN,
    },
    {
        "uriTemplate": "brain://branch/{+name}",
        "name": "branch",
        "description": "What is known about a branch",
        "mimeType": _MARKDOWN,
    },
]
# The first part of the address: the operation that answers, and its argument.
_READERS = {"brief": ("brief", ""), "note": ("read", "note"), "branch": ("branches", "name")}


def read(uri: str, cwd: str) -> dict[str, Any]:
    kind, _, name = uri.removeprefix("brain://").partition("/")
    if not uri.startswith("brain://") or kind not in _READERS:
        raise Missing(
            "no-such-resource",
            f"Unknown resource {uri!r}. Use brain://brief, brain://note/NOTE or brain://branch/NAME.",
        )
    operation, argument = _READERS[kind]
    reply = commands.load(operation).call({argument: unquote(name)}, cwd)
    return {"contents": [{"uri": uri, "mimeType": _MARKDOWN, "text": printable(reply.text)}]}
