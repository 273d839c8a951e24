import pytest

from support import team
from support.mcp_client import McpClient
from support.upkeep import confirm_edit, statuses


def all_text(project):
    notes = {p: data for p, data in project.snapshot().items() if p.startswith(".brain/")}
    return " ".join(
        f"{p} {data.decode()}" for p, data in notes.items() if "/cache/" not in p
    ).lower()


def test_a_preview_changes_nothing_and_the_removal_leaves_no_word_and_revives_nothing(signed):
    old = signed.add("decision", "One key")["id"]
    cited = ("--cite", "signer.py#sign", "--supersedes", old)
    wrong = signed.add("decision", "Zebra keys", "--body", "Zebras sign.", *cited)
    confirm_edit(signed, wrong["id"], 5)
    drift = signed.add("drift", "Admin differs", "--set", f"violates={wrong['id']}")["id"]
    signed.edit("index", "--link", wrong["id"])
    signed.commit()
    amended = signed.json("edit", wrong["id"], "--amend", "--title", "Zebra signing")
    signed.commit()
    signed.json("brief")

    preview = signed.run("forget", amended["id"]).stdout
    assert signed.git("status", "--porcelain") == ""
    for said in ("Would forget 2 notes", "Git's history still has", "Stays superseded", drift):
        assert said in preview
    assert "corrected version stays" not in preview
    signed.json("forget", amended["id"], "--confirm")
    assert "zebra" not in all_text(signed)
    assert statuses(signed)[old] == "superseded" and wrong["id"] not in statuses(signed)
    assert signed.json("lint")["issues"] == []
    assert "forgotten" in signed.error("read", wrong["id"])["message"]
    assert signed.json("restore")["lost"] == []


@pytest.mark.parametrize("is_committed", [True, False])
def test_no_file_that_we_keep_has_a_forgotten_title_even_beside_a_server(signed, is_committed):
    signed.add("decision", "One key")
    words = ("--body", "Zebra, as in the [[index]].", "--cite", "signer.py#sign")
    wrong = signed.add("rule", "Zebra keys", *words, "--forbid-command", "npm install")["id"]
    if is_committed:
        signed.commit()
    signed.write(".brain/cache/catalog-4.sqlite", "What an earlier release knew of the zebra.")
    with McpClient(signed.root) as client:
        assert "Zebra" in client.call("search", query="zebra")
        for command in ("brief", "index", "lint", "map", "view --no-open", f"read {wrong}"):
            signed.run(*command.split())
        signed.json("forget", wrong, "--confirm")
        kept = [*signed.root.glob(".brain/**/*"), *signed.root.glob(".git/project-brain/**/*")]
        assert [f for f in kept if f.is_file() and b"zebra" in f.read_bytes().lower()] == []
        assert "One key" in client.call("search", query="keys")


def test_a_proposal_that_is_forgotten_replaces_nothing_and_a_record_may_still_link_to_it(project):
    old = project.add("decision", "One key")["id"]
    words = ("--supersedes", old, "--set", "status=proposed", "--body", "## Why\n\nMore.")
    proposal = project.add("decision", "Two keys", *words)["id"]
    project.add("gotcha", "Mind", "--body", "See [[Two keys#Why]].")
    project.commit()
    project.json("forget", proposal, "--confirm")
    assert statuses(project)[old] == "accepted"
    assert project.json("lint")["issues"] == []


def test_a_note_that_was_never_committed_goes_without_trace_and_is_not_lost(project):
    note = project.add("gotcha", "Slip")
    project.json("update", note["id"], "--status", "retired")
    assert "nothing can bring back" in project.run("forget", "Slip", "--confirm").stdout
    assert project.git("status", "--porcelain") == ""
    assert project.json("restore")["lost"] == []


def test_a_staged_note_does_not_reach_the_next_commit(project):
    note = project.add("gotcha", "Zorblax is being acquired")
    project.write("a.py", "x = 1\n")
    project.git("add", "-A")
    project.json("forget", note["id"], "--confirm")
    project.git("commit", "-qm", "The rest")
    committed = project.git("show", "HEAD")
    assert "a.py" in committed and "zorblax" not in committed.lower()


def test_a_page_leaves_its_words_in_others_and_no_orphan(project):
    project.add("page", "Leaf", "--body", "A leaf.")
    project.add("page", "Wrong", "--body", "Leads to [[Leaf]].")
    links = 'See [[Wrong|this]] and [that](Wrong.md "a (title)").\n\n- [[Wrong]]\n- `[[Wrong]]`'
    project.edit("architecture", "--body", links)
    project.commit()
    project.json("forget", "Wrong", "--confirm")
    assert project.json("read", "architecture")["body"].endswith(
        "See this and that.\n\n- `[[Wrong]]`\n"
    )
    assert project.json("lint")["issues"] == []
    assert project.add("page", "Wrong", "--body", "Again.")["id"] == "wiki/Wrong.md"


def test_a_forgotten_handoff_brings_back_no_earlier_one_and_reopens_nothing(project):
    task = project.add("task", "Ship")["id"]
    project.json("handoff", "First", "--next", "Old step")
    wrong = project.json("handoff", "Second", "--closes", task)["id"]
    project.commit()
    project.json("forget", wrong, "--confirm")
    text = project.json("brief")["text"]
    assert "Old step" not in text and wrong not in text
    assert project.titles("list", "--type", "handoff") == ["First"]
    assert project.titles("search", "forgotten") == []
    assert statuses(project)[task] == "done"
    project.json("handoff", "Third")
    assert [handoff["summary"] for handoff in project.json("brief")["handoffs"]] == ["Third"]


