from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FILES_NAMED = 15


def run(call: Call) -> Reply:
    from project_brain.health.reset import deletion, leftovers
    from project_brain.health.reset.plan import ResetPlan
    from project_brain.integrations.mempalace import client

    plan = ResetPlan(
        call.path(call["root"] or "."),
        local=not call["mempalace_only"],
        mempalace=not call["local_only"],
        wing=call["wing"],
    )
    dry_run = call["dry_run"] or not call["confirm"]
    data: dict[str, Any] = {
        "dry_run": dry_run,
        "root": plan.brain.root,
        **plan.describe_files(),
        "kept": leftovers.find(plan),
        "warnings": deletion.preview(plan) if dry_run else [],
        "plan": [] if dry_run else deletion.confirm(plan),
        **plan.describe_wing(),
    }
    data["busy"] = bool(data["plan"])
    if data["busy"]:
        data["error"] = {"code": "busy", "message": client.BUSY_ADVICE}
        return Reply(data, "No file was deleted. " + client.busy_text(data["plan"]), 1)
    lines = [
        f"{'This would delete' if dry_run else 'Deleted'}, for {data['root']}:",
        *_deleted(data),
        *_lost(data),
        *_kept(data),
        *_closing(data, is_blocked=plan.clears_mempalace and plan.drawers is None),
    ]
    return Reply(data, "\n".join(lines))


def _closing(data: dict[str, Any], is_blocked: bool) -> list[str]:
    if not data["dry_run"]:
        return ["`project-brain init` starts a new brain."] if data["paths"] else []
    if not is_blocked:
        step = "To delete for good, repeat with --confirm in place of any --dry-run."
    elif data["wing"]:
        step = "--confirm is refused until MemPalace answers."
    else:
        step = "This clone has no MemPalace wing, so use --local-only --confirm to delete for good."
    return [f"Nothing was deleted. {step}"]


def _deleted(data: dict[str, Any]) -> list[str]:
    lines = [
        f"  {path}: the link only"
        if size["link"]
        else f"  {path}/: {plural(size['files'], 'file')}, {plural(size['bytes'], 'byte')}"
        for path, size in data["sizes"].items()
    ]
    lines += [f"    including the git history in {path}" for path in data["repositories"]]
    if data["wing"]:
        count = "not counted" if data["drawers"] is None else plural(data["drawers"], "drawer")
        foreign, bound = data["foreign_drawers"], "at least " * data["drawers_at_least"]
        others = f", of which Project Brain did not add {bound}{foreign:,}" if foreign else ""
        lines.append(f"  MemPalace wing {data['wing']}: {bound}{count}{others}")
    elif data["drawers"] is not None:
        lines.append("  no MemPalace wing: this clone has not mined into one")
    return lines


def _lost(data: dict[str, Any]) -> list[str]:
    lost, histories = data["unrecoverable"], tuple(path + "/" for path in data["repositories"])
    if not lost:
        return ["Git can bring back every note."] if data["paths"] else []
    named = [path for path in lost if not path.startswith(histories)][:_FILES_NAMED]
    more = [f"  … and {len(lost) - len(named):,} more"] if len(lost) > len(named) else []
    heading = f"Git cannot bring back {plural(len(lost), 'uncommitted file')}:"
    return [heading, *("  " + path.replace("\n", "\\n") for path in named), *more]


def _kept(data: dict[str, Any]) -> list[str]:
    lines = []
    for item in data["kept"]:
        lines.append(f"  {item['what']}: {item['where']}")
        lines += [f"    to remove: {item['command']}"] if item["command"] else []
    return ["Left in place:", *lines] if lines else []


OPERATION = Operation(
    "reset",
    "Delete .brain/, graphify-out/ and this clone's MemPalace wing, after a preview",
    run,
    group="Health",
    example="reset --local-only --dry-run",
    args=(
        Arg("root", "the project's folder (default: this one, never one above)", positional=True),
        Arg("dry_run", "only show what would go: the default, and it wins over --confirm", "flag"),
        Arg("confirm", "delete it; this cannot be undone", "flag"),
        Arg("local_only", "delete the two folders, and keep MemPalace", "flag"),
        Arg("mempalace_only", "delete the wing, and keep the folders", "flag"),
        Arg(
            "wing",
            "clear this wing, in place of the one that this clone mined into",
            metavar="NAME",
        ),
    ),
    keys=(
        "dry_run",
        "paths",
        "sizes",
        "unrecoverable",
        "wing",
        "drawers",
        "drawers_at_least",
        "foreign_drawers",
        "kept",
    ),
    details="Without a working MemPalace bridge, a full reset deletes nothing and exits 2.",
)
