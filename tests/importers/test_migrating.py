"""docs/migrating.md: each call in its tables is run, and shows what the old one was for."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from project_brain import commands
from project_brain.cli.arguments import CommandLine
from project_brain.commands import _tools as mcp_tools
from support import stand_ins, tools
from support.mcp_client import McpClient
from support.obsidian import KEY, Obsidian, certificate
from support.project import Project
from support.transcripts import Transcript

# For each system, everything that it offers. Beside each, words that the calls in its row must
# print; a write is proved by a later row that reads it.
OFFERED = {
    "The earlier Project Brain": {
        "project-brain-init . Shop": "brain",
        "project-brain-doctor": "notes indexed",
        "project-brain-lint": "notes",
        "project-brain-audit-open": "Rates are old",
        "project-brain-hook-install": "post-commit",
        "state/session-brief.md": "Pay by card",
        "{{src …}}": "Added 1 citation",
        "PROJECT_BRAIN_MEMPALACE_BRIDGE": "",
        "mempalace_wing": "shop",
        "graphify-out/": "graphify-out",
        "project-brain-reset": "graphify-out",
        "--dry-run": ".brain",
        "--mempalace-only": "drawers",
        "--local-only": "Deleted",
        "--confirm": "Deleted",
    },
    "DevBrain": {
        "devbrain init": ".claude.json",
        "devbrain setup-repo": "post-checkout",
        "devbrain mcp": "",
        "devbrain hook": "",
        "devbrain build-schemas": "handoff.json",
        "prompts/init-repo-context.md": "newcomer",
        "prompts/plan-feature.md": "task",
        "prompts/post-merge-sync.md": "handoff",
        "init_repo_context": "records/decision",
        "write_sprint_plan": "records/task",
        "update_plan": "in-progress",
        "update_branch_log": "records/progress",
        "write_handoff": "records/handoff",
        "get_active_context": "Keys",
        "get_decisions": "Stripe",
        "search_vault": "Stripe",
        "write_architecture_doc": "Edited",
        "write_feature_doc": "Edited",
        "write_custom_doc": "wiki/ops/runbook.md",
        "get_backlinks": "linked from: .brain/wiki/features/Basket.md",
        "verify_source_links": "1 fresh",
        "log_bug": "records/bug",
        "resolve_bug": "resolved",
        "log_architectural_drift": "records/drift",
        "upsert_config_entry": "Edited",
        "list_branch_notes": "feature/tax",
        "mark_branch_merged": "records/merge",
        "PLAN.md": "plan.md",
        "devbrain://active-context": "Tax",
        "devbrain://{repo}/docs/{path}": "Restart",
        "devbrain://{repo}/branch/{branch}": "Payments",
        "ACTIVE_CONTEXT.md": "Projects/project",
        "OBSIDIAN_API_KEY": "Projects/project",
        "OBSIDIAN_PORT": "Projects/project",
        "DEVBRAIN_VAULT_PATH": "decision, accepted, 2026-01-02",
        "~/.devbrain.env": "",
    },
    "Brain Vault": {
        "brain_write_tool": "projects/van/Wiring.md",
        "brain_link_tool": "Edited",
        "brain_recent_tool": "van: Camper",
        "brain_context_tool": "volts",
        "brain_read_tool": "volts",
        "brain_search_tool": "projects/van/Wiring.md",
        "brain_related_tool": "projects/van/index.md",
        "brain_suggest_links_tool": "[[Wiring]]",
        "MANIFEST.md": "[[projects/van/index|van]]",
        "BRAIN_DIR": "",
    },
    "obsidian-brain": {
        "capture_note": "Inbox/",
        "search_notes": "Charge",
        "list_recent": "Charge",
        "read_note": "## Key Learnings\n\n- Vent",
        "update_note": "Edited",
        "obsidian-capture": "resume",
        "obsidian-recall": "Resume Prompt",
        "scripts/register-desktop.sh": "claude_desktop_config.json",
        "npm run build:desktop-skills": "recall.zip",
        "npm run deploy:skills": "",
        "AREAS": "",
        "NOTE_TYPES": "",
        "OBSIDIAN_VAULT_ROOT": "",
    },
    "second-brain": {
        "init": "CLAUDE.md",
        "--keep-existing": "claude",
        "/wrap": "wiki/hub.md",
        "sync": "rounding",
        "index": "catalogue.md",
        "lint --scope hub": "1 note",
        "candidates": "rounding",
        "doctor": "notes indexed",
        "graphify": "graphify-out",
        "map --path src --max-modules 12 --force": "src",
        "usage --since 2026-01-01 --until 2099-12-31 --json": "all_time",
        "migrate": "artifact, active, 2026-01-03",
        "uninstall": ".claude.json",
        "config/projects.json": "",
        **dict.fromkeys(("vaultRoot", "coldTranscriptRoot", "providers", "logsRoot"), ""),
        **dict.fromkeys(("synthesis.backend", "synthesis.claudeBin"), ""),
    },
}
HAD_MCP_TOOLS = ("DevBrain", "Brain Vault", "obsidian-brain")
TOOL_FOR = {
    "list": "search",
    "recall": "search",
    **{s["name"]: s["name"] for s in mcp_tools.schemas()},
}


def rows(system):
    """What the first two cells of each row have in backticks. "The same" repeats the first."""
    page = (tools.ROOT / "docs/migrating.md").read_text("utf-8")
    section = page.partition(f"\n## {system}\n")[2].partition("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")][1:]
    cells = (line.split("|")[1:3] for line in lines)
    pairs = ((before, before if here == " the same " else here) for before, here in cells)
    return [[re.findall("`([^`]+)`", cell) for cell in pair] for pair in pairs]


class Switcher:
    """Makes a row's calls as a person at a shell would, or as an agent would where there is a tool."""

    def __init__(self, project, client, uses_tools, is_vault):
        self.project, self.client, self.uses_tools = project, client, uses_tools
        self.is_vault = is_vault

    def call(self, written):
        if written.startswith("brain://"):
            return self.client.request("resources/read", uri=written)["result"]["contents"][0][
                "text"
            ]
        if written.startswith("/project-brain:"):
            prompt = self.client.request("prompts/get", name=written.partition(":")[2])
            return prompt["result"]["messages"][0]["content"]["text"]
        if re.fullmatch("[A-Z_]+", written):
            package = (tools.ROOT / "project-brain").rglob("*.py")
            assert any(f'"{written}"' in file.read_text("utf-8") for file in package), written
        if written.split()[0] in commands.names():
            written = f"project-brain {written}"
            written += " --in personal" * (self.is_vault and written.split()[1] != "setup")
        if not written.startswith(("project-brain", "scripts/")):
            return ""
        program, *words = map(os.path.expanduser, shlex.split(written))
        if "HASH" in words:
            place = ["--in", "personal"] if "personal" in words else []
            words[words.index("HASH")] = self.project.json("read", words[1], *place)["hash"]
        if self.uses_tools and program == "project-brain" and words[0] in TOOL_FOR:
            line = CommandLine(words)
            name = line.command()
            return self.client.call(TOOL_FOR[name], **line.arguments(commands.load(name)))
        file = tools.ROOT / (program if "/" in program else f"bin/{program}")
        done = subprocess.run(
            [sys.executable, file, *words],
            cwd=self.project.root,
            input="",
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (written, done.stdout, done.stderr)
        return done.stdout


@pytest.fixture
def shop(project, home):
    project.write("README.md", "# Shop\n")
    project.write("src/pay.py", "def charge():\n    return 1\n")
    project.commit()
    (home / "vault").mkdir()
    return project


@pytest.fixture
def integrations(tmp_path, monkeypatch):
    stand_ins.install(tmp_path, monkeypatch).fill("shop", 2)


def leave_what_was_there(system, shop, home, monkeypatch, request):
    old = Project(home)
    if system == "The earlier Project Brain":
        (shop.root / ".brain/brain.json").unlink()
        shop.write(".brain/state/session-brief.md", "Pay by card.\n")
        shop.write(".brain/wiki/Pay.md", '[[index]] {{src src/pay.py:1-2 "def charge"}}\n')
        shop.write(".brain/audit/a.md", "---\nid: a1\ntarget: wiki/Pay.md\n---\n# Rates are old\n")
    elif system == "DevBrain":
        shop.git("checkout", "-qb", "feature/tax")
        shop.write("src/tax.py", "RATE = 2\n")
        shop.commit()
        shop.git("checkout", "-q", "main")
        shop.git("merge", "-q", "--no-ff", "-m", "Merge feature/tax", "feature/tax")
        old.write("vault/Projects/shop/DECISIONS.md", "# Decisions\n\n## 2026-01-02 — Use Stripe\n")
        app = Obsidian(certificate(home, "obsidian"))
        request.addfinalizer(app.quit)
        monkeypatch.setenv("OBSIDIAN_API_KEY", KEY)
        monkeypatch.setenv("OBSIDIAN_PORT", str(app.port))
    elif system == "second-brain":
        old.write("second-brain/wiki/episodes/2026-01-03-first.md", "# First\n")
        Transcript(shop.root, days_ago=1).ask("Fix the rounding").edit("src/pay.py").answer(
            "Fixed."
        )


@pytest.mark.parametrize(
    ("system", "uses_tools"),
    [*((system, False) for system in OFFERED), *((system, True) for system in HAD_MCP_TOOLS)],
)
def test_each_mapped_call_does_the_old_ones_job(
    system, uses_tools, shop, integrations, home, monkeypatch, request
):
    leave_what_was_there(system, shop, home, monkeypatch, request)
    printed = {}
    with McpClient(shop.root) as client:
        switcher = Switcher(shop, client, uses_tools, system in ("Brain Vault", "obsidian-brain"))
        for before, here in rows(system):
            if here != before:
                printed.update(dict.fromkeys(before, "\n".join(map(switcher.call, here))))
            else:
                printed.update((name, switcher.call(name)) for name in before)
    assert OFFERED[system].keys() <= printed.keys()
    unproved = {
        name: printed[name] for name, words in OFFERED[system].items() if words not in printed[name]
    }
    assert unproved == {}
