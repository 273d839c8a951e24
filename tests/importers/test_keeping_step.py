"""A note follows the file or passage that it came from, and keeps what the team added to it."""

import json
import re

import pytest

from project_brain.base.errors import BrainError

RULE = "---\npaths: [src/**]\ntags: [style]\n---\n# Tabs\n\nIndent with tabs.\n"
RULES, TABS = ".claude/rules", ".claude/rules/tabs.md"


def adr(title, status="Accepted", more=""):
    return (
        f"# {title}\n\nDate: 2021-03-24\nStatus: {status}\n\n## Decision\n\nWe do {title}. {more}\n"
    )


@pytest.fixture
def live(call):
    def run(kind):
        found = call("list", type=[kind])["results"]
        return [n for n in found if n["status"] in ("accepted", "proposed", "active")]

    return run


@pytest.fixture
def rule(project, imported):
    project.write("src/a.py", "x = 1\n")
    imported({"tabs.md": RULE}, RULES)
    project.commit()


def test_a_changed_or_gone_source_is_marked_wherever_the_note_is_shown(project, rule, live):
    def marks():
        file = {"file_path": str(project.root / "src/a.py")}
        pushed = project.hook(
            "PostToolUse", session_id=str(len(said)), tool_name="Read", tool_input=file
        )
        commands = (
            ["brief"],
            ["recall", "src/a.py"],
            ["search", "tabs"],
            ["read", "Tabs"],
            ["lint"],
        )
        said.extend([json.dumps(pushed), *(project.run(*words).stdout for words in commands)])
        return {"".join(re.findall(r"SOURCE \w+: .*?\.md", text)) for text in said[-6:]}

    said = []
    project.write(TABS, RULE.replace("with ", "with\n").replace("\n", "\r\n").encode("utf-16"))
    assert marks() == {""}
    project.write(TABS, RULE.replace("with tabs", "with spaces"))
    assert marks() == {f"SOURCE CHANGED: {TABS}"}
    (project.root / TABS).unlink()
    assert marks() == {f"SOURCE GONE: {TABS}"}
    assert project.run("check").returncode == project.run("lint", "--strict").returncode == 0


def test_a_redacted_source_and_what_is_left_of_a_log_are_not_marked(imported, call):
    log = "# Log\n\n## 2021-03-24 Queues\n\nFast.\n\n## 2021-03-25 Cron\n\nKey: ghp_" + "a1B2" * 9
    imported({"decisions.md": log, "a.md": log}, "docs")
    assert {note["source_doubt"] for note in call("list")["results"]} == {None}


def test_a_handoff_whose_memory_bank_has_moved_on_is_marked(project, imported, call):
    imported({"activeContext.md": "## Next Steps\n\n- Tax"}, "memory-bank")
    project.write("memory-bank/activeContext.md", "## Next Steps\n\n- Refunds")
    assert "! SOURCE CHANGED: memory-bank/activeContext.md" in call("brief")["text"]


def test_a_replacement_in_mid_sentence_is_left_to_the_reader(imported):
    report = imported(
        {"0001-a.md": adr("A"), "0002-b.md": adr("B", more="So it supersedes ADR-1.")}
    )
    assert [note["status"] for note in report["notes"]] == ["accepted", "accepted"]
    assert report["warnings"][0].startswith("0002-b.md: nothing was retired")


def test_an_edit_and_its_revert_each_leave_one_live_note(project, rule, imported, live):
    for text in ("spaces", "tabs", "spaces", "tabs"):
        imported({"tabs.md": RULE.replace("with tabs", f"with {text}")}, RULES)
        project.commit()
        assert [(n["summary"], n["source_doubt"]) for n in live("rule")] == [
            (f"Indent with {text}.", None)
        ]
    assert imported({}, RULES)["notes"] == project.json("lint")["issues"] == []


@pytest.mark.parametrize("path", [TABS, RULES])
def test_a_deletion_closes_the_note_and_a_restored_file_opens_it(project, rule, call, live, path):
    call("update", notes=["Tabs"], status="proposed")
    project.git("rm", "-q", TABS)
    assert [n["status"] for n in call("import", path=path)["updated"]] == ["superseded"]
    assert len(live("rule")) == 1
    call("import", path=path, confirm=True)
    assert live("rule") == []
    project.write(TABS, RULE)
    call("import", path=path, confirm=True)
    assert [n["status"] for n in live("rule")] == ["proposed"]


