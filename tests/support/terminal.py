"""Run a program on a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time

from support.project import LAUNCHER


class Terminal:
    def __init__(self, command, cwd, columns=80, env=None, stdout=None):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 50, columns, 0, 0))
        self.process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env={**os.environ, "TERM": "xterm", **(env or {})},
            stdin=slave,
            stdout=stdout or slave,
            stderr=slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.master)
        self.process.kill()
        self.process.wait()

    def type(self, keys):
        os.write(self.master, keys.encode())

    def read(self, until=None):
        """What it prints up to a pattern, or until it ends."""
        seen, deadline = b"", time.monotonic() + 60
        while not (until and re.search(until.encode(), seen)):
            ready = select.select([self.master], [], [], max(0, deadline - time.monotonic()))[0]
            assert ready, f"no {until!r} in {seen!r}"
            try:
                chunk = os.read(self.master, 65536)
            except OSError:
                chunk = b""
            if not chunk:
                break
            seen += chunk
        return seen.decode().replace("\r\n", "\n")


def on_terminal(project, *words, **options):
    """What a person sees of a command, escape codes included."""
    with Terminal([sys.executable, "-I", "-S", LAUNCHER, *words], project.root, **options) as tty:
        return tty.read()


def uncoloured(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)
