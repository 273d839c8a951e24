"""What a person sees, on a real pseudo-terminal, and what a pipe gets instead."""

import json
import os
import re
import subprocess
import sys

import pytest

from project_brain import commands as operations
from project_brain.cli.screen import cells
from support.project import LAUNCHER
from support.terminal import Terminal, on_terminal, uncoloured
from support.tools import ROOT
from support.transcripts import Transcript

CONTROLS = "\x1b]0;owned\x07\x1b[2J\x9b31m\x08\x7f\u202e"


def page(project, name, title, body="", **fields):
    header = "".join(f"{k}: {json.dumps(v)}\n" for k, v in {"title": title, **fields}.items())
    project.write(f".brain/wiki/{name}.md", f"---\n{header}---\n{body}\n")


def test_help_opens_with_the_daily_commands_and_lists_every_one(folder):
    text = folder.run("--help").stdout
    names = re.findall(r"^  ([a-z-]+)(?:  |$)", text, re.M)
    assert re.findall(r"^([\w -]+):$", text, re.M)[0] == "Daily"
    assert names[:3] == ["brief", "search", "recall"]
    assert sorted(names) == operations.names()


def test_help_fits_a_narrow_terminal(folder):
    for words in (["--help"], ["add", "--help"]):
        text = uncoloured(on_terminal(folder, *words, columns=50)).partition("Example:")[0]
        assert 40 < max(map(len, text.split("\n"))) <= 50


@pytest.mark.parametrize("columns", [30, 60, 120])
def test_a_table_is_aligned_and_fits_whatever_the_script(project, columns):
    page(project, "長い名前", "鍵の更新は毎月おこなう" * 10, type="decision")
    page(project, "cafe", "Cafe\u0301 " + "word " * 40, type="decision", status="proposed")
    heading, *rows = uncoloured(
        on_terminal(project, "list", "--type", "decision", columns=columns)
    ).splitlines()
    assert len(rows) == 2
    assert all(columns - 6 <= cells(row) <= columns for row in rows)
    starts = {cells(row[: re.search("鍵|Cafe", row).start()]) for row in rows}
    assert starts == {heading.index("TITLE")}


def test_a_narrow_table_still_says_that_code_changed(project):
    project.write("a.py", "A = 1\n")
    project.add("decision", "A is one", "--cite", "a.py")
    project.write("a.py", "A = 2\n")
    assert "CITED CODE CHANGED" in on_terminal(project, "list", columns=40)


def test_matches_are_highlighted_on_a_terminal_only(project):
    page(project, "keys", "Rotating keys", "We call `rotateKey` in the night.")
    shown = on_terminal(project, "search", "the rotate")
    assert set(re.findall(r"\x1b\[1;33m(.*?)\x1b", shown)) == {"Rotating", "rotateKey"}
    for env in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
        assert on_terminal(project, "search", "the rotate", env=env) == uncoloured(shown)
    piped = project.run("search", "the rotate").stdout
    assert piped.startswith(".brain/wiki/keys.md: Rotating keys") and "\x1b" not in piped


def test_reports_are_laid_out_and_lose_nothing(project):
    page(project, "lost", "Lost", "See [[nowhere]].")
    audit = project.add("audit", "It is out of date", "--set", "target=index")
    project.git("checkout", "-qb", "feature")
    project.json("handoff", "Began", "--purpose", "Rotate the keys")
    for command, pattern in {
        "lint": r"lost\.md\n(?s:.*) +4  (error|warning) .*nowhere",
        "audit-open": rf"warn +{audit['id']} .*It is out of date",
        "branches": r"\* +feature +active .*Rotate the keys",
        "doctor": r"ok +python",
    }.items():
        shown = uncoloured(on_terminal(project, command, columns=100))
        assert re.search(pattern, shown), shown
    closing = project.run("lint").stdout.splitlines()[-1]
    assert uncoloured(on_terminal(project, "lint")).splitlines()[-1] == closing