@pytest.mark.parametrize("words", [["confirm", "Tabs"], ["import", RULES, "--keep", "--confirm"]])
def test_a_source_can_go_on_purpose(project, rule, imported, live, words):
    project.git("rm", "-q", TABS)
    project.json(*words)
    project.commit()
    project.json("edit", "Tabs", "--amend", "--tag", "kept")
    assert imported({"other.md": "Other."}, RULES)["updated"] == []
    assert [n["source_doubt"] for n in live("rule")] == [None, None]


def test_a_confirmed_change_is_marked_again_at_the_next(project, rule, live):
    project.write(TABS, RULE + "Always.\n")
    project.json("confirm", "Tabs")
    assert live("rule")[0]["source_doubt"] is None
    project.write(TABS, RULE + "Never.\n")
    assert live("rule")[0]["source_doubt"] == f"SOURCE CHANGED: {TABS}"


def test_a_moved_folder_keeps_its_notes_and_is_followed_from_there(project, imported, live):
    (first,) = imported({"0001-a.md": adr("A")})["notes"]
    (project.root / "docs/adr").rename(project.root / "adr")
    assert imported({}, "adr")["notes"] == []
    assert [(n["id"], n["source_doubt"]) for n in live("decision")] == [(first["id"], None)]
    (second,) = imported({"0001-a.md": adr("B")}, "adr")["notes"]
    assert (second["replaces"], len(live("decision"))) == (first["id"], 1)


def test_a_renamed_rule_takes_its_new_folder_and_an_unrelated_one_takes_nothing(
    project, call, live
):
    project.write("a/AGENTS.md", "# Money\n\nUse cents.")
    project.write("b/x.py", "x = 1")
    call("import", path=".", confirm=True)
    project.edit("Money", "--tag", "ours")
    (project.root / "a/AGENTS.md").rename(project.root / "b/CLAUDE.md")
    project.write("c/AGENTS.md", "# Time\n\nUse UTC.")
    call("import", path=".", confirm=True)
    assert sorted(n["title"] for n in live("rule")) == ["Money", "Time"]
    assert (
        project.titles("recall", "b/x.py")
        == project.titles("list", "--tag", "ours", "--status", "accepted")
        == ["Money"]
    )


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("has_marks", [True, False])
def test_what_the_team_added_outlives_later_imports(
    project, imported, call, live, is_committed, has_marks
):
    for name in "abc":
        project.write(f"src/{name}.py", "x = 1\n")
    (note,) = imported({"0001-a.md": adr("A", "Proposed", "`src/a.py`")})["notes"]
    if not has_marks:  # As 0.2.0 wrote it.
        project.write(note["path"], re.sub("import_gave: .*\n", "", project.read(note["path"])))
    if is_committed:
        project.commit()
    rules = ("--forbid", "import pickle", "--forbid-command", "npm", "--cite", "src/b.py")
    project.edit("A", *rules, "--tag", "ours", *(["--amend"] if is_committed else []))
    call("update", notes=["A"], status="accepted")
    project.write("src/b.py", "import pickle\n")
    for more in ("`src/a.py` `src/c.py`", "`src/a.py` `src/c.py` again"):
        imported({"0001-a.md": adr("A", "Proposed", more)})
        (now,) = (call("read", note=n["id"]) for n in live("decision"))
        header, cited = now["frontmatter"], {c["cite"]: c["state"] for c in now["citations"]}
        assert (now["status"], header["tags"], header["forbid_command"]) == (
            "accepted",
            ["ours"],
            ["npm"],
        )
        assert cited == {"src/a.py": "fresh", "src/b.py": "changed", "src/c.py": "fresh"}
        assert project.run("check", "--fail-on", "broken").returncode == 1
    imported({"0001-a.md": adr("A", "Rejected")})
    assert (live("decision"), project.run("check", "--fail-on", "broken").returncode) == ([], 0)


