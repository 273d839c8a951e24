import pytest

from project_brain.index.catalog import Catalog
from project_brain.notes import brain
from project_brain.search import engine


class Wiki:
    """Pages written by hand, searched in this process."""

    def __init__(self, project):
        self.project = project

    def write(self, name, body, header=""):
        header = f"---\n{header}\n---\n" if header else ""
        return self.project.write(f".brain/wiki/{name}.md", f"{header}{body}\n")

    def find(self, query, limit=10):
        catalog = Catalog(brain.require(str(self.project.root)))
        try:
            return engine.find(catalog, query, limit)
        finally:
            catalog.close()

    def names(self, query, limit=10):
        paths = [hit.entry.path for hit in self.find(query, limit).hits]
        return [path.rpartition("/")[2][:-3] for path in paths]


@pytest.fixture
def wiki(project):
    for page in (project.root / ".brain" / "wiki").iterdir():
        page.unlink()
    return Wiki(project)
