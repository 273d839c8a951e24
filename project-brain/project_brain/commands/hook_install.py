from __future__ import annotations

import os

from project_brain.base.errors import WrongCall
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import ROOT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain


def run(call: Call) -> Reply:
    from project_brain.integrations.git_hooks import hook_files

    if call["uninstall"]:
        if call["mirror"] or call["graphify"]:
            raise WrongCall("bad-argument", "--uninstall takes no other option. Leave it out.")
        removed = hook_files.uninstall(_hooked_brain(call))
        said = "\n".join(f"Removed our block from {file}" for file in removed)
        return Reply({"hooks": [], "removed": removed}, said or "The hooks are off for this brain.")
    vault = call.path(call["mirror"]) if call["mirror"] else ""
    result = hook_files.install(call.brain, vault, call["graphify"])
    lines = []
    for hook in result["hooks"]:
        if hook["state"] == "installed":
            lines.append(f"Installed {hook['name']}: {hook['path']}")
        else:
            lines.append(f"Left {hook['path']} alone: {hook['reason']}.")
            # Husky rewrites the folder that git uses, and runs the scripts in the one above.
            is_husky = result["folder"].endswith(os.path.join(".husky", "_"))
            caller = f".husky/{hook['name']}" if is_husky else f"your {hook['name']} hook"
            lines += [f"  Have {caller} run this line:", f"  {hook['line']}"]
    extras = [vault and f"mirror to {vault}", call["graphify"] and "refresh Graphify's graph"]
    if any(extras):
        lines.append(
            f"After each commit, merge and checkout, in the background: {', '.join(filter(None, extras))}."
        )
    declined = any(hook["state"] == "declined" for hook in result["hooks"])
    return Reply(result, "\n".join(lines), int(declined))


def _hooked_brain(call: Call) -> Brain:
    """The hooks outlive a reset, so the brain that asked for them may be gone."""
    from project_brain.integrations.git_hooks import hook_files
    from project_brain.notes.brain import Brain

    here = Brain(os.path.realpath(call.path(call["root"] or ".")))
    return here if here.repo and here.repo.prefix in hook_files.projects(here.repo) else call.brain


OPERATION = Operation(
    "hook-install",
    "Add optional git hooks: lint after a commit, and a word after a checkout or merge",
    run,
    group="Set-up",
    example="hook-install",
    args=(
        ROOT,
        Arg("uninstall", "take them out again", "flag"),
        Arg("mirror", "also mirror to this Obsidian vault in the background", metavar="VAULT"),
        Arg("graphify", "also refresh Graphify's graph in the background", "flag"),
    ),
    keys=("hooks",),
    details="Existing shell hooks keep running. Where a hook is not ours to change, it prints the "
    "line to add and exits 1. Each run replaces the options of the last.",
)
