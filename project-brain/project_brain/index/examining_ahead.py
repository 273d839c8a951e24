"""Search the bodies that the examiner left, where nobody waits for it, so that showing them is free."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack, contextmanager, suppress

from project_brain.base import deadline, installation
from project_brain.index.catalog import Catalog
from project_brain.index.condition import Filter
from project_brain.notes.brain import Brain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_UNEXAMINED = Filter("has_credential IS NULL")
_SOME = 250  # About a twentieth of a second.
_SECONDS_TO_STORE = 0.3
_HELPER = (
    "import sys; sys.path.append(sys.argv[1]); "
    f"from {__name__} import examine_all; examine_all(*sys.argv[2:])"
)


def examine_some(catalog: Catalog, limit: int = _SOME) -> None:
    for entry in catalog.notes(_UNEXAMINED, "live", limit):
        if deadline.seconds_left() > _SECONDS_TO_STORE:
            entry.examine()


def examine_all(root: str, folder: str) -> None:
    with Catalog(Brain(root, folder), trusting=True) as catalog:
        examine_some(catalog, limit=-1)


@contextmanager
def meanwhile(catalog: Catalog) -> Iterator[None]:
    """Examine them all on another core. If that fails, each is still examined before it is shown."""
    brain = catalog.brain
    with ExitStack() as helper:
        # The helper looks for the catalog's file inside the brain, where a vault has none.
        if catalog.count(_UNEXAMINED) > _SOME and not (catalog.in_memory or brain.is_personal):
            from subprocess import DEVNULL, Popen

            places = os.path.dirname(installation.PACKAGE), brain.root, brain.folder
            command = [sys.executable, "-I", "-S", "-c", _HELPER, *places]
            with suppress(OSError):
                helper.enter_context(Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL))
        yield
