"""Look in the usual places for notes that a project could import. Cheap: `init` waits for it."""

from __future__ import annotations

import os
import posixpath
import re

from project_brain.base import files
from project_brain.base.text import decode
from project_brain.citations.source_file import WorkingTree
from project_brain.git.repo import optional
from project_brain.hosts import instruction_files, registry
from project_brain.hosts.instruction_files import STANDING
from project_brain.hosts.settings_files.section import BEGIN, END
from project_brain.importers.formats import adr, solved_problems
from project_brain.importers.source_folder import DEPENDENCIES, MARKDOWN, squeezed
from project_brain.notes import note, scan, vault
from project_brain.notes.brain import Brain
from project_brain.recall.note_sources import IMPORT_KEY

_NOT_DOCUMENTS = {*DEPENDENCIES, "vendor", "target", "build", "dist", "venv"}
_HIDDEN = re.compile(r"(?:^|/)\.(?!(?:kilocode|roo|cursor)(?:/|$))")
_FOLDERS = ((solved_problems.FOLDER, "solved problems"), (adr.FOLDER, "decision records"))
_BANK = {"projectbrief", "productcontext", "activecontext", "systempatterns", "techcontext"}


def importable(brain: Brain) -> list[dict[str, str]]:
    """The `path` and `what` of each, less those that notes were already imported from."""
    found = {**_named_by_adr_tools(brain.root), **_in_project(brain), **_outside(brain)}
    paths = scan.Scan(brain).paths()
    pages = [note.load(brain, path) for path in paths if os.access(brain.file(path), os.R_OK)]
    origins = [page.get("imported_from") for page in pages if page.get(IMPORT_KEY)]
    listed = []
    for path, what in found.items():
        prefix = (os.path.basename(path) if os.path.isabs(path) else path) + "/"
        if not any(f"{origin}/".startswith(prefix) for origin in origins):
            listed.append({"path": path, "what": what})
    uncited = any("{{src " in page.body and not page.get(IMPORT_KEY) for page in pages)
    if uncited and not any(page.get("adds_citations") for page in pages):
        listed.append({"path": brain.prefix.rstrip("/"), "what": "inline citations"})
    return listed


def instructions(brain: Brain) -> list[str]:
    """The project's CLAUDE.md files and their relatives, with what they import. Outermost first."""
    paths = _paths(brain)
    standing = [path for path in paths if posixpath.basename(path) in STANDING]
    texts = instruction_files.read_all(brain.root, paths, standing)
    # A file that holds only our own block has nothing of the team's.
    ours = {p for p, text in texts.items() if text.startswith(BEGIN) and text.strip().endswith(END)}
    return sorted((path for path in texts if path not in ours), key=lambda p: p.count("/"))


def _paths(brain: Brain) -> list[str]:
    with optional(brain.repo, "what the team has already written"):
        return WorkingTree(brain.root, brain.repo, {}).paths()
    return []


def _in_project(brain: Brain) -> dict[str, str]:
    found: dict[str, str] = {}
    held: dict[str, set[str]] = {}
    for path in sorted(path for path in _paths(brain) if path.lower().endswith(MARKDOWN)):
        folder, name = posixpath.split(path)
        if _NOT_DOCUMENTS.intersection(folder.split("/")):
            continue
        base, place = instruction_files.place_of(path) or ("", None)
        if place and place.path not in STANDING and "workflows" not in place.path:
            found[base + place.path] = "agent rules"
        elif folder and not _HIDDEN.search(folder):
            # Write-ups are often filed in a folder for each kind.
            above = posixpath.dirname(folder)
            folder = above if solved_problems.FOLDER.fullmatch(_name(above)) else folder
            held.setdefault(folder, set()).add(squeezed(name.rpartition(".")[0]))
    for folder, stems in sorted(held.items()):
        if (what := _what(folder, stems)) and not any(folder.startswith(f"{f}/") for f in found):
            found[folder] = what
    return found


def _name(folder: str) -> str:
    return squeezed(posixpath.basename(folder))


def _what(folder: str, stems: set[str]) -> str:
    if len(stems & _BANK) > 1:
        return "a memory bank"
    named = (what for pattern, what in _FOLDERS if pattern.fullmatch(_name(folder)))
    return next(named, "") if stems - {"readme", "index"} else ""


def _named_by_adr_tools(root: str) -> dict[str, str]:
    marker = os.path.join(root, ".adr-dir")
    named = decode(files.read_bytes(marker)).strip() if os.path.isfile(marker) else ""
    folder = os.path.realpath(os.path.join(root, named.replace("\0", "")))
    is_ours = folder != root and files.is_within(root, folder) and os.path.isdir(folder)
    return {files.relative(folder, root): "decision records"} if is_ours else {}


def _outside(brain: Brain) -> dict[str, str]:
    checkout = os.path.dirname(brain.repo.common_dir) if brain.repo else brain.root
    claude = registry.named("claude").folder
    memory = os.path.join(claude, "projects", re.sub("[^A-Za-z0-9]", "-", checkout), "memory")
    devbrain = os.path.expanduser(os.environ.get(vault.VARIABLES[2]) or "~/vault")
    project = os.path.join(devbrain, "Projects", os.path.basename(checkout))
    marked = {
        os.path.join(memory, "MEMORY.md"): "Claude Code's memory of this project",
        os.path.join(project, "HANDOFF.md"): "a DevBrain project",
    }
    return {os.path.dirname(file): what for file, what in marked.items() if os.path.isfile(file)}
