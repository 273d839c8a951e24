"""`check --staged`: from a plain git hook, and through the real pre-commit."""

import shutil
import subprocess
import sys

import pytest

from support.project import LAUNCHER, Project
from support.tools import ROOT, python_tool

GROWN = "class User:\n    name = 2\n"


def with_pre_commit(project, tmp_path):
    program = python_tool("pre-commit", "pre-commit==4.7.0") / "pre-commit"
    source = Project(tmp_path / "source")
    for name in ("bin", "project-brain"):
        shutil.copytree(
            ROOT / name, source.root / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", source.root)
    source.git("init", "-q")
    source.commit()
    revision = source.git("rev-parse", "HEAD")
    config = f"repos:\n- repo: {source.root}\n  rev: {revision}\n  hooks:\n  - id: project-brain\n"
    project.write(".pre-commit-config.yaml", config)
    project.commit()
    subprocess.run([program, "install"], cwd=project.root, check=True, capture_output=True)


def with_plain_hook(project, _):
    command = f'#!/bin/sh\nexec "{sys.executable}" "{LAUNCHER}" check --staged --fail-on rules\n'
    project.write(".git/hooks/pre-commit", command).chmod(0o755)


@pytest.mark.parametrize("install", [with_plain_hook, with_pre_commit])
def test_a_commit_is_judged_by_what_it_takes(ruled, tmp_path, install):
    install(ruled, tmp_path)

    def refusal(*words):
        done = subprocess.run(
            ["git", "commit", "-m", "Work", *words], cwd=ruled.root, capture_output=True, text=True
        )
        return done.stdout + done.stderr if done.returncode else ""

    ruled.write("new.py", "eval(a)\n")
    ruled.git("add", "new.py")
    ruled.write("new.py", "a\n")
    assert "new.py:1 uses `eval(`" in refusal()
    ruled.git("add", "new.py")
    ruled.write("new.py", "eval(a)\n")
    ruled.write("scratch.py", "eval(b)\n")
    assert refusal() == ""
    ruled.git("checkout", "new.py")

    ruled.write("models.py", GROWN)
    ruled.write("migrations/2.sql", "select 2;\n")
    assert "migrations/ must change too" in refusal("-a")
    ruled.git("add", "migrations")
    assert "migrations/ must change too" in refusal("models.py")
    assert refusal("-a") == ""
    assert refusal("--allow-empty") == ""


def test_with_nothing_staged_and_no_commit_it_checks_everything(ruled):
    ruled.write("old.py", "eval(b)\n")
    ruled.commit()
    assert len(ruled.json("check", "--staged", exit_code=1)["broken"]) == 1


def test_a_first_commit_and_a_package_are_judged_too(folder):
    folder.git("init", "-q")
    folder.write("web/a.py", "x = 1\n")
    folder.json("init", "web")
    folder.json("add", "rule", "No eval", "--cite", "./", "--forbid", "eval(", cwd="web")
    for _ in ("first", "later"):
        folder.write("web/a.py", "eval(a)\n")
        folder.git("add", "-A")
        folder.write("web/a.py", "x = 1\n")
        assert folder.json("check", "--staged", exit_code=1)["broken"][0]["path"] == "web/a.py"
        folder.commit()


@pytest.fixture
def behind(ruled):
    """On a branch, while main has a change of someone else's that leaves a rule unmet."""
    ruled.write("models.py", GROWN)
    ruled.commit()
    ruled.git("checkout", "-qb", "work", "HEAD^")
    ruled.write("mine.py", "x = 1\n")
    ruled.commit()
    return ruled


@pytest.mark.parametrize("hook", ["pre-commit", "pre-merge-commit"])
def test_a_merge_is_not_blocked_for_what_it_brings_in(behind, hook):
    with_plain_hook(behind, None)
    (behind.root / ".git/hooks/pre-commit").rename(behind.root / ".git/hooks" / hook)
    if hook == "pre-commit":
        behind.git("merge", "--no-commit", "main")
        behind.git("commit", "--no-edit")
    else:
        behind.git("merge", "--no-edit", "main")
    assert behind.git("rev-parse", "HEAD^2") == behind.git("rev-parse", "main")


@pytest.mark.parametrize("words", [["--staged"], []])
def test_in_a_merge_with_the_base_only_the_branchs_own_work_is_judged(behind, words):
    behind.git("merge", "--no-commit", "main")
    assert behind.json("check", "--base", "main", *words)["unmet"] == []
    behind.write("models.py", GROWN + "    age = 3\n")
    behind.write("mine.py", "eval(a)\n")
    behind.git("add", "-A")
    found = behind.json("check", "--base", "main", *words, exit_code=1)
    assert [each["changed"] for each in found["unmet"]] == [["models.py"]]
    assert behind.json("check", "--staged", exit_code=1)["broken"][0]["path"] == "mine.py"
