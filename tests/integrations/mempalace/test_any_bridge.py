"""Mining, searching and reset through a bridge that is not ours, and that may misbehave."""

import json
import shutil
import sys

import pytest

from project_brain.base.errors import BrainError
from project_brain.integrations.mempalace import bridge, passages
from project_brain.integrations.mempalace.client import Busy, result_of
from project_brain.integrations.mempalace.server import Server
from project_brain.notes.note import Note
from support.project import LAUNCHER, Project

BUSY = {"error": {"code": -32001, "message": "Peer MCP writer active"}}


def is_whole(project):
    return project.git("status", "--porcelain") == ""


def test_reset_pages_through_one_wing_and_counts_what_is_not_ours(project, palace):
    wing = project.json("mine")["wing"]
    palace.fill(wing, 7)
    palace.fill("other", 3)
    palace.set(faults={"page": 2})
    preview = project.json("reset", "--dry-run", "--confirm")
    assert (preview["wing"], preview["drawers"], preview["foreign_drawers"]) == (wing, 11, 7)
    assert len(palace.texts(wing)) == 11 and is_whole(project)
    assert project.json("reset", "--confirm")["drawers"] == 11
    assert (palace.texts(wing), len(palace.texts("other"))) == ([], 3)
    assert not (project.root / ".brain").exists()


@pytest.mark.parametrize(
    ("faults", "counted"),
    [
        ({"page": 2, "total-of-page": True}, (7, False)),
        ({"page": 2, "ignores-offset": True}, (4, True)),
        ({"ignores-offset": True}, (7, False)),
    ],
)
def test_a_previews_count_is_right_or_called_a_lower_bound(project, palace, faults, counted):
    palace.fill("ours", 7)
    palace.set(faults=faults)
    preview = project.json("reset", "--wing", "ours")
    assert (preview["drawers"], preview["drawers_at_least"]) == counted


def test_a_wing_that_the_bridge_cannot_reach_does_not_pass_for_empty(project, palace):
    palace.fill("other", 4)
    palace.fill("ours", 2)
    palace.set(faults={"page": 2, "ignores-offset": True, "ignores-wing": True})
    error = project.error("reset", "--wing", "ours", "--confirm", exit_code=1)
    assert error["code"] == "not-verified" and is_whole(project)


def test_a_bridge_that_ignores_the_wing_still_costs_no_other_wing_a_drawer(project, palace):
    palace.fill("ours", 2)
    palace.fill("Ours", 3)
    palace.set(faults={"ignores-wing": True})
    project.json("reset", "--mempalace-only", "--wing", "ours", "--confirm")
    assert (palace.texts("ours"), len(palace.texts("Ours"))) == ([], 3) and is_whole(project)


@pytest.mark.parametrize(
    "command",
    [
        "",
        "no-such-program",
        "false",
        "echo not json",
        "sh -c 'echo []'",
        "sh -c 'echo {}'",
        "'open",
    ],
)
def test_without_a_working_bridge_a_full_reset_deletes_nothing(project, command):
    error = project.error("reset", "--confirm", env={bridge.VARIABLE: command})
    assert "--local-only" in error["message"] and is_whole(project)


def test_our_bridge_without_mempalace_says_how_to_install_it(project):
    error = project.error("reset", "--confirm", env={bridge.VARIABLE: bridge.OURS})
    assert "install mempalace" in error["message"] and is_whole(project)
    done = project.run("mempalace-bridge", "mempalace_list_wings")
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (2, "no-mempalace")


@pytest.mark.parametrize(
    ("faults", "code", "exit_code", "left"),
    [
        ({"writes-left": 2}, "mempalace-failed", 1, 2),
        ({"mempalace_delete_drawer": {"success": True}}, "not-verified", 1, 4),
        ({"mempalace_delete_drawer": BUSY}, "busy", 1, 4),
        ({"mempalace_list_drawers": {"drawers": []}}, "bridge-failed", 2, 4),
        ({"mempalace_list_rooms": {"rooms": {}, "partial": True}}, "mempalace-failed", 2, 4),
    ],
)
def test_a_failure_in_mempalace_leaves_the_files_and_a_rerun_finishes(
    project, palace, faults, code, exit_code, left
):
    palace.fill("ours", 4)
    palace.set(faults=faults)
    words = ("reset", "--wing", "ours", "--confirm")
    assert project.error(*words, exit_code=exit_code)["code"] == code
    assert len(palace.texts("ours")) == left and is_whole(project)
    palace.set(faults={})
    project.json(*words)
    assert palace.texts("ours") == [] and not (project.root / ".brain").exists()


