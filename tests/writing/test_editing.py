import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.mcp_client import McpClient

PAGE = ".brain/wiki/page.md"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "\ufeff---\r\nstatus: draft\r\n---\r\nA\r\n",
            "\ufeff---\r\nstatus: active\r\n---\r\nA\r\n",
        ),
        ("---\nstatus: draft\n---", "---\nstatus: active\n---"),
        ("----\nstatus: draft\n----\n", "---\nstatus: active\n---\n----\nstatus: draft\n----\n"),
    ],
)
def test_a_header_is_neither_missed_nor_invented(project, old, new):
    project.write(PAGE, old)
    receipt = project.edit("page", "--set", "status=active")
    assert project.read(PAGE) == new
    assert receipt["hash"] == project.json("read", "page")["hash"]


@pytest.mark.parametrize(
    "header", ['title: "a "b" c"', "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b"]
)
def test_a_header_that_we_cannot_read_is_left_alone_and_its_body_is_found(project, header):
    text = f"---\n{header}\n---\nAardvark.\n"
    project.write(PAGE, text)
    assert (
        "line 2" in project.edit("page", "--set", "status=draft", exit_code=1)["error"]["message"]
    )
    assert project.read(PAGE) == text
    assert project.titles("search", "aardvark") == ["page"]
    assert project.json("read", "page")["problem"]["line"] == 2


def test_a_stale_hash_is_refused(project):
    project.write(PAGE, "One.\n")
    seen = project.json("read", "page")["hash"]
    project.write(PAGE, "Two.\n")
    assert (
        project.error("edit", "page", "--hash", seen, "--body", "x", exit_code=1)["code"]
        == "stale-hash"
    )
    assert project.read(PAGE) == "Two.\n"


def test_sixteen_processes_each_add_a_line(project):
    project.write(PAGE, "## Log\n\n- start\n")

    def append(number):
        with McpClient(project.root) as client:
            while True:
                seen = client.call("read", note="page").split("hash: ")[1].split()[0]
                edit = {
                    "note": "page",
                    "hash": seen,
                    "section": "Log",
                    "body": f"- {number}",
                    "append": True,
                }
                if not client.request("tools/call", name="edit", arguments=edit)["result"][
                    "isError"
                ]:
                    return

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(append, range(16)))
    assert sorted(project.read(PAGE).split("\n")[3:-1]) == sorted(f"- {n}" for n in range(16))


def test_text_that_cannot_be_stored_leaves_the_old_note(project):
    project.write(PAGE, "Old.\n")
    seen = project.json("read", "page")["hash"]
    with McpClient(project.root) as client:
        for change in ({"body": "x\ud83d"}, {"title": "x\ud83d"}, {"set": {"k": "x\ud83d"}}):
            assert "cannot be stored" in client.call(
                "edit", note="page", hash=seen, fails=True, **change
            )
    assert project.read(PAGE) == "Old.\n"


def test_retitle_link_tag_and_unset(project):
    project.write(PAGE, "---\ntitle: Old\nmine: 1\ntags: [a]\n---\n# Old\n\nText.\n")
    project.edit("page", "--title", "New", "--link", "decisions", "--tag", "b", "--unset", "mine")
    project.edit("page", "--link", "decisions", "--link", "index")
    assert project.read(PAGE) == (
        "---\ntitle: New\ntags: [a, b]\n---\n# New\n\nText.\n\n"
        "## Related\n\n- [[decisions|Decisions]]\n- [[index|Index]]\n"
    )


def test_a_record_can_be_corrected_only_until_it_is_committed(project):
    record = project.add("gotcha", "Tpyo")["id"]
    project.edit(record, "--title", "Typo")
    project.commit()
    assert (
        project.edit(record, "--title", "Again", exit_code=1)["error"]["code"] == "committed-record"
    )
    assert project.titles("list", "--type", "gotcha") == ["Typo"]


def test_history_follows_a_page_through_a_move(project):
    project.edit("architecture", "--body", "More.", "--append")
    project.commit("Say more")
    project.json("move", "architecture", "design")
    project.commit("Rename")
    history = project.json("read", "design", "--history")["history"]
    assert [commit["subject"] for commit in history] == ["Rename", "Say more", "Start a brain"]


def test_move_rewrites_pages_and_records_keep_resolving(project):
    project.write("src/a.py", "")
    project.write(".brain/wiki/old.md", "# Part\n[up](index.md) [code](../../src/a.py)\n")
    project.write(PAGE, "[[old#Part|see]] [x](old.md#part) `[[old]]`\r\n")
    record = project.add("decision", "Linked", "--body", "See [[old]].")
    project.json("update", "old", "--status", "draft")
    stored = project.read(record["path"])
    assert project.json("move", "old", "deep/new name")["rewritten"] == [PAGE]
    assert project.read(PAGE) == "[[new name#Part|see]] [x](deep/new%20name.md#part) `[[old]]`\r\n"
    assert project.read(record["path"]) == stored
    moved = project.json("read", "new name")
    assert moved["backlinks"] == [record["path"], PAGE]
    assert [link["path"] for link in moved["links"]] == [".brain/wiki/index.md", "src/a.py"]
    assert moved["status"] == "draft"


def test_a_move_does_not_capture_links_to_a_namesake(project):
    project.write(".brain/wiki/far/away/topic.md", "Theirs.")
    project.write(PAGE, "[[topic]]")
    project.json("move", "architecture", "topic")
    assert project.json("links", "page")["links"][0]["path"] == ".brain/wiki/far/away/topic.md"


def test_a_rename_by_case_leaves_one_note(project):
    project.write(".brain/wiki/auth.md", "Text.")
    project.json("move", "auth", "Auth")
    assert [n for n in os.listdir(project.root / ".brain/wiki") if n.lower() == "auth.md"] == [
        "Auth.md"
    ]
    assert project.error("move", "index", "AUTH", exit_code=1)["code"] == "exists"


def test_links_are_suggested_for_text(project):
    project.write(".brain/wiki/Token rotation.md", "---\naliases: [key rollover]\n---\n")
    found = project.json(
        "links", "--suggest", "A key rollover, `architecture`, and [[decisions]] on decisions."
    )
    assert [idea["link"] for idea in found["suggestions"]] == ["[[Token rotation]]"]


@pytest.mark.parametrize("path", ["../x", "{outside}/x.md", "C:x", "wiki/link.md", "wiki/out/x.md"])
def test_nothing_is_read_or_written_outside_the_brain(project, tmp_path, path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "x.md").write_text("---\ntype: decision\n---\nPrivate.\n")
    os.symlink(outside / "x.md", project.root / ".brain/wiki/link.md")
    os.symlink(outside, project.root / ".brain/wiki/out")
    path = path.format(outside=outside)
    for words in (
        ["read", path],
        ["edit", path, "--hash", "0", "--body", "x"],
        ["add", "page", "T", "--path", path],
        ["move", "index", path],
    ):
        assert project.error(*words, exit_code=1)["code"] == "outside"
    assert project.titles("search", "private") == []
    assert "Private" not in project.context()
    assert os.listdir(outside) == ["x.md"]


def test_a_linked_cache_or_state_folder_is_not_written_through(project, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    for name in ("cache", "state"):
        os.symlink(outside, project.root / ".brain" / name)
    assert "No handoff yet" in project.context()
    assert project.titles("search", "architecture")[0] == "Architecture"
    assert os.listdir(outside) == []
