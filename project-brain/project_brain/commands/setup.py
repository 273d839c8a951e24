from __future__ import annotations

import sys

from project_brain.base.errors import Missing, WrongCall
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.registry import Host


def run(call: Call) -> Reply:
    from project_brain.commands import _tools
    from project_brain.commands._setup_report import describe, did
    from project_brain.integrations.setup import install
    from project_brain.notes import brain

    here = brain.find(call.cwd)
    request = install.Request(
        _hosts(call), here.root if here else "", call["project"], call["allow_tools"], call["path"]
    )
    if call["schemas"]:
        request.schemas_folder, request.tools = call.path(call["schemas"]), _tools.schemas()
    result = install.install(request, call["dry_run"])
    if call["dry_run"] or not did(result, "added", "updated", "removed"):
        closing = "Nothing changed."
    else:
        restart = "Restart the agent to load this. " if request.hosts else ""
        closing = f"{restart}`project-brain uninstall` undoes it."
    return Reply(result, "\n".join([*describe(result), *result["advice"], closing]))


def _hosts(call: Call) -> list[Host]:
    from project_brain.hosts import registry

    if call["agents"] or ((call["path"] or call["schemas"]) and not call["yes"]):
        return list(map(registry.named, dict.fromkeys(call["agents"])))
    found = [host for host in registry.known() if host.is_installed()]
    if not found:
        names = ", ".join(host.name for host in registry.known())
        raise Missing("no-agent", f"No agent was found on this machine. Name one of: {names}.")
    if call["yes"] or call["dry_run"]:
        return found
    if not sys.stdin.isatty():
        raise WrongCall(
            "missing-argument",
            f"Found {', '.join(host.name for host in found)}, but there is no terminal to ask on. "
            "Name the agents to set up, or pass --yes for all of them.",
        )
    return [host for host in found if _agrees(f"Set up {host.title}? [Y/n] ")]


def _agrees(question: str) -> bool:
    print(question, end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")


OPERATION = Operation(
    "setup",
    "Connect a coding agent: add the MCP server, hooks, skills and a few instructions",
    run,
    group="Set-up",
    example="setup codex --dry-run",
    args=(
        Arg(
            "agents",
            "claude, openclaude, codex, gemini, copilot, opencode, cursor, vscode, claude-desktop "
            "or antigravity (default: find the installed ones, and ask)",
            "list",
            metavar="AGENT",
            positional=True,
        ),
        Arg("dry_run", "show what would change, and change nothing", "flag"),
        Arg("yes", "with no AGENT, set up every installed one without asking", "flag"),
        Arg("allow_tools", "let the agent call the brain's tools without asking you", "flag"),
        Arg("project", "put the instructions in this project's file, not in your own", "flag"),
        Arg("path", "put the commands on your PATH, in ~/.local/bin", "flag"),
        Arg("schemas", "write each tool's JSON schema to this folder", metavar="DIR"),
    ),
    keys=("dry_run", "agents", "changes", "backups", "snippet"),
    details="Safe to repeat. Each file is backed up first, and one that cannot be parsed is refused.",
)
