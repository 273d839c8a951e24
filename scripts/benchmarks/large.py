"""CPU time of the hooks and daily commands in a large repository, before and after a mass move."""

import argparse
import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import _brains
from benchmarks._timing import Stopwatch, children_cpu
from project_brain.citations.checker import Checker
from project_brain.writing import new_record

HOOK_SECONDS, COMMAND_SECONDS = 1.5, 3.0
CITED_FILES = 200
BRANCHES_WITH_NOTES = 0.1
NOUNS = (
    "account basket coupon invoice ledger parcel payout refund route shelf tariff voucher".split()
)
BUSY_FILE = "services/settings.py"
_sessions = itertools.count()


def path_of(number):
    return f"services/s{number // 1000}/part{number // 50 % 20}/unit{number}.py"


def code(number, version=0):
    chance = random.Random(number)
    functions = [f"REVISION = {version}\n"]
    for at in range(7):
        noun, other = chance.sample(NOUNS, 2)
        functions.append(
            f"def {'handle' if at == 0 else f'load_{noun}_{at}'}({noun}, limit):\n"
            f"    found_{number} = lookup({noun}, '{other}-{number}')\n"
            f"    if len(found_{number}) > limit:\n"
            f"        raise Overflow({chance.randrange(9999)})\n"
            f"    return found_{number}\n"
        )
    return "\n\n".join(functions)


def busy_code(version):
    """Some 200 KB, and changed by many commits."""
    return "\n\n".join(
        [
            f"BUILD = {version}\n",
            *(
                f"class Part{n}:\n" + "".join(f"    {line}\n" for line in code(n).splitlines())
                for n in range(150)
            ),
        ]
    )


def note(key, title, **fields):
    header = {"id": key, "type": "gotcha", "title": title, "created": "2026-01-01T00:00:00Z"}
    return f".brain/records/gotcha/2026-01-01-{key}.md", new_record.compose(
        {**header, **fields}, "Callers retry, so it must be safe to repeat."
    ).decode()


def history(files, commits, branches):
    """A stream for `git fast-import`."""
    chance = random.Random(0)

    def commit(ref, mark, contents, parent=0):
        seconds = 1_600_000_000 + mark * 900
        head = f"commit {ref}\nmark :{mark}\n"
        head += f"committer B <b@example.com> {seconds} +0000\ndata 4\nWork\n"
        changes = (f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in contents)
        return "".join([head, f"from :{parent}\n" if parent else "", *changes]).encode()

    yield commit("refs/heads/main", 1, ((path_of(n), code(n)) for n in range(files)))
    for mark in range(2, commits + 1):
        number = chance.randrange(files)
        is_busy = mark % (commits // 150) == 2
        change = (BUSY_FILE, busy_code(mark)) if is_busy else (path_of(number), code(number, mark))
        yield commit("refs/heads/main", mark, [change])
    for at in range(branches):
        number, name = chance.randrange(files), f"topic-{at}"
        contents = [(path_of(number), code(number, -at))]
        if chance.random() < BRANCHES_WITH_NOTES:
            contents.append(note(f"b{at:011}", f"Learnt on {name}", branch=name))
        yield commit(
            f"refs/remotes/origin/{name}", commits + 1 + at, contents, chance.randrange(1, commits)
        )


def build(watch, root, files, commits, branches):
    def git(*words, **options):
        subprocess.run(["git", *words], cwd=root, env=watch.env, check=True, **options)

    root.mkdir()
    git("init", "-q", "--template=", "--initial-branch=main")
    git("fast-import", "--quiet", input=b"".join(history(files, commits, branches)))
    git("pack-refs", "--all")
    git("reset", "-q", "--hard")
    watch.seconds(watch.command("init"), root)
    # Pinned in a copy of just these files, which is quicker and gives the same stamps.
    cited, copy = [path_of(n) for n in range(CITED_FILES)] + [BUSY_FILE], root.with_name("cited")
    for path in cited:
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / path, copy / path)
    checker = Checker(str(copy), None)
    for at, path in enumerate(cited):
        pin = checker.pin(f"{path}#{'Part3.handle' if path == BUSY_FILE else 'handle'}").stored
        file, text = note(f"g{at:011}", f"Handling in unit {at} is not idempotent", cites=[pin])
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).write_text(text)
    watch.seconds(watch.command("handoff", "Started", "--next", "Go on"), root)
    (root / BUSY_FILE).write_text(
        (root / BUSY_FILE).read_text().replace("found_3) >", "found_3) >=")
    )
    _brains.commit(root, "Add the notes")
    return git


def measure(watch, root, file, other):
    """Gives how many targets were missed."""
    session = f"large-{next(_sessions)}"

    def hook(event, **fields):
        payload = {"session_id": session, "cwd": str(root), "hook_event_name": event, **fields}
        return watch.hook(event), json.dumps(payload).encode(), HOOK_SECONDS

    def tool(name, **arguments):
        return hook("PostToolUse", tool_name=name, tool_input=arguments)

    def command(*words):
        return watch.command(*words), b"", COMMAND_SECONDS

    calls = {
        "SessionStart": hook("SessionStart"),
        "prompt": hook("UserPromptSubmit", prompt=f"Make handle in {file} safe to retry"),
        "read of a cited file": tool("Read", file_path=str(root / file)),
        "read of the busy file": tool("Read", file_path=str(root / BUSY_FILE)),
        "edit": tool("Edit", file_path=str(root / other)),
        "shell command": tool("Bash", command="make test"),
        "Stop": hook("Stop", last_assistant_message="Done."),
        "brief": command("brief"),
        "recall": command("recall", file),
        "search": command("search", "handling is not idempotent"),
        "list": command("list", "--limit", "20"),
        "read": command("read", "g00000000199"),
        "add with a citation": command(
            "add", "decision", f"Bound {session}", "--cite", other + "#handle"
        ),
        "handoff": command("handoff", "Went on"),
        "check": command("check"),
        "lint": command("lint"),
        "doctor": command("doctor"),
        "review": command("review"),
        "branches main": command("branches", "main"),
        "branches": command("branches"),
        "check --fix": command("check", "--fix"),
    }
    missed = 0
    for name, (words, stdin, target) in calls.items():
        seconds = watch.seconds(words, root, stdin, exit_codes=(0, 1) if "check" in name else (0,))
        missed += seconds > target
        verdict = ": MISSED" if seconds > target else ""
        print(f"  {name:24} {seconds:5.2f} s  target {target:g}{verdict}", flush=True)
    return missed


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench large", description=__doc__)
    parser.add_argument("--files", type=int, default=40_000)
    parser.add_argument("--commits", type=int, default=20_000)
    parser.add_argument("--branches", type=int, default=3_000)
    parser.add_argument("--keep", metavar="FOLDER", help="build it here, and leave it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        watch, root = Stopwatch(folder, children_cpu), Path(options.keep or f"{folder}/project")
        git = build(watch, root, options.files, options.commits, options.branches)
        print(
            f"{options.files:,} files, {options.commits:,} commits, {options.branches:,} branches"
        )
        missed = measure(watch, root, path_of(199), path_of(900))
        git("mv", "services/s0", "moved")
        _brains.commit(root, "Move a folder")
        print(f"After moving 1,000 files, {CITED_FILES} of them cited")
        after = [path_of(number).replace("services/s0", "moved") for number in (199, 901)]
        missed += measure(watch, root, *after)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
