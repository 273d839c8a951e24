"""Concern after one edit to a real function, where tree-sitter says what bears on a quoted line."""

import argparse
import random
import sys
from collections import Counter

from project_brain.base.errors import Refused
from project_brain.citations import quotes, typed_citation
from project_brain.citations.citation import Citation
from project_brain.citations.source_file import SourceFile
from project_brain.recall import concern
from project_brain.recall.analysed_code import AnalysedCode, RestsStamp
from project_brain.recall.note_words import NoteWords
from support import control_oracle, syntax_oracle, tools
from support.releases import release

SOURCES = (
    ("Python", "pypi:flask", "3.0.0", "src/**/*.py"),
    ("JavaScript", "npm:express", "4.21.0", "lib/**/*.js"),
    ("TypeScript", "npm:rxjs", "7.0.0", "src/**/*.ts"),
    ("Go", "pypi:wandb", "0.18.0", "core/internal/**/*.go"),
    ("Rust", "pypi:pydantic-core", "2.20.1", "src/**/*.rs"),
    ("Java", "pypi:JPype1", "1.5.0", "native/**/*.java"),
    ("Kotlin", "npm:expo-modules-core", "1.12.0", "android/**/*.kt"),
    ("C#", "pypi:pythonnet", "3.0.5", "src/**/*.cs"),
    ("C", "pypi:cffi", "1.15.1", "**/*.c"),
    ("C++", "pypi:JPype1", "1.5.0", "native/**/*.cpp"),
    ("Swift", "npm:expo-modules-core", "1.12.0", "ios/**/*.swift"),
    ("PHP", "npm:@wordpress/block-library", "8.0.0", "src/**/*.php"),
    ("Ruby", "npm:react-native", "0.74.0", "scripts/**/*.rb"),
    ("Shell", "npm:bats", "1.11.0", "**/*.bash"),
)
# It shares no word with the code, so only the quote can tie it to a line.
NOTE = NoteWords("Xyzzy\nPlugh.")
LARGEST_FILE = 30_000  # Bytes. Each edit lexes the file again.
QUOTES_A_FUNCTION = 3
TARGET = 0.98


def analysed(path, data, name, quote):
    code = typed_citation.resolve(SourceFile(path, data), Citation(path, name))
    return AnalysedCode(code, NOTE, [quote], True)


def trials(path, data, chance, is_wanted):
    """For some lines of each function, one edit of each wanted kind: its kind, level and words."""
    for name, function in control_oracle.functions(path, data):
        lines = control_oracle.quotable(function)
        for node in chance.sample(lines, min(len(lines), QUOTES_A_FUNCTION)):
            quote, by_kind = node.text.decode(), control_oracle.edits(path, function, node)
            if not any(map(is_wanted, by_kind)):
                continue
            try:
                old = analysed(path, data, name, quote)
            except Refused:
                continue  # `scripts/bench citations` counts what cannot be cited.
            if len(quote) > quotes.MAX_LENGTH or len(quotes.places(quote, old.excerpt)) != 1:
                continue
            pinned = RestsStamp.read(old.stamp)
            for kind in filter(is_wanted, by_kind):
                start, end, text = chance.choice(by_kind[kind])
                edited = data[:start] + text + data[end:]
                if syntax_oracle.declarations(path, edited) is not None:
                    level = concern.assess(pinned, analysed(path, edited, name, quote), None).level
                    yield kind, level, f"{name}: `{quote}`: {data[start:end][:60]} -> {text[:60]}"


def measure(folder, pattern, most, chance, show_faults):
    """Each kind of edit gets the same number of trials, as far as the code has room for them."""
    counts = Counter()

    def is_wanted(kind):
        return counts[kind] < most * (3 if kind == control_oracle.ELSEWHERE else 1)

    files = [file for file in sorted(folder.glob(pattern)) if file.stat().st_size < LARGEST_FILE]
    chance.shuffle(files)
    for file in files:
        for kind, level, what in trials(file.name, file.read_bytes(), chance, is_wanted):
            counts.update([kind, (kind, level)])
            if show_faults and (level == "high") == (kind == control_oracle.ELSEWHERE):
                print(f"    {level}, {kind}: {file.name}#{what}")
        if not any(map(is_wanted, (*control_oracle.REVERSALS, control_oracle.ELSEWHERE))):
            break
    return counts


def total(counts, kinds, level=None):
    return sum(counts[(kind, level) if level else kind] for kind in kinds)


def share(counts, kinds):
    high, tried = total(counts, kinds, "high"), total(counts, kinds)
    return f"{high:,} of {tried:,} ({high / max(1, tried):.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, default=30, help="trials of each kind in each language")
    parser.add_argument("--seed", type=int, default=1, help="chooses the files, lines and edits")
    parser.add_argument("--only", help="one language")
    parser.add_argument("--faults", action="store_true", help="list each unexpected level")
    options = parser.parse_args()
    tools.FULL = True  # Fetch the releases that are not cached yet.
    everything, elsewhere = Counter(), [control_oracle.ELSEWHERE]
    print(f"{'High concerns':<24}{'reversals':<28}edits elsewhere")
    for language, package, version, pattern in SOURCES:
        if options.only in (None, language):
            folder, chance = release(package, version), random.Random(options.seed)
            counts = measure(folder, pattern, options.most, chance, options.faults)
            everything += counts
            reversals = share(counts, control_oracle.REVERSALS)
            print(f"{language:<24}{reversals:<28}{share(counts, elsewhere)}", flush=True)
    print()
    for kind in (*control_oracle.REVERSALS, *elsewhere):
        print(f"{kind:<24}{share(everything, [kind])}")
    kinds = control_oracle.REVERSALS
    print(f"{'all reversals':<24}{share(everything, kinds)} (target at least {TARGET:.0%})")
    sys.exit(total(everything, kinds, "high") < TARGET * max(1, total(everything, kinds)))


if __name__ == "__main__":
    main()
