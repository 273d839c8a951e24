"""The GitHub Action's one step: find the base, write `review` to the summary, and run `check`."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path

BRAIN = (sys.executable, "-I", str(Path(__file__).resolve().parents[1] / "bin" / "project-brain"))


def git(*words: str) -> str:
    """Git's output. Empty if it fails, and then what it says goes to the log."""
    return subprocess.run(["git", *words], stdout=subprocess.PIPE, text=True).stdout.strip()


def is_present(ref: str) -> bool:
    return bool(git("rev-parse", "-q", "--verify", "--end-of-options", ref + "^{commit}"))


def base_of_event() -> str:
    """A remote branch or a commit. Empty for an event that is no change, such as a schedule."""
    file = os.environ.get("GITHUB_EVENT_PATH")
    event = json.loads(Path(file).read_bytes()) if file else {}
    # Not the event's `base.sha`, which can be older than the merge that was checked out.
    if target := os.environ.get("GITHUB_BASE_REF"):
        return "origin/" + target
    if "merge_group" in event:
        return str(event["merge_group"]["base_sha"])
    if os.environ.get("GITHUB_EVENT_NAME") != "push":
        return ""
    default = event.get("repository", {}).get("default_branch")
    if default and os.environ.get("GITHUB_REF") != "refs/heads/" + default:
        return f"origin/{default}"  # A branch is judged whole, as its pull request will be.
    before = str(event.get("before", ""))
    return before if before.strip("0") else ""


def fetch(base: str) -> None:
    """Get the history that actions/checkout leaves out by default."""
    fetching = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
    if git("rev-parse", "--is-shallow-repository") == "true":
        git(*fetching, "--unshallow", "origin", git("rev-parse", "HEAD"))
    if base and not is_present(base):
        branch = base.removeprefix("origin/")
        wanted = f"+refs/heads/{branch}:refs/remotes/{base}" if branch != base else base
        git(*fetching, "--end-of-options", "origin", wanted)


def main() -> int:
    given = os.environ.get("INPUT_BASE", "")
    base = given or base_of_event()
    fetch(base)
    if (
        os.environ.get("GITHUB_EVENT_NAME") == "push"
        and not given
        and base
        and not is_present(base)
    ):
        print(
            "The commit before this push is gone, so all code is checked, and no --requires rule."
        )
        base = ""
    since = [f"--base={base}"] if base else []
    if base and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with open(summary, "ab") as file:
            if subprocess.run(
                [*BRAIN, "review", "--format=markdown", *since], stdout=file
            ).returncode:
                file.write(b"`project-brain review` failed. The step's log says why.\n")
    sys.stdout.flush()
    level = os.environ.get("INPUT_FAIL_ON") or "rules"
    return subprocess.run(
        [*BRAIN, "check", "--format=github", f"--fail-on={level}", *since]
    ).returncode


if __name__ == "__main__":
    sys.exit(main())
