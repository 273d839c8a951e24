"""`--requires`: when this code changes, that must change too."""

import json

import pytest

from project_brain.index.catalog import Catalog
from project_brain.notes.brain import Brain
from project_brain.recall import required_changes

MODELS = """\
class User:
    name = Text("name")


def describe(user):
    return user.name
"""
GROWN = MODELS.replace('"name")\n', '"name")\n    age = Number()\n')


def start(project, *places):
    project.write("app/models.py", MODELS)
    project.write("migrations/0001.sql", "create table users (name text);\n")
    project.commit()
    added = project.add(
        "rule", "Models need migrations", "--body", "Deploys run them.", *places,
        "--requires", "migrations",
    )  # fmt: skip
    project.commit()
    project.git("checkout", "-qb", "work")
    return added["id"]


@pytest.fixture
def rule(project):
    return start(project, "--cite", "app/models.py")


def changed(project, base="", paths=None):
    catalog = Catalog(Brain(str(project.root)))
    try:
        return [p for rule in required_changes.unmet(catalog, base, paths) for p in rule["changed"]]
    finally:
        catalog.close()


def test_an_unmet_rule_counts_as_high_in_every_format(project, rule):
    project.write("app/models.py", GROWN)
    project.commit()
    expected = {
        "id": rule,
        "title": "Models need migrations",
        "changed": ["app/models.py"],
        "requires": ["migrations/"],
    }
    check = ("check", "--base", "main")
    assert project.json(*check, exit_code=1)["unmet"] == [expected]
    codes = [project.run(*check, "--fail-on", on).returncode for on in ("high", "rules", "broken")]
    assert codes == [1, 1, 0]
    text = project.run(*check).stdout
    assert "Deploys run them." in text and "migrations/ must change too" in text
    assert "::error file=app/models.py," in project.run(*check, "--format", "github").stdout
    assert project.json("review")["attention"]["unmet"] == [expected]
    summary = project.run("review", "--format", "markdown").stdout
    assert "1 thing needs attention" in summary and "Unmet rule" in summary
    project.write("migrations/0002.sql", "alter table users add age int;\n")
    assert project.json(*check)["unmet"] == []


def test_a_change_is_against_a_base_or_head_or_some_paths(project, rule):
    project.write("app/models.py", GROWN)
    project.write("migrations/0001.sql", "create table users (\n  name text\n);\n")
    assert changed(project) == ["app/models.py"]
    project.write("migrations/0002.sql", "alter table users add age int;\n")
    assert changed(project) == []
    assert changed(project, paths=["app/models.py"]) == ["app/models.py"]
    project.git("commit", "-qm", "Grow", "app")
    (project.root / "migrations/0002.sql").unlink()
    assert (changed(project), changed(project, "main")) == ([], ["app/models.py"])


@pytest.mark.parametrize("flag", ["--cite", "--about"])
@pytest.mark.parametrize("place", ["app/models.py#User", "app/models.py:1-2"])
def test_only_the_named_part_of_a_file_triggers_it(project, flag, place):
    start(project, flag, place)
    project.write("app/models.py", "import os\n\n\n" + MODELS.replace("user.name", "user.id"))
    assert changed(project) == []
    project.write("app/models.py", MODELS.replace("Text", "Blob"))
    assert changed(project) == ["app/models.py"]


FORMATTED = {
    "a.py": ("x = f('a', b)\n", '# Why\nx = f(\n    "a",\n    b,\n)\n', "x = f('a ', b)\n"),
    "a.json": ('{"a": [1, 2]}', '{\n "a": [\n  1,\n  2\n ]\n}\n', '{"a": [2, 1]}'),
    "a.yml": ("a:\n  b: 1\n  c: 'x'\n", "a: # Why\n    b: 1\n    c: x\n", "a:\n  b: 1\nc: 'x'\n"),
    "a.sql": (
        "create table a (b int);",
        "CREATE TABLE a (\n b INT\n);",
        "create table a (b text);",
    ),
    "a.prisma": (
        "model A {\n id Int\n}",
        "// Why\r\nmodel A {\r\n  id   Int\r\n}\r\n",
        "model A {}",
    ),
    "a.bin": ("\0a", "\0a", "\0b"),
}


def test_formatting_and_moving_within_the_trigger_fire_nothing(project):
    for name, texts in FORMATTED.items():
        project.write(f"app/{name}", texts[0])
    start(project, "--cite", "app/")
    project.git("mv", "app/models.py", "app/user.py")
    project.write("app/__init__.py", "")
    for name, texts in FORMATTED.items():
        project.write(f"app/{name}", texts[1])
    assert changed(project) == []
    for name, texts in FORMATTED.items():
        project.write(f"app/{name}", texts[2])
    assert changed(project) == sorted(f"app/{name}" for name in FORMATTED)


