"""Read the rules on calls out of the catalog, leaving out any that cannot fire or always would."""

from __future__ import annotations

import os
import re

from project_brain.base import deadline
from project_brain.base.text import one_line, plural
from project_brain.index import queries
from project_brain.index.condition import RECORDS, of_kind, with_header_key
from project_brain.recall import unchecked_rules
from project_brain.recall.call_rules import is_protected
from project_brain.shell import runners, word_patterns
from project_brain.shell.line import ShellLine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain
    from project_brain.recall.call_rules import Compiled

KEYS = ("forbid_command", "before", "protect")
# Up to this many, every record is watched, so that a key typed into any of them counts at once.
_FEW_RECORDS = 300
_SECONDS_TO_FOLLOW = 1.0
# A rule that matches a third of these stops whatever an agent does.
_EVERYDAY_COMMANDS = (
    "ls -la", "cat README.md", "grep -rn name src", "git status", "echo done", "make test",
    "sed -n 1,20p notes.txt", "python3 main.py", "head -5 index.js",
)  # fmt: skip
_REGULAR_EXPRESSION = r"^\^|\$$|\\[sbwd]|\.\+|\.\*\s*[\w-]"
# As a word processor or a manual writes a command, or a list that lacks its brackets.
_PROSE = r"^\$ |^[^'\"]*(?:[\u201c\u2018\u00a0]|\s[\u2013\u2014]|, |\s(?:\.\.\.|\u2026)$)"
_PLAINLY = (
    "Give each one by itself, as it is typed: no list, `$`, `...`, or curly quotes and dashes."
)
_EVERYDAY_PATHS = ("a.txt", "Main.java", "one/two.py", "three/four/five.ts", "six/seven/eight.go")


def compile_rules(catalog: Catalog) -> tuple[Compiled, list[str]]:
    """The rules in force, and the paths from the brain whose change may change them."""
    requiring = bool(queries.rules_in_force(catalog, "requires"))
    rules: Compiled = {
        "forbid_command": [], "before": [], "protect": [], "fragments": ["commit"] * requiring,
        "requiring": requiring, "problems": [],
    }  # fmt: skip
    for entry in queries.rules_in_force(catalog, *KEYS):
        rules["problems"] += [
            f"{catalog.brain.shown(entry.path)}: {p}" for _, p in problems(entry.get_list)
        ]
        unless = sparing_words(entry.get_list("unless"))
        for key in KEYS:
            for text in (
                t for t in entry.get_list(key) if not fault(key, t, entry.get_list("unless"))
            ):
                if key == "protect":
                    rules["protect"].append((entry.key, as_glob(text)))
                else:
                    row = (entry.key, one_line(text, 200), word_patterns.split(text), unless)
                    rules["before" if key == "before" else "forbid_command"].append(row)
    for _, _, words, _ in rules["forbid_command"] + rules["before"]:
        rules["fragments"].append(max(runners.program_name(words[-1]).split("*"), key=len))
    rules["problems"] += [
        f"{catalog.brain.shown(entry.path)}: {why}"
        for entry, why in unchecked_rules.misspelt(catalog)
    ]
    unreadable = [n for n in unchecked_rules.unreadable(catalog) if n["level"] == "broken"]
    rules["problems"] += [f"{note['note']}: {note['reason']}" for note in unreadable]
    if catalog.unread:
        rules["problems"].append(f"There was no time to read {plural(catalog.unread, 'note')}.")
    watched = RECORDS if catalog.count(RECORDS) <= _FEW_RECORDS else of_kind("rule")
    paths = catalog.paths(watched | with_header_key(*KEYS, "requires"))
    for key, glob in list(rules["protect"]):
        folder = re.split(r"[*?\[{]", glob)[0].rpartition("/")[0] + "/"
        if folder != "/":
            places = [folder, *_renamed(catalog.brain, folder)]
            rules["protect"] += [(key, new + glob.removeprefix(folder)) for new in places[1:]]
            paths += [f"../{place}" for place in places]
    walk = os.walk(os.path.join(catalog.brain.folder, "records"))
    folders = [os.path.relpath(folder, catalog.brain.folder) for folder, _, _ in walk]
    paths += [note["note"].removeprefix(catalog.brain.prefix) for note in unreadable]
    return rules, [*(folders or ["records"]), *paths]


def _renamed(brain: Brain, folder: str) -> list[str]:
    """The new name of a folder that is gone, if git's history soon tells."""
    if os.path.isdir(os.path.join(brain.root, folder)):
        return []
    from project_brain.citations.checker import Checker
    from project_brain.citations.citation import Citation

    with deadline.instead(_SECONDS_TO_FOLLOW, is_extra=True):
        now = Checker(brain.root, brain.repo).check(Citation(folder, is_scope=True)).now
    return [now] if now else []


def problems(texts: Callable[[str], list[str]]) -> list[tuple[str, str]]:
    """Each key with a rule that was typed by hand and is not enforced, and why. `texts` reads a key."""
    found = ((key, text, fault(key, text, texts("unless"))) for key in KEYS for text in texts(key))
    return [
        (key, f"`{one_line(text, 80)}` is not enforced. {why}") for key, text, why in found if why
    ]


def sparing_words(unless: Sequence[str]) -> list[list[str]]:
    return list(filter(None, map(word_patterns.split, unless)))


def as_glob(typed: str) -> str:
    return typed.strip().replace("\\", "/").removeprefix("./").lstrip("/")


def fault(key: str, text: str, unless: Sequence[str] = ()) -> str:
    """Why this text cannot serve under a header key, with the remedy. Empty if it can."""
    if re.search(_PROSE, text):
        return _PLAINLY
    if key == "protect":
        return _path_fault(as_glob(text))
    words = word_patterns.split(text)
    if not words:
        return "Give the words of one command, with no `|`, `&&`, `;` or redirection."
    if "\0" in "".join(words) or re.search(_REGULAR_EXPRESSION, text):
        return "Words are matched as they are, with `*` for any characters. Give one for each form."
    if key == "unless":
        return ""
    itself = ShellLine(" ".join(f"'{word}'" for word in words).replace("*", "x"), os.sep).commands
    if words[0].startswith("-") or " " in words[0] or not itself or not itself[0].runs:
        return "Start with the program's name, as in `git push --force`."
    sparing = sparing_words(unless)
    if any(word_patterns.has_words(itself[0], spared) for spared in sparing):
        return "Its `unless` words are in every such command, so it would never fire."
    everyday = [
        ShellLine(line, os.sep).commands[0] for line in _EVERYDAY_COMMANDS if "*" in words[0]
    ]
    if sum(word_patterns.matches(command, words) for command in everyday) * 3 >= len(
        _EVERYDAY_COMMANDS
    ):
        return "It would match nearly every command. Name the program."
    return ""


def _path_fault(glob: str) -> str:
    if ".." in glob.split("/") or glob.startswith(("~", "!", "^")) or glob[1:2] == ":":
        return "Give a path or glob inside the project, such as `src/generated/` or `*.lock`."
    if glob in ("", ".") or sum(is_protected(path, glob) for path in _EVERYDAY_PATHS) >= 3:
        return "It would match nearly every file. Name the folder, or the files' ending."
    return ""
