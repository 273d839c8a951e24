import fcntl
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from project_brain.integrations import launcher
from project_brain.integrations.git_hooks import hook_files
from project_brain.notes.brain import Brain
from support import stand_ins
from support.project import Project
from support.team import edit_line, squash, with_code, work_on, worktree

LOG = ".brain/log/git-hooks.md"


def said_by(project, *words, **environment):
    done = subprocess.run(
        [shutil.which("git"), *words],
        cwd=project.root,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return [
        line for line in done.stderr.split("\n") if line.startswith(("Project Brain", "  .", "  `"))
    ]


def hook(project, text, name="post-commit", mode=0o755):
    file = project.write(f".git/hooks/{name}", text)
    file.chmod(mode)
    return file


def problems(project):
    return hook_files.status(Brain(str(project.root)))["problems"]


def wait_for_the_job(project):
    queue = project.root / ".git/project-brain/queue"
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        with open(f"{queue}.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not os.listdir(queue):
                return
        time.sleep(0.05)
    pytest.fail("the queue was never emptied")


def test_the_hooks_report_and_leave_the_tree_clean(project):
    work_on(with_code(project), "feature")
    project.add("decision", "Line ten is ten", "--cite", "app.py:11")
    project.add("decision", "Line three is three", "--cite", "app.py:4")
    project.add("decision", "Stale already", "--cite", "app.py:21")
    edit_line(project, 20, "main")
    project.write(".brain/wiki/broken.md", "[[Nowhere]]\n")
    project.json("hook-install")
    project.commit()
    assert project.git("rev-parse", "--short=12", "HEAD") in project.read(LOG)
    assert "Nowhere" in project.read(LOG)
    (line,) = said_by(project, "switch", "feature")
    assert "feature" in line and "1 next step" in line and "Summary for" in line
    assert project.git("status", "--porcelain") == ""
    log = (project.root / LOG).stat().st_mtime_ns
    assert said_by(project, "rebase", "main") == said_by(project, "checkout", "app.py") == []
    assert (project.root / LOG).stat().st_mtime_ns == log
    assert said_by(project, "switch", "main") == ["Project Brain: no handoff yet on main."]
    for how in ("--squash", "--no-ff"):
        project.git("reset", "-q", "--hard")
        heading, note, _ = said_by(project, "merge", "--no-edit", how, "feature")
        assert "made 1 note stale" in heading and "Line ten is ten" in note
    assert project.git("status", "--porcelain") == "" and problems(project) == []


@pytest.mark.parametrize(
    "text",
    [
        "#!/bin/sh\n# see .brain for notes\n",
        "#!/bin/sh",
        "#!/bin/sh -e\necho ran >> .git/theirs\nexec true\n",
        "#!/usr/bin/env bash\nset -eu\necho ran >> .git/theirs\nexit 0",
        "echo ran >> .git/theirs\n",
    ],
)
def test_an_existing_shell_hook_still_runs_and_is_restored(project, text):
    file = hook(project, text, mode=0o750)
    project.json("hook-install")
    installed = file.read_bytes()
    project.json("hook-install")
    assert file.read_bytes() == installed
    project.commit()
    assert (project.root / LOG).exists()
    assert (project.root / ".git/theirs").exists() == ("echo" in text)
    project.json("hook-install", "--uninstall")
    assert (file.read_text(), file.stat().st_mode & 0o777) == (text, 0o750)
    assert os.listdir(file.parent) == ["post-commit"]


def test_what_another_tool_adds_to_our_hook_survives_the_uninstall(project):
    project.json("hook-install")
    file = hook(project, project.read(".git/hooks/post-commit") + "echo theirs\n")
    project.json("hook-install", "--uninstall")
    assert file.read_text() == "#!/bin/sh\necho theirs\n"


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        (f"#!{sys.executable}\nprint('mine')\n", 0o755),
        ("#!/bin/sh\r\necho\r\n", 0o755),
        ("#!/bin/sh\necho switched off\n", 0o644),
    ],
)
def test_a_hook_that_we_cannot_join_is_declined_with_the_line_to_add(project, text, mode):
    file = hook(project, text, mode=mode)
    done = project.run("hook-install")
    assert done.returncode == 1 and "git-hook post-commit" in done.stdout
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (text.encode(), mode)
    assert problems(project) == ["Git's post-commit hook does not run ours."]


