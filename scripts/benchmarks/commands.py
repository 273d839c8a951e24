"""Our reading of real shell commands, and ten rules on them, beside tree-sitter's bash grammar."""

import argparse
import os
import sys

from benchmarks._public_transcripts import BRANCH, shell_commands
from project_brain.shell import parser, word_patterns
from project_brain.shell.line import ShellLine
from support import shell_oracle

# Each with its `--unless`.
RULES = {
    "git push --force": "",
    "git commit --no-verify": "",
    "git add -A": "",
    "git stash": "list",
    "npm install": "",
    "npx": "",
    "go test ./...": "-race",
    "rm -rf": "",
    "gh pr create": "--draft",
    "grep -r*": "",
}
LEAST_STOPPED, MOST_OTHERS = 0.99, 0.001
# Tree-sitter does not count these as commands.
_BUILT_IN = ("export", "local", "declare", "readonly", "typeset", "unset", "[")


def programs_of(commands):
    named = (next((w for w in words if not parser.is_assignment(w)), "") for words in commands)
    return sorted(n for n in named if n and n not in _BUILT_IN and "$" not in n and "`" not in n)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("clones", nargs="+", help=f"git repositories with a branch {BRANCH}")
    options.add_argument("--show", action="store_true", help="print each disagreement")
    given = options.parse_args()
    lines = list(dict.fromkeys(line for clone in given.clones for line in shell_commands(clone)))
    judged = alike = true = stopped = others = 0
    for text in lines:
        theirs = shell_oracle.commands(text)
        line = ShellLine(text, os.sep)
        if theirs is None:
            continue
        is_alike = programs_of(theirs) == programs_of(c.words for c in parser.parse(text, os.sep))
        wanted = {rule for rule in RULES if shell_oracle.matches(theirs, rule, RULES[rule])}
        found = {
            rule
            for rule, unless in RULES.items()
            for command in line.commands
            if word_patterns.applies(command, word_patterns.split(rule), [[unless]] * bool(unless))
        }
        judged, alike = judged + 1, alike + is_alike
        true, stopped = true + bool(wanted), stopped + bool(wanted and wanted <= found)
        others += bool(found and not wanted)
        if given.show and (found != wanted or not is_alike):
            print(f"oracle {sorted(wanted)}, ours {sorted(found)}: {text[:400]!r}")
    print(f"{len(lines):,} distinct commands; the grammar reads {judged:,} without an error")
    print(f"the same programs found in {alike:,}")
    print(f"true matches stopped: {stopped:,} of {true:,} (target {LEAST_STOPPED:.0%})")
    print(f"other commands stopped: {others:,} of {judged - true:,} (target 1 in 1,000)")
    sys.exit(stopped < LEAST_STOPPED * true or others > MOST_OTHERS * (judged - true))


if __name__ == "__main__":
    main()
