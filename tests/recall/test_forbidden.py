"""`--forbid`: what counts as a use, which uses are spared, and who is told of a new one."""

import json
import subprocess

import pytest

from project_brain.citations import forbid_forms, forbidden_uses
from project_brain.citations.source_file import SourceFile

OLD = """\
import os
import pickle


def load(blob):
    if not blob:
        return None
    return pickle.loads(blob, encoding="utf-8")


def save(path):
    return open(path, "wb")
"""
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["Never NO_COLOR\n"]},
        {
            "cell_type": "code",
            "outputs": [{"text": ["NO_COLOR"]}],
            "source": ["# NO_COLOR\n", 'env["NO_COLOR"]'],
        },
    ]
}


def uses(path, text, rule):
    return forbidden_uses.uses_in(SourceFile(path, text.encode()), rule)


@pytest.mark.parametrize(
    ("path", "text", "rule", "lines"),
    [
        ("a.py", "import  pickle as p\nimport pickletools\n", "import pickle", [1]),
        ("a.py", '"""No import pickle."""\n# import pickle\nx = 1  # import pickle\n', "import pickle", []),
        ("a.py", "a = env['NO_COLOR']\nb = FORCE_NO_COLOR\nc = no_color\n", "NO_COLOR", [1]),
        ("a.py", "x = 1\nget(\n    'a',  # why\n    verify = False,\n)\n", 'get("a", verify=False)', [2]),
        ("a.py", 'x = "a # b" + NO_COLOR\ny = ("a"\n  # NO_COLOR\n  "NO_COLOR")\n', "NO_COLOR", [1, 4]),
        ("a.js", "if (a === null) {}\nif (a == null) {}\n", "== null", [2]),
        ("a.jsx", "x = <a /* eval( */>\n{/* eval( */}\n{eval(b)}</a>\n", "eval(", [3]),
        ("a.js", "x = `${a /* eval( */}`\nu = 'http://a'; eval(b)\n", "eval(", [2]),
        ("a.rs", "/* /* a */ unwrap() */\nfn a() { b.unwrap() }\n", "unwrap()", [2]),
        ("a.sh", "# $NO_COLOR\necho ${#a} $NO_COLOR\n", "NO_COLOR", [2]),
        ("a.yml", "# NO_COLOR\nit's: 1 # NO_COLOR\nb: '#' # x\nNO_COLOR: 1\n", "NO_COLOR", [4]),
        ("Dockerfile", "# latest\nFROM a:latest\n", ":latest", [2]),
        ("a.sql", "-- select *\nSELECT  * FROM a; /* select * */\n", "select *", [2]),
        ("a.lua", "--[[\nos.exit\n]]\nos.exit()\n", "os.exit", [4]),
        ("a.vue", "<!-- v-html -->\n<a v-html='x'/>\n<script>\n// v-html\n</script>", "v-html", [2]),
        ("a.ipynb", json.dumps(NOTEBOOK, indent=1), 'env["NO_COLOR"]', [20]),
        ("a.ipynb", json.dumps(NOTEBOOK, indent=1), "NO_COLOR", [20]),
    ],
)  # fmt: skip
def test_a_use_is_literal_tokens_outside_comments(path, text, rule, lines):
    assert [use.line for use in uses(path, text, rule)] == lines


