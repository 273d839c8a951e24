"""Checkouts in which our shortcut through git's files does not apply."""

import os
import shutil

import pytest

from project_brain.git import repo as git
from project_brain.git import trees, unmerged_files
from project_brain.git.runner import NotDownloaded
from support import conda
from support.project import Project


@pytest.fixture
def reftable(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(conda.program("git", ">=2.45")), prepend=os.pathsep)
    folder.git("init", "-q", "--ref-format=reftable", "-b", "release")
    folder.json("init")
    folder.commit()
    return folder


def test_in_a_reftable_a_renamed_branch_keeps_its_handoff_and_its_parent(reftable):
    reftable.git("checkout", "-qb", "old")
    assert reftable.json("brief")["fork"]["branch"] == "release"
    reftable.json("handoff", "My work", "--next", "My step")
    reftable.commit()
    reftable.git("branch", "-m", "new")
    assert reftable.json("brief")["next"] == ["My step"]
    reftable.git("checkout", "-q", "release")
    reftable.git("merge", "-q", "--squash", "new")
    reftable.commit()
    reftable.git("branch", "-D", "new")
    states = {b["name"]: b["state"] for b in reftable.json("branches")["branches"]}
    assert states == {"release": "active", "new": "merged"}


def test_a_worktree_whose_repository_moved_says_so_and_rebuilds_nothing(project, tmp_path):
    project.git("worktree", "add", "-q", "trees/a", "-b", "a")
    moved = Project(project.root.rename(tmp_path / "moved") / "trees/a")
    assert "git worktree repair" in moved.error("handoff", "Work", exit_code=1)["message"]
    assert "git worktree repair" in " ".join(moved.add("gotcha", "Still written")["warnings"])
    assert "git worktree repair" in moved.context()
    assert "detached" not in moved.context()
    assert not project.root.exists()


@pytest.mark.parametrize("by_config", [False, True])
def test_a_git_folder_named_by_the_environment(project, tmp_path, monkeypatch, by_config):
    note = project.add("decision", "Committed")
    project.commit()
    if by_config:
        project.git("config", "core.worktree", project.root)
    else:
        monkeypatch.setenv("GIT_WORK_TREE", str(project.root))
    monkeypatch.setenv("GIT_DIR", str((project.root / ".git").rename(tmp_path / "kept")))
    assert project.json("handoff", "Work")["branch"] == "main"
    words = ("edit", note["id"], "--hash", project.json("read", note["id"])["hash"], "--body", "x")
    assert "committed" in project.error(*words, exit_code=1)["message"]


def test_a_brain_that_a_sparse_checkout_leaves_out_is_named_and_not_started_again(project):
    project.write("web/index.html", "hi")
    project.commit()
    shutil.rmtree(project.root / ".brain/cache", ignore_errors=True)
    project.git("sparse-checkout", "set", "web")
    for said in (
        project.error("brief", cwd="web")["message"],
        project.error("init")["message"],
        project.context(),
    ):
        assert "git sparse-checkout add .brain" in said
    assert not (project.root / ".brain").exists()


@pytest.mark.parametrize("newer_git", [False, True])
def test_nothing_is_fetched_in_a_partial_clone(project, tmp_path, monkeypatch, newer_git):
    if newer_git:
        monkeypatch.setenv("PATH", str(conda.program("git", ">=2.45")), prepend=os.pathsep)
    project.write("a.py", "def verify(token):\n    return token.ok\n")
    project.commit()
    project.add("decision", "Verify first", "--cite", "a.py#verify")
    project.commit()
    project.git("checkout", "-qb", "feat")
    project.write("b.py", "x = 1\n")
    project.json("handoff", "Elsewhere")
    project.commit()
    project.git("checkout", "-q", "main")
    project.write("a.py", "def verify(token):\n    return token.is_fresh\n")
    project.commit()
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", "--filter=blob:none", project.root.as_uri(), tmp_path / "clone")
    clone, contacted = Project(tmp_path / "clone"), tmp_path / "contacted"
    clone.git("config", "remote.origin.uploadpack", f"touch {contacted}; git-upload-pack")

    assert "Verify first" in clone.context()
    checked = clone.json("check", exit_code=1)
    assert checked["citations"][0]["state"] == "changed"
    assert "has not downloaded" in checked["warnings"][0]
    assert "has not downloaded" in clone.json("branches")["warnings"][0]
    assert clone.json("read", "Verify first", "--history")["history"]
    clone.json("branches", "feat")
    clone.run("doctor")
    repo = git.find(str(clone.root))
    assert trees.contents(repo, "HEAD", ["a.py", "absent.py"]).keys() == {"a.py"}
    with pytest.raises(NotDownloaded):
        trees.contents(repo, "HEAD~", ["a.py"])
    assert not contacted.exists()
    clone.git("show", "HEAD~:a.py")
    assert contacted.exists()


def test_one_walk_finds_what_each_branch_added(project):
    def branch(name, start, **changes):
        project.git("checkout", "-qb", name, start)
        for file, text in changes.items():
            path = project.write(f".brain/{file}.md", text or "")
            if text is None:
                path.unlink()
        project.commit()
        return project.git("rev-parse", "HEAD")

    lower = branch("lower", "main", shared="1", dropped="2")
    upper = branch("upper", "lower", dropped=None, own="3")
    side = branch("side", "main", other="4")
    project.git("merge", "-q", "--no-commit", "upper")
    project.write(".brain/in_merge.md", "5")
    project.commit()
    merged = project.git("rev-parse", "HEAD")
    repo, head = git.find(str(project.root)), project.git("rev-parse", "main")
    found = unmerged_files.added(repo, head, [upper, side, merged, lower], ".brain/")
    assert {path[7:-3]: tip for path, (tip, _) in found.items()} == {
        "shared": upper,
        "own": upper,
        "dropped": lower,
        "other": side,
        "in_merge": merged,
    }


def states(project, **options):
    return {c["cite"]: c["state"] for c in project.json("check", **options)["citations"]}


def test_code_outside_a_sparse_checkout_is_checked_in_git(project):
    for name in ("pay", "refund", "void"):
        project.write(f"api/{name}.py", f"def {name}():\n    return '{name}'\n")
    project.write("web/index.html", "hi")
    cited = ("api/pay.py#pay", "api/refund.py#refund", "api/void.py#void", "api/")
    project.add("gotcha", "Not idempotent", *(f"--cite={each}" for each in cited))
    project.write("api/refund.py", "def refund():\n    return None\n")
    (project.root / "api/void.py").unlink()
    project.commit()
    project.git("sparse-checkout", "set", "web", ".brain")
    assert states(project, exit_code=1) == dict(zip(cited, ("fresh", "changed", "gone")))


def test_code_in_a_submodule_that_is_not_checked_out_has_not_gone(project, tmp_path):
    library = Project(tmp_path / "library")
    library.git("init", "-q")
    library.write("src/pay.py", "def pay():\n    return 1\n")
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    project.add("gotcha", "Not idempotent", "--cite", "lib/src/pay.py#pay", "--cite", "lib/src/")
    project.commit()
    project.git("submodule", "deinit", "-q", "lib")
    assert states(project) == {"lib/src/pay.py#pay": "unchecked"}
