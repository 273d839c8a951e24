"""Architecture decision records: Nygard's, MADR, and the many templates in between."""

from __future__ import annotations

import re

from project_brain.importers import dates, labels, translations
from project_brain.importers.decisions import decision_logs, parsing
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile, squeezed

FOLDER = re.compile(r"m?adrs?|[a-z]*decision(?:s|records?|logs?)")
_NOT_A_DECISION = re.compile(r"0*(?:readme|index|toc|summary|home|contributing|changelog)")
_TEMPLATE = re.compile(
    r"(?:m?adr|decision|record|log|n+|x+|y+|0+|\d+(?=template$))*(?:template|vorlage|plantilla)"
    r"(?:bare|minimal|short|full|long|simple|m?adr|nygard|v?\d)*|(?:m?adr)?(?:yyyymmdd|nnn+|xxx+).*"
    r"|[a-z]{2,8}adr[0nx]*template"
)
_HEADING = r"(?im)^(?: {{0,3}}#{{1,6}}|\*\*)[\W\d_]{{0,8}}(?:{})\b|^(?:{})\W{{0,3}}\n[-=]{{3}}"


def read(documents: list[ImportedFile]) -> list[Piece]:
    pieces = []
    for document in documents:
        if entries := decision_logs.read(document):
            pieces += entries
        elif is_decision(document):
            pieces.append(whole(document, "decision"))
            parsing.describe(pieces[-1])
    return pieces


def _has_heading(text: str, names: str) -> bool:
    return re.search(_HEADING.format(names, names), text) is not None


def is_decision(document: ImportedFile) -> bool:
    # A folder for each decision holds it as its README or index.
    numbered = parsing.number_of(document) is not None
    name = squeezed(re.sub(r"\.[a-z]{2}(?:-[A-Z]{2})?$", "", document.stem))  # As in README.de.md.
    if _TEMPLATE.fullmatch(name) or not document.body.strip():
        return False
    if _NOT_A_DECISION.fullmatch(name) and not (numbered and name.isalpha()):
        return False
    text = labels.shown(document.body)
    decides = _has_heading(text, f"decision|{translations.words('decision')}")
    has_context = _has_heading(text, "context")
    has_status = bool(document.get("status") or labels.first(text, parsing.STATUS))
    if any(map(FOLDER.fullmatch, document.folders)):
        return numbered or decides or has_status or (dates.span(document.stem) or (1,))[0] == 0
    named_so = re.search(
        r"(?im)\A(?:\w{2,8}-)?m?adr\W?\d|^# \W?m?adr\W{0,2}\d", f"{document.stem}\n{text[:300]}"
    )
    return (
        bool(named_so)
        or document.get("type").lower() == "adr"
        or _has_heading(text, "decision outcome")
        or (
            decides
            and has_status
            and (numbered or has_context or _has_heading(text, "consequences"))
        )
        or (numbered and (decides or has_status) and has_context)
    )
