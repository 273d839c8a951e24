"""The seeded team, where main takes only squash merges and nobody runs `merged`."""

import re

from support.project import Project
from support.simulation import WEIGHTS, Simulation

_LANDINGS_PAST_MAIN = 3


class ProtectedMain(Simulation):
    """It keeps its own account of which steps are stale and which blockers stand."""

    weights = {**WEIGHTS, "merge": 0, "rebase": 0, "squash": 12, "wrap": 14, "unblock": 2}

    def __init__(self, folder, seed, forks=False):
        self.steps, self.blockers, self.cleared_by = {}, {}, {}
        self.on_main, self.overtaken = set(), set()
        super().__init__(folder, seed, forks)
        self.faults.update({"stale steps": [], "lost steps": [], "wrong blockers": []})
        self.reader = Project(folder / "start")
        self.reader.git("remote", "add", "origin", folder / "origin.git")
        # The last thing ever committed straight to main, as `bootstrap` would leave it.
        first = self.reader.json("handoff", "Began", "--next", "Step 0.")
        self.first = self._note_down(self.reader, first["path"], (), set())
        self.steps[self.first] = "Step 0."
        self.reader.commit()
        self.reader.git("push", "-q", "origin", "main")
        self.on_main = {self.first}

    def wrap(self, member, left=()):
        step, blocker = f"Step {len(self.steps)}.", f"Blocker {len(self.steps)}."
        is_blocked = len(self.steps) % 2
        handoff = super().wrap(member, ["--next", step, *(["--blocked", blocker] * is_blocked)])
        self.steps[handoff] = step
        self.blockers.update({handoff: blocker} if is_blocked else {})

    def unblock(self, member):
        """On whichever branch the member is."""
        standing = sorted(self._standing(member.files() & self.on_main))
        if standing:
            handoff = self.random.choice(standing)
            update = self._write(member, ["update", handoff, "--status", "retired"])
            self.cleared_by[update] = handoff
            self.counts["blockers cleared"] += 1

    def _replaced(self, present):
        """The handoffs that a later one of their own branch names."""
        found = set()
        for key in present & self.steps.keys():
            named = set(re.findall(r"\w{12}", self._field(key, "after"))) & self.steps.keys()
            found |= {k for k in named if self._field(k, "branch") == self._field(key, "branch")}
        return found

    def _field(self, key, name):
        return "".join(re.findall(rf"^{name}:(.*(?:\n  - .*)*)", self.written[key][1], re.M))

    def _standing(self, present):
        cleared = {self.cleared_by[update] for update in present & self.cleared_by.keys()}
        return present & self.blockers.keys() - cleared - self._replaced(present)

    def _land(self, member, how):
        super()._land(member, "--squash")

    def _start_branch(self, member):
        """A branch has just landed, unless the run is beginning."""
        member.may_use_main = False
        super()._start_branch(member)
        if self.on_main:
            self._check_after_landing(member)

    def _check_after_landing(self, member):
        before = self.reader.git("rev-parse", "HEAD")
        self.reader.git("pull", "-q", "--ff-only", "origin", "main")
        if self.reader.git("diff", "--name-only", before, "--", ".", ":!.brain"):
            self.overtaken |= self.on_main
        self.on_main = member.files()
        latest = self.on_main & self.steps.keys() - self._replaced(self.on_main)
        latest -= {self.cleared_by[update] for update in self.on_main & self.cleared_by.keys()}
        on_main, on_branch = self.reader.json("brief"), member.call("brief")
        self.counts["briefs after a landing"] += 2
        stale = self.steps.keys() - (latest - self.overtaken)
        # Main keeps its own handoff's steps for a landing or two.
        spared = {self.first} if len(latest) <= _LANDINGS_PAST_MAIN else set()
        for brief, keys in ((on_main, stale - spared), (on_branch, stale)):
            self.counts["stale steps looked for"] += len(keys)
            self.faults["stale steps"] += [k for k in keys if self.steps[k] in brief["text"]]
            shown = sorted(each["id"] for each in brief["other_blockers"])
            if shown != sorted(self._standing(self.on_main)):
                self.faults["wrong blockers"].append((shown, self._standing(self.on_main)))
        # Each step is shown or counted, unless a later handoff's writer was told to take it over.
        taken = " ".join(self._field(key, "landed") for key in self.on_main & self.steps.keys())
        latest = {key for key in latest if key not in taken}
        shown = len(on_main["next"]) + sum(len(each["next"]) for each in on_main["landed"])
        unmerged = on_main["text"].count("but it is not merged")
        counted = on_main["passed_steps"] + on_main["omitted"].get("landed branches", 0)
        if shown + unmerged + counted + len(on_main["stalled"]) != len(latest):
            self.faults["lost steps"].append((shown, unmerged, counted, len(latest)))
