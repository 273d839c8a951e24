import json
import shutil
import stat
import tracemalloc
from pathlib import Path

import pytest

from project_brain.hosts import claude, codex, gemini
from project_brain.notes.brain import Brain
from project_brain.sessions.transcripts import sync
from support.project import Project
from support.transcripts import TOKEN, Transcript, stored_text


def test_nothing_is_mirrored_until_asked(project, home):
    talk = Transcript(project.root).ask("Rotate the keys").edit("a.py")
    project.hook("Stop", **talk.payload())
    assert project.json("candidates")["total"] == 1
    project.json("usage")
    assert not (home / ".local/share/project-brain/transcripts").exists()


def test_a_secret_reaches_no_file_and_the_store_is_private(project, home):
    talk = Transcript(project.root).ask(f"Use {TOKEN}. The password must be long.")
    talk.call("Write", {"content": 'db_password = "hunter2hunter2"'}, output=f"Saw\n{TOKEN}")
    done = project.json("sync")
    assert done["redacted"] == {"github-token": 2, "secret": 1}
    text = stored_text(home)
    assert "The password must be long" in text
    assert TOKEN not in text and "hunter2" not in text
    assert project.git("status", "--porcelain") == ""
    store = Path(done["store"])
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (store, *store.rglob("*.jsonl"))}
    assert modes == {0o700, 0o600}


def test_a_store_inside_the_repository_is_refused(project):
    error = project.error("sync", exit_code=1, env={"XDG_DATA_HOME": str(project.root / "data")})
    assert "XDG_DATA_HOME" in error["message"]
    assert not (project.root / "data").exists()


def test_injected_text_is_left_out(project, home):
    project.json("handoff", "Remember the aardvark.")
    brief = project.context()
    talk = Transcript(project.root).ask(brief + "Go on").call("mcp__brain__brief", {}, output=brief)
    talk.append({"type": "attachment", "attachment": {"content": [brief]}})
    project.json("sync")
    assert "Go on" in stored_text(home) and "aardvark" not in stored_text(home)


def test_deleting_an_original_deletes_nothing(project, home):
    talk = Transcript(project.root).ask("Rotate the keys").edit("a.py")
    project.json("sync")
    before = stored_text(home)
    talk.path.unlink()
    assert project.json("sync")["transcripts"] == 0
    assert stored_text(home) == before
    assert project.json("candidates")["candidates"][0]["goal"] == "Rotate the keys"


def test_work_follows_the_new_bytes_and_a_partial_line_waits(project, home):
    brain, talk = Brain(str(project.root)), Transcript(project.root)
    for _ in range(150):
        talk.call("Read", {}, output="filler " * 10_000)
    tracemalloc.start()
    sync.run(brain)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < talk.path.stat().st_size / 5
    for number in range(50):
        line = json.dumps(talk.row("user", f"line-{number}-end")).encode() + b"\n"
        if number == 20:
            talk.append(line[:60])
            assert sync.run(brain)["updated"] == 0
        talk.append(line[60:] if number == 20 else line)
        assert sync.run(brain)["bytes_read"] == len(line)
    text = stored_text(home)
    assert [text.count(f"line-{number}-end") for number in range(50)] == [1] * 50


def test_a_rewritten_original_loses_and_repeats_nothing(project, home):
    talk = Transcript(project.root).ask("first-said").ask(f"second-said {TOKEN}")
    project.json("sync")
    talk.path.write_bytes(talk.path.read_bytes().splitlines(keepends=True)[1])
    talk.ask("third-said, at such length that the file is no shorter than it was " * 9)
    assert project.json("sync")["messages"] == 1
    assert [stored_text(home).count(word) for word in ("first-said", "second-said")] == [1, 1]


def test_an_interrupted_run_is_made_good(project, home):
    talk = Transcript(project.root).ask("first-said")
    [copy] = Path(project.json("sync")["store"]).rglob("*.jsonl")
    talk.ask("second-said " + "x" * 40_000)
    project.json("sync")
    whole = copy.read_bytes()
    copy.write_bytes(whole[:-20])
    project.json("sync")
    assert copy.read_bytes() == whole


