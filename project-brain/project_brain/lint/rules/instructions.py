"""Paths that CLAUDE.md, AGENTS.md and rule files name, and that no longer exist.

Most absent paths there are placeholders, outputs, branches or other repositories' folders, so one
is reported only on evidence that it was meant to be here.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from project_brain.git import changes
from project_brain.hosts import instruction_files
from project_brain.lint.inspection import Inspection
from project_brain.lint.issue import INFO, Issue
from project_brain.markdown import frontmatter, links, prose

_PATH = re.compile(r"(?:\./)?((?:[\w.@-]+/)+[\w.@*-]*)(?::\d+(?:-\d+)?|#[\w.-]+)?")
_PLACEHOLDER = re.compile(
    r"(?i)(?<![a-z])(?:path/to|foo|bar|baz|my|your|some|example|sample|new|x+|n+|y{4})(?![a-z])"
    r"|name(?:here)?\b|\.\.|[<{$]|(?-i:[/_](?:My|Your|Foo)[A-Z])"
)
# In such a sentence a path may be an example, something to make or avoid, or somebody else's.
_MAY_BE_ABSENT = re.compile(
    r"(?i)\b(?:e\.g|examples?|such as|like|not?|never|don.t|avoid|instead|creat\w+|writ\w+|new|sav\w+"
    r"|outputs?|removed|deleted|renamed|formerly|old|was|if|optional\w*|repo|repository|upstream)\b"
    r"|://|❌"
)
_SOURCE_FOLDERS = ("src", "lib")
_SIDE_FOLDERS = {"test", "tests", "examples", "docs"}


def check(inspection: Inspection) -> Iterator[Issue]:
    if inspection.scope is not None or inspection.brain.is_personal:
        return
    paths = inspection.freshness.checker.paths()
    texts = instruction_files.read_all(inspection.brain.root, paths, paths)
    for file, text in texts.items():
        folder = posixpath.dirname(file)
        for offset, path in (*_linked(inspection, file, text), *_named(inspection, text)):
            if not inspection.may_be_elsewhere({path, posixpath.join(folder, path)}):
                now = _renamed(inspection, path) or " or ".join(_new_places(path, paths))
                remedy = f"Perhaps it is now {now}." if now else "Correct or remove it."
                line, problem = text.count("\n", 0, offset) + 1, f"`{path}` does not exist."
                yield Issue(INFO, "dead-reference", f"../{file}", line, problem, remedy)


def _linked(inspection: Inspection, file: str, text: str) -> Iterator[tuple[int, str]]:
    """Dead links and `@` imports. Cursor's `mdc:` links start at the root."""
    folder = posixpath.dirname(file)
    found = links.find(text.replace("](mdc:", "](/../"), frontmatter.read(text))
    named = [(k.start, posixpath.join(folder, k.target)) for k in found if not k.is_wiki]
    named += (pair for pair in instruction_files.imports_in(text, file) if pair[1].endswith(".md"))
    for offset, target in named:
        path = posixpath.normpath(target).lstrip("/")
        is_example = re.search(r"(?i)example|e\.g", text[:offset].rpartition("\n")[2])
        if "." in path and not (is_example or _PLACEHOLDER.search(path)):
            if not (inspection.exists(path) or inspection.exists(path.removeprefix(folder + "/"))):
                yield offset, path


def _named(inspection: Inspection, text: str) -> Iterator[tuple[int, str]]:
    """Paths in backticks that exist neither at the root nor below it."""
    for offset, span in prose.code_spans(text):
        path = match[1] if (match := _PATH.fullmatch(span)) else ""
        if not path or path.rstrip("/") in inspection.present_paths or _PLACEHOLDER.search(path):
            continue
        before, after = text[:offset].rpartition("\n")[2], text[offset:].partition("\n")[0]
        sentence = re.split(r"(?<!e\.g)\. ", before)[-1] + after.partition(". ")[0]
        if after.startswith(f"`{span}`](") or _MAY_BE_ABSENT.search(re.sub("`.*?`", "", sentence)):
            continue
        if _was_meant_here(inspection, path) and not inspection.exists(path):
            yield offset, path


def _was_meant_here(inspection: Inspection, path: str) -> bool:
    """Whether it was here, has a namesake, or would stand among files of its sort."""
    present = inspection.present_paths

    def has(glob: str) -> bool:
        return any(map(re.compile(_pattern(glob)).fullmatch, present))

    folder, name = posixpath.split(path.rstrip("/"))
    top, extension = path.partition("/")[0], posixpath.splitext(name)[1]
    if "*" in name:
        return name[0] != "*" and folder in present and has(name) and not has(path)
    if path.rstrip("/") in inspection.former_paths:
        return True
    if not folder or not (extension or path.endswith("/")):
        return False  # Such as a branch, or a folder that is named in order to forbid it.
    if name in present:
        return top in _SOURCE_FOLDERS or (top[0] != "." and inspection.exists(top))
    return bool(extension) and (has(f"{folder}/*{extension}") or has(f"{folder}/*/*{extension}"))


def _pattern(glob: str) -> str:
    return re.escape(glob).replace(r"\*", "[^/]*")


def _renamed(inspection: Inspection, path: str) -> str:
    repo = inspection.brain.repo
    now = changes.renamed_to(repo, path) if repo and path in inspection.churn else ""
    return now if now and inspection.exists(now) else ""


def _new_places(path: str, paths: list[str]) -> list[str]:
    """The one or two files or folders of that name whose paths have most in common with it."""
    parts = path.rstrip("/").split("/")
    namesake = re.compile(rf"(?:^|.*/){_pattern(parts[-1])}" + ("/" if path[-1] == "/" else "$"))
    likeness = {}
    for match in filter(None, map(namesake.match, paths)):
        place = posixpath.join(posixpath.dirname(match[0]), parts[-1]) if "*" in path else match[0]
        theirs = {*place.split("/")}
        likeness[place] = len(theirs & {*parts}) - len(theirs & _SIDE_FOLDERS - {*parts})
    is_only_file = len(likeness) == 1 and path[-1] != "/"
    least = 0 if is_only_file else max([len(parts) / 2, *likeness.values()])
    best = sorted(place for place, shared in likeness.items() if shared >= least)
    return best if len(best) <= 2 else []
