"""Outside programs and data. A plain run skips what it lacks; a full run installs it or fails."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FULL = bool(os.environ.get("CI") or os.environ.get("FULL"))
# Taken before any test replaces HOME: installers need the machine's registry settings.
INSTALLER_ENV = dict(os.environ)
TOOLS = Path(os.environ.get("PROJECT_BRAIN_TOOLS") or Path.home() / ".cache" / "project-brain-dev")
SHARED = Path(os.environ.get("PROJECT_BRAIN_SHARED") or ROOT.parent / "shared")


def unavailable(reason):
    if FULL:
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data(name):
    path = SHARED / "data" / name
    if not path.exists():
        unavailable(f"needs the public data set {name} in {SHARED}")
    return path


def install(*command, cwd=None):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=INSTALLER_ENV, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"


def provided(name, recipe, build):
    """A folder that `build(folder)` has filled, once for each `recipe`, in a full run."""
    if not FULL:
        unavailable(f"needs {name}; FULL=1 installs it")
    folder = TOOLS / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]}"
    TOOLS.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            (folder / ".ready").touch()
    return folder


def npm_tool(name, *packages):
    """The bin folder of our own install of these npm packages."""

    def build(folder):
        (folder / "package.json").write_text('{"private": true}')
        install("npm", "install", "--no-audit", "--no-fund", *packages, cwd=folder)

    return provided(name, packages, build) / "node_modules" / ".bin"


def python_tool(name, *requirements):
    """The bin folder of a virtual environment of its own that holds these PyPI packages."""

    def build(folder):
        install(sys.executable, "-m", "venv", "--without-pip", folder)
        uv = Path(sys.executable).with_name("uv")
        install(uv, "pip", "install", "--python", folder / "bin" / "python", *requirements)

    return provided(name, requirements, build) / "bin"
