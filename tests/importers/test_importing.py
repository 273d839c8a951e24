"""What holds for every source: it is untouched, nothing is lost, and nothing comes twice."""

import os
import re
import subprocess
import sys

import pytest

from project_brain.base.errors import BrainError
from support.project import LAUNCHER


def adr(title, status="Accepted", date="2021-03-24", more=""):
    return (
        f"# {title}\n\nDate: {date}\n\n## Status\n\n{status}\n\n## Decision\n\nWe do it. {more}\n"
    )


def links(call, note):
    return [link["path"] for link in call("read", note=note)["links"]]


def test_a_preview_changes_nothing_and_shows_what_the_import_then_does(project):
    project.write("docs/adr/0001-old.md", adr("1. Old"))
    project.write("docs/adr/0002-new.md", adr("2. New", "Accepted\n\nSupersedes ADR-1"))
    project.commit()

    preview = project.json("import", "docs/adr")
    assert "--confirm" in project.run("import", "docs/adr", "--confirm", "--dry-run").stdout
    assert (preview["dry_run"], project.git("status", "--porcelain")) == (True, "")

    project.json("import", "docs/adr", "--confirm")
    listed = project.json("list", "--type", "decision")["results"]
    assert project.git("status", "--porcelain") == "?? .brain/records/"
    assert (
        {(note["title"], note["status"], note["created"]) for note in preview["notes"]}
        == {(note["title"], note["status"], note["created"]) for note in listed}
        == {
            ("Old", "superseded", "2021-03-24T00:00:00Z"),
            ("New", "accepted", "2021-03-24T00:00:00Z"),
        }
    )


