import shutil
from contextlib import closing
from unittest.mock import patch

import pytest

from project_brain.branches import branch_list
from project_brain.branches.branch_list import BranchSurvey
from project_brain.index.catalog import Catalog
from project_brain.notes import brain
from support import team
from support.project import Project
from support.team import clone, edit_line, squash, states, with_code, work_on


@pytest.fixture(scope="module")
def forked(template, tmp_path_factory):
    project = Project(shutil.copytree(template, tmp_path_factory.mktemp("forked") / "project"))
    work_on(with_code(project), "feature")
    project.write("other.py", "x = 1\n")
    project.commit("Unrelated")
    return project.root


@pytest.fixture
def repo(forked, tmp_path):
    """On main, which has moved on since `feature` forked."""
    project = Project(shutil.copytree(forked, tmp_path / "project"))
    project.git("update-index", "--refresh")
    return project


def judged_together_and_alone(repo):
    """The state of `feature`, which must be the same in a long list as by itself."""
    with (
        closing(Catalog(brain.require(str(repo.root)))) as catalog,
        BranchSurvey(catalog) as survey,
    ):
        if "feature" not in survey.names():
            return None
        with patch.object(branch_list, "_JUDGED_SINGLY", 0):
            together = next(
                survey.summary(line) for line in survey.lines() if line.name == "feature"
            )
        assert {**together, "evidence": ""} == {
            **survey.summary(survey.line("feature")),
            "evidence": "",
        }
        return together["state"]


def not_merged(repo):
    pass


def true_merge(repo):
    repo.git("merge", "-q", "--no-ff", "--no-edit", "feature")


def rebase_merge(repo):
    repo.git("cherry-pick", "main..feature")


def plain_squash(repo):
    squash(repo, "feature")


def squash_then_same_line_edited(repo):
    squash(repo, "feature")
    edit_line(repo, 10, "later")
    repo.commit()


def nearby_edit_then_squash(repo):
    edit_line(repo, 12, "nearby")
    repo.commit()
    squash(repo, "feature")


def squash_with_a_conflict_resolved(repo):
    edit_line(repo, 10, "main")
    repo.commit()
    before = repo.read("app.py")
    repo.git("merge", "--squash", "feature", check=False)
    repo.write("app.py", before.replace("'main'", "'both'"))
    repo.commit()


def squash_then_revert(repo):
    squash(repo, "feature")
    repo.git("revert", "--no-edit", "HEAD")


def squash_then_code_reverted(repo):
    squash(repo, "feature")
    repo.git("revert", "--no-commit", "HEAD")
    repo.git("checkout", "HEAD", "--", ".brain")
    repo.commit()


def squash_then_more_work(repo):
    squash(repo, "feature")
    repo.git("switch", "-q", "feature")
    edit_line(repo, 20, "more")
    repo.commit()
    repo.git("switch", "-q", "main")


def only_the_record_picked(repo):
    repo.git("cherry-pick", "feature")


def record_and_half_the_code_picked(repo):
    repo.git("cherry-pick", "feature~1", "feature")


@pytest.mark.parametrize(
    ("history", "state", "once_deleted"),
    [
        (not_merged, "active", None),
        (true_merge, "merged", "merged"),
        (rebase_merge, "merged", "merged"),
        (plain_squash, "merged", "merged"),
        (squash_then_same_line_edited, "merged", "merged"),
        (nearby_edit_then_squash, "merged", "merged"),
        (squash_with_a_conflict_resolved, "probably-merged", "probably-merged"),
        (squash_then_revert, "active", None),
        (squash_then_code_reverted, "active", "probably-merged"),
        (squash_then_more_work, "active", "probably-merged"),
        (only_the_record_picked, "active", "probably-merged"),
        (record_and_half_the_code_picked, "probably-merged", "probably-merged"),
    ],
)
def test_landing_is_judged_by_content(repo, history, state, once_deleted):
    history(repo)
    assert judged_together_and_alone(repo) == state
    assert states(repo) == {"main": "active", "feature": state}
    repo.git("branch", "-D", "feature")
    assert states(repo).get("feature") == once_deleted
    (repo.root / ".git/logs/HEAD").unlink()
    shutil.rmtree(repo.root / ".brain/cache")
    assert bool(judged_together_and_alone(repo)) == bool(once_deleted)


