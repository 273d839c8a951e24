"""Write transcripts shaped like Claude Code's, for cases that a scripted client cannot stage."""

import itertools
import json
import re
import time
from pathlib import Path

from project_brain.base import clock

TOKEN = "ghp_" + "a1B2c3D4" * 5
HANDOFF_TOOL = "mcp__plugin_project-brain_brain__handoff"
_numbers = itertools.count()


class Transcript:
    def __init__(self, cwd, session="one", days_ago=0, config=None, branch="main"):
        self.cwd, self.session, self.days_ago, self.branch = Path(cwd), session, days_ago, branch
        folder = re.sub(r"[^A-Za-z0-9]", "-", str(cwd))[:200]
        self.path = (config or Path.home() / ".claude") / "projects" / folder / f"{session}.jsonl"

    def append(self, data):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with open(self.path, "ab") as file:
            file.write(data if isinstance(data, bytes) else json.dumps(data).encode() + b"\n")
        return self

    def row(self, kind, content, message=(), **more):
        return {
            "type": kind,
            "message": {"role": kind, "content": content, **dict(message)},
            "uuid": f"row-{next(_numbers)}",
            "timestamp": clock.from_seconds(time.time() - self.days_ago * 86400),
            "cwd": str(self.cwd),
            "sessionId": self.session,
            "gitBranch": self.branch,
            **more,
        }

    def ask(self, text, **more):
        return self.append(self.row("user", text, **more))

    def answer(self, text, **message):
        return self.append(self.row("assistant", [{"type": "text", "text": text}], message))

    def call(self, tool, arguments, output="ok", failed=False):
        key = f"toolu_{next(_numbers)}"
        use = {"type": "tool_use", "id": key, "name": tool, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": key, "content": output, "is_error": failed}
        return self.append(self.row("assistant", [use])).ask([result])

    def edit(self, path, **more):
        return self.call("Edit", {"file_path": str(self.cwd / path), "new_string": "x"}, **more)

    def wrap(self, **more):
        return self.call(HANDOFF_TOOL, {"summary": "Done"}, **more)

    def payload(self, **more):
        return {"session_id": self.session, "transcript_path": str(self.path), **more}


def stored_text(home):
    """Everything that Project Brain keeps in the user's data folder."""
    kept = (home / ".local/share/project-brain").rglob("*")
    return "".join(path.read_text() for path in sorted(kept) if path.is_file())
