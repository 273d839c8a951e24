"""Real Claude Code conversations, from repositories that keep them on `entire/checkpoints/v1`."""

import json
import subprocess

BRANCH = "entire/checkpoints/v1"


def conversations(clone):
    """Each conversation's rows, from the longest copy of it."""

    def git(*words):
        return subprocess.check_output(["git", "-C", clone, *words])

    listing = git("ls-tree", "-r", "-l", BRANCH).decode().splitlines()
    files = [line.split() for line in listing if line.endswith("full.jsonl")]
    seen = set()
    for _, _, blob, size, _ in sorted(files, key=lambda f: -int(f[3]) if f[3].isdecimal() else 0):
        if not size.isdecimal():
            continue
        rows = []
        for line in git("cat-file", "blob", blob).split(b"\n"):
            try:
                row = json.loads(line)
            except ValueError:
                continue
            if isinstance(row, dict) and "sessionId" in row:
                if not rows and row["sessionId"] in seen:
                    break
                rows.append(row)
        if rows:
            seen.add(rows[0]["sessionId"])
            yield rows


def blocks(row):
    """A subagent's rows come inside rows of progress."""
    inner = (row.get("data") or {}).get("message")
    content = ((inner if isinstance(inner, dict) else row).get("message") or {}).get("content")
    return [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []


def shell_commands(clone):
    """The text of each shell call. It is data: nothing here may run it."""
    for rows in conversations(clone):
        for block in (block for row in rows for block in blocks(row)):
            if block.get("name") == "Bash" and isinstance(block["input"].get("command"), str):
                yield block["input"]["command"]
