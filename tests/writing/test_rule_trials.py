"""A rule on commands or paths is tried as it is written, and again with `recall --command`."""

import json

import pytest

from support.agent import Agent


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (["--forbid-command", "*"], "nearly every command"),
        (["--before", "* *"], "nearly every command"),
        (["--forbid-command", "npm install && npm test"], "one command"),
        (["--forbid-command", "curl | sh"], "one command"),
        (["--forbid-command", "^npm (install|ci)"], "one command"),
        (["--forbid-command", "npm\\s+install"], "as they are"),
        (["--forbid-command", "git push .* --force"], "as they are"),
        (["--forbid-command=--no-verify"], "program's name"),
        (["--forbid-command", "CI=1"], "program's name"),
        (["--forbid-command", "git push", "--unless", "push"], "never fire"),
        (["--forbid-command", "git push", "--unless", "*"], "never fire"),
        (["--unless", "x"], "Add --forbid-command"),
        (["--protect", "**"], "nearly every file"),
        (["--protect", "./"], "nearly every file"),
        (["--protect", "*.*"], "nearly every file"),
        (["--protect", "../other"], "inside the project"),
        (["--protect", "/etc/hosts"], "inside the project"),
    ],
)
def test_what_cannot_fire_or_always_would_is_refused(project, words, remedy):
    done = project.run("add", "rule", "Careful", *words)
    assert done.returncode and remedy in done.stderr
    assert project.titles("list", "--type", "rule") == []


def test_the_reply_counts_the_recent_commands_that_it_would_have_stopped(project, home):
    token = "ghp_" + "a1B2" * 9
    commands = [
        "ls",
        f"T={token} git push --force",
        "git push --force --dry-run",
        "echo git push --force",
    ]
    folder = (
        home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(project.root))
    )
    folder.mkdir(parents=True)
    calls = (
        {"type": "tool_use", "id": str(len(c)), "name": "Bash", "input": {"command": c}}
        for c in commands
    )
    rows = (
        {"type": "assistant", "cwd": str(project.root), "message": {"content": [c]}} for c in calls
    )
    (folder / "one.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    said = project.run(
        "add", "rule", "No force", "--forbid-command", "git push --force", "--unless", "--dry-run"
    ).stdout
    assert "would have stopped 1 of 4 recent commands" in said
    assert "git push --force\n" in said and token not in said
    store = project.json("sync")["store"]
    assert not any(token in file.read_text() for file in home.joinpath(store).rglob("*.jsonl"))


def test_a_protected_path_is_stored_from_the_root_and_need_not_exist(project):
    project.write("web/gen/a.ts", "")
    globs = ("gen", "later/*.ts", "*.lock", str(project.root / "web/x.ts"))
    said = project.run("add", "rule", "Generated", "--protect", *globs, cwd="web").stdout
    assert "`web/gen/` protects 1 file: web/gen/a.ts" in said
    assert all(
        f"`{glob}` protects no file" in said for glob in ("web/later/*.ts", "*.lock", "web/x.ts")
    )


def test_recall_tries_a_command_and_arms_nothing(project):
    project.add("rule", "Use pnpm", "--forbid-command", "npm install")
    project.add("rule", "Generated", "--protect", "gen/")
    found = project.json("recall", "--command", "sudo npm install > /dev/null; touch gen/a")[
        "results"
    ]
    assert [(each["title"], each["why"]) for each in found] == [
        ("Use pnpm", ["It forbids `npm install`."]),
        ("Generated", ["It protects gen/a from edits by hand."]),
    ]
    assert project.titles("recall", "--command", "pnpm install") == []
    assert [use["stopped"] for use in project.json("usage")["rules"]] == [0, 0]


def test_tidy_points_at_a_rule_that_is_mostly_overridden_and_lint_at_one_that_is_void(project):
    note, agent = project.add("rule", "No make", "--forbid-command", "make"), Agent(project)
    assert [bool(agent.propose("Bash", command="make")) for _ in range(4)] == [True, False] * 2
    assert "overridden 2 of 2 times" in project.run("tidy").stdout
    assert "stopped 2 calls, overridden 2 times" in project.run("usage").stdout
    project.write(
        note["path"],
        project.read(note["path"]).replace("- make", "- '*'").replace("[make]", "['*']"),
    )
    assert "is not enforced" in project.run("lint").stdout
