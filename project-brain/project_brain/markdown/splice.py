"""Edit a file as clean text while its untouched bytes stay exactly as they were."""

from __future__ import annotations

from project_brain.base.errors import Refused
from project_brain.base.text import BOM, decode_exact, encode, newline_of, unix_newlines


class Draft:
    """`text` has no BOM and `\\n` endings. New text takes the file's own endings and codec."""

    def __init__(self, data: bytes) -> None:
        exact, self._codec = decode_exact(data)
        if exact.encode(self._codec, "replace") != data:
            raise Refused("bad-text", "The file mixes encodings. Save it as UTF-8, then retry.")
        self._bom = BOM if exact.startswith(BOM) else ""
        self._exact = exact[len(self._bom) :]
        self._newline = newline_of(self._exact)
        self.text = unix_newlines(self._exact)

    def _exact_offset(self, offset: int) -> int:
        pair = self._exact.find("\r\n")
        while 0 <= pair < offset:
            offset += 1
            pair = self._exact.find("\r\n", pair + 2)
        return offset

    def replace(self, start: int, end: int, new: str) -> None:
        before, after = (
            self._exact[: self._exact_offset(start)],
            self._exact[self._exact_offset(end) :],
        )
        self._exact = before + unix_newlines(new).replace("\n", self._newline) + after
        self.text = unix_newlines(self._exact)

    def to_bytes(self) -> bytes:
        return encode(self._bom + self._exact, self._codec)
