import json
import os
import re
import shlex
import shutil
from urllib.parse import unquote

import pytest

from support.project import Project
from support.tools import shared_data

TOKEN = "ghp_" + "a1B2" * 9


def lint(project, *words):
    done = project.run("--json", "lint", *words)
    issues = json.loads(done.stdout)["issues"]
    assert done.returncode == any(issue["severity"] == "error" for issue in issues)
    return issues


def found(project, *words, but=("orphan",)):
    """Each issue as `severity category file:line`, the file without its folder."""
    return [
        f"{i['severity']} {i['category']} {i['file'].rpartition('/')[2]}:{i['line']}"
        for i in lint(project, *words)
        if i["category"] not in but
    ]


def page(project, name, text):
    project.write(f".brain/wiki/{name}.md", text)


def test_a_fresh_brain_is_clean_and_lint_changes_nothing(project):
    assert project.json("lint", "--strict")["issues"] == []
    assert project.git("status", "--porcelain") == ""


def test_what_the_tool_writes_is_clean(project):
    project.write("src/a.py", "def f():\n    return 1\n")
    first = project.add("decision", "One", "--cite", "src/a.py#f", "--cite", "src/")
    project.add("decision", "Two", "--cite", "src/a.py", "--supersedes", first["id"])
    project.add("plan", "Plan", "--task", "Write `src/new.py`")
    bug = project.add("bug", "Bug", "--body", f"See [[{first['id']}]] and `src/a.py`.")
    project.add("config", "PORT", "--body", "Where it listens.")
    project.add("audit", "Wrong", "--set", "target=architecture")
    project.json("handoff", "Done", "--closes", bug["id"])
    assert lint(project, "--strict") == []


def test_a_link_must_name_a_whole_file_and_a_real_heading(project):
    page(
        project,
        "Overview",
        "Text.\n\n## Part one\n\nA block. ^b1\n\n## Part one\n<a id='old'></a>\n",
    )
    project.write(".brain/raw/shot.png", b"\x89PNG")
    project.write("src/a.py", "")
    lines = [
        "[[view]]",
        "[[Overview#Part two]]",
        "[gone](gone.md)",
        "[x](Overview.md#part-three)",
        "[[Overview#^b2]]",
        "![[missing.png]]",
        "[[#Nowhere]]",
        "[[overview#part one|alias]] [[Overview#^b1]] [x](Overview.md#part-one-1) [x](Overview.md#old)",
        "![[shot.png|100]] [code](../../src/a.py#L3) [web](https://example.com/x.md) [[{{title}}]]",
        "`[[ -f x ]]` %% [[hidden]] %%\n```\n[[fenced]]\n```",
    ]
    page(project, "links", "\n".join(lines))
    kinds = "broken-link wrong-heading broken-link wrong-heading wrong-heading broken-link wrong-heading"
    assert found(project) == [f"error {k} links.md:{n}" for n, k in enumerate(kinds.split(), 1)]


def test_every_way_of_linking_to_a_heading_or_a_line_is_accepted(project):
    headings = {
        "A &amp; B": "a--b",
        "[[index|The index]] page": "the-index-page",
        "Badge ![status](https://example.com/a.png)": "badge-",
        "See [this][r]": "see-this",
        "Überblick": "uberblick",
        "Q&A": "user-content-qa",
    }
    page(project, "h", "Text.\n\n<h2>In HTML</h2>\n\n" + "".join(f"## {h}\n" for h in headings))
    project.write("a.py", "")
    anchors = (*headings.values(), "in-html", "L3-L5", ":~:text=Text", "fn:1")
    page(project, "p", "[x](../../a.py:12) " + " ".join(f"[x](h.md#{a})" for a in anchors))
    assert found(project) == []


@pytest.mark.parametrize(
    ("body", "warnings"),
    [
        ("[[1]](https://example.com) [[_TOC_]] [[:alpha:]] <code>[[x]]</code> $$ [[y]] $$", 0),
        ('handlers[name](args) a[[i]] [["a", "b"]] [[ -f x ]] [[1, 2]]', 5),
        ("[built](../../dist/a.js) [other](../../../other/a.md) [home](~/a.md) [[src/a.py]]", 4),
        ("ghp_" + "x" * 36, 1),
    ],
)
def test_what_only_looks_like_a_fault_is_no_error(project, body, warnings):
    project.write(".gitignore", "dist/\n")
    project.write("src/a.py", "")
    page(project, "p", f"Text.\n\n{body}")
    assert [issue.split()[0] for issue in found(project)] == ["warning"] * warnings


