"""Ask a program a question, to learn whether it works."""

from __future__ import annotations

import subprocess


def probe(command: list[str], env: dict[str, str], timeout: float) -> str:
    """What it printed. Empty if it is missing, fails or hangs, which is what the caller asks."""
    try:
        done = subprocess.run(
            command, env=env, input=b"", capture_output=True, timeout=timeout, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode("utf-8", "replace").strip()
