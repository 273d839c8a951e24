"""Look in the usual places for notes that a project could import. Cheap: `init` waits for it."""

from __future__ import annotations

import glob
import os
import re

from project_brain.base import files
from project_brain.base.text import decode
from project_brain.citations.source_file import WorkingTree
from project_brain.git.repo import optional
from project_brain.hosts import instruction_files, registry
from project_brain.hosts.settings_files.section import BEGIN, END
from project_brain.importers.formats import adr, solved_problems
from project_brain.importers.source_folder import DEPENDENCIES, MARKDOWN, squeezed
from project_brain.notes import note, scan, vault
from project_brain.notes.brain import Brain
from project_brain.recall.note_sources import IMPORT_KEY

_DEPTH = 4
_MOST_FOLDERS = 2000
_NOT_DOCUMENTS = (*DEPENDENCIES, "vendor", "target", "build", "dist", "venv")
_RULES_FOLDERS = (".clinerules", ".kilocode", ".roo", ".cursor")
_BANK = {"projectbrief", "productcontext", "activecontext", "systempatterns", "techcontext"}


def importable(brain: Brain) -> list[dict[str, str]]:
    """The `path` and `what` of each, less those that notes were already imported from."""
    found = [*_in_project(brain.root), *_outside(brain)]
    paths = scan.Scan(brain).stamps
    pages = [note.load(brain, path) for path in paths if os.access(brain.file(path), os.R_OK)]
    origins = [page.get("imported_from") for page in pages if page.get(IMPORT_KEY)]
    listed = []
    for folder, what in found:
        inside = files.is_within(brain.root, folder)
        path = files.relative(folder, brain.root) if inside else folder
        prefix = (path if inside else os.path.basename(folder)) + "/"
        if not any(f"{origin}/".startswith(prefix) for origin in origins):
            listed.append({"path": path, "what": what})
    uncited = any("{{src " in page.body and not page.get(IMPORT_KEY) for page in pages)
    if uncited and not any(page.get("adds_citations") for page in pages):
        listed.append({"path": brain.prefix.rstrip("/"), "what": "inline citations"})
    return listed


def instructions(brain: Brain) -> list[str]:
    """The project's CLAUDE.md files and their relatives, with what they import. Outermost first."""
    with optional(brain.repo, "the agents' instruction files"):
        paths = WorkingTree(brain.root, brain.repo, {}).paths()
        standing = [path for path in paths if path.rpartition("/")[2] in instruction_files.STANDING]
        texts = instruction_files.read_all(brain.root, paths, standing)
        # A file that holds only our own block has nothing of the team's.
        ours = {
            p for p, text in texts.items() if text.startswith(BEGIN) and text.strip().endswith(END)
        }
        return sorted((path for path in texts if path not in ours), key=lambda p: p.count("/"))
    return []


def _in_project(root: str) -> list[tuple[str, str]]:
    found, level = [], [root]
    for _ in range(_DEPTH + 1):
        deeper = []
        for folder in level[:_MOST_FOLDERS]:
            _, subfolders, names = next(os.walk(folder), ("", [], []))
            found += [(place, "agent rules") for place in _rules_in(folder, subfolders + names)]
            if folder != root and (what := _what(folder, names)):
                found.append((folder, what))
                continue
            deeper += [
                os.path.join(folder, name)
                for name in sorted(subfolders)
                if (name[0] != "." or name in _RULES_FOLDERS) and name not in _NOT_DOCUMENTS
            ]
        level = [f for f in deeper if not os.path.islink(f) and not os.path.lexists(f + "/.git")]
    return found + _named_by_adr_tools(root, [folder for folder, _ in found])


def _rules_in(folder: str, names: list[str]) -> list[str]:
    known = (place.path for place in instruction_files.PLACES)
    places = (
        p.split("/") for p in known if p not in instruction_files.STANDING and "workflows" not in p
    )
    paths = (os.path.join(folder, *place) for place in places if place[0] in names)
    return [
        path
        for path in paths
        if os.path.isfile(path)
        or any(name.lower().endswith(MARKDOWN) for _, _, held in os.walk(path) for name in held)
    ]


def _what(folder: str, names: list[str]) -> str:
    stems = {squeezed(name.rpartition(".")[0]) for name in names if name.lower().endswith(MARKDOWN)}
    if len(stems & _BANK) > 1:
        return "a memory bank"
    name, has_notes = squeezed(os.path.basename(folder)), stems - {"readme", "index"}
    if solved_problems.FOLDER.fullmatch(name):  # These are often filed in a folder for each kind.
        filed = glob.iglob(os.path.join(glob.escape(folder), "*", "*.md"))
        notes = has_notes or any(os.path.basename(f).lower() != "readme.md" for f in filed)
        return "solved problems" if notes else ""
    return "decision records" if adr.FOLDER.fullmatch(name) and has_notes else ""


def _named_by_adr_tools(root: str, known: list[str]) -> list[tuple[str, str]]:
    marker = os.path.join(root, ".adr-dir")
    named = decode(files.read_bytes(marker)).strip() if os.path.isfile(marker) else ""
    folder = os.path.realpath(os.path.join(root, named.replace("\0", "")))
    is_new = folder not in (root, *known) and files.is_within(root, folder)
    return [(folder, "decision records")] if is_new and os.path.isdir(folder) else []


def _outside(brain: Brain) -> list[tuple[str, str]]:
    checkout = os.path.dirname(brain.repo.common_dir) if brain.repo else brain.root
    claude = registry.named("claude").folder
    memory = os.path.join(claude, "projects", re.sub("[^A-Za-z0-9]", "-", checkout), "memory")
    devbrain = os.path.expanduser(os.environ.get(vault.VARIABLES[2]) or "~/vault")
    project = os.path.join(devbrain, "Projects", os.path.basename(checkout))
    marked = (
        (memory, "MEMORY.md", "Claude Code's memory of this project"),
        (project, "HANDOFF.md", "a DevBrain project"),
    )
    return [
        (folder, what)
        for folder, name, what in marked
        if os.path.isfile(os.path.join(folder, name))
    ]
