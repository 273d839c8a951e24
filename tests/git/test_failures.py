"""A git that fails is never taken for one that found nothing."""

import os
import shutil

import pytest

from project_brain.git import changes, history, runner, trees
from project_brain.git import repo as git
from support.project import Project

# Git's own switch for tests: it refuses the repository as it does another user's.
REFUSING = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}


@pytest.fixture
def git_that(tmp_path):
    """The environment in which `git` is this shell script, with the real one as $REAL."""

    def environment(script):
        text = f"#!/bin/sh\nREAL={shutil.which('git')}\n{script}\n"
        Project(tmp_path / "bin").write("git", text).chmod(0o755)
        return {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    return environment


@pytest.fixture
def landed(project):
    project.write("a.py", "LIMIT = 3\n")
    project.add("decision", "Three tries", "--body", "Why.", "--cite", "a.py")
    project.commit()
    project.git("checkout", "-qb", "feat")
    project.json("handoff", "Half done", "--next", "Finish the rotate command")
    project.commit()
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "--no-edit", "feat")
    shutil.rmtree(project.root / ".brain/cache")
    return project


@pytest.mark.parametrize("failing", ["", "status", "ls-tree", "merge-base"])
def test_the_brief_says_what_it_could_not_check_and_the_next_is_true(landed, git_that, failing):
    fails = f'case "$*" in *" {failing}"*) echo "fatal: disk on fire" >&2; exit 128;; esac'
    text = landed.context(env=git_that(fails + '\nexec $REAL "$@"'))
    assert "Not checked: " in text and "disk on fire" in text
    assert "Three tries" in text
    after = landed.json("brief")["text"]
    assert "Branch feat landed" in after and "Not checked" not in after


def test_without_gits_word_the_brief_gives_the_handoff_of_the_branchs_name(project):
    project.json("handoff", "Half done", "--next", "Finish the rotate command")
    project.commit()
    brief = project.json("brief", env=REFUSING)
    assert brief["next"] == ["Finish the rotate command"]
    assert brief["text"].count("dubious ownership") == 1


@pytest.mark.parametrize(
    "words",
    [("branches",), ("check", "--base", "main"), ("restore",), ("merged", "feat"), ("map",)],
)
def test_a_command_that_needs_git_names_the_cause_and_the_remedy(landed, words):
    landed.add("gotcha", "Not committed")
    (landed.root / landed.json("read", "Not committed")["path"]).unlink()
    error = landed.error(*words, env=REFUSING, exit_code=1)
    assert error["code"] == "git-failed"
    assert "dubious ownership" in error["message"] and "safe.directory" in error["message"]


def test_a_record_is_not_edited_when_git_cannot_say_that_it_is_uncommitted(landed):
    note = landed.json("read", "Three tries")
    words = ("edit", note["id"], "--hash", note["hash"], "--body", "New")
    assert landed.error(*words, env=REFUSING, exit_code=1)["code"] == "git-failed"
    assert landed.json("read", "Three tries")["hash"] == note["hash"]


def test_doctor_claims_nothing_that_only_git_could_tell(landed):
    landed.add("gotcha", "Not committed")
    checks = {c["name"]: c for c in landed.json("doctor", env=REFUSING)["checks"]}
    assert "dubious ownership" in checks["git"]["message"]
    assert checks["uncommitted"]["message"].startswith("Not checked")


def test_notes_are_still_written_and_found_and_a_missing_diff_is_explained(landed):
    added = landed.json("add", "gotcha", "Tries are slow", env=REFUSING)
    assert "Not checked: whether git ignores the note" in added["warnings"][0]
    landed.write("a.py", "LIMIT = 30\n")
    found = landed.json("search", "three tries", env=REFUSING)
    assert found["results"][0]["freshness"] == "changed"
    assert "Not checked: how cited code changed" in found["warnings"][0]


def test_a_git_that_hangs_is_stopped(project, git_that, monkeypatch):
    monkeypatch.setenv("PATH", git_that("exec sleep 60")["PATH"])
    monkeypatch.setattr(runner, "TIMEOUT", 0.2)
    with pytest.raises(runner.GitFailed, match="`git status` took over"):
        changes.uncommitted(git.find(str(project.root)))


def test_what_git_really_lacks_is_an_answer(project):
    repo, absent = git.find(str(project.root)), "1" * 40
    assert repo.commit_id(absent) == ""
    assert changes.between(repo, absent) is None
    assert history.content_at(repo, absent, "a.py") is None
    assert history.content_at(repo, "HEAD", "a.py") is None
    assert trees.names(repo, [absent], ".brain") == [set()]
