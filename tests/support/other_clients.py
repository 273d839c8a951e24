"""Hold a conversation with the real Codex or Gemini CLI, against a scripted model."""

import json
import os
import shutil
import sys
from pathlib import Path

from support import tools
from support.sandbox import Sandbox

CODEX = "@openai/codex@0.177.3"
GEMINI = "@google/gemini-cli@0.72.0"


class NodeClient(Sandbox):
    def __init__(self, folder, name, package):
        installed = tools.npm_tool(name, package)
        node = shutil.which("node", path=tools.INSTALLER_ENV["PATH"])
        super().__init__(folder, installed, os.path.dirname(node))

    def play(self, cwd, steps, *command):
        script = self.folder / "steps.json"
        script.write_text(json.dumps(list(steps)))
        server = Path(__file__).with_name("scripted_apis.py")
        done = self.run(sys.executable, server, script, *command, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return done


class Codex(NodeClient):
    def __init__(self, folder):
        super().__init__(folder, "codex", CODEX)

    def converse(self, cwd, prompt, steps=(), *options, model="gpt-5.4"):
        provider = '{name="scripted", base_url="{address}/v1", wire_api="responses"}'
        return self.play(
            cwd, steps, "codex", "exec", "--model", model, "--sandbox", "danger-full-access",
            "-c", f"model_providers.scripted={provider}", "-c", "model_provider=scripted",
            *options, prompt,
        )  # fmt: skip


class Gemini(NodeClient):
    def __init__(self, folder):
        super().__init__(folder, "gemini", GEMINI)
        self.env.update(GEMINI_API_KEY="not-a-real-key", GEMINI_CLI_TRUST_WORKSPACE="true")
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (self.home / ".gemini").mkdir(exist_ok=True)
        (self.home / ".gemini" / "settings.json").write_text(json.dumps(settings))

    def converse(self, cwd, prompt, steps=(), *options, model="gemini-2.5-pro"):
        return self.play(cwd, steps, "gemini", "--model", model, "--yolo", *options, "-p", prompt)
