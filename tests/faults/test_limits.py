"""Each limit just under and just over, with memory and processor time capped."""

import json

import pytest

from project_brain import commands
from project_brain.base.errors import BrainError
from project_brain.notes import scan
from support.stress import FILLERS, capped, store_and_read_back

MB = 1024 * 1024


def run(project, *words, **options):
    return capped(project, "--json", *words, **options)[0]


def test_a_note_holds_2_mb(project):
    empty = len(project.read(project.add("page", "A", "--body", "x")["path"])) - 1
    assert "path" in run(
        project, "add", "page", "B", "--body-file", "-", stdin=b"x" * (2 * MB - empty)
    )
    refused = run(
        project, "add", "page", "C", "--body-file", "-", stdin=b"x" * (2 * MB - empty + 1)
    )
    assert refused["error"]["code"] == "too-large"
    assert project.edit("B", "--body", "y", "--append", exit_code=1)["error"]["code"] == "too-large"
    project.write(".brain/wiki/D.md", "x" * (2 * MB + 1))
    listed = run(project, "list")
    assert {"B"} == {result["title"] for result in listed["results"]} & {"B", "C", "D"}
    assert "D.md: it is over 2 MB" in listed["warnings"][0]


@pytest.mark.parametrize("filler", FILLERS)
def test_a_large_note_of_any_shape_can_be_read(project, filler):
    """`scripts/bench faults` does the same at the full 2 MB."""
    store_and_read_back(project, filler, MB // 8)


def test_a_note_of_link_definitions_can_be_read(project):
    store_and_read_back(project, "[\xe9]: a.md\n", MB // 2)


def test_a_name_holds_4096_characters(project):
    name = "a/" * 2047 + "bc"
    assert run(project, "read", name)["error"]["code"] == "no-such-note"
    for words in (["read"], ["add", "gotcha", "T", "--cite"]):
        refused = run(project, *words, name + "d")["error"]
        assert refused["code"] == "too-long" and len(refused["message"]) < 200
    project.write(".brain/wiki/typed.md", f"---\ncites: [{name}d.py]\n---\nText.\n")
    assert run(project, "read", "typed")["citations"][0]["state"] == "unchecked"


def test_an_mcp_message_holds_8_mb(project):
    def ping(identifier, size):
        message = json.dumps(
            {"jsonrpc": "2.0", "id": identifier, "method": "ping", "params": {"pad": ""}}
        )
        return message.replace('""', '"' + "x" * (size - len(message)) + '"').encode() + b"\n"

    replies = capped(project, "mcp", stdin=ping(1, 8 * MB) + ping(2, 8 * MB + 1) + ping(3, 100))
    assert [(reply["id"], "result" in reply) for reply in replies] == [
        (1, True),
        (2, False),
        (3, True),
    ]
    assert "8 MB" in replies[1]["error"]["message"]


def test_a_source_file_is_lexed_up_to_2_mb_and_hashed_whole_beyond(project):
    code = "".join(f"def f{number}(a):\n    return a + {number}\n" for number in range(55_000))
    for name, size in (("under.py", 2 * MB), ("over.py", 2 * MB + 1)):
        project.write(name, code + "#" * (size - len(code)))
    assert "id" in run(project, "add", "gotcha", "Under", "--cite", "under.py#f7")
    assert "id" in run(project, "add", "gotcha", "Whole", "--cite", "over.py#f7")
    for name in ("under.py", "over.py"):
        project.write(name, project.read(name)[:-1] + "!")
    assert [citation["state"] for citation in run(project, "check")["citations"]] == [
        "fresh",
        "changed",
    ]


def test_a_full_brain_refuses_writes_and_says_what_it_skips(project, monkeypatch):
    """With the limit lowered. `scripts/bench faults` does the same at the real 100,000."""
    monkeypatch.setattr(scan, "MAX_NOTES", 5)

    def call(name, **arguments):
        return commands.load(name).call(arguments, str(project.root)).data

    call("add", kind="gotcha", title="The fifth")
    with pytest.raises(BrainError, match="holds 5 notes"):
        call("add", kind="gotcha", title="The sixth")
    project.write(".brain/wiki/zz.md", "By hand.")
    assert call("list")["total"] == 5
    assert "zz.md" in call("list")["warnings"][0]
