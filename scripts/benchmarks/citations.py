"""Verdicts against tree-sitter on pairs of published releases, and the speed of `check`."""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks._timing import Stopwatch
from project_brain.citations.checker import Checker
from support import citation_scoring, tools
from support.releases import release

# What it shows, the package, two versions, and the folder that is scored.
PAIRS = (
    ("Rust", "pypi:pydantic-core", "2.10.1", "2.20.1", "src"),
    ("Python, mass reformat", "pypi:click", "7.0", "7.1", "."),
    ("Go", "pypi:wandb", "0.18.0", "0.19.0", "core/internal"),
    ("TypeScript", "npm:rxjs", "6.6.7", "7.0.0", "src"),
    ("Java, C++", "pypi:JPype1", "1.0.2", "1.5.0", "native"),
    ("Python, module split", "pypi:flask", "2.3.3", "3.0.0", "src"),
    ("JavaScript", "npm:express", "4.16.0", "4.21.0", "."),
    ("TypeScript, reorganised", "npm:rxjs", "5.5.12", "6.0.0", "src"),
    ("TypeScript", "npm:@reduxjs/toolkit", "1.9.7", "2.0.1", "src"),
    ("Rust, reorganised", "pypi:orjson", "3.8.0", "3.10.0", "src"),
    ("Kotlin, C++", "npm:expo-modules-core", "1.2.7", "1.12.0", "android/src/main"),
    ("Kotlin", "npm:react-native-screens", "3.20.0", "3.34.0", "android"),
    ("Swift, reorganised", "npm:expo-modules-core", "1.2.7", "1.12.0", "ios"),
    ("C#, reorganised", "pypi:pythonnet", "2.5.2", "3.0.5", "src/runtime"),
    ("PHP", "npm:@wordpress/block-library", "8.0.0", "9.0.0", "src/navigation"),
    ("Ruby", "npm:react-native", "0.72.0", "0.74.0", "scripts"),
    ("Shell", "npm:bats", "1.2.1", "1.11.0", "."),
)
# Scored only after the lexers were finished. Once one guides a fix, it belongs above.
HELD_OUT = (
    ("Python", "pypi:werkzeug", "2.2.3", "3.0.0", "src"),
    ("TypeScript", "npm:mobx", "6.0.0", "6.12.0", "src"),
    ("Rust", "pypi:tokenizers", "0.15.0", "0.20.0", "tokenizers/src"),
    ("Go", "pypi:wandb", "0.18.0", "0.19.0", "core/vendor/github.com/prometheus"),
    ("Java", "npm:cordova-android", "9.0.0", "12.0.0", "framework/src"),
    ("C, Python", "pypi:psutil", "5.9.0", "6.0.0", "psutil"),
    ("C++", "pypi:greenlet", "2.0.2", "3.0.3", "src/greenlet"),
    ("TypeScript", "npm:@tanstack/query-core", "4.36.1", "5.0.0", "src"),
    ("TypeScript", "npm:immer", "7.0.0", "10.0.0", "src"),
    ("Rust", "pypi:maturin", "1.0.0", "1.7.0", "src"),
    ("Rust", "pypi:cryptography", "41.0.0", "43.0.0", "src/rust"),
    ("Go", "pypi:wandb", "0.19.0", "0.21.0", "core/internal"),
    ("Java", "npm:@capacitor/android", "2.5.0", "5.0.0", "."),
)
CITED_FILES, CITATIONS_A_FILE = 500, 4


def score(pair):
    tools.FULL = True  # Fetch the releases that are not cached yet.
    _, package, old, new, folder = pair
    roots = (release(package, version) / folder for version in (old, new))
    return list(citation_scoring.outcomes(*roots))


def tally(outcomes):
    counts = Counter(map(citation_scoring.fault, outcomes))
    counts.update(outcome.label for outcome in outcomes if outcome.state)
    counts["stale"] = counts["changed"] + counts["gone"] + counts["edited"]
    return counts