def test_what_the_source_or_the_team_removed_stays_removed(project, imported, call, live):
    for name in "ab":
        project.write(f"{name}.py", "x = 1\n")
    imported({"0001-a.md": "---\ntags: [old]\n---\n" + adr("A", more="`a.py` `b.py`")})
    project.edit("A", "--uncite", "a.py", "--append", "--body", "Our own remark.")
    report = imported({"0001-a.md": "---\ntags: [new]\n---\n" + adr("A", more="`a.py`")})
    now = call("read", note=live("decision")[0]["id"])
    assert (now["frontmatter"]["tags"], now["citations"]) == (["new"], [])
    assert "edited here" in report["warnings"][0]


def test_a_decision_that_the_team_replaced_stays_replaced(project, imported, live):
    imported({"0001-a.md": adr("A", "Proposed")})
    project.add("decision", "Ours", "--supersedes", "A")
    imported({"0001-a.md": adr("A")})
    assert [n["title"] for n in live("decision")] == ["Ours"]


def test_a_replacement_that_the_team_recorded_between_imports_holds(imported, call, live):
    imported({"0001-a.md": adr("A"), "0002-b.md": adr("B")})
    call("update", notes=["A"], status="superseded", by="B")
    for more in ("Typo.", "Mended."):
        (note,) = imported({"0001-a.md": adr("A", more=more)})["notes"]
        (newer,) = live("decision")
        listed = {n["id"]: n["successor"] for n in call("list", type=["decision"])["results"]}
        assert (newer["title"], listed[note["id"]]) == ("B", newer["path"])


@pytest.mark.parametrize(
    "sentence",
    [
        {"0001-a.md": adr("A", more="It was superseded by ADR-2 in May.")},
        {"0002-b.md": adr("B", more="So it supersedes ADR-1.")},
    ],
)
def test_what_an_earlier_release_retired_on_a_sentence_stays_retired(
    project, imported, live, sentence
):
    first = {"0001-a.md": adr("A"), "0002-b.md": adr("B", "Accepted. Supersedes ADR-1")}
    for note in imported(first)["notes"]:  # As 0.2.0 wrote them.
        project.write(note["path"], re.sub("import_gave: .*\n", "", project.read(note["path"])))
    imported({"0002-b.md": adr("B"), **sentence})
    assert [n["title"] for n in live("decision")] == ["B"]


def test_a_claim_that_is_taken_back_replaces_nothing(imported, live):
    imported({"0001-a.md": adr("A"), "0002-b.md": adr("B", "Accepted. Supersedes ADR-1")})
    imported({"0002-b.md": adr("B")})
    assert sorted(n["title"] for n in live("decision")) == ["A", "B"]


def test_a_deleted_decision_no_longer_replaces_another(project, imported, live):
    second = {"0002-b.md": adr("B", "Accepted. Supersedes ADR-1")}
    imported({"0001-a.md": adr("A"), **second})
    (project.root / "docs/adr/0002-b.md").unlink()
    imported({})
    assert [n["title"] for n in live("decision")] == ["A"]
    imported(second)
    assert [n["title"] for n in live("decision")] == ["B"]


def test_each_entry_of_a_log_is_followed_alone(project, imported, live):
    entries = [
        f"## 2021-03-2{n} Use {name}\n\nBecause of {name}.\n\n" for n, name in enumerate("abc")
    ]
    imported({"decisions.md": "".join(entries)}, "docs")
    project.write("docs/decisions.md", entries[0] + entries[1] + "Except at night.\n")
    assert {n["title"] for n in live("decision") if n["source_doubt"]} == {"Use b", "Use c"}
    imported({}, "docs")
    assert {n["title"]: n["source_doubt"] for n in live("decision")} == {
        "Use a": None,
        "Use b": None,
    }


