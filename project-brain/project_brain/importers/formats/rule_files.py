"""Agents' rule files. Each is a rule, shown at the files at which its own client would load it."""

from __future__ import annotations

import os
import posixpath
import re

from project_brain.base import braces, files
from project_brain.base.text import one_line
from project_brain.citations.citation import typed
from project_brain.hosts import instruction_files
from project_brain.hosts.instruction_files import STANDING, Place
from project_brain.importers import labels, quoting
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.markdown import sections
from project_brain.notes.note import SUMMARY_LENGTH

_SCOPE = re.compile(
    r"(?im)^[\"']?(?:globs?|paths?|apply_?to|filematchpattern)[\"']? *:(.*(?:\n+[ \t\-\]#].*)*)"
)
_EVERYTHING = ("*", "**", "**/*", "**/*.*", "*.*", ".", "")
_LONGEST_GLOB = 300
_ANYWHERE_ELSE = ("", Place("", loads_always=False))


def read(documents: list[ImportedFile]) -> list[Piece]:
    return [_convert(document) for document in documents if _is_rule(document)]


def _place(document: ImportedFile) -> tuple[str, Place] | None:
    return instruction_files.place_of(document.file.replace("\\", "/"))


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
    base, place = _place(document) or _ANYWHERE_ELSE
    root = document.source.project_root
    is_ours = base and files.is_within(root, os.path.normpath(base))
    package = files.relative(base, root) if is_ours else "."
    piece = whole(document, "rule", status="accepted")
    piece.is_watched = False
    _report_imports(document)
    opening = sections.sections(document.body.lstrip())[:1]
    headings = [section.title for section in opening if (section.level, section.start) == (1, 0)]
    named = re.sub(r"[-_.]+", " ", document.stem.removesuffix(".instructions")).strip()
    if place.path in STANDING:
        named = posixpath.normpath(f"{package}/{place.path}")
    given = (document.get("title"), *headings, document.get("description"), named)
    piece.title = one_line(labels.plain(next(filter(None, given), "")), 100)
    globs = _globs(document, place)
    is_standing = place.path in STANDING and package == "."
    if is_standing:
        document.warn("it is only a page here. The bootstrap skill makes rules of its lines")
    if globs is None or is_standing or not re.sub(r"@\S+", "", document.body).strip():
        piece.kind, piece.fields = "page", {}
        return piece
    # A `description` says when to load the rule, and not what it is.
    piece.fields["summary"] = quoting.whole(document.body, piece.title, SUMMARY_LENGTH)
    for glob in globs:
        spelt = map(str.strip, braces.expand(glob.removeprefix("!")))
        if ".." in glob.split("/") or len(glob) > _LONGEST_GLOB:
            document.warn(f"the pattern {one_line(glob, 60)!r} cannot be a scope")
            continue
        scopes = [typed(s, root).written for each in spelt for s in _scopes(each, place, package)]
        if glob[0] == "!":
            piece.fields.setdefault("except_code", []).extend(scopes)
        else:
            piece.scopes[glob] = scopes
    return piece


def _report_imports(document: ImportedFile) -> None:
    """They are not followed, since one may lead to somebody's private file."""
    beside = {other.path for other in document.source.documents}
    for _, path in instruction_files.imports_in(document.body, document.path):
        if path not in beside and os.path.isfile(os.path.join(document.source.folder, path)):
            document.warn(f"it brings in {path} with @, which needs an import of its own")


def _globs(document: ImportedFile, place: Place) -> list[str] | None:
    """Empty for a rule that the agent looks up by its description. None if only the user does."""
    mode = (document.get("trigger") or document.get("inclusion")).lower()
    globs = _written_globs(document)
    if place.path == ".clinerules" and document.field("paths") == []:
        return None  # Cline's way to switch a rule off.
    if mode in ("always", "always_on") or document.get("alwaysApply").lower() == "true":
        return ["**"]
    if mode in ("manual", "auto", "model_decision"):
        return None if mode == "manual" else []
    if globs or (place.loads_always and not mode):
        return globs or ["**"]
    return [] if document.get("description") and "workflows" not in place.path else None


def _written_globs(document: ImportedFile) -> list[str]:
    """From the header's text, since the usual `globs: *.ts, *.tsx` is not valid YAML."""
    found = []
    for entry in _SCOPE.finditer(document.text[document.header.start : document.header.end]):
        value = re.sub(r"(?m)(?:^|\s)#.*|^\s*- +|\A\s*[|>][-+]?$", "", entry[1]).strip()
        if value.startswith("[") and value.endswith("]"):
            value = value[1:-1]
        found += [part.strip(" \t\"'") for part in braces.split_outside(value, ",\n")]
    return [glob for glob in found if glob not in ("", "null", "~")]


def _scopes(written: str, place: Place, package: str) -> list[str]:
    """A glob as we spell it, from the project's root. One package's rules speak of that package."""
    glob = re.sub(r"\\+([\[\]()])", lambda m: "[[]" if m[1] == "[" else m[1], written)
    glob, prefix = glob.removeprefix("./").lstrip("/"), "" if package == "." else package + "/"
    if glob in _EVERYTHING:
        return [prefix or "./"]
    is_bare = "/" not in written.rstrip("/") and (place.like_gitignore or "*" in glob)
    if is_bare and (prefix or not re.fullmatch(r"\*\.\w+", glob)):
        glob = "**/" + glob
    glob = glob if glob.startswith(prefix) else prefix + glob
    may_be_folder = place.like_gitignore and not re.search(r"(?:\*\.\w+|\*\*|/)$", glob)
    return [glob, glob + "/"] if may_be_folder and "*" in glob else [glob]
