"""Mirror a large transcript, and time the Stop hook and a brief that offers checkpoints."""

import argparse
import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from itertools import cycle
from pathlib import Path

from benchmarks._timing import Stopwatch
from support.transcripts import Transcript

MB = 1024 * 1024


def grow(talk, size):
    """Turns whose tool output is real code: the standard library's."""
    library = Path(sysconfig.get_path("stdlib"))
    for file in cycle(sorted(library.glob("*.py"))):
        code = file.read_text(encoding="utf-8")[:20_000]
        talk.ask(f"Rotate the key that {file.name} uses").call("Read", {}, output=code)
        usage = {"input_tokens": 900, "output_tokens": 90}
        talk.edit(file.name).answer("Done.", model="model", usage=usage)
        if talk.path.stat().st_size >= size:
            break
    return talk


def peak_memory(watch, command, cwd):
    """Megabytes and seconds."""
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=cwd, env=watch.env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    in_bytes = usage.ru_maxrss * (1 if os.uname().sysname == "Darwin" else 1024)
    return in_bytes / MB, time.perf_counter() - start


def time_hooks(watch, root, talks):
    def forget():
        shutil.rmtree(root / ".brain/cache/checkpoints", ignore_errors=True)

    def payload(talk, **more):
        return json.dumps(talk.payload(cwd=str(root), **more)).encode()

    for talk in talks:
        stop = (watch.hook("Stop"), root, payload(talk, last_assistant_message="The key rotates."))
        first = watch.ratio(*stop, before=forget)[0]
        later = watch.ratio(*stop, before=lambda talk=talk: grow(talk, 0))[0]
        print(
            f"Stop, {talk.session:>6} transcript: {first:.1f} starts on first sight, "
            f"{later:.1f} after one more turn (target: at most 6)"
        )
    start = (watch.hook("SessionStart"), root, payload(talks[0], session_id="next"))
    offering = watch.ratio(*start)[0]
    bare = watch.ratio(*start, before=forget)[0]
    print(f"SessionStart: {bare:.1f} starts, {offering:.1f} with a checkpoint (target: at most 8)")


def time_sync(watch, root, talk):
    sync = watch.command("sync")
    memory, seconds = peak_memory(watch, sync, root)
    print(f"First sync: {memory:.0f} MB of memory (target: under 100), {seconds:.1f} s")
    empty = watch.ratio(sync, root)[0]
    one_more = watch.ratio(sync, root, before=lambda: talk.ask("One more line"))[0]
    print(f"One more line: {one_more / empty:.2f} times an empty run (target: about 1)")
    for words in (["search", "--transcripts", "rotate key"], ["candidates"], ["usage"]):
        memory, seconds = peak_memory(watch, watch.command(*words), root)
        print(f"{' '.join(words[:2])}: {seconds:.1f} s, {memory:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100)
    size = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as scratch:
        watch, root = Stopwatch(scratch), Path(scratch).resolve() / "project"
        watch.seconds(["git", "init", "-q", root], scratch)
        watch.seconds(watch.command("init"), root)
        config = Path(watch.env["HOME"], ".claude")
        small = grow(Transcript(root, "small", config=config), 0)
        large = grow(Transcript(root, f"{size} MB", config=config), size * MB)
        time_hooks(watch, root, [small, large])
        time_sync(watch, root, large)


if __name__ == "__main__":
    main()