@pytest.mark.parametrize(
    ("path", "text", "rule", "lines"),
    [
        ("a.ts", "// @ts-ignore\nx = 1\n/* @ts-ignore */\n// @ts-expect-error\n", "@ts-ignore", [1, 3]),
        ("a.js", "// eslint-disable-next-line\n", "eslint-disable", [1]),
        ("a.py", "x = y  #type:ignore[misc]\nignore = 1\n", "type: ignore", [1]),
        ("a.py", "x = 1  # noqa: E501\nnoqa = 1\n", "# noqa", [1]),
        ("a.go", "package a //nolint:all\n// nolint\n", "//nolint", [1, 2]),
        ("a.rb", "# rubocop:disable Style\n", "rubocop:disable", [1]),
        ("a.java", "/** @author a */\nclass A {}\n", "@author", [1]),
        ("a.yml", "# TODO: later\nb: TODO\n", "TODO", [1, 2]),
        ("a.lua", "-- luacheck: globals a\n", "-- luacheck", [1]),
        ("a.py", "# @pytest.mark.skip\n# ignore_errors=True\n", "@pytest.mark.skip", []),
        ("a.c", "// #include <a.h>\n#include <a.h>\n", "#include <a.h>", [2]),
    ],
)  # fmt: skip
def test_a_marker_is_found_in_comments(path, text, rule, lines):
    assert sorted(use.line for use in uses(path, text, rule)) == lines


@pytest.mark.parametrize(
    "rule",
    [
        r"console\.log", r"\beval\b", r"import\s+pickle", "^import os", "foo|bar", "(log|debug)",
        "console.*", "print(.*)", "[0-9]+", "https?://", "sk_live_", "REACT_APP_*", "AKIA", "*.only",
        "process.env.SECRET_", "sk_live", "[Pp]assword", "/eval/i", "[[:digit:]]", "[abc]{2,}", "a(?=b)",
        "console.log(*)", "os.system*", "print(...)",
    ],
)  # fmt: skip
def test_a_pattern_or_half_a_word_never_matches(rule):
    assert forbid_forms.why_it_never_matches(rule)


@pytest.mark.parametrize(
    "rule",
    [
        "import java.util.*", "SELECT u.*", "from os import *", "a || b", "curl | sh", "__proto__",
        r"App\Models\User", r"\strlen(", 're.compile(".*")', r'"\n"', "char*", "_.", "data$", "a?.b",
        "*args", "x[0]", "rm -rf", "!important", "/* eslint-disable */", "os.__dict__", "a ? b : c",
    ],
)  # fmt: skip
def test_code_is_not_taken_for_a_pattern(rule):
    assert not forbid_forms.why_it_never_matches(rule)


def new_uses(rule, before, after):
    written = [use for path, text in before.items() for use in uses(path, text, rule)]
    spared = forbidden_uses.read(rule, forbidden_uses.stored(rule, written))
    found = forbidden_uses.unspared(
        after,
        spared,
        lambda path: uses(path, after[path], rule) if path in after else None,
        after.__contains__,
    )
    return [f"{use.path}:{use.line}" for use in found]


REFORMATTED = OLD.replace('(blob, encoding="utf-8")', "(\n  blob,\n  encoding='utf-8',\n    )")
FUNCTION = OLD[OLD.index("def load") : OLD.index("def save")]


@pytest.mark.parametrize("rule", ["import pickle", "pickle.loads("])
@pytest.mark.parametrize(
    "after",
    [
        {"a.py": "# Header\nimport abc\n" + OLD.replace("pickle\n", "pickle\nimport sys\n")},
        {"a.py": REFORMATTED},
        {"lib/b.py": OLD},
        {"lib/b.py": "import abc\n" + REFORMATTED + "\n\ndef more():\n    pass\n"},
        {"a.py": OLD.replace("def load(", "def read(")},
        {"a.py": OLD.replace("return pickle.loads(blob, e", "log()\n    x = pickle.loads(b, t, e")},
    ],
)
def test_an_old_use_stays_spared(rule, after):
    assert new_uses(rule, {"a.py": OLD}, after) == []


@pytest.mark.parametrize(
    ("after", "places"),
    [
        ({"a.py": OLD.replace("return None", "return pickle.loads(EMPTY)")}, ["a.py:7"]),
        ({"a.py": OLD.replace('open(path, "wb")', "pickle.loads(path)")}, ["a.py:12"]),
        ({"a.py": OLD, "copy.py": OLD}, ["copy.py:8"]),
        ({"b.py": OLD + "x = pickle.loads(y)\n"}, ["b.py:13"]),
        # Removing one use buys no other.
        ({"a.py": "def save(path):\n    x = pickle.loads(path)\n"}, ["a.py:2"]),
        ({"b.py": "def other(data):\n    x = pickle.loads(data)\n"}, ["b.py:2"]),
        ({"a.py": OLD.replace(FUNCTION, ""), "b.py": FUNCTION}, []),
    ],
)
def test_a_new_use_is_told_from_an_old_one(after, places):
    assert new_uses("pickle.loads(", {"a.py": OLD}, after) == places


