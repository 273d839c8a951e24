from __future__ import annotations

import os

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import ROOT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain


def run(call: Call) -> Reply:
    from project_brain.health.doctor import checkup

    report = checkup.examine(_brain(call.path(call["root"] or ".")))
    checks = report["checks"] if call["all"] else checkup.folded(report["checks"])
    width = max(len(check["name"]) for check in checks)
    lines = [
        *(f"{c['status']:<7}  {c['name']:<{width}}  {c['message']}" for c in checks),
        "",
        f"Health score: {report['score']} of 100",
        *("  {name:<9}  {points:>2} of {of}  {detail}".format(**part) for part in report["parts"]),
    ]
    if report["next"]:
        lines += ["", "Next:", *(f"  {n}. {step}" for n, step in enumerate(report["next"], 1))]
    failing = ("error", "warning") if call["strict"] else ("error",)
    return Reply(report, "\n".join(lines), int(any(c["status"] in failing for c in checks)))


def _brain(start: str) -> Brain:
    """Even one that is gone or has unreadable settings: those are findings here."""
    from project_brain.notes import brain
    from project_brain.writing import restore_notes

    found = brain.find(start) if os.path.isdir(start) else brain.require(start)
    return found or restore_notes.brain_for(start)


OPERATION = Operation(
    "doctor",
    "Test the installation and its integrations, and score the brain's health",
    run,
    group="Health",
    example="doctor",
    args=(
        ROOT,
        Arg("strict", "fail on warnings too", "flag"),
        Arg("all", "give each missing optional part its own line and remedy", "flag"),
    ),
    keys=("checks", "score", "parts", "next"),
    details="Exits 1 if the brain cannot work. Missing optional parts share one warning.",
)
