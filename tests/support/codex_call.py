"""Call one of the brain's tools through Codex's own MCP connection, and print what it returns.

codex_call.py TOOL ARGUMENTS_AS_JSON
"""

import itertools
import json
import os
import subprocess
import sys


def main(tool, arguments):
    pipe, numbers = subprocess.PIPE, itertools.count()
    with subprocess.Popen(["codex", "app-server"], stdin=pipe, stdout=pipe, text=True) as codex:

        def send(**message):
            print(json.dumps(message), file=codex.stdin, flush=True)

        def request(method, **params):
            number = next(numbers)
            send(id=number, method=method, params=params)
            reply = next(m for m in map(json.loads, codex.stdout) if m.get("id") == number)
            return reply.get("result") or sys.exit(str(reply))

        request("initialize", clientInfo={"name": "test", "version": "1"})
        send(method="initialized")
        thread = request("thread/start", cwd=os.getcwd())["thread"]["id"]
        call = {"server": "brain", "tool": tool, "arguments": json.loads(arguments)}
        print(request("mcpServer/tool/call", threadId=thread, **call)["content"][0]["text"])


if __name__ == "__main__":
    main(*sys.argv[1:])