def test_thousands_of_uses_survive_a_moved_folder():
    before = {f"a/m{n}.py": f"def f{n}():\n    old(v{n})\n" for n in range(700)}
    after = {"b" + path[1:]: text for path, text in before.items()}
    assert new_uses("old(", before, {**after, "b/new.py": "old(1)\n"}) == ["b/new.py:1"]


def broken(project, *words):
    done = project.run("--json", "check", *words)
    return [f"{found['path']}:{found['line']}" for found in json.loads(done.stdout)["broken"]]


@pytest.fixture
def rule(project):
    project.write("src/a.py", OLD)
    project.write(".gitignore", "build/\n")
    added = project.add(
        "decision", "Use JSON", "--body", "Pickles run code.", "--cite", "src/",
        "--forbid", "import pickle",
    )  # fmt: skip
    assert "Spared 1 existing use of `import pickle`: src/a.py:2." in added["warnings"]
    project.commit()
    return added["id"]


def test_check_fails_on_a_new_use_until_the_note_is_superseded(project, rule):
    for path in ("tools/x.py", "src/build/x.py", "src/README.md"):
        project.write(path, "import pickle\n")
    assert project.json("check")["broken"] == []
    project.write("src/b.py", "x = 1\nimport pickle\n")
    assert project.json("check", "--base", "HEAD", exit_code=1)["broken"] == [
        {"id": rule, "title": "Use JSON", "forbid": "import pickle", "path": "src/b.py", "line": 2}
    ]
    assert "Pickles run code." in project.run("check").stdout
    assert "::error file=src/b.py,line=2," in project.run("check", "--format", "github").stdout
    project.commit()
    assert broken(project, "--base", "HEAD") == []
    successor = project.add("decision", "Pickles are fine", "--supersedes", rule)
    assert "lifts its rule against `import pickle`" in successor["warnings"][0]
    assert project.json("check")["broken"] == []


def test_the_agent_is_told_after_its_edit_and_why(project, rule):
    project.context()
    file = project.write("src/a.py", OLD + "    import pickle\n")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(file)}}
    told = project.context("PostToolUse", **edit)
    assert "src/a.py:13 uses `import pickle`" in told and "Pickles run code." in told
    assert "src/a.py:2 " not in told


def test_a_renamed_file_is_spared_and_a_later_copy_of_it_is_not(project, rule):
    project.git("mv", "src/a.py", "src/b.py")
    assert broken(project, "--base", "HEAD") == []
    project.commit()
    project.write("src/c.py", OLD)
    assert broken(project, "--base", "HEAD") == ["src/c.py:2"]
    assert [project.run("check", "--fail-on", on).returncode for on in ("high", "never")] == [1, 0]


def test_a_drift_excuses_one_place_while_it_is_open(project, rule):
    project.write("src/b.py", "import pickle\n")
    project.write("src/c.py", "import pickle\n")
    drift = project.add("drift", "Old cache", "--set", f"violates={rule}", "--cite", "src/b.py")
    project.json("edit", rule, "--amend", "--title", "Use JSON only")
    project.write("src/b.py", "import os\nimport pickle\n\n\ndef f():\n    import pickle\n")
    assert broken(project) == ["src/b.py:6", "src/c.py:1"]
    project.json("update", drift["id"], "--status", "resolved")
    project.write(
        ".brain/records/drift/typed.md", f"---\nviolates: {rule}\ncites: [src/c.py]\n---\n# Typed\n"
    )
    assert broken(project) == ["src/b.py:2", "src/b.py:6"]


