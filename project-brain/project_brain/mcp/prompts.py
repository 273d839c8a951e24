"""The skills as MCP prompts, for hosts that have no skills."""

from __future__ import annotations

import os
import shlex
from typing import Any

from project_brain.base import installation
from project_brain.base.errors import not_one_of
from project_brain.base.files import read_bytes
from project_brain.base.text import decode
from project_brain.markdown import frontmatter

_PLUGIN_COMMAND = '"${CLAUDE_PLUGIN_ROOT}/bin/project-brain"'
_REQUEST = {"name": "request", "description": "Anything to add", "required": False}


def _skills() -> dict[str, tuple[str, str]]:
    folder, found = installation.skills_folder(), {}
    for name in sorted(os.listdir(folder)):
        file = os.path.join(folder, name, "SKILL.md")
        if os.path.isfile(file):
            text = decode(read_bytes(file))
            header = frontmatter.read(text)
            found[name] = (str(header.fields["description"]), text[header.body_start :].strip())
    return found


def listed() -> list[dict[str, Any]]:
    return [
        {"name": name, "description": description, "arguments": [_REQUEST]}
        for name, (description, _) in _skills().items()
    ]


def get(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    skills = _skills()
    if name not in skills:
        raise not_one_of("prompt", name, skills)
    description, body = skills[name]
    request = str(arguments.get("request") or "")
    body = body.replace(_PLUGIN_COMMAND, shlex.join(installation.command()))
    body = body.replace("$ARGUMENTS", request) if "$ARGUMENTS" in body else f"{body}\n\n{request}"
    message = {"role": "user", "content": {"type": "text", "text": body.strip()}}
    return {"description": description, "messages": [message]}
