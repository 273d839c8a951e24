"""Reset's files. Its MemPalace half is in tests/integrations/mempalace/."""

import os
import random
import shlex
import shutil
import stat
import subprocess

import pytest

from project_brain import commands
from project_brain.base.errors import BrainError
from support.project import Project
from support.transcripts import Transcript

LOCAL = ("reset", "--local-only", "--confirm")
NAMES = (
    ".brain", "graphify-out", ".git", ".brain2", "graphify-out.bak", "src", "wiki", "cache", "a b",
    "-rf", "*", "new\nline", "caf\u00e9", "cafe\u0301", "\udcff", "...", "a\\b", "CLAUDE.md", "x" * 200,
)  # fmt: skip


def survey(top):
    """Every entry under `top`, .git included, with all that a reset could alter."""
    found, pending = {}, [str(top)]
    while pending:
        path = pending.pop()
        status = os.lstat(path)
        if stat.S_ISDIR(status.st_mode):
            found[path] = status.st_mode
            pending += [os.path.join(path, name) for name in os.listdir(path)]
        elif stat.S_ISLNK(status.st_mode):
            found[path] = os.readlink(path)
        elif stat.S_ISREG(status.st_mode):
            with open(path, "rb") as file:
                found[path] = (status.st_mode, status.st_mtime_ns, file.read())
        else:
            found[path] = status.st_mode
    return found


def grow(chance, world, template):
    """A project inside another, with links, repositories and odd names strewn over both."""
    outer = shutil.copytree(template, world / "outer")
    root = outer / chance.choice(("inner", "a b", "graphify-out"))
    shutil.copytree(template, root, ignore=shutil.ignore_patterns(*chance.choice(([], [".git"]))))
    folders, files = [outer, outer / ".brain", root, root / ".brain", root / ".brain/wiki"], []
    if chance.random() < 0.2:
        folders[3:] = [shutil.move(root / ".brain", world / "elsewhere")]
        (root / ".brain").symlink_to(folders[3])
    if chance.random() < 0.6:
        (root / "graphify-out").mkdir()
        folders.append(root / "graphify-out")
    for _ in range(40):
        path = chance.choice(folders) / chance.choice(NAMES)
        if os.path.lexists(path) or path == root / ".git":
            continue
        kind = chance.choice(("file", "file", "folder", "link", "link", "hard", "repo", "pipe"))
        if kind == "folder":
            path.mkdir()
            folders.append(path)
        elif kind == "repo":
            shutil.copytree(
                template, path, ignore=shutil.ignore_patterns("objects", "logs", "wiki")
            )
            folders.append(path)
        elif kind == "link":
            target = chance.choice([*folders, *files, world / "nowhere", path])
            path.symlink_to(chance.choice((target, os.path.relpath(target, path.parent))))
        elif kind == "hard" and files:
            os.link(chance.choice(files), path)
        elif kind == "pipe":
            os.mkfifo(path)
        else:
            path.write_bytes(chance.randbytes(chance.randrange(50)))
            path.chmod(chance.choice((0o644, 0o444, 0o755)))
            files.append(path)
    return root


@pytest.mark.parametrize("seed", range(60))
def test_only_the_two_folders_change_and_a_dry_run_changes_nothing(seed, tmp_path, template, home):
    root = grow(random.Random(seed), tmp_path, template)
    before, at_home = survey(tmp_path), survey(home)

    def reset(**flags):
        return commands.load("reset").call({"local_only": True, **flags}, str(root)).data

    previews = [reset(), reset(dry_run=True, confirm=True), reset(local_only=False)]
    assert (survey(tmp_path), survey(home)) == (before, at_home)
    done = reset(confirm=True)
    assert all(p["dry_run"] and p["sizes"] == done["sizes"] for p in previews)
    folders = {path for path, entry in before.items() if type(entry) is int and stat.S_ISDIR(entry)}
    # A plain file of that name is not Graphify's folder.
    tops = [str(root / name) for name in (".brain", "graphify-out")]
    tops = [top for top in tops if top in folders or type(before.get(top)) is str]
    inside = {p for p in before if any(p == top or p.startswith(top + "/") for top in tops)}
    assert survey(tmp_path) == {path: before[path] for path in before.keys() - inside}
    assert sum(size["files"] for size in done["sizes"].values()) == len(inside - folders)


@pytest.mark.parametrize("inner_is_a_repository", [True, False])
def test_a_parent_projects_brain_is_never_reached(project, inner_is_a_repository):
    inner = Project(project.root / "inner")
    inner.write("src/code.py", "x = 1\n")
    inner.write("graphify-out/graph.json", "{}")
    if inner_is_a_repository:
        inner.git("init", "-q")
    before = project.snapshot()
    assert inner.error(*LOCAL)["code"] == "no-brain"
    (inner.root / ".brain").symlink_to("src")
    assert inner.error(*LOCAL)["code"] == "no-brain"
    assert project.snapshot() == before


