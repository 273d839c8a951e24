"""Time and memory of the hot paths at 1,000 and 10,000 notes; with --peers, beside qmd."""

import argparse
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import _brains, _peers
from benchmarks._timing import Stopwatch, children_cpu

# The most bare starts that each may take, by the number of notes.
TARGETS = {
    "search": {1_000: 6, 10_000: 12},
    "SessionStart hook": {1_000: 8, 10_000: 15},
    "SessionStart hook, after a commit": {10_000: 15},
    "SessionStart hook, after a decision": {10_000: 15},
    "add": {1_000: 8, 10_000: 15},
    "SessionStart hook, no index": {1_000: 40, 10_000: 200},
    "file hook, no notes on the file": {10_000: 3},
    "shell hook, nothing cited": {10_000: 4},
    "shell hook, reading an uncited file": {10_000: 4},
    "before a command, 200 rules": {10_000: 2.5},
    "before an edit, 200 rules": {10_000: 2.5},
    "prompt hook, nothing pushed": {10_000: 8},
    "prompt hook, a note pushed": {10_000: 8},
}
NO_BRAIN_TARGET = 2.5
MEGABYTES_TARGETS = {10_000: 100}
QUESTIONS = (
    "How do I rotate the access keys for a user?",
    "What is the maximum size of a function's deployment package?",
    "why does the health check time out behind the load balancer",
    "DescribeDBInstances AccessDenied error",
    "restore a snapshot to a new instance",
)
HOOKS = Path(__file__).resolve().parents[2] / "hooks" / "hooks.json"


def payload(event, root, **given):
    file = {"file_path": str(root / _brains.UNCITED_FILE)}
    fields = {"session_id": "bench", "cwd": str(root), "hook_event_name": event}
    return json.dumps({**fields, "tool_name": "Read", "tool_input": file, **given}).encode()


def push_timings(watch, root, runs):
    def shell(command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {}}
        return watch.hook("PostToolUse"), root, payload("PostToolUse", root, **call)

    def prompt(text):
        return watch.hook("UserPromptSubmit"), root, payload("UserPromptSubmit", root, prompt=text)

    def forget_what_was_pushed():
        for file in (root / ".git" / "project-brain" / "conversations").glob("*/shown.*"):
            file.unlink()

    def pushes(command, cwd, stdin):
        done = subprocess.run(command, cwd=cwd, env=watch.env, input=stdin, capture_output=True)
        return b"additionalContext" in done.stdout

    yield "shell hook, nothing cited", watch.ratio(*shell("npm test -- --silent"), runs=runs)
    reading = shell(f"sed -n 1,40p {_brains.UNCITED_FILE}")
    yield "shell hook, reading an uncited file", watch.ratio(*reading, runs=runs)
    title, body = "Ledger exports skip archived tenants", "Their shards are offline."
    cite = ("--cite", _brains.CITED_DECLARATION)
    watch.seconds(watch.command("add", "gotcha", title, "--body", body, *cite), root)
    watch.seconds(watch.command("search", title), root)
    for name, asked, is_pushed in (
        ("nothing pushed", prompt("rename the helper that formats dates, and fix the docs"), False),
        ("a note pushed", prompt("why does the ledger export skip archived tenants?"), True),
    ):
        if pushes(*asked) != is_pushed:
            sys.exit(f"The prompt for the row '{name}' does the opposite.")
        yield f"prompt hook, {name}", watch.ratio(*asked, runs=runs, before=forget_what_was_pushed)
    log = "".join(f"12:00:{n % 60:02} INFO worker {n:x} sent {n} rows\n" for n in range(2700))
    yield "prompt hook, 100 KB of log", watch.ratio(*prompt(log), runs=3)


def stop_timings(watch, root, runs):
    for number in range(200):
        key = ("forbid_command", "before", "protect")[number % 3]
        value = (
            f"gen{number}/**/*.ts"
            if key == "protect"
            else f"{('git', f'tool{number}')[number % 2]} x{number}"
        )
        file = root / ".brain" / "records" / "rule" / f"2026-01-01-rule-{number}.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"---\ntype: rule\n{key}: ['{value}']\n---\n# Rule {number}\n")

    def proposed(name, **given):
        call = payload("PreToolUse", root, tool_name=name, tool_input=given)
        return watch.hook("PreToolUse"), root, call

    command, cwd, stdin = proposed("Bash", command="git x0")
    if (
        b"deny"
        not in subprocess.run(
            command, cwd=cwd, env=watch.env, input=stdin, capture_output=True
        ).stdout
    ):
        sys.exit("The rules stop nothing.")
    line = proposed("Bash", command="cd src && git diff --stat | tail -5; npm test -- --silent")
    yield "before a command, 200 rules", watch.ratio(*line, runs=runs)
    yield (
        "before an edit, 200 rules",
        watch.ratio(*proposed("Edit", file_path=_brains.UNCITED_FILE), runs=runs),
    )


