import pytest

from support.upkeep import CODE


@pytest.fixture
def signed(project):
    project.write("signer.py", CODE)
    project.commit()
    return project
