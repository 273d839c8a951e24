"""The least of an MCP client, talking to the real server process."""

import json
import subprocess
import sys

from support.project import LAUNCHER


class McpClient:
    def __init__(self, cwd, command=None, env=None, name="test-client"):
        command = command or [sys.executable, "-I", "-S", LAUNCHER, "mcp"]
        pipe = subprocess.PIPE
        self.server = subprocess.Popen(command, cwd=cwd, env=env, stdin=pipe, stdout=pipe)
        self.last_id = 0
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
        self.request("initialize", **hello, clientInfo={"name": name, "version": "1"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.communicate(timeout=30)

    def request(self, method, /, **params):
        self.last_id += 1
        message = {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}
        self.server.stdin.write(json.dumps(message).encode() + b"\n")
        self.server.stdin.flush()
        reply = json.loads(self.server.stdout.readline())
        assert reply["id"] == self.last_id
        return reply

    def call(self, tool, /, *, fails=False, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)["result"]
        assert result["isError"] == fails, result
        return result["content"][0]["text"]