def test_damaged_unknown_and_huge_rows_are_skipped(project, home):
    talk = Transcript(project.root).append(b"\xef\xbb\xbf").ask("before \ud83d")
    talk.append(b'{"type": "user", "mess\n[1]\n\xff\xfe\n\r\n' + b"[" * 50_000 + b"\n")
    talk.append({"type": "new-kind", "message": {"content": "unknown-row"}})
    talk.ask("x" * 9_000_000).append(json.dumps(talk.row("user", "after")).encode() + b"\r\n")
    done = project.json("sync")
    assert (done["messages"], done["skipped"]) == (2, 5)
    assert "5 rows" in done["warnings"][0] and "unknown-row" not in stored_text(home)


def with_each_value_replaced(value, odd):
    yield odd
    for key in (
        value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    ):
        for changed in with_each_value_replaced(value[key], odd):
            copy = value.copy()
            copy[key] = changed
            yield copy


USAGE = {"input_tokens": 1, "input": 1}
CALL = {"id": "c", "name": "Edit", "input": {"file_path": "a", "command": ["x"]}}
ROWS = [
    {"type": "assistant", "message": {"content": [{"type": "tool_use", **CALL}], "usage": USAGE}},
    {"type": "user", "message": {"content": [{"type": "tool_result", "content": [{"text": "x"}]}]}},
    {"type": "cost-state", "modelUsage": {"m": {"costUSD": 1}}, "startTime": 1},
    {"type": "session_meta", "payload": {"id": "s", "cwd": "/", "git": {}, "source": {}}},
    {"type": "response_item", "payload": {"type": "function_call", "arguments": "{}", **CALL}},
    {"type": "event_msg", "payload": {"type": "token_count", "info": {"last_token_usage": USAGE}}},
    {
        "type": "gemini",
        "tokens": USAGE,
        "toolCalls": [{"status": "success", "result": [{}], **CALL}],
    },
]


@pytest.mark.parametrize("odd", [None, 5, "2026-13-45T99:99:99Z", [], [None], {}, float("nan")])
def test_no_reader_trips_on_a_value_of_another_type(odd):
    found = [
        event
        for row in ROWS
        for changed in with_each_value_replaced({**row, "timestamp": "2026-01-02T03:04:05Z"}, odd)
        for reader in (claude, codex, gemini)
        for event in reader.read(changed if isinstance(changed, dict) else {}, {})
    ]
    assert {event["time"] for event in found} == {"", "2026-01-02T03:04:05Z"}
    json.dumps(found, allow_nan=False)


def test_worktrees_subfolders_and_openclaude_count_and_neighbours_do_not(project, home, tmp_path):
    project.git("worktree", "add", "-q", tmp_path / "linked")
    project.git("init", "-q", "nested")
    ours = [project.root, project.root / "src/deep", tmp_path / "linked"]
    for number, cwd in enumerate(ours):
        Transcript(cwd, f"ours{number}").ask("said-here")
    Transcript(project.root, config=home / ".openclaude").ask("said-here")
    for number, cwd in enumerate([f"{project.root}-src-deep", project.root / "nested", tmp_path]):
        Transcript(cwd, f"theirs{number}").ask("said-elsewhere")
    done = Project(tmp_path / "linked").json("sync")
    assert done["agents"] == {"claude-code": 3, "openclaude": 1}
    assert "said-elsewhere" not in stored_text(home)
    project.git("worktree", "remove", tmp_path / "linked")
    Transcript(tmp_path / "linked", "ours2").ask("a last word")
    again = project.json("sync")
    assert (again["store"], again["messages"]) == (done["store"], 1)


def test_a_moved_clone_keeps_its_store_and_a_copy_gets_its_own(project, tmp_path):
    store = project.json("sync")["store"]
    copy = Project(shutil.copytree(project.root, tmp_path / "other" / "project"))
    assert copy.json("sync")["store"] != store
    assert Project(project.root.rename(tmp_path / "moved")).json("sync")["store"] == store


def test_a_project_without_git_is_mirrored_too(folder):
    folder.json("init")
    Transcript(folder.root).ask("Rotate the keys")
    assert folder.json("sync")["messages"] == 1
