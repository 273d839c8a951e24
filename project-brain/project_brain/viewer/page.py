"""Put the files in assets/ and a snapshot together as one page that needs nothing else."""

from __future__ import annotations

import json
import os
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

from project_brain.base.errors import Refused

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("base", "parts", "overview", "notes", "charts")
# They become one module, so each sees what the earlier ones declare.
_SCRIPTS = (
    "dom", "model", "route", "parts", "command", "markdown-inline", "markdown", "stemmer", "search",
    "treemap", "overview", "remedies", "note", "notes", "timeline", "code", "graph", "work",
    "rules", "place", "main",
)  # fmt: skip
_MARK = b"Made by `project-brain view`"


def render(snapshot: dict[str, Any]) -> bytes:
    style = "\n".join(_asset(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_asset(f"scripts/{name}.js") for name in _SCRIPTS)
    # The browser then refuses every request, and any script or style but these two.
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    # With no `<` in it, the data can neither close its element nor open a comment.
    data = json.dumps(snapshot, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_asset("page.html"))
    text = page.substitute(policy=policy, style=style, script=script, data=data)
    return text.encode("utf-8", "replace")


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def require_replaceable(file: str, *, names_folder: bool) -> None:
    """A slip in `--out` must not cost anyone a file, so only an earlier page is overwritten."""
    if not (names_folder or os.path.exists(file)):
        return
    if names_folder or not os.path.isfile(file):
        raise Refused("in-the-way", f"{file} is not a file. Give --out a name like brain.html.")
    with open(file, "rb") as existing:
        opening = existing.read(200)
    if opening and _MARK not in opening:
        raise Refused(
            "in-the-way",
            f"{file} exists, and `view` did not write it. Remove it, or pick a new name.",
        )
