"""The indexes follow the disk, whatever happens to either."""

import itertools
import os
import pty
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from project_brain.index.catalog import Catalog
from project_brain.notes import brain, note
from project_brain.notes.kept_listings import KeptListings
from project_brain.search.index import TextIndex
from support.mcp_client import McpClient
from support.tools import ROOT


def cache(wiki):
    return wiki.project.root / ".brain" / "cache"


@pytest.fixture
def parsed(monkeypatch):
    """The paths of the notes that have been parsed."""
    paths, parse = [], note.Note.__init__

    def counting(self, path, data):
        paths.append(path)
        parse(self, path, data)

    monkeypatch.setattr(note.Note, "__init__", counting)
    return paths


def test_an_edit_of_the_same_size_and_time_is_seen(wiki):
    for word in ("otter", "zebra", "camel", "hyena"):
        file = wiki.write("page", word)
        os.utime(file, ns=(10**18, 10**18))
        assert [hit.snippet for hit in wiki.find("otter zebra camel hyena").hits] == [word]


def test_a_running_server_follows_a_save_by_rename_and_a_reset(wiki):
    project, file = wiki.project, wiki.write("page", "otter")
    project.commit()
    with McpClient(project.root) as client:
        assert "page.md" in client.call("search", query="otter")
        project.write("draft", "zebra\n").replace(file)
        project.commit()
        assert "page.md" in client.call("search", query="zebra")
        project.git("reset", "--hard", "HEAD~1")
        assert "page.md" not in client.call("search", query="zebra")
        assert "page.md" in client.call("search", query="otter")


def test_folders_that_come_go_or_are_renamed_are_followed(wiki):
    for name in ("top", "é/near", "é/deep/far", "é0/beside"):
        wiki.write(name, "kiwi")
    pages = wiki.project.root / ".brain/wiki"

    def found():
        time.sleep(0.06)  # Newer files are read again whatever their folder's signature.
        return sorted(hit.entry.path[5:-3] for hit in wiki.find("kiwi").hits)

    assert found() == ["top", "é/deep/far", "é/near", "é0/beside"]
    (pages / "é/near.md").unlink()
    assert found() == ["top", "é/deep/far", "é0/beside"]
    (pages / "é").rename(pages / "other")
    assert found() == ["other/deep/far", "top", "é0/beside"]
    (pages / "other").rename(pages / "é")
    assert found() == ["top", "é/deep/far", "é0/beside"]
    # The folder is then just as it was at the last scan, and the catalog is not.
    (wiki.project.root / wiki.project.add("page", "Kiwi")["path"]).unlink()
    shutil.rmtree(pages / "é")
    assert found() == ["top", "é0/beside"]


def test_a_new_note_is_seen_on_a_mount_whose_folders_keep_their_times(wiki, monkeypatch):
    def frozen(status_of):
        def status(place, **options):
            real = status_of(place, **options)
            times = {f"st_{letter}time_ns": 1 for letter in "amc"}
            still = os.stat_result((*real[:6], 0, 0, 0, 0), times)
            return still if stat.S_ISDIR(real.st_mode) else real

        return status

    monkeypatch.setattr(os, "stat", frozen(os.stat))
    monkeypatch.setattr(os, "fstat", frozen(os.fstat))
    wiki.write("old", "kiwi")
    with KeptListings():
        assert wiki.names("kiwi") == ["old"]
        wiki.write("new", "kiwi")
        assert sorted(wiki.names("kiwi")) == ["new", "old"]


def test_only_changed_notes_are_read_again(wiki, parsed):
    for name in "abc":
        wiki.write(name, "otter")
    wiki.find("otter")
    parsed.clear()
    wiki.write("b", "zebra")
    assert wiki.names("zebra") == ["b"]
    assert set(parsed) == {"wiki/b.md"}


def test_the_brief_builds_no_text_index(project):
    assert project.context()
    assert not (project.root / ".brain" / "cache" / TextIndex.FILE).exists()


def test_sixteen_processes_search_a_brain_with_no_index(wiki):
    for number in range(30):
        wiki.write(f"page{number}", "otter")
    shutil.rmtree(cache(wiki), ignore_errors=True)
    with ThreadPoolExecutor(16) as pool:
        runs = list(
            pool.map(lambda _: wiki.project.json("search", "otter", "--limit", 99), range(16))
        )
    paths = [result["path"] for result in runs[0]["results"]]
    assert len(paths) == len(set(paths)) == 30
    assert all(run == runs[0] for run in runs)


