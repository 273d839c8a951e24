"""Write several new files, all or none, even if the writer is killed between two of them."""

from __future__ import annotations

import os

from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain

_READER_PATIENCE_SECONDS = 2.0


def write_new(brain: Brain, contents: dict[str, bytes]) -> None:
    """The caller holds the brain's lock, and has checked that the names are free."""
    _finish(brain)
    journal = brain.cache_file(state_paths.JOURNAL)
    if len(contents) > 1:
        texts = {path: data.decode("latin-1") for path, data in contents.items()}
        files.write_atomic(journal, jsonio.to_bytes(texts))
    written = []
    try:
        for path, data in contents.items():
            files.write_atomic(brain.file(path), data, staging=brain.cache)
            written.append(brain.file(path))
    finally:
        for file in written if len(written) < len(contents) else ():
            os.unlink(file)
        files.remove_if_present(journal)


def finish_interrupted(brain: Brain) -> None:
    """Complete what a killed writer began, or wait for a live one, before anything is read."""
    try:
        with brain.lock(_READER_PATIENCE_SECONDS):
            _finish(brain)
    except (OSError, Refused):
        return  # Reading goes on; the next call tries again.


def _finish(brain: Brain) -> None:
    journal = brain.cache_file(state_paths.JOURNAL)
    data = files.read_if_present(journal)
    if data is None:
        return
    try:
        contents = {
            brain.file(p): text.encode("latin-1") for p, text in jsonio.loads(data.decode()).items()
        }
    except (ValueError, AttributeError, Refused):
        contents = {}
    missing = [file for file in contents if not os.path.lexists(file)]
    # If none is there, the call never began or another branch is checked out: add nothing.
    for file in missing if len(missing) < len(contents) else ():
        files.write_atomic(file, contents[file], staging=brain.cache)
    os.unlink(journal)