def test_a_rule_that_was_imported_as_a_gotcha_has_one_live_note(project, imported, live):
    (note,) = imported({"tabs.md": RULE}, RULES)["notes"]
    text = re.sub("(import_gave|status): .*\n", "", project.read(note["path"]))
    (project.root / note["path"]).unlink()
    project.write(
        note["path"].replace("/rule/", "/gotcha/"), text.replace("type: rule", "type: gotcha")
    )
    project.write("b.py", "x = 1\n")
    project.commit()
    project.json("edit", "Tabs", "--amend", "--about", "b.py")
    imported({}, RULES)
    assert project.titles("recall", "b.py") == ["Tabs"]
    assert (len(live("rule")), live("gotcha"), imported({}, RULES)["notes"]) == (1, [], [])


@pytest.mark.parametrize("order", [("adr", "api/adr"), ("api/adr", "adr")])
def test_a_link_supersedes_across_folders_in_either_order(project, call, live, order):
    project.write("adr/0001-a.md", adr("A"))
    project.write("api/adr/0001-b.md", adr("B"))
    project.write("api/adr/0002-c.md", adr("C", "Accepted\nSupersedes: [A](../../adr/0001-a.md)"))
    for path in order:
        call("import", path=path, confirm=True)
    assert sorted(n["title"] for n in live("decision")) == ["B", "C"]


@pytest.mark.parametrize("part", ["", "records/decision"])
def test_another_brain_comes_with_its_statuses_and_leaves_ours_alone(project, call, tmp_path, part):
    other = tmp_path / "other"
    other.mkdir()
    for words in (
        ["init"], ["add", "decision", "Bun"], ["add", "decision", "Yarn"],
        ["add", "decision", "Pnpm", "--supersedes", "Bun"], ["update", "Yarn", "--status", "rejected"],
        ["update", "architecture", "--status", "retired"],
    ):  # fmt: skip
        project.json(*words, cwd=other)
    before = {path: path.read_bytes() for path in other.rglob("*") if path.is_file()}
    call("import", path=str(other / ".brain" / part), confirm=True)
    statuses = {n["title"]: n["status"] for n in call("list", type=["decision"])["results"]}
    assert statuses == {"Bun": "superseded", "Yarn": "rejected", "Pnpm": "accepted"}
    assert call("read", note="wiki/architecture.md")["status"] != "retired"
    assert before == {path: path.read_bytes() for path in other.rglob("*") if path.is_file()}
    again = call("import", path=str(other / ".brain" / part), confirm=True)
    assert again["notes"] == again["updated"] == []


GUIDE = "# Guide\n\n1. Be brief.\n2. Use pnpm,\n   never npm.\n3. Test first.\n"


@pytest.mark.parametrize(
    ("text", "is_marked"),
    [
        ("Intro.\n\n- Use pnpm, never npm.\n- Be kind.\n", False),
        (GUIDE.replace("brief", "kind").replace("\n", "\r\n"), False),
        (GUIDE.replace("npm.", "npm.\n   Except in docs/."), True),
        (GUIDE.replace("never", "or"), True),
        ("# Guide\n", True),
    ],
)
def test_a_note_remembers_its_passage(project, live, text, is_marked):
    project.write("CLAUDE.md", GUIDE)
    project.add("rule", "Use pnpm", "--forbid-command", "npm", "--set", "passage=CLAUDE.md:4")
    project.write("CLAUDE.md", text)
    mark = "SOURCE CHANGED: its passage in CLAUDE.md"
    assert live("rule")[0]["source_doubt"] == (mark if is_marked else None)
    assert project.titles("recall", "CLAUDE.md") == []
    if is_marked:
        project.json("confirm", "Use pnpm")
        assert live("rule")[0]["source_doubt"] is None


@pytest.mark.parametrize(
    "passage", ["CLAUDE.md", "CLAUDE.md:2", "CLAUDE.md:99", "gone.md:1", "../x.md:1"]
)
def test_a_passage_that_holds_no_text_is_refused(project, call, passage):
    project.write("CLAUDE.md", GUIDE)
    with pytest.raises(BrainError, match=r"FILE:12|outside"):
        call("add", kind="rule", title="A", set={"passage": passage})


