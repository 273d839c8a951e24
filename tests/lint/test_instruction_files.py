"""Dead paths in CLAUDE.md and its relatives, reported where they stand."""

import pytest

FILES = (
    "scripts/parser/build.sh", "scripts/test.sh", "core/plan/binder.py", "pkg/app/tools/run.py",
    "tests/tools/test_run.py", "pkg/app/prompts/system_short.md", "docs/style guide.md",
)  # fmt: skip


@pytest.fixture
def dead(project):
    for path in FILES:
        project.write(path, "x\n")
    project.write(".gitignore", "build/\nCLAUDE.local.md\n")

    def run():
        issues = project.json("lint", "--strict")["issues"]
        assert {(i["severity"], i["category"]) for i in issues} <= {("info", "dead-reference")}
        return [(i["file"], i["line"], i["remedy"]) for i in issues]

    return run


def test_a_dead_path_is_reported_by_its_line_with_its_likely_place(project, dead):
    project.write("legacy/a.py", "x\n")
    project.commit()
    project.git("rm", "-q", "legacy/a.py")
    lines = (
        "The grammar comes from `scripts/build.sh`.",
        "- Planning: `core/plan/planner.py:10`",
        "- Tools (`src/tools/`)",
        "Prompts are in `pkg/app/system_*.md`.",
        "Leave `legacy/` alone.",
        "Read [the guide](docs/guide.md).",
        "@docs/rules.md",
    )
    project.write("AGENTS.md", "\r\n".join(lines).encode("utf-16"))
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    places = ("scripts/parser/build.sh", "", "pkg/app/tools/", "pkg/app/prompts/system_*.md")
    assert dead() == [
        ("AGENTS.md", line, f"Perhaps it is now {now}." if now else "Correct or remove it.")
        for line, now in enumerate((*places, "", "", ""), 1)
    ]
    assert "::notice file=AGENTS.md,line=1" in project.run("lint", "--format", "github").stdout


def test_a_file_that_git_saw_renamed_is_named_as_it_is_now(project, dead):
    project.write("core/old.py", "def run():\n    return 1\n")
    project.write("AGENTS.md", "Start at `core/old.py`.")
    project.commit()
    project.git("mv", "core/old.py", "core/main.py")
    project.commit()
    assert dead() == [("AGENTS.md", 1, "Perhaps it is now core/main.py.")]


def test_what_need_not_exist_is_passed_over(project, dead):
    project.write(
        "CLAUDE.md",
        "Run `path/to/binder.py`, `core/plan/my_rule.py` or `core/plan/<rule>.py`.\n"
        "The binary is `build/plan/binder.py`. Tests are in `tests/`, and `spec/` is unused.\n"
        "Branch from `release/3.x`. The route is `/api/tools/`. See `plan/binder.py`.\n"
        "One file each (e.g. `core/plan/join.py`). Never add `core/plan/utils.py`.\n"
        "See [`core/tools/`](https://example.com/core/tools), `acme/tools/` and `core/plan/*.py`.\n"
        "Ask @alice, use @types/node, read [this](docs/style%20guide.md) and [that](#top).\n"
        "```\ncat `core/plan/gone.py`\n```\n",
    )
    assert dead() == []


def test_nested_files_rule_files_and_imports_are_read_but_not_private_ones(project, dead):
    read = (".cursor/rules/a.mdc", "docs/more.md", "pkg/AGENTS.md")
    for path in (*read, "CLAUDE.local.md", "README.md", "vendor/x/AGENTS.md"):
        project.write(path, "See `scripts/build.sh` and `app/tools/run.py`.\n")
    project.write("CLAUDE.md", "@docs/more.md @CLAUDE.local.md @CLAUDE.md @~/.claude/mine.md\n")
    assert [file for file, _, _ in dead()] == list(read)
