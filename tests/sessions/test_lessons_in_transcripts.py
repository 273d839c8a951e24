"""What the user typed into a rejection, and failures that recur, are not lost."""

import json

import pytest

from support.agent import Agent

REJECTED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    "To tell you how to proceed, the user said:\n"
)
NO_MODULE = "Exit code 1\nTraceback:\nModuleNotFoundError: No module named 'shop'"


@pytest.fixture
def converse(project, home):
    """Write a transcript of calls, each a tool, its input, its output and whether it failed."""
    folder = (
        home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(project.root))
    )
    folder.mkdir(parents=True)

    def write(session, *calls):
        rows = [("user", "Fix the basket's total")]
        for number, (name, given, output, failed) in enumerate(calls):
            key = f"{session}{number}"
            rows.append(
                ("assistant", [{"type": "tool_use", "id": key, "name": name, "input": given}])
            )
            result = {"type": "tool_result", "tool_use_id": key, "content": output}
            rows.append(("user", [{**result, "is_error": failed}]))
        common = {
            "sessionId": session,
            "cwd": str(project.root),
            "gitBranch": "main",
            "timestamp": "2026-01-01T10:00:00Z",
        }
        lines = (
            {**common, "type": role, "uuid": f"{session}-{at}", "message": {"content": content}}
            for at, (role, content) in enumerate(rows)
        )
        (folder / f"{session}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return str(folder / f"{session}.jsonl")

    return write


def ran(command, output="ok"):
    return "Bash", {"command": command}, output, output.startswith(("Exit code", REJECTED))


def edited(project):
    return "Write", {"file_path": str(project.root / "a.py")}, "ok", False


def test_a_remark_in_a_rejection_is_the_users_word(project, converse):
    calls = [
        edited(project),
        ran("npm i", REJECTED + "we use pnpm here"),
        ran("cat log", "x " + REJECTED + "no"),
    ]
    Agent(project).hook("Stop", transcript_path=converse("one", *calls))
    assert "we use pnpm here" in Agent(project, "two").hook("SessionStart")
    (found,) = project.json("candidates", "one")["candidates"]
    assert [each["text"] for each in found["messages"]] == [
        "Fix the basket's total",
        "we use pnpm here",
    ]


def test_a_failure_of_three_conversations_is_listed_until_a_note_answers_it(project, converse):
    bug = [
        ran("make check", "Exit code 2\nAssertionError: total"),
        edited(project),
        ran("make check -s"),
    ]
    for session in "abc":
        assert project.json("candidates")["failures"] == []
        converse(session, ran("pytest -q", NO_MODULE), ran("ls"), ran("uv run pytest -q"), *bug)
    error = "ModuleNotFoundError: No module named 'shop'"
    assert project.json("candidates")["failures"] == [
        {"error": error, "conversations": 3, "command": "pytest -q", "worked": "uv run pytest -q"}
    ]
    project.add("gotcha", "Run tests through uv", "--body", f"Or they fail with `{error}`.")
    assert project.json("candidates")["failures"] == []
