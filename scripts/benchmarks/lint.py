"""Lint of a large, linked brain, in bare interpreter starts."""

import argparse
import random
import tempfile
from pathlib import Path

from benchmarks import _brains
from benchmarks._timing import Stopwatch

TARGET = 100
LINKS_A_PAGE = 5


def link_pages(root):
    """The generated prose has no working links, and a real wiki's are much of lint's work."""
    chance = random.Random(0)
    notes = sorted((root / ".brain").glob("*/**/*.md"))
    pages = [note for note in notes if "wiki" in note.relative_to(root).parts]
    for page in pages:
        links = " ".join(f"[[{note.stem}]]" for note in chance.sample(notes, LINKS_A_PAGE))
        with page.open("a", encoding="utf-8") as file:
            file.write(f"\nSee {links}.\n")
    _brains.commit(root, "Link the pages")
    return pages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        watch = Stopwatch(scratch)
        root = _brains.build(Path(scratch, "project"), options.notes)
        page = link_pages(root)[-1]

        def edit():
            with page.open("a", encoding="utf-8") as file:
                file.write("More.\n")

        cold = watch.seconds(watch.command("lint"), root, exit_codes=(0, 1))
        print(f"{options.notes:,} notes; the first lint, with no cache: {cold:.1f} s")
        for label, words, before in (
            ("lint", ["lint"], None),
            ("lint --json", ["lint", "--json"], None),
            ("lint, one note edited", ["lint"], edit),
            ("lint --scope, one note edited", ["lint", "--scope", page], edit),
        ):
            starts, milliseconds = watch.ratio(
                watch.command(*words), root, runs=options.runs, before=before, exit_codes=(0, 1)
            )
            print(
                f"{label:<30} {starts:5.1f} starts (target: under {TARGET}), {milliseconds:.0f} ms"
            )


if __name__ == "__main__":
    main()
