"""Windows Python under Wine, with no sh. `scripts/test-windows` runs this file."""

import json
import os
import shutil
import subprocess

import pytest

from support import conda, debian
from support.git_relay import GitRelay
from support.mcp_client import McpClient
from support.plugin import committed_copy, server_command
from support.project import Project
from support.transcripts import Transcript
from support.windows_lines import assert_line_runs

TITLE = "Größe 中文 is capped"


def spelt(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    """One user's machine. Every folder's name has a space, as `Program Files` does."""

    def __init__(self, folder):
        self.wine = debian.program("wine")
        self.python = folder / "Program Files (x86)"
        self.python.symlink_to(conda.environment("python", "=3.11", "win-64"))
        self.plugin = committed_copy(folder / "the plugin")
        self.home = folder / "prefix/drive_c/users/Zoë O'Neil"
        self.env = {
            **os.environ,
            "USER": self.home.name,
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
            "WINEPATH": f"{spelt(self.python)};{spelt(self.python / 'Library/bin')}",
        }
        git, python = folder / "Git/cmd/git.exe", spelt(self.python / "python.exe")
        self.git = GitRelay(git, python, folder.parent, dict(os.environ))
        self.env["WINEPATH"] += f";{spelt(git.parent)}"
        self.home.mkdir(parents=True)
        # Wine's services would otherwise start with a test's command, and hold its pipes open.
        for command in (["wineserver", "--persistent"], [self.wine, "wineboot", "--init"]):
            subprocess.run(
                command,
                env=self.env,
                check=True,
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL),
            )

    def run(self, project, *words, stdin="", cwd=".", **env):
        return subprocess.run(
            [self.wine, *words],
            cwd=project.root / cwd,
            env={**self.env, **env},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def brain(self, project, *words, exit_code=0, **options):
        program = (spelt(self.python / "python.exe"), "-I", "-S")
        done = self.run(
            project, *program, spelt(self.plugin / "bin/project-brain"), *words, **options
        )
        assert done.returncode == exit_code, done.stdout + done.stderr
        return done.stdout

    def client(self, project, *words, **env):
        # Under Wine, Python does not start if its standard error is a file.
        piped = ["bash", "-c", 'exec "$@" 2> >(cat >&2)', "-", self.wine]
        return McpClient(project.root, [*piped, *words], {**self.env, **env})

    def hook(self, project, line, **payload):
        """A hook's line as cmd runs it. Passed as an argument, Wine would escape its quotes."""
        start = (
            "import os,subprocess,sys; sys.exit(subprocess.call(os.environ['LINE'], shell=True))"
        )
        stdin = json.dumps({"session_id": "one", "cwd": spelt(project.root), **payload})
        done = self.run(project, "python", "-c", start, stdin=stdin, LINE=line)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout and json.dumps(json.loads(done.stdout), ensure_ascii=False)


@pytest.fixture(scope="module")
def windows(emptied_environment, tmp_path_factory):
    machine = Windows(tmp_path_factory.mktemp("windows"))
    yield machine
    machine.git.shutdown()
    subprocess.run(["wineserver", "--kill"], env=machine.env, check=True)  # This prefix's alone.


@pytest.fixture
def shop(windows, tmp_path):
    shop = Project(tmp_path / "the shöp")
    shop.write("src/pay.py", "def charge():\r\n    return 1\r\n")
    shop.git("init", "-q")
    shop.commit()
    windows.brain(shop, "init")
    windows.brain(shop, "add", "gotcha", TITLE, "--body", "Why.", "--cite", "src\\pay.py#charge")
    shop.commit()
    return shop


def test_the_daily_commands(windows, shop):
    def brain(*words, **options):
        return windows.brain(shop, *words, **options)

    shop.write(".cursor/rules/a.mdc", "---\r\nglobs: src/**\r\n---\r\nRound half up.\r\n")
    shop.write(
        "docs/adr/0001-a.md", "# Use queues\n\nStatus: Accepted\n\n[Map](../../src/pay.py)\n"
    )
    for source in (".cursor\\rules", "docs\\adr"):
        assert "Added 1 note" in brain("import", source, "--confirm")
    assert TITLE in brain("search", "größe")
    recalled = brain("recall", spelt(shop.root / "src/pay.py"))
    assert TITLE in recalled and "Round half up" in recalled
    brain("check")
    shop.write("src/pay.py", "def charge():\r\n    return 2\r\n")
    assert "+ return 2" in brain("check", exit_code=1)
    brain("confirm", TITLE)
    brain("check")
    brain("add", "page", "Notes", "--body-file", "-", stdin="Naïve 中文.\r\n")
    read = json.loads(brain("--json", "read", "Notes"))
    brain("edit", "Notes", "--hash", read["hash"], "--append", "--body", "[[index]]")
    brain("move", "Notes", "ops/Notes")
    assert "Naïve 中文.\n" in shop.read(".brain/wiki/ops/Notes.md")
    brain("update", "Use queues", "--status", "rejected")
    brain("handoff", "Charges work.", "--next", "Add tax")
    assert "Add tax" in brain("brief")
    assert TITLE in brain("list")
    for words in (["lint"], ["index"], ["map"], ["view", "--out", "page.html"]):
        brain(*words)
    assert "is capped" in shop.read("page.html")
    vault = Project(shop.root.with_name("my vault"))
    brain("mirror", spelt(vault.root))
    assert "Naïve" in vault.read("Projects/the shöp/wiki/ops/Notes.md")
    brain("add", "concept", "Solar", "--in", "personal", "--body", "Panels.")
    assert "Solar" in brain("search", "panels", "--in", "personal")
    assert "need Git Bash" in brain("doctor")
    # What was pinned on Windows holds on Linux.
    assert shop.run("check").returncode == 0
    assert not any(b"\r" in note.read_bytes() for note in shop.root.glob(".brain/**/*.md"))
    brain("reset", ".", "--local-only", "--confirm")
    assert not (shop.root / ".brain").exists()


def test_branches_worktrees_and_moved_code(windows, shop):
    other = Project(shop.root.with_name("tax work"))
    shop.git("worktree", "add", "-q", "-b", "tax", other.root)
    # Relative, so that both systems can follow them.
    other.write(".git", f"gitdir: ../{shop.root.name}/.git/worktrees/tax-work\n")
    shop.write(".git/worktrees/tax-work/gitdir", "../../../../tax work/.git\n")
    windows.brain(other, "add", "decision", "Tax is added last", "--cite", "src/pay.py")
    windows.brain(other, "handoff", "Rates are in.")
    assert "Tax is added last" in windows.brain(shop, "recall", "src\\pay.py")
    other.commit()
    assert "Rates are in." in windows.brain(shop, "branches", "tax")
    shop.git("mv", "src/pay.py", "src/billing.py")
    shop.commit()
    assert TITLE in windows.brain(shop, "recall", "src\\billing.py")
    assert TITLE in windows.brain(shop, "recall", "billing.py", cwd="src")
    assert "not checked" not in windows.brain(shop, "brief")
    windows.brain(shop, "hook-install")
    assert "\r" not in shop.read(".git/hooks/post-commit")


def test_the_plugins_server_starts_past_a_python_that_does_not_work(windows, shop):
    [command] = server_command(windows.plugin)  # Clients add the ending from PATHEXT.
    stubs = Project(shop.root.with_name("store"))
    stubs.write("py.cmd", "@echo Python was not found\r\n@exit /b 9009\r\n")
    path = f"{spelt(stubs.root)};{windows.env['WINEPATH']}"
    start = ["cmd", "/d", "/c", "call", spelt(command + ".cmd")]
    with windows.client(shop, *start, WINEPATH=path) as client:
        assert TITLE in client.call("search", paths=["src\\pay.py"])
        client.call("handoff", summary="Fertig: 中文")
        assert "Fertig: 中文" in client.call("brief")
    done = windows.run(shop, *start, WINEPATH=spelt(stubs.root))
    assert done.returncode == 1 and "needs Python 3.9" in done.stderr and not done.stdout


def test_what_setup_writes_runs_and_uninstall_takes_it_back(windows, shop):
    def line(host, event):
        file = (
            windows.home / {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}[host]
        )
        return json.loads(file.read_text("utf-8"))["hooks"][event][0]["hooks"][0]["command"]

    windows.brain(shop, "setup", "claude", "codex", "gemini", "copilot", "opencode", "cursor")
    assert "src/pay.py" not in windows.hook(shop, line("claude", "Stop"))
    assert TITLE in windows.hook(shop, line("codex", "SessionStart"), session_id="codex")
    file = {"file_path": spelt(shop.root / "src/pay.py")}
    assert TITLE in windows.hook(
        shop, line("claude", "PostToolUse"), tool_name="Read", tool_input=file
    )
    shop.write("src/pay.py", "def charge():\r\n    return 2\r\n")
    edited = windows.hook(shop, line("claude", "PostToolUse"), tool_name="Edit", tool_input=file)
    assert "changed" in edited
    chat = Transcript(spelt(shop.root), config=windows.home / ".claude")
    chat.ask("Raise the charge").call("Edit", file).call("Bash", {"command": "echo > src/b.py"})
    windows.hook(shop, line("claude", "Stop"), transcript_path=spelt(chat.path))
    [checkpoint] = json.loads(windows.brain(shop, "--json", "brief"))["checkpoints"]
    assert checkpoint["files"] == ["src/pay.py", "src/b.py"]
    assert json.loads(windows.brain(shop, "--json", "sync"))["transcripts"] == 1

    server = json.loads((windows.home / ".claude.json").read_text("utf-8"))["mcpServers"]["brain"]
    with windows.client(shop, server["command"], *server["args"]) as client:
        assert TITLE in client.call("search", query="capped")

    started = line("claude", "SessionStart")
    shutil.rmtree(next(windows.home.rglob("launch.py")).parent)
    assert windows.hook(shop, started) == ""
    windows.brain(shop, "uninstall", "--confirm")
    assert not (windows.home / ".claude/settings.json").exists()
    assert not (windows.home / ".claude.json").exists()


def test_powershell_reads_a_hooks_line(tmp_path):
    """Its Windows build does not run under Wine, and its Linux build has the same parser."""
    pwsh = conda.program("powershell", "") / "pwsh"
    assert_line_runs(tmp_path, [pwsh, "-NoProfile", "-Command"])