@pytest.mark.parametrize(
    ("header", "warnings"),
    [
        ("sources: [Node.js, jane@example.co.uk, wiki.corp.internal/a.html, dist/a.js]", 0),
        ("sources:\n  - src/{a,b}.py\n  - slides.pdf", 1),
        ("type: decision\nsupersedes: N/A", 0),
        ("type: decision\nsupersedes: the old wiki", 1),
        ("type: audit", 1),
        ("a: &shared 1\nb: *shared", 1),
    ],
)
def test_a_writers_own_use_of_a_header_is_no_error(project, header, warnings):
    project.write(".gitignore", "dist/\n")
    page(project, "p", f"---\n{header}\n---\nText.")
    assert [issue.split()[0] for issue in found(project)] == ["warning"] * warnings


def test_a_committed_records_source_that_moves_does_not_fail_lint_for_ever(project):
    project.write("src/a.py", "def f():\n    return 1\n")
    project.add("decision", "Cites it", "--cite", "src/a.py#f", "--set", "sources=src/a.py")
    project.add("decision", "Names it", "--set", "sources=src/a.py")
    project.commit()
    project.git("mv", "src/a.py", "src/b.py")
    project.json("check", "--fix")
    [issue] = lint(project)
    assert (issue["severity"], issue["category"]) == ("warning", "gone-source")
    assert "names-it" in issue["file"] and "Supersede" in issue["remedy"]


def test_a_remedy_can_be_pasted_into_a_shell(project):
    project.write("a.py", "x = 1\n")
    project.add("concept", "Two words", "--cite", "a.py", "--body", "Text.")
    project.write("a.py", "x = 2\n")
    [remedy] = (i["remedy"] for i in lint(project) if i["category"] == "changed-citation")
    [checked] = project.json(*shlex.split(remedy.split("`")[1]), exit_code=1)["citations"]
    assert checked["state"] == "changed"


def test_a_text_that_two_branches_imported_is_reported(project):
    for name, key in (("a", "1-same"), ("b", "2-same"), ("c", "1-other")):
        header = f"id: {name * 12}\ntype: decision\nimported_from: log.md\nimport_key: {key}"
        project.write(f".brain/records/decision/{name}.md", f"---\n{header}\n---\nText.")
    assert found(project) == ["warning duplicate-import b.md:1"]


def test_doubtful_links_are_warnings_which_only_strict_fails(project):
    page(project, "a/same", "A.")
    page(project, "b/same", "B.")
    page(project, "p", '---\ntopic: "[[Unwritten]]"\n---\n[[same]] [site](/guide/) [[a/same]]')
    assert found(project) == [
        "warning broken-link p.md:2",
        "warning broken-link p.md:4",
        "warning ambiguous-link p.md:4",
    ]
    project.json("lint", "--strict", exit_code=1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('---\ntype: page\ntitle: "a "b" c"\n---\nText.', "error frontmatter p.md:3"),
        ("---\ntitle: Never closed\n\nText.", "error frontmatter p.md:1"),
        ("---\ntype: decison\n---\nText.", "warning schema p.md:2"),
        ("---\ntype: bug\nstatus: wontfix\n---\nText.", "warning schema p.md:3"),
        ("---\ntype: task\npriority: urgent\n---\nText.", "warning schema p.md:3"),
        ("---\ntitle: T\ncreated: 01/02/2024\n---\nText.", "warning schema p.md:3"),
        ("---\ntype: drift\n---\nText.", "error schema p.md:1"),
        ("# Only a title\n", "warning missing-summary p.md:1"),
        ("---\ntype: feature\n---\nText.", "warning missing-sources p.md:1"),
        ("---\nsources:\n  - http://a.b/c.md\n  - a b\n  - x/no.py\n---\nT.", "error gone-source p.md:5"),
        ("---\nsupersedes: [zzzzzzzzzzzz]\n---\nText.", "error missing-record p.md:2"),
        ("Text.\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "error conflict p.md:2"),
        ("Text.\n\n```\n<<<<<<< HEAD\n>>>>>>> x\n```\nTitle\n=======\n", None),
        (f"Text.\n\nUse {TOKEN} here.", "error credential p.md:3"),
        ("The password is kept in a vault. AKIAIOSFODNN7EXAMPLE", None),
    ],
)  # fmt: skip
def test_a_fault_in_one_note_is_found_on_its_line(project, text, expected):
    page(project, "p", text)
    assert found(project) == ([expected] if expected else [])


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_windows_file_reads_like_a_clean_one(project, codec):
    page(
        project, "p", "---\r\ntitle: Café\r\n---\r\n# Café\r\nSee [[#Café]]\r\n[[no]]".encode(codec)
    )
    assert found(project) == ["error broken-link p.md:6"]