def test_many_landed_branches_take_a_few_calls_to_git(project, tmp_path):
    team.old_branches(project, 60)
    for number in range(0, 60, 3):
        project.git("update-ref", "-d", f"refs/remotes/origin/old-{number}")
    trace = tmp_path / "trace"
    found = states(project, env={"GIT_TRACE": str(trace)})
    assert [found[f"old-{n}"] for n in range(60)] == ["probably-merged", "merged", "merged"] * 20
    assert 0 < trace.read_text().count("built-in: git") < 20


def test_a_new_branch_with_no_commits_has_not_landed(repo):
    repo.git("branch", "empty")
    repo.commit("Main moves on")
    assert states(repo)["empty"] == "active"
    other = clone(repo, "other")
    other.git("branch", "empty", "origin/empty")
    assert states(other)["empty"] == "active"


@pytest.mark.parametrize("land", [true_merge, plain_squash, squash_then_same_line_edited])
def test_a_branch_with_no_notes_lands_too(project, land):
    with_code(project).git("switch", "-qc", "feature")
    edit_line(project, 10, "feature")
    project.commit()
    project.git("switch", "-q", "main")
    assert states(project)["feature"] == "active"
    land(project)
    assert states(project)["feature"] == "merged"


def test_a_fast_forward_is_a_landing_in_every_clone(project):
    work_on(with_code(project), "feature")
    project.git("merge", "-q", "--ff-only", "feature")
    assert states(project)["feature"] == states(clone(project, "other"))["feature"] == "merged"


def test_a_shallow_clone_says_probably_and_hides_nothing(repo):
    plain_squash(repo)
    shallow = clone(repo, "shallow", "--depth=1")
    assert states(shallow)["feature"] == "probably-merged"
    text = shallow.context()
    assert "feature probably landed" in text and "Finish the feature" in text


def test_a_landing_on_the_remote_counts_before_it_is_pulled(repo):
    other = clone(repo, "other")
    other.git("switch", "-q", "feature")
    assert other.json("brief")["next"] == ["Finish the feature"]
    plain_squash(repo)
    other.git("fetch", "-q")
    brief = other.json("brief")
    assert brief["next"] == [] and "This branch has landed on main" in brief["text"]


def test_what_a_branch_left_surfaces_once_and_its_decisions_stay(repo):
    repo.git("switch", "-q", "feature")
    bug = repo.add("bug", "Leaks a handle")
    repo.add("decision", "Use one pool")
    repo.commit()
    repo.git("switch", "-q", "main")
    plain_squash(repo)
    repo.git("branch", "-D", "feature")
    first = repo.context(session_id="first")
    assert first.count("Finish the feature") == first.count("Leaks a handle") == 1
    assert f"Still open from it: [{bug['id']}]" in first and "Use one pool" in first
    assert "No handoff yet" in first and "Summary for" not in first
    assert repo.context(session_id="first", source="compact") == first
    later = repo.context(session_id="second")
    assert "Finish the feature" not in later and "landed earlier with steps left" in later
    assert "Finish the feature (feature)" in repo.json("handoff", "Carried on")["warnings"][0]
    assert repo.json("brief")["landed"] == []
    repo.commit()
    assert "feature" not in clone(repo, "other").context()


def test_a_handoff_on_main_does_not_retire_a_branch_that_has_yet_to_land(repo):
    only_the_record_picked(repo)
    assert "is not merged" in repo.context()
    repo.json("handoff", "On main")
    repo.commit()
    plain_squash(repo)
    assert repo.json("brief")["landed"][0]["next"] == ["Finish the feature"]


