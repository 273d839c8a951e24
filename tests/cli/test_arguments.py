import shlex

import pytest

from project_brain import commands
from project_brain.base.errors import WrongCall
from project_brain.cli.arguments import CommandLine

ADDED = {"kind": "bug", "title": "T"}


def parsed(text):
    line = CommandLine(shlex.split(text))
    return line.arguments(commands.load(line.command()))


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("add bug T --cite a b --cite c", {**ADDED, "cite": ["a", "b", "c"]}),
        ("add bug T --set a=1 b=2 --tag x y", {**ADDED, "set": ["a=1", "b=2"], "tag": ["x", "y"]}),
        ("add --cite a bug T", {**ADDED, "cite": ["a"]}),
        ("add bug --cite a b T", {**ADDED, "cite": ["a", "b"]}),
        ("add --tag x bug --cite a T", {**ADDED, "tag": ["x"], "cite": ["a"]}),
        ("add --cite a b -- bug T", {**ADDED, "cite": ["a", "b"]}),
        ("add bug T --forbid 'import x' 'eval('", {**ADDED, "forbid": ["import x", "eval("]}),
        ("handoff S --next 'Ship it' Test", {"summary": "S", "next": ["Ship it", "Test"]}),
        ("search --type bug old keys", {"query": ["old", "keys"], "type": ["bug"]}),
        ("search old keys --type bug task", {"query": ["old", "keys"], "type": ["bug", "task"]}),
        ("confirm N --cite a b", {"notes": ["N"], "cite": ["a", "b"]}),
        ("candidates --dismiss a b", {"dismiss": ["a", "b"]}),
    ],
)
def test_a_list_option_takes_the_words_that_the_command_does_not_need(text, given):
    assert parsed(text) == given


@pytest.mark.parametrize(
    "text",
    [
        "add rule T --forbid-command npm install",
        "add rule T --forbid import pickle",
        "handoff S --next Fix the bug",
        "handoff S --next Re-run tests",
        "add rule T --forbid-command docker-compose down",
        "add rule T --before ./deploy.sh prod",
        "add bug Login loops --cite a",
        "add bug T --body two words",
    ],
)
def test_text_that_lost_its_quotes_is_refused(text):
    with pytest.raises(WrongCall, match="Quote text that has spaces"):
        parsed(text)
