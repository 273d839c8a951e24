"""The rule files of Cursor, Claude Code and Copilot. Each is a gotcha, shown at the files it covers."""

from __future__ import annotations

import re

from project_brain.base import braces
from project_brain.base.text import one_line
from project_brain.importers import labels, quoting
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.markdown import sections
from project_brain.notes.note import SUMMARY_LENGTH

# Where the clients look, from a project's root or from one of its packages.
PLACES = (
    ".cursor/rules", ".cursorrules", ".claude/rules", ".github/instructions",
    ".github/copilot-instructions.md",
)  # fmt: skip
_IN_PLACE = re.compile(rf"(.*)/({'|'.join(map(re.escape, PLACES))})(?:/.*)?", re.S)
# These hold everywhere unless they name files. The others are left for the agent to look up.
_ALWAYS_LOADED = (".cursorrules", ".claude/rules", ".github/copilot-instructions.md")
_SCOPE = re.compile(r"(?im)^[\"']?(?:globs?|paths?|apply_?to)[\"']? *:(.*(?:\n[ \t\-\]#].*)*)")
_EVERYTHING = ("*", "**", "**/*", "**/*.*", "*.*", ".", "")
_LONGEST_GLOB = 300


def read(documents: list[ImportedFile]) -> list[Piece]:
    return [_convert(document) for document in documents if _is_rule(document)]


def _place(document: ImportedFile) -> re.Match[str] | None:
    return _IN_PLACE.fullmatch(document.file.replace("\\", "/"))


def _is_rule(document: ImportedFile) -> bool:
    if not document.body.strip() or (document.name == "readme" and not _written_globs(document)):
        return False
    return bool(
        _place(document)
        or document.path.lower().endswith((".mdc", ".instructions.md"))
        or any(document.field(key) is not None for key in ("globs", "applyTo", "alwaysApply"))
        or ("rules" in document.folders and document.field("paths"))
    )


def _convert(document: ImportedFile) -> Piece:
    piece = whole(document, "gotcha")
    headings = [s.title for s in sections.sections(document.body)[:1] if s.level == 1]
    named = re.sub(r"[-_.]+", " ", document.stem.removesuffix(".instructions")).strip()
    given = (document.get("title"), *headings, document.get("description"), named)
    piece.title = one_line(labels.plain(next(filter(None, given), "")), 100)
    # A `description` says when to load the rule, and not what it is.
    piece.fields["summary"] = quoting.whole(document.body, piece.title, SUMMARY_LENGTH)
    place, globs = _place(document), _written_globs(document)
    piece.base = place[1] if place and place[2].startswith((".cursor", ".claude")) else ""
    is_always = document.get("alwaysApply").lower() == "true"
    if is_always or (not globs and place and place[2] in _ALWAYS_LOADED):
        globs = ["**"]
    piece.scopes = [scope for glob in globs for scope in _as_scopes(glob, document)]
    piece.is_watched = False
    return piece


def _written_globs(document: ImportedFile) -> list[str]:
    """From the header's text, since the usual `globs: *.ts, *.tsx` is not valid YAML."""
    found = []
    for entry in _SCOPE.finditer(document.text[document.header.start : document.header.end]):
        value = re.sub(r"(?m)(?:^|\s)#.*|^\s*- +|\A\s*[|>][-+]?$", "", entry[1]).strip()
        if value.startswith("[") and value.endswith("]"):
            value = value[1:-1]
        found += [part.strip(" \t\"'") for part in braces.split_outside(value, ",\n")]
    return [glob for glob in found if glob not in ("", "null", "~")]


def _as_scopes(glob: str, document: ImportedFile) -> list[str]:
    if glob.startswith("!") or ".." in glob.split("/") or len(glob) > _LONGEST_GLOB:
        document.warn(f"the pattern {one_line(glob, 60)!r} cannot be a scope, and is not applied")
        return []
    spelt = [each.strip().removeprefix("./").lstrip("/") for each in braces.expand(glob)]
    return ["./" if each in _EVERYTHING else each for each in spelt]
