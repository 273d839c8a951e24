"""What every command promises, whatever it does."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from project_brain import __version__, commands
from project_brain.cli.arguments import CommandLine
from project_brain.commands import _tools as mcp_tools
from project_brain.commands._declaration import GROUPS
from project_brain.markdown import frontmatter
from project_brain.notes.kinds import KINDS
from support.tools import ROOT

SKILLS = sorted((ROOT / "skills").glob("*/SKILL.md"))


def parses(words):
    line = CommandLine(words)
    name = line.command()
    if name:
        operation = commands.load(name)
        given = line.arguments(operation)
        for arg in operation.args:
            arg.value(given.get(arg.name))
    return name or line.help


@pytest.mark.parametrize("name", commands.names())
def test_a_command_has_help_and_an_example_that_parses(folder, name):
    operation = commands.load(name)
    assert operation.name == name and operation.group in GROUPS
    done = folder.run(name, "--help")
    assert done.returncode == 0 and operation.example in done.stdout
    assert parses(shlex.split(re.split(r" [>|] ", operation.example)[0])) == name


def test_the_reference_is_up_to_date():
    made = subprocess.check_output([sys.executable, ROOT / "scripts/reference", "--print"])
    assert (ROOT / "docs/commands.md").read_bytes() == made, "run scripts/reference"


def test_the_plugin_and_the_package_have_one_version():
    assert f'"version": "{__version__}"' in (ROOT / ".claude-plugin/plugin.json").read_text()


@pytest.mark.parametrize("skill", SKILLS, ids=lambda skill: skill.parent.name)
def test_a_skill_is_short_and_names_only_what_exists(skill):
    text = skill.read_text()
    fields = frontmatter.read(text).fields
    assert fields["name"] == skill.parent.name
    assert len(fields["description"]) < 300 and text.count("\n") < 60
    for command in re.findall(r'/bin/project-brain" ([^`\n]*)', text):
        assert parses(shlex.split(command))
    assert "`project-brain" not in text[frontmatter.read(text).body_start :], (
        "bin/ may not be on PATH"
    )
    known = {*commands.names(), *KINDS, *(s for kind in KINDS.values() for s in kind.statuses)}
    for tool in mcp_tools.schemas():
        known.update(tool["inputSchema"]["properties"])
    for name in commands.names():
        known.update(word for arg in commands.load(name).args for word in (arg.name, arg.flag))
    assert set(re.findall(r"`([a-z_-]*[a-z])`", text)) - known - {"workaround"} == set()


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["serch"], "unknown-command"),
        (["list", "--typo"], "unknown-option"),
        (["list", "--limit"], "missing-argument"),
        (["list", "--limit", "few"], "bad-argument"),
        (["list", "--type", "decison"], "invalid-value"),
        (["list", "--since", "01/02/2026"], "bad-date"),
        (["add", "decision"], "missing-argument"),
        (["add", "decision", "Two", "words"], "bad-argument"),
        (["add", "decision", "T", "--set", "novalue"], "bad-argument"),
        (["add", "decision", "T", "--body-file", "absent"], "no-file"),
        (["read", "nothing"], "no-such-note"),
        (["-C", "absent", "list"], "no-folder"),
    ],
)
def test_a_wrong_call_exits_2_with_a_code(project, words, code):
    assert project.error(*words)["code"] == code


def test_text_that_looks_like_an_option_is_text(project):
    added = project.json("add", "gotcha", "--body", "--json", "--", "--force is dangerous")
    note = project.json("read", added["id"])
    assert (note["title"], note["body"]) == ("--force is dangerous", "--json\n")


def test_the_demo_shows_the_loop_and_leaves_nothing(folder, tmp_path, home):
    (tmp_path / "scratch").mkdir()
    outputs = [
        step["output"]
        for step in folder.json("demo", env={"TMPDIR": str(tmp_path / "scratch")})["steps"]
    ]
    brief, _, prompt, quiet, search, loud, rule, check, branches = outputs[4:]
    assert "stopped this call" in outputs[1] and "second lock file" in outputs[1]
    assert "Add the rotate command" in brief
    assert "Verify tokens with every key" in prompt and "cited code unchanged" in prompt
    assert "low concern" in quiet and "CHANGED" not in quiet and "confirm" not in quiet
    assert "low concern" in search
    assert "CHANGED" in loud and "self.keys[0]" in loud
    assert "src/cache.py:1 uses `import pickle`" in rule
    assert "FORBIDDEN" in check and "CHANGED" in check and "merged" in branches
    assert [*(tmp_path / "scratch").iterdir(), *folder.root.iterdir()] == []
    assert [path.name for path in home.iterdir()] == [".gitconfig"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_title_that_the_locale_cannot_spell_is_refused_with_the_remedy(project):
    done = subprocess.run(
        [sys.executable, "-X", "utf8=0", project.launcher, "add", "gotcha", "Café trap"],
        cwd=project.root,
        env={**os.environ, "LC_ALL": "C"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode != 0 and "LC_ALL=C.UTF-8" in done.stderr and "bug" not in done.stderr
    assert project.json("list", "--type", "gotcha")["results"] == []
