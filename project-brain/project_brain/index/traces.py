"""Remove from the cache what is left of notes that were forgotten."""

from __future__ import annotations

import glob
import os
import shutil

from project_brain.base import files, state_paths
from project_brain.index.catalog import Catalog

_FILES = ("*.sqlite*", "*.md", "call-rules-*.json", state_paths.VIEWER)
_FOLDERS = (state_paths.ANSWERS, state_paths.UNMERGED, state_paths.MAP)


def erase(catalog: Catalog) -> None:
    """Rewrite the catalog, and delete all else that was made from the notes, by any release.

    SQLite leaves a deleted row's text in the file, and the text index keeps every spelling.
    """
    cache = catalog.brain.cache
    if os.path.islink(cache):
        return  # Nothing was written through it.
    catalog.write(lambda: catalog.connection.execute("DELETE FROM changes"))
    catalog.rows("VACUUM")
    catalog.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    for pattern in _FILES:
        for file in glob.glob(os.path.join(glob.escape(cache), pattern)):
            if catalog.in_memory or not os.path.basename(file).startswith(catalog.FILE):
                files.remove_if_present(file)
    for name in _FOLDERS:
        folder = os.path.join(cache, name)
        if os.path.isdir(folder) and not os.path.islink(folder):
            shutil.rmtree(folder)