def accuracy(title, pairs, show_faults):
    """Prints the figures, and gives whether all meet their targets."""
    print(f"\n{title:<68}declarations   missed  false alarms  moves lost  refused")
    everything = []
    with ProcessPoolExecutor(2) as pool:
        for (what, package, old, new, _), outcomes in zip(pairs, pool.map(score, pairs)):
            everything += outcomes
            n = tally(outcomes)
            shares = (("missed", "stale"), ("false alarm", "fresh"), ("not followed", "moved"))
            cells = "".join(f"{f'{n[part]}/{n[whole]}':>12}" for part, whole in shares)
            print(
                f"{f'{package} {old} to {new} ({what})':<68}{len(outcomes):>9}{cells}{n['refused']:>9}"
            )
            for outcome in filter(citation_scoring.fault, outcomes) if show_faults else ():
                print(f"    {citation_scoring.fault(outcome)}: {outcome}")
    n = tally(everything)
    flagged = n["false alarm"] / n["fresh"]
    citable = 1 - n["refused"] / len(everything)
    followed = 1 - n["not followed"] / max(1, n["moved"])
    print(f"changes missed   {n['missed']} of {n['stale']:,} (target 0)")
    print(f"false alarms     {flagged:.2%} of {n['fresh']:,} (target at most 0.5%)")
    print(f"can be cited     {citable:.2%} of {len(everything):,} (target at least 99.5%)")
    print(f"moves followed   {followed:.2%} of {n['moved']:,} (target at least 95%)")
    return not n["missed"] and flagged <= 0.005 and citable >= 0.995 and followed >= 0.95


def cited_project(root, watch):
    """A committed project of 400-line modules, with one decision that cites each."""
    (root / "src").mkdir(parents=True)
    subprocess.run(["git", "init", "-q"], cwd=root, env=watch.env, check=True)
    watch.seconds(watch.command("init"), root)
    for module in range(CITED_FILES):
        functions = (
            f"def step_{module}_{n}(x):\n" + f"    x = scale(x, {n})\n" * 38 for n in range(10)
        )
        (root / f"src/m{module}.py").write_text("\n".join(functions))
    checker = Checker(str(root), None)
    records = root / ".brain/records/decision"
    records.mkdir(parents=True, exist_ok=True)
    for module in range(CITED_FILES):
        pins = (checker.pin(f"src/m{module}.py#step_{module}_{n}") for n in range(CITATIONS_A_FILE))
        cites = "".join(f'  - "{pin.stored}"\n' for pin in pins)
        header = f"id: d{module:011}\ntype: decision\ntitle: Module {module}\ncites:\n{cites}"
        (records / f"2026-01-01-module-d{module:011}.md").write_text(f"---\n{header}---\nWhy.\n")
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["add", "-A"], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *words], cwd=root, env=watch.env, check=True)


def speed():
    with tempfile.TemporaryDirectory() as scratch:
        watch, root = Stopwatch(scratch), Path(scratch, "project")
        cited_project(root, watch)
        total = CITED_FILES * CITATIONS_A_FILE
        said = subprocess.check_output(watch.command("check"), cwd=root, env=watch.env, text=True)
        assert f"{total:,} fresh" in said, said
        ratio, milliseconds = watch.ratio(watch.command("check"), root, runs=9)
    print(
        f"\ncheck of {total:,} citations over {CITED_FILES} files: {ratio:.1f} bare starts, "
        f"{milliseconds:.0f} ms (target under 25)"
    )
    return ratio < 25


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("pairs", "held-out", "speed"), help="run one part")
    parser.add_argument("--faults", action="store_true", help="list each wrong verdict")
    options = parser.parse_args()
    parts = {
        "pairs": lambda: accuracy("Pairs used in development", PAIRS, options.faults),
        "held-out": lambda: accuracy("Held-out pairs", HELD_OUT, options.faults),
        "speed": speed,
    }
    met = [run() for name, run in parts.items() if options.only in (None, name)]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
