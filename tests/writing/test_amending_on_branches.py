"""One branch amends a note while another changes it. Each test also runs on what 0.2.0 wrote."""

import shutil

import pytest

from support import first_release
from support.project import Project

ALICES = """---
id: k3f9x2m7qa4d
type: gotcha
title: Upload limit
created: "2019-03-01T12:00:00Z"
author: Alice
---
Uploads stop at 5 MB.
"""
OLD = "k3f9x2m7qa4d"
PIN = ("edit", OLD, "--amend", "--tag", "pinned")
CORRECT = ("edit", OLD, "--amend", "--body", "Uploads stop at 50 MB.")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return first_release.unpack(tmp_path_factory.mktemp("released"), first_release.SECOND)


@pytest.fixture
def noted(project):
    project.write(f".brain/records/gotcha/2019-03-01-upload-limit-{OLD}.md", ALICES)
    project.commit()
    return project


@pytest.fixture(params=["now", "0.2.0"])
def writer(request, noted):
    if request.param == "now":
        return noted
    return first_release.OnFirstRelease(noted.root, request.getfixturevalue("released"))


def merged(writer, ours, theirs):
    """Run each list of commands on a branch of its own, and give the project after the merge."""
    for branch, commands in (("theirs", theirs), ("ours", ours)):
        writer.git("switch", "-qc", branch, "main")
        for words in commands:
            writer.json(*words)
            writer.commit()
    project = Project(writer.root)
    project.json("list")  # So that the index has to follow the merge.
    project.git("merge", "-q", "--no-edit", "theirs")
    followed = live(project)
    shutil.rmtree(project.root / ".brain/cache")
    assert live(project) == followed
    return project


def live(project, *filters):
    found = project.json("list", "--type", "gotcha", "--status", "active", *filters)["results"]
    return sorted((note["summary"], note["contested"]) for note in found)


def test_an_amendment_keeps_the_date_and_the_author(writer):
    new = writer.json(*PIN)["id"]
    writer.commit()
    project = Project(writer.root)
    assert "(gotcha, 2019-03-01)" in project.json("brief")["text"]
    for note in (new, project.json("edit", new, "--amend", "--title", "Limit")["id"]):
        read = project.json("read", note)
        assert (read["created"][:10], read["frontmatter"]["author"]) == ("2019-03-01", "Alice")
    assert read["frontmatter"]["amended_by"] == "Test Author"


@pytest.mark.parametrize(
    ("commands", "left"),
    [
        (
            [("add", "gotcha", "No limit", "--body", "Any size.", "--supersedes", OLD)],
            ["Any size."],
        ),
        ([("update", OLD, "--status", "retired")], []),
        ([CORRECT, ("update", OLD, "--status", "superseded")], []),
        ([CORRECT, ("forget", "Upload limit", "--confirm")], []),
    ],
    ids=["superseded", "retired", "corrected and closed", "corrected and forgotten"],
)
def test_a_pin_revives_nothing(writer, commands, left):
    project = merged(writer, [PIN], commands)
    assert live(project) == [(summary, False) for summary in left]
    assert "5 MB" not in project.json("brief")["text"]


def test_a_correction_takes_over_a_pin_until_it_is_unpinned(writer):
    project = merged(writer, [PIN], [CORRECT])
    assert live(project) == live(project, "--tag", "pinned") == [("Uploads stop at 50 MB.", False)]
    assert project.json("lint")["issues"] == []
    project.json("edit", "Upload limit", "--amend", "--unset", "tags")
    assert (len(live(project)), live(project, "--tag", "pinned")) == (1, [])
    project.json("forget", "Upload limit", "--confirm")
    assert not any(
        b"Uploads" in file.read_bytes() for file in project.root.glob(".brain/records/*/*")
    )


def test_a_pin_of_a_forgotten_note_is_closed_until_someone_opens_it(writer):
    project = merged(writer, [PIN], [("forget", OLD, "--confirm")])
    assert live(project) == []
    assert "Run `forget" in project.json("lint")["issues"][0]["remedy"]
    project.json("update", "Upload limit", "--status", "active")
    project.commit()
    project.json("edit", "Upload limit", "--amend", "--body", "Still true.")
    assert live(project) == [("Still true.", False)]


def test_forgetting_an_old_version_spares_the_correction_that_it_saw(writer):
    project = merged(writer, [PIN], [CORRECT, ("forget", OLD, "--confirm")])
    assert live(project) == [("Uploads stop at 50 MB.", False)]


def test_a_pin_of_a_later_version_is_forgotten_with_it(writer):
    writer.json(*CORRECT)
    writer.commit()
    pin = ("edit", "Upload limit", *PIN[2:])
    assert live(merged(writer, [pin], [("forget", "Upload limit", "--confirm")])) == []


def test_two_pins_leave_one_note(noted):
    project = merged(noted, [PIN], [(*PIN, "--tag", "uploads")])
    assert live(project, "--tag", "uploads") == live(project) == [("Uploads stop at 5 MB.", False)]


