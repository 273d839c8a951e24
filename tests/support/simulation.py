"""A seeded team: three clones and two worktrees that use the real commands and real git."""

import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing

from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.index.condition import of_kind
from project_brain.notes.brain import Brain
from support import fork_server
from support.project import LAUNCHER, Project
from support.status_model import Claim, StatusModel

NAMES = ("fix", "feat/a-b", "feat-a/b", "spike", "chore")
FUNCTIONS = [(f"src/m{file}.py", f"f{number}") for file in range(3) for number in range(3)]
CLOCK_ERRORS = (0, 3 * 86400, -2 * 86400, 900, -40)
# kind: its first status, the one that a handoff closes it with, and those that an update may give
KINDS = {
    "decision": ("accepted", None, ("accepted", "proposed", "rejected")),
    "task": ("todo", "done", ("todo", "in-progress", "blocked", "done", "dropped")),
    "bug": ("open", "resolved", ("open", "resolved", "dropped")),
}
WEIGHTS = {
    "record": 18, "supersede": 5, "update": 24, "confirm": 5, "wrap": 9, "edit": 5, "commit": 7,
    "merge": 4, "squash": 4, "rebase": 4, "catch_up": 6, "cherry_pick": 6, "clean": 2, "compare": 3,
    "amend": 5, "forget": 1, "tidy": 1,
}  # fmt: skip
_BRIEFED_UP_TO = 80  # Records.
_WITH_A_WRONG_CLOCK = """
import runpy, sys, time
error, true_time = float(sys.argv.pop(1)), time.time
time.time = lambda: true_time() + error
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


class Member(Project):
    """A checkout whose clock is wrong by `error` seconds. Worktrees stay off main."""

    def __init__(self, root, error, may_use_main):
        super().__init__(root)
        self.error, self.may_use_main = error, may_use_main
        self.branch, self.forks = "", False

    def git(self, *words, check=True):
        now = f"@{int(time.time() + self.error)} +0000"
        env = {
            **os.environ,
            "GIT_AUTHOR_DATE": now,
            "GIT_COMMITTER_DATE": now,
            "GIT_EDITOR": "true",
        }
        done = subprocess.run(
            ["git", *words], cwd=self.root, env=env, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, f"git {words}: {done.stderr}{done.stdout}"
        return done.stdout.strip() if done.returncode == 0 else None

    def call(self, *words):
        if self.forks:
            done = fork_server.run(["--json", *words], self.root, self.error)
        else:
            python = [sys.executable, "-I", "-S", "-c", _WITH_A_WRONG_CLOCK, str(self.error)]
            command = [*python, LAUNCHER, "--json", *words]
            done = subprocess.run(command, cwd=self.root, capture_output=True)
        assert done.returncode == 0, f"{words}: {done.stdout} {done.stderr}"
        return json.loads(done.stdout)

    def files(self):
        """The id that ends each record's name."""
        folders = (self.root / ".brain/records").glob("*")
        return {name[-15:-3] for folder in folders for name in os.listdir(folder)}


