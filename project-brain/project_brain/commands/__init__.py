"""One module a command, each declaring an `OPERATION`.

The command line, the MCP schemas and the reference page are all made from these declarations.
`audit_open.py` is `audit-open`; a trailing underscore keeps `import_.py` importable.
"""

from __future__ import annotations

import os
from functools import cache

from project_brain.base.errors import WrongCall, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.commands._declaration import Operation


@cache
def _modules() -> dict[str, str]:
    stems = (name[:-3] for name in os.listdir(os.path.dirname(__file__)) if name.endswith(".py"))
    return {stem.rstrip("_").replace("_", "-"): stem for stem in stems if stem[0] != "_"}


def names() -> list[str]:
    return sorted(_modules())


def load(name: str) -> Operation:
    modules = _modules()
    if name not in modules:
        raise WrongCall(
            "unknown-command",
            f"Unknown command {name!r}.{did_you_mean(name, modules)} See `project-brain --help`.",
        )
    operation: Operation = __import__(f"{__name__}.{modules[name]}", fromlist=["_"]).OPERATION
    return operation
