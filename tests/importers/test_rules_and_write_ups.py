"""Agents' rule files and write-ups of solved problems arrive at the code that they are about."""

import pytest

from project_brain.importers import discovery, formats
from project_brain.notes import brain

FILES = ("db/m1.py", "web/a.ts", "web/app/[id]/b.tsx", "main.py")
DB, TS, TSX, MAIN = FILES


@pytest.fixture
def shown_at(project, call):
    for path in FILES:
        project.write(path, "x = 1\n")

    def run(path, text, kind="rule"):
        project.write(path, text)
        [note] = call("import", path=path, confirm=True)["notes"]
        assert note["type"] == kind
        return [file for file in FILES if call("recall", paths=[file])["results"]]

    return run


@pytest.mark.parametrize(
    ("path", "header", "covered"),
    [
        (".cursor/rules/a.mdc", "globs: *.ts, db/*.py\nalwaysApply: false", [DB, TS]),
        (".cursor/rules/a.mdc", "globs: **/*.{ts,tsx}", [TS, TSX]),
        (".cursor/rules/a.mdc", 'globs: ["./db/**", "/main.py"] # Both', [DB, MAIN]),
        (".cursor/rules/a.mdc", "globs:\n  - **/*.tsx\n  - {db,no}/*\n  - '!db/x.py'", [DB, TSX]),
        (".cursor/rules/a.mdc", "description: For jobs\nglobs:\nalwaysApply: false", []),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: true", list(FILES)),
        ("web/.cursor/rules/a.mdc", "globs: app/[id]/*, *.py", [TSX]),
        ("web/.claude/rules/a.md", "title: Names", [TS, TSX]),
        (".claude/rules/sql/a.md", 'paths:\n- "db"\n- ../outside/*', [DB]),
        (".github/instructions/a.instructions.md", "applyTo: '**/*.ts,main.py'", [TS, MAIN]),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', list(FILES)),
        (".github/copilot-instructions.md", "", list(FILES)),
        (".cursorrules", "", list(FILES)),
        (".claude/rules/a.md", "paths: [a.ts, app]", [TS, TSX]),
        (".claude/rules/a.md", "paths: [/a.ts, app/**, 'w*/app']", [TSX]),
        (".claude/rules/a.md", r"paths: ['web/app/\[id\]/**']", [TSX]),
        (".claude/rules/a.md", "paths:\n\n  - db/**\n\n  # Entry\n  - main.py", [DB, MAIN]),
        (".cursor/rules/a.mdc", "globs: a.ts, main.py", [MAIN]),
        (
            ".kiro/steering/a.md",
            "inclusion: fileMatch\nfileMatchPattern: ['db/*', '*.ts']",
            [DB, TS],
        ),
        (".kiro/steering/a.md", "inclusion: auto\ndescription: For jobs", []),
        (".kiro/steering/a.md", "", list(FILES)),
        (".windsurf/rules/a.md", "trigger: glob\nglobs: *.tsx", [TSX]),
        (".windsurf/rules/a.md", "trigger: always_on\nglobs: *.tsx", list(FILES)),
        (".windsurf/rules/a.md", "trigger: model_decision\nglobs: *.tsx", []),
        (".windsurfrules", "", list(FILES)),
        (".cursor/rules/a.mdc", "globs: web/**, main.py, !**/*.tsx", [TS, MAIN]),
        (".claude/rules/a.md", "paths: [web, '!app']", [TS]),
        (".clinerules", "", list(FILES)),
        (".clinerules/a.md", "paths: [db/**]", [DB]),
        ("web/AGENTS.md", "", [TS, TSX]),
        ("web/app/[id]/CLAUDE.md", "", [TSX]),
    ],
)
def test_a_rule_keeps_its_scope(shown_at, path, header, covered):
    text = f"---\n{header}\n---\n" * bool(header) + "# Names\n\nNever rename a column.\n"
    assert shown_at(path, text.replace("\n", "\r\n")) == covered


@pytest.mark.parametrize(
    ("path", "header"),
    [
        (".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false"),
        (".kiro/steering/a.md", "inclusion: manual"),
        (".windsurf/rules/a.md", "trigger: manual\nglobs: *.py"),
        (".clinerules/workflows/a.md", "description: Release"),
        ("AGENTS.md", "title: All"),
    ],
)
def test_what_only_the_user_calls_up_and_standing_text_are_pages(shown_at, call, path, header):
    assert shown_at(path, f"---\n{header}\n---\nPush `main.py` to production.", "page") == []
    assert "production" not in call("brief")["text"]


def test_what_a_rule_file_says_and_the_brain_cannot_is_reported(project, call):
    project.write("db/a.sql", "x")
    project.write("db/style.md", "Private, perhaps.")
    project.write("db/CLAUDE.md", "@style.md")
    project.write(
        ".claude/rules/a.md", "---\npaths: ['db/**', 'db;x', '!db/b']\n---\nMind.\n\n# Bye"
    )
    report = call("import", path=".claude/rules", confirm=True)
    assert report["warnings"] == ["a.md: no file of this project matches the pattern db;x."]
    assert project.titles("recall", "db/a.sql") == ["a"]
    assert "style.md" in call("import", path="db/CLAUDE.md")["warnings"][0]


