import os
import time

import pytest

from support.team import worktree


def lost(project):
    return [note["title"] for note in project.json("restore", "--dry-run")["lost"]]


def is_copied(project, words):
    files = (project.root / ".git" / "project-brain").rglob("*")
    return any(words.encode() in file.read_bytes() for file in files if file.is_file())


def test_a_note_survives_git_clean_and_comes_back_only_when_asked(project):
    note = project.add("decision", "Precious", "--body", "Café → 缓存")
    before = project.read(note["path"])
    assert lost(project) == []
    project.git("clean", "-fdxq")
    project.context()
    assert "restore" in project.run("doctor").stdout
    assert project.git("status", "--porcelain") == "" and lost(project) == ["Precious"]
    project.json("restore")
    assert project.read(note["path"]) == before and lost(project) == []
    project.git("clean", "-fdxq")
    assert lost(project) == ["Precious"]


def test_notes_survive_a_removed_worktree(project):
    side = worktree(project, "side")
    side.json("handoff", "Side work")
    side.edit("architecture", "--body", "An edit to a tracked page.")
    assert lost(project) == []
    original = project.read(".brain/wiki/architecture.md")
    project.git("worktree", "remove", "--force", side.root)
    receipt = project.json("restore")
    assert [note["branch"] for note in receipt["restored"]] == ["side", "side"]
    assert project.read(".brain/wiki/architecture.md") == original
    assert "An edit" in project.read(".brain/wiki/architecture-restored.md")
    assert project.json("brief")["handoffs"] == []
    project.git("switch", "-q", "side")
    assert project.json("brief")["handoffs"][0]["summary"] == "Side work"


def test_notes_are_restored_or_discarded_by_name(project):
    kept, _, _ = (project.add("gotcha", title) for title in ("Keep", "Drop", "Wait"))
    project.git("clean", "-fdq")
    assert project.error("restore", "Keep", "Nonesuch")["code"] == "not-lost"
    project.json("restore", kept["id"][:6])
    project.json("restore", "--discard", "drop")
    assert project.titles("list", "--type", "gotcha") == ["Keep"] and lost(project) == ["Wait"]
    assert not is_copied(project, "Drop")


@pytest.mark.parametrize("how", ["--include-untracked", "--all"])
def test_a_stashed_note_is_not_lost(project, how):
    project.add("gotcha", "Stashed")
    project.edit("architecture", "--body", "Stashed too.")
    project.git("stash", "-q", how)
    project.write("later.txt", "x")
    project.git("stash", "-q", "--include-untracked")
    assert project.json("restore")["restored"] == []
    project.git("stash", "clear")
    assert sorted(lost(project)) == ["Architecture", "Stashed"]


def test_copies_are_shelved_once_their_note_is_committed(project):
    project.git("switch", "-qc", "feature")
    project.add("gotcha", "Committed record")
    page = project.add("concept", "Committed page")["path"]
    project.write(page, project.read(page) + "\nA line by hand.\n")
    project.commit()
    assert is_copied(project, "Committed")
    project.context()
    assert not is_copied(project, "Committed")
    project.add("gotcha", "Committed elsewhere")
    project.commit()
    project.git("switch", "-q", "main")
    assert lost(project) == [] and not is_copied(project, "Committed")


def test_the_latest_edit_is_kept_and_a_moved_page_is_not_lost(project):
    project.add("concept", "Pools")
    project.edit("Pools", "--body", "Second draft.")
    project.json("move", "Pools", "wiki/connection-pools")
    assert lost(project) == []
    project.git("clean", "-fdq")
    (restored,) = project.json("restore")["restored"]
    assert restored["path"] == ".brain/wiki/connection-pools.md"
    assert "Second draft." in project.read(restored["path"])