def test_a_credential_is_found_in_raw_material_and_never_repeated(project):
    project.write(".brain/raw/dump.txt", f"a\n{TOKEN}\n")
    page(project, "p", f"[[{TOKEN}]]")
    assert "error credential dump.txt:2" in found(project)
    assert TOKEN not in project.run("lint").stdout + project.run("lint", "--json").stdout


def test_an_edit_and_a_deletion_count_at_once(project):
    page(project, "p", "[[q]] [[index]]")
    page(project, "q", "Text.")
    assert found(project, but=()) == ["warning orphan p.md:1"]
    os.unlink(project.root / ".brain/wiki/q.md")
    assert found(project) == ["error broken-link p.md:1"]
    page(project, "p", "Mended.")
    assert found(project) == []


def test_stale_citations_are_reported_until_their_note_is_closed(project):
    project.write("a.py", "x = 1\n")
    project.write("b.py", "def g():\n    return 2\n")
    note = project.add("gotcha", "Trap", "--cite", "a.py", "--cite", "b.py")
    project.json("handoff", "Worked on `b.py`")
    project.commit()
    project.write("a.py", "x = 2\n")
    os.unlink(project.root / "b.py")
    gone, changed = lint(project)
    assert (gone["category"], changed["category"]) == ("gone-citation", "changed-citation")
    lines = project.read(note["path"]).split("\n")
    assert "b.py" in lines[gone["line"] - 1] and "a.py" in lines[changed["line"] - 1]
    assert f"confirm {note['id']}" in gone["remedy"]
    project.json("update", note["id"], "--status", "retired")
    assert lint(project) == []


def test_a_backticked_path_is_reported_only_if_it_was_this_projects(project):
    project.write(".gitignore", "src/out.js\n")
    for name in ("src/kept.py", "src/old.py", "lib/util.py"):
        project.write(name, name)
    project.commit()
    project.git("rm", "-q", "src/old.py", "lib/util.py")
    lines = [
        "`src/old.py:10`",
        "`lib/`",
        "`util.py`",
        '{{src src/never.py:1-2 "x"}}',
        "`kept.py` `src/kept.py#f` `text/html` `os.path` `src/out.js` `/etc/hosts` `src/*.py` `v1.2`",
    ]
    page(project, "p", "\n".join(lines))
    assert found(project) == [f"warning missing-path p.md:{n}" for n in (1, 2, 3, 4)]


def test_names_that_another_system_cannot_hold(project):
    for name in ("Auth", "auth", "why?", "nul", "Dir/a", "dir/b", "caf\u00e9", "cafe\u0301"):
        page(project, name, "Text.")
    (project.root / ".brain/wiki/link.md").symlink_to("/nowhere")
    issues = found(project)
    assert sum("error name-collision" in issue for issue in issues) == 6
    assert [i for i in issues if "collision" not in i] == [
        "error unportable-name nul.md:1",
        "error unportable-name why?.md:1",
        "warning skipped link.md:1",
    ]


def test_a_real_conflict_inside_a_code_block_is_found_once(project):
    page(project, "p", "Text.\n\n```\nbase\n```\n")
    project.commit()
    project.git("checkout", "-qb", "other")
    page(project, "p", "Text.\n\n```\ntheirs\n```\n")
    project.commit()
    project.git("checkout", "-q", "main")
    page(project, "p", "Text.\n\n```\nours\n```\n")
    project.commit()
    project.git("merge", "other", check=False)
    assert found(project) == ["error conflict p.md:4"]


def test_what_a_merge_leaves_unsettled(project):
    project.write("a.py", "x = 1\n")
    bug = project.add("bug", "Bug")["id"]
    project.commit()
    ids = []
    for branch, status in (("left", "resolved"), ("right", "dropped")):
        project.git("checkout", "-qb", branch, "main")
        ids.append(project.add("decision", f"Go {branch}", "--cite", "a.py")["id"])
        project.json("update", bug, "--status", status)
        project.commit()
    project.git("merge", "-q", "left")
    issues = {issue["category"]: issue["message"] for issue in lint(project)}
    assert set(issues) == {"rivals", "contested"}
    assert all(key in issues["rivals"] for key in ids)
    for key in ids:
        assert [issue["category"] for issue in lint(project, "--scope", key)] == ["rivals"]


