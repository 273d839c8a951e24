"""Someone else's bridge, over a JSON file: `stand_in_bridge.py FILE TOOL JSON`.

It has the real server's reply shapes and traps. `faults` in the file makes it misbehave.
"""

import json
import sys


def answer(palace, tool, given):
    drawers, faults = palace["drawers"], palace["faults"]
    wing = given.get("wing", "").strip() if "ignores-wing" not in faults else ""
    chosen = [
        {"drawer_id": key, **drawer}
        for key, drawer in drawers.items()
        if wing in ("", drawer["wing"]) and given.get("room") in (None, drawer["room"])
    ]
    if tool in faults:
        return faults[tool]
    if tool == "mempalace_list_rooms":
        rooms = [drawer["room"] for drawer in chosen]
        return {"wing": wing, "rooms": {room: rooms.count(room) for room in rooms}}
    if tool == "mempalace_list_drawers":
        limit = min(given.get("limit", 20), faults.get("page", 100))
        page = chosen[0 if "ignores-offset" in faults else given.get("offset", 0) :][:limit]
        return {"drawers": page, "total": len(page if "total-of-page" in faults else chosen)}
    if tool == "mempalace_search":
        hits = [d for d in chosen if given["query"] in palace["meanings"].get(d["source_path"], "")]
        return {"results": [{**hit, "similarity": 0.5} for hit in hits]}
    if faults.get("writes-left") == 0:
        return {"success": False, "error": "disk full"}
    if "writes-left" in faults:
        faults["writes-left"] -= 1
    if tool == "mempalace_delete_drawer":
        del drawers[given["drawer_id"]]
        return {"success": True}
    key = json.dumps([wing, given["room"], given["content"]])
    kept = {"wing": wing, "room": given["room"], "text": given["content"]}
    metadata = {} if "no-metadata" in faults else {"metadata": {"added_by": given["added_by"]}}
    drawers.setdefault(key, {**kept, **metadata, "source_path": given["source_file"]})
    return {"success": True, "drawer_id": key}


class StandIn:
    def __init__(self, file):
        self.file = file
        self.save({"drawers": {}, "faults": {}, "meanings": {}, "calls": []})

    def load(self):
        with open(self.file) as opened:
            return json.load(opened)

    def save(self, palace):
        with open(self.file, "w") as opened:
            json.dump(palace, opened)

    def set(self, **parts):
        self.save({**self.load(), **parts})

    def fill(self, wing, count):
        new = {f"{wing}-{n}": {"wing": wing, "room": f"room{n % 2}"} for n in range(count)}
        self.set(drawers={**self.load()["drawers"], **new})

    def texts(self, wing):
        return [d.get("text", "") for d in self.load()["drawers"].values() if d["wing"] == wing]


if __name__ == "__main__":
    file, tool, arguments = sys.argv[1:]
    with open(file) as opened:
        palace = json.load(opened)
    palace["calls"].append(tool)
    print(json.dumps(answer(palace, tool, json.loads(arguments))))
    with open(file, "w") as opened:
        json.dump(palace, opened)
