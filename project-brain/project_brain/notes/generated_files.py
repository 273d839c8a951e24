"""The two generated files that live outside the cache: the latest brief and the git hooks' log."""

from __future__ import annotations

import os

from project_brain.base import files, state_paths
from project_brain.notes.scan import GENERATED_MARK, is_generated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain


def write(brain: Brain, path: str, text: str) -> bool:
    """Write the file and hide it from git by name. False, with no change, if it is not ours."""
    file = brain.file(path)
    ignore = os.path.join(os.path.dirname(file), ".gitignore")
    rules = f"/.gitignore\n/{os.path.basename(file)}\n".encode()
    present = files.read_if_present(ignore)
    if present not in (None, rules) or (os.path.lexists(file) and not is_generated(file)):
        return False
    staging = os.path.dirname(brain.cache_file(state_paths.WRITE_LOCK))
    if present is None:
        files.write_atomic(ignore, rules, staging=staging)
    data = f"{GENERATED_MARK}\n{text}\n".encode("utf-8", "replace")
    if files.read_if_present(file) != data:
        files.write_atomic(file, data, staging=staging)
    return True
