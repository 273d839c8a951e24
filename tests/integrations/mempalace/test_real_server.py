"""Against MemPalace from PyPI, with its real embedding model.

Its server takes seconds to start, so the steps share one palace, and run in order.
"""

import json
import os
import shlex
import sys

import pytest

from project_brain import commands
from project_brain.integrations.mempalace.client import Palace
from project_brain.integrations.mempalace.server import Server
from support import mempalace
from support.project import LAUNCHER, Project

pytestmark = pytest.mark.xdist_group("mempalace")

BRIDGE = f"{LAUNCHER}-mempalace-bridge"
OTHER, OTHERS_DRAWERS = "another_project", 4
PARAPHRASE = "shopper charged twice"
# Passes a session on to the real server, and dies in the middle of the deletions.
DYING_RELAY = """
import subprocess, sys
server, deletions = subprocess.Popen(["mempalace-mcp"], stdin=subprocess.PIPE), 0
for line in sys.stdin.buffer:
    deletions += b"mempalace_delete_drawer" in line
    if deletions > 30:
        break
    server.stdin.write(line)
    server.stdin.flush()
server.stdin.close()
server.wait()
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    variables = mempalace.environment(tmp_path_factory.mktemp("palace-home"))
    return {**variables, "PROJECT_BRAIN_MEMPALACE_BRIDGE": BRIDGE}


@pytest.fixture(autouse=True)
def in_environment(home, environment, monkeypatch):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def shop(template, tmp_path_factory):
    """A brain of 250 drawers: four first pages, one gotcha and 245 sections."""
    project = Project(tmp_path_factory.mktemp("shop"))
    project.git("clone", "-q", template, ".")
    project.write("src/pay.py", "SOURCE_SENTINEL = 1\n")
    body = "A timeout makes the client resend its payment request, so the card gets billed again."
    project.add("gotcha", "Duplicate billing on retries", "--body", body, "--cite", "src/pay.py")
    for page in range(5):
        sections = (f"## Port {n}\nHost {page} listens on port {n}.\n" for n in range(49))
        project.write(f".brain/wiki/host-{page}.md", "\n".join(sections))
    return project


def count(palace, wing):
    return palace.call("mempalace_list_drawers", {"wing": wing, "limit": 1})["total"]


def add(palace, wing, content):
    palace.call("mempalace_add_drawer", {"wing": wing, "room": "diary", "content": content})


def follow(palace, plan):
    for step in plan:
        palace.call(step["tool"], step["arguments"])


def wing_of(project):
    return project.json("reset", "--local-only")["kept"][0]["where"]


def test_a_missing_palace_does_not_pass_for_an_empty_wing(shop):
    assert shop.error("reset", "--wing", OTHER, "--confirm")["code"] == "no-palace"
    assert (shop.root / ".brain/brain.json").exists()


def test_250_drawers_are_mined_and_a_paraphrase_finds_its_note(shop):
    # In this process, since a slow machine needs longer than a command is given.
    mined = commands.load("mine").call({}, str(shop.root)).data
    assert (mined["added"], mined["drawers"]) == (250, 250)
    assert "Duplicate billing on retries" not in shop.titles("search", PARAPHRASE)
    found = shop.json("search", PARAPHRASE, "--semantic")
    assert found["semantic"] and found["warnings"] == []
    assert found["results"][0]["title"] == "Duplicate billing on retries"
    assert found["results"][0]["freshness"] == "fresh"


def test_while_the_agent_holds_the_lock_mining_gives_a_plan_and_reset_deletes_nothing(shop):
    wing, page = wing_of(shop), ".brain/wiki/host-0.md"
    shop.write(page, shop.read(page).replace("listens on port 7.", "has closed port 7."))
    with Palace(Server()) as agent:  # Once it has written, it holds the lock.
        for number in range(OTHERS_DRAWERS):
            add(agent, OTHER, f"Their note number {number} is about billing a card twice.")
        busy = shop.json("mine", exit_code=1)
        assert busy["busy"] and (busy["added"], busy["removed"]) == (0, 0)
        assert [step["tool"] for step in busy["plan"]] == [
            "mempalace_add_drawer",
            "mempalace_delete_drawers",
        ]
        follow(agent, busy["plan"])
        assert shop.json("mine")["plan"] == []
        before = shop.snapshot()
        refused = shop.json("reset", "--confirm", exit_code=1)
        assert refused["error"]["code"] == "busy" and shop.snapshot() == before
        assert len(refused["plan"][0]["arguments"]["drawer_ids"]) == 250
        assert (count(agent, wing), count(agent, OTHER)) == (250, OTHERS_DRAWERS)
        add(agent, wing, "The agent's own diary entry, filed in our wing.")


def test_a_blank_wing_is_refused(shop):
    for blank in ("", " ", None):
        done = shop.run("mempalace-bridge", "mempalace_list_drawers", json.dumps({"wing": blank}))
        assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (2, "bad-wing")
        assert shop.error("reset", "--confirm", "--wing", blank or "")["code"] == "bad-wing"


def test_doctor_really_embeds(shop):
    check = next(c for c in shop.json("doctor")["checks"] if c["name"] == "mempalace")
    assert check["status"] == "ok" and "251 drawers" in check["message"]


def test_a_server_that_dies_midway_leaves_every_file(shop):
    before = shop.snapshot()
    relay = {"PROJECT_BRAIN_MEMPALACE_SERVER": shlex.join([sys.executable, "-c", DYING_RELAY])}
    error = shop.error("reset", "--confirm", exit_code=1, env=relay)
    assert "Stopped after 30 of 251 drawers" in error["message"]
    assert shop.snapshot() == before


def test_a_rerun_empties_our_wing_and_leaves_the_other_whole(shop):
    wing = wing_of(shop)
    done = shop.json("reset", "--confirm")
    assert (done["wing"], done["drawers"]) == (wing, 221)
    assert sorted(os.listdir(shop.root)) == [".git", "src"]
    # By the bridge's documented interface. A wing is listed for as long as it has a drawer.
    listed = shop.shell(os.path.basename(BRIDGE), "mempalace_list_wings", "{}")
    assert json.loads(listed)["wings"] == {OTHER: OTHERS_DRAWERS}
