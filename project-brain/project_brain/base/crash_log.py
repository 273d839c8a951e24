"""Keep the latest failure of each sort where `doctor` can find it, outside any repository."""

from __future__ import annotations

import os

from project_brain.base import clock, files
from project_brain.base.errors import BrainError

HOOK = "last-hook-failure.log"  # hooks.json writes this one too, when Python cannot even start.
CRASH = "last-crash.log"


def log_file(name: str) -> str:
    return os.path.join(files.state_folder(), name)


def record(name: str, context: str) -> str:
    """Save the exception being handled. Gives the log's path, or nothing if it cannot be written."""
    import traceback

    from project_brain.base.secrets import redact

    text = redact(f"{clock.now()} {context}\n{traceback.format_exc()}")[0]
    try:
        files.write_atomic(log_file(name), text.encode("utf-8", "replace"), mode=0o600)
    except OSError:
        return ""
    return log_file(name)


def crash(error: Exception, context: str) -> BrainError:
    """Log an unexpected exception, and word it for the user."""
    log = record(CRASH, context)
    return BrainError("bug", f"This is a bug in Project Brain: {error!r}. Please report it. {log}")
