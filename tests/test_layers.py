import ast
import importlib
import pkgutil
import re
import sys
from collections import Counter

import pytest

from support.tools import ROOT

PACKAGE = ROOT / "project-brain" / "project_brain"
# Bottom first. A package may import only those before it, so no two can import each other.
ORDER = """
    __init__ base shell git markdown citations notes index search recall branches writing vault reading
    hosts sessions context lint upkeep codemap launch integrations importers health viewer commands
    mcp hooks cli __main__
""".split()
DOORS = {"mcp", "hooks", "cli"}
# Setup imports the launcher to install it; but run as a script, the launcher starts the program.
STARTS_THE_PROGRAM = (PACKAGE / "launch.py", "project_brain.__main__")


def package_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


def test_every_package_has_its_place():
    assert {package_of(file) for file in PACKAGE.rglob("*.py")} == set(ORDER)


def test_imports_point_down():
    upward = [
        (str(file), name)
        for file, name in imports()
        if name.startswith("project_brain.")
        and name != "project_brain.__version__"
        and (file, name) != STARTS_THE_PROGRAM
        and ORDER.index(name.split(".")[1]) > ORDER.index(package_of(file))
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
    assert [path for path in catching if path.split("/")[0] not in DOORS] == []


def files_matching(pattern):
    return {
        file.relative_to(PACKAGE).as_posix()
        for file in PACKAGE.rglob("*.py")
        if re.search(pattern, file.read_text(encoding="utf-8"))
    }


def outside(package, paths):
    assert any(path.startswith(package) for path in paths), "the pattern no longer finds anything"
    return sorted(path for path in paths if not path.startswith(package))


def test_every_module_can_be_imported():
    """Imports are lazy, so nothing else would notice one that names a type-only class."""
    modules = [module.name for module in pkgutil.walk_packages([str(PACKAGE)], "project_brain.")]
    assert "project_brain.context.brief.report" in modules
    for name in modules:
        importlib.import_module(name)


def test_no_private_module_is_imported():
    assert [name for _, name in imports() if re.match(r"_[^_]", name)] == []


def test_only_the_git_package_runs_git():
    calls = files_matching(r'repo\.(run|run_on|ask|text|paths|start)\(|\["git", ')
    # The demo plays a user at the keyboard, in a repository of its own.
    assert outside("git/", calls) == ["commands/_demo_story.py"]


def test_only_the_index_package_queries_the_catalog():
    sql = files_matching(r"catalog\.(rows|connection)\b|\bFilter\(|FROM (notes|cites|refs|labels)")
    assert outside("index/", sql) == []


def test_only_the_hosts_package_knows_a_hosts_fields():
    fields = files_matching(
        r'"(tool_input|tool_name|session_id|hookSpecificOutput|transcript_path)"'
    )
    assert outside("hosts/", fields) == ["commands/_demo_story.py"]  # It plays a host.


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for file in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []
