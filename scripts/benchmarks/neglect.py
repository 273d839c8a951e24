"""The CPU time of `check` on 30 notes whose code has been changing for 400 commits."""

import argparse
import ast
import importlib.util
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks._timing import Stopwatch, children_cpu

TARGET_SECONDS = 2
# Real code of 20 to 60 KB a file, which every Python has.
MODULES = "base64 calendar ftplib gettext imaplib netrc pprint shlex smtplib tempfile".split()
NOTES_A_FILE = 3


def statements_by_function(text):
    """For each function of some length whose name is unique, the lines that start a statement."""
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    names = [function.name for function in functions]
    return {
        function.name: [statement.lineno for statement in function.body[1:]]
        for function in functions
        if len(function.body) > 2 and names.count(function.name) == 1
    }


def history(sources, cited, commits):
    """For `git fast-import`. Each commit adds a statement to a function, every third to a cited one."""
    chance, stream = random.Random(0), []
    files = {path: text.split("\n") for path, text in sources.items()}
    places = {path: statements_by_function(text) for path, text in sources.items()}
    for number in range(commits):
        path = chance.choice(sorted(files))
        name = chance.choice(sorted(places[path]) if number % 3 else cited[path])
        at = chance.choice(places[path][name]) - 1
        line = files[path][at]
        files[path][at] = f"{line[: len(line) - len(line.lstrip())]}trace({number})\n{line}"
        data = "\n".join(files[path]).encode()
        stream.append(
            b"commit refs/heads/main\ncommitter T <t@example.invalid> %d +0000\ndata 4\nEdit\n%s"
            b"M 644 inline %s\ndata %d\n%s\n"
            % (
                1_900_000_000 + number * 600,
                b"" if number else b"from refs/heads/main^0\n",
                path.encode(),
                len(data),
                data,
            )
        )
    return b"".join(stream)


def build(watch, root, commits):
    def git(*words, stdin=b""):
        identity = ("-c", "user.name=T", "-c", "user.email=t@example.invalid")
        subprocess.run(["git", *identity, *words], cwd=root, env=watch.env, input=stdin, check=True)

    root.mkdir()
    files = {f"{name}_.py": importlib.util.find_spec(name).origin for name in MODULES}
    sources = {path: Path(file).read_text(encoding="utf-8") for path, file in files.items()}
    for path, text in sources.items():
        (root / path).write_text(text, encoding="utf-8")
    git("init", "-q", "-b", "main")
    git("add", "-A")
    git("commit", "-q", "-m", "Start")
    watch.seconds(watch.command("init"), root)
    cited = {}
    for path, text in sources.items():
        functions = statements_by_function(text)
        cited[path] = sorted(functions, key=lambda name: -len(functions[name]))[:NOTES_A_FILE]
        for at, name in enumerate(cited[path]):
            title = f"{name} must never trace" if at else f"Why {name} is as it is"
            watch.seconds(watch.command("add", "gotcha", title, "--cite", f"{path}#{name}"), root)
    git("fast-import", "--quiet", stdin=history(sources, cited, commits))
    git("reset", "-q", "--hard")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=400)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        watch, root = Stopwatch(scratch, children_cpu), Path(scratch, "project")
        build(watch, root, options.commits)
        said = subprocess.run(watch.command("check"), cwd=root, env=watch.env, capture_output=True)
        print(said.stdout.decode().partition("\n")[0])
        for words in (["check"], ["check", "--json"]):
            starts, milliseconds = watch.ratio(
                watch.command(*words),
                root,
                runs=options.runs,
                before=lambda: shutil.rmtree(root / ".brain/cache"),
                exit_codes=(1,),
            )
            print(
                f"{' '.join(words):<13} with no cache: {milliseconds / 1000:.2f} s of CPU, git's "
                f"included (target: under {TARGET_SECONDS}), or {starts:.0f} starts"
            )


if __name__ == "__main__":
    main()