def test_a_linked_brain_loses_only_its_link_and_the_output_says_so(folder):
    folder.write("src/CLAUDE.md", "Rules.")
    (folder.root / ".brain").symlink_to("src")
    text = folder.run(*LOCAL).stdout
    assert ".brain: the link only" in text and str(folder.root / "src") in text
    assert os.listdir(folder.root) == ["src"] and folder.read("src/CLAUDE.md") == "Rules."


def test_another_tools_folder_of_the_same_name_is_not_a_brain(folder):
    folder.write(".brain/model.bin", "weights")
    assert folder.error(*LOCAL)["code"] == "no-brain"


def test_with_no_arguments_it_previews_what_git_cannot_bring_back(project):
    new = project.add("decision", "Not committed")["path"]
    project.write(".brain/wiki/index.md", "Edited.")
    project.write(".brain/state/wiki.git/HEAD", "ref: refs/heads/main\n")
    project.write("graphify-out/graph.json", "{}")
    project.context()
    before = project.snapshot()
    preview = project.json("reset")
    assert preview["dry_run"] and preview["paths"] == [".brain", "graphify-out"]
    assert preview["sizes"]["graphify-out"] == {"files": 1, "bytes": 2, "link": False}
    assert preview["unrecoverable"] == [
        new, ".brain/state/wiki.git/HEAD", ".brain/wiki/index.md", "graphify-out/graph.json",
    ]  # fmt: skip
    assert preview["drawers"] is None and "--local-only" in preview["warnings"][0]
    text = project.run("reset").stdout
    assert new in text and "git history in .brain/state/wiki.git" in text
    assert "use --local-only --confirm" in text and "repeat with" not in text
    assert "refused until MemPalace answers" in project.run("reset", "--wing", "w").stdout
    assert project.snapshot() == before


def test_what_git_keeps_of_conversations_is_listed_as_left_in_place(project):
    project.context()
    Transcript(project.root).ask("Fix it").edit("a.py")
    project.json("candidates", "--dismiss", "one")
    project.json("sync")
    kept = project.json(*LOCAL)["kept"]
    assert len(kept) == 3
    for item in kept:
        subprocess.run(shlex.split(item["command"]), check=True)
    project.json("init")
    assert project.json("reset", "--local-only")["kept"] == []
    assert project.json("usage")["all_time"]["injected"]["brief"]["times"] == 0


def test_another_worktree_keeps_its_brain_and_the_preview_says_so(project, tmp_path):
    project.git("worktree", "add", "-q", tmp_path / "side")
    [kept] = project.json(*LOCAL)["kept"]
    assert kept["where"] == str(tmp_path / "side/.brain") and os.path.isdir(kept["where"])


def test_init_has_no_way_to_reset_what_a_person_wrote(project):
    for name in (".graphifyignore", ".brain/.graphifyignore", ".brain/wiki/architecture.md"):
        project.write(name, "Mine.\n")
    before = project.snapshot()
    assert "--force" in project.error("init", "--force")["message"]
    project.json("init")
    assert project.snapshot() == before


def test_each_thing_left_in_place_has_a_command_that_removes_it(project):
    project.json("hook-install")
    project.add("decision", "Not committed")
    kept = project.json(*LOCAL)["kept"]
    assert [item["what"][:13] for item in kept] == ["our git hooks", "safety copies"]
    for item in kept:
        project.json(*shlex.split(item["command"])[1:])
    project.json("init")
    assert project.json("reset", "--local-only")["kept"] == []


def test_a_removal_that_fails_says_so_and_a_rerun_finishes(project, monkeypatch):
    unlink = os.unlink

    def stubborn(path):
        if path.endswith("decisions.md"):
            raise PermissionError(13, "Permission denied", path)
        unlink(path)

    with monkeypatch.context() as patch, pytest.raises(BrainError, match="only partly deleted"):
        patch.setattr(os, "unlink", stubborn)
        commands.load("reset").call({"local_only": True, "confirm": True}, str(project.root))
    project.json(*LOCAL)
    assert os.listdir(project.root) == [".git"]


def test_a_brain_with_broken_settings_can_be_reset(project):
    project.write(".brain/brain.json", "<<<<<<<")
    assert project.json(*LOCAL)["paths"] == [".brain"]


@pytest.mark.parametrize(
    "words", [["--mempalace-only"], ["--wing", "w"], ["absent"], ["--dry-run=maybe"], ["--force"]]
)
def test_a_wrong_call_deletes_nothing(project, words):
    project.error(*LOCAL, *words)
    assert project.git("status", "--porcelain") == ""
