"""Run a real agent client: our own install, an emptied environment, and loopback only."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from support import tools

CLAUDE_CODE = "@anthropic-ai/claude-code@2.1.358"
SERVER = "mcp__plugin_project-brain_brain"
# A new network namespace starts with loopback down; this is `ip link set lo up`.
LOOPBACK_UP = (
    "import fcntl, os, socket, struct, sys;"
    "fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH14x', b'lo', 0x41));"
    "os.execvp(sys.argv[1], sys.argv[1:])"
)


class Sandbox:
    def __init__(self, folder, *tool_folders):
        self.folder = Path(folder)
        self.home = self.folder / "home"
        temporary = self.folder / "tmp"
        for made in (self.home, temporary):
            made.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path.home() / ".gitconfig", self.home)
        self.unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
        if not shutil.which("unshare") or subprocess.run([*self.unshare, "true"]).returncode:
            tools.unavailable("needs Linux network namespaces, to keep the client offline")
        path = [*map(str, tool_folders), os.path.dirname(sys.executable), os.defpath]
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join(path),
            "LANG": "C.UTF-8",
            **dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), str(temporary)),
        }

    def run(self, *command, cwd=None, timeout=180):
        return subprocess.run(
            [*self.unshare, sys.executable, "-c", LOOPBACK_UP, *map(str, command)],
            cwd=cwd or self.home,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    def play(self, cwd, steps, *command):
        """Run a client against a model that takes these steps."""
        script, log = self.folder / "steps.json", self.folder / "requests.jsonl"
        script.write_text(json.dumps(list(steps)))
        log.write_text("")
        server = Path(__file__).with_name("scripted_apis.py")
        done = self.run(sys.executable, server, script, log, *command, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return Conversation(done.stdout, done.stderr, log.read_text().splitlines())


class Conversation:
    """`requests` are what the model was sent, as JSON text."""

    def __init__(self, stdout, stderr, requests):
        self.stdout = stdout
        self.stderr = stderr
        self.requests = requests

    @property
    def result(self):
        """The client's own report, where it was asked for JSON."""
        return json.loads(self.stdout)


class Claude(Sandbox):
    def __init__(self, folder):
        super().__init__(folder)
        # The wrapper package needs an install script; the platform package is the program itself.
        installed = tools.npm_tool("claude-code", CLAUDE_CODE).parent / "@anthropic-ai"
        self.program = next(installed.glob("claude-code-*/claude"))
        self.env["ANTHROPIC_API_KEY"] = "not-a-real-key"
        self.env["ANTHROPIC_BASE_URL"] = "{address}"
        self.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        self.env["CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS"] = "60000"  # Not 1.5 s, under load.

    def converse(self, cwd, prompt, steps=(), *options, plugin=tools.ROOT):
        return self.play(
            cwd, steps, self.program, "-p", prompt, "--output-format", "json", *options,
            *(["--plugin-dir", plugin] if plugin else []),
            "--allowedTools", f"{SERVER},Read,Edit,Write,Bash,EnterWorktree",
        )  # fmt: skip


def brain_tool(name, **arguments):
    return {"tool": f"{SERVER}__{name}", "input": arguments}