def test_a_rule_on_a_declaration_follows_it_and_reaches_no_further(project):
    project.write("a.py", OLD)
    project.add("gotcha", "No printing", "--cite", "a.py#save", "--forbid", "print(")
    project.write("a.py", OLD.replace("return None", "print(1)"))
    assert broken(project) == []
    (project.root / "a.py").unlink()
    project.write("b.py", OLD.replace("return None", "print(1)") + "    print(2)\n")
    assert broken(project) == ["b.py:13"]


def test_an_edit_spares_only_what_it_newly_covers(project):
    project.write("src/a.py", "eval(a)\n")
    project.write("lib/a.py", "eval(b)\n")
    page = project.add("page", "Rules", "--cite", "src/")["id"]
    project.edit(page, "--forbid", "`eval(`")
    project.write("src/b.py", "eval(c)\n")
    project.edit(page, "--cite", "lib/", "--forbid", "exec(")
    assert broken(project) == ["src/b.py:1"]
    project.edit(page, "--unset", "forbid")
    assert {"forbid", "spared"}.isdisjoint(project.json("read", page)["frontmatter"])


def test_a_rejected_option_binds_and_a_proposal_does_not(project):
    project.write("a.py", "x = 1\n")
    for status, rule in (("rejected", "NO_COLOR"), ("proposed", "FORCE_COLOR")):
        project.add("decision", rule, "--set", f"status={status}", "--cite", "./", "--forbid", rule)
    project.write("a.py", "FORCE_COLOR\nNO_COLOR\n")
    assert broken(project) == ["a.py:2"]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["--forbid", "eval("], "nothing-cited"),
        (["--cite", "./", "--forbid", " "], "bad-forbid"),
        (["--cite", "./", "--forbid", r"console\.(log|debug)\("], "bad-forbid"),
        (["--cite", "./", "--set", "forbid=eval"], "reserved-field"),
    ],
)
def test_a_rule_that_could_not_be_enforced_is_refused(project, words, code):
    project.write("a.py", "x = 1\n")
    assert (
        json.loads(project.run("--json", "add", "decision", "A", *words).stdout)["error"]["code"]
        == code
    )


def test_text_that_is_only_part_of_a_word_or_in_a_comment_gets_a_warning(project):
    project.write("a.js", "x.dangerouslySetInnerHTML = evaluate(1)\n// jshint strict\n")
    rules = ("--forbid", "dangerouslySet", "--forbid", "jshint", "--forbid", "eval")
    warnings = project.add("rule", "A", "--cite", "./", *rules)["warnings"]
    assert [warning.split(": ")[0] for warning in warnings] == [
        "`dangerouslySet` does not match a.js:1",
        "`jshint` does not match a.js:2",
    ]


def test_the_hint_for_the_whole_project_holds_in_a_subfolder(project):
    project.write("web/a.ts", "export {}\n")
    words = ("add", "rule", "No yarn", "--forbid", "yarn add")
    assert "--cite '**'" in project.error(*words, cwd="web")["message"]
    project.json(*words, "--cite", "**", cwd="web")
    project.write("b.sh", "yarn add x\n")
    assert broken(project) == ["b.sh:1"]


def test_a_use_in_an_untracked_file_is_spared_without_its_name(project):
    project.write("src/layoffs.py", OLD)
    added = project.add("rule", "JSON", "--cite", "src/", "--forbid", "pickle.loads(")
    assert "layoffs" not in project.read(added["path"])
    assert broken(project) == []
    project.write("src/other.py", "def load(text):\n    return pickle.loads(text)\n")
    project.write("src/layoffs.py", "import os\n")
    assert broken(project) == ["src/other.py:2"]