def test_merged_records_a_summary_and_settles_a_probable_landing(repo):
    squash_with_a_conflict_resolved(repo)
    receipt = repo.json("merged", "feature", "It brought the feature.")
    assert (receipt["into"], receipt["next"]) == ("main", ["Finish the feature"])
    note = repo.json("branches", "feature")
    assert (note["state"], note["merge"]["summary"]) == ("merged", "It brought the feature.")
    assert repo.json("brief")["landed"] == []
    repo.git("switch", "-q", "feature")
    edit_line(repo, 20, "more")
    repo.git("commit", "-qam", "More")
    assert states(repo)["feature"] != "merged"


def test_merged_refuses_what_has_not_landed(repo):
    assert repo.error("merged", "feature", exit_code=1)["code"] == "not-landed"
    assert "Did you mean: feature" in repo.error("merged", "featur")["message"]
    assert repo.error("merged", "main")["code"] == "same-branch"
    assert repo.json("list", "--type", "merge")["results"] == []
    repo.json("merged", "feature", "--force")
    assert "Do it" in repo.json("branches", "feature")["merge"]["summary"]


def test_a_branch_lands_on_the_branch_that_it_is_stacked_on(repo):
    repo.git("switch", "-q", "feature")
    repo.git("switch", "-qc", "child")
    edit_line(repo, 20, "child")
    repo.json("handoff", "Child work", "--next", "Child step")
    repo.commit()
    repo.git("switch", "-q", "feature")
    squash(repo, "child")
    brief = repo.json("brief")
    assert brief["next"] == ["Finish the feature"]
    assert [(b["branch"], b["next"]) for b in brief["landed"]] == [("child", ["Child step"])]
    assert repo.json("branches", "child")["into"] == "feature"


def test_the_branch_note_is_read_without_a_checkout(repo):
    old = repo.add("decision", "Line ten is ten", "--cite", "app.py")
    task = repo.add("task", "Do the work")
    repo.commit()
    repo.git("rebase", "-q", "main", "feature")
    repo.add("progress", "Halfway", "--body", "The parser is done.")
    new = repo.add("decision", "Keep an extra module")
    words = ("Nearly", "--blocked", "Keys", "--next", "Ship", "--closes", task["id"])
    repo.json("handoff", *words, env={"PROJECT_BRAIN_AGENT": "codex"})
    repo.commit("Wrap")
    repo.git("switch", "-q", "main")
    note = repo.json("branches", "feature")
    assert (note["purpose"], note["last_agent"], note["state"]) == ("Do it", "codex", "active")
    assert (note["next"], note["blocked"]) == (["Ship"], ["Keys"])
    assert [c["subject"] for c in note["commits"]] == [
        "Wrap",
        "Hand off",
        "Second half",
        "First half",
    ]
    assert {n["id"]: n["how"] for n in note["notes"]} == {
        new["id"]: "added",
        task["id"]: "closed",
        old["id"]: "cites changed files",
    }
    text = repo.run("branches", "feature").stdout
    assert "The parser is done." in text and "## Merge summary\nNot merged." in text
    assert repo.git("status", "--porcelain") == ""
    true_merge(repo)
    assert repo.json("branches", "feature")["commits"] == note["commits"]


def test_branches_needs_git(folder):
    folder.json("init")
    assert folder.error("branches")["code"] == "no-git"


def test_a_picked_handoff_that_is_merged_back_hides_nothing(repo):
    only_the_record_picked(repo)
    repo.git("switch", "-q", "feature")
    repo.git("merge", "-q", "--no-edit", "main")
    assert repo.json("brief")["next"] == ["Finish the feature"]
    repo.git("switch", "-q", "main")
    assert [landed["state"] for landed in repo.json("brief")["landed"]] == ["probably-merged"]


def test_a_stale_local_branch_does_not_deny_the_landing(repo):
    plain_squash(repo)
    repo.git("branch", "-f", "feature", "feature~3")
    assert [landed["state"] for landed in repo.json("brief")["landed"]] == ["merged"]


