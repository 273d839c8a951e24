import json
import os
import re
import shutil
import sys
import time
from urllib.parse import quote, unquote

import pytest
import yaml

from support.project import Project

HERE = "Projects/project/"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def mirror(project, vault):
    return lambda *words, **options: project.json("mirror", vault.root, *words, **options)


def header(text):
    return yaml.safe_load(text.split("---\n")[1])


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_links_get_full_paths_and_keep_their_words(project, vault, mirror):
    record = project.add("decision", "Use SQLite")
    project.write("src/a.py", "")
    project.write(".brain/raw/shot.png", b"\x89PNG\0")
    project.write(".brain/raw/unlinked.txt", "Not published")
    project.write(".brain/wiki/C# notes.md", "")
    project.write(
        ".brain/wiki/deep/page.md",
        '---\nup: "[[index]]"\n---\n'
        "[[architecture#Parts]] [[Index|home]] [[#Here]] `[[index]]` ![[shot.png|100]]\n"
        f"[[{record['id']}]] [[Nowhere]] [up](../index.md#top) [c](../C%23%20notes.md)\n"
        "[code](../../../src/a.py) [web](https://example.com/index.md)\n\n"
        "| a | b |\n|---|---|\n| [[index]] | [[index\\|x]] |\n",
    )
    mirror()
    index, decision = HERE + "wiki/index", HERE + record["path"][len(".brain/") : -3]
    assert vault.read(HERE + "wiki/deep/page.md") == (
        f'---\nup: "[[{index}|index]]"\n---\n'
        f"[[{HERE}wiki/architecture#Parts|architecture > Parts]] [[{index}|home]] [[#Here]] "
        f"`[[index]]` ![[{HERE}raw/shot.png|100]]\n"
        f"[[{decision}|{record['id']}]] [[{HERE}wiki/Nowhere|Nowhere]] [up]({index}.md#top) "
        f"[c]({HERE}wiki/C%20notes.md)\n"
        f"[code]({(project.root / 'src/a.py').as_uri()}) [web](https://example.com/index.md)\n\n"
        f"| a | b |\n|---|---|\n| [[{index}\\|index]] | [[{index}\\|x]] |\n"
    )
    published = vault.snapshot()
    assert (
        published[HERE + "raw/shot.png"] == b"\x89PNG\0" and HERE + "wiki/C notes.md" in published
    )
    assert HERE + "raw/unlinked.txt" not in published


def test_copies_and_tables_show_the_present_state(project, vault, mirror):
    project.write("a.py", "def f():\n    return 1\n")
    old = project.add("decision", "Old way")
    project.add("decision", "New | way", "--supersedes", old["id"], "--cite", "a.py#f")
    bug = project.add("bug", "Crash")
    project.add("task", "Write it")
    project.add("config", "PORT", "--set", "default=8080")
    project.commit()
    project.json("update", bug["id"], "--status", "resolved")
    project.write("a.py", "def f():\n    return 2\n")
    before = project.git("status", "--porcelain")
    mirror()
    copy = vault.read(HERE + old["path"].removeprefix(".brain/"))
    assert header(copy)["status"] == "superseded"
    successor = re.search(r"Superseded by \[New \\\| way\]\((.*)\)", copy)[1]
    assert "CITED CODE CHANGED: a.py#f" in vault.read(successor)
    assert header(vault.read(HERE + bug["path"].removeprefix(".brain/")))["status"] == "resolved"
    assert "resolved" in vault.read(HERE + "bugs.md") and "8080" in vault.read(HERE + "config.md")
    assert "Write it" in vault.read(HERE + "plan.md")
    published = vault.snapshot()
    targets = re.findall(r"\]\((Projects/[^)]*)\)", b"".join(published.values()).decode())
    assert len(targets) > 20 and {unquote(target) for target in targets} <= set(published)
    assert project.git("status", "--porcelain") == before


def test_each_branch_has_a_note_and_the_pointer_follows_the_checkout(project, vault, mirror):
    for branch in ("feat/a-b", "feat-a/b"):
        project.git("checkout", "-q", "-b", branch, "main")
        project.json("handoff", f"Work on {branch}", "--next", f"Finish {branch}")
        project.commit()
    mirror()
    pointer = vault.read(HERE + "ACTIVE_CONTEXT.md")
    assert header(pointer)["branch_note"] == f"[[{HERE}branches/feat-a/b]]"
    assert "Finish feat-a/b" in pointer and "Finish feat/a-b" not in pointer
    assert "Finish feat/a-b" in vault.read(HERE + "branches/feat/a-b.md")
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "feat/a-b")
    mirror()
    assert header(vault.read(HERE + "ACTIVE_CONTEXT.md"))["active_branch"] == "main"
    assert header(vault.read(HERE + "branches/feat/a-b.md"))["status"] == "merged"


