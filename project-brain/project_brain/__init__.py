"""Project Brain: a memory for coding agents that lives in the repository."""

import sys

__version__ = "0.3.0"

# This file must parse on any Python, so that an old one gets a sentence and not a traceback.
if sys.version_info < (3, 9):  # noqa: UP036
    sys.stderr.write("Project Brain needs Python 3.9 or newer. Put a newer python3 on PATH.\n")
    sys.exit(2)
