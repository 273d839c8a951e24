"""What the catalog knows about a note without opening it."""

from __future__ import annotations

from project_brain.base import jsonio
from project_brain.markdown.fields import as_list, as_text, by_name, plain_key
from project_brain.notes.header_keys import KEYS, RULE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.index.catalog import Catalog


class Entry:
    """`key` is how records name it: a record's id, or a page's path. `status` is the present one.

    Its title, summary and fields are redacted.
    """

    def __init__(self, row: tuple[Any, ...], catalog: Catalog) -> None:
        self.n: int = row[0]
        self.path: str = row[1]
        self.hash: str = row[2]
        self.key: str = row[3]
        self.kind: str = row[4]
        self.title: str = row[5]
        self._summary: str = row[6]
        self.written_status: str = row[7]
        self.status: str = row[8]
        self.live = bool(row[9])
        self.successor: str = row[10]
        self.contested = bool(row[11])
        self.created: str = row[12]
        self.modified: float = row[13]
        self.branch: str = row[14]
        self._header: str = row[15]
        self._has_credential: int | None = row[16]
        self.body_length: int = row[17]
        self._fields: dict[str, object] | None = None
        self._named: dict[str, object] | None = None
        self._catalog = catalog

    @property
    def summary(self) -> str:
        self.examine()
        return self._summary

    @property
    def has_credential(self) -> bool:
        """Whether text that is taken from its file has to be redacted."""
        self.examine()
        return bool(self._has_credential)

    def examine(self) -> None:
        """Search its body for credentials, if indexing left that."""
        if self._has_credential is None:
            self._summary, self._has_credential = self._catalog.examiner.finish(self, self._summary)

    @property
    def fields(self) -> dict[str, object]:
        """Its header, with our keys spelt our way."""
        if self._fields is None:
            self._fields = jsonio.loads(self._header)
        return self._fields

    @property
    def has_header(self) -> bool:
        return self._header != "{}"

    @property
    def is_record(self) -> bool:
        return self.path.startswith("records/")

    @property
    def is_rule(self) -> bool:
        """Whether it says how to work here: by its kind, or by a key that is enforced."""
        return self.kind == "rule" or any(map(self.get_list, RULE_NAMES))

    @property
    def level(self) -> str:
        """Its severity or priority, as written."""
        return self.get("severity") or self.get("priority")

    def _value(self, key: str) -> object:
        if self._named is None:
            header = self._header if key in KEYS else plain_key(self._header)
            if f'"{plain_key(key)}":' not in header:
                return None  # Most keys are absent, and loading `json` is a tenth of a search.
            self._named = by_name(self.fields)
        return self._named.get(key)

    def get(self, key: str) -> str:
        return as_text(self._value(key))

    def get_list(self, key: str) -> list[str]:
        return as_list(self._value(key))
