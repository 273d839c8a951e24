"""Keep the latest failure of each sort where `doctor` can find it, outside any repository."""

from __future__ import annotations

import sys

from project_brain.base import clock, files, state_paths
from project_brain.base.errors import BrainError


def record(name: str, context: str) -> str:
    """Save the exception being handled. Gives the log's path, or nothing if it cannot be written."""
    import traceback

    from project_brain.base.secrets import redact

    text = redact(f"{clock.now()} {context}\n{traceback.format_exc()}")[0]
    try:
        files.write_atomic(
            state_paths.in_user_state(name), text.encode("utf-8", "replace"), mode=0o600
        )
    except OSError:
        return ""
    return state_paths.in_user_state(name)


def crash(error: Exception, context: str) -> BrainError:
    """Log an unexpected exception, and word it for the user."""
    if isinstance(error, UnicodeEncodeError) and sys.getfilesystemencoding() != "utf-8":
        return BrainError(
            "locale",
            f"This locale's encoding, {sys.getfilesystemencoding()}, cannot spell "
            f"{error.object[error.start : error.end]!r} in a file's name. "
            "Use a UTF-8 locale, such as LC_ALL=C.UTF-8, and try again.",
        )
    log = record(state_paths.CRASH, context)
    return BrainError("bug", f"This is a bug in Project Brain: {error!r}. Please report it. {log}")