def test_two_corrections_are_flagged_until_one_is_chosen(noted):
    project = merged(noted, [(*CORRECT[:-1], "No limit.")], [CORRECT])
    assert live(project) == [("No limit.", True), ("Uploads stop at 50 MB.", True)]
    issue = project.json("lint")["issues"][0]
    assert "amended this note differently" in issue["message"]
    project.json("update", issue["file"], "--status", "superseded")
    assert [contested for _, contested in live(project)] == [False]


def test_forgetting_one_of_two_corrections_leaves_the_other(writer):
    project = merged(writer, [(*CORRECT[:-1], "No limit.", "--title", "Wrong")], [CORRECT])
    project.json("forget", "Wrong", "--confirm")
    assert live(project) == [("Uploads stop at 50 MB.", False)]


def test_a_record_that_says_it_amends_another_without_superseding_it_closes_nothing(noted):
    noted.write(".brain/records/gotcha/more.md", f"---\namends: {OLD}\n---\nImages too.\n")
    assert len(live(noted)) == 2


def test_a_correction_that_lacks_the_rule_of_the_amendment_that_it_replaces_is_flagged(noted):
    project = merged(noted, [("edit", OLD, "--amend", "--before", "make upload")], [CORRECT])
    assert live(project) == [("Uploads stop at 50 MB.", True)]


def test_an_update_of_the_first_version_reaches_its_amendment(project):
    old = project.add("bug", "Lgin loops")["id"]
    project.commit()
    amend = ("edit", old, "--amend", "--title", "Login loops")
    project = merged(project, [amend], [("update", old, "--status", "resolved")])
    assert project.json("read", "Login loops")["status"] == "resolved"
    project.json("edit", "Login loops", "--amend", "--set", "status=open")
    assert project.json("read", "Login loops")["status"] == "open"
    assert project.json("read", old)["status"] == "superseded"
    assert project.json("lint")["issues"] == []


def test_a_proposal_replaces_a_note_that_was_amended_while_it_waited(noted):
    words = ("--body", "Any size.", "--supersedes", OLD, "--set", "status=draft")
    proposal = noted.add("gotcha", "No limit", *words)["id"]
    noted.json(*PIN)
    assert live(noted) == [("Uploads stop at 5 MB.", False)]
    noted.json("update", proposal, "--status", "active")
    assert live(noted) == [("Any size.", False)]


def test_forgetting_an_old_version_keeps_the_status_that_its_correction_took_over(noted):
    retitle = ("edit", OLD, "--amend", "--title", "Size cap")
    project = merged(noted, [retitle], [("update", OLD, "--status", "retired")])
    assert project.json("read", "Size cap")["status"] == "retired"
    project.json("forget", OLD, "--confirm")
    assert project.json("read", "Size cap")["status"] == "retired"
    for file in project.root.glob(".brain/records/*/*"):
        assert "upload-limit" not in file.name and "Upload limit" not in file.read_text()


def test_amending_a_replacement_leaves_open_one_of_two_corrections_that_was_opened(noted):
    noted.git("switch", "-qc", "replacing")
    new = noted.add("gotcha", "No limit", "--body", "Any size.", "--supersedes", OLD)["id"]
    noted.commit()
    project = merged(noted, [CORRECT], [(*CORRECT[:-1], "Uploads stop at 9 MB.")])
    project.git("merge", "-q", "--no-edit", "replacing")
    assert live(project) == [("Any size.", False)]
    listed = project.json("list", "--type", "gotcha")["results"]
    (nine,) = (note["id"] for note in listed if "9 MB" in note["summary"])
    project.json("update", nine, "--status", "active")
    before = live(project)
    project.json("edit", new, "--amend", "--title", "Unlimited")
    assert len(before) == 2 and live(project) == before


def test_amending_one_of_two_corrections_again_leaves_the_other(noted):
    project = merged(noted, [(*CORRECT, "--title", "Cap")], [(*CORRECT[:-1], "Up to 9 MB.")])
    project.json("edit", "Cap", "--amend", "--body", "Up to 60 MB.")
    assert [summary for summary, _ in live(project)] == ["Up to 60 MB.", "Up to 9 MB."]


def test_amending_a_replacement_that_lost_a_tie_leaves_the_winner(noted):
    def record(kind, key, day, header):
        created = f'created: "2026-01-0{day}T00:00:00Z"'
        text = f"---\nid: {key}\ntype: {kind}\ntitle: Record {day}\n{created}\n{header}\n---\n"
        noted.write(f".brain/records/{kind}/2026-01-0{day}-record-{key}.md", text)

    record("update", "r" * 12, 5, f"updates: [{OLD}]\nto: retired")
    record("gotcha", "x" * 12, 2, f"supersedes: [{OLD}]\nafter: [{'r' * 12}]")
    record("update", "a" * 12, 3, f"updates: [{OLD}]\nto: active")
    noted.commit()
    assert noted.json("read", OLD)["status"] == "active"
    noted.json("edit", "x" * 12, "--amend", "--title", "Any size")
    assert noted.json("read", OLD)["status"] == "active"