def test_the_users_notes_and_edits_are_reported_and_never_touched(project, vault, mirror):
    mine = {"index.md": b"Mine", HERE + "wiki/index.md": b"Mine too", HERE + "ideas.md": b"Also"}
    for path, content in mine.items():
        vault.write(path, content)
    before = vault.snapshot()
    project.write(".brain/wiki/gone/page.md", "Soon gone")
    assert mirror("--dry-run")["written"] and vault.snapshot() == before
    assert mirror()["edited"] == [HERE + "wiki/index.md"]
    copy = vault.read(HERE + "wiki/decisions.md")
    for name in ("decisions", "open-questions"):
        vault.write(f"{HERE}wiki/{name}.md", "Edited")
    project.write(".brain/wiki/decisions.md", "Changed at the source")
    (project.root / ".brain/wiki/open-questions.md").unlink()
    shutil.rmtree(project.root / ".brain/wiki/gone")
    result = mirror()
    assert len(result["edited"]) == 3 and result["removed"] == [HERE + "wiki/gone/page.md"]
    assert not (vault.root / HERE / "wiki/gone").exists()
    assert vault.read(HERE + "wiki/open-questions.md") == "Edited"
    assert before.items() <= vault.snapshot().items()
    assert HERE + "wiki/decisions.md" in project.run("mirror", vault.root).stdout
    vault.write(HERE + "wiki/decisions.md", copy)
    (vault.root / HERE / "wiki/index.md").unlink()
    assert mirror()["written"] == [HERE + "wiki/decisions.md", HERE + "wiki/index.md"]


def test_a_second_run_writes_nothing(project, vault, mirror):
    project.json("handoff", "Done")
    written = mirror()["written"]
    stamps = [(vault.root / path).stat().st_mtime_ns for path in written]
    assert mirror()["unchanged"] == len(written)
    assert [(vault.root / path).stat().st_mtime_ns for path in written] == stamps


@pytest.mark.parametrize("fault", ["missing", "a link", "too large"])
def test_a_source_that_cannot_be_read_prunes_nothing(project, vault, mirror, tmp_path, fault):
    written = mirror()["written"]
    if fault == "too large":
        project.write(".brain/wiki/index.md", "x" * 3_000_000)
    else:
        (project.root / ".brain/wiki").rename(tmp_path / "wiki")
    if fault == "a link":
        (project.root / ".brain/wiki").symlink_to(tmp_path / "wiki")
    result = mirror()
    assert result["removed"] == [] and ".brain/wiki" in result["warnings"][0]
    assert set(written) <= set(vault.snapshot())


def test_no_link_leads_a_read_out_of_the_brain_or_a_write_out_of_its_folder(
    project, vault, mirror, tmp_path
):
    outside = Project(tmp_path / "outside")
    secret = outside.write("private.md", "Private words")
    for name in ("wiki/link.md", "wiki/link.png"):
        (project.root / ".brain" / name).symlink_to(secret)
    project.write(".brain/wiki/page.md", "[[link]] ![[link.png]] [x](../../../outside/private.md)")
    project.add("decision", "Stays in")
    (vault.root / HERE).mkdir(parents=True)
    (vault.root / HERE / "records").symlink_to(outside.root)
    assert len(mirror()["warnings"]) == 3
    assert not [path for path, data in vault.snapshot().items() if b"Private words" in data]
    assert list(outside.snapshot()) == ["private.md"]
    assert mirror("--name", "../up", exit_code=2)["error"]["code"] == "bad-argument"
    assert project.error("mirror", ".brain/wiki", exit_code=1)["code"] == "outside"


def test_a_credential_typed_into_a_note_reaches_no_copy(project, vault, mirror):
    project.write(".brain/wiki/page.md", f"# Page\n\n{'word ' * 36}{TOKEN} [[log.txt]]\n")
    project.write(".brain/raw/log.txt", TOKEN.encode("utf-16"))
    project.write(
        ".brain/wiki/config/DB_PASSWORD.md",
        "---\ntype: config\ntitle: DB_PASSWORD\ndefault: opensesame\n---\n",
    )
    assert HERE + "wiki/page.md" in mirror()["redacted"]
    for data in vault.snapshot().values():
        assert b"a1B2" not in data.replace(b"\0", b"") and b"opensesame" not in data


