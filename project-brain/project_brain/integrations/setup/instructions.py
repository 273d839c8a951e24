"""What agents are told of the brain in an instruction file, and the team's copy in AGENTS.md."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import decode
from project_brain.hosts import instruction_files
from project_brain.hosts.settings_files import section
from project_brain.integrations.setup import install_record
from project_brain.integrations.setup.install_record import Part
from project_brain.integrations.setup.plan import Edit

AGENTS_MD = "AGENTS.md"
_WITH_TOOLS = """\
## Project Brain

A repository with a `.brain/` folder keeps its memory there. In one, use the `brain` MCP tools:

- Start with `brief`, unless its notes are already in context.
- `search` before you propose a design, and with `paths` before you change unfamiliar files.
- `add` a decision, gotcha or rule once it is settled, citing the code. End with a `handoff`.
- Keep to its rules. Other notes are dated reference: if one says CHANGED or GONE, read its code."""
# It lists no rule, so no branch has to change it. Unlike the index, it orders changes by the clock.
_FOR_THE_TEAM = (
    _WITH_TOOLS
    + r"""

Without those tools, read the Markdown in `.brain/records/` and `.brain/wiki/`. A record is never
edited, so a superseded one looks live: a later one names its `id` under `supersedes` or `updates`.
This prints the rules in force. Read them first. Without the last `grep`, it gives every record.

```sh
grep -ra '' .brain/records | awk -F: '
  function saw(a, b) { return h[b, "id"] != "" && index(h[a, "after"], h[b, "id"]) }
  function set(key, to, time) { for (i = split(h[f, key], ids, "[,-]"); to && i; i--)
    if ((t = ids[i]) && (at[t] != "z" && saw(f, by[t]) || time >= at[t] && !saw(by[t], f))) {
      at[t] = time; s[t] = to; by[t] = f } }
  function status() { x = s[h[f, "id"]]; x = x ? x : h[f, "status"]; return x ? x : "accepted" }
  { f = $1; v = substr($0, length(f) + 2); gsub(/[][" \r]/, "", v) } v ~ /---$/ { n[f]++; next }
  n[f] == 1 { if (sub(/^[A-Za-z_]+:/, "", v)) k = tolower($2); h[f, k] = h[f, k] v }
  END { for (f in n) { set("updates", h[f, "to"], h[f, "created"]); set("amends", "superseded", "z") }
    for (f in n) if (status() !~ /proposed|rejected|draft|dropped/)
      set("supersedes", "superseded", h[f, "created"])
    for (f in n) print status(), h[f, "type"], f }' | grep '^accepted rule '
```"""
)


def part(file: str, for_the_team: bool) -> Part:
    text = _FOR_THE_TEAM if for_the_team else _WITH_TOOLS
    return Part(install_record.INSTRUCTIONS, file, "section", text)


def imported_by(file: str) -> list[str]:
    """The files that a `@path` in this one brings in, at any depth, as real paths."""
    found = [os.path.realpath(file)]
    for importer in found:
        if importer.endswith(".md") and os.path.isfile(importer) and os.access(importer, os.R_OK):
            for _, written in instruction_files.written_imports(decode(files.read_bytes(importer))):
                path = os.path.join(os.path.dirname(importer), os.path.expanduser(written))
                found += {os.path.realpath(path)}.difference(found)
    return found[1:]


def is_in_agents_md(root: str) -> bool:
    file = os.path.join(root, AGENTS_MD)
    return (
        os.path.isfile(file)
        and os.access(file, os.R_OK)
        and section.BEGIN in decode(files.read_bytes(file))
    )


def is_hidden_from_claude(root: str) -> bool:
    """Claude Code reads AGENTS.md only if there is no CLAUDE.md, or one that leads to it."""
    own = [os.path.join(root, name) for name in ("CLAUDE.md", ".claude/CLAUDE.md")]
    read = [
        f
        for file in filter(os.path.isfile, own)
        for f in (os.path.realpath(file), *imported_by(file))
    ]
    return bool(read) and os.path.realpath(os.path.join(root, AGENTS_MD)) not in read


def add_to_agents_md(root: str) -> bool:
    """Add the team's block, or give False if it is there. One person's `uninstall` leaves it."""
    block = part(files.confine(root, AGENTS_MD), for_the_team=True)
    edit = Edit(block, None)
    present = edit.value(block)
    if present == _FOR_THE_TEAM:
        return False
    if present is not None:
        raise Refused(
            "in-the-way",
            f"{block.file} has another Project Brain block. Remove it with its markers, then retry.",
        )
    edit.put(block)
    files.write_atomic(edit.file, edit.draft.to_bytes())
    return True
