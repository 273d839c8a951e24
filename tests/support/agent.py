"""An agent's actions in one conversation: really done, then reported to the hooks as a host would."""

import json
import os
import subprocess
import sys

from support.project import LAUNCHER, hook_failure


class Agent:
    """Each action gives the text that the model gets. `message` is the last line for the person."""

    def __init__(self, project, session="one", subagent="", **env):
        self.project, self.session, self.env = project, session, env
        self.subagent, self.message, self.denial = subagent, "", ""

    def hook(self, event, **payload):
        payload = {"session_id": self.session, "cwd": str(self.project.root), **payload}
        payload.setdefault("agent_id", self.subagent)
        done = subprocess.run(
            [sys.executable, "-I", "-S", LAUNCHER, "hook", event],
            input=json.dumps(payload),
            env={**os.environ, **self.env},
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        assert not hook_failure()
        reply = json.loads(done.stdout or "{}")
        self.message = reply.get("systemMessage", "")
        said = reply.get("hookSpecificOutput", {})
        assert said.get("permissionDecision", "deny") == "deny" and "decision" not in reply
        self.denial = said.get("permissionDecisionReason", "")
        return said.get("additionalContext", "")

    def propose(self, name, **arguments):
        """Why the call is stopped, or nothing."""
        self.hook("PreToolUse", tool_name=name, tool_input=arguments)
        return self.denial

    def prompt(self, text):
        return self.hook("UserPromptSubmit", prompt=text)

    def tool(self, name, response=None, **arguments):
        return self.hook(
            "PostToolUse", tool_name=name, tool_input=arguments, tool_response=response
        )

    def shell(self, command):
        done = subprocess.run(
            command, shell=True, cwd=self.project.root, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            error = f"Exit code {done.returncode}\n{done.stdout}{done.stderr}"
            call = {"tool_name": "Bash", "tool_input": {"command": command}, "error": error}
            return self.hook("PostToolUseFailure", **call)
        return self.tool("Bash", {"stdout": done.stdout, "stderr": done.stderr}, command=command)
