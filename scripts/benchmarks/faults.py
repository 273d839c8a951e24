"""The long runs of concurrent writers, killed writers and a brain at its limit."""

import argparse
import os
import tempfile
from pathlib import Path

from project_brain.notes.scan import MAX_NOTE_BYTES, MAX_NOTES
from support import stress
from support.project import Project


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch

        def new_project(name):
            project = Project(Path(scratch, name))
            project.git("init", "-q")
            project.json("init")
            return project

        written = stress.write_and_search_at_once(new_project("busy"), processes=16, rounds=20)
        print(f"16 processes at once: all {written} acknowledged writes found", flush=True)
        written = sum(
            stress.kill_writers(
                new_project(f"killed-{start}"), min(50, options.kills - start), options.seed + start
            )
            for start in range(0, options.kills, 50)
        )
        print(
            f"{options.kills} writers killed: all {written} acknowledged notes whole, no stuck lock",
            flush=True,
        )
        shapes = new_project("shapes")
        for filler in stress.FILLERS:
            stress.store_and_read_back(shapes, filler, MAX_NOTE_BYTES - 1000)
        print(f"2 MB notes of {len(stress.FILLERS)} shapes: stored, found and read within 1 GB")
        stress.fill_to_the_limit(new_project("full"), MAX_NOTES)
        print(f"{MAX_NOTES:,} notes: the last write accepted, the next refused, within 1 GB")


if __name__ == "__main__":
    main()
