"""What the manual names in passing, often with placeholders, exists."""

import re

import pytest

from project_brain import commands
from support.tools import ROOT

# The migration table names other tools' options, and has a test that runs each of our calls.
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/migrating.md"})]
EVERYWHERE = {"--json", "--help", "--version"}
FLAGS = {name: {arg.flag for arg in commands.load(name).args} for name in commands.names()}


def text_of(*patterns):
    return "".join(file.read_text("utf-8") for each in patterns for file in ROOT.glob(each))


def unknown_options(text):
    of_benchmarks = set(re.findall(r'"(--[a-z-]+)"', text_of("scripts/benchmarks/*.py")))
    for span in re.sub(r"(?s)```.*?```", "", text).split("`")[1::2]:
        words = span.removeprefix("project-brain ").split() or [""]
        if words[0].startswith("--"):
            known = of_benchmarks.union(*FLAGS.values())
        elif words[0] in FLAGS:
            known = FLAGS[words[0]]
        else:
            continue
        yield from set(re.findall(r"(?<!\S)--[a-z-]+", span)) - known - EVERYWHERE


def test_an_option_of_another_command_is_noticed():
    assert list(unknown_options("Run `check --fix`, `list --fix` or `--fx`.")) == ["--fix", "--fx"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_options_and_variables_on_a_page_exist(page):
    text = page.read_text("utf-8")
    source = text_of("project-brain/**/*.py", "scripts/*.sh", "tests/support/*.py")
    assert list(unknown_options(text)) == []
    assert [name for name in re.findall(r"PROJECT_BRAIN_\w+", text) if name not in source] == []
