"""Abuse that a brain must survive. Tests run it briefly, and `scripts/bench faults` at length."""

import json
import os
import random
import re
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from support.mcp_client import McpClient
from support.project import LAUNCHER

PAGE = ".brain/wiki/busy.md"
MEMORY_CAP = 1 << 30
FILLERS = ["word ", "[[a]] ", "`", "> ", "# h\n", "token=", "- a\n", "[a](", "<a "]


def body(token):
    """Long enough to be torn, with an ending that shows if it was."""
    return f"{token} " * 2000 + "END\n"


def write_and_search_at_once(project, processes, rounds):
    """Gives the number of acknowledged writes, every one of which was found."""

    def work(worker):
        tokens = [f"w{worker}x{number}z" for number in range(rounds)]
        for token in tokens:
            project.add("gotcha", token)
            assert project.titles("search", token).count(token) == 1
        return tokens

    with ThreadPoolExecutor(processes) as pool:
        acknowledged = [token for tokens in pool.map(work, range(processes)) for token in tokens]
    assert sorted(project.titles("list", "--type", "gotcha")) == sorted(acknowledged)
    return len(acknowledged)


def _write_until_killed(project, rng, acknowledged):
    client = McpClient(project.root)
    # The clock starts once the server has written, so kills land in writes and not in start-up.
    timer = threading.Timer(rng.uniform(0, 0.08), client.server.kill)
    try:
        while True:
            token = f"k{rng.getrandbits(48):x}"
            tasks = [f"{token} {n}\n{body(token)}" for n in range(3)]
            reply = client.call("add", kind="plan", title=token, body=body(token), task=tasks)
            acknowledged += re.findall(r"\.brain/records/\S+", reply.partition("\nIn ")[0])
            seen = client.call("read", note=PAGE).split("hash: ")[1].split()[0]
            client.call("edit", note=PAGE, hash=seen, body=body(token))
            if timer.ident is None:
                timer.start()
    except (json.JSONDecodeError, BrokenPipeError):
        assert client.server.wait() == -9
    finally:
        client.server.kill()
        client.server.communicate()


def kill_writers(project, kills, seed):
    """Gives the number of acknowledged notes. None was lost, none is torn, and no lock stuck."""
    rng, acknowledged = random.Random(seed), []
    project.write(PAGE, body("start"))
    for _ in range(kills):
        _write_until_killed(project, rng, acknowledged)
        assert project.read(PAGE) == body(project.read(PAGE).split()[0])
    # First, because the next reader is what completes a plan that the last kill cut short.
    listed = project.json("list", "--type", "plan,task", "--limit", "0")["total"]
    stored = [path for path in (project.root / ".brain/records").rglob("*") if path.is_file()]
    assert all(path.read_text().endswith(" END\n") for path in stored)
    assert set(acknowledged) <= {path.relative_to(project.root).as_posix() for path in stored}
    assert listed == len(stored)
    plans = len(list((project.root / ".brain/records/plan").iterdir()))
    assert len(stored) == 4 * plans, "a plan was left without all its tasks"
    project.add("gotcha", "Still writable")
    return len(acknowledged)


def capped(project, *words, stdin=b"", cpu_seconds=30):
    """A command that the system kills if it takes over 1 GB or too much processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    command = [sys.executable, "-I", "-S", LAUNCHER, *words]
    done = subprocess.run(
        command, cwd=project.root, input=stdin, capture_output=True, preexec_fn=cap
    )
    assert done.returncode >= 0 and b"MemoryError" not in done.stdout + done.stderr
    return [json.loads(line) for line in done.stdout.split(b"\n")[:-1]]


def store_and_read_back(project, filler, size):
    text = "aardvark\n\n" + filler * (size // len(filler))
    added = capped(
        project, "--json", "add", "page", "Big", "--body-file", "-", stdin=text.encode()
    )[0]
    assert capped(project, "--json", "search", "aardvark")[0]["results"][0]["title"] == "Big"
    assert capped(project, "--json", "read", "Big")[0]["body"].strip() == text.strip()
    os.remove(project.root / added["path"])


def fill_to_the_limit(project, limit):
    """With one note short of the limit a write works; at it, and past it, the limit is kept."""
    present = project.json("list", "--limit", "0")["total"]
    for number in range(limit - 1 - present):
        project.write(f".brain/wiki/bulk/{number // 1000}/{number}.md", f"Note {number}.\n")

    def run(*words):
        return capped(project, "--json", *words, cpu_seconds=300)[0]

    assert "id" in run("add", "gotcha", "The last one")
    assert run("add", "gotcha", "One too many")["error"]["code"] == "too-many"
    project.write(".brain/wiki/zz.md", "By hand.\n")
    listed = run("list", "--limit", "1")
    assert listed["total"] == limit and "Skipped" in listed["warnings"][0]
    os.remove(project.root / ".brain/wiki/zz.md")
