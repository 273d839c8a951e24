import json
import re
import subprocess
import sys
import zipfile

import pytest

from project_brain import commands
from project_brain.base.errors import BrainError
from support.mcp_client import McpClient
from support.project import LAUNCHER, Project
from support.tools import ROOT

CAPTURED = """\
---
date: 2026-08-05
type: how-to
areas:
  - van
source: claude
status: inbox
rating: 5   # mine
---

# Charge profile

## Summary
Absorption at 14.2 V.

## Resume Prompt
Check the float voltage.
"""


@pytest.fixture
def vault(home):
    return home / "brain"


@pytest.fixture
def personal(folder):
    """An operation on the vault, from a folder with no project."""

    def run(name, **given):
        return commands.load(name).call({"in": "personal", **given}, str(folder.root)).data

    return run


@pytest.fixture
def refusal(personal):
    def run(name, **given):
        with pytest.raises(BrainError) as raised:
            personal(name, **given)
        return raised.value

    return run


@pytest.fixture
def existing(tmp_path, monkeypatch):
    """A vault that obsidian-brain, Brain Vault and a person have all written to."""
    vault = Project(tmp_path / "My Vault")
    vault.write("inbox/2026-08-05 charge.md", CAPTURED)
    vault.write("MANIFEST.md", "# Mine\n- [[Projects/Old Van/index]]\n")
    vault.write("Projects/Old Van/index.md", "---\ntype: project\n---\n# The van\n[[Diary]]\n")
    vault.write("Journal/Diary.md", "Dear diary, the solder held.\n")
    vault.write(".obsidian/app.json", "{}")
    monkeypatch.setenv("OBSIDIAN_VAULT_ROOT", str(vault.root))
    return vault


def test_reading_or_a_refused_write_makes_no_vault(personal, refusal, vault):
    assert personal("list")["results"] == personal("search", query=["x"])["results"] == []
    assert personal("brief")["projects"] == []
    assert refusal("read", note="x").code == "no-vault"
    assert "resume prompt" in refusal("add", kind="idea", title="T", body="B").message
    assert not vault.exists()


def test_the_first_capture_makes_the_vault(personal, vault):
    fields = {"learnings": ["Fuse first", "Then, wire"], "context": "In the van."}
    added = personal(
        "add",
        kind="how-to",
        title="Wire it: 12 V?",
        body="Short.",
        resume="Go on.",
        area=["Home"],
        set=fields,
    )
    assert re.fullmatch(r"Inbox/\d{4}-\d\d-\d\d wire-it-12-v\.md", added["path"])
    assert {path.name for path in vault.iterdir()} == {
        "projects", "concepts", "people", "scratch", "Inbox", "MANIFEST.md", "brain.json",
    }  # fmt: skip
    note = personal("read", note=added["path"])
    assert (note["type"], note["frontmatter"]["areas"]) == ("how-to", ["home"])
    assert note["body"] == (
        "# Wire it: 12 V?\n\n## Summary\n\nShort.\n\n## Key Learnings\n\n- Fuse first\n- Then, wire\n\n"
        "## Resume Prompt\n\nGo on.\n\n## Context\n\nIn the van.\n"
    )


def test_a_captures_sections_may_be_written_in_its_body(personal, refusal):
    body = "# T\n\n## Resume prompt:\nGo on.\n\n## Summary\nShort.\n\n### Aside\nKept."
    added = personal("add", kind="idea", title="T", body=body)
    assert personal("read", note=added["path"])["body"] == (
        "# T\n\n## Summary\n\nShort.\n\n### Aside\nKept.\n\n## Resume Prompt\n\nGo on.\n"
    )
    for empty in ("## Resume Prompt\n \n## Context\nC", "```\n## Resume Prompt\nNo\n```"):
        assert refusal("add", kind="idea", title="T", body=empty).code == "missing-field"


def test_captures_of_one_title_never_replace_each_other(vault, tmp_path):
    command = [sys.executable, LAUNCHER, "add", "idea", "Same", "--in", "personal", "--resume"]
    running = [
        subprocess.Popen([*command, f"N{n}"], cwd=tmp_path, stdout=subprocess.DEVNULL)
        for n in range(4)
    ]
    assert [process.wait() for process in running] == [0] * 4
    endings = sorted(path.read_text()[-3:] for path in (vault / "Inbox").iterdir())
    assert endings == ["N0\n", "N1\n", "N2\n", "N3\n"]


def test_two_inboxes_that_differ_by_case_are_an_error(refusal, vault):
    for name in ("Inbox", "inbox"):
        (vault / name).mkdir(parents=True)
    assert refusal("add", kind="idea", title="T", resume="R").code == "exists"


def test_areas_come_from_the_vaults_settings(personal, refusal, vault):
    vault.mkdir()
    (vault / "brain.json").write_bytes(json.dumps({"areas": ["sailing"]}).encode("utf-16"))
    capture = {"kind": "idea", "title": "T", "resume": "R"}
    assert "Use one of: sailing" in refusal("add", **capture, area=["work"]).message
    assert "needs an area" in refusal("add", **capture).message
    note = personal("read", note=personal("add", **capture, area=["sailing"])["path"])
    assert (
        refusal("edit", note="T", hash=note["hash"], set={"areas": "work"}).code == "invalid-value"
    )
    assert [found["title"] for found in personal("list", area=["sailing"])["results"]] == ["T"]


