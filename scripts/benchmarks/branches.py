"""The brief, `add` and the git hooks in a repository with many old branches and some worktrees."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import _brains
from benchmarks._timing import Stopwatch, children_cpu
from project_brain.base import files

TARGETS = {1000: 8, 10000: 15}
WORKTREES = 3


class Scene:
    """A brain whose old branches each left a handoff: half were squashed, and half are parked."""

    def __init__(self, watch, root, notes, branches):
        self.watch, self.root = watch, _brains.build(root, notes)
        self.git("config", "user.name", "Benchmark")
        self.git("config", "user.email", "bench@example.com")
        self.git("config", "gc.auto", "0")
        self.git("fast-import", "--quiet", stdin=self._old_branches(branches))
        self.git("reset", "-q", "--hard")
        self.git("pack-refs", "--all")
        for number in range(WORKTREES):
            sibling = root.with_name(f"{root.name}-{number}")
            self.git("worktree", "add", "-q", "-b", f"side-{number}", sibling)
            add = watch.command("add", "gotcha", f"Side {number}", "--cite", _brains.UNCITED_FILE)
            watch.seconds(add, sibling)
        time.sleep(3)  # A folder that has only just changed is listed again each time.

    def git(self, *words, stdin=None):
        command = ["git", *map(str, words)]
        subprocess.run(command, cwd=self.root, env=self.watch.env, input=stdin, check=True)

    def _old_branches(self, count):
        def commit(ref, parent, files):
            head = f"commit refs/heads/{ref}\ncommitter B <b@example.com> 1750000000 +0000\n"
            changes = (f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files)
            return f"{head}data {len(ref)}\n{ref}\n{parent}{''.join(changes)}\n"

        stream = "reset refs/heads/main\nfrom refs/heads/main^0\n\n"
        for number in range(count):
            header = f"id: old{number:09}\ntype: handoff\nbranch: old-{number}\nagent: cli"
            files = (
                (f"src/old_{number}.py", f"value = {number}\n"),
                (
                    f".brain/records/handoff/old-{number}.md",
                    f"---\n{header}\nnext: [Go]\n---\nOld\n",
                ),
            )
            stream += commit(f"old-{number}", "from refs/heads/main\n", files)
            stream += commit("main", "", files) if number % 2 else ""
        return stream.encode()

    def report(self, label, command, target=None, stdin=b"", before=None, runs=5):
        ratio, milliseconds = self.watch.ratio(command, self.root, stdin, runs, before)
        goal = f"target {target}" if target else ""
        print(f"  {label:<46}{ratio:>6.1f} starts {milliseconds:>6.0f} ms   {goal}", flush=True)

    def measure(self, target):
        watch, start = self.watch, self.watch.hook("SessionStart")
        payload = json.dumps({"cwd": str(self.root), "session_id": "one"}).encode()
        add = watch.command("add", "gotcha", "A trap", "--cite", _brains.UNCITED_FILE)

        def work():
            watch.seconds(add, self.root)
            self.git("add", ".brain/records/gotcha")
            self.git("commit", "-q", "-m", "Work")
            time.sleep(0.1)

        # A hook indexes only what it has time for. `speed` measures that; here it is done first.
        watch.seconds(watch.command("brief"), self.root)
        self.report("SessionStart on main", start, target, payload)
        self.report("  after a new note and a commit", start, target, payload, work)
        self.git("switch", "-qc", "feature")
        watch.seconds(watch.command("handoff", "Begun", "--next", "Go on"), self.root)
        self.report("SessionStart on a branch", start, target, payload)
        self.report("  after a new note and a commit", start, target, payload, work)
        self.report("add", watch.command("add", "gotcha", "A trap"), target)
        first = watch.seconds(watch.command("branches"), self.root)
        self.report(
            f"branches (after a first run of {first:.1f} s)", watch.command("branches"), runs=1
        )
        watch.seconds(watch.command("hook-install"), self.root)
        for hook, *words in (
            ("post-checkout", "a", "b", "1"),
            ("post-merge", "0"),
            ("post-commit",),
        ):
            self.report(f"git's {hook} hook", [f".git/hooks/{hook}", *words], runs=3)
        with files.Lock(str(self.root / ".git/project-brain/queue.lock"), timeout=120):
            print("  The background job has ended.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, nargs="+", default=list(TARGETS))
    parser.add_argument("--branches", type=int, default=200)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    options = parser.parse_args()
    clock = children_cpu if options.cpu else time.perf_counter
    for notes in options.notes:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"{notes:,} notes, {options.branches} old branches, {WORKTREES} other worktrees")
            watch = Stopwatch(scratch, clock)
            scene = Scene(watch, Path(scratch, "project"), notes, options.branches)
            scene.measure(TARGETS.get(notes))


if __name__ == "__main__":
    main()