def test_a_deleted_branch_that_left_no_notes_can_be_recorded(repo):
    repo.git("switch", "-qc", "quiet")
    edit_line(repo, 25, "quiet")
    repo.commit()
    repo.git("switch", "-q", "main")
    squash(repo, "quiet")
    repo.git("branch", "-D", "quiet")
    repo.json("merged", "quiet", "A small fix.")
    assert states(repo)["quiet"] == "merged"


def test_a_branch_that_was_renamed_lands_under_its_last_name(repo):
    repo.git("switch", "-q", "feature")
    repo.git("branch", "-m", "better")
    repo.git("switch", "-q", "main")
    squash(repo, "better")
    repo.git("branch", "-D", "better")
    assert states(repo) == {"main": "active", "better": "merged"}
    assert repo.json("merged", "better")["next"] == ["Finish the feature"]
    assert repo.json("brief")["landed"] == []


@pytest.mark.parametrize("has_new_work", [False, True])
def test_merged_means_the_earlier_branch_once_its_name_is_taken_again(repo, has_new_work):
    squash(repo, "feature")
    repo.git("branch", "-D", "feature")
    repo.git("switch", "-qc", "feature")
    if has_new_work:
        repo.json("handoff", "New work", "--next", "New step")
        repo.commit()
    repo.git("switch", "-q", "main")
    assert repo.json("merged", "feature")["next"] == ["Finish the feature"]
    assert repo.json("brief")["landed"] == [] and states(repo)["feature"] == "active"


def test_a_squashed_branch_stays_landed_when_it_merges_the_trunk(repo):
    repo.git("branch", "idle", "main~1")
    plain_squash(repo)
    for branch in ("idle", "feature"):
        repo.git("switch", "-q", branch)
        repo.git("merge", "-q", "--no-ff", "--no-edit", "main")
    assert states(repo) == {"main": "active", "idle": "active", "feature": "merged"}
    assert repo.json("brief")["next"] == []


@pytest.mark.parametrize(
    ("history", "state"),
    [(true_merge, "merged"), (plain_squash, "merged"), (not_merged, "unknown")],
)
def test_a_deleted_branch_lands_although_its_handoff_was_never_committed(repo, history, state):
    repo.git("switch", "-q", "feature")
    late = repo.json("handoff", "After the last commit", "--next", "Tidy up")
    repo.git("stash", "-qu")
    repo.git("switch", "-q", "main")
    history(repo)
    repo.git("stash", "pop", "-q")
    repo.git("branch", "-D", "feature")
    assert states(repo)["feature"] == state
    assert f"left here from feature [{late['id']}]" in repo.context()


def test_landings_that_do_not_fit_one_brief_come_in_the_next(project):
    for number in range(6):
        project.git("switch", "-qc", f"branch-{number}")
        project.json("handoff", "Done", *([f"--next=Step {number}"] if number < 5 else []))
        project.commit()
        project.git("switch", "-q", "main")
        squash(project, f"branch-{number}")
    briefs = [project.context(session_id=session) for session in "abc"]
    assert [text.count("- Step") for text in briefs] == [3, 2, 0]
    assert all(f"Step {number}" in "".join(briefs) for number in range(5))


def test_a_landing_counts_on_a_remote_that_is_not_called_origin(repo):
    other = clone(repo, "other", "--origin=hub")
    other.git("switch", "-q", "feature")
    plain_squash(repo)
    other.git("fetch", "-q")
    assert states(other)["feature"] == "merged"


def test_a_branch_in_another_package_of_a_monorepo_lands_too(folder):
    folder.git("init", "-q")
    package = Project(folder.root / "package")
    package.json("init", ".")
    folder.commit()
    folder.git("switch", "-qc", "feature")
    folder.write("other/code.py", "x = 1\n")
    folder.commit()
    folder.git("switch", "-q", "main")
    assert states(package)["feature"] == "active"
    squash(folder, "feature")
    assert states(package)["feature"] == "merged"