def test_raw_material_comes_back_with_its_source(project, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF\0\xff")
    project.add("source", "Paper", "--raw", tmp_path / "paper.pdf")
    before = {path: data for path, data in project.snapshot().items() if "/cache/" not in path}
    project.git("clean", "-fdxq")
    project.json("restore")
    assert before.items() <= project.snapshot().items()


def test_a_brain_that_was_never_committed_comes_back(folder):
    folder.git("init", "-q")
    folder.json("init")
    folder.add("decision", "First")
    folder.git("clean", "-fdxq")
    assert lost(folder) == ["First"] and not (folder.root / ".brain").exists()
    folder.json("restore")
    assert folder.titles("list", "--type", "decision") == ["First"]


def test_a_write_succeeds_and_warns_when_no_copy_can_be_kept(project):
    project.write(".git/project-brain", "in the way")
    assert "No safety copy" in project.add("gotcha", "Still saved")["warnings"][0]
    assert project.titles("list", "--type", "gotcha") == ["Still saved"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_new_page_of_the_same_name_does_not_displace_a_lost_one(project, is_committed):
    project.add("concept", "Cache", "--body", "First thoughts")
    project.git("clean", "-fdxq")
    page = project.add("concept", "Cache", "--body", "Second thoughts")["path"]
    if is_committed:
        project.commit()
    (restored,) = project.json("restore")["restored"]
    assert "First" in project.read(restored["path"]) and "Second" in project.read(page)
    assert lost(project) == []


def test_two_worktrees_lost_versions_of_a_page_both_come_back(project):
    side = worktree(project, "side")
    for checkout, body in ((project, "Main's"), (side, "Side's")):
        checkout.add("concept", "Cache", "--body", body)
        checkout.git("clean", "-fdxq")
    texts = [side.read(note["path"]) for note in side.json("restore")["restored"]]
    assert sorted(text.split()[-1] for text in texts) == ["Main's", "Side's"]
    assert lost(side) == []


def test_an_old_stash_of_a_page_does_not_hide_a_later_loss(project, monkeypatch):
    page = ".brain/wiki/architecture.md"
    project.write(page, project.read(page) + "Long ago.\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        project.git("stash", "-q")
    project.edit(page, "--set", "summary=Today's work")
    project.git("reset", "-q", "--hard")
    assert lost(project) == ["Architecture"]


def test_a_page_that_was_edited_by_hand_and_then_stashed_is_not_lost(project):
    page = project.add("concept", "Cache")["path"]
    project.write(page, project.read(page) + "By hand.\n")
    project.git("stash", "-qu")
    assert lost(project) == []


def test_a_lost_edit_returns_in_place_only_over_the_text_that_it_began_from(project):
    pages = [f".brain/wiki/{name}.md" for name in ("architecture", "decisions", "index")]
    for page in pages:
        project.edit(page, "--body", "Lost words.", "--append")
    project.git("checkout", "--", ".")
    project.write(pages[1], "A colleague's text.\n")
    project.commit()
    restored = [note["path"] for note in project.json("restore")["restored"]]
    assert restored == [pages[0], ".brain/wiki/decisions-restored.md", pages[2]]
    assert all("Lost words." in project.read(path) for path in restored)
    assert project.read(pages[1]) == "A colleague's text.\n"
    assert lost(project) == []


def test_a_lost_edit_outlasts_the_next_edit_of_its_page(project):
    project.edit("architecture", "--body", "Lost words.", "--append")
    project.git("reset", "-q", "--hard")
    page = project.edit("architecture", "--body", "Second try, in full.", "--append")["path"]
    project.write(page, project.read(page) + "By hand.\n")
    project.edit("architecture", "--body", "Third.", "--append")
    (restored,) = project.json("restore")["restored"]
    assert "Lost words." in project.read(restored["path"]) and "Third." in project.read(page)


def shelved(project):
    return list((project.root / ".git" / "project-brain").rglob("*.gz"))


@pytest.mark.parametrize("kind", ["decision", "concept"])
@pytest.mark.parametrize("is_committed", [True, False])
def test_an_edit_made_after_git_add_comes_back(project, kind, is_committed):
    project.add(kind, "Timeout", "--body", "The pool waits for 30 seconds, and then it gives up.")
    project.git("add", "-A")
    project.edit("Timeout", "--body", "The pool waits for 60 seconds, and then it gives up.")
    if is_committed:
        project.git("commit", "-qm", "Only what was staged")
    project.context()
    project.git("checkout", "--", ".")
    assert lost(project) == ["Timeout"]
    (restored,) = project.json("restore")["restored"]
    assert "60 seconds" in project.read(restored["path"]) and lost(project) == []
    listed = project.json("list", "--type", kind)["results"]
    live = [note["path"] for note in listed if note["status"] != "superseded"]
    assert live == [restored["path"]]


@pytest.mark.parametrize(
    "undo",
    [
        "reset -q HEAD~1; clean -fdq",
        "reset -q --hard HEAD~1; reflog expire --expire=now --all; gc -q --prune=now",
        "checkout main -- .brain; rm -rq .brain/records; commit -q --amend --allow-empty -m Less",
        "switch -q main; branch -D feature",
    ],
)
def test_an_undone_commit_strands_nothing(project, undo):
    project.git("switch", "-qc", "feature")
    note = project.add("decision", "Precious", "--body", "Why.")
    project.edit("architecture", "--body", "Our words.", "--append")
    project.commit()
    project.context()
    assert len(shelved(project)) == 2
    for step in undo.split("; "):
        project.git(*step.split())
    project.git("checkout", "--", ".")
    assert lost(project) == ["Precious", "Architecture"]
    paths = [restored["path"] for restored in project.json("restore")["restored"]]
    assert paths[0] == note["path"] and "Our words." in project.read(paths[1])
    assert lost(project) == []


def test_work_that_was_reworded_squashed_or_deleted_on_purpose_is_not_lost(project):
    project.git("switch", "-qc", "feature")
    record = project.add("gotcha", "Removed later")["path"]
    page = project.add("concept", "Cache", "--body", "A stub.")["path"]
    project.write(page, project.read(page).replace("A stub.", "Other words, by hand."))
    for draft in ("First draft.", "Quite another text."):
        project.edit("architecture", "--body", draft)
        project.commit()
    for step in (
        "switch -q main",
        "merge -q --squash feature",
        "commit -qm All",
        "branch -D feature",
    ):
        project.git(*step.split())
    project.git("rm", "-q", record)
    project.git("mv", ".brain/wiki/architecture.md", ".brain/wiki/design.md")
    project.commit()
    assert lost(project) == []
    (stub,) = project.json("restore", "Cache")["restored"]  # Git never had that very text.
    assert "A stub." in project.read(stub["path"]) and "by hand" in project.read(page)


def test_a_note_that_git_stores_through_a_filter_is_not_lost(project):
    for way in ("clean", "smudge"):
        project.git("config", f"filter.rot.{way}", "tr a-zA-Z n-za-mN-ZA-M")
    project.git("switch", "-qc", "feature")
    project.write(".git/info/attributes", ".brain/records/** filter=rot\n")
    project.add("gotcha", "Encrypted")
    project.commit()
    project.git("switch", "-q", "main")
    assert lost(project) == []


def test_a_shelved_copy_goes_after_a_month_if_a_trunk_has_it(project):
    project.add("gotcha", "On main")
    project.commit()
    project.git("switch", "-qc", "feature")
    project.add("gotcha", "On a branch")
    project.commit()
    project.context()
    for file in shelved(project):
        os.utime(file, (0, time.time() - 31 * 86400))
    assert len(shelved(project)) == 2
    project.git("clean", "-fdxq")  # With the cache goes the note that today's clearing is done.
    project.json("brief")
    assert len(shelved(project)) == 1
    project.git("switch", "-q", "main")
    project.git("branch", "-D", "feature")
    assert lost(project) == ["On a branch"]


def test_a_lost_edit_outlasts_a_move_of_its_page(project):
    project.edit("architecture", "--body", "Lost words.", "--append")
    project.git("reset", "-q", "--hard")
    project.json("move", "architecture", "design")
    assert lost(project) == ["Architecture"]


def test_purge_names_each_note_whose_only_copy_it_takes(project):
    project.add("decision", "Undone")
    project.commit()
    project.context()
    project.add("decision", "Cleaned away")
    project.git("reset", "-q", "HEAD~1")
    project.git("clean", "-fdq")
    project.add("decision", "Still here")
    for more in ([], ["--confirm"]):
        said = project.run("uninstall", "--purge", *more).stdout
        assert "only copy of 2" in said and "Undone" in said and "Cleaned away" in said
        assert "Still here" not in said and "never touched" not in said
    assert not shelved(project) and lost(project) == []


def test_a_forgotten_note_is_not_lost_even_if_its_commit_is_undone(project):
    project.add("gotcha", "Committed")
    project.commit()
    project.add("gotcha", "Fresh")
    project.json("forget", "Committed", "Fresh", "--confirm")
    project.git("commit", "-qa", "--amend", "--allow-empty", "-m", "Less")
    assert lost(project) == [] and not shelved(project)
