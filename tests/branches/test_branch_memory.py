from concurrent.futures import ThreadPoolExecutor

import pytest

from support.project import Project
from support.team import clone, edit_line, squash, states, with_code, work_on, worktree


def own(project, **options):
    return [handoff["summary"] for handoff in project.json("brief", **options)["handoffs"]]


def wrap(project, summary):
    project.json("handoff", summary, "--next", f"After {summary}")
    project.commit(summary)


def test_the_brief_follows_a_switch_and_similar_names_stay_apart(project):
    names = ["feat/a-b", "feat-a/b", 'a<b|c"d', "x]]#y", "café", "1e3"]
    for name in names:
        project.git("switch", "-qc", name, "main")
        wrap(project, f"Work {names.index(name)}")
    project.git("pack-refs", "--all")
    for at, name in enumerate(names):
        project.git("switch", "-q", name)
        assert own(project) == [f"Work {at}"]
    assert set(states(project)) == {"main", *names}


def test_a_new_branch_offers_its_parents_context_as_such(project):
    wrap(project, "main work")
    project.git("switch", "-qc", "parent")
    assert project.json("brief")["parent_handoffs"][0]["summary"] == "main work"
    wrap(project, "parent work")
    project.git("switch", "-qc", "child")
    project.commit()
    fork = {"branch": "parent", "commit": project.git("rev-parse", "parent")[:12]}
    for checkout in (project, clone(project, "other")):
        brief = checkout.json("brief")
        assert (brief["fork"], brief["handoffs"], brief["next"], brief["landed"]) == (
            fork,
            [],
            [],
            [],
        )
        assert "It forked from parent at" in brief["text"]
        assert "parent branch parent, not this branch's work" in brief["text"]
        assert "After parent work" in brief["text"] and "main work" not in brief["text"]
    wrap(project, "child work")
    assert "parent work" not in project.context()


def test_an_uncommitted_handoff_is_never_another_branchs(project):
    project.git("branch", "other")
    project.git("switch", "-qc", "feature")
    project.json("handoff", "Secret plan", "--next", "Secret step")
    for branch in ("main", "other"):
        project.git("switch", "-q", branch)
        text = project.context()
        assert "Secret" not in text and "uncommitted handoffs left here from feature" in text
    project.git("switch", "-q", "feature")
    assert own(project) == ["Secret plan"]


@pytest.mark.parametrize("how", ["--squash", "--no-ff", "--ff-only"])
def test_a_reused_name_starts_afresh(project, how):
    work_on(with_code(project), "fix", "Old step")
    project.git("merge", "-q", "--no-edit", how, "fix")
    project.commit()
    project.git("branch", "-D", "fix")
    project.git("switch", "-qc", "fix")
    for checkout in (project, clone(project, "other")):
        assert "Old step" not in checkout.context()
    note = project.json("branches", "fix")
    assert (note["state"], note["purpose"], note["next"]) == ("active", None, [])
    edit_line(project, 20, "new")
    wrap(project, "new work")
    assert own(project) == ["new work"]
    project.git("switch", "-q", "main")
    squash(project, "fix")
    project.git("branch", "-D", "fix")
    note = project.json("branches", "fix")
    assert (note["purpose"], note["next"]) == (None, ["After new work"])


def test_a_reused_name_does_not_adopt_a_handoff_left_uncommitted(project):
    project.git("switch", "-qc", "fix")
    project.commit()
    project.json("add", "handoff", "Abandoned", "--set", "created=2020-01-01")
    assert own(project) == ["Abandoned"]
    project.git("switch", "-q", "main")
    project.git("branch", "-D", "fix")
    project.git("switch", "-qc", "fix")
    assert own(project) == []


