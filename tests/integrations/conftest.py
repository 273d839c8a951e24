import pytest

from support.project import Project


@pytest.fixture
def user(home):
    return Project(home)


@pytest.fixture
def vault(tmp_path):
    vault = Project(tmp_path / "My vault")
    vault.write(".obsidian/app.json", "{}")
    return vault