@pytest.mark.parametrize("scope", ["src/", "src/**/*.py"])
def test_a_rule_follows_its_folder(project, scope):
    project.write("src/a.py", OLD)
    project.write("tools/a.py", OLD)
    project.add("rule", "Use JSON", "--cite", scope, "--forbid", "import pickle")
    project.commit()
    (project.root / "src").rename(project.root / "core")
    (moved,) = project.json("check", "--base", "HEAD")["citations"]
    assert (moved["state"], moved["now"]) == ("moved", scope.replace("src", "core"))
    project.commit()
    project.git("mv", "core", "lib")
    project.commit()
    project.write("lib/b.py", "import pickle\n")
    assert broken(project, "--base", "HEAD") == ["lib/b.py:1"]
    assert project.json("check", "--fix", exit_code=1)["citations"] == []
    assert broken(project) == ["lib/b.py:1"]


@pytest.mark.parametrize("left", ["README.md", "__init__.py", ".gitkeep"])
def test_a_rule_follows_its_folder_past_what_is_left_behind(project, rule, left):
    project.write(f"src/{left}", "")
    project.commit()
    (project.root / "core").mkdir()
    project.git("mv", "src/a.py", "core/a.py")
    project.write("core/b.py", "import pickle\n")
    assert broken(project) == ["core/b.py:1"]
    project.commit()
    assert broken(project) == ["core/b.py:1"]
    project.git("rm", "-rq", "core")
    assert project.json("check")["unchecked"] == []


def test_a_record_whose_header_lost_its_first_line_fails_the_check(project, rule):
    (file,) = (project.root / ".brain/records").rglob(f"*{rule}.md")
    file.write_text(file.read_text().removeprefix("---\n"))
    (unread,) = project.json("check", exit_code=1)["unchecked"]
    assert (unread["level"], "does not open with `---`" in unread["reason"]) == ("broken", True)


def test_a_rule_that_loses_its_code_fails_that_change_and_is_named_in_later_ones(project, rule):
    project.git("rm", "-rq", "src")
    project.write("other/a.py", "def unrelated():\n    return 1\n")
    gate = ("check", "--base", "HEAD", "--fail-on", "broken")
    (lapsed,) = project.json(*gate, exit_code=1)["unchecked"]
    assert lapsed["id"] == rule and "src/, which is gone" in lapsed["reason"]
    project.commit()
    assert "::warning" in project.run(*gate, "--format", "github").stdout
    project.json(*gate)
    project.json("confirm", rule, "--cite", "other/")
    assert project.json("check")["unchecked"] == []


@pytest.mark.parametrize(
    ("keys", "codes"),
    [("forbid: [eval]", [1, 1, 0]), ("Cites: [a.py]", [1, 0, 0]), ("tags: [a]", [0, 0, 0])],
)
def test_a_note_whose_header_cannot_be_read_never_passes_in_silence(project, keys, codes):
    project.write(".brain/wiki/Storage.md", f"---\ntitle: [Storage\n{keys}\n---\nText\n")
    project.commit()
    runs = [
        project.run("check", "--base", "HEAD", "--fail-on", on)
        for on in ("high", "broken", "never")
    ]
    assert [done.returncode for done in runs] == codes
    assert all("NOT CHECKED: .brain/wiki/Storage.md: its header" in done.stdout for done in runs)
    assert ("Storage.md" in project.run("review").stdout) == bool(codes[0])


def test_a_stored_rule_that_never_matches_fails_the_change_that_adds_it(project):
    project.write("a.py", "x = 1\n")
    project.commit()
    project.write(".brain/wiki/A.md", "---\ncites: [./]\nforbid: [sk_live_]\n---\n")
    project.commit()
    for words, code in (((), 1), (("--base", "HEAD~"), 1), (("--base", "HEAD"), 0)):
        found = project.json("check", "--fail-on", "broken", *words, exit_code=code)
        assert "never matches" in found["unchecked"][0]["reason"]


def test_a_rule_on_a_folder_of_prose_gets_a_warning(project):
    project.write("docs/a.md", "Text\n")
    added = project.add("rule", "Plain words", "--cite", "docs/", "--forbid", "utilize")
    assert "only prose" in added["warnings"][0]