def test_a_renamed_branch_keeps_its_memory(project):
    project.git("switch", "-qc", "old")
    wrap(project, "before")
    project.git("branch", "-m", "middle")
    project.git("branch", "-m", "new")
    assert own(project) == ["before"]
    assert states(project) == {"main": "active", "new": "active"}
    assert project.json("branches", "old")["name"] == "new"
    wrap(project, "after")
    other = clone(project, "other")
    assert own(other) == ["after"] and "before" not in other.context()
    assert set(states(other)) == {"new"}
    project.git("switch", "-q", "main")
    squash(project, "new")
    assert [landed["summary"] for landed in project.json("brief")["landed"]] == ["after"]


def test_a_copied_branch_is_a_fork(project):
    project.git("switch", "-qc", "original")
    wrap(project, "work")
    project.git("branch", "-c", "copy")
    project.git("switch", "-q", "copy")
    brief = project.json("brief")
    assert (brief["fork"]["branch"], brief["handoffs"], brief["landed"]) == ("original", [], [])


def test_a_detached_head_borrows_context_and_keeps_its_own(project):
    wrap(project, "main work")
    project.git("switch", "-q", "--detach")
    brief = project.json("brief")
    assert (brief["branch"], brief["handoffs"]) == (None, [])
    assert "detached" in brief["text"] and brief["parent_handoffs"][0]["branch"] == "main"
    project.json("handoff", "detached work")
    assert own(project) == ["detached work"]
    project.git("switch", "-q", "main")
    assert own(project) == ["main work"]
    project.git("switch", "-q", "--detach")
    project.git("switch", "-qc", "rescued")
    assert own(project) == ["detached work"]
    project.commit()
    assert own(project) == ["detached work"]


def test_a_rebase_in_progress_keeps_the_branchs_handoff(project):
    work_on(with_code(project), "feature")
    edit_line(project, 10, "main")
    project.commit()
    project.git("rebase", "main", "feature", check=False)
    brief = project.json("brief")
    assert (brief["branch"], brief["next"]) == ("feature", ["Finish the feature"])
    assert "rebase is in progress" in brief["text"]
    project.git("checkout", "--theirs", "app.py")
    project.git("add", "app.py")
    project.git("-c", "core.editor=true", "rebase", "--continue")
    assert project.json("brief")["next"] == ["Finish the feature"]


def test_an_unborn_branch_has_a_memory(folder):
    folder.git("init", "-q", "-b", "production")
    folder.json("init")
    folder.json("handoff", "day one")
    assert own(folder) == ["day one"] and states(folder) == {"production": "active"}
    folder.commit()
    assert own(folder) == ["day one"]
    folder.git("branch", "develop")
    assert own(folder) == ["day one"]
    folder.git("switch", "-qc", "feature")
    brief = folder.json("brief")
    assert (brief["fork"]["branch"], brief["landed"]) == ("production", [])


def test_a_submodule_has_its_own_branches(project, tmp_path):
    outer = Project(tmp_path / "outer")
    outer.git("init", "-q")
    outer.json("init")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", project.root, "lib")
    wrap(outer, "outer work")
    inner = Project(outer.root / "lib")
    inner.git("switch", "-qc", "inner")
    wrap(inner, "inner work")
    assert (own(outer), own(inner)) == (["outer work"], ["inner work"])
    assert set(states(inner)) == {"main", "inner"} and set(states(outer)) == {"main"}


def test_brains_in_a_monorepo_stay_apart(folder):
    folder.git("init", "-q")
    first, second = (Project(folder.root / name / "api") for name in "ab")
    for package in (first, second):
        package.json("init", ".")
    with_code(first)
    work_on(first, "feature")
    squash(first, "feature")
    assert states(first)["feature"] == "merged"
    assert first.json("brief")["landed"][0]["next"] == ["Finish the feature"]
    assert second.json("brief")["landed"] == []
    sibling = Project(worktree(folder, "side").root / "a/api")
    sibling.add("gotcha", "Only in a", "--cite", "app.py")
    assert first.titles("recall", "app.py") == ["Only in a"]
    assert second.titles("recall", "app.py") == []
    folder.git("worktree", "remove", "--force", sibling.root.parents[1])
    assert second.json("restore")["restored"] == []
    assert [note["title"] for note in first.json("restore")["restored"]] == ["Only in a"]


