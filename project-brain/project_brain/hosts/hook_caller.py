"""Which host is calling a hook. The command line names one, but hosts run each other's hooks."""

from __future__ import annotations

import os

from project_brain.base.jsonio import string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, HookEvent, Moment
    from project_brain.hosts.payloads import Tools

    class HookDialect(Protocol):
        """A `*_hooks` module. Only one whose host has a hooks file of its own makes entries."""

        def event_of(self, name: str, payload: Row, folder: str) -> HookEvent | None: ...
        def reply(self, name: str, answer: HookAnswer) -> Row: ...
        def settings_entry(self, name: str, command: str) -> Row: ...

        EVENTS: dict[str, Moment]
        TOOLS: Tools


CLAUDE_FAMILY = ("claude", "openclaude")
HOSTS = (*CLAUDE_FAMILY, "codex", "gemini", "copilot", "opencode", "cursor", "vscode")
# Their conversations keep the brief as a message, so that a resumed one has it already.
KEEP_THE_BRIEF = ("codex", "gemini")
# Headless, Gemini glues a start's context to the front of the prompt, and drops both on resuming.
BRIEFED_WITH_PROMPT = ("gemini",)
# These start no session after compaction, so the brief goes with the next event that can carry it.
BRIEFED_LATER = (*BRIEFED_WITH_PROMPT, "copilot", "cursor", "vscode")


def dialect(host: str) -> HookDialect:
    name = "claude" if host in CLAUDE_FAMILY else host
    module: HookDialect = __import__(f"project_brain.hosts.{name}_hooks", fromlist=["_"])
    return module


def identify(named: str, payload: Row) -> str:
    """By the payload where it can tell: variables are inherited by one agent started in another."""
    if named not in ("", "claude", "copilot"):
        return named
    if payload.keys() & {"cursor_version", "workspace_roots"}:
        return "cursor"
    if "turn_id" in payload or "rollout-" in os.path.basename(
        string(payload.get("transcript_path"))
    ):
        return "codex"
    is_stamped = bool(payload.keys() & {"timestamp", "hookEventName"})  # Claude Code's never are.
    in_copilot = os.environ.get("COPILOT_CLI") == "1" and "tool_response" not in payload
    if in_copilot and (is_stamped or not os.environ.get("CLAUDECODE")):
        return "copilot"
    if payload.keys() & {"tool_result", "initial_prompt"}:
        return "copilot"
    return "vscode" if is_stamped else named or "claude"


def plugin_answers(host: str) -> bool:
    """Whether Claude Code or OpenClaude loads our plugin, so that the hooks from `setup` are spare."""
    from project_brain.hosts.claude_plugin import ClaudePlugin

    return ClaudePlugin(host, os.environ.get("CLAUDE_PROJECT_DIR", "")).is_loaded()


def skills_hint(host: str) -> str:
    """Other hosts load the plugin's skills without filling in the variable that they name."""
    from project_brain.base import installation

    root, given = installation.plugin_root(), os.environ.get("CLAUDE_PLUGIN_ROOT")
    if host in CLAUDE_FAMILY or not given or os.path.realpath(given) != root:
        return ""
    return f"\nIn Project Brain's skills, ${{CLAUDE_PLUGIN_ROOT}} stands for {root}"
