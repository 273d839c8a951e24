import pytest


@pytest.fixture
def ruled(project):
    """A project on main with one rule of each kind, and a note on its code."""
    project.write("models.py", "class User:\n    name = 1\n")
    project.write("migrations/1.sql", "select 1;\n")
    project.write("limits.py", "def retries():\n    return 3\n")
    project.commit()
    project.add("rule", "No eval", "--cite", "./", "--forbid", "eval(")
    project.add("rule", "Migrate", "--cite", "models.py", "--requires", "migrations/")
    project.add("gotcha", "Three retries", "--cite", "limits.py#retries")
    project.commit()
    return project
