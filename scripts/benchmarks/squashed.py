"""The first `branches` beside thousands of squash-merged branches that have notes."""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks._timing import Stopwatch, children_cpu
from support import team
from support.project import Project

TARGET_SECONDS = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--branches", type=int, default=2000)
    count = parser.parse_args().branches
    with tempfile.TemporaryDirectory() as scratch:
        watch = Stopwatch(scratch, clock=children_cpu)
        os.environ.clear()
        os.environ.update(watch.env)
        project = Project(Path(scratch, "project"))
        project.git("init", "-q", "-b", "main")
        project.git("config", "user.name", "Benchmark")
        project.git("config", "user.email", "bench@example.com")
        project.json("init")
        project.commit()
        team.old_branches(project, count)
        runs = []
        for _ in range(5):
            shutil.rmtree(project.root / ".brain/cache", ignore_errors=True)
            runs.append(watch.seconds(watch.command("branches"), project.root))
        merged = list(team.states(project).values()).count("merged")
    seconds = statistics.median(runs)
    print(f"{merged:,} of {count:,} branches found merged, with no index or cache")
    print(f"{seconds:.1f} s of CPU, git's included (target: under {TARGET_SECONDS})")
    return int(merged != count or seconds >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
