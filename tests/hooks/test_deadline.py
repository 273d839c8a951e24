"""A hook that runs out of time answers with what it has, and says what is missing."""

import os
import shutil

from support.project import Project

NO_TIME = {"PROJECT_BRAIN_HOOK_SECONDS": "0.001"}


def test_a_git_that_hangs_does_not_cost_the_brief(project, tmp_path):
    project.json("handoff", "Half done", "--next", "Finish the rotate command")
    project.commit()
    Project(tmp_path / "bin").write("git", "#!/bin/sh\nexec sleep 600\n").chmod(0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    text = project.context(env={"PATH": path, "PROJECT_BRAIN_HOOK_SECONDS": ""})
    assert "Finish the rotate command" in text
    assert "Not checked: uncommitted files" in text and "too little time" in text


def test_code_that_there_is_no_time_to_read_is_unchecked_and_never_unchanged(project):
    project.write("a.py", "def verify(token):\n    return token.ok\n")
    project.add("decision", "Verify first", "--cite", "a.py#verify")
    project.commit()
    project.write("a.py", "def verify(token):\n    return True\n")
    text = project.context(env=NO_TIME)
    assert "citation not checked: a.py#verify" in text and "unchanged" not in text
    assert project.json("check", exit_code=1)["citations"][0]["state"] == "changed"
    assert "not checked" not in project.context(session_id="two").lower()


def test_a_first_indexing_is_shared_among_hooks_with_the_newest_notes_first(project):
    for number in range(700):
        header = f"id: d{number:011}\ntype: decision\ntitle: Choice {number}\n"
        header += "supersedes: [d00000000000]\n" * (number == 699)
        path = f".brain/records/decision/{1300 + number}-01-01-choice.md"
        project.write(path, f"---\n{header}---\nWhy.\n")
    shutil.rmtree(project.root / ".brain/cache", ignore_errors=True)
    first = project.context(env=NO_TIME)
    assert "Not indexed yet" in first and "500 notes in all" in first
    assert "Not indexed yet" not in project.context(env=NO_TIME)
    assert project.json("read", "d00000000000")["status"] == "superseded"
