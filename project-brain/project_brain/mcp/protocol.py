"""MCP's methods. Old clients open with `initialize`; new ones say who they are in each request."""

from __future__ import annotations

from typing import Any

from project_brain import __version__
from project_brain.base.errors import BrainError
from project_brain.base.text import one_line
from project_brain.commands._tools import schemas
from project_brain.hosts import server_folder
from project_brain.mcp import prompts, resources, tools

STATELESS_VERSION = "2026-07-28"
HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
INSTRUCTIONS = (
    "This repository's memory, in .brain/. Call brief first, unless <project-brain-notes> is in "
    "context. Keep to its rules; other notes are dated reference. Search before you propose a "
    "design, and say so if it contradicts a decision. When the user corrects how you work here, add "
    "a rule in that turn, with its reason and trigger: forbid_command (never run), before (read "
    "first), protect (never edit), requires (change together), forbid (never write) or none. One "
    "person's taste goes in your own memory instead. Add a decision or gotcha once settled, citing "
    "the code and quoting the line it rests on. Leave a handoff when you stop. If a note says "
    "CHANGED or GONE, read its code before you rely on it. With in: personal, the tools use the "
    "user's own vault."
)
_META = "io.modelcontextprotocol/"
_SERVER = {"name": "project-brain", "version": __version__}
_CAPABILITIES: dict[str, object] = {"tools": {}, "resources": {}, "prompts": {}}
_METHOD_NOT_FOUND, _INVALID_PARAMS, _UNSUPPORTED_VERSION, _NO_RESOURCE = (
    -32601,
    -32602,
    -32022,
    -32002,
)


class RpcError(Exception):
    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


def _object(value: object, what: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise RpcError(_INVALID_PARAMS, f"{what} must be an object.")
    return value or {}


class Session:
    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.agent = "mcp"

    def handle(self, method: str, given: object) -> dict[str, Any]:
        params = _object(given, "params")
        meta = _object(params.get("_meta"), "_meta")
        stateless = self._is_stateless(meta) or method == "server/discover"
        client = meta.get(_META + "clientInfo") or params.get("clientInfo")
        if isinstance(client, dict) and client.get("name"):
            self.agent = one_line(str(client["name"]), 60).removesuffix("-mcp-client")
        try:
            result = self._result(method, params)
        except BrainError as error:
            old_code = method == "resources/read" and not stateless
            raise RpcError(_NO_RESOURCE if old_code else _INVALID_PARAMS, error.message) from None
        if stateless:
            result.update(resultType="complete", _meta={_META + "serverInfo": _SERVER})
            if method.endswith("/list") or method in ("server/discover", "resources/read"):
                result.update(ttlMs=0, cacheScope="private")
        return result

    def _is_stateless(self, meta: dict[str, Any]) -> bool:
        version = meta.get(_META + "protocolVersion")
        if version is None or version in HANDSHAKE_VERSIONS:
            return False
        if version != STATELESS_VERSION:
            data = {"supported": [STATELESS_VERSION, *HANDSHAKE_VERSIONS], "requested": version}
            raise RpcError(_UNSUPPORTED_VERSION, "Unsupported protocol version.", data)
        if _META + "clientCapabilities" not in meta:
            raise RpcError(_INVALID_PARAMS, f"_meta needs {_META}clientCapabilities.")
        return True

    def _result(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        about = {"capabilities": _CAPABILITIES, "instructions": INSTRUCTIONS}
        if method == "initialize":
            asked = params.get("protocolVersion")
            version = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0]
            return {"protocolVersion": version, "serverInfo": _SERVER, **about}
        if method == "server/discover":
            return {"supportedVersions": [STATELESS_VERSION, *HANDSHAKE_VERSIONS], **about}
        if method == "ping":
            return {}
        if method == "tools/list":
            return {"tools": schemas()}
        if method == "tools/call":
            arguments = _object(params.get("arguments"), "arguments")
            return tools.call(str(params.get("name")), arguments, self.cwd, self.agent)
        if method == "resources/list":
            return {"resources": resources.LISTED}
        if method == "resources/templates/list":
            return {"resourceTemplates": resources.TEMPLATES}
        if method == "resources/read":
            return resources.read(str(params.get("uri")), server_folder.to_serve(self.cwd))
        if method == "prompts/list":
            return {"prompts": prompts.listed()}
        if method == "prompts/get":
            return prompts.get(
                str(params.get("name")), _object(params.get("arguments"), "arguments")
            )
        raise RpcError(_METHOD_NOT_FOUND, f"Unknown method {method!r}.")
