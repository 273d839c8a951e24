"""The least that a bridge may be: reset's three tools, with no counts, wings or paging."""

import json
import shlex
import sys

import pytest

from project_brain.integrations.mempalace import bridge

SCRIPT = """
import json, sys
file, tool, given = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
wings = json.load(open(file))
if tool == "mempalace_list_rooms":
    print(json.dumps({"rooms": ["notes"] if wings.get(given["wing"]) else []}))
elif tool == "mempalace_list_drawers":
    print(json.dumps({"drawers": wings[given["wing"]][:2]}))
elif tool == "mempalace_delete_drawer":
    left = {wing: [i for i in ids if i != given["drawer_id"]] for wing, ids in wings.items()}
    json.dump(left, open(file, "w"))
    print('{"deleted": true}')
else:
    sys.exit("unknown tool")
"""


@pytest.fixture(autouse=True)
def wings(tmp_path, monkeypatch):
    file = tmp_path / "wings.json"
    file.write_text(json.dumps({"ours": list("abcde"), "theirs": ["z"]}))
    command = [sys.executable, "-I", "-S", "-c", SCRIPT, str(file)]
    monkeypatch.setenv(bridge.VARIABLE, shlex.join(command))
    return file


def test_one_reset_empties_the_wing(project, wings):
    done = project.json("reset", "--wing", "ours", "--confirm")
    assert (done["drawers"], done["drawers_at_least"]) == (5, False)
    assert json.loads(wings.read_text()) == {"ours": [], "theirs": ["z"]}
    assert not (project.root / ".brain").exists()


def test_the_preview_points_out_a_mistyped_wing(project):
    assert "nothing in a wing called Ours" in project.json("reset", "--wing", "Ours")["warnings"][0]


def test_the_preview_says_that_its_count_is_a_lower_bound(project):
    assert project.json("reset", "--wing", "ours")["drawers_at_least"]
    done = project.run("reset", "--wing", "ours")
    assert "wing ours: at least 2 drawers" in done.stdout
    assert "may hold more drawers" in done.stdout + done.stderr


def test_doctor_says_what_it_can_do_and_does_not_call_it_urgent(project):
    report = project.json("doctor")
    [check] = (check for check in report["checks"] if check["name"] == "mempalace")
    assert check["status"] == "warning" and "lists, as `reset` needs" in check["message"]
    assert check["message"] not in report["next"]


def test_mining_names_the_tool_that_it_lacks(project):
    assert "mempalace_add_drawer failed" in project.error("mine", exit_code=1)["message"]
