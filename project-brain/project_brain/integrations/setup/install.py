"""Connect agents: the server, the instructions and, where the host has them, hooks and skills."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from typing import Any

from project_brain.base import files, jsonio
from project_brain.base.errors import Missing, Refused
from project_brain.hosts import approvals, instruction_files, registry
from project_brain.hosts.registry import SERVER_NAME, THIS_PROJECT, Host
from project_brain.integrations import launcher
from project_brain.integrations.setup import entries, install_record, instructions
from project_brain.integrations.setup.install_record import Part
from project_brain.integrations.setup.plan import SetupPlan

EXTRAS = "setup"  # Stands for the agent of the commands and schemas, which have none.


@dataclass
class Request:
    """`root` is the project in which setup runs, if there is one."""

    hosts: list[Host]
    root: str = ""
    in_project: bool = False
    allow_tools: bool = False
    on_path: bool = False
    schemas_folder: str = ""
    tools: list[dict[str, Any]] = field(default_factory=list)


def install(request: Request, dry_run: bool) -> dict[str, Any]:
    setup = _Setup(request)  # Whatever is refused, is refused before a single file is made.
    if not dry_run:
        made = install_record.missing_folders(install_record.lock_file())
        os.makedirs(install_record.folder(), mode=0o700, exist_ok=True)
        with files.Lock(install_record.lock_file()):
            setup = _Setup(request)
            setup.plan.ledger.will_make(made)
            launcher.ensure()
            setup.plan.apply()
    return {
        "dry_run": dry_run,
        "agents": [host.name for host in request.hosts],
        "changes": setup.plan.changes,
        "backups": setup.plan.backups,
        "snippet": setup.snippet,
        "advice": setup.advice,
    }


class _Setup:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.plan = SetupPlan()
        self.advice: list[str] = []
        self.snippet: dict[str, Any] | None = None
        if request.in_project and not request.root:
            raise Missing(
                "no-brain", "--project needs a brain here. Run `project-brain init` first."
            )
        for host in request.hosts:
            self._connect(host)
        if request.on_path:
            self._put_on_path()
        for part in entries.schemas(request.schemas_folder, request.tools):
            self.plan.add(part, EXTRAS)

    def _connect(self, host: Host) -> None:
        allowed, root = self.plan.ledger.allowed, self.request.root
        if self.request.allow_tools and host.name not in allowed:
            allowed.append(host.name)
        trusted = host.name in allowed
        if host.servers or host.hooks:
            self._install_loop(host, trusted)
        else:
            self.snippet = {host.servers_key: {SERVER_NAME: entries.server_entry(host, root)}}
            self.advice.append(
                f"{host.title}'s settings file differs between versions. Add this to the one that "
                f"its MCP settings open (often mcp_config.json):\n{jsonio.dumps(self.snippet, 2)}"
            )
        self._instruct(host)
        if host.project_argument == THIS_PROJECT:
            serves = f"the project {root}" if root else "the personal vault and no project"
            self.advice.append(f"{host.title} gets {serves}. Run setup in a project to switch.")
        if self.request.allow_tools and host.hooks_format == "javascript":
            self.advice.append(f"{host.title} allows the tools unless its settings say otherwise.")
        elif self.request.allow_tools and not (host.settings or host.trusting):
            self.advice.append(f"{host.title} has no permission file. Allow the tools in the app.")
        if host.advice:
            self.advice.append(host.advice)
        if obstacle := approvals.server_obstacle(host, root):
            self.advice.append(f"{host.title}: {obstacle}")

    def _install_loop(self, host: Host, trusted: bool) -> None:
        entry = entries.server_entry(host, self.request.root, trusted)
        servers = [entries.server(host, entry)] if host.servers else []
        hooks_and_skills = [*entries.hooks(host), *entries.skills(host)]
        loop = [*servers, *hooks_and_skills]
        if host.settings:  # Unreadable settings could hide the plugin.
            self.plan.edit(hooks_and_skills[0]).value(hooks_and_skills[0])
        plugin = host.plugin_settings(self.request.root)
        if plugin:
            self.advice.append(
                f"The plugin is enabled in {plugin}, and brings the server, hooks and skills."
            )
        else:
            for server in servers:
                self._register(host, server)
            for part in hooks_and_skills:
                self.plan.add(part, host.name)
        # A plugin that is enabled for one project does not replace what the others rely on.
        if not plugin or plugin == host.plugins:
            self._retire(host, loop, wanted=[] if plugin else loop)
        if trusted and host.settings:
            self.plan.add(entries.permission(host, bool(plugin)), host.name)

    def _retire(self, host: Host, loop: list[Part], wanted: list[Part]) -> None:
        """Remove what an earlier setup put in these places, and is no longer needed."""
        places = {(part.kind, part.file) for part in loop}
        for part in self.plan.ledger.parts(host.name):
            is_here = (part.kind, part.file) in places or (
                part.kind == install_record.SKILL and files.is_within(host.skills, part.file)
            )
            if is_here and not any(part.file == w.file and part.is_in_place_of(w) for w in wanted):
                self.plan.remove(part, host.name)

    def _register(self, host: Host, server: Part) -> None:
        edit = self.plan.edit(server)
        present = edit.value(server)
        ours = any(map(server.is_in_place_of, edit.record.parts))
        if present and not ours and not entries.starts_our_server(present):
            raise Refused(
                "name-taken",
                f"{server.file} has another MCP server named {SERVER_NAME}. Rename it, then retry.",
            )
        for name, entry in (edit.value(replace(server, where=[host.servers_key])) or {}).items():
            if name != SERVER_NAME and entries.starts_our_server(entry):
                self.advice.append(
                    f"{server.file} also starts Project Brain as {name!r}. Remove that entry, or "
                    f"{host.title} gets each tool twice."
                )
        self.plan.add(server, host.name)

    def _instruct(self, host: Host) -> None:
        file, root = host.instructions, self.request.root
        if host.hooks_format == "javascript" and not self.request.in_project:
            return  # OpenCode shows the server's own.
        is_teams = bool(
            root and host.project_instructions and (self.request.in_project or not file)
        )
        if is_teams:
            candidates = [os.path.join(root, name) for name in host.project_instructions]
            file = next(filter(os.path.lexists, candidates), candidates[0])
        if file:
            shared = self._imported_instructions(host, file, is_teams)
            self.plan.add(instructions.part(shared or file, is_teams), host.name)
            if shared:
                self._retire(host, [instructions.part(file, is_teams)], wanted=[])
        elif host.project_instructions:
            self.advice.append(
                f"{host.title} reads instructions from each project. Run setup in one to add them."
            )

    def _imported_instructions(self, host: Host, file: str, is_teams: bool) -> str:
        """Another agent's file that this one imports, as a CLAUDE.md may with `@AGENTS.md`."""
        if not (host.settings or host.name == "gemini"):
            return ""
        if is_teams:
            others = [os.path.join(self.request.root, name) for name in instruction_files.STANDING]
        else:
            others = [other.instructions for other in registry.known() if other.instructions]
        by_real_path = {os.path.realpath(other): other for other in reversed(others)}
        imported = [by_real_path[f] for f in instructions.imported_by(file) if f in by_real_path]
        return imported[-1] if imported else ""

    def _put_on_path(self) -> None:
        usual = [os.path.expanduser(f"~{os.sep}{name}") for name in (f".local{os.sep}bin", "bin")]
        on_path = [os.path.normpath(folder) for folder in os.get_exec_path()]
        folder = next((folder for folder in usual if folder in on_path), usual[0])
        for part in entries.commands(folder):
            self.plan.add(part, EXTRAS)
        if folder not in on_path:
            self.advice.append(
                f"{folder} is not on your PATH. Add this line to your shell's profile:\n"
                'export PATH="$HOME/.local/bin:$PATH"'
            )
