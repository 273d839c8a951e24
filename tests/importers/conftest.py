import pytest

from project_brain import commands
from project_brain.importers import formats
from project_brain.importers.source_folder import SourceFolder


@pytest.fixture
def call(project):
    """An operation's JSON, run in this process: the tables of spellings have many rows."""

    def run(name, **given):
        return commands.load(name).call(given, str(project.root)).data

    return run


@pytest.fixture
def convert(tmp_path):
    def run(files, folder="adr", order=""):
        for name, text in files.items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_text(text, encoding="utf-8")
        found = formats.convert(SourceFolder(str(tmp_path / folder), order).documents)
        pieces = [piece for pieces in found.values() for piece in pieces]
        return sorted(pieces, key=lambda piece: piece.document.path)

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
