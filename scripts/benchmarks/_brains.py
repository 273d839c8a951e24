"""Build a git repository with real code and a committed brain of real prose, the same each time."""

import ast
import gzip
import json
import os
import random
import re
import subprocess
import sysconfig
from pathlib import Path

from project_brain.base import clock
from project_brain.citations.checker import Checker
from project_brain.git import repo
from project_brain.notes import names
from project_brain.notes.kinds import KINDS, LEVELS
from project_brain.writing import new_record
from support.project import Project
from support.tools import SHARED

NOTE_BYTES = 2000
CITING_SHARE = 0.2
UNCITED_FILE = "src/uncited.py"
CITED_DECLARATION = "src/base64.py#b64decode"
MIX = {
    "decision": 24, "gotcha": 10, "handoff": 12, "progress": 6, "task": 8, "bug": 7, "question": 2,
    "plan": 1, "update": 10, "page": 12, "feature": 4, "concept": 4,
}  # fmt: skip
_TAGS = ("auth", "storage", "network", "billing", "deploy", "testing", "api", "security")
_SOURCE_FILES = 120
_FIRST_DAY = 1_735_689_600
_SPAN_SECONDS = 600 * 86400
_GIT = ("-c", "user.name=Benchmark", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")


def build(root, count):
    """A project at `root` whose brain has `count` notes besides the first pages. Gives the root."""
    project = Project(root)
    _git(root, "init", "-q", "--template=", "--initial-branch=main")
    project.json("init")
    declarations = _copy_code(project)
    commit(root, "Add the code")
    author = _Author(project, declarations, count)
    for number in range(count):
        project.write(*author.note(number))
    commit(root, "Add the notes")
    return project.root


def commit(root, message):
    # Straight into one pack: a loose object for each of 100,000 notes takes minutes.
    _git(root, "-c", "core.bigFileThreshold=1", "-c", "core.compression=1", "add", "-A")
    _git(root, "commit", "-q", "-m", message)


def _git(root, *words):
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *_GIT, *words], cwd=root, env=env, check=True)


def paragraphs():
    """The AWS guides where that data set is present, and otherwise Python's reference manual."""
    corpus = SHARED / "data" / "search" / "awsdocs" / "corpus.jsonl.gz"
    if corpus.exists():
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
    else:
        from pydoc_data.topics import topics

        texts = topics.values()
    pieces = (piece.strip() for text in texts for piece in text.split("\n\n"))
    markup = re.compile(r'<a name="[^"]*"></a>|\\(?=\W)')
    return [markup.sub("", p) for p in pieces if 40 < len(p) < 1200 and "```" not in p]


def _copy_code(project):
    """Copy modules of the standard library into src/, and give their functions as citations."""
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    declarations = []
    for file in [f for f in library if 4000 < f.stat().st_size < 40000][:_SOURCE_FILES]:
        project.write(f"src/{file.name}", file.read_bytes())
        tree = ast.parse(file.read_bytes())
        functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
        declarations += [f"src/{file.name}#{name}" for name in sorted(functions)]
    project.write(UNCITED_FILE, "def answer():\n    return 42\n")
    return declarations


class _Author:
    def __init__(self, project, declarations, count):
        self.random = random.Random(count)
        self.count = count
        self.paragraphs = paragraphs()
        self.position = 0
        checkout = repo.find(str(project.root))
        checker = Checker(str(project.root), checkout)
        cited = self.random.sample(declarations, min(len(declarations), max(count // 10, 1)))
        self.citations = [checker.pin(written).stored for written in cited]
        self.commit = checkout.head()[:12]
        self.open_work, self.decisions, self.handoffs = [], [], []

    def note(self, number):
        """A path and its bytes."""
        kind = self.random.choices(list(MIX), list(MIX.values()))[0]
        kind = "task" if kind == "update" and not self.open_work else kind
        body = self._prose()
        title = " ".join(re.findall(r"[A-Za-z][\w-]*", body)[:8]) or "Untitled"
        created = clock.from_seconds(_FIRST_DAY + number * _SPAN_SECONDS // self.count)
        key = "".join(self.random.choices("abcdefghjkmnpqrstvwxyz23456789", k=12))
        fields = {
            "id": key if KINDS[kind].is_record else None, "type": kind, "title": title,
            "created": created, "branch": "main", "commit": self.commit, "author": "Benchmark",
            "agent": "cli", "tags": self.random.sample(_TAGS, 2), **self._relations(kind, key),
        }  # fmt: skip
        if self.random.random() < CITING_SHARE:
            fields["cites"] = [self.random.choice(self.citations)]
        name = names.record_name(created, title, key) if fields["id"] else f"page-{number}.md"
        return f".brain/{KINDS[kind].folder}/{name}", new_record.compose(fields, body)

    def _prose(self):
        """The next run of paragraphs, so that a note keeps to one subject."""
        taken = []
        while sum(map(len, taken)) < NOTE_BYTES - 450:
            taken.append(self.paragraphs[self.position % len(self.paragraphs)])
            self.position += 1
        return "\n\n".join(taken)

    def _relations(self, kind, key):
        """Most work gets closed, some decisions replace others, and handoffs form a chain."""
        if kind in ("task", "bug"):
            self.open_work.append((key, KINDS[kind].closed_as))
            return {"priority" if kind == "task" else "severity": self.random.choice(LEVELS)}
        if kind == "update":
            target, status = self.open_work.pop(self.random.randrange(len(self.open_work)))
            return {"updates": [target], "to": status}
        if kind == "decision":
            replaced = (
                [self.decisions.pop()] if self.decisions and self.random.random() < 0.1 else []
            )
            self.decisions.append(key)
            return {"supersedes": replaced, "after": replaced}
        if kind == "handoff":
            self.handoffs.append(key)
            steps = [" ".join(self.random.choice(self.paragraphs).split()[:12]) for _ in range(2)]
            return {"next": steps, "after": self.handoffs[-2:-1]}
        return {}
