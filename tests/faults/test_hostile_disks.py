"""A full disk, a read-only checkout, and files of ours that have been damaged."""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys

import pytest

from support import tools
from support.project import LAUNCHER

BRAIN = shlex.join([sys.executable, "-I", "-S", str(LAUNCHER), "--json"])


@pytest.fixture
def stocked(project):
    project.write("a.py", "def verify():\n    return 1\n")
    project.add("decision", "Use queues", "--body", "See [[index]].", "--cite", "a.py#verify")
    project.json("handoff", "Chose queues", "--next", "Pick a broker")
    project.commit()
    return project


def with_own_mounts(project, script):
    """Each line that the script prints, as JSON. Permission bits would not stop root."""
    unshare = ["unshare", "-m" if os.geteuid() == 0 else "-rm"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        tools.unavailable("needs Linux mount namespaces")
    done = subprocess.run(
        [*unshare, "sh", "-c", script], cwd=project.root, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("indexed", [True, False])
def test_a_read_only_checkout_still_answers(stocked, indexed):
    if not indexed:
        shutil.rmtree(stocked.root / ".brain/cache")
    found, read, checked, brief, pushed, added = with_own_mounts(
        stocked,
        f"""mount --bind . . && cd "$PWD" && mount -o remount,ro,bind "$PWD"
        {BRAIN} search queues; {BRAIN} read index; {BRAIN} check; {BRAIN} brief
        echo '{{"tool_name": "Read", "tool_input": {{"file_path": "a.py"}}}}' |
            {BRAIN.removesuffix(" --json")} hook PostToolUse
        {BRAIN} add gotcha Anything""",
    )
    assert "Use queues" in [result["title"] for result in found["results"]]
    assert len(read["backlinks"]) == 4 and checked["citations"][0]["state"] == "fresh"
    assert brief["next"] == ["Pick a broker"] and "Use queues" in str(pushed)
    assert "Read-only file system" in added["error"]["message"]


def test_a_full_disk_loses_nothing(stocked, tmp_path):
    seen = stocked.json("read", "index")["hash"]
    (tmp_path / "small").mkdir()
    added, edited, found, read, later, status = with_own_mounts(
        stocked,
        f"""mount -t tmpfs -o size=3m tmpfs ../small && cp -a . ../small && cd ../small
        cat /dev/zero >filler 2>/dev/null
        {BRAIN} add gotcha Lost; {BRAIN} edit index --hash {seen} --body New
        {BRAIN} search queues; {BRAIN} read index
        rm filler; {BRAIN} add gotcha Later; git status --porcelain -uall | wc -l""",
    )
    assert (
        "No space left" in added["error"]["message"] and "free space" in edited["error"]["message"]
    )
    assert found["results"] and read["hash"] == seen
    assert "id" in later and status == 1


@pytest.mark.parametrize("damage", ["junk", "truncated", "scribbled", "folder"])
def test_damaged_indexes_rebuild_themselves(stocked, damage):
    def answers():
        return [
            stocked.json(*words)
            for words in (["search", "queues"], ["read", "index"], ["brief"], ["lint"])
        ]

    expected, rng = answers(), random.Random(1)
    indexes = list((stocked.root / ".brain/cache").glob("*.sqlite"))
    assert len(indexes) >= 3
    for index in indexes:
        data = index.read_bytes()
        index.unlink()
        if damage == "folder":
            index.mkdir()
        else:
            kept = {"junk": b"", "truncated": data[:6000], "scribbled": data[:8192]}[damage]
            index.write_bytes(
                kept + rng.randbytes((len(data) - len(kept)) * (damage != "truncated"))
            )
    assert answers() == expected
    assert "id" in stocked.add("gotcha", "Still writable")


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ("{broken", "Restore it"),
        ("", "Restore it"),
        ("[]", "Restore it"),
        ('{"format": 2}', "Upgrade"),
    ],
)
def test_unusable_settings_are_refused_with_the_remedy(stocked, settings, remedy):
    stocked.write(".brain/brain.json", settings)
    stocked.commit()
    for words in (["list"], ["add", "gotcha", "T"], ["init"]):
        assert remedy in stocked.error(*words, exit_code=1)["message"]
    assert stocked.git("status", "--porcelain") == ""


def test_settings_saved_by_a_windows_editor_are_fine(stocked):
    stocked.write(".brain/brain.json", '{\r\n"format": 1, "later": true}'.encode("utf-16"))
    assert stocked.titles("list", "--type", "decision") == ["Use queues"]
