"""Five clones and worktrees at work: conflicts, lost notes, and statuses against a model."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from support.protected_main import ProtectedMain
from support.simulation import Simulation

GIT_CONFIG = "[user]\nname = Simulation\nemail = simulation@example.com\n[gc]\nauto = 0\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--protected-main", action="store_true", help="only squash merges reach main"
    )
    options = parser.parse_args()
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, ".gitconfig").write_text(GIT_CONFIG)
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(HOME=scratch, PATH=path, LANG="C.UTF-8", GIT_CONFIG_NOSYSTEM="1")
        team = ProtectedMain if options.protected_main else Simulation
        simulation = team(Path(scratch), options.seed, forks=True)

        def progress(done):
            if done and not done % 250:
                found = [fault for each in simulation.faults.values() for fault in each]
                print(f"{done:,} done, {len(found)} faults", *found[-5:], file=sys.stderr)

        faults = simulation.run(options.operations, progress)
    print(
        f"{options.operations:,} operations, seed {options.seed}, {time.monotonic() - start:.0f} s"
    )
    print(f"{len(simulation.written):,} records written")
    print(", ".join(f"{count:,} {name}" for name, count in sorted(simulation.counts.items())))
    for kind, found in faults.items():
        print(f"{kind:<18}{len(found):>5}   target 0", *found[:3])
    return int(any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())
