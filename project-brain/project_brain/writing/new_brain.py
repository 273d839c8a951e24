"""Start a brain: a few short files, each written only if it is missing."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Missing, Refused
from project_brain.base.secrets import redact
from project_brain.base.text import one_line
from project_brain.git import changes
from project_brain.git import repo as git
from project_brain.git.repo import optional
from project_brain.notes import brain as brains
from project_brain.notes.brain import FIRST_SETTINGS, SETTINGS, Brain
from project_brain.notes.starter_pages import STARTER_PAGES
from project_brain.writing import new_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_GUIDE = """\
# How this brain is kept

- `records/` has one file for each decision, gotcha, handoff, task or bug. Add them with the
  `project-brain` command or its MCP tools. Never edit a committed one: update or supersede it.
- `wiki/` has pages, which anyone may edit in place. `raw/` has source material, never edited.
- `cache/` is rebuilt on demand and stays out of git. Commit everything else with the code.
- Keep to a live `rule`. Other notes are dated reference: where they and the code differ, the code wins.
"""
_ATTRIBUTES = ".gitattributes"
# GitHub folds these away in a pull request's diff, and `review` says what they hold.
_FOLDED = tuple(
    f"records/{kind}/** linguist-generated=true" for kind in ("handoff", "merge", "update")
)


def default_root(cwd: str) -> str:
    """An existing brain's project, or else the repository's root, or else `cwd`."""
    repo = git.find(os.path.realpath(cwd))
    existing = brains.find(cwd) if repo else None
    return existing.root if existing else repo.top if repo else cwd


def init(root: str, title: str = "") -> dict[str, Any]:
    if not os.path.isdir(root):
        raise Missing("no-folder", f"{root} is not a folder. Create it, or check the path.")
    brain = Brain(os.path.realpath(root))
    existed = brains.is_brain(brain.folder)
    if not existed and (os.path.islink(brain.folder) or os.path.isfile(brain.folder)):
        raise Refused("in-the-way", f"{brain.folder} is a link or a file. Move it away first.")
    if not existed and (left_out := brains.left_out_of_checkout(root)):
        raise left_out
    brain.settings()
    created = []
    for path, data in _starter_files(one_line(redact(title)[0])).items():
        if not os.path.lexists(os.path.join(brain.folder, path)):
            files.write_atomic(brain.file(path), data)
            created.append(brain.shown(path))
    if _fold_bookkeeping(brain):
        created.append(brain.shown(_ATTRIBUTES))
    ignored = {}
    with optional(brain.repo, "whether git ignores the brain"):
        ignored = changes.ignoring_rules(brain.repo, [brain.shown(SETTINGS)]) if brain.repo else {}
    warnings = [
        f"Git ignores the brain ({rule}). Change that rule to share it."
        for rule in ignored.values()
    ]
    return {
        "root": brain.root,
        "path": brains.FOLDER,
        "existed": existed,
        "git": brain.repo is not None,
        "created": created,
        "warnings": warnings,
    }


def _fold_bookkeeping(brain: Brain) -> bool:
    """Add the lines that the brain's attributes lack. One that turns the folding off is respected."""
    file = os.path.join(brain.folder, _ATTRIBUTES)
    if os.path.islink(file) or os.path.isdir(file):
        return False
    present = files.read_if_present(file) or b""
    if b"linguist-generated" in present:
        return False
    newline = b"\r\n" if b"\r\n" in present else b"\n"
    lines = [present.rstrip(b"\r\n")] * bool(present) + [line.encode() for line in _FOLDED]
    files.write_atomic(file, newline.join(lines) + newline)
    return True


def _starter_files(project: str) -> dict[str, bytes]:
    """A new brain's files, with no date, name or id, so that two people's never conflict."""
    contents = {
        SETTINGS: FIRST_SETTINGS,
        "CLAUDE.md": _GUIDE.encode(),
        ".graphifyignore": b"*\n",
    }
    for path, (title, summary, body) in STARTER_PAGES.items():
        title = project if project and path == "wiki/index.md" else title
        fields = {"type": "page", "title": title, "summary": summary}
        contents[path] = new_record.compose(fields, f"# {title}\n\n{body}")
    return contents