def test_projects_of_one_name_stay_apart_and_a_moved_one_keeps_its_folder(
    project, vault, mirror, tmp_path
):
    namesake = Project(shutil.copytree(project.root, tmp_path / "other" / "project"))
    project.add("decision", "Only in the first")
    first = mirror()
    second = namesake.json("mirror", vault.root)
    assert second["folder"] != first["folder"] and set(first["written"]) <= set(vault.snapshot())
    taken = namesake.error("mirror", vault.root, "--name", "project", exit_code=1)
    assert taken["code"] == "name-taken"
    project.git("worktree", "add", "-q", tmp_path / "tree")
    assert Project(tmp_path / "tree").json("mirror", vault.root)["folder"] == first["folder"]
    moved = Project(project.root.rename(tmp_path / "renamed")).json("mirror", vault.root)
    assert (moved["folder"], moved["edited"]) == (first["folder"], [])


def test_it_works_without_git_and_on_notes_saved_any_way(folder, vault):
    folder.json("init")
    folder.write(".brain/wiki/wide.MD", "Café [[index]]\r\n".encode("utf-16"))
    folder.write(".brain/plan.md", "My own plan")
    folder.json("mirror", vault.root, "--name", "It's mine")
    here = "Projects/It's mine/"
    assert vault.read(here + "wiki/wide.md") == f"Café [[{here}wiki/index|index]]\n"
    assert vault.read(here + "plan.md") == "My own plan"
    assert folder.json("mirror", vault.root)["folder"] == here[:-1]


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's settings folder and opener")
def test_it_finds_the_users_vaults_and_opens_a_note(project, vault, user):
    listed = {"a": {"path": str(vault.root)}, "b": {"path": str(user.root / "deleted")}}
    user.write(".config/obsidian/obsidian.json", json.dumps({"vaults": listed}))
    user.write("bin/xdg-open", '#!/bin/sh\necho "$1" >~/o && mv ~/o ~/opened\n').chmod(0o755)
    assert project.json("mirror")["vaults"] == [str(vault.root)]
    assert str(vault.root) in project.error("mirror", "no such vault")["message"]
    env = {"PATH": f"{user.root / 'bin'}:{os.environ['PATH']}"}
    project.json("mirror", "my vault", "--open", "active_context", env=env)
    eventually((user.root / "opened").exists)
    note = quote(f"{vault.root}/{HERE}ACTIVE_CONTEXT.md", safe="")
    assert user.read("opened") == f"obsidian://open?path={note}\n"


def test_the_git_hooks_keep_the_vault_current(project, vault):
    def has(path, text):
        return lambda: (vault.root / HERE / path).exists() and text in vault.read(HERE + path)

    project.json("hook-install", "--mirror", vault.root)
    project.add("decision", "Committed with hooks on")
    project.commit()
    eventually(has("decision-log.md", "Committed with hooks on"))
    project.git("checkout", "-q", "-b", "next")
    eventually(has("ACTIVE_CONTEXT.md", "active_branch: next"))


def test_an_untouched_note_gets_a_new_copy_when_something_it_depends_on_changes(
    project, vault, mirror
):
    def copy(note):
        return HERE + note["path"].removeprefix(".brain/")

    project.write("a.py", "def f():\n    return 1\n")
    citing = project.add("gotcha", "Cites", "--cite", "a.py#f")
    linking = project.add("gotcha", "Links", "--body", "[[Later]] ![[shot.png]]")
    bug, still = project.add("bug", "Crash"), project.add("gotcha", "Still")
    project.write(".brain/wiki/page.md", "![[kept.png]]")
    project.write(".brain/raw/kept.png", b"\0")
    project.commit()
    mirror()
    project.write("a.py", "def f():\n    return 2\n")
    project.write(".brain/wiki/deep/Later.md", "")
    project.write(".brain/raw/shot.png", b"\0")
    project.json("update", bug["id"], "--status", "resolved")
    result = mirror()
    assert {*map(copy, (citing, linking, bug)), HERE + "raw/shot.png"} <= set(result["written"])
    assert copy(still) not in result["written"] and result["removed"] == []
    published = vault.snapshot()
    shutil.rmtree(vault.root / "Projects")
    mirror()
    assert vault.snapshot() == published


def test_the_name_given_last_is_the_one_kept_up_to_date(mirror):
    for name in ("One", "Two", "One"):
        mirror("--name", name)
        assert mirror()["folder"] == f"Projects/{name}"
