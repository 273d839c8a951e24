"""Write a record straight to its file, which is much quicker than `add`."""

import json


def record(
    project, kind, key, title, day="2024-06-01", body="A reason of some length. " * 4, **more
):
    header = {"id": key, "type": kind, "title": title, "created": day, "agent": "cli", **more}
    lines = "".join(f"{name}: {json.dumps(value)}\n" for name, value in header.items())
    project.write(f".brain/records/{kind}/{day}-{key}.md", f"---\n{lines}---\n{body}\n")
