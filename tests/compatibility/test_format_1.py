"""A brain that format 1 wrote, with every kind of note and citation. Never change its files."""

import json
import shutil
from pathlib import Path

import pytest

from project_brain.notes.kinds import KINDS
from support.project import Project

FROZEN = Path(__file__).with_name("format-1")


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    root = Path(shutil.copytree(FROZEN / "project", tmp_path / "project"))
    # Stored under another name, so that our own hooks do not take it for this project's brain.
    (root / "dot-brain").rename(root / ".brain")
    monkeypatch.setenv("BRAIN_DIR", str(shutil.copytree(FROZEN / "vault", tmp_path / "vault")))
    project = Project(root)
    project.git("init", "-q")
    project.commit()
    return project


def assert_holds(expected, actual, where):
    """Every key and value that was released is still given. More keys are welcome."""
    if isinstance(expected, dict):
        assert set(expected) <= set(actual), where
        for key in expected:
            assert_holds(expected[key], actual[key], f"{where} {key}")
    elif isinstance(expected, list):
        assert len(expected) == len(actual), where
        for pair in zip(expected, actual):
            assert_holds(*pair, where)
    else:
        assert expected == actual, where


def test_it_gives_the_answers_that_it_gave(frozen):
    for call in json.loads((FROZEN / "answers.json").read_text("utf-8")):
        reply = frozen.json(*call["words"], exit_code=call["exit"])
        assert_holds(call["reply"], reply, " ".join(call["words"]))
    assert frozen.git("status", "--porcelain") == ""


def test_every_file_opens(frozen):
    stored = [*(frozen.root / ".brain/wiki").rglob("*.md"), *frozen.root.glob(".brain/records/*/*")]
    everything = frozen.json("list", "--type", ",".join([*KINDS, "recipe"]))
    assert len(everything["results"]) == len(stored) and everything["warnings"] == []
    kinds = {
        note["type"]
        for note in everything["results"] + frozen.json("list", "--in", "personal")["results"]
    }
    assert len(kinds) >= 28
    issues = frozen.json("lint", exit_code=1)["issues"]
    assert {issue["category"] for issue in issues if issue["severity"] == "error"} == {
        "gone-citation"
    }
