"""Citations as a user meets them: check, confirm, and freshness wherever a note is shown."""

import re
import shlex

import pytest

from support.mcp_client import McpClient
from support.project import Project

FILE, VERIFY = "src/signer.py", "src/signer.py#Signer.verify"
SIGNER = """\
class Signer:
    def sign(self, data):
        return self.keys[0].sign(data)

    def verify(self, token):
        return any(key.accepts(token) for key in self.keys)
"""
CHANGED = SIGNER.replace("any(", "all(")


@pytest.fixture
def note(project):
    project.write(FILE, SIGNER)
    project.commit("Sign")
    added = project.add(
        "decision", "Verify with every key", "--body", "Tokens outlive keys.", "--cite", VERIFY
    )
    project.commit("Decide")
    return added


def states(project, *words, exit_code=0):
    return [c["state"] for c in project.json("check", *words, exit_code=exit_code)["citations"]]


def test_all_four_forms_can_be_cited_from_any_folder(project, note):
    forms = ["signer.py#Signer.sign", "signer.py:2-3", str(project.root / FILE), ".", "src/*.py"]
    added = project.json(
        "add", "gotcha", "All", *[w for form in forms for w in ("--cite", form)], cwd="src"
    )
    assert [(c["cite"], c["state"]) for c in project.json("read", added["id"])["citations"]] == [
        (f"{FILE}#Signer.sign", "fresh"), (f"{FILE}:2-3", "fresh"), (FILE, "fresh"),
        ("src/", None), ("src/*.py", None),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("cite", "offered"), [(f"{FILE}#Signer.verfy", "Signer.verify"), ("src/singer.py", FILE)]
)
def test_what_does_not_exist_is_refused_with_the_nearest_names(project, note, cite, offered):
    assert offered in project.error("add", "gotcha", "T", "--cite", cite, exit_code=1)["message"]
    assert project.git("status", "--porcelain") == ""


def test_check_shows_the_diff_and_its_commit(project, note):
    project.write(FILE, CHANGED)
    project.commit("Require all keys")
    (citation,) = project.json("check", exit_code=1)["citations"]
    assert (citation["note"], citation["cite"], citation["state"]) == (
        note["path"],
        VERIFY,
        "changed",
    )
    assert "+        return all(" in citation["diff"] and "def sign" not in citation["diff"]
    assert "Require all keys" in project.run("check").stdout


def test_a_changed_note_is_never_shown_as_plain_fact(project, note):
    project.write(FILE, CHANGED)
    with McpClient(project.root) as client:
        shown = [
            client.call("search", query="tokens"),
            client.call("search", type="decision"),
            client.call("search", paths=[FILE]),
            client.call("read", note=note["id"]),
            client.call("brief"),
        ]
    for text in shown:
        assert "CITED CODE CHANGED" in text and "+ return all(" in text
    assert project.json("search", "tokens")["results"][0]["freshness"] == "changed"


def test_a_diff_does_not_quote_a_credential(project, note):
    token = "ghp_" + "a1B2" * 9
    project.write(FILE, SIGNER.replace("accepts(token)", f"accepts('{token}')"))
    for text in (
        project.run("check").stdout,
        project.context(),
        project.read(".brain/state/session-brief.md"),
    ):
        assert "REDACTED" in text and token not in text


def test_fix_pins_moves_and_typed_entries_but_never_changed_code(project, note):
    project.write("src/other.py", "LIMIT = 1\n")
    changed = project.add("gotcha", "Limit", "--cite", "src/other.py#LIMIT")["id"]
    project.write(".brain/wiki/typed.md", "---\ncites: [src/other.py]\n---\n")
    project.commit()
    project.write("src/other.py", "LIMIT = 2\n")
    project.git("mv", FILE, "src/keys.py")
    project.commit()
    assert states(project, exit_code=1) == ["moved", "changed", "unchecked"]
    assert project.git("status", "--porcelain") == ""
    assert states(project, "--fix", exit_code=1) == ["fresh", "changed", "fresh"]
    assert project.git("status", "--porcelain") == "?? .brain/records/update/"
    assert project.titles("recall", "src/keys.py") == ["Verify with every key"]
    assert project.json("check", changed, "--fix", exit_code=1)["fixed"] is None