def test_missing_and_doubled_records(project):
    bug = project.add("bug", "Bug")
    update = project.json("update", bug["id"], "--status", "resolved")
    moved = shutil.move(project.root / bug["path"], project.root / "bug.md")
    [issue] = lint(project)
    assert (issue["category"], issue["file"]) == ("missing-record", update["path"])
    for name in ("one.md", "two.md"):
        shutil.copy(moved, project.root / ".brain/records/bug" / name)
    assert found(project) == ["error duplicate-id one.md:2", "error duplicate-id two.md:2"]


def test_a_handoffs_broken_link_fails_only_until_it_is_committed(project):
    handoff = project.json("handoff", "See [[Nothing]]")
    assert [issue["severity"] for issue in lint(project, "--scope", handoff["id"])] == ["error"]
    project.commit()
    assert [issue["severity"] for issue in lint(project)] == ["info"]
    project.json("lint", "--strict")


def test_a_hub_that_is_stale_oversized_or_not_linked_back(project, monkeypatch):
    page(project, "topic", "A topic.")
    page(project, "hub", "---\ntype: hub\n---\nSee [[topic]].\n" + "word " * 1300)
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
        project.commit()
    assert found(project) == ["warning oversized-hub hub.md:1", "warning one-way-link hub.md:4"]
    project.json("handoff", "Years later")
    assert "warning stale-hub hub.md:1" in found(project)
    page(project, "hub", "---\ntype: hub\n---\nSee [[topic]].\n")
    assert project.json("lint", "--fix", "--strict")["issues"] == []
    assert project.read(".brain/wiki/topic.md") == "A topic.\n\nBack to the [[hub]].\n"


def test_scope_takes_several_notes_and_ignores_the_rest(project):
    for name in "abcd":
        page(project, name, "[[nowhere]]")
    project.write("b/code.py", "")
    assert found(project, "--scope", "a", "b", "c") == [
        f"error broken-link {n}.md:1" for n in "abc"
    ]
    assert found(project, project.root, "--scope", "d") == ["error broken-link d.md:1"]
    assert found(project, "--scope", "index") == []
    assert project.error("lint", "--scope", "absent")["code"] == "no-such-note"
    assert project.error("lint", "absent")["code"] == "no-folder"


def test_the_text_and_github_formats(project):
    page(project, "a,b", "Text\n[[50%]] [[a,b]]")
    assert ".brain/wiki/a,b.md:2: error: The link to '50%'" in project.run("lint").stdout
    annotation = project.run("lint", "--format", "github").stdout.split("\n")[0]
    assert annotation.startswith("::error file=.brain/wiki/a%2Cb.md,line=2,title=broken-link::")
    assert "'50%25'" in annotation


def test_fix_mends_certain_links_and_no_other_byte(project):
    page(
        project,
        "deep/key-rotation",
        "---\ntitle: Rotating keys\naliases: [Rollover]\n---\n# Why\nText.",
    )
    text = (
        "\ufeff[[Rotating keys#Why]] [[rollover|it]] `[[Rollover]]` [[unknown]]\r\n\r\n"
        "| [[Key rotation]] |\r\n[k](../old/key-rotation.md#why)"
    )
    page(project, "p", text)
    record = project.add("decision", "Frozen", "--body", "[[Rollover]]")["path"]
    project.commit()
    draft = project.add("gotcha", "Not committed", "--body", "[[Rollover]]")["path"]
    result = project.json("lint", "--fix", exit_code=1)
    assert project.read(".brain/wiki/p.md") == (
        "\ufeff[[key-rotation#Why|Rotating keys]] [[key-rotation|it]] `[[Rollover]]` [[unknown]]\r\n\r\n"
        "| [[key-rotation\\|Key rotation]] |\r\n[k](deep/key-rotation.md#why)"
    )
    assert "[[key-rotation|Rollover]]" in project.read(draft)
    assert project.git("diff", "--", record) == ""
    assert len(result["fixed"]) == 5
    errors = [issue for issue in result["issues"] if issue["severity"] == "error"]
    assert [(e["file"], e["fixable"]) for e in errors] == [
        (record, False),
        (".brain/wiki/p.md", False),
    ]