class Simulation:
    weights = WEIGHTS

    def __init__(self, folder, seed, forks=False):
        self.random = random.Random(seed)
        self.model = StatusModel()
        self.written = {}  # Each acknowledged record's path and bytes, by id.
        self.retitled = {}  # The same for what a forget made of an update that it kept.
        self.kinds = {}
        self.replaces = {}  # By record: the notes that it supersedes, earlier versions apart.
        self.amends = {}  # By amendment: its earlier versions.
        self.stand_ins = {}  # By the id in a stand-in's name: its note, and if that was in force.
        self.tidied = []  # What each tidy removed.
        self.removed = set()  # All that a tidy or a forget was seen to remove.
        self.counts = Counter()
        self.faults = {
            "record conflicts": [],
            "lost notes": [],
            "wrong statuses": [],
            "wrong briefs": [],
            "changed by upkeep": [],
        }
        self.members = _set_up(folder)
        for member in self.members:
            member.forks = forks
            self._start_branch(member)

    def run(self, operations, progress=lambda done: None):
        """Every kind of operation happens at least once. Then all work lands, and is compared."""
        plan = self.random.choices(
            list(self.weights), list(self.weights.values()), k=operations - len(self.weights)
        )
        for done, name in enumerate([*plan, *self.weights]):
            progress(done)
            self.counts[name] += 1
            getattr(self, name)(self.random.choice(self.members))
        self._race_the_clocks()
        for member in self.members:
            self.merge(member)
        for member in self.members:
            member.git("fetch", "-q")
            member.git("switch", "-q", "--detach", "origin/main")
            self.compare(member, by_command=member is self.members[0])
            self._check_nothing_lost(member, self.written.keys() - self.removed)
        return self.faults

    def _race_the_clocks(self):
        """The slowest clock has the last word, which a short run may not bring about by chance."""
        slow, *_, fast = sorted(self.members, key=lambda member: member.error)
        self.record(fast, "bug")
        note = list(self.kinds)[-1]
        self._write(fast, ["update", note, "--status", "dropped"], [(note, "dropped")])
        self.squash(fast)
        self.catch_up(slow)
        self._write(slow, ["update", note, "--status", "resolved"], [(note, "resolved")])

    def _present(self, member):
        """The records that the model counts: with those that this checkout's tidies removed."""
        present = {self.stand_ins.get(name, name) for name in member.files()}
        for marker in (member.root / "tidied").glob("*"):
            present |= self.tidied[int(marker.name)]
        return present

    def _write(self, member, words, claims=()):
        saw = self._present(member)
        return self._note_down(member, member.call(*words)["path"], claims, saw)

    def _note_down(self, member, path, claims, saw):
        text, key = member.read(path), path[-15:-3]
        self.written[key] = (path, text)
        created = re.search(r'^created: "?([^"\n]+)', text, re.M)[1]
        if "/update/" in path:
            self.model.reopening[key] = {each[0] for each in saw if isinstance(each, tuple)}
        for note, status in claims:
            self.model.claim(note, Claim(key, created, status, saw))
        return key

    def _pick(self, member, *kinds):
        """Among the oldest few, so that members often disagree about the same note."""
        present = self._present(member)
        ids = {each[0] if isinstance(each, tuple) else each for each in present}
        present -= {old for new in ids & self.amends.keys() for old in self.amends[new]}
        present -= {each[0] for each in present if isinstance(each, tuple)}
        notes = [note for note, kind in self.kinds.items() if kind in kinds and note in present]
        return self.random.choice(notes[: self.random.choice((4, None))]) if notes else None

    def record(self, member, kind=None, replaced=None):
        kind = kind or self.random.choice(list(KINDS))
        words = ["add", kind, f"A {kind}", "--body", "## Why\n\nThe same words in every note."]
        words += ["--supersedes", replaced] if replaced else []
        cites = kind == "decision"
        words += ["--cite", "#".join(self.random.choice(FUNCTIONS))] if cites else []
        note = self._write(member, words, [(replaced, None)] if replaced else [])
        self.replaces[note] = [replaced] if replaced else []
        self.kinds[note], self.model.first[note] = kind, KINDS[kind][0]

    def supersede(self, member):
        self.record(member, "decision", self._pick(member, "decision"))

    def update(self, member):
        note = self._pick(member, *KINDS)
        if note is None:
            return self.record(member)
        status = self.random.choice(KINDS[self.kinds[note]][2])
        return self._write(member, ["update", note, "--status", status], [(note, status)])

    def confirm(self, member):
        note = self._pick(member, "decision")
        self.edit(member)
        return self._write(member, ["confirm", note]) if note else self.supersede(member)

    def wrap(self, member, left=("--next", "Go on")):
        note = self._pick(member, "task", "bug") if self.random.random() < 0.6 else None
        words = ["handoff", "Wrapped", *left, *(["--closes", note] if note else [])]
        handoff = self._write(member, words, [(note, KINDS[self.kinds[note]][1])] if note else [])
        self._check_brief(member, [handoff])
        return handoff

    def amend(self, member):
        old, present = self._pick(member, *KINDS), self._present(member)
        if old is None or self.model.status(old, present) == "superseded":
            return self.record(member)
        member.commit()
        before = self._statuses(member)
        named = [note for each in self.replaces[old] for note in self._latest(each, present)]
        carried = [
            note
            for note in named
            if note not in present or self.model.still_replaces(old, note, present)
        ]
        tied = {n: self.model.unanswered(old, n, present) for n in named if n not in carried}
        path = member.call("edit", old, "--amend", "--title", f"Version {len(self.written)}")[
            "path"
        ]
        versions = [*self.amends.get(old, ()), old]
        claims = [(note, None) for note in (*versions, *carried)]
        new = self._note_down(member, path, claims, present)
        for note in filter(tied.get, tied):
            self.model.claim(note, Claim(new, tied[note].created, None, {*tied[note].saw, old}))
            carried.append(note)
        self.kinds[new], self.model.first[new] = self.kinds[old], self.model.status(old, present)
        self.model.amend(new, versions, present)
        self.amends[new], self.replaces[new] = versions, carried
        self.counts["notes amended"] += 1
        after = self._statuses(member)
        expected = {**before, new: before[old], **{v: after[v] for v in versions if v in after}}
        self._check_same(member, "amend", expected, after)
        return self._check_same(member, "amend", after[old], "superseded")

    def _latest(self, note, present):
        """The amendments that stand for a note, or else the note itself."""
        later = [new for new, old in self.amends.items() if note in old and new in present]
        latest = {*later} - {old for new in later for old in self.amends[new]}
        return sorted(latest) or [note]

    def forget(self, member):
        note = self._pick(member, *KINDS)
        if note is None:
            return self.record(member)
        self._before_removing(member)
        if member.call("forget", note)["warnings"]:
            return None  # Another branch removes it too.
        before, present, files = self._statuses(member), self._present(member), member.files()
        meant = {note, *self.amends.get(note, ())} & files
        in_force = {key: self.model.is_in_force(key, present) for key in meant}
        result = member.call("forget", note, "--confirm")
        self.retitled.update({p[-15:-3]: (p, member.read(p)) for p in result["rewritten"]})
        for path in result["stand_ins"]:
            key = re.search(r"^id: (\w+)", member.read(path), re.M)[1]
            self.stand_ins[self._note_down(member, path, (), present)] = (key, in_force[key])
            later = {new for new in files & self.amends.keys() if key in self.amends[new]}
            self.model.spared.setdefault(key, []).append(later)
        self._after_removing(member, files - member.files(), meant)
        self.counts["notes forgotten"] += len(meant)
        expected = {key: status for key, status in before.items() if key not in meant}
        return self._check_same(member, "forget", expected, self._statuses(member))

    def tidy(self, member):
        self._before_removing(member)
        before, files = self._answers(member), member.files()
        member.call("tidy", "--older-than", "0d", "--confirm")
        self._check_same(member, "tidy", before, self._answers(member))
        # The marker travels with the commit, and tells the model which checkouts have this tidy.
        member.write(f"tidied/{len(self.tidied)}", f"{len(self.tidied)}\n")
        self.tidied.append(files - member.files())
        self.counts["records tidied"] += len(self.tidied[-1])
        self._after_removing(member, self.tidied[-1], set())

    def _before_removing(self, member):
        """As the manual says: fetch first, and push the removal, so that others can see it."""
        member.commit()
        member.git("fetch", "-q", "--prune")

    def _after_removing(self, member, gone, meant):
        member.commit("Remove")
        member.git("push", "-qf", "origin", f"HEAD:refs/heads/pending-{member.root.name}")
        self.removed |= gone
        self.faults["lost notes"] += [
            (member.root.name, n) for n in gone & self.kinds.keys() - meant
        ]

    def _statuses(self, member):
        """From the index, since `list` would also work out a diff for every stale note."""
        with closing(Catalog(Brain(str(member.root)))) as catalog:
            return {entry.key: entry.status for entry in catalog.notes(of_kind(*KINDS))}

    def _answers(self, member):
        with closing(Catalog(Brain(str(member.root)))) as catalog:
            pins = {
                entry.key: sorted(queries.citations_of(catalog, entry.n))
                for entry in catalog.notes(of_kind("decision"))
            }
        return self._statuses(member), member.call("brief")["text"], pins

    def _check_same(self, member, operation, expected, actual):
        if actual != expected:
            self.faults["changed by upkeep"].append((member.root.name, operation, expected, actual))

    def edit(self, member):
        path, name = self.random.choice(FUNCTIONS)
        value = self.random.randrange(1000)
        member.write(
            path, re.sub(rf"({name}\(\):\n    return )\d+", rf"\g<1>{value}", member.read(path))
        )

    def commit(self, member):
        member.commit()
        if member.branch != "main":
            member.git("push", "-qf", "origin", member.branch)

    def clean(self, member):
        files = member.files()
        member.git("clean", "-fdxq")
        member.call("restore")
        self._check_nothing_lost(member, files)
        self._check_same(member, "restore", set(), (member.files() - files) & self.removed)

    def catch_up(self, member, how=None):
        member.commit()
        member.git("fetch", "-q")
        self._integrate(member, how or self.random.choice(("merge", "rebase")), "origin/main")

    def cherry_pick(self, member):
        member.commit()
        member.git("fetch", "-q")
        others = ("--no-merges", "--topo-order", "--remotes", "^HEAD", "--", ".brain")
        # A removal is right only beside the records that it relied on, so nobody picks one.
        removals = member.git(
            "log", "-s", "--format=%H", "--no-renames", "--diff-filter=D", *others
        )
        offered = [each for each in member.git("rev-list", *others).split() if each not in removals]
        if offered:
            commit = self.random.choice(offered)
            self._integrate(member, "cherry-pick", "--keep-redundant-commits", commit)

    def merge(self, member):
        self._land(member, "--no-ff")

    def squash(self, member):
        self._land(member, "--squash")

    def rebase(self, member):
        self.catch_up(member, "rebase")
        self._land(member, "--ff-only")

    def _land(self, member, how):
        """Then the branch is deleted, and a new one takes a name that has been used before."""
        member.commit()
        member.git("fetch", "-q")
        member.git("switch", "-q", "--detach", "origin/main")
        self._integrate(member, "merge", how, member.branch)
        member.commit("Land")
        member.git("push", "-q", "origin", "HEAD:main", f":refs/heads/pending-{member.root.name}")
        member.git("branch", "-D", member.branch)
        self._start_branch(member)

    def _start_branch(self, member):
        taken = member.git("branch", "--format=%(refname:short)").split()
        names = (*NAMES, "main", "main") if member.may_use_main else NAMES
        member.branch = self.random.choice([name for name in names if name not in taken])
        member.git("switch", "-qc", member.branch, "origin/main")
        if member.branch != "main":
            self._check_brief(member, [])

    def _integrate(self, member, command, *words):
        """A conflict in code is settled by taking a side. One in the brain is a fault."""
        succeeded = member.git(command, *words, check=False) is not None
        while not succeeded:
            conflicts = member.git("diff", "--name-only", "--diff-filter=U").split()
            assert conflicts, f"git {command} {words} failed in {member.root} with no conflict"
            self.counts["conflicts in code"] += 1
            self.faults["record conflicts"] += [
                path for path in conflicts if path.startswith(".brain")
            ]
            member.git("checkout", "--theirs", *conflicts)
            member.commit("Resolve")
            succeeded = (
                command != "rebase" or member.git(command, "--continue", check=False) is not None
            )

    def compare(self, member, by_command=False):
        present, actual = self._present(member), self._statuses(member)
        if by_command:
            listed = member.call("list", "--type", ",".join(KINDS), "--limit", "100000")["results"]
            self.counts["contested at the end"] += sum(note["contested"] for note in listed)
            actual = {note["id"]: note["status"] for note in listed}
        forgotten = {each[0] for each in present if isinstance(each, tuple)}
        self._check_same(member, "forget", set(), (forgotten - present) & actual.keys())
        for note in present & self.kinds.keys() - forgotten:
            self.counts["statuses compared"] += 1
            expected = self.model.status(note, present)
            if actual.get(note) != expected:
                self.faults["wrong statuses"].append(
                    (member.root.name, note, actual.get(note), expected)
                )

    def _check_brief(self, member, expected):
        # A brief is the dearest command here, so a long run asks for ever fewer.
        if self.random.random() * len(self.written) > _BRIEFED_UP_TO:
            return
        self.counts["briefs compared"] += 1
        actual = [handoff["id"] for handoff in member.call("brief")["handoffs"]]
        if actual != expected:
            self.faults["wrong briefs"].append((member.root.name, member.branch, actual, expected))

    def _check_nothing_lost(self, member, notes):
        for note in notes:
            forms = (self.written[note], self.retitled.get(note, self.written[note]))
            if not any((member.root / p).exists() and member.read(p) == text for p, text in forms):
                self.faults["lost notes"].append((member.root.name, forms[0][0]))


def _set_up(folder):
    start = Project(folder / "start")
    start.git("init", "-q", "--template=", "--initial-branch=main")
    start.json("init")
    for path in dict(FUNCTIONS):
        functions = (f"def {name}():\n    return 0\n" for file, name in FUNCTIONS if file == path)
        start.write(path, "\n\n".join(functions))
    start.commit()
    start.git("clone", "-q", "--bare", "--template=", ".", folder / "origin.git")
    members = []
    for number, error in enumerate(CLOCK_ERRORS):
        root = folder / f"member-{number}"
        if number < 3:
            start.git("clone", "-q", "--template=", folder / "origin.git", root)
            Project(root).git("switch", "-q", "--detach")
            Project(root).git("branch", "-D", "main")
        else:
            members[number - 3].git("worktree", "add", "-q", "--detach", root)
        members.append(Member(root, error, may_use_main=number < 3))
    return members