def test_each_kind_has_its_folder_and_a_project_starts_with_its_index(personal, refusal, vault):
    decision = {"kind": "decision", "title": "Twelve volts", "set": {"project": "My Van"}}
    assert refusal("add", **decision).code == "no-index"
    assert refusal("add", kind="page", title="T", path="projects/my-van/t").code == "no-index"
    personal("add", kind="project", title="My Van", body="A camper.")
    assert refusal("add", kind="project", title="my van").code == "exists"
    assert personal("add", **decision)["path"] == "projects/my-van/Twelve volts.md"
    for kind, folder in (("concept", "concepts"), ("person", "people"), ("scratch", "scratch")):
        assert personal("add", kind=kind, title="N")["path"] == f"{folder}/N.md"
    assert "[[projects/my-van/index|my-van]]: A camper." in (vault / "MANIFEST.md").read_text()
    assert personal("list")["total"] == 5


@pytest.mark.parametrize(
    "path", ["../x", "/tmp/x", "x", "projects/x", ".obsidian/x", "new/x", "scratch/out/x"]
)
def test_a_path_must_be_in_one_of_the_vaults_folders(personal, refusal, vault, tmp_path, path):
    personal("add", kind="scratch", title="First")
    (vault / "scratch/out").symlink_to(tmp_path)
    assert refusal("add", kind="page", title="T", path=path).code in ("outside", "bad-name")


def test_a_manifest_that_was_edited_is_no_longer_rewritten(personal, vault):
    personal("add", kind="project", title="One")
    edited = (vault / "MANIFEST.md").read_text().replace("# Manifest", "# Manifest\nMy words.")
    (vault / "MANIFEST.md").write_text(edited)
    personal("add", kind="project", title="Two")
    assert (vault / "MANIFEST.md").read_text() == edited


@pytest.mark.parametrize("more_notes", [0, 300])
def test_another_tools_vault_is_read_with_no_file_added(existing, personal, more_notes):
    for number in range(more_notes):
        existing.write(f"Journal/{number}.md", "# Rain\n")
    before = existing.snapshot()
    assert personal("search", query=["solder"])["results"][0]["path"] == "Journal/Diary.md"
    assert (
        personal("list", type=["how-to"], area=["van"])["results"][0]["title"] == "Charge profile"
    )
    assert personal("read", note="old van", linked=True)["linked"][0]["path"] == "Journal/Diary.md"
    assert personal("brief")["projects"] == ["Old Van"]
    assert existing.snapshot() == before


def test_another_tools_vault_is_added_to_in_its_own_spelling(existing, personal):
    before = existing.snapshot()
    capture = personal("add", kind="idea", title="T", resume="R", area=["van"])["path"]
    page = personal("add", kind="page", title="Wiring", set={"project": "old van"})["path"]
    assert (capture[:6], page) == ("inbox/", "Projects/Old Van/Wiring.md")
    after = existing.snapshot()
    assert after.keys() - before.keys() == {capture, page, "brain.json"}
    assert before.items() <= after.items()


def test_what_a_person_wrote_is_never_edited(existing, personal, refusal):
    before = existing.read("Journal/Diary.md")
    given = {"note": "Diary", "hash": personal("read", note="Diary")["hash"]}
    for change in ({"body": "x"}, {"set": {"source": "claude"}}, {"link": ["Charge profile"]}):
        assert refusal("edit", **given, **change).code == "hand-written"
    personal("update", notes=["Diary"], status="retired")
    assert (existing.read("Journal/Diary.md"), personal("read", note="Diary")["status"]) == (
        before,
        "retired",
    )


def test_what_an_agent_wrote_is_edited_in_place(existing, personal, refusal):
    given = {"note": "Charge profile", "hash": personal("read", note="Charge profile")["hash"]}
    assert refusal("edit", **given, unset=["source"]).code == "reserved-field"
    personal("edit", **given, section="Summary", body="At 14.4 V.")
    assert existing.read("inbox/2026-08-05 charge.md") == CAPTURED.replace(
        "Absorption at 14.2", "At 14.4"
    )
    assert refusal("edit", **given, body="x").code == "stale-hash"


def test_linked_notes_share_a_budget(personal):
    personal("add", kind="project", title="Van", body="[[Long]] [[Short]] [[Third]] [[Absent]]")
    for title, body in (
        ("Long", "x" * 5000),
        ("Short", "Brief."),
        ("Third", "y" * 900),
        ("Apart", "z"),
    ):
        personal("add", kind="page", title=title, body=body, set={"project": "van"})
    assert "linked" not in personal("read", note="van")

    read = personal("read", note="van", budget=2000)
    assert [(note["title"], note["cut"]) for note in read["linked"]] == [
        ("Long", 3906),
        ("Short", 0),
        ("Third", 0),
    ]
    assert sum(len(note["body"]) for note in read["linked"]) == 2000
    assert read["left_out"] == ["projects/van/Apart.md"]
    assert len(personal("read", note="van", budget=300)["left_out"]) == 3