def test_no_switch_of_search_gives_results_that_cannot_be_laid_out(project):
    project.add("gotcha", "Keys rotate at night")
    Transcript(project.root).ask("Why at night?").answer("Keys rotate when it is quiet.")
    project.json("sync")
    switches = [arg.flag for arg in operations.load("search").args if arg.kind == "flag"]
    assert "--transcripts" in switches
    for switch in (*switches, "--in=all"):
        shown = uncoloured(on_terminal(project, "search", "rotate", switch))
        assert "Keys rotate" in shown, shown


def test_usage_fits_a_narrow_terminal_and_keeps_its_figures(project):
    used = {"input_tokens": 12_345_678, "output_tokens": 9, "cache_read_input_tokens": 10**10}
    Transcript(project.root).answer("Done.", id="a", model="a-model-with-a-long-name", usage=used)
    for words, periods in (([], 3), (["--since", "2d"], 1)):
        shown = uncoloured(on_terminal(project, "usage", *words, columns=70))
        assert len(re.findall(r"a-model-with-a-long-name +1 +12,345,678 +9 ", shown)) == periods
        assert max(map(len, shown.splitlines())) <= 70


def test_usage_on_a_terminal_lists_served_and_unserved_notes_one_to_a_line(project):
    for title in ("Keys rotate", "Clocks drift"):
        project.json("add", "gotcha", title, "--body", "Mind it.")
    project.json("read", "Keys rotate")
    served, never = uncoloured(on_terminal(project, "usage", columns=120)).split("Never served")
    assert re.search(r"^  Keys rotate .*: 1 time", served, re.MULTILINE), served
    assert re.search(r"^  Clocks drift ", never, re.MULTILINE), never


def test_control_characters_never_reach_the_terminal(project):
    text = f"alarm {CONTROLS} [[{CONTROLS}]]"
    page(project, f"odd{CONTROLS}", text, text, type=text, status=text, cites=[text], tags=[text])
    page(project, "known", text, text, type="audit", severity=text, target=text)
    commands = ("list", "search alarm", "read known", "check", "lint", "brief", "audit-open")
    for command in (*commands, "read known --json", "read knwn", "completion --notes"):
        shown = on_terminal(project, *command.split(), env={"NO_COLOR": "1"})
        assert shown.strip(), command
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", shown), command
    assert CONTROLS in project.json("read", "known")["body"]


def test_slips_get_a_suggestion(project):
    assert "Did you mean: search" in project.run("serach", "x").stderr
    assert "Did you mean: --limit" in project.run("list", "--limt", "1").stderr
    assert "Did you mean: Architecture" in project.run("read", "architectrue").stderr


@pytest.mark.parametrize("words", [["list"], ["list", "--json"], ["--help"]])
def test_a_closed_pipe_is_quiet(project, words):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, LAUNCHER, *words]
    done = subprocess.run(command, cwd=project.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_output_that_cannot_be_written_is_an_error(project):
    with open(project.write("read-only", ""), "rb") as unwritable:
        command = [sys.executable, LAUNCHER, "list"]
        done = subprocess.run(command, cwd=project.root, stdout=unwritable, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert b"could not be written" in done.stderr and b"Traceback" not in done.stderr


def test_progress_shows_on_a_terminal_only_and_is_erased(tmp_path):
    work = (
        "import time; from project_brain.base import progress\n"
        "for _ in progress.track('Indexing', range(2)): time.sleep(0.45)"
    )
    command, env = [sys.executable, "-c", work], {"PYTHONPATH": str(ROOT / "project-brain")}
    piped = subprocess.Popen(command, env=env, stderr=subprocess.PIPE)
    with Terminal(command, tmp_path, env=env) as terminal:
        *_, last, erased = filter(None, terminal.read().split("\r"))
    assert last == f"Indexing 2/2 [{'#' * 20}]"
    assert erased == " " * len(last)
    assert piped.communicate()[1] == b""


def test_a_pipe_pays_nothing_for_the_terminal(project):
    command = [sys.executable, "-X", "importtime", LAUNCHER, "search", "index"]
    imported = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
    assert set(re.findall(r"project_brain\.cli\.(\w+)", imported)) == {"main", "arguments"}