def test_a_note_records_its_origin_and_no_folder_of_this_machine(project, call, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere" / "a.md").write_text("Outside.")
    project.write("docs/b.md", "Inside.")
    for path, origin in ((tmp_path / "elsewhere", "elsewhere/a.md"), ("docs/b.md", "docs/b.md")):
        (note,) = call("import", path=str(path), confirm=True)["notes"]
        assert call("read", note=note["path"])["frontmatter"]["imported_from"] == origin
        assert str(tmp_path) not in project.read(note["path"])


def test_a_second_import_adds_nothing_from_wherever_it_is_made(project, call, imported):
    imported({"0001-a.md": adr("A", more="![x](x.png)"), "README.md": "Hello", "x.png": b"\x89PNG"})
    before = {path: data for path, data in project.snapshot().items() if "cache" not in path}
    for path in ("docs/adr", "docs", "docs/adr/0001-a.md"):
        assert call("import", path=path, confirm=True)["notes"] == []
    assert before == {p: data for p, data in project.snapshot().items() if "cache" not in p}

    (project.root / "docs").rename(project.root / "manual")
    project.write("manual/adr/README.md", "Hello\r\n".encode("utf-16"))
    assert call("import", path="manual/adr", confirm=True)["present"] == 2


def test_two_imports_at_once_add_each_note_once(project):
    for number in range(1, 6):
        project.write(f"adr/000{number}-x.md", adr(f"Number {number}"))
    command = [sys.executable, LAUNCHER, "import", "adr", "--confirm"]
    running = [
        subprocess.Popen(command, cwd=project.root, stdout=subprocess.DEVNULL) for _ in "abc"
    ]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert len(project.titles("list", "--type", "decision")) == 5


@pytest.mark.parametrize("status", ["Accepted", "Rejected"])
def test_a_changed_file_comes_again_and_supersedes_its_earlier_import(imported, call, status):
    (first,) = imported({"0001-a.md": adr("A", "Proposed")})["notes"]
    (second,) = imported({"0001-a.md": adr("A", status)})["notes"]
    assert call("read", note=first["id"])["status"] == "superseded"
    assert call("read", note=second["id"])["status"] == status.lower()
    assert imported({})["notes"] == []


def test_a_later_adr_supersedes_one_that_was_imported_before(imported, notes):
    imported({"0001-a.md": adr("A")})
    imported({"0002-b.md": adr("B", "Accepted. Supersedes [A](0001-a.md)")})
    assert notes("decision")["A"]["successor"] == notes("decision")["B"]["path"]


def test_a_page_edited_since_its_import_is_left_alone(project, imported):
    (note,) = imported({"a.md": "Old."}, "docs")["notes"]
    project.write(note["path"], project.read(note["path"]) + "Mine.\n")
    assert imported({}, "docs")["notes"] == []
    assert project.read(note["path"]).endswith("Mine.\n")


def test_same_named_folders_from_two_places_are_two_sources(call, tmp_path, notes):
    for owner in "ab":
        (tmp_path / owner / "docs").mkdir(parents=True)
        (tmp_path / owner / "docs" / "README.md").write_text(f"# Of {owner}\n")
        call("import", path=str(tmp_path / owner / "docs"), confirm=True)
    assert [notes("page")[title]["status"] for title in ("Of a", "Of b")] == ["active", "active"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_a_file_gives_the_same_note_however_it_was_saved(project, imported, save):
    text = "---\ntags: [é]\n---\n" + adr("3. Café “crème”", "Rejected — too dear")
    (note,) = imported({"0003-CAFE.MD": save(text)})["notes"]
    assert (note["title"], note["status"]) == ("Café “crème”", "rejected")
    assert project.read(note["path"]).endswith(text.removeprefix("---\n"))


def test_what_pasting_leaves_behind_does_not_hide_a_heading(imported):
    text = "#\xa0\x1b[1mPasted\x1b[0m\0\n\n##\xa0Status\n\nIn\xa0review\n"
    (note,) = imported({"0001-a.md": text})["notes"]
    assert (note["title"], note["status"]) == ("Pasted", "proposed")


def test_the_authors_header_is_kept_with_its_comments(project, imported, call):
    header = "# a comment\nid: ADR-1\nstatus: on hold\ncloses: architecture\ndeciders: [us]\n"
    (note,) = imported({"0001-a.md": f"---\n{header}---\n# A\n"})["notes"]
    fields = call("read", note=note["id"])["frontmatter"]
    assert (fields["status"], fields["original_status"]) == ("proposed", "on hold")
    assert (fields["original_id"], fields["deciders"]) == ("ADR-1", ["us"])
    assert "# a comment\n" in project.read(note["path"])
    assert call("read", note="architecture")["status"] == "active"


def test_header_keys_count_in_any_letter_case(imported, call):
    imported({"a.md": "---\nTYPE: Concept\nTAGS: [x]\nDATE: 3 May 2020\n---\nBody"}, "docs")
    (note,) = call("list", type=["concept"], tag=["x"])["results"]
    assert note["created"] == "2020-05-03T00:00:00Z"


def test_a_header_that_is_not_yaml_is_kept_as_text(imported, call):
    (note,) = imported({"a.md": "---\ntitle: Why: because\ntags: [x]\n---\nBody"}, "docs")["notes"]
    read = call("read", note=note["path"])
    assert (read["problem"], read["title"]) == (None, "Why: because")
    assert read["frontmatter"]["tags"] == ["x"]
    assert "title: Why: because" in read["body"]


def test_links_lead_where_they_did(project, imported, call):
    project.write("src/my app.py", "")
    report = imported(
        {
            "index.md": "[[0001-a]] [b](guide/b%20c.md#top) [[Nick]] ![[x.png]] [[nowhere]]\n\n"
            "| a |\n|---|\n| [[0001-a#Status]] |\n\n`[[0001-a]]`",
            "adr/0001-a.md": adr(
                "A", more="[[index]] [code](../../src/my%20app.py) ![x](../x.png)"
            ),
            "guide/b c.md": '---\naliases: [Nick]\nup: "[[0001-a]]"\n---\n# Top\n',
            "x.png": b"\x89PNG\0",
        },
        "docs",
    )
    path = {note["from"]: note["path"] for note in report["notes"]}
    record, guide, index = (path[f"docs/{n}.md"] for n in ("adr/0001-a", "guide/b c", "index"))
    picture = ".brain/raw/docs/x.png"
    assert links(call, index) == [record, guide, guide, picture, None, record]
    assert links(call, record) == [index, "src/my app.py", picture]
    assert links(call, guide) == [record]
    assert "#Status\\|0001-a#Status]] |\n\n`[[0001-a]]`" in project.read(index)
    assert report["broken_links"] == ["nowhere in index.md"]
    assert (project.root / picture).read_bytes() == b"\x89PNG\0"


def test_backticked_paths_that_exist_become_citations(project, imported, call):
    project.write("src/app.py", "def run():\n    return 1\n")
    project.write("test/x.py", "")
    project.write(".gitignore", "local.env\n")
    project.write("local.env", "")
    spans = "`src/app.py` `src/` `test` `gone.py` `local.env` `../x` `/etc` `docs/adr/0001-a.md`"
    report = imported(
        {"0001-a.md": adr("A", more=spans), "0002-b.md": adr("B", more="`src/app.py`")}
    )
    first = report["notes"][0]["id"]
    states = {c["cite"]: c["state"] for c in call("read", note=first)["citations"]}
    assert states == {"src/app.py": "fresh", "src/": None}
    assert "Rival" not in call("brief")["text"]
    project.write("src/app.py", "def run():\n    return 2\n")
    assert call("read", note=first)["freshness"] == "changed"


def test_credentials_are_redacted_and_the_source_keeps_them(project, imported):
    token = "ghp_" + "a1B2" * 9
    report = imported(
        {"a.md": f"---\nkey: {token}\n---\n{token} [[k.txt]]", "k.txt": token}, "docs"
    )
    holders = {path for path, data in project.snapshot().items() if token.encode() in data}
    assert holders == {"docs/a.md", "docs/k.txt"}
    assert report["redacted"] == ["github-token"] * 3


def test_awkward_names_become_portable_and_stay_apart(imported):
    files = {
        "Why?.md": "1",
        "why.md": "2",
        "nul.md": "3",
        "A/x.md": "4",
        "a/y.md": "5",
        "Claude.md": "6",
    }
    report = imported({**files, os.fsdecode(b"caf\xe9.md"): "7"}, "docs")
    assert sorted(note["path"].removeprefix(".brain/wiki/docs/") for note in report["notes"]) == [
        "A/x.md", "A/y.md", "Claude-imported.md", "Why-2.md", "_nul.md", "caf.md", "why.md",
    ]  # fmt: skip


def test_what_cannot_be_a_note_is_reported(project, imported, tmp_path):
    (tmp_path / "private.md").write_text("Not in the folder.")
    (project.root / "docs").mkdir()
    (project.root / "docs/link.md").symlink_to(tmp_path / "private.md")
    os.mkfifo(project.root / "docs/pipe.md")
    files = {"a.md": "A", "b.adoc": "B", "blob.md": b"\0\1\2", "big.md": "word " * 500_000}
    report = imported(files, "docs")
    assert [note["from"] for note in report["notes"]] == ["docs/a.md"]
    assert [item["path"] for item in report["skipped"]] == [
        "b.adoc",
        "blob.md",
        "link.md",
        "pipe.md",
    ]
    assert report["copied"] == [".brain/raw/docs/big.md"]


def test_an_undated_decision_takes_its_first_commit_and_says_so(project, imported):
    project.write("docs/adr/0001-a.md", "# A\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Decide", "--date", "2019-05-06T07:08:09Z")
    report = imported({})
    assert report["notes"][0]["created"] == "2019-05-06T07:08:09Z"
    assert re.search("No date in 1 decision.*first commit", report["warnings"][0])
    assert report["warnings"][1] == "No status in 1 decision: taken as accepted."


@pytest.mark.parametrize(("path", "code"), [("absent", "no-folder"), ("src", "nothing-to-import")])
def test_a_wrong_path_is_an_error(project, call, path, code):
    project.write("src/a.py", "")
    with pytest.raises(BrainError) as raised:
        call("import", path=path)
    assert raised.value.code == code


def test_importing_the_whole_project_leaves_out_the_brain_and_dependencies(project, call):
    for path in ("README.md", "node_modules/x/README.md", ".obsidian/x.md"):
        project.write(path, "Text")
    assert [note["from"] for note in call("import", path=".")["notes"]] == ["README.md"]


def test_init_notices_what_could_be_imported_until_it_is(project, home, call):
    project.write("services/api/docs/adr/0001-a.md", adr("A"))
    for name in ("projectbrief", "activeContext"):
        project.write(f"memory-bank/{name}.md", "Text")
    project.write("node_modules/x/adr/0001-a.md", adr("A"))
    memory = home / ".claude/projects" / re.sub(r"\W|_", "-", str(project.root)) / "memory"
    memory.mkdir(parents=True)
    (memory / "MEMORY.md").write_text("- A fact")

    assert "project-brain import memory-bank" in project.run("init").stdout
    paths = [found["path"] for found in call("init")["importable"]]
    assert paths == ["memory-bank", "services/api/docs/adr", str(memory)]
    for path in paths:
        call("import", path=path, confirm=True)
    assert call("init")["importable"] == []


def test_the_mirrors_copies_do_not_come_back_unless_edited_or_lost(project, call, home):
    vault, pages = home / "vault", ("Kept", "Edited", "Lost")
    paths = {title: call("add", kind="page", title=title, body="Text.")["path"] for title in pages}
    vault.mkdir()
    copies = vault / call("mirror", vault=str(vault))["folder"]
    assert call("import", path=str(copies))["notes"] == []

    (copies / paths["Edited"].removeprefix(".brain/")).write_text("# Edited\n\nMine.\n")
    (project.root / paths["Lost"]).unlink()
    (vault / "Mine.md").write_text("See [[Kept]].\n")
    report = call("import", path=str(vault), confirm=True)

    added = {note["title"]: note["id"] for note in report["notes"]}
    assert added.keys() == {"Edited", "Lost", "Mine"}
    assert links(call, added["Mine"]) == [paths["Kept"]]


def test_an_old_notes_code_is_called_unchanged_only_since_the_import(project, imported, call):
    project.write("src/app.py", "def run():\n    return 1\n")
    note = imported({"0001-a.md": adr("A", more="`src/app.py`")})["notes"][0]["id"]
    for words in (["brief"], ["recall", "src/app.py"], ["read", note]):
        assert "cited code unchanged since import" in project.run(*words).stdout

    project.write("src/app.py", "def run():\n    return 2\n")
    project.json("confirm", note)
    assert "cited code unchanged)" in call("brief")["text"]


def import_on_two_branches(project, call, between=lambda: None):
    project.write("src/app.py", "def run():\n    return 1\n")
    project.write("adr/0001-a.md", adr("A", "Superseded by [B](0002-b.md)"))
    project.write("adr/0002-b.md", adr("B", more="`src/app.py`"))
    project.write("adr/0003-c.md", "# C\n\nUndated, and `src/app.py`.\n")
    project.write("adr/0004-d.md", adr("D"))
    project.commit()
    start = project.git("rev-parse", "HEAD")
    for name in ("ann", "bob"):
        project.git("checkout", "-qb", name, start)
        project.git("config", "user.name", name)
        project.write(f"{name}.txt", "Other work.")
        project.commit()
        call("import", path="adr", confirm=True)
        project.commit()
        if name == "ann":
            project.git("checkout", "-q", start)
            between()
    project.git("merge", "-q", "--no-edit", "ann")
    return sorted((n["title"], n["status"]) for n in call("list", type=["decision"])["results"])


def test_imports_on_two_branches_merge_into_one(project, call):
    project.write("adr/README.md", "[A](0001-a.md)")
    assert import_on_two_branches(project, call) == [
        ("A", "superseded"), ("B", "accepted"), ("C", "accepted"), ("D", "accepted"),
    ]  # fmt: skip


def test_records_that_differ_between_two_imports_never_conflict(project, call):
    def change_the_code():
        project.write("src/app.py", "def run():\n    return 2\n")

    merged = import_on_two_branches(project, call, change_the_code)
    assert [title for title, _ in merged] == list("AABBCCD")


def test_a_log_that_gains_a_repeat_of_an_entry_gains_a_record(imported):
    entry = "## 2021-03-24 Use queues\n\nThey are fast.\n\n"
    (_, first) = sorted(
        imported({"decisions.md": entry})["notes"], key=lambda n: n["type"] != "page"
    )
    (second,) = imported({"decisions.md": entry * 2})["notes"]
    assert (second["title"], second["id"] != first["id"]) == ("Use queues", True)


def test_a_replaced_decision_stays_replaced_when_its_file_changes(imported, call):
    imported({"0001-a.md": adr("A"), "0002-b.md": adr("B", "Accepted. Supersedes ADR-1")})
    (again,) = imported({"0001-a.md": adr("A", more="A typo is fixed.")})["notes"]
    assert call("read", note=again["id"])["status"] == "superseded"


def test_links_in_html_and_to_published_pages_lead_where_they_did(project, imported):
    more = '<img width=3 src="img/a b.png"> <a href="https://example.com/x">x</a> [B](0002-b.html)'
    report = imported(
        {"0001-a.md": adr("A", more=more), "0002-b.md": adr("B"), "img/a b.png": b"P"}
    )
    first, second = (note["path"] for note in report["notes"])
    assert project.read(first).endswith(
        '<img width=3 src="../../raw/adr/img/a%20b.png"> <a href="https://example.com/x">x</a> '
        f"[B]({second.rpartition('/')[2]})\n"
    )
    assert report["copied"] == [".brain/raw/adr/img/a b.png"]
    assert report["skipped"] == imported({})["skipped"] == []


def test_a_linked_file_with_no_extension_is_brought(call, home):
    (home / "notes").mkdir()
    (home / "notes/a.md").write_text("[Terms](LICENSE)")
    (home / "notes/LICENSE").write_text("Free.")
    report = call("import", path=str(home / "notes"))
    assert (report["copied"], report["broken_links"]) == ([".brain/raw/notes/LICENSE"], [])
