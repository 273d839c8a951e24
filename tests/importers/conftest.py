import pytest

from project_brain import commands


@pytest.fixture
def call(project):
    """An operation's JSON, run in this process: the tables of spellings have many rows."""

    def run(name, **given):
        return commands.load(name).call(given, str(project.root)).data

    return run


@pytest.fixture
def imported(project, call):
    """Write files under a folder of the project, import it, and give the report."""

    def run(files, folder="docs/adr", **options):
        for name, content in files.items():
            project.write(f"{folder}/{name}", content)
        return call("import", path=folder, confirm=True, **options)

    return run


@pytest.fixture
def notes(call):
    """The brain's present view of the notes of a kind, by title."""
    return lambda kind: {note["title"]: note for note in call("list", type=kind)["results"]}
