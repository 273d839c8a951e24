"""Answer Codex's "Hooks need review" with yes, as its interface would, in the sandbox's HOME."""

import itertools
import json
import os
import subprocess
import sys


def main():
    pipe, numbers = subprocess.PIPE, itertools.count()
    with subprocess.Popen(["codex", "app-server"], stdin=pipe, stdout=pipe, text=True) as codex:

        def request(method, **params):
            number = next(numbers)
            message = {"id": number, "method": method, "params": params}
            print(json.dumps(message), file=codex.stdin, flush=True)
            reply = next(m for m in map(json.loads, codex.stdout) if m.get("id") == number)
            return reply.get("result") or sys.exit(str(reply))

        request("initialize", clientInfo={"name": "test", "version": "1"})
        hooks = request("hooks/list", cwds=[os.getcwd()])["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
        request("config/batchWrite", edits=[edit])


if __name__ == "__main__":
    main()