def test_branches_that_forget_update_and_add_beside_a_note_merge_cleanly(project):
    note = project.add("gotcha", "The only gotcha")["id"]
    project.commit()
    other, third = team.clone(project, "other"), team.clone(project, "third")
    for each in (project, other):
        each.json("forget", note, "--confirm")
        each.commit(f"Forget in {each.root.name}")
    third.json("update", note, "--status", "retired")
    third.add("gotcha", "Another", "--supersedes", note)
    third.commit()
    for each in (other, third):
        project.git("pull", "-q", "--no-rebase", "--no-edit", each.root, "main")
    assert project.titles("list", "--type", "gotcha") == ["Another"]
    assert project.json("lint")["issues"] == []


def test_a_squashed_branch_that_still_has_the_note_stays_merged_and_does_not_offer_it(project):
    team.with_code(project)
    other = team.worktree(project, "feature")
    team.edit_line(other, 3, "x")
    note = other.add("gotcha", "Zebra", "--cite", "app.py")
    other.json("handoff", "Done")
    other.commit()
    team.squash(project, "feature")
    project.json("forget", note["id"], "--confirm")
    project.commit()
    assert team.states(project)["feature"] == "merged"
    assert (
        project.titles("recall", "app.py")
        == project.titles("search", "Zebra", "--all-branches")
        == []
    )
    project.git("merge", "-q", "feature", "-m", "Again")
    assert [
        "has come back" in i["message"] for i in project.json("lint", exit_code=1)["issues"]
    ] == [True]
    project.json("forget", note["id"], "--confirm")
    assert project.json("lint")["issues"] == []


def test_a_note_forgotten_in_another_clone_and_squashed_away_is_not_lost(project):
    project.git("switch", "-qc", "feature")
    note = project.add("gotcha", "Slip")["id"]
    project.json("update", note, "--status", "draft")
    project.commit()
    other = team.clone(project, "other")
    other.json("forget", note, "--confirm")
    other.commit()
    project.git("switch", "-q", "main")
    project.git("pull", "-q", "--squash", other.root, "feature")
    project.commit("Squash")
    project.git("branch", "-D", "feature")
    assert project.json("restore")["lost"] == []


def test_text_that_no_commit_has_is_not_said_to_be_in_history(project):
    project.add("page", "Billing", "--body", "Invoices go out monthly.")
    project.commit()
    assert project.json("forget", "Billing")["notes"][0]["in_history"]
    project.edit("Billing", "--append", "--body", "Refunds need two approvals.")
    assert not project.json("forget", "Billing")["notes"][0]["in_history"]
    said = project.run("forget", "Billing").stdout
    assert "nothing can bring back what is uncommitted" in said and "still has" not in said


def test_the_title_goes_from_updates_about_several_notes_and_from_links(signed):
    title = "Zebra is being bought"
    wrong = signed.add("gotcha", title, "--cite", "signer.py#sign")["id"]
    other = signed.add("gotcha", "Two", "--cite", "signer.py#verify")["id"]
    signed.json("confirm", wrong, other)
    # As 0.2.0 wrote it.
    header = f"id: aaaaaaaaaaaa\ntype: update\ntitle: 'Draft: {title} and 1 more'\nto: draft"
    signed.write(
        ".brain/records/update/2026-01-01-draft-zebra-is-being-bought-aaaaaaaaaaaa.md",
        f"---\n{header}\ncreated: '2026-01-01T00:00:00Z'\nupdates: [{wrong}, {other}]\n---\n",
    )
    signed.edit("architecture", "--body", f"See [[{title}]] first.")
    signed.commit()
    linking = signed.add("gotcha", "Three", "--body", f"Because of [[{title}]].")["id"]
    assert signed.json("forget", wrong, "--confirm")["named_in"] == []
    assert "zebra" not in all_text(signed)
    assert statuses(signed)[other] == "draft"
    assert "Because of a forgotten note." in signed.json("read", linking)["body"]
    assert signed.json("lint")["issues"] == [] and signed.json("restore")["lost"] == []


def test_the_notes_whose_own_words_repeat_the_title_are_named(project):
    wrong = project.add("gotcha", "Zebra is being bought")["id"]
    handoff = project.json("handoff", "Noted that zebra is\nbeing bought.")["path"]
    assert handoff in project.run("forget", wrong, "--confirm").stdout


def test_the_version_that_stays_is_named_once(project):
    versions = [project.add("gotcha", "First")["id"]]
    for title in ("Second", "Third"):
        project.commit()
        versions.append(project.json("edit", versions[-1], "--amend", "--title", title)["id"])
    assert project.run("forget", versions[1]).stdout.count("Its corrected version stays") == 1


def test_a_page_that_was_committed_under_another_name_is_still_in_git(project):
    project.add("page", "Acme deal", "--body", "Price 9000.")
    project.commit()
    project.json("move", "Acme deal", "wiki/deals/acme.md")
    said = project.run("forget", "Acme deal").stdout
    assert "Git has only an older text" in said and "Never committed" not in said


def test_an_updates_uncommitted_reason_is_said_to_be_lost(project):
    note = project.add("gotcha", "Gamma trap")["id"]
    project.commit()
    update = project.json("update", note, "--status", "retired", "--body", "Fixed in 4.2.")["id"]
    assert f"bring back the reason in update {update}" in project.run("forget", note).stdout
    project.commit()
    assert "Never committed" not in project.run("forget", note).stdout
