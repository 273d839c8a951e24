"""Time whole processes as multiples of a bare start of the same interpreter, in one run."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# From a small process of its own, since a child's peak starts at its parent's size.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Stopwatch:
    """Runs everything with an empty virtual environment's Python and a throwaway HOME."""

    def __init__(self, scratch, clock=time.perf_counter):
        self.clock = clock
        scratch = Path(scratch)
        subprocess.run(
            [sys.executable, "-m", "venv", "--without-pip", scratch / "venv"], check=True
        )
        (scratch / "home").mkdir(exist_ok=True)
        self.python = str(scratch / "venv" / "bin" / "python")
        self.env = {
            "PATH": f"{scratch / 'venv' / 'bin'}{os.pathsep}{os.defpath}",
            "HOME": str(scratch / "home"),
            "CLAUDE_PLUGIN_ROOT": str(ROOT),
            "LANG": "C.UTF-8",
        }

    def command(self, *words):
        return [self.python, str(ROOT / "bin" / "project-brain"), *map(str, words)]

    def hook(self, event):
        """The command line that the host really runs."""
        hooks = json.loads((ROOT / "hooks" / "hooks.json").read_text())["hooks"]
        return ["sh", "-c", hooks[event][0]["hooks"][0]["command"]]

    def seconds(self, command, cwd, stdin=b"", exit_codes=(0,)):
        start = self.clock()
        done = subprocess.run(command, cwd=cwd, env=self.env, input=stdin, capture_output=True)
        elapsed = self.clock() - start
        # A hook exits 0 even when it fails, and a failure is fast.
        failure = Path(self.env["HOME"], ".local/state/project-brain/last-hook-failure.log")
        if done.returncode not in exit_codes or failure.exists():
            log = failure.read_text() if failure.exists() else ""
            sys.exit(f"{command} failed: {done.stdout[-500:]} {done.stderr[-500:]} {log}")
        return elapsed

    def ratio(self, command, cwd, stdin=b"", runs=15, before=None, exit_codes=(0,)):
        """The median time over a bare start's median, and that in ms. The two are interleaved."""
        bare, timed = [], []
        for _ in range(runs + 1):
            if before:
                before()
            bare += [self.seconds([self.python, "-c", "pass"], cwd) for _ in range(3)]
            timed.append(self.seconds(command, cwd, stdin, exit_codes))
        median = statistics.median(timed[1:])
        return median / statistics.median(bare), median * 1000

    def megabytes(self, command, cwd):
        """The most memory that a command holds."""
        peak = subprocess.check_output([self.python, "-c", _PEAK, *command], cwd=cwd, env=self.env)
        return int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