def test_rules_on_one_file_are_no_rivals_and_a_copy_has_its_own_folder(project, call):
    for name in "ab":
        project.write(f".cursor/rules/{name}.mdc", f"---\nglobs: a/x.py\n---\nMind {name}.")
        project.write(f"{name}/x.py", "x = 1")
        project.write(f"{name}/AGENTS.md", "Use cents.")
        call("import", path=f"{name}/AGENTS.md", confirm=True)
    call("import", path=".cursor/rules", confirm=True)
    assert [len(call("recall", paths=[f"{name}/x.py"])["results"]) for name in "ab"] == [3, 1]
    assert call("lint")["issues"] == []


def test_a_rules_scope_is_not_said_to_start_from_todays_code(project):
    project.write("db/AGENTS.md", "Use cents.")
    assert "today's code" not in project.run("import", "db/AGENTS.md").stdout


def test_a_file_of_several_lessons_is_a_page(imported):
    report = imported({"a.md": "## A\n\n**Lesson:** a\n\n## B\n\n**Lesson:** b"}, "docs/lessons")
    assert ([n["type"] for n in report["notes"]], "bootstrap" in report["warnings"][0]) == (
        ["page"],
        True,
    )


def pushed(project, path):
    file = {"file_path": str(project.root / path)}
    return str(project.hook("PostToolUse", session_id=path, tool_name="Read", tool_input=file))


def test_a_rule_is_pushed_in_its_own_words_and_raises_no_alarm(project, shown_at):
    header = "---\ndescription: Use for migrations\nglobs: db/m1.py, *.rs\n---\n"
    shown_at(".cursor/rules/db.mdc", header + "- Never rename a column\n- As in `main.py`\n")
    assert "Never rename a column" in pushed(project, DB)
    for path in FILES:
        project.write(path, "x = 2\n")
    assert project.run("check").returncode == project.run("lint").returncode == 0


TRIED = (
    "## Problem\n\nSaving fails.\n\n## What didn't work\n\nQuoting.\n\n## Solution\n\nDrop colons"
)


@pytest.mark.parametrize(
    ("path", "text", "covered"),
    [
        ("docs/solutions/bugs/a.md", f"# Colons\n\n{TRIED} in `db/m1.py`.", [DB]),
        ("docs/a.md", f"---\nproblem_type: bug\nfiles: [main.py, web/]\n---\n{TRIED}.", FILES[1:]),
        ("docs/lessons/a.md", f"{TRIED} in `db/m1.py`.\n\n## Root cause\n\nSee a.ts.", [DB]),
    ],
)
def test_a_write_up_is_pushed_with_its_solution(project, shown_at, path, text, covered):
    assert shown_at(path, text, "gotcha") == list(covered)
    said = pushed(project, covered[0])
    assert "Drop colons" in said and "Quoting" not in said


def test_a_design_is_no_write_up_and_an_obsolete_one_is_retired(imported):
    texts = {"design.md": TRIED, "old.md": f"---\nroot_cause: x\nstatus: obsolete\n---\n{TRIED}"}
    found = {note["from"]: (note["type"], note["status"]) for note in imported(texts, "d")["notes"]}
    assert found == {"d/design.md": ("page", "active"), "d/old.md": ("gotcha", "retired")}


def test_one_that_an_earlier_release_made_a_page_comes_again_once(imported, monkeypatch):
    texts = {"a.md": f"# Colons\n\n{TRIED}."}
    with monkeypatch.context() as earlier:
        earlier.setitem(formats._READERS, "solved-problems", lambda documents: [])
        [page] = imported(texts, "docs/solutions")["notes"]
    [again] = imported(texts, "docs/solutions")["notes"]
    assert (again["type"], again["replaces"]) == ("gotcha", page["id"])
    assert imported(texts, "docs/solutions")["notes"] == []


def test_they_are_pointed_out_until_imported(project, call):
    places = [".claude/rules", ".github/copilot-instructions.md", "docs/solutions"]
    for path in (".claude/rules/a/b.md", places[1], "docs/solutions/bugs/c.md"):
        project.write(path, f"{path}\n\n{TRIED}")
    found = discovery.importable(brain.find(str(project.root)))
    assert sorted(each["path"] for each in found) == places
    for place in places:
        call("import", path=place, confirm=True)
    assert discovery.importable(brain.find(str(project.root))) == []


def test_init_points_at_the_instruction_files(project):
    for path in ("api/AGENTS.md", "docs/style.md", "docs/other.md"):
        project.write(path, "Text")
    project.write("CLAUDE.md", "@docs/style.md")
    assert project.json("init")["instructions"] == ["CLAUDE.md", "api/AGENTS.md", "docs/style.md"]
    assert "rules and notes of CLAUDE.md" in project.run("init").stdout


@pytest.mark.parametrize(("folder", "kind"), [(".clinerules", "page"), (".claude/rules", "rule")])
def test_an_empty_list_of_paths_switches_off_only_clines_rule(imported, folder, kind):
    (note,) = imported({"a.md": "---\npaths: []\n---\nUse tabs."}, folder)["notes"]
    assert note["type"] == kind
