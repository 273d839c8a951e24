"""The package, installed in the usual ways and run outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import tools
from support.mcp_client import McpClient
from support.plugin import committed_copy

UV = Path(sys.executable).with_name("uv")
COMMANDS = sorted(path.name for path in (tools.ROOT / "bin").glob("project-brain*"))


def interpreter(version):
    """A real Python of this version: from PATH or pyenv or, in a full run, from conda-forge."""
    env = tools.INSTALLER_ENV
    pyenv = Path(env.get("PYENV_ROOT") or Path(env["HOME"], ".pyenv"), "versions")
    for found in (
        *pyenv.glob(f"{version}.*/bin/python"),
        shutil.which(f"python{version}", path=env["PATH"]),
    ):
        if (
            found
            and subprocess.run([found, "-c", "import sqlite3"], capture_output=True).returncode == 0
        ):
            return str(found)

    def build(folder):
        tools.install(
            "micromamba",
            "create",
            "-y",
            "-p",
            folder / "env",
            "-c",
            "conda-forge",
            f"python={version}",
        )

    return str(tools.provided(f"python{version}", version, build) / "env/bin/python")


def run_the_loop(project, folder):
    assert [name for name in COMMANDS if not (folder / name).exists()] == []
    project.write("json.py", "raise SystemExit('the project shadowed the standard library')")
    project.write("a.py", "def verify():\n    return 1\n")
    project.shell("project-brain-init", folder=folder)
    project.shell(
        "project-brain", "add", "decision", "Use queues", "--cite", "a.py#verify", folder=folder
    )
    with McpClient(project.root, [folder / "project-brain", "mcp"]) as client:
        client.call("handoff", summary="Chose queues", next=["Pick a broker"])
        assert "handoff" in str(client.request("prompts/get", name="wrap")["result"])
    brief = project.shell("project-brain", "brief", folder=folder)
    assert "Use queues" in brief and "Pick a broker" in brief
    project.shell("project-brain", "view", "--out", "brain.html", folder=folder)
    assert "Use queues" in project.read("brain.html")


@pytest.fixture
def source(tmp_path):
    if not tools.FULL:
        tools.unavailable("builds the package with tools from PyPI; FULL=1 runs it")
    return committed_copy(tmp_path / "source")


def test_a_wheel_installed_by_pip(folder, source, tmp_path):
    tools.install(UV, "build", "--python", sys.executable, "--out-dir", tmp_path / "dist", source)
    tools.install(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    wheel = next((tmp_path / "dist").glob("*.whl"))
    tools.install(
        sys.executable,
        "-m",
        "pip",
        "--python",
        tmp_path / "venv/bin/python",
        "install",
        "--no-index",
        wheel,
    )
    shutil.rmtree(source)
    run_the_loop(folder, tmp_path / "venv/bin")


def test_a_git_url_installed_by_uv_tool(folder, source, tmp_path):
    places = [f"UV_TOOL_DIR={tmp_path / 'tools'}", f"UV_TOOL_BIN_DIR={tmp_path / 'bin'}"]
    tools.install(
        "env", *places, UV, "tool", "install", "--python", sys.executable, f"git+{source.as_uri()}"
    )
    shutil.rmtree(source)
    run_the_loop(folder, tmp_path / "bin")


def test_a_folder_installed_by_pipx(folder, source, tmp_path):
    pipx = tools.python_tool("pipx", "pipx") / "pipx"
    places = [
        f"PIPX_{name}={tmp_path / place}"
        for name, place in (("HOME", "pipx"), ("BIN_DIR", "bin"), ("MAN_DIR", "man"))
    ]
    tools.install("env", *places, pipx, "install", source)
    shutil.rmtree(source)
    run_the_loop(folder, tmp_path / "bin")


@pytest.mark.parametrize("version", ["3.9", "3.13"])
def test_a_clone_runs_on_the_oldest_and_newest_python(project, tmp_path, monkeypatch, version):
    (tmp_path / "python3").symlink_to(interpreter(version))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    run_the_loop(project, tools.ROOT / "bin")
    assert "Pick a broker" in project.context()
    assert "CITED CODE CHANGED" in project.shell("project-brain", "demo")
    for command in COMMANDS:
        assert "Usage: project-brain" in project.shell(command, "--help")
    for words in (
        ["lint"],
        ["doctor"],
        ["map"],
        ["reset", "--local-only"],
        ["list", "--since", "2026-06-01T10:00:00Z"],
    ):
        project.shell("project-brain", *words)
    import_all = (
        "import pkgutil, project_brain as p;"
        "[__import__(m.name) for m in pkgutil.walk_packages(p.__path__, 'project_brain.')]"
    )
    subprocess.run(
        ["python3", "-W", "error", "-c", import_all], cwd=tools.ROOT / "project-brain", check=True
    )


def test_an_older_python_gets_one_clear_line(project):
    done = project.run("list", python=interpreter("3.8"))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Python 3.9 or newer" in done.stderr
