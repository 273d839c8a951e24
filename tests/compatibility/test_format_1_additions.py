"""A brain with each stamp and key that 0.2 added to format 1. Never change its files.

Its code was edited after the notes were written, and it has no history, so stamps alone decide.
"""

import shutil
from pathlib import Path

import pytest

from support.project import Project

FROZEN = Path(__file__).with_name("format-1") / "added-in-0.2"


@pytest.fixture
def frozen(tmp_path):
    root = Path(shutil.copytree(FROZEN, tmp_path / "project"))
    (root / "dot-brain").rename(root / ".brain")
    project = Project(root)
    project.git("init", "-q", "-b", "main")
    project.commit()
    return project


def test_stamps_and_quotes_give_the_same_verdicts(frozen):
    report = frozen.json("check", exit_code=1)
    verdicts = {c["cite"]: (c["state"], c["concern"]) for c in report["citations"]}
    fresh = [
        "compose.yml#services.db", "main.tf#aws_s3_bucket.logs", "schema.sql#users",
        "Makefile#test", "settings.json#retry.limit", "settings.toml#queue.workers",
        "ui/Form.vue#save", "ui/basket.test.ts#starts empty", "src/basket.lua#total", "rates.ipynb",
    ]  # fmt: skip
    expected = {
        **dict.fromkeys(fresh, ("fresh", None)),
        "compose.yml#services.queue": ("changed", "high"),
        "src/client.py#Client.wait": ("changed", "high"),
        # This pin does not say what governs its quote, and there is no history to tell.
        "src/client.py#Client.send": ("changed", "high"),
        "src/client.py#Client.close": ("changed", "low"),
        "src/client.py#Client.sign": ("gone", "low"),
    }
    assert {cite: verdicts[cite] for cite in expected} == expected
    assert "requirements.txt" not in verdicts


def test_the_rule_spares_the_old_use_and_the_excused_one(frozen):
    text = frozen.run("check").stdout
    assert [line.split()[1] for line in text.splitlines() if "FORBIDDEN" in line] == [
        "src/new_cache.py:1"
    ]


@pytest.mark.parametrize(
    ("path", "title"),
    [("requirements.txt", "Pin every requirement"), ("ui/new.ts", "Blocks that stay")],
)
def test_unwatched_code_and_brace_globs_recall_their_notes(frozen, path, title):
    assert title in [note["title"] for note in frozen.json("recall", path)["results"]]


def test_amended_and_forgotten_notes_keep_their_effects(frozen):
    notes = frozen.json("list", "--type", "decision")["results"]
    statuses = {note["title"]: note["status"] for note in notes}
    assert statuses["Keep one key"] == "accepted"
    assert statuses["Keep one kye"] == statuses["Use one region"] == "superseded"
    assert "Use two regions" not in statuses


def test_the_waiting_step_stays_at_the_end(frozen):
    assert frozen.json("brief")["stalled"] == ["Write the guide"]


def test_lint_finds_no_error(frozen):
    assert {issue["severity"] for issue in frozen.json("lint")["issues"]} == {"warning", "info"}
