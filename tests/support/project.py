"""A real folder or git repository, driven through the real commands."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from support import fork_server
from support.tools import ROOT

LAUNCHER = ROOT / "bin" / "project-brain"
# A test's own threads are there to run commands side by side, which the fork server does not.
_THREAD = threading.current_thread()


def hook_command(event, plugin=ROOT):
    hooks = json.loads((plugin / "hooks" / "hooks.json").read_text())["hooks"]
    return hooks[event][0]["hooks"][0]["command"]


class Project:
    launcher = LAUNCHER

    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def git(self, *words, check=True):
        done = subprocess.run(
            ["git", *map(str, words)], cwd=self.root, capture_output=True, encoding="utf-8"
        )
        assert not check or done.returncode == 0, done.stderr + done.stdout
        return done.stdout.strip()

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def run(self, *words, stdin="", cwd=".", env=None, python=sys.executable):
        """The command as a process."""
        return subprocess.run(
            [python, "-I", "-S", self.launcher, *map(str, words)],
            cwd=self.root / cwd,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def shell(self, program, *words, folder=ROOT / "bin", env=None):
        """The output of one of the commands, started by its own first line as a shell would."""
        done = subprocess.run(
            [folder / program, *words],
            cwd=self.root,
            env=env,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def json(self, *words, exit_code=0, **options):
        is_plain = type(self).run is Project.run and self.launcher == LAUNCHER and not options
        if is_plain and hasattr(os, "fork") and threading.current_thread() is _THREAD:
            done = fork_server.run(["--json", *map(str, words)], self.root)
        else:
            done = self.run("--json", *words, **options)
        assert done.returncode == exit_code, done.stdout + done.stderr
        return json.loads(done.stdout)

    def error(self, *words, exit_code=2, **options):
        """The `code` and `message` of a call that must fail."""
        return self.json(*words, exit_code=exit_code, **options)["error"]

    def add(self, kind, title, *words):
        return self.json("add", kind, title, *words)

    def edit(self, note, *words, **options):
        return self.json("edit", note, "--hash", self.json("read", note)["hash"], *words, **options)

    def titles(self, *words):
        return [result["title"] for result in self.json(*words)["results"]]

    def hook(self, event, plugin=ROOT, env=None, **payload):
        """Run the plugin's own command line for an event, and give what it tells the host."""
        payload = {"session_id": "one", "cwd": str(self.root), "hook_event_name": event, **payload}
        done = subprocess.run(
            ["/bin/sh", "-c", hook_command(event, plugin)],
            cwd=payload["cwd"],
            env={**os.environ, "CLAUDE_PLUGIN_ROOT": str(plugin), **(env or {})},
            input=json.dumps(payload),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0
        return json.loads(done.stdout or "{}").get("hookSpecificOutput", {})

    def context(self, event="SessionStart", **payload):
        """The text that a hook pushes. The hook must not have failed."""
        text = self.hook(event, **payload).get("additionalContext", "")
        assert not hook_failure()
        return text

    def snapshot(self):
        """Every file outside .git, with its bytes."""
        paths = (p for p in self.root.rglob("*") if ".git" not in p.relative_to(self.root).parts)
        return {str(p.relative_to(self.root)): p.read_bytes() for p in paths if p.is_file()}


def hook_failure():
    log = Path.home() / ".local/state/project-brain/last-hook-failure.log"
    return log.read_text() if log.exists() else ""
