from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import one_line
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.branches.branch_list import BranchSummary
    from project_brain.reading.branch_report import BranchNote, BranchReport


def run(call: Call) -> Reply:
    from project_brain.branches import branch_list
    from project_brain.reading import branch_report

    if call["name"]:
        note = branch_report.build(call.catalog, call["name"])
        return Reply({**note, "branches": [note]}, _note(note))
    found = branch_list.overview(call.catalog)
    return Reply({"branches": found}, "\n".join(map(_row, found)) or "No branches yet.")


def _state(branch: BranchSummary) -> str:
    into = f" into {branch['into']}" if branch["into"] else ""
    return f"{branch['state']}{into}{'' if branch['exists'] else ', deleted'}"


def _row(branch: BranchSummary) -> str:
    facts = (_state(branch), clock.day(branch["last_activity"] or ""), branch["last_agent"])
    purpose = f": {one_line(branch['purpose'], 150)}" if branch["purpose"] else ""
    row = f"{branch['name']} ({', '.join(filter(None, facts))}){purpose}"
    return ("* " if branch["current"] else "  ") + one_line(row)


def _note(note: BranchReport) -> str:
    sections = {
        "Overview": _overview(note),
        "Changes log": [
            f"{clock.day(e['created'])} {e['type']}{_by(e['agent'])} [{e['id']}]: {_gist(e)}"
            for e in note["log"]
        ],
        "Commits": [
            "{commit} {date:.10} {subject} ({author})".format(**c) for c in note["commits"]
        ],
        "Notes affected": [
            f"{n['path']}: {n['title']} ({n['type']}, {n['how']})" for n in note["notes"]
        ],
        "Blockers": note["blocked"],
        "Next steps": note["next"],
    }
    lines = [f"# Branch {note['name']}"]
    for heading, items in sections.items():
        lines += [
            "",
            f"## {heading}",
            *(["- " + one_line(item, 600) for item in items] or ["None."]),
        ]
    merge = note["merge"]
    unrecorded = "None recorded; `merged` adds one." if note["into"] else "Not merged."
    summary = (merge["summary"] or merge["title"]) if merge else unrecorded
    return "\n".join([*lines, "", "## Merge summary", summary])


def _overview(note: BranchReport) -> list[str]:
    fork = note["fork"]
    at = f" at {fork['commit']}" if fork and fork["commit"] else ""
    facts = {
        "Purpose": note["purpose"],
        "State": f"{_state(note)} ({note['evidence']})",
        "Forked from": fork["branch"] + at if fork else None,
        "Last activity": note["last_activity"] and note["last_activity"] + _by(note["last_agent"]),
        "Checked out in": note["worktree"],
    }
    return [f"{label}: {value}" for label, value in facts.items() if value]


def _by(agent: str | None) -> str:
    return f" by {agent}" if agent else ""


def _gist(entry: BranchNote) -> str:
    title, summary = entry["title"], entry["summary"]
    repeats = summary.startswith(title.rstrip("…"))
    return summary if repeats else f"{title}. {summary}" if summary else title


OPERATION = Operation(
    "branches",
    "List the branches and whether they have landed, or show one in full",
    run,
    group="Team",
    example="branches",
    args=(
        Arg("name", "a branch, which need not be checked out or exist any more", positional=True),
    ),
    keys=("branches",),
    details="A state is active, merged, probably-merged or unknown. It is worked out from content, "
    "so squashes and rebases count, also once the branch is deleted.",
)
