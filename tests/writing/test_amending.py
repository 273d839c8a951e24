"""Correcting committed records, and what a new note takes from those that it names."""

import pytest

CODE = "def sign():\n    return 1\n\n\ndef verify():\n    return 2\n"


@pytest.fixture
def signed(project):
    project.write("signer.py", CODE)
    project.commit()
    return project


def statuses(project):
    return {note["id"]: note["status"] for note in project.json("list")["results"]}


def test_an_amendment_keeps_all_that_it_does_not_name(signed):
    words = ("--body", "Old tokens live on.", "--tag", "auth", "--set", "owner=keys")
    cited = ("--cite", "signer.py#sign", "--quote", "return 1", "--about", "signer.py#verify")
    old = signed.add("decision", "Sign with teh key", *words, *cited)
    signed.add("hub", "Keys", "--body", "See [[Sign with teh key]].")
    signed.commit()
    assert "--amend" in signed.edit(old["id"], "--title", "x", exit_code=1)["error"]["message"]
    text = signed.read(old["path"])

    new = signed.json("edit", old["id"], "--amend", "--title", "Sign with the key")
    before, after = signed.json("read", old["id"]), signed.json("read", new["id"])
    assert signed.read(old["path"]) == text and new["amends"] == old["id"]
    assert (before["status"], before["successor"]) == ("superseded", new["path"])
    assert (after["title"], after["body"]) == ("Sign with the key", before["body"])
    for key in ("tags", "owner", "cites", "about_code"):
        assert after["frontmatter"][key] == before["frontmatter"][key]
    assert after["backlinks"] == [".brain/wiki/hub.md"]
    assert signed.json("lint")["issues"] == []
    assert signed.titles("recall", "signer.py") == ["Sign with the key"]

    signed.commit()
    assert (
        new["id"]
        in signed.error("edit", old["id"], "--amend", "--tag", "x", exit_code=1)["message"]
    )
    assert signed.error("edit", new["id"], "--amend", "--tag", "auth")["code"] == "no-change"
    # The old id means the new version, and rejecting that does not bring the typo back.
    assert signed.json("update", old["id"], "--status", "rejected")["notes"] == [new["id"]]
    assert statuses(signed)[old["id"]] == "superseded"


def test_an_amendment_keeps_the_pins_in_force_and_confirms_nothing(signed):
    old = signed.add("gotcha", "Both", "--cite", "signer.py#sign", "--cite", "signer.py#verify")
    signed.write("signer.py", CODE.replace("1", "10"))
    signed.json("confirm", old["id"])
    signed.write("signer.py", CODE.replace("1", "10").replace("2", "20"))
    signed.commit()
    new = signed.json("edit", old["id"], "--amend", "--body", "Now explained.")
    states = {c["cite"]: c["state"] for c in signed.json("read", new["id"])["citations"]}
    assert states == {"signer.py#sign": "fresh", "signer.py#verify": "changed"}
    signed.commit()
    last = signed.json("edit", new["id"], "--amend", "--uncite", "signer.py#verify")
    assert [c["cite"] for c in signed.json("check")["citations"]] == ["signer.py#sign"]
    assert signed.json("read", "Both")["id"] == last["id"]


def test_an_amended_proposal_replaces_only_once_it_is_accepted(signed):
    first = signed.add("decision", "One key")["id"]
    proposal = signed.add("decision", "Tow keys", "--supersedes", first, "--set", "status=proposed")
    signed.commit()
    new = signed.json("edit", proposal["id"], "--amend", "--title", "Two keys")["id"]
    for status, of_first in (("accepted", "superseded"), ("rejected", "accepted")):
        assert statuses(signed)[first] == ("accepted" if status == "accepted" else "superseded")
        signed.json("update", new, "--status", status)
        assert statuses(signed)[first] == of_first
        assert statuses(signed)[proposal["id"]] in ("superseded", "dropped")


