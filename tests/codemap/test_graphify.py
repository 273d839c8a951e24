import json
import os
import shutil
from pathlib import Path

import pluggy
import pytest

from project_brain.codemap import graphify, graphify_graph
from support import tools

GRAPH = "graphify-out/graph.json"
EMPTY = '{"nodes": [], "links": []}'


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a shell script on PATH in Graphify's place, for the ways in which it can fail."""

    def install(script):
        program = tmp_path / "bin" / "graphify"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)

    return install


def impact(project, path):
    reply = project.json("recall", path, "--impact")
    return [(result["title"], result.get("via")) for result in reply["results"]], reply["warnings"]


def test_the_real_graphify_on_a_real_package(project, monkeypatch):
    monkeypatch.setenv("PATH", str(tools.python_tool("graphify", "graphifyy==0.9.113")), os.pathsep)
    package = Path(pluggy.__file__).parent
    shutil.copytree(package, project.root / "pluggy", ignore=shutil.ignore_patterns("__pycache__"))
    project.add("decision", "One registry", "--cite", "pluggy/_manager.py")
    (project.root / ".brain/.graphifyignore").unlink()
    project.commit()
    assert graphify.probe()["version"] == "0.9.113"
    assert project.json("graphify")["nodes"] > 100
    assert project.git("status", "--porcelain") == ""
    named = {node.get("source_file") or "" for node in json.loads(project.read(GRAPH))["nodes"]}
    assert "pluggy/_manager.py" in named and not any(".brain" in path for path in named)
    assert impact(project, "pluggy/_tracing.py") == ([("One registry", "pluggy/_manager.py")], [])
    assert project.json("map")["graph"]


def test_a_missing_graphify_is_named_with_its_remedy(shop):
    assert graphify.probe()["state"] == "missing"
    assert "graphifyy" in shop.error("graphify")["message"]
    assert not (shop.root / "graphify-out").exists()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('echo {} >"$GRAPHIFY_OUT/graph.json"; echo "no parser" >&2; exit 3', "exit 3: no parser"),
        ("exit 0", "no readable graph.json"),
        ('echo \'{"nodes": [\' >"$GRAPHIFY_OUT/graph.json"', "no readable graph.json"),
    ],
)
def test_a_failed_build_keeps_the_previous_graph(shop, stand_in, script, cause):
    shop.write(GRAPH, EMPTY)
    stand_in(script)
    assert cause in shop.error("graphify", exit_code=1)["message"]
    assert [path for path in shop.snapshot() if "graphify-" in path] == [GRAPH]
    assert shop.read(GRAPH) == EMPTY
    assert graphify.probe()["state"] == "broken"


def test_it_runs_offline_and_keeps_what_the_user_had_there(shop, stand_in):
    shop.write(GRAPH, "theirs")
    shop.write("graphify-out/wiki/mine.md", "mine")
    stand_in(f"[ $GRAPHIFY_BACKEND = none ] && echo '{EMPTY}' >\"$GRAPHIFY_OUT/graph.json\"")
    for _ in range(2):
        done = shop.run("graphify", "--quiet", env={"GRAPHIFY_BACKEND": "claude"})
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert shop.read(GRAPH).strip() == EMPTY and shop.read("graphify-out/wiki/mine.md") == "mine"
    assert shop.read("graphify-out/graph.before-project-brain.json") == "theirs"
    shop.git("add", "-f", GRAPH)
    assert shop.error("graphify", "--quiet", exit_code=1)["code"] == "tracked-graph"


def test_the_map_and_recall_follow_the_graphs_edges(shop):
    send, store = "src/shop/mail/send.py", "src/shop/db/store.py"
    paths = {"a": send, "b": store, "c": ".brain/wiki/index.md", "d": "src/shop/api/routes.py"}
    graph = {
        "nodes": [{"id": key, "source_file": path} for key, path in paths.items()] + [{"id": "e"}],
        "edges": [{"source": key, "target": "b", "relation": "calls"} for key in "acez"]
        + [{"source": "d", "target": "b", "relation": "rationale_for"}],
    }
    shop.write(GRAPH, json.dumps(graph))
    for path in (send, store, paths["d"]):
        shop.add("gotcha", path.split("/")[-1], "--cite", path)
    assert {"from": "src/shop/mail/", "to": "src/shop/db/", "files": 1} in shop.json("map")["edges"]
    assert impact(shop, store) == ([("store.py", None), ("send.py", send)], [])
    assert impact(shop, send)[0] == [("send.py", None)]
    assert shop.titles("recall", store) == ["store.py"]


def test_with_no_usable_graph_impact_follows_imports_and_says_so(shop):
    routes = "src/shop/api/routes.py"
    shop.add("gotcha", "Routes", "--cite", routes)
    shop.add("gotcha", "Mail", "--cite", "src/shop/mail/")
    found, [warning] = impact(shop, "src/shop/db/")
    assert found == [("Routes", routes)] and "no Graphify graph" in warning
    shop.write(GRAPH, "{")
    assert "was not used" in impact(shop, "src/shop/db/")[1][0]
    assert "was not used" in shop.json("map")["warnings"][0]


@pytest.mark.parametrize(
    "relation", ["embeds", "mixes_in", "extends", "dynamic_import", "requires", "contains"]
)
def test_every_way_of_depending_on_a_file_is_an_edge(folder, relation):
    nodes = [{"id": name, "source_file": name} for name in ("a.rb", "b.rb")]
    link = {"source": "a.rb", "target": "b.rb", "relation": relation}
    folder.write(GRAPH, json.dumps({"nodes": nodes, "links": [link]}))
    edges = graphify_graph.read(str(folder.root), guesses=False).edges
    assert edges == ({} if relation == "contains" else {"a.rb": {"b.rb"}})