def test_fix_follows_shifted_lines_and_leaves_stamps_that_it_cannot_read(project, note):
    lines = project.add("gotcha", "Lines", "--cite", f"{FILE}:5-6")["id"]
    project.write(".brain/wiki/later.md", f"---\ncites: ['{VERIFY} @ future9=abc']\n---\n")
    project.write(FILE, "import os\n\n" + SIGNER)
    checked = project.json("check", lines, "later", "--fix")["citations"]
    assert [(c["cite"], c["state"]) for c in checked] == [
        (f"{FILE}:7-8", "fresh"),
        (VERIFY, "unchecked"),
    ]


def test_confirm_is_one_record_and_is_refused_if_the_code_moved_on(project, note):
    second = project.add("gotcha", "Also", "--cite", VERIFY)["id"]
    project.write(FILE, CHANGED)
    stamp = project.json("check", exit_code=1)["citations"][0]["stamp"]
    project.write(FILE, CHANGED.replace("accepts", "likes"))
    assert (
        project.error("confirm", note["id"], second, "--expect", stamp, exit_code=1)["code"]
        == "code-moved-on"
    )
    project.write(FILE, CHANGED)
    project.json("confirm", note["id"], second, "--expect", stamp)
    assert states(project) == ["fresh", "fresh"]
    assert len(project.titles("list", "--type", "update")) == 1
    project.write(FILE, SIGNER)
    assert states(project, exit_code=1) == ["changed", "changed"]


def test_the_printed_remedy_covers_all_of_a_notes_citations(project):
    project.write(FILE, SIGNER + "LIMIT = 1\n")
    cites = (VERIFY, f"{FILE}#Signer.sign", f"{FILE}#LIMIT")
    project.add("architecture", "Two words", *[w for cite in cites for w in ("--cite", cite)])
    project.write(FILE, CHANGED.replace("[0]", "[1]"))
    project.write("src/limits.py", "LIMIT = 1\n")
    said = project.run("check").stdout
    assert said.count("Two words.md: Two words") == 1
    (remedy,) = re.findall(r"still true\? (.*)", said)
    project.json(*shlex.split(remedy))
    assert states(project) == ["fresh"] * 3


def test_a_short_diff_shows_a_change_of_indentation(project):
    project.write("a.py", "def f():\n    if a:\n        b()\n        c()\n")
    project.commit()
    project.add("gotcha", "Guarded", "--cite", "a.py#f")
    project.write("a.py", "def f():\n    if a:\n        b()\n    c()\n")
    assert "-     c()\n    + c()\n" in project.run("search", "guarded").stdout


@pytest.mark.parametrize(
    ("cite", "exit_code"), [(f"{FILE}::Signer", 1), (f"{FILE}:2:5", 1), (f"{FILE}#", 1), ("", 2)]
)
def test_another_tools_form_is_answered_with_ours(project, note, cite, exit_code):
    error = project.error("add", "gotcha", "Odd", "--cite", cite, exit_code=exit_code)
    assert "Write FILE#Name, FILE:10-40" in error["message"]


def test_renamed_code_is_confirmed_at_its_new_place(project, note):
    project.write(FILE, SIGNER.replace("verify", "validate"))
    (citation,) = project.json("check", exit_code=1)["citations"]
    assert (citation["state"], citation["now"]) == ("gone", f"{FILE}#Signer.validate")
    assert project.error("confirm", note["id"], exit_code=1)["code"] == "cannot-confirm"
    with McpClient(project.root) as client:
        client.call("check", confirm=True, notes=[note["id"]], cite=[citation["now"]])
    assert states(project) == ["fresh"]


