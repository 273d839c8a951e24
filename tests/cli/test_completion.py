"""Press Tab in the real shells."""

import os
import re

import pytest

from support import debian
from support.project import LAUNCHER
from support.terminal import Terminal

# How to start each with no user settings, and load the script as its opening comment says.
SHELLS = {
    "bash": (["--norc"], 'eval "$(project-brain completion bash)"'),
    "zsh": (["-f"], 'autoload compinit; compinit -uD; eval "$(project-brain completion zsh)"'),
    "fish": (["--no-config"], "project-brain completion fish | source"),
}
COMPLETED = {
    "sear": "search",
    "--json hando": "--json handoff",
    "add gotc": "add gotcha",
    "add --tag x decis": "add --tag x decision",
    "add decision title --superse": "add decision title --supersedes",
    "list --sort mod": "list --sort modified",
    "list --sort=mod": "list --sort=modified",
    "update x --status in-p": "update x --status in-progress",
    "recall source/sig": "recall source/signer.py",
    "read open-q": "read open-questions",
    "read Key": "read Key rotation $(touch ran)",
    "-C ../other read els": "-C ../other read elsewhere",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_values_files_and_notes(project, shell):
    options, load = SHELLS[shell]
    project.write("source/signer.py", "")
    project.write(".brain/wiki/Key rotation $(touch ran).md", "Text")
    project.write("../other/.brain/brain.json", "{}")
    project.write("../other/.brain/wiki/elsewhere.md", "Text")
    env = {"PATH": f"{LAUNCHER.parent}{os.pathsep}{os.environ['PATH']}", "TERM": "dumb"}
    completed = {}
    with Terminal([debian.program(shell), *options], project.root, 200, env) as terminal:
        terminal.type(f"{load}; printf '<%s>' ready\r")
        terminal.read("<ready>")
        for typed in COMPLETED:
            # After Tab, go to the line's start and have the shell print the words that it holds.
            terminal.type(f"project-brain {typed}\t\x05 end\x01printf '<%s>' \r")
            words = re.findall(r"<([^<>%]+)>", terminal.read("<end>"))
            completed[typed] = " ".join(words[1:-1]).rstrip("=")
    assert completed == COMPLETED
    assert not (project.root / "ran").exists()


def test_the_shell_must_be_named(folder):
    assert "bash, zsh or fish" in folder.error("completion")["message"]
    assert folder.error("completion", "csh")["code"] == "invalid-value"