@pytest.mark.parametrize("wing", ["", " ", " ours", "a/b", "a..b"])
def test_a_blank_or_bent_wing_never_reaches_the_bridge(project, palace, wing):
    assert project.error("reset", "--confirm", "--wing", wing)["code"] == "bad-wing"
    assert palace.load()["calls"] == []


def test_a_wing_named_in_a_tracked_file_is_shown_and_never_deleted(project, palace):
    project.write(".brain/CLAUDE.md", "---\nmempalace_wing: Shared-App\n---\n")
    palace.fill("Shared-App", 2)
    palace.fill(project.root.name, 2)
    assert project.error("reset", "--mempalace-only", "--confirm")["code"] == "no-wing"
    done = project.json("reset", "--confirm")
    assert done["wing"] is None and "--wing Shared-App" in done["kept"][0]["command"]
    assert len(palace.load()["drawers"]) == 4
    project.json("reset", "--mempalace-only", "--wing", "Shared-App", "--confirm")
    assert palace.texts("Shared-App") == []


def test_the_wing_outlives_a_local_reset_and_a_move_but_is_not_a_copys(project, palace, tmp_path):
    wing = project.json("mine")["wing"]
    copy = Project(shutil.copytree(project.root, tmp_path / "copy/project"))
    assert copy.json("reset")["wing"] is None
    assert copy.json("mine")["wing"] not in (None, wing)
    moved = Project(shutil.move(project.root, tmp_path / "moved"))
    assert moved.json("reset", "--local-only", "--confirm")["kept"][0]["where"] == wing
    assert moved.json("reset", "--confirm")["drawers"] == 4


@pytest.mark.parametrize("faults", [{}, {"no-metadata": True}])
def test_mining_is_incremental_and_leaves_no_old_drawer(folder, palace, faults):
    palace.set(faults=faults)
    folder.write(".brain/wiki/index.md", "Kept.\n\n## Part\nOld text.")
    doomed = folder.write(".brain/wiki/doomed.md", "Doomed.")
    wing = folder.json("mine")["wing"]
    palace.fill(wing, 1)
    palace.set(calls=[])
    assert folder.json("mine")["added"] == 0
    assert all("list" in call for call in palace.load()["calls"])
    folder.write(".brain/wiki/index.md", "Kept.\n\n## Part\nNew text.")
    doomed.unlink()
    mined = folder.json("mine")
    assert (mined["wing"], mined["added"], mined["removed"]) == (wing, 1, 2)
    assert sorted(palace.texts(wing)) == [
        "",
        "index\nKept.\n(wiki/index.md)",
        "index: Part\nNew text.\n(wiki/index.md)",
    ]


def test_source_code_raw_material_and_credentials_are_not_mined(project, palace):
    token = "ghp_" + "a1B2" * 9
    project.write("a.py", "SENTINEL = 1\n")
    project.write(".brain/raw/copy.md", "SENTINEL")
    (project.root / ".brain/wiki/link.md").symlink_to("../../a.py")
    project.write(".brain/wiki/p.md", f"Use {token}.\n\n```py\nSENTINEL = 1\n```\n")
    everything = "".join(palace.texts(project.json("mine")["wing"]))
    assert "Use [REDACTED" in everything and "SENTINEL" not in everything


def test_one_checkout_does_not_prune_anothers_drawers(project, palace, tmp_path):
    project.git("worktree", "add", "-q", tmp_path / "side")
    side = Project(tmp_path / "side")
    side.write(".brain/wiki/side.md", "Only on the side.")
    wing = project.json("mine")["wing"]
    assert (side.json("mine")["wing"], len(palace.texts(wing))) == (wing, 5)
    (project.root / ".brain/wiki/decisions.md").unlink()
    assert project.json("mine")["removed"] == 0
    project.git("worktree", "remove", "--force", side.root)
    assert project.json("mine")["removed"] == 2