@pytest.mark.parametrize(
    "marker",
    [
        "ignore_for_file",
        "ignore: unused",
        "DO NOT MERGE",
        "skipcq",
        "NOCOMMIT",
        "typed: false",
        "gitleaks:allow",
        "SPDX-License-Identifier: GPL",
    ],
)
def test_the_markers_of_other_tools_live_in_comments_too(marker):
    assert forbid_forms.is_comment_marker(marker)


def test_a_marker_typed_by_hand_with_its_colon_is_enforced(project):
    project.write(
        ".brain/wiki/Types.md", "---\ncites: src/\nforbid:\n  - type: ignore\n---\nFix it.\n"
    )
    project.write("src/a.py", "x = f()  # type: ignore\n")
    broken = project.json("check", exit_code=1)["broken"]
    assert [each["forbid"] for each in broken] == ["type: ignore"]


@pytest.mark.parametrize("rule", ["count(*)", "char*", "catch(...)", "catch (...)"])
def test_code_that_only_looks_like_a_wildcard(rule):
    assert forbid_forms.why_it_never_matches(rule) == ""


@pytest.mark.parametrize(
    "text",
    [
        "<!-- markdownlint-disable -->\n---\ncites: [./]\nforbid: [eval]\n---\n",
        "---\ntype: rule\ncite: [./]\nforbid: [eval]\n---\n",
        "---\ntype: rule\ncites: [./]\nforbids: [eval]\n---\n",
    ],
)
def test_a_rule_that_was_typed_slightly_wrong_fails_the_check(project, text):
    project.write("a.py", "x = 1\n")
    project.write(".brain/wiki/A.md", text)
    assert "NOT CHECKED" in project.run("check", "--fail-on", "broken").stdout
    assert project.json("check", "--fail-on", "broken", exit_code=1)["unchecked"]


@pytest.mark.parametrize("remedy", [0, 1], ids=["follow", "leave"])
@pytest.mark.parametrize(
    ("scope", "old", "new"),
    [("app/", "app/pay", "pay"), ("app/*/**", "app/pay", "lib/billing")],
)
def test_a_folder_cannot_leave_a_rule_in_silence(project, scope, old, new, remedy):
    for path in (f"{old}/a.py", f"{old}/b.py", "app/web/main.py"):
        project.write(path, f"name = {path!r}\n")
    project.add("decision", "Store JSON", "--cite", scope, "--forbid", "import pickle")
    project.commit()
    project.git("switch", "-qc", "work")
    (project.root / new).parent.mkdir(exist_ok=True)
    project.git("mv", old, new)
    check = ("check", "--base", "main", "--fail-on", "rules")
    (found,) = project.json(*check, exit_code=1)["unchecked"]
    assert f"whose files have moved to {new}/" in found["reason"]
    project.json(*found["reason"].split("`")[1::2][remedy].split())
    project.write(f"{new}/a.py", "import pickle\n")
    after = project.json(*check, exit_code=1 - remedy)
    assert (after["unchecked"], len(after["broken"])) == ([], 1 - remedy)


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("git mv src/c ui", 1),
        ("mkdir tests && git mv src/a.ts src/b.ts tests/", 0),
        ("git rm -qr src/c/x && mkdir e && echo 1 > e/index.ts && echo 2 > e/types.ts", 0),
    ],
)
def test_only_most_of_a_folders_code_counts_as_its_move_and_only_once(project, command, found):
    parts = (f"src/c/{part}/{name}.ts" for part in "xyz" for name in ("index", "types"))
    for path in ("src/a.ts", "src/b.ts", *parts):
        project.write(path, f"export const name = {path!r}\n")
    project.add("decision", "No eval", "--cite", "src/", "--forbid", "eval(")
    project.commit()
    subprocess.run(command, shell=True, cwd=project.root, check=True)
    project.commit()
    assert len(project.json("check", "--base", "HEAD~", exit_code=found)["unchecked"]) == found
