import ast
import sys

import pytest

from support.tools import ROOT

PACKAGE = ROOT / "project-brain" / "project_brain"
DOORS = {"__main__", "cli", "mcp", "hooks", "viewer", "operations", "operation"}
JOBS = {"memory", "health", "connect"}
ENGINES = {"notes", "citations", "search"}
# No door, since the jobs that install it import it; but run as a script, it starts the program.
STARTS_THE_PROGRAM = (PACKAGE / "launch.py", "project_brain.__main__")


def layer(room):
    return 3 if room in DOORS else 2 if room in JOBS else 1 if room in ENGINES else 0


def imports():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_point_down():
    upward = [
        (str(file), name)
        for file, name in imports()
        if name.startswith("project_brain.")
        and (file, name) != STARTS_THE_PROGRAM
        and layer(name.split(".")[1])
        > layer(file.relative_to(PACKAGE).parts[0].removesuffix(".py"))
    ]
    assert upward == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_the_standard_library_is_imported():
    outside = {name.split(".")[0] for _, name in imports()} - set(sys.stdlib_module_names)
    assert outside == {"project_brain"}


def test_only_the_doors_catch_everything():
    catching = [
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        if "BLE001" in file.read_text(encoding="utf-8")
    ]
    assert catching
    assert [path for path in catching if layer(path.split("/")[0]) < 3] == []