def test_half_a_block_is_left_alone(project):
    project.json("hook-install")
    broken = project.read(".git/hooks/post-commit").replace("# <<< Project Brain <<<", "mine")
    file = hook(project, broken)
    project.json("hook-install", exit_code=1)
    assert project.error("hook-install", "--uninstall", exit_code=1)["code"] == "unpaired-marker"
    assert file.read_text() == broken


@pytest.mark.parametrize("folder_name", [".husky/_", "../everyones-hooks"])
def test_a_managed_or_shared_folder_is_declined_and_the_line_works(project, folder_name):
    project.git("config", "core.hooksPath", folder_name)
    hooks = project.json("hook-install", exit_code=1)["hooks"]
    assert not (project.root / folder_name).exists() and len(problems(project)) == 3
    assert project.git("config", "core.hooksPath") == folder_name
    for each in hooks:
        project.write(f"{folder_name}/{each['name']}", f"#!/bin/sh\n{each['line']}\n").chmod(0o755)
    project.commit()
    assert (project.root / LOG).exists() and problems(project) == []


def test_a_linked_worktree_and_a_submodule_get_gits_own_folder(project, tmp_path):
    side = worktree(project, "side")
    assert side.json("hook-install")["folder"] == str(project.root / ".git/hooks")
    side.commit()
    assert "on side" in side.read(LOG) and not (project.root / LOG).exists()
    outer = Project(tmp_path / "outer")
    outer.git("init", "-q")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", project.root, "lib")
    inner = Project(outer.root / "lib")
    assert inner.json("hook-install")["folder"] == str(outer.root / ".git/modules/lib/hooks")
    inner.commit()
    assert (inner.root / LOG).exists()


def test_brains_in_one_repository_share_the_hooks(folder):
    folder.git("init", "-q")
    first, second = (Project(folder.root / name) for name in ("a b", "c"))
    for package in (first, second):
        package.json("init", ".")
        package.json("hook-install")
    first.json("hook-install", "--uninstall")
    folder.commit()
    assert [(package.root / LOG).exists() for package in (first, second)] == [False, True]


def test_git_carries_on_when_the_program_is_gone(project):
    project.json("hook-install")
    assert "plugin" not in project.read(".git/hooks/post-checkout").replace(launcher.path(), "")
    assert said_by(project, "switch", "-c", "bare", PATH="/nonexistent")
    shutil.rmtree(launcher.folder())
    assert said_by(project, "switch", "main") == []
    assert "launcher" in problems(project)[0]


def test_a_large_brain_is_linted_by_one_background_job(project):
    for number in range(160):
        project.write(f".brain/wiki/page-{number}.md", f"# Page {number}\n")
    project.json("hook-install")
    lock = project.write(".git/project-brain/queue.lock", "")
    with open(lock) as running_job:
        fcntl.flock(running_job, fcntl.LOCK_EX)
        project.commit()
        project.commit()
        assert len(os.listdir(lock.with_suffix(""))) == 1 and not (project.root / LOG).exists()
    project.commit()
    wait_for_the_job(project)
    assert project.git("rev-parse", "--short=12", "HEAD") in project.read(LOG)


def test_mirroring_from_a_worktrees_hook_touches_neither_repository(project, tmp_path):
    vault = Project(tmp_path / "vault")
    vault.git("init", "-q")
    vault.write(".obsidian/app.json", "{}")
    vault.commit()
    side = worktree(project, "side")
    assert side.error("hook-install", "--mirror", tmp_path / "typo")["code"] == "no-folder"
    side.json("hook-install", "--mirror", vault.root)
    side.add("decision", "Mirrored")
    side.commit("The only commit")
    wait_for_the_job(project)
    assert any("mirrored" in path.lower() for path in vault.snapshot()), side.read(LOG)
    assert side.git("log", "--format=%s", "main..side") == "The only commit"
    assert (
        side.git("status", "--porcelain") == "" and vault.git("rev-list", "--count", "HEAD") == "1"
    )