@pytest.mark.parametrize("place", ["app/", "app/models.py", "app/models.py#User"])
def test_it_follows_its_code_and_fires_on_a_deletion(project, place):
    start(project, "--cite", place)
    project.git("mv", "app", "core")
    assert changed(project) == []
    project.commit()
    project.write("core/models.py", GROWN)
    assert changed(project) == ["core/models.py"]
    project.git("checkout", "-qf", "main")
    project.git("rm", "-q", "app/models.py")
    assert changed(project) == ["app/models.py"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_drift_excuses_one_change(project, rule, is_committed):
    project.write("app/models.py", GROWN)
    if is_committed:
        project.commit()
    drift = project.add("drift", "No column yet", "--set", f"violates={rule}")
    assert "app/models.py" in drift["warnings"][0]
    assert changed(project) == changed(project, "main") == []
    project.commit()
    project.git("checkout", "-q", "main")
    project.write("app/models.py", MODELS + "\n\nLIMIT = 1\n")
    project.commit()
    project.git("checkout", "-q", "work")
    project.git("merge", "-q", "main")
    assert changed(project, "main") == []
    project.write("app/models.py", GROWN.replace("age", "born"))
    assert changed(project) == changed(project, "main") == ["app/models.py"]


def test_a_drift_that_recorded_nothing_excuses_only_the_change_that_adds_it(project, rule):
    project.write(".brain/records/drift/typed.md", f"---\nviolates: {rule}\n---\n# Typed\n")
    project.write("app/models.py", GROWN)
    assert changed(project) == []
    project.commit()
    project.write("app/models.py", MODELS)
    assert changed(project) == ["app/models.py"]


@pytest.mark.parametrize("flag", ["--cite", "--about"])
def test_its_code_raises_no_other_alarm_until_it_is_gone(project, flag):
    rule = start(project, flag, "app/models.py#User")
    project.context()
    file = project.write("app/models.py", GROWN)
    told = project.context("PostToolUse", tool_name="Edit", tool_input={"file_path": str(file)})
    said = [told, *(project.run(*w).stdout for w in (["brief"], ["read", rule], ["lint"]))]
    assert not any("code changed" in t.lower() or "code edited" in t.lower() for t in said)
    assert project.json("check")["citations"] == []
    project.write("app/models.py", "x = 1\n")
    assert project.json("check", exit_code=1)["citations"][0]["state"] == "gone"


def test_add_says_how_past_commits_met_it(project):
    project.write("app/models.py", MODELS)
    project.write("migrations/0001.sql", "create table users (name text);\n")
    project.commit("Add users")
    project.write("app/models.py", GROWN)
    project.commit("Add an age")
    project.write("app/models.py", "# The models\n" + GROWN)
    project.commit("Comment")
    words = ("add", "rule", "A", "--cite", "models.py", "--requires", "../migrations/*.sql")
    (said,) = project.json(*words, cwd="app")["trial"]
    assert "met by 1 of the last 2 commits" in said and "(Add an age)" in said


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["--requires", "migrations/"], "--cite or --about"),
        (["--cite", "app/models.py", "--requires", "app/"], "always be met"),
        (["--cite", "app/", "--requires", "**"], "always be met"),
        (["--cite", "build/out.py", "--requires", "migrations/"], "never fire"),
        (["--cite", "app/", "--requires", "build/"], "git ignores it"),
        (["--cite", "app/", "--requires", "migratons/"], "Did you mean: migrations/"),
        (["--cite", "migrations/", "--requires", "app/models.py#User"], "not a part of one"),
        (["--cite", "app/", "--requires", "../elsewhere"], "outside"),
    ],
)
def test_a_rule_that_cannot_fire_or_is_always_met_is_refused(project, words, why):
    for path in ("app/models.py", "migrations/0001.sql", "build/out.py"):
        project.write(path, MODELS)
    project.write(".gitignore", "build/\n")
    done = project.run("--json", "add", "rule", "A", *words)
    assert why in json.loads(done.stdout)["error"]["message"]


def test_edit_tries_it_too_and_a_page_can_be_what_is_required(project):
    project.write("app/models.py", MODELS)
    page = project.add("page", "Models", "--cite", "app/")
    project.commit()
    assert project.edit(page["id"], "--requires", page["path"])["trial"]
    project.commit()
    project.write("app/models.py", GROWN)
    assert changed(project) == ["app/models.py"]
    project.edit(page["id"], "--body", "Users have an age.")
    assert changed(project) == []