def drop_a_table(file):
    with closing(sqlite3.connect(file)) as database:
        database.execute("DROP TABLE " + ("postings" if file.name == TextIndex.FILE else "notes"))


DAMAGE = {
    "junk": lambda file: file.write_bytes(b"junk" * 5000),
    "junk inside": lambda file: file.write_bytes(file.read_bytes()[:8192].ljust(90112, b"j")),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:5000]),
    "deleted": lambda file: file.unlink(),
    "table dropped": drop_a_table,
}


@pytest.mark.parametrize("name", [Catalog.FILE, TextIndex.FILE])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_broken_index_rebuilds_itself(wiki, parsed, name, damage):
    wiki.write("page", "otter")
    wiki.find("otter")
    DAMAGE[damage](cache(wiki) / name)
    assert wiki.names("otter") == ["page"]
    parsed.clear()
    assert wiki.names("otter") == ["page"] and not parsed


@pytest.mark.parametrize("name", [Catalog.FILE, TextIndex.FILE])
def test_a_running_server_outlives_whatever_happens_to_an_index(wiki, name):
    with McpClient(wiki.project.root) as client:
        assert "page" not in client.call("search", query="otter")
        harms = [*DAMAGE.values(), lambda file: shutil.rmtree(file.parent)]
        for number, (harm, is_first) in enumerate(itertools.product(harms, (True, False))):
            harm(cache(wiki) / name)
            wiki.write(f"page{number}", "otter")
            if not is_first:
                assert len(wiki.project.titles("search", "otter", "--limit", 99)) == number + 1
            assert client.call("search", query="otter", limit=99).count(".md: ") == number + 1


def test_a_running_server_sees_each_change_to_a_folder_that_had_settled(wiki):
    file = wiki.write("deep/page", "otter")

    def edit_in_place():
        times = file.stat()
        file.write_text("zebra\n")
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))

    with McpClient(wiki.project.root) as client:
        for change, query, expected in (
            (edit_in_place, "zebra", "deep/page.md"),
            (lambda: wiki.write("deep/new", "camel"), "camel", "deep/new.md"),
            (lambda: wiki.write("deep/er/far", "hyena"), "hyena", "deep/er/far.md"),
            (lambda: file.write_text("zebra " * 400_000), "zebra", "over 2 MB"),
            (lambda: file.write_text("koala"), "koala", "deep/page.md: page"),
            (file.unlink, "koala", "No notes match"),
        ):
            time.sleep(0.06)
            client.call("search", query="otter")
            change()
            assert expected in client.call("search", query=query)


def test_search_needs_no_fts5(wiki):
    wiki.write("page", "otter")
    assert wiki.names("otter") == ["page"]
    for name in (Catalog.FILE, TextIndex.FILE):
        with closing(sqlite3.connect(cache(wiki) / name)) as database:
            schema = "\n".join(database.iterdump())
        assert "CREATE TABLE" in schema and "VIRTUAL" not in schema.upper()


def test_where_no_table_can_be_made_on_disk_search_still_answers(wiki):
    wiki.write("page", "otter")
    for name in (Catalog.FILE, TextIndex.FILE):
        (cache(wiki) / name).unlink(missing_ok=True)
        (cache(wiki) / name).mkdir(parents=True)
    wiki.project.add("gotcha", "An otter bites")
    assert wiki.project.titles("search", "otter") == ["An otter bites", "page"]


def test_a_read_only_checkout_starts_from_the_index_that_it_has(wiki, parsed, monkeypatch):
    def refuse(*_):
        raise PermissionError(30, "Read-only file system")

    wiki.write("old", "otter")
    wiki.find("otter")
    wiki.write("new", "otter")
    before = wiki.project.snapshot()
    parsed.clear()
    # File modes do not stop root, as whom CI runs.
    monkeypatch.setattr(brain.Brain, "cache_file", refuse)
    assert sorted(wiki.names("otter")) == ["new", "old"]
    assert set(parsed) == {"wiki/new.md"} and wiki.project.snapshot() == before