@pytest.mark.parametrize(("theirs", "merged"), [("spaces", "dots"), ("dots", "spaces")])
def test_two_branches_that_each_import_again_come_to_one_note(
    project, rule, imported, call, live, theirs, merged
):
    for branch, text, added in (
        ("theirs", theirs, ("--forbid-command", "npm")),
        ("ours", "spaces", ("--tag", "ours")),
    ):
        project.git("checkout", "-qb", branch, "main")
        project.edit("Tabs", "--amend", *added)
        imported({"tabs.md": RULE.replace("with tabs", f"with {text}")}, RULES)
        project.commit()
    project.git("merge", "-q", "-X", "ours", "-m", "Merge", "theirs")
    imported({"tabs.md": RULE.replace("with tabs", f"with {merged}")}, RULES)
    (note,) = live("rule")
    header = call("read", note=note["id"])["frontmatter"]
    assert (note["summary"], header["forbid_command"]) == (f"Indent with {merged}.", ["npm"])
    assert sorted(header["tags"]) == ["ours", "style"]
    assert imported({}, RULES)["notes"] == project.json("lint")["issues"] == []


def test_two_first_imports_of_different_texts_come_to_one_note(project, imported, live):
    for branch in ("theirs", "ours"):
        project.git("checkout", "-qb", branch, "main")
        imported({"0001-a.md": adr("A", more=branch)})
        project.commit()
    project.git("merge", "-q", "-X", "ours", "-m", "Merge", "theirs")
    imported({})
    assert [note["summary"] for note in live("decision")] == ["We do A. ours"]
    assert imported({})["notes"] == project.json("lint")["issues"] == []


def test_an_untitled_agents_file_takes_nothing_from_one_that_has_gone(project, call, live):
    project.write("a/AGENTS.md", "Use cents.")
    call("import", path=".", confirm=True)
    (project.root / "a/AGENTS.md").unlink()
    project.write("b/AGENTS.md", "Keep times in UTC.")
    (note,) = call("import", path=".", confirm=True)["notes"]
    assert (note["title"], note["replaces"], len(live("rule"))) == ("b/AGENTS.md", None, 1)


def test_an_entry_whose_heading_grows_is_still_one_note(imported, live):
    log = (
        "## 2021-03-24 Use queues{}\n\nPolling is too slow for orders.\n\n## 2021-03-25 Use cron\n"
    )
    imported({"decisions.md": log.format("")}, "docs")
    imported({"decisions.md": log.format(" everywhere")}, "docs")
    assert sorted(n["title"] for n in live("decision")) == ["Use cron", "Use queues everywhere"]


def test_a_rule_that_is_renamed_and_edited_keeps_the_teams_rules(project, imported, call, live):
    text = "# {}\n\nValidate each input before use.\nLog each error with its {}.\nReturn JSON.\n"
    imported({"api.md": text.format("API", "id")}, RULES)
    project.edit("API", "--forbid-command", "curl")
    (project.root / RULES / "api.md").unlink()
    imported({"http.md": text.format("HTTP", "request id")}, RULES)
    (note,) = live("rule")
    assert call("read", note=note["id"])["frontmatter"]["forbid_command"] == ["curl"]
    (project.root / RULES / "http.md").unlink()
    assert f"The rules of {note['id']} end" in call("import", path=RULES)["warnings"][0]


def test_a_deleted_decision_replaces_nothing_in_another_folder(project, call, live):
    project.write("adr/0001-a.md", adr("A"))
    project.write("api/adr/0002-c.md", adr("C", "Accepted\nSupersedes: [A](../../adr/0001-a.md)"))
    call("import", path="api/adr", confirm=True)
    (project.root / "api/adr/0002-c.md").unlink()
    for path in ("api/adr", "adr"):
        call("import", path=path, confirm=True)
    assert [n["title"] for n in live("decision")] == ["A"]


def test_another_brains_decision_is_reported_with_its_own_date(project, call):
    project.write("other/.brain/brain.json", project.read(".brain/brain.json"))
    header = "---\nid: abcdefghjkmn\ntype: decision\ntitle: Bun\ncreated: 2021-03-24\n---\n"
    project.write("other/.brain/records/decision/bun.md", header)
    report = call("import", path="other/.brain")
    assert (report["notes"][0]["created"][:10], report["warnings"]) == ("2021-03-24", [])
