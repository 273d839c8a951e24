"""Refuse a rule on commands or paths that cannot fire or always would, and say what it covers."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import plural, some
from project_brain.notes.header_keys import RULE_KEYS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.writing.rules import ProposedRules

_FLAGS = {key.name: key.flag for key in RULE_KEYS}


def on_commands(rules: ProposedRules) -> list[str]:
    """The words that were there already are checked too, since a new `--unless` may void them."""
    keys = ("unless", "forbid_command", "before")
    if any(key in rules.added for key in keys):
        if not (rules.texts("forbid_command") or rules.texts("before")):
            raise Refused(
                "bad-rule", "--unless spares a command. Add --forbid-command or --before."
            )
        for key in keys:
            for text in rules.texts(key):
                _refuse_if_faulty(key, text, rules.texts("unless"))
    return []


def on_paths(rules: ProposedRules) -> list[str]:
    """Stores each as a glob from the project's root."""
    if "protect" not in rules.added:
        return []
    from project_brain.recall.call_rules import is_protected
    from project_brain.writing import citing

    globs = rules.added["protect"] = [_from_root(rules, typed) for typed in rules.added["protect"]]
    for glob in globs:
        _refuse_if_faulty("protect", glob, [])
    paths, lines = citing.checker_for(rules.writer.brain).paths(), []
    for glob in globs:
        covered = [path for path in paths if is_protected(path, glob)]
        examples = f"{plural(len(covered), 'file')}: {some(covered)}"
        lines.append(f"`{glob}` protects {examples if covered else 'no file that git sees today'}.")
    return lines


def _from_root(rules: ProposedRules, typed: str) -> str:
    """A glob is from the working folder, unless it starts with a name that only the root has."""
    from project_brain.recall.rule_compiler import as_glob

    root, glob = rules.writer.brain.root, typed.replace("\\", "/")
    cwd, first = os.path.realpath(rules.cwd or root), as_glob(glob).partition("/")[0]
    is_roots = os.path.lexists(f"{root}/{first}") and not os.path.lexists(f"{cwd}/{first}")
    if os.path.isabs(glob) and files.is_within(root, os.path.realpath(glob)):
        path = os.path.realpath(glob)
    elif os.path.isabs(glob) and not is_roots and os.path.lexists(f"/{first}"):
        return f"../{first}"  # Outside the project, which is refused.
    elif is_roots or glob[:1] in "*~!^/" or not files.is_within(root, cwd):
        path = os.path.join(root, as_glob(glob))
    else:
        path = os.path.join(cwd, glob)
    return files.relative(path, root) + "/" * (glob.endswith("/") or os.path.isdir(path))


def _refuse_if_faulty(key: str, text: str, unless: list[str]) -> None:
    from project_brain.recall.rule_compiler import fault

    if why := fault(key, text, unless):
        raise Refused("bad-rule", f"{_FLAGS[key]} `{text}` cannot be enforced. {why}")