def test_amended_work_keeps_its_status_and_a_plan_its_tasks(signed):
    plan = signed.add("plan", "Rotate", "--task", "high: Add teh command")
    task = plan["tasks"][0]["id"]
    signed.json("handoff", "Addded it", "--closes", task, "--next", "Ship")
    signed.commit()
    done = signed.json("edit", task, "--amend", "--title", "Add the command")["id"]
    new = signed.json("edit", plan["id"], "--amend", "--body", "Why.")["id"]
    assert (statuses(signed)[done], signed.json("read", done)["level"]) == ("done", "high")
    assert done in [other["id"] for other in signed.json("read", new)["named_by"]]
    signed.json("edit", "Addded it", "--amend", "--title", "Added it", "--body", "Added it")
    assert [(h["summary"], h["next"]) for h in signed.json("brief")["handoffs"]] == [
        ("Added it", ["Ship"])
    ]
    assert signed.json("lint")["issues"] == []


def test_an_amendment_neither_settles_rivals_nor_starts_them_again(signed):
    signed.git("switch", "-qc", "other")
    theirs = signed.add("decision", "Sign lazily", "--cite", "signer.py#sign")["id"]
    signed.commit()
    signed.git("switch", "-q", "main")
    ours = signed.add("decision", "Sign eagerly", "--cite", "signer.py#sign")["id"]
    signed.commit()
    signed.git("merge", "-q", "other", "-m", "Merge")
    ours = signed.json("edit", ours, "--amend", "--body", "First.")["id"]
    assert len(signed.json("brief")["rivals"]) == 1
    signed.json("update", ours, theirs, "--status", "accepted")
    signed.commit()
    signed.json("edit", ours, "--amend", "--body", "Second.")
    assert signed.json("brief")["rivals"] == []


def test_a_page_needs_its_hash_even_with_amend(project):
    for words in ((), ("--amend",)):
        assert "--hash" in project.error("edit", "architecture", "--body", "x", *words)["message"]


def test_a_successor_that_cites_nothing_is_pinned_to_the_old_notes_code_as_it_is(signed):
    signed.write("old.py", "x = 1\n")
    cited = [
        word
        for place in ("signer.py#sign", "signer.py#verify", "old.py")
        for word in ("--cite", place)
    ]
    old = signed.add("decision", "Old", *cited)
    signed.write("signer.py", "def sign():\n    return 5\n")
    (signed.root / "old.py").unlink()
    new = signed.add("decision", "New", "--supersedes", old["id"])
    assert new["inherited"] == ["signer.py#sign", "signer.py"]
    assert "old.py is gone" in " ".join(new["warnings"])
    assert {c["state"] for c in signed.json("check")["citations"]} == {"fresh"}
    own = signed.add("decision", "Own", "--supersedes", new["id"], "--cite", "signer.py")
    assert own["inherited"] == []


def test_a_title_in_brackets_becomes_a_link_to_the_file(project):
    target = project.add("decision", "Use C# 12")
    stem = target["path"].rpartition("/")[2][:-3]
    body = (
        "[[use c# 12]] `[[Use C# 12]]` [[index]] [[Use C# 12|it]] [[Not yet]]\n\n| [[Use C# 12]] |"
    )
    linked = f"[[{stem}|use c# 12]] `[[Use C# 12]]` [[index]] [[{stem}|it]] [[Not yet]]"
    written = (
        project.add("gotcha", "Mind it", "--body", body),
        project.json("handoff", "Did it\n\n" + body),
        project.edit("architecture", "--body", body),
    )
    for note in written:
        assert f"{linked}\n\n| [[{stem}\\|Use C# 12]] |" in project.read(note["path"])
    project.add("bug", "Use C# 12")
    assert "could be" in project.add("bug", "Other", "--body", "[[Use C# 12]]")["warnings"][0]


def test_a_record_typed_by_hand_is_amended_like_any_other(signed):
    header = "Title: Händ tpyed\nTags: [a]\nStatus: draft\nCites: [signer.py]"
    text = f"\ufeff---\n{header}\n---\n# Händ tpyed\n\nText\n"
    signed.write(".brain/records/gotcha/hand.md", text.replace("\n", "\r\n"))
    signed.commit()
    new = signed.json("read", signed.json("edit", "hand", "--amend", "--title", "Händ typed")["id"])
    assert (new["status"], new["body"]) == ("draft", "# Händ typed\n\nText\n")
    keys = [key.lower() for key in new["frontmatter"]]
    assert len(keys) == len(set(keys)) and signed.titles("list", "--tag", "a")[0] == "Händ typed"
