"""Every command that the manual shows is run, in a project like the one that it describes."""

import json
import os
import re
import subprocess

import pytest

from project_brain import commands
from project_brain.markdown import commonmark, frontmatter, links
from project_brain.notes.link_resolver import anchor_key
from support import stand_ins
from support.tools import ROOT

PAGES = [
    ROOT / "README.md",
    *sorted(p for p in (ROOT / "docs").glob("*.md") if p.stem != "commands"),
]
# Each of these has a test of its own, with the real program at the other end.
RUN_ELSEWHERE = ("mcp", "hook", "mempalace-bridge")
SIGNER = "class Signer:\n    def verify(self, token):\n        return token.is_signed()\n"


@pytest.fixture
def shop(project, home, tmp_path, monkeypatch):
    project.write("src/signer.py", SIGNER)
    project.commit()
    project.git("checkout", "-qb", "feature/rotation")
    project.write("src/rotate.py", "def rotate():\n    return 1\n")
    project.json("handoff", "Keys rotate.")
    project.commit()
    project.git("checkout", "-q", "main")
    project.git("merge", "--no-ff", "feature/rotation", "-m", "Merge")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    (home / "notes/.obsidian").mkdir(parents=True)
    (home / ".config/obsidian").mkdir(parents=True)
    vaults = {"vaults": {"a": {"path": str(home / "notes")}}}
    (home / ".config/obsidian/obsidian.json").write_text(json.dumps(vaults))
    stand_ins.install(tmp_path, monkeypatch)
    monkeypatch.setenv("PATH", str(ROOT / "bin"), prepend=os.pathsep)
    return project


def run(project, line):
    done = subprocess.run(
        line, shell=True, cwd=project.root, input="", capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def shown(page):
    """Our commands in any code block, and the lines that prepare files for them."""
    blocks = [block for block in commonmark.blocks(page.read_text("utf-8")) if block.kind == "code"]
    wanted = r"\s*(?:- run: |bin/)?((?:project-brain|mkdir|printf) .*)"
    lines = (re.match(wanted, line) for block in blocks for line in block.lines)
    return [
        re.sub(r"\$\{\{.*?\}\}|\$\{?GITHUB_BASE_REF\}?", "main", line[1]) for line in lines if line
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if shown(page)], ids=lambda page: page.stem
)
def test_the_commands_on_a_page_work_in_order(shop, page):
    if page.stem == "citations":
        shop.add("decision", "Verify with every key", "--cite", "src/signer.py#Signer.verify")
    for line in shown(page):
        run(shop, line)


@pytest.mark.parametrize("name", sorted(set(commands.names()) - set(RUN_ELSEWHERE)))
def test_an_example_runs_and_gives_the_keys_that_the_reference_lists(shop, name):
    if name == "update":
        shop.add("bug", "Login loops")
    if name == "confirm":
        shop.add("decision", "Verify with every key", "--cite", "src/signer.py")
    operation = commands.load(name)
    example = operation.example
    if "HASH" in example:
        example = example.replace("HASH", shop.json("read", "architecture")["hash"])
    assert set(operation.keys) <= set(json.loads(run(shop, f"project-brain --json {example}")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_between_pages_lead_somewhere(page):
    text = page.read_text("utf-8")
    for link in links.find(text, frontmatter.read(text)):
        target = page.parent / link.target if link.target else page
        assert target.exists(), link.target
        if link.anchor:
            headings = commonmark.headings(target.read_text("utf-8"))
            assert anchor_key(link.anchor) in [anchor_key(heading.text) for heading in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [p.name for p in (ROOT / "docs").glob("*.md") if f"(docs/{p.name})" not in readme] == []
