"""A short story, played by the real commands and real git in a temporary folder."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from project_brain.base import installation
from project_brain.base.errors import BrainError, Missing
from project_brain.base.text import decode

_SIGNER = """\
class Signer:
    def __init__(self, keys):
        self.keys = keys

    def verify(self, token):
        return any(token.signed_by(key) for key in self.keys)
"""
_REFORMATTED = _SIGNER.replace("any(", "any(  # newest first\n            ").replace(
    "keys)\n", "keys\n        )\n"
)
_SIMPLIFIED = _SIGNER.replace(
    "any(token.signed_by(key) for key in self.keys)", "token.signed_by(self.keys[0])"
)


class _Stage:
    def __init__(self, folder: Path) -> None:
        self.root = folder / "shop"
        (self.root / "src").mkdir(parents=True)
        self.steps: list[dict[str, str]] = []
        # Its own HOME, so that the user's git hooks, signing and settings play no part.
        kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        self._env = {
            **kept,
            "HOME": str(folder),
            "USERPROFILE": str(folder),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        (folder / ".gitconfig").write_bytes(b"[user]\nname = you\nemail = you@example.com\n")

    def _run(self, command: list[str], stdin: str = "", exit_code: int = 0) -> str:
        done = subprocess.run(
            command, cwd=self.root, env=self._env, input=stdin.encode(), capture_output=True
        )
        output = decode(done.stdout + done.stderr).strip()
        if done.returncode != exit_code:
            raise BrainError("demo-failed", f"`{shlex.join(command)}` failed: {output}")
        return output

    def git(self, *words: str) -> None:
        self._run(["git", *words])

    def commit(self, signer: str, message: str) -> None:
        (self.root / "src" / "signer.py").write_bytes(signer.encode())
        self.git("add", "-A")
        self.git("commit", "-m", message)

    def quietly(self, *words: str, stdin: str = "", exit_code: int = 0) -> str:
        return self._run([*installation.command(), *words], stdin, exit_code)

    def command(self, says: str, *words: str, exit_code: int = 0) -> None:
        shown = "$ " + shlex.join(["project-brain", *words]).replace(" --", " \\\n    --")
        self.steps.append(
            {"says": says, "shown": shown, "output": self.quietly(*words, exit_code=exit_code)}
        )

    def hook(self, says: str, event: str, **payload: object) -> None:
        reply = json.loads(self.quietly("hook", event, stdin=json.dumps(payload)))
        self.steps.append(
            {"says": says, "shown": "", "output": reply["hookSpecificOutput"]["additionalContext"]}
        )


def play() -> list[dict[str, str]]:
    """Each step: what it `says`, the command `shown`, and its real `output`."""
    if not shutil.which("git"):
        raise Missing("no-git", "The demo needs git. Install it, or put it on PATH.")
    with tempfile.TemporaryDirectory(prefix="brain-demo-") as folder:
        stage = _Stage(Path(folder))
        stage.git("init")
        stage.git("symbolic-ref", "HEAD", "refs/heads/main")
        stage.quietly("init")
        stage.commit(_SIGNER, "Sign tokens")
        stage.git("checkout", "-b", "rotation")
        _first_conversation(stage)
        _later(stage)
    return stage.steps


def _first_conversation(stage: _Stage) -> None:
    stage.command(
        "1. On a branch, an agent records a decision, and ends with a handoff (/wrap does this).",
        "add", "decision", "Verify with every key",
        "--body", "Old tokens must survive a key rotation.",
        "--cite", "src/signer.py#Signer.verify",
    )  # fmt: skip
    stage.command(
        "",
        "handoff", "Signing uses the newest key.",
        "--next", "Add the rotate command",
        "--blocked", "No staging keys yet",
        "--purpose", "Rotate signing keys",
    )  # fmt: skip
    stage.commit(_SIGNER, "Record the rotation work")
    stage.hook("2. The next conversation starts with this, unasked.", "SessionStart")


def _later(stage: _Stage) -> None:
    stage.commit(_REFORMATTED, "Reformat")
    stage.hook(
        "3. The file is reformatted. The agent reads it, and gets the note with no false alarm.",
        "PostToolUse",
        tool_name="Read",
        tool_input={"file_path": "src/signer.py"},
    )
    stage.git("checkout", "main")
    stage.git("merge", "--squash", "rotation")
    stage.commit(_REFORMATTED, "Rotate signing keys")
    stage.command("4. The branch is squash-merged. Its memory lands with it.", "branches")
    stage.commit(_SIMPLIFIED, "Simplify verify")
    stage.command("5. Someone changes what the code does. The note knows.", "check", exit_code=1)
    stage.command(
        "6. So does every search that finds it.", "search", "why do old tokens still work"
    )
