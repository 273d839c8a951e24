import os
import shutil
import sys

import pytest

pytest.register_assert_rewrite("support")

from support.project import Project  # noqa: E402

GIT_CONFIG = """\
[user]
name = Test Author
email = author@example.com
[init]
defaultBranch = main
[gc]
auto = 0
"""


def clean_environment(home):
    home.mkdir(exist_ok=True)
    (home / ".gitconfig").write_text(GIT_CONFIG)
    folders = [os.path.dirname(sys.executable), os.path.dirname(shutil.which("git")), os.defpath]
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join(folders),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        # A busy machine must not decide what a hook says. The deadline has tests of its own.
        "PROJECT_BRAIN_HOOK_SECONDS": "60",
    }


@pytest.fixture(scope="session", autouse=True)
def emptied_environment(tmp_path_factory):
    """Nothing of this machine's reaches a test, nor a fixture that outlives one."""
    environment = clean_environment(tmp_path_factory.mktemp("session-home"))
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if not name.startswith("PYTEST_"):
                patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(autouse=True)
def home(emptied_environment, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", clean_environment(folder)["HOME"])
    return folder


@pytest.fixture
def folder(tmp_path):
    """A project with neither git nor a brain."""
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def template(emptied_environment, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("template"))
    project.git("init", "-q", "--template=")
    project.json("init")
    project.commit("Start a brain")
    return project.root


@pytest.fixture
def project(template, tmp_path):
    """A git repository on main, with a new brain committed."""
    return Project(shutil.copytree(template, tmp_path / "project"))
