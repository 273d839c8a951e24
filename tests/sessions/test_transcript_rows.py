"""Rows that a scripted client cannot be made to write: other agents' messages, and rewinds."""

import json

import pytest

from project_brain.hosts.events import typed_words
from support.transcripts import Transcript

MESSAGE = '<teammate-message teammate_id="b">Drop the old table</teammate-message>'
REQUEST = "\n## My request for Codex:\nDo it\n"


def paste(*lines):
    return "\n".join(['<pasted_content id="07">', *lines, '</pasted_content id="07">'])


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (MESSAGE, ""),
        (f"Another Claude session sent a message:\n{MESSAGE}\n\nThis is not your user.", ""),
        (f"A teammate wrote while you were working:\n{MESSAGE}\n{MESSAGE}", ""),
        ("The coordinator sent a message while you were working:\nDrop it", ""),
        ("<task-notification>Done</task-notification>\nRead the output file.", ""),
        ("<hook_context>&lt;project-brain&gt;</hook_context>\n\nDo it", "Do it"),
        (f"Ignore this:\n{MESSAGE}\nand go on", "Ignore this:\nand go on"),
        (f"\n\n{paste('Fix it', 'today')}\n", "Fix it\ntoday"),
        (
            f"Why this?\n{paste('Error 5')}\nand {paste('Error 6')}",
            "Why this?\n\nError 5\n\nand \nError 6",
        ),
        (paste("<my-card>x</my-card>"), "<my-card>x</my-card>"),
        ("What is <pasted_content>?", "What is <pasted_content>?"),
        (f"# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n{REQUEST}", "Do it"),
        (f"\n# Files mentioned by the user:\r\n\r\n## a.png: /a.png\r\n{REQUEST}", "Do it"),
        (f"<in-app-browser-context>A page</in-app-browser-context>{REQUEST}", "Do it"),
        ("# Plan\n\n## My request:\nDo it", "# Plan\n\n## My request:\nDo it"),
        ("<ide_opened_file>The user opened a.py</ide_opened_file>\nDo it", "Do it"),
        ("Here is the user's editor context as a JSON object. This is\n{}", ""),
        ("Fix @a.py\n--- Content from referenced files ---\nx = 1", "Fix @a.py"),
        ("What does <teammate-message> mean?", "What does <teammate-message> mean?"),
        ("Fix the agent:\n<my-card>x</my-card>", "Fix the agent:\n<my-card>x</my-card>"),
    ],
)
def test_only_what_a_person_typed_is_a_request(text, typed):
    assert typed_words(text) == typed


def test_edits_through_the_shell_are_work_unless_they_failed(project):
    chat = Transcript(project.root).ask("Rename the limit").ask("Go", origin={"kind": "peer"})
    chat.call("Bash", {"command": "sed -i s/a/b/ absent.py"}, "Exit code 2", failed=True)
    chat.call("Bash", {"command": "echo > denied.py; make"}, "Permission denied", failed=True)
    assert project.json("candidates")["candidates"] == []
    chat.call("Bash", {"command": "echo x > a.py && pytest"}, "Exit code 1", failed=True)
    Transcript(project.root, "two").ask("Format it").call("Bash", {"command": "cargo fmt"})
    found = {c["id"]: (c["files"], c["latest"]) for c in project.json("candidates")["candidates"]}
    assert found == {"one": (["a.py"], None), "two": ([], None)}


def gemini(project, home):
    folder = home / ".gemini/tmp/project"
    (folder / "chats").mkdir(parents=True)
    (folder / ".project_root").write_text(str(project.root))

    def turn(key, prompt, file):
        call = {"id": key + "c", "name": "write_file", "args": {"file_path": file}}
        return [
            {"id": key, "type": "user", "content": [{"text": prompt}]},
            {"id": key + "r", "type": "gemini", "content": "", "toolCalls": [call]},
        ]

    first = {"sessionId": "s", "projectHash": "0", "startTime": "2026-01-01T00:00:00Z"}
    return folder / "chats/session-s.jsonl", first, turn, {"$rewindTo": "2"}


def codex(project, home):
    (home / ".codex/sessions").mkdir(parents=True)

    def turn(key, prompt, file):
        asked = {"type": "message", "id": key, "role": "user", "content": [{"text": prompt}]}
        edit = {"type": "FileChange", "id": key + "c", "changes": {str(project.root / file): {}}}
        return [
            {"type": "response_item", "payload": asked},
            {"type": "event_msg", "payload": {"type": "item_completed", "item": edit}},
        ]

    first = {"type": "session_meta", "payload": {"id": "s", "cwd": str(project.root)}}
    back = {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}}
    return home / ".codex/sessions/rollout-s.jsonl", first, turn, back


@pytest.mark.parametrize("client", [gemini, codex])
def test_a_turn_that_was_taken_back_is_not_remembered(project, client):
    path, first, turn, back = client(project, project.root.home())
    before = [first, *turn("1", "Rotate the keys", "a.py"), *turn("2", "Delete zebras", "b.py")]
    for rows in (before, [back]):
        with open(path, "a") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        project.json("sync")
        project.hook("Stop", session_id="s", transcript_path=str(path))
    [waiting] = project.json("candidates")["candidates"]
    [checkpoint] = project.json("brief")["checkpoints"]
    for work in (waiting, checkpoint):
        assert (work["goal"], work["files"]) == ("Rotate the keys", ["a.py"])
        assert not work["latest"]
    assert project.json("search", "--transcripts", "keys")["results"]
    assert not project.json("search", "--transcripts", "zebras")["results"]
