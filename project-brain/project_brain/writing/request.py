"""What a caller asks `add` or `edit` to write."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import NamedTuple
else:
    from types import SimpleNamespace

    class NamedTuple(SimpleNamespace):
        """As much of the real one as is used here. Loading that is a twentieth of an `add`."""

        def _replace(self, **changes):
            return type(self)(**{**vars(self), **changes})


class WriteRequest(NamedTuple):
    """As typed, and not yet checked. Paths may start at `cwd`.

    In `fields`, None removes a key. `rules` has the texts given for each of `RULE_KEYS`.
    """

    title: str | None = None
    body: str | None = None
    fields: Mapping[str, object] = {}
    cite: Sequence[str] = ()
    quote: Sequence[str] = ()
    about: Sequence[str] = ()
    rules: Mapping[str, Sequence[str]] = {}
    cwd: str = ""
    # For `add` only.
    supersedes: Sequence[str] = ()
    tasks: Sequence[str] = ()
    raw: str = ""
    path: str = ""
    # For `edit` only.
    expected_hash: str | None = None
    amend: bool = False
    section: str | None = None
    append: bool = False
    link: Sequence[str] = ()
    uncite: Sequence[str] = ()
    tag: Sequence[str] = ()
