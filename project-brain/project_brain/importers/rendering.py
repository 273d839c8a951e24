"""Turn placed pieces into the bytes of notes. These name no person, commit or time of import."""

from __future__ import annotations

from typing import Any

from project_brain.base.text import encode, some
from project_brain.citations.citation import ABOUT_KEY, Citation
from project_brain.importers import headers, next_version
from project_brain.importers.named_code import NamedCode
from project_brain.importers.piece import Piece
from project_brain.importers.relinking import Relinker
from project_brain.index.condition import LIVE, of_kind, on_branch
from project_brain.markdown import links
from project_brain.notes.kinds import DECISION_KINDS, kind_of
from project_brain.notes.note import Note
from project_brain.reading import views
from project_brain.recall.note_sources import ENTRIES_HEADING, IMPORT_KEY, PASSAGE
from project_brain.writing import citing, validation
from project_brain.writing.note_writer import Writer

REPLACES_FILES = "supersedes_files"
_SINGLE = ("plan", "violates")
_READ_IN_LOWER_CASE = ("type", "title", "status", "summary", "tags", "areas", "aliases")


class Renderer:
    """Give it the pieces oldest first: that is the order which their `after` records."""

    def __init__(
        self, writer: Writer, relinker: Relinker, code: NamedCode | None, pieces: list[Piece]
    ) -> None:
        # The notes whose sources say afresh what they replace.
        self._restated = {piece.earlier.key for piece in pieces if piece.earlier}
        self._writer, self._relinker, self._code = writer, relinker, code
        self._catalog, self._brain = writer.catalog, writer.brain
        self._latest_decision: dict[str, list[str]] = {}
        self._latest_handoff: dict[str, list[str]] = {}
        self.citations = 0

    def render(self, piece: Piece) -> bytes:
        fields = {} if piece.is_native else self._fields(piece)
        fields.update({"imported_from": piece.origin, IMPORT_KEY: piece.fingerprint})
        if piece.entry and piece.source:
            fields[PASSAGE] = piece.source
        given = Note(piece.path, self._composed(piece, fields))
        fields[next_version.GIVEN] = " ".join(next_version.marks(given))
        if piece.earlier:
            next_version.complete(
                self._catalog, piece, piece.earlier, given, fields, self._restated
            )
        return self._composed(piece, fields)

    def _composed(self, piece: Piece, fields: dict[str, Any]) -> bytes:
        text = self._relinker.rewrite(piece, headers.compose(piece, fields))
        entries = "".join(
            f"- [{views.escape(part.title)}]({links.relative(part.path, piece.path)})\n"
            for part in piece.parts
        )
        return encode(text + (f"\n{ENTRIES_HEADING}\n\n{entries}" if entries else ""))

    def _fields(self, piece: Piece) -> dict[str, Any]:
        document = piece.document
        fields: dict[str, Any] = {
            "id": piece.key if piece.is_record else "",
            "type": piece.kind,
            "title": piece.title if piece.kind else "",
            "created": piece.created,
            **piece.fields,
        }
        if not piece.entry:
            self._keep_own_fields(piece, fields)
        for key, others in piece.related.items():
            keys = [other.key for other in others]
            fields[key] = keys[0] if key in _SINGLE else [*fields.get(key, ()), *keys]
        fields[REPLACES_FILES] = piece.replaced_files
        cited = self._code.named_in(piece.text) if self._code and piece.is_watched else []
        if self._code and (places := self._places(self._code, piece, cited)):
            self.citations += len(places)
            fields[ABOUT_KEY] = list(dict.fromkeys([*document.get_list(ABOUT_KEY), *places]))
        if cited:
            self.citations += len(cited)
            own = [] if piece.entry else document.get_list("cites")
            written = {Citation.read(entry, self._brain.root).written for entry in own}
            fields["cites"] = own + [c.stored for c in cited if c.written not in written]
        self._add_for_kind(piece, fields, cited)
        return fields

    def _places(self, code: NamedCode, piece: Piece, cited: list[Citation]) -> list[str]:
        """Where it is shown without being watched."""
        if idle := [g for g, scopes in piece.scopes.items() if not any(map(code.has_file, scopes))]:
            piece.document.warn(f"no file of this project matches the pattern {some(idle)}")
        scopes = [scope for each in piece.scopes.values() for scope in each]
        listed = code.listed_in(piece.document) if piece.kind == "gotcha" else []
        return scopes + [path for path in listed if all(path != each.path for each in cited)]

    def _keep_own_fields(self, piece: Piece, fields: dict[str, Any]) -> None:
        document = piece.document
        status, statuses = document.get("status").lower(), kind_of(piece.kind).statuses
        if piece.is_record and status and "status" not in fields:
            fields["status"] = status if status in statuses else statuses[0]
        if not piece.is_record and piece.created.startswith(document.get("created") or "-"):
            del fields["created"]
        for key in _READ_IN_LOWER_CASE:
            if not fields.get(key) and not {key, key.title()} & document.fields.keys():
                fields[key] = document.field(key) or fields.get(key)
        if sources := document.get_list("sources"):
            fields["sources"] = [self._relinker.path_named(piece, path) for path in sources]
        if fields["type"] == "audit" and document.get("target"):
            fields["target"] = self._relinker.path_named(piece, document.get("target"))

    def _add_for_kind(self, piece: Piece, fields: dict[str, Any], cited: list[Citation]) -> None:
        if piece.kind in DECISION_KINDS:
            places = map(Citation.read, fields.get(ABOUT_KEY, ()))
            fields["after"] = self._decisions_before(
                piece, [*cited, *(p for p in places if not p.is_scope)]
            )
        elif piece.kind == "handoff":
            self._follow_on(piece, fields)
        elif piece.kind == "config":
            validation.hide_secret_default(self._writer, piece.title, fields)
        elif piece.kind == "hub" and self._catalog.count(of_kind("hub") & LIVE):
            fields["type"] = "hub" if piece.earlier and piece.earlier.kind == "hub" else "page"

    def _decisions_before(self, piece: Piece, cited: list[Citation]) -> list[str]:
        """Decisions from one log saw each other, and must not pass for rivals."""
        before: list[str] = []
        for citation in cited:
            if citation.path not in self._latest_decision:
                self._latest_decision[citation.path] = citing.decisions_on(
                    self._catalog, [citation]
                )
            before += self._latest_decision[citation.path]
            self._latest_decision[citation.path] = [piece.key]
        return sorted(set(before) - {piece.key})

    def _follow_on(self, piece: Piece, fields: dict[str, Any]) -> None:
        """It follows those imported before it, and gives way to a handoff written here."""
        # With an agent named, its steps are those of its header and not looked for in its text.
        fields["agent"] = fields.get("agent") or piece.document.get("agent") or "import"
        branch = fields.get("branch", "")
        labels = (branch, branch or self._brain.branch())
        present = self._catalog.notes(of_kind("handoff") & on_branch(*labels))
        if any(not entry.get(IMPORT_KEY) for entry in present):
            fields["status"] = "retired"
        imported = [entry.key for entry in present if entry.get(IMPORT_KEY)]
        fields["after"] = self._latest_handoff.get(branch, imported)
        self._latest_handoff[branch] = [piece.key]