def conversation(watch, root):
    """The CPU time of every hook in five turns, each of four reads, four commands and three edits."""
    file = {"file_path": str(root / _brains.UNCITED_FILE)}
    commands = ("git status", "grep -rn name src | head", "npm test", f"cat {_brains.UNCITED_FILE}")
    calls = [("Bash", {"command": command}) for command in commands] + [("Edit", file)] * 3
    turn = [("UserPromptSubmit", {"prompt": "rename the helper that formats dates"})]
    turn += [("PostToolUse", {})] * 4
    for name, given in calls:
        turn += [
            (event, {"tool_name": name, "tool_input": given})
            for event in ("PreToolUse", "PostToolUse")
        ]
    events = [("SessionStart", {}), *(turn + [("Stop", {})]) * 5, ("SessionEnd", {})]
    bare = spent = 0
    for event, given in events:
        before = children_cpu()
        watch.seconds([watch.python, "-c", "pass"], root)
        between = children_cpu()
        watch.seconds(watch.hook(event), root, payload(event, root, session_id="whole", **given))
        bare, spent = bare + between - before, spent + children_cpu() - between
    return spent / (bare / len(events)), spent * 1000


def timings(watch, root, count):
    """Each path's name, with its ratio to a bare start and its milliseconds."""
    cache = root / ".brain" / "cache"
    runs, slow_runs = (15, 3) if count <= 10_000 else (5, 1)
    start = (watch.hook("SessionStart"), root, payload("SessionStart", root))
    search, add = watch.command("search", ""), watch.command("add", "decision", "", "--body", "")
    questions, numbers = itertools.cycle(QUESTIONS), itertools.count()

    def next_question():
        search[-1] = next(questions)

    def next_decision():
        add[-3] = f"Keep queue {next(numbers)} in one region"
        add[-1] = "Replication between regions doubled the latency of every write. " * 30

    def remove_index():
        shutil.rmtree(cache, ignore_errors=True)

    def add_a_note():
        next_decision()
        watch.seconds(add, root)
        next_question()

    def commit_code():
        (root / "src" / "edited.py").write_text(f"EDITS = {next(numbers)}\n")
        _brains.commit(root, "Edit the code")

    def commit_a_decision():
        add_a_note()
        commit_code()

    yield "SessionStart hook, no index", watch.ratio(*start, runs=slow_runs, before=remove_index)
    # On a busy machine the hooks above run out of time, and the next row would pay for the rest.
    watch.seconds(watch.command("list", "--limit", "1"), root)
    yield "SessionStart hook", watch.ratio(*start, runs=runs)
    yield "SessionStart hook, after a commit", watch.ratio(*start, runs=5, before=commit_code)
    after_one = watch.ratio(*start, runs=5, before=commit_a_decision)
    yield "SessionStart hook, after a decision", after_one
    unseen = watch.ratio(search, root, runs=len(QUESTIONS) - 1, before=next_question)
    yield "search, notes not shown before", unseen
    yield "search", watch.ratio(search, root, runs=runs, before=next_question)
    file_hook = (watch.hook("PostToolUse"), root, payload("PostToolUse", root))
    yield "file hook, no notes on the file", watch.ratio(*file_hook, runs=runs)
    yield from push_timings(watch, root, runs)
    yield "add", watch.ratio(add, root, runs=runs, before=next_decision)
    citing = [*add, "--cite", _brains.CITED_DECLARATION]
    yield "add with a citation", watch.ratio(citing, root, runs=5)
    yield "search just after an add", watch.ratio(search, root, runs=5, before=add_a_note)
    yield from stop_timings(watch, root, runs)
    yield "a conversation's hooks, in all", conversation(watch, root)


def report(name, figure, unit, target=None, detail=""):
    verdict = f"target {target:g}" + (": MISSED" if figure > target else "") if target else ""
    print(f"  {name:36} {figure:7.1f} {unit:12} {detail:>10}  {verdict}".rstrip(), flush=True)


def measure_brain(watch, root, count):
    """Gives each path's milliseconds."""
    print(f"{count:,} notes")
    # Room for the notes that are added here, under the limit of 100,000.
    _brains.build(root, min(count, 99_900))
    search = watch.command("search", QUESTIONS[0])
    started = watch.clock()
    peak = watch.megabytes(search, root)
    spent = {"first search": (watch.clock() - started) * 1000}
    report("first search, indexing everything", spent["first search"] / 1000, "s")
    report("  its memory", peak, "MB", MEGABYTES_TARGETS.get(count))
    report("memory of a later search", watch.megabytes(search, root), "MB")
    for name, (ratio, spent[name]) in timings(watch, root, count):
        target = TARGETS.get(name, {}).get(count)
        report(name, ratio, "bare starts", target, f"{spent[name]:,.0f} ms")
    shutil.rmtree(root)
    return spent


def measure_no_brain(watch, root):
    print("No brain")
    (root / ".git").mkdir(parents=True)
    for event in json.loads(HOOKS.read_text())["hooks"]:
        ratio, milliseconds = watch.ratio(watch.hook(event), root, payload(event, root), runs=9)
        report(f"{event} hook", ratio, "bare starts", NO_BRAIN_TARGET, f"{milliseconds:,.0f} ms")


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench speed", description=__doc__)
    parser.add_argument("--large", action="store_true", help="also 100,000 notes (slow)")
    parser.add_argument("--peers", action="store_true", help="install qmd and compare with it")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        watch = Stopwatch(scratch, children_cpu if options.cpu else time.perf_counter)
        if options.peers:
            return _peers.compare(watch, scratch)
        measure_no_brain(watch, scratch / "empty")
        sizes = (1_000, 10_000, 100_000) if options.large else (1_000, 10_000)
        spent = {count: measure_brain(watch, scratch / "project", count) for count in sizes}
    if options.large:
        print("From 10,000 notes to 100,000")
        for name, milliseconds in spent[100_000].items():
            report(name, milliseconds / spent[10_000][name], "times", 10)
    return None


if __name__ == "__main__":
    main()
