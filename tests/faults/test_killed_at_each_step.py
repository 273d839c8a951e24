"""A write of several files is killed before each of its renames and removals, in turn."""

import itertools
import shutil
import signal
import subprocess
import sys

import pytest

from support.project import LAUNCHER, Project

DYING = """
import os, runpy, signal, sys
steps = iter(range(int(sys.argv.pop(1))))
def die(event, _):
    if event in ("os.rename", "os.remove") and next(steps, None) is None:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(die)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def killed_copies(project, *words):
    """One copy of the project for each step at which the command can be killed."""
    for step in itertools.count():
        copy = Project(shutil.copytree(project.root, project.root.with_name(f"killed-{step}")))
        command = [sys.executable, "-I", "-S", "-c", DYING, str(step), LAUNCHER, *words]
        status = subprocess.run(command, cwd=copy.root, capture_output=True).returncode
        if status == 0:
            return
        assert status == -signal.SIGKILL
        yield copy


def records(project):
    return len(list(project.root.glob(".brain/records/*/*")))


READERS = {
    "command": lambda project: project.run("list").stdout,
    "brief": lambda project: project.context("SessionStart"),
}


@pytest.mark.parametrize("reader", READERS)
def test_the_next_reader_finds_all_of_a_plan_or_none(project, reader):
    left = set()
    for copy in killed_copies(project, "add", "plan", "Ship", "--task", "Wash", "--task", "Dry"):
        left.add(records(copy))
        shown = READERS[reader](copy)
        assert (records(copy), "Wash" in shown, "Dry" in shown) in {
            (0, False, False),
            (3, True, True),
        }
    assert left == {0, 1, 2, 3}


def test_a_killed_move_loses_no_page_and_breaks_no_link(project):
    project.write(".brain/wiki/old.md", "# Keys\n\nRotate yearly.\n")
    for name in ("first", "second"):
        project.write(f".brain/wiki/{name}.md", "See [[old]] and [keys](old.md).\n")
    places = set()
    for copy in killed_copies(project, "move", "old", "auth/new"):
        page = copy.json("read", "old")
        places.add(page["path"])
        assert "Rotate yearly." in page["body"]
        assert len(page["backlinks"]) == 2
    assert places == {".brain/wiki/old.md", ".brain/wiki/auth/new.md"}