def test_personal_notes_appear_only_when_asked_for_and_never_reach_the_repository(project):
    project.add("decision", "Zebra stripes")
    project.commit()
    project.add("concept", "Zebra secrets", "--in", "personal", "--body", "unshareable")

    assert project.titles("search", "zebra") == ["Zebra stripes"]
    assert project.titles("search", "zebra", "--in", "personal") == ["Zebra secrets"]
    both = project.json("search", "zebra", "--in", "all")["results"]
    assert [(note["title"], note["in"]) for note in both] == [
        ("Zebra stripes", "project"),
        ("Zebra secrets", "personal"),
    ]
    assert project.json("list", "--in", "all", "--limit", "1")["total"] == 6
    assert project.json("read", "Zebra secrets", "--in", "all")["in"] == "personal"
    assert project.error("read", "Zebra secrets")["code"] == "no-such-note"
    assert "--in personal" in project.error("add", "learning", "T")["message"]
    assert "secrets" not in project.context()
    assert not [
        p for p in project.root.rglob("*") if p.is_file() and b"unshareable" in p.read_bytes()
    ]
    assert project.git("status", "--porcelain") == ""


def test_a_vault_that_would_be_in_a_project_is_refused(project):
    for where, code, exit_code in (
        (project.root / "notes", "vault-in-project", 1),
        ("notes", "bad-vault", 2),
    ):
        words = ("add", "scratch", "T", "--in", "personal")
        assert (
            project.error(*words, env={"BRAIN_DIR": str(where)}, exit_code=exit_code)["code"]
            == code
        )
    assert not (project.root / "notes").exists()


def test_brain_dir_comes_before_the_other_tools_variables(personal, monkeypatch, home):
    for variable in ("DEVBRAIN_VAULT_PATH", "OBSIDIAN_VAULT_ROOT", "BRAIN_DIR"):
        monkeypatch.setenv(variable, f"~/{variable}")
        assert personal("add", kind="scratch", title="T")["root"] == str(home / variable)


def test_a_credential_in_a_capture_is_redacted(personal, vault):
    token = "ghp_" + "a1B2" * 9
    added = personal("add", kind="idea", title="T", resume=f"Use {token}", set={"summary": token})
    assert token not in (vault / added["path"]).read_text()


def test_it_works_through_mcp_with_no_project(folder):
    place = {"in": "personal"}
    with McpClient(folder.root) as client:
        assert "personal" in client.call("brief", fails=True)
        assert "resume" in client.call("add", kind="idea", title="Solar", fails=True, **place)
        client.call("add", kind="idea", title="Solar", areas=["home"], resume="Size it.", **place)
        client.call("add", kind="project", title="Roof", body="See [[Shade]].", **place)
        client.call("add", kind="concept", title="Shade", body="Oak at noon.", **place)
        assert "solar.md" in client.call("search", query="solar", **{"in": "all"})
        assert "- roof: See" in client.call("brief", **place)
        read = client.call("read", note="roof", linked=True, **place)
        assert "Oak at noon." in read
        client.call(
            "edit", note="Roof", hash=re.search(r"hash: (\w+)", read)[1], tag=["x"], **place
        )
    assert folder.snapshot() == {}


def test_the_skills_zip_for_claude_desktop(tmp_path):
    subprocess.run(
        [sys.executable, ROOT / "scripts/desktop-skills", tmp_path], check=True, capture_output=True
    )
    for skill in ("capture", "recall"):
        with zipfile.ZipFile(tmp_path / f"{skill}.zip") as archive:
            text = archive.read(f"{skill}/SKILL.md").decode()
        assert text.startswith(f"---\nname: {skill}\n")
        assert "CLAUDE_PLUGIN_ROOT" not in text
        assert len(re.search("description: (.*)", text)[1]) <= 200


def test_a_project_mirrored_into_the_vault_is_found_once(project, vault):
    project.write("app.py", "x = 1\n")
    project.add("decision", "Use queues", "--cite", "app.py")
    vault.mkdir()
    folder = project.json("mirror", vault)["folder"]
    (vault / folder / "Mine.md").write_text("# On queues\n")

    both = project.json("search", "queues", "--in", "all", "--semantic")
    assert [(r["title"], r["in"]) for r in both["results"]] == [
        ("Use queues", "project"),
        ("On queues", "personal"),
    ]
    assert both["semantic"] is False
    copy = project.json("list", "--type", "decision", "--in", "personal")["results"][0]
    assert (copy["title"], copy["freshness"]) == ("Use queues", None)


def test_a_capture_is_named_for_the_local_day(project):
    days = set()
    for zone in ("WEST+12", "EAST-14"):  # Over a day apart, so never on the same date.
        words = ("add", "idea", "Kites", "--resume", "Go on.", "--in", "personal")
        days.add(project.json(*words, env={"TZ": zone})["path"].split()[0])
    assert len(days) == 2