def test_two_briefs_built_at_once_each_give_their_own_handoff(project):
    checkouts = {name: worktree(project, name) for name in ("left", "right")}
    for name, checkout in checkouts.items():
        checkout.json("handoff", f"Work on the {name}")
    with ThreadPoolExecutor(2) as pool:
        for _ in range(3):
            left, right = pool.map(Project.context, checkouts.values())
            assert "on the left" in left and "on the right" not in left
            assert "on the right" in right and "on the left" not in right


def test_briefs_never_take_the_index_lock_from_a_commit(project):
    with_code(project).git("switch", "-qc", "feature")
    wrap(project, "work")
    with ThreadPoolExecutor(2) as pool:
        briefs = [pool.submit(own, project) for _ in range(8)]
        commits = 0
        while not all(brief.done() for brief in briefs):
            edit_line(project, 1, -(commits := commits + 1))
            project.git("commit", "-qam", "Edit")
    assert commits > 1 and [brief.result() for brief in briefs] == [["work"]] * 8


@pytest.mark.parametrize(
    "resave", [lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.encode("utf-16")]
)
def test_a_handoff_typed_by_hand_belongs_to_the_branch_that_has_it(project, resave):
    project.git("switch", "-qc", "feature")
    text = "---\ntype: handoff\n---\nTyped.\n\n## Next steps\n\n- Go on\n"
    project.write(".brain/records/handoff/mine.md", resave(text))
    assert project.json("brief")["next"] == ["Go on"]
    project.commit()
    assert project.json("brief")["next"] == ["Go on"]


def test_a_handoff_closes_work_and_never_a_decision(project):
    decision = project.add("decision", "It stands")["id"]
    assert "`update`" in project.error("handoff", "Done", "--closes", decision)["message"]
    assert project.json("read", decision)["status"] == "accepted" and own(project) == []


def test_a_cherry_pick_that_skips_a_handoff_leaves_the_others_in_order(project):
    project.git("switch", "-qc", "feature")
    for summary in ("first", "second", "third", "fourth"):
        wrap(project, summary)
    fourth = project.git("rev-parse", "HEAD")
    project.git("reset", "-q", "--hard", "HEAD~3")
    project.git("cherry-pick", fourth)
    assert own(project) == ["fourth"]


def test_a_fresh_clone_follows_a_renamed_default_branch(project):
    project.git("branch", "-m", "master")
    wrap(project, "before")
    project.git("branch", "-m", "main")
    other = clone(project, "other")
    assert own(other) == ["before"] and other.json("brief")["landed"] == []
    assert states(other) == {"main": "active"}
    other.git("switch", "-qc", "feature")
    assert [handoff["summary"] for handoff in other.json("brief")["parent_handoffs"]] == ["before"]
    other.git("switch", "-q", "main")
    wrap(other, "later")
    assert own(other) == ["later"]


@pytest.mark.parametrize(
    "options",
    [
        ("--single-branch", "--branch=feature"),
        ("--depth=1",),
        ("--depth=1", "--no-single-branch"),
    ],
)
def test_a_clone_of_just_a_feature_branch_keeps_the_trunks_handoff_apart(project, options):
    with_code(project).json("handoff", "On main", "--next", "Main's step")
    project.commit()
    work_on(project, "landed", "Old step")
    squash(project, "landed")
    project.git("switch", "-qc", "feature")
    project.commit()
    if "--branch=feature" in options:
        project.git("switch", "-q", "main")
    other = clone(project, "other", *options)
    brief = other.json("brief")
    assert brief["handoffs"] == brief["landed"] == []
    assert [handoff["summary"] for handoff in brief["parent_handoffs"]] == ["On main"]
    other.json("handoff", "On feature")
    assert own(other) == ["On feature"]