def test_fix_pins_a_typed_citation_and_never_changed_code(project):
    project.write("a.py", "x = 1\n")
    project.write("b.py", "y = 1\n")
    project.add("gotcha", "Trap", "--cite", "a.py")
    project.write("a.py", "x = 2\n")
    page(project, "p", "---\ncites: [b.py]\n---\nText.")
    result = project.json("lint", "--fix")
    assert [issue["category"] for issue in result["fixed"]] == ["unchecked-citation"]
    assert {issue["category"] for issue in result["issues"]} == {"changed-citation", "orphan"}


def test_on_real_notes_every_error_is_a_link_to_a_file_that_is_not_there(project):
    for collection in shared_data("notes").iterdir():
        target = project.root / ".brain/wiki/imported"
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(collection / "files", target, copy_function=shutil.copyfile)
        names = {path.name.lower() for path in target.rglob("*")}
        for issue in (issue for issue in lint(project) if issue["severity"] == "error"):
            assert issue["category"] == "broken-link", issue
            written = re.match(r"""The link to ['"](.*)['"] leads nowhere""", issue["message"])[1]
            name = written.rstrip("/").rpartition("/")[2]
            line = project.read(issue["file"]).split("\n")[issue["line"] - 1]
            assert name in unquote(line) and not {name.lower(), name.lower() + ".md"} & names, issue


def test_a_link_that_came_broken_with_an_import_is_only_a_warning(project):
    page(project, "p", "---\ntype: concept\nimported_from: docs/p.md\n---\n[[nowhere]]")
    assert found(project) == ["warning broken-link p.md:5"]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_hub_goes_stale_with_the_fifth_decision_after_it(project, is_committed):
    def decide(number):
        text = f"---\nid: d{number}\ntype: decision\n---\nText."
        project.write(f".brain/records/decision/{number}.md", text)

    decide(0)
    project.add("hub", "Hub", "--body", "The project.")
    if is_committed:
        project.commit()
    for number in range(1, 5):
        decide(number)
    assert found(project) == []
    decide(5)
    assert found(project) == ["warning stale-hub hub.md:1"]


def test_fix_leaves_alone_what_it_cannot_be_sure_of(project):
    project.write("docs/other.md", "")
    page(project, "open", "Text.\n\n```\nnever closed")
    links = "[[open]] [a](docs/architecture.md) [b](../../architecture.md) [c](../cache/plan.md)"
    page(project, "hub", f"---\ntype: hub\n---\n{links}")
    project.commit()
    result = project.json("lint", "--fix", exit_code=1)
    assert (result["fixed"], result["counts"]["error"]) == ([], 2)
    assert "code fence" in result["warnings"][0] and project.git("status", "--porcelain") == ""


def test_a_path_that_git_will_not_look_up_does_not_end_the_run(project, tmp_path):
    library = Project(tmp_path / "library")
    library.git("init", "-q")
    library.write("pay.py", "x = 1\n")
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    project.write("src/a.py", "x = 1\n")
    project.write("out/a.py", "x = 1\n")
    project.write(".gitignore", "/built\n*.log\n!kept.log\n")
    (project.root / "alias").symlink_to("src")
    (project.root / "built").symlink_to("out")
    lines = (
        "`lib/gone.py`",
        "`alias/gone.py`",
        "[a](../../:!a.py)",
        "`built/gone.py` `src/run.log`",
        "`src/kept.log`",
        "`lib/pay.py`",
    )
    page(project, "p", "\n".join(lines))
    project.commit()
    elsewhere = ["warning missing-path p.md:2", "warning missing-path p.md:5"]
    link = "error broken-link p.md:3"
    assert found(project) == [link, "warning missing-path p.md:1", *elsewhere]
    project.git("submodule", "deinit", "-q", "lib")
    assert found(project) == [link, *elsewhere]


def test_a_repaired_link_keeps_its_cell_in_a_table_with_no_outer_pipes(project):
    page(project, "keys", "---\ntitle: Rotating keys\n---\nText.")
    page(project, "p", "What | Where\n--- | ---\nKeys | [[Rotating keys]]\n")
    project.json("lint", "--fix")
    assert "Keys | [[keys\\|Rotating keys]]" in project.read(".brain/wiki/p.md")
