"""Run Graphify offline, and put its graph in `graphify-out/` only once it is whole."""

from __future__ import annotations

import os
import shutil

from project_brain import process
from project_brain.git.repo import as_text, clean_environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROGRAM = "graphify"
INSTALL = "Install it with `pipx install graphifyy` (Python 3.11.5 or newer), and put it on PATH."
# Without these it may call a model, rewrite the user's skill files, or draw a 2 MB page.
_OFFLINE = {
    "GRAPHIFY_BACKEND": "none",
    "GRAPHIFY_NO_AUTO_REFRESH": "1",
    "GRAPHIFY_VIZ_NODE_LIMIT": "0",
}
_PROBE_SECONDS = 20


def probe() -> dict[str, Any]:
    """`state` is ok, missing or broken. The program is run, since a name on PATH proves nothing."""
    path = shutil.which(PROGRAM)
    if path is None:
        message = f"Graphify is not installed. {INSTALL}"
        return {"state": "missing", "path": None, "version": None, "message": message}
    path = os.path.abspath(path)
    child = process.Child([path, "--version"], {**clean_environment(), **_OFFLINE}, _PROBE_SECONDS)
    words = as_text(child.output()).split()
    if not words:
        message = f"`{path} --version` failed. {INSTALL}"
        return {"state": "broken", "path": path, "version": None, "message": message}
    return {"state": "ok", "path": path, "version": words[-1], "message": f"Graphify {words[-1]}"}
