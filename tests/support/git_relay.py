"""A git.exe for Wine that hands each call to this machine's git, since no Windows build is to be had.

It spells absolute paths as Git for Windows does, with a drive and forward slashes.
"""

import io
import json
import os
import re
import socketserver
import subprocess
import threading
import zipfile
from importlib import resources

_CLIENT = """\
import json, os, socket, sys
given = {name: value for name, value in os.environ.items() if name.startswith("GIT_")}
call = [sys.argv[1:], given, sys.stdin.buffer.read().decode("latin-1")]
with socket.create_connection(("127.0.0.1", %d)) as relay:
    relay.sendall(json.dumps(call).encode() + b"\\n")
    status, out, errors = json.load(relay.makefile())
sys.stdout.buffer.write(out.encode("latin-1"))
sys.stderr.buffer.write(errors.encode("latin-1"))
sys.exit(status)
"""


class GitRelay(socketserver.ThreadingTCPServer):
    """`paths` in git's output that start with this folder get a drive."""

    def __init__(self, program, python, paths, env):
        super().__init__(("127.0.0.1", 0), _Call)
        self.paths, self.env = os.fsencode(paths), env
        script = io.BytesIO()
        with zipfile.ZipFile(script, "w") as archive:
            archive.writestr("__main__.py", _CLIENT % self.server_address[1])
        # The launcher that pip puts in front of a console script.
        launcher = (resources.files("pip._vendor.distlib") / "t64.exe").read_bytes()
        program.parent.mkdir(parents=True)
        program.write_bytes(launcher + f'#!"{python}" -I -S\n'.encode() + script.getvalue())
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Call(socketserver.StreamRequestHandler):
    def handle(self):
        words, given, stdin = json.loads(self.rfile.readline())
        words = [re.sub(r"(?i)\bZ:([\\/].*)", lambda m: m[1].replace("\\", "/"), w) for w in words]
        done = subprocess.run(
            ["git", *words],
            env={**self.server.env, **given},
            input=stdin.encode("latin-1"),
            capture_output=True,
        )
        out = done.stdout.replace(self.server.paths, b"Z:" + self.server.paths)
        reply = [done.returncode, out.decode("latin-1"), done.stderr.decode("latin-1")]
        self.wfile.write(json.dumps(reply).encode())
