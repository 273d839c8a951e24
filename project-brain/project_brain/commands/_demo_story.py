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
        if token.is_expired():
            log.info("expired")
            return False
        return any(token.signed_by(key) for key in self.keys)
"""
_REWORDED = _SIGNER.replace('"expired"', '"expired on %s", token.expiry')
_SIMPLIFIED = _REWORDED.replace(
    "any(token.signed_by(key) for key in self.keys)", "token.signed_by(self.keys[0])"
)
_CACHE = "import pickle\n\n\ndef load(data):\n    return pickle.loads(data)\n"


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
            "PROJECT_BRAIN_HOOK_SECONDS": "30",  # The same story on a slow machine.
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

    def write(self, name: str, code: str) -> None:
        (self.root / "src" / name).write_bytes(code.encode())

    def commit(self, message: str) -> None:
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
        reply = self.quietly("hook", event, stdin=json.dumps({"session_id": "demo", **payload}))
        said = json.loads(reply or "{}").get("hookSpecificOutput", {})
        pushed = said.get("permissionDecisionReason") or said.get("additionalContext")
        self.steps.append({"says": says, "shown": "", "output": pushed or "(nothing is pushed)"})

    def script(self, says: str, name: str, code: str) -> None:
        """The agent changes a file by a command that does not name it."""
        self.write(name, code)
        self.hook(says, "PostToolUse", tool_name="Bash", tool_input={"command": "./refactor.sh"})


def play() -> list[dict[str, str]]:
    """Each step: what it `says`, the command `shown`, and its real `output`."""
    if not shutil.which("git"):
        raise Missing("no-git", "The demo needs git. Install it, or put it on PATH.")
    with tempfile.TemporaryDirectory(prefix="brain-demo-") as folder:
        stage = _Stage(Path(folder))
        stage.git("init")
        stage.git("symbolic-ref", "HEAD", "refs/heads/main")
        stage.quietly("init")
        stage.write("signer.py", _SIGNER)
        stage.commit("Sign tokens")
        stage.git("checkout", "-b", "rotation")
        _first_conversation(stage)
        _next_conversation(stage)
        _merge(stage)
    return stage.steps


def _first_conversation(stage: _Stage) -> None:
    stage.command(
        '1. You correct an agent once: "No, we use pnpm here." It records a rule.',
        "add", "rule", "Use pnpm, never npm",
        "--body", "npm writes a second lock file, and the build then fails.",
        "--forbid-command", "npm install",
    )  # fmt: skip
    stage.hook(
        "2. Later, a teammate's agent is about to run `cd web && npm install left-pad`.",
        "PreToolUse",
        session_id="teammate",
        tool_name="Bash",
        tool_input={"command": "cd web && npm install left-pad"},
    )
    stage.command(
        "3. A decision can forbid code. The work ends with a handoff (/wrap does this).",
        "add", "decision", "No pickle",
        "--body", "Cached data comes from clients, and unpickling it runs their code. Use JSON.",
        "--cite", "src/",
        "--forbid", "import pickle",
    )  # fmt: skip
    stage.command(
        "",
        "handoff", "Signing uses the newest key.",
        "--next", "Add the rotate command",
        "--purpose", "Rotate signing keys",
    )  # fmt: skip
    stage.commit("Record the rotation work")
    stage.hook("4. The next conversation starts with this, unasked.", "SessionStart")


def _next_conversation(stage: _Stage) -> None:
    stage.command(
        "5. Meanwhile, someone else records a decision, with the line that it rests on.",
        "add", "decision", "Verify tokens with every key",
        "--body", "Checking only the newest key was rejected: a rotation would log everyone out.",
        "--cite", "src/signer.py#Signer.verify",
        "--quote", "for key in self.keys",
    )  # fmt: skip
    stage.commit("Record how tokens are verified")
    prompt = "Speed up Signer.verify: check tokens with the newest key only"
    stage.hook(
        f'6. A prompt meets that decision: "{prompt}".',
        "UserPromptSubmit",
        prompt=prompt,
    )
    stage.script(
        "7. The agent rewords a log line in the cited code. No alarm.", "signer.py", _REWORDED
    )
    stage.command("", "search", "verify tokens", "--limit", "1")
    stage.script("8. It changes the line on which the decision rests.", "signer.py", _SIMPLIFIED)
    stage.script("9. It brings back what was rejected, in a new file.", "cache.py", _CACHE)
    stage.command("10. CI can stop both.", "check", "--fail-on", "high", exit_code=1)


def _merge(stage: _Stage) -> None:
    stage.git("stash", "--include-untracked")
    stage.git("checkout", "main")
    stage.git("merge", "--squash", "rotation")
    stage.commit("Rotate signing keys")
    stage.command("11. The branch is squash-merged without them. Its memory lands too.", "branches")
