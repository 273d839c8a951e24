"""Fuzz our parsers with atheris, for crashes and for time that grows faster than the input."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SMALL, GROWTH = 10_000, 8
# Linear work takes GROWTH times as long on the larger input, and quadratic work GROWTH squared.
WORST_RATIO = GROWTH * 3
NOTICEABLE_SECONDS = 0.1


def fuzz(name, corpus, seconds):
    import atheris

    with atheris.instrument_imports(include=["project_brain"]):
        from benchmarks._fuzz_targets import TARGETS

        # Now, or the grammars and the rest that load lazily would not be instrumented.
        for seed in TARGETS[name][1]:
            TARGETS[name][0](seed)

    limits = [f"-max_total_time={seconds}", "-max_len=400", "-timeout=10", "-seed=1"]
    atheris.Setup([sys.argv[0], corpus, f"-artifact_prefix={corpus}.", *limits], TARGETS[name][0])
    atheris.Fuzz()


def cpu_seconds(target, data):
    start = time.process_time()
    target(data)
    return time.process_time() - start


def fast_growing(target, samples, seconds):
    """Repeat a slice of each sample, as a hostile or generated file might. Gives the slow ones."""
    rng, deadline, tried, slow = random.Random(1), time.monotonic() + seconds, 0, []
    while time.monotonic() < deadline and len(slow) < 3:
        sample = rng.choice(samples)
        start = rng.randrange(len(sample))
        end = start + rng.choice((1, 1, 2, 3, 5, 8, 20))
        parts = sample[:start], sample[start:end], sample[end:] if rng.random() < 0.7 else b""

        def timed(size, parts=parts):
            return cpu_seconds(target, parts[0] + parts[1] * (size // len(parts[1])) + parts[2])

        tried += 1
        small = timed(SMALL)
        if small > 0.002:
            large = timed(SMALL * GROWTH)
            if (
                large > max(NOTICEABLE_SECONDS, WORST_RATIO * small)
                and timed(SMALL * GROWTH) > WORST_RATIO * small
            ):
                slow.append((parts[0][-40:], parts[1], parts[2][:20], round(large, 2)))
    return tried, slow


def run_target(name, scratch, seconds):
    from benchmarks._fuzz_targets import TARGETS

    target, seeds = TARGETS[name]
    corpus = Path(scratch, name)
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    command = [
        sys.executable,
        "-m",
        "benchmarks.fuzz",
        name,
        "--corpus",
        corpus,
        "--seconds",
        str(seconds),
    ]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        print(f"{name}: FAILED\n{done.stdout[-2500:]}\n{done.stderr[-800:]}")
        return False
    runs = done.stderr.rpartition("Done ")[2].split()[0]
    samples = [data for file in sorted(corpus.iterdir()) if (data := file.read_bytes())]
    tried, slow = fast_growing(target, samples + seeds * 20, seconds)
    print(
        f"{name}: {runs} inputs, no crash; {tried} repeated, {len(slow)} grew too fast", flush=True
    )
    for finding in slow:
        print("  after {!r}, many of {!r}, then {!r}: {} s".format(*finding))
    return not slow


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="default: all")
    parser.add_argument(
        "--seconds", type=int, default=20, help="for each target and each of the two checks"
    )
    parser.add_argument("--corpus", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.corpus:
        fuzz(options.targets[0], options.corpus, options.seconds)
    # Installed here, since it has no wheels for some of the systems that the tests run on.
    subprocess.run(
        ["uv", "pip", "install", "-q", "--python", sys.executable, "atheris"], check=True
    )
    from benchmarks._fuzz_targets import TARGETS

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        passed = [run_target(name, scratch, options.seconds) for name in options.targets or TARGETS]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