def test_a_background_failure_is_logged(project):
    project.json("hook-install", "--graphify")
    project.commit()
    wait_for_the_job(project)
    assert "`graphify` failed" in project.read(LOG)


def test_the_hooks_are_silent_and_removable_once_the_brain_is_gone(project):
    project.json("hook-install")
    shutil.rmtree(project.root / ".brain")
    assert said_by(project, "switch", "-c", "other") == []
    assert len(project.json("hook-install", "--uninstall")["removed"]) == 3
    assert project.snapshot() == {}


def test_a_checkout_of_a_landed_branch_does_not_offer_its_retired_handoff(project):
    work_on(with_code(project), "feature")
    squash(project, "feature")
    project.json("hook-install")
    (line,) = said_by(project, "switch", "feature")
    assert "has landed on main" in line and "next step" not in line


def test_the_graph_is_refreshed_in_the_background(project, tmp_path, monkeypatch):
    stand_ins.install(tmp_path, monkeypatch)
    project.json("hook-install", "--graphify")
    with_code(project)
    wait_for_the_job(project)
    assert "failed" not in project.read(LOG) and "nodes" in project.read("graphify-out/graph.json")
    assert project.git("status", "--porcelain") == ""


def test_a_rebase_of_a_hundred_commits_never_starts_the_program(project):
    for number in range(10_000):
        project.write(f".brain/wiki/bulk/{number}.md", "A note.\n")
    project.commit()
    project.git("switch", "-qc", "feature")
    for number in range(100):
        project.git("commit", "-q", "--allow-empty", "-m", f"Step {number}")
    project.git("switch", "-q", "main")
    with_code(project).git("switch", "-q", "feature")
    project.json("hook-install")
    calls = project.root / ".git/calls"
    Path(launcher.path()).write_text(f'#!/bin/sh\necho "$2" >> {shlex.quote(str(calls))}\n')
    project.git("rebase", "-q", "main")
    assert project.git("rev-list", "--count", "main..feature") == "100" and not calls.exists()
    project.commit()
    assert calls.read_text() == "post-commit\n"


def test_a_hook_gives_up_on_a_large_brain_that_keeps_git_waiting(project):
    for number in range(160):
        project.write(f".brain/wiki/page-{number}.md", f"# Page {number}\n")
    project.json("hook-install")
    project.git("branch", "other")
    # A switch leaves this log alone and the hook reads it, so a pipe stalls the hook alone.
    log = project.root / ".git/logs/refs/heads/other"
    log.unlink()
    os.mkfifo(log)
    assert said_by(project, "switch", "other") == [
        "Project Brain: `project-brain brief` has its memory."
    ]
    log.unlink()
    assert len(project.json("list", "--limit", "500")["results"]) == 164


def test_hooks_that_a_manager_has_moved_aside_run_once_and_are_removed(project):
    project.json("hook-install")
    hooks = project.root / ".git/hooks"
    (hooks / "post-checkout").rename(hooks / "post-checkout.legacy")
    chaining = hook(project, '#!/bin/sh\n# hook-impl\nexec "$0.legacy" "$@"\n', "post-checkout")
    assert problems(project) == []
    (hooks / "post-merge").rename(hooks / "post-merge.old")
    project.json("hook-install")
    assert len(said_by(project, "switch", "-c", "other")) == 1
    project.json("hook-install", "--uninstall")
    assert list(hooks.iterdir()) == [chaining]


def test_husky_users_are_sent_to_the_script_that_husky_keeps(project):
    project.git("config", "core.hooksPath", ".husky/_")
    assert "Have .husky/post-merge run this line" in project.run("hook-install").stdout
