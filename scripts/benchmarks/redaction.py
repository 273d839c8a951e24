"""Redaction: lines damaged in real source and manuals, and generated credentials caught."""

import argparse
import gzip
import json
import os
import sys
import sysconfig
import time
from collections import Counter
from pathlib import Path

from project_brain.base import secrets
from project_brain.base.text import digest_text
from support import credentials
from support.tools import SHARED

MOST_DAMAGED = 1  # In 100,000 lines.
LEAST_CAUGHT = 0.95
SUFFIXES = {
    ".py", ".pyi", ".js", ".mjs", ".cjs", ".ts", ".go", ".java", ".rs", ".c", ".h", ".pm", ".pod",
    ".sh", ".md", ".rst", ".txt", ".html", ".yml", ".yaml", ".toml", ".json", ".cfg", ".ini",
}  # fmt: skip
COUNTED = ("damaged", "changed", "doubted")
SAMPLES = Path(__file__).with_name("sample_credentials.txt")
LARGEST_FILE = 2_000_000  # As for a note.


def texts(folder):
    """The name and text of each source file and manual page, and each document of a search set."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {".git", "site-packages"})
        for file in (Path(parent, name) for name in sorted(names)):
            if file.name == "corpus.jsonl.gz":
                with gzip.open(file, "rt", encoding="utf-8") as rows:
                    yield from ((row["id"], row["text"]) for row in map(json.loads, rows))
            elif file.suffix in SUFFIXES and file.is_file() and file.stat().st_size < LARGEST_FILE:
                yield str(file), file.read_text(encoding="utf-8", errors="replace")


def name_of(text, span):
    return digest_text(text[span[0] : span[1]])


def lines_of(text, spans):
    """The lines that these touch, by where each starts."""
    touched = {}
    for start, end, _ in spans:
        at = text.rfind("\n", 0, start) + 1
        while at < end:
            passage = text[max(at, start - 50) : min(end, start + 60) + 10]
            touched[at] = f"{name_of(text, (start, end))} {passage!r}"
            at = text.find("\n", at) + 1 or end
    return touched


def damage(folders, show):
    """A changed line is damaged, unless what went is a sample credential that we know of."""
    samples = {line for line in SAMPLES.read_text().splitlines() if line[:1] != "#"}
    total, seen = Counter(), set()
    for folder in folders:
        count, began = Counter(), time.process_time()
        for name, text in texts(folder):
            if hash(text) in seen:
                continue
            seen.add(hash(text))
            count.update(lines=text.count("\n") + 1, characters=len(text))
            changed, doubted = secrets.examine(text)
            count.update(texts=1, refused=bool(doubted))
            damaged = [span for span in changed if name_of(text, span) not in samples]
            for what, spans in zip(COUNTED, (damaged, changed, doubted)):
                touched = lines_of(text, spans)
                count[what] += len(touched)
                for line in dict.fromkeys(touched.values()) if what in show else ():
                    print(f"  {what} {name[-40:]}: {line}")
        if not count:
            sys.exit(f"{folder} has no source or manual in it.")
        speed = count["characters"] / 1e6 / (time.process_time() - began)
        print(f"{folder}: {rates(count)}; {speed:.0f} MB/s")
        total += count
    print(f"In all: {rates(total)} (target: at most {MOST_DAMAGED} damaged in 100,000)")
    return total["damaged"] * 100_000 <= MOST_DAMAGED * total["lines"]


def rates(count):
    each = (
        f"{count[what]} {what} ({count[what] * 100_000 / count['lines']:.2f} in 100,000)"
        for what in COUNTED
    )
    refused = f"{count['refused']} of {count['texts']:,} texts would be refused as notes"
    return f"{count['lines']:,} lines, {', '.join(each)}; {refused}"


def recall(seed, rounds, show):
    """Caught means that no six characters of the credential are left in a row."""
    tried, caught = Counter(), Counter()
    for sort, line, value in credentials.generated(seed, rounds):
        is_caught = credentials.is_gone(value, secrets.redact(line)[0], line)
        tried[sort] += 1
        caught[sort] += is_caught
        if "missed" in show and not is_caught:
            print(f"  missed {sort}: {line!r}")
    for sort, count in tried.items():
        print(f"{sort:<22} {caught[sort] / count:6.1%} of {count:,} caught")
    share = sum(caught.values()) / sum(tried.values())
    print(f"In all: {share:.1%} of {sum(tried.values()):,} (target: at least {LEAST_CAUGHT:.0%})")
    return share >= LEAST_CAUGHT


def growth():
    """Four times the text should take four times as long, and would take 16 if time were square."""
    ratios = {}
    for piece in credentials.HOSTILE:
        seconds = []
        for size in (20_000, 80_000):
            text, began = piece * (size // len(piece)), time.process_time()
            secrets.examine(text)
            seconds.append(max(time.process_time() - began, 0.005))
        ratios[piece] = seconds[1] / seconds[0], seconds[1]
    worst = max(ratios, key=ratios.get)
    slowest = max(ratios, key=lambda piece: ratios[piece][1])
    print(
        f"Hostile text, 4 times as long: at worst {ratios[worst][0]:.1f} times the time ({worst!r})"
    )
    print(f"The slowest takes {ratios[slowest][1] / 0.08:.1f} s a megabyte ({slowest!r})")
    return ratios[worst][0] < 8


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", help="default: Python's library and the data sets")
    parser.add_argument("--only", choices=("damage", "recall", "growth"))
    parser.add_argument("--show", nargs="+", choices=(*COUNTED, "missed"), default=())
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    usual = [sysconfig.get_path("stdlib"), *filter(Path.exists, [SHARED / "data"])]
    parts = {
        "damage": lambda: damage(options.folders or usual, options.show),
        "recall": lambda: recall(options.seed, options.rounds, options.show),
        "growth": growth,
    }
    met = [run() for name, run in parts.items() if options.only in (None, name)]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