def test_a_slow_first_indexing_shows_progress_on_a_terminal_only(wiki):
    wiki.write("page", "otter")
    impatient = (
        f"import sys; sys.path.insert(0, {str(ROOT / 'project-brain')!r});"
        "from project_brain import __main__; from project_brain.base import progress; "
        "progress._QUIET_SECONDS = 0; __main__.main()"
    )
    command, root = [sys.executable, "-c", impatient, "search", "otter"], wiki.project.root
    assert subprocess.run(command, cwd=root, capture_output=True, check=True).stderr == b""
    shutil.rmtree(cache(wiki))
    screen, terminal = pty.openpty()
    subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"Indexing text 1/1" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_an_index_that_was_edited_scores_like_one_built_afresh(wiki):
    chance = random.Random(1)
    words = "otter zebra camel hyena lemur tapir".split()

    def scores():
        found = wiki.find("otter zebra lemur", 5000)
        return {hit.entry.path: round(hit.score, 6) for hit in found.hits}

    # Enough for two blocks, and for more than one transaction.
    for numbers in (range(1100), chance.sample(range(1200), 60), [1199]):
        for number in numbers:
            file = wiki.write(f"p{number}", " ".join(chance.choices(words, k=chance.randint(1, 9))))
            if len(numbers) < 1000 and number % 3 == 0:
                file.unlink()
        wiki.find("otter")
    edited = scores()
    shutil.rmtree(cache(wiki))
    assert len(edited) > 800 and edited == scores()


def test_statuses_settled_change_by_change_are_those_of_a_fresh_catalog(wiki):
    chance, project = random.Random(2), wiki.project
    ids = [f"record{number:06}" for number in range(7)]

    def statuses(in_memory):
        catalog = Catalog(brain.require(str(project.root)))
        catalog.in_memory, catalog._file_is_sound = in_memory, False
        with closing(catalog):
            notes = catalog.rows("SELECT key, status, live, successor, contested FROM notes")
            cites = catalog.rows("SELECT key, stored, replaced FROM cites JOIN notes USING (n)")
        return sorted(notes), sorted(cites)

    seen = set()
    for _ in range(120):
        own, other = chance.sample(ids, 2)
        relation = chance.choice([
            f"supersedes: [{other}]", f"updates: [{other}]\nto: rejected", "status: proposed",
            f"updates: [{other}]\nto: accepted", f"pins: ['{other} | a.py | a.py @ text=1']",
        ])  # fmt: skip
        header = f"id: {own}\ncreated: 2026-01-01\ncites: [a.py]\n{relation}"
        file = project.write(f".brain/records/decision/{own}.md", f"---\n{header}\n---\n")
        if chance.random() < 0.2:
            file.unlink()
        settled = statuses(False)
        assert settled == statuses(True)
        seen.update(row[1] for row in settled[0] + settled[1])
    assert seen >= {"superseded", "rejected", "a.py @ text=1"}


@pytest.mark.parametrize("odd", ["hidden", "link", "folder", "huge", "other"])
def test_one_odd_file_among_notes_is_left_out(wiki, odd):
    page = wiki.write("sub/page", "otter")
    make = {
        "hidden": lambda: page.with_name(".hidden.md").write_text("otter"),
        "link": lambda: page.with_name("link.md").symlink_to(page),
        "folder": lambda: page.with_name("otter.md").mkdir(),
        "huge": lambda: page.with_name("huge.md").write_text("otter " * 400_000),
        "other": lambda: page.with_name("other.txt").write_text("otter"),
    }
    make[odd]()
    assert wiki.names("otter") == ["page"]


def test_the_text_index_catches_up_however_far_the_catalog_has_run_ahead(wiki, monkeypatch):
    monkeypatch.setattr("project_brain.index.catalog._CHANGES_KEPT", 4)
    rng, words = random.Random(3), {}
    for _ in range(150):
        name, word = rng.choice("abcdef"), rng.choice(["otter", "zebra", ""])
        words[name] = word
        file = wiki.write(name, word)
        if not word:
            file.unlink()
        if rng.random() < 0.3:
            assert set(wiki.names("otter")) == {n for n in words if words[n] == "otter"}
        else:
            with closing(Catalog(brain.require(str(wiki.project.root)))) as catalog:
                catalog.count()
