import pytest

from support.transcripts import TOKEN

POOL = "class Pool:\n    def acquire(self):\n        return self.idle.pop({})\n"


@pytest.fixture
def past(project):
    def commit(message, **files):
        for name, text in files.items():
            project.write(f"src/{name}.py", text)
        project.commit(message)

    commit("Add a pool", pool=POOL.format(""))
    commit("Take the oldest connection", pool=POOL.format("0"))
    project.git("revert", "--no-edit", "HEAD")
    commit("Poll\n\nBecause the watcher hangs.", old="def wait():\n    poll_every(seconds=2)\n")
    commit("Tidy", old="def wait():\n    return None\n")
    why = f"Close first\n\nOtherwise the lock leaks, as {TOKEN} showed.\n\nSigned-off-by: A <a@b.c>"
    commit(why, lock="X = 1\n\n\ndef release(lock):\n    lock.file.close()\n")
    comments = "// Copyright: do not remove this notice.\n\n// Adds them up.\nfunction add() {\n"
    project.write(
        "web/é f.js",
        comments + "  // HACK: Safari rounds down,\n  // so add a half.\n  return 0.5\n}\n",
    )
    for elsewhere in ("tests/test_a.py", "vendor/b.py"):
        project.write(
            elsewhere, "# HACK: none of our business, because it is not our code.\nx = 1\n"
        )
    project.commit()
    return project


def leads(project, *words):
    return project.json("candidates", "--history", *words)["candidates"]


def test_reverts_explanations_and_warnings_come_with_the_code_to_cite(past):
    found = {lead["kind"]: lead for lead in leads(past)}
    assert len(leads(past)) == 3  # The reason for polling went with its code.
    assert {kind: lead["cite"] for kind, lead in found.items()} == {
        "revert": ["src/pool.py#Pool.acquire"],
        "commit": ["src/lock.py#release"],
        "comment": ["web/é f.js#add"],
    }
    assert found["comment"]["text"] == "HACK: Safari rounds down, so add a half."
    text = past.run("candidates", "--history").stdout
    assert "Otherwise the lock leaks" in text and TOKEN not in text and "Signed-off" not in text


def test_a_lead_goes_once_its_code_has_a_note(past):
    for lead in leads(past):
        past.add("gotcha", f"From a {lead['kind']}", "--cite", lead["cite"][0])
    assert leads(past) == []


def test_a_folder_or_a_limit_narrows_the_leads(past):
    assert [lead["kind"] for lead in leads(past, "web")] == ["comment"]
    assert "Up to" in past.run("candidates", "--history", "--limit", "1").stdout
    assert past.error("candidates", "--history", "absent")["code"] == "no-folder"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_comments_are_read_without_git_however_the_file_was_saved(folder, encoding):
    folder.json("init")
    folder.write(
        "a.py", "# Do not reorder: b needs a.\r\ndef a():\r\n    pass\r\n".encode(encoding)
    )
    reply = folder.json("candidates", "--history")
    assert [(c["text"], c["cite"]) for c in reply["candidates"]] == [
        ("Do not reorder: b needs a.", ["a.py#a"])
    ]
    assert "no git repository" in reply["warnings"][0]


def test_a_comment_in_a_long_function_cites_the_lines_under_it(project):
    warned = "    # Do not reorder: b needs a.\n    a()\n    b()\n\n"
    project.write("a.py", "def run():\n" + warned + "    step()\n" * 100)
    assert [lead["cite"] for lead in leads(project)] == [["a.py:3-4"]]
