"""Hold a conversation with the real Codex, Gemini, Copilot or OpenCode, against a scripted model."""

import json
import os
import shutil

from support import tools
from support.sandbox import Sandbox

CODEX = "@openai/codex@0.177.3"
GEMINI = "@google/gemini-cli@0.72.0"
COPILOT = "@github/copilot@1.0.102"
OPENCODE = "opencode-ai@1.19.5"


class NodeClient(Sandbox):
    def __init__(self, folder, name, package):
        installed = tools.npm_tool(name, package)
        node = shutil.which("node", path=tools.INSTALLER_ENV["PATH"])
        super().__init__(folder, installed, os.path.dirname(node))


class Codex(NodeClient):
    def __init__(self, folder):
        super().__init__(folder, "codex", CODEX)

    def converse(self, cwd, prompt, steps=(), *options, model=""):
        """Its default model calls tools from JavaScript; one that it does not know gets functions."""
        provider = '{name="scripted", base_url="{address}/v1", wire_api="responses"}'
        return self.play(
            cwd, steps, "codex", "exec", "--sandbox", "danger-full-access",
            *(["--model", model] if model else []),
            "-c", f"model_providers.scripted={provider}", "-c", "model_provider=scripted",
            *options, prompt,
        )  # fmt: skip


class Gemini(NodeClient):
    def __init__(self, folder):
        super().__init__(folder, "gemini", GEMINI)
        self.env.update(GEMINI_API_KEY="not-a-real-key", GEMINI_CLI_TRUST_WORKSPACE="true")
        self.env["GOOGLE_GEMINI_BASE_URL"] = "{address}"
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (self.home / ".gemini").mkdir(exist_ok=True)
        (self.home / ".gemini" / "settings.json").write_text(json.dumps(settings))

    def converse(self, cwd, prompt, steps=(), *options, model="gemini-2.5-pro"):
        return self.play(cwd, steps, "gemini", "--model", model, "--yolo", *options, "-p", prompt)


class Copilot(NodeClient):
    def __init__(self, folder):
        super().__init__(folder, "copilot", COPILOT)
        self.env.update(COPILOT_OFFLINE="true", COPILOT_PROVIDER_BASE_URL="{address}/v1")

    def converse(self, cwd, prompt, steps=(), *options, model="scripted"):
        self.env["COPILOT_MODEL"] = model
        return self.play(cwd, steps, "copilot", "--allow-all-tools", *options, "-p", prompt)


class OpenCode(NodeClient):
    def __init__(self, folder):
        super().__init__(folder, "opencode", OPENCODE)
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": "{address}/v1", "apiKey": "not-a-real-key"},
            "models": {"scripted": {}, "gpt-5": {}},
        }
        self.env.update(
            OPENCODE_CONFIG_CONTENT=json.dumps({"provider": {"scripted": provider}}),
            OPENCODE_DISABLE_MODELS_FETCH="true",
            OPENCODE_DISABLE_AUTOUPDATE="true",
            npm_config_offline="true",  # With a plugin, it asks npm for the plugins' type library.
            npm_config_fetch_retries="0",
        )

    def converse(self, cwd, prompt, steps=(), *options, model="scripted"):
        return self.play(
            cwd, steps, "opencode", "run", "--model", f"scripted/{model}", *options, prompt
        )
