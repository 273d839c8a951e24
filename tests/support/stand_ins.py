"""Stand-ins for MemPalace and Graphify, for tests that only need a command to go through."""

import json
import os
import shlex
import sys

from support import stand_in_bridge
from support.project import Project


def install(folder, monkeypatch):
    """Gives the stand-in palace."""
    palace = stand_in_bridge.StandIn(folder / "palace.json")
    bridge = [sys.executable, "-I", "-S", stand_in_bridge.__file__, str(palace.file)]
    monkeypatch.setenv("PROJECT_BRAIN_MEMPALACE_BRIDGE", shlex.join(bridge))
    graph = json.dumps({"nodes": [], "links": []})
    script = f"#!/bin/sh\n[ $1 = update ] && echo '{graph}' >\"$GRAPHIFY_OUT/graph.json\"\nexit 0\n"
    Project(folder / "bin").write("graphify", script).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)
    return palace