def test_pins_made_on_two_branches_merge_and_both_stand(project, note):
    versions = {"a": CHANGED, "b": SIGNER.replace("accepts", "likes")}
    for branch, text in versions.items():
        project.git("checkout", "-qb", branch, "main")
        project.write(FILE, text)
        project.json("confirm", note["id"])
        project.commit()
    project.git("merge", "-X", "ours", "a", "-m", "Merge")
    for text in versions.values():
        project.write(FILE, text)
        assert states(project) == ["fresh"]


def test_a_page_is_cited_and_pinned_again_in_place(project, note):
    project.edit("architecture", "--cite", VERIFY, "--cite", "src/")
    project.json("confirm", "architecture")
    project.write(FILE, CHANGED)
    assert states(project, "architecture", exit_code=1) == ["changed"]
    project.edit("architecture", "--cite", VERIFY, "--uncite", "src/")
    assert [c["state"] for c in project.json("read", "architecture")["citations"]] == ["fresh"]


def test_closed_notes_and_past_events_do_not_fail_a_check(project, note):
    progress = project.add("progress", "Wrote verify", "--cite", VERIFY)["id"]
    project.json("update", note["id"], "--status", "superseded")
    project.write(FILE, CHANGED)
    assert states(project) == []
    assert states(project, progress, note["id"]) == ["changed", "changed"]


def test_a_pull_request_fails_only_for_what_it_touched(project, note):
    project.write("src/old.py", "A = 1\n")
    project.add("gotcha", "Stale before", "--cite", "src/old.py")
    project.write("src/old.py", "A = 2\n")
    project.commit()
    project.git("checkout", "-qb", "feature")
    assert states(project, "--base", "main") == []
    project.write(FILE, CHANGED)
    project.commit()
    done = project.run("check", "--base", "main", "--format", "github")
    annotations = [line for line in done.stdout.splitlines() if line.startswith("::")]
    assert done.returncode == 1 and len(annotations) == 1
    assert annotations[0].startswith(f"::error file={note['path']},") and "%0A" in annotations[0]
    assert project.error("check", "--base", "--output=x")["code"] == "no-such-ref"


def test_it_works_after_a_squash_in_a_shallow_clone(project, tmp_path):
    project.git("checkout", "-qb", "feature")
    project.write(FILE, SIGNER)
    project.add("decision", "On uncommitted code", "--cite", VERIFY)
    assert states(project) == ["fresh"]
    project.commit()
    project.git("checkout", "-q", "main")
    project.git("merge", "--squash", "feature")
    project.commit()
    project.git("clone", "-q", "--depth", "1", project.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert states(clone) == ["fresh"]
    clone.write(FILE, CHANGED)
    assert "all(" in clone.json("check", exit_code=1)["citations"][0]["diff"]


def test_it_works_with_no_git(folder):
    folder.json("init")
    file = folder.write(FILE, SIGNER)
    folder.add("decision", "No git", "--cite", VERIFY)
    file.rename(folder.root / "moved.py")
    assert states(folder) == ["moved"]
    folder.write(FILE, CHANGED)
    assert states(folder, exit_code=1) == ["changed"]


@pytest.mark.parametrize("later", ["reversed", "deleted", "renamed"])
def test_a_base_sees_code_that_had_moved_before_it(project, later):
    code = "def verify(token, keys):\n    if not token.is_signed():\n        return False\n    return 1\n"
    project.write("a.py", code)
    project.add("decision", "Unsigned tokens fail", "--cite", "a.py#verify")
    project.commit()
    project.git("mv", "a.py", "signer.py")
    project.commit()
    project.git("checkout", "-qb", "later")
    project.write("other.py", "x = 1\n")
    assert project.json("check", "--base", "main")["citations"] == []
    edited = code.replace("False", "True")
    project.write("signer.py", edited if later == "reversed" else edited.replace("verify", "allow"))
    if later == "deleted":
        (project.root / "signer.py").unlink()
    project.commit()
    (found,) = project.json("check", "--base", "main", exit_code=1)["citations"]
    assert (found["cite"], found["concern"]) == ("a.py#verify", "high")
    assert len(project.json("review", "--base", "main")["attention"]["citations"]) == 1