def test_mining_that_stops_midway_is_finished_by_a_rerun_and_a_lie_is_caught(project, palace):
    palace.set(faults={"mempalace_add_drawer": {"success": True, "drawer_id": "x"}})
    assert project.error("mine", exit_code=1)["code"] == "not-verified"
    palace.set(faults={"writes-left": 1})
    assert "disk full" in project.error("mine", exit_code=1)["message"]
    assert project.json("reset")["drawers"] == 1
    palace.set(faults={})
    assert project.json("mine")["added"] == 3


def test_semantic_search_fuses_filters_and_drops_what_a_note_no_longer_says(project, palace):
    project.write(".brain/wiki/meaning.md", "Cards are billed again.")
    project.write(".brain/wiki/word.md", "Twice.")
    project.write(".brain/wiki/both.md", "It happens twice a day, or so.")
    assert "mine" in project.json("search", "twice", "--semantic")["warnings"][0]
    project.json("mine")
    palace.set(meanings={"wiki/meaning.md": "twice", "wiki/both.md": "twice"})
    titles = project.titles("search", "twice", "--semantic")
    assert titles[0] == "both" and sorted(titles) == ["both", "meaning", "word"]
    assert project.titles("search", "twice", "--semantic", "--type", "bug") == []
    project.write(".brain/wiki/meaning.md", "Something else.")
    found = project.json("search", "twice", "--semantic")
    assert len(found["results"]) == 2 and "behind" in found["warnings"][0]


def test_semantic_search_says_when_it_could_not(project):
    found = project.json("search", "architecture", "--semantic")
    assert found["results"] and not found["semantic"]
    assert "keyword results only" in found["warnings"][0]


def test_semantic_search_says_that_it_leaves_out_the_vault(project, palace):
    project.json("mine")
    project.add("idea", "Architecture walk", "--in", "personal", "--resume", "Go on.")
    for place, is_fused in (("personal", False), ("all", True)):
        found = project.json("search", "architecture", "--semantic", "--in", place)
        assert found["semantic"] == is_fused and "keyword only" in found["warnings"][-1]


def test_doctor_recognises_a_server_that_lists_but_cannot_embed(project, palace):
    broken = {"error": "'tokenizers.Tokenizer' object has no attribute 'enable_truncation'"}
    palace.set(faults={"mempalace_search": broken})
    assert "tokenizers<1" in project.json("doctor")["next"][0]


@pytest.mark.parametrize(
    "reply",
    [
        {"error": "wing contains invalid characters"},
        {"success": False},
        {"results": [], "errors": 1},
        {"jsonrpc": "2.0", "id": 1, "error": {"code": -32602, "message": "missing"}},
        {"content": [{"type": "text", "text": "{}"}], "isError": True},
        {"jsonrpc": "2.0", "result": {"content": [{"text": '{"error": "no"}'}]}},
        {"content": [{"text": "prose"}]},
        [],
    ],
)
def test_every_form_of_failure_is_one(reply):
    with pytest.raises(BrainError) as raised:
        result_of("tool", reply)
    assert not isinstance(raised.value, Busy)


def test_only_our_own_bridge_is_held_in_process(tmp_path, monkeypatch):
    wrapper = tmp_path / bridge.OURS
    wrapper.write_text("#!/bin/sh\n")
    ours = f"{LAUNCHER}-mempalace-bridge"
    expected = {
        ours: True,
        f"{sys.executable} {ours}": True,
        f"{LAUNCHER} mempalace-bridge": True,
        str(wrapper): False,
        f"env MEMPALACE_PALACE_PATH=x {ours}": False,
    }
    for command, is_held in expected.items():
        monkeypatch.setenv(bridge.VARIABLE, command)
        assert isinstance(bridge.configured(), Server) == is_held, command


def test_a_long_note_is_cut_between_words_and_loses_none():
    words = [f"word{n}" for n in range(900)]
    text = "# Title\n\n" + " ".join(words[:600]) + "\n\n## Next\n\n" + "\n\n".join(words[600:])
    cut = passages.of(Note("wiki/long.md", text.encode()))
    assert all(len(passage.content) <= passages.DRAWER_LENGTH for passage in cut)
    assert [word for passage in cut for word in passage.text.split()] == words
