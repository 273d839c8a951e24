"""In a package with a brain of its own, the brief, `search`, `recall` and `read` reach upwards."""

import pytest

from support.mcp_client import McpClient
from support.project import Project

ROOT_PAGE = "../../.brain/wiki/deploys.md"


@pytest.fixture
def package(project):
    project.write("packages/api/src/app.py", "PORT = 1\n")
    api = Project(project.root / "packages/api")
    project.json("init", "packages/api")
    project.add("rule", "Use pnpm everywhere", "--body", "One lock file.")
    project.add("gotcha", "The port is taken on staging", "--cite", "packages/api/src/app.py")
    project.write(".brain/wiki/deploys.md", "# Deploys of the root\n\nBy staging tag.\n")
    api.add("decision", "Staging has one replica", "--cite", "src/app.py")
    api.write(".brain/wiki/deploys.md", "# Deploys of the package\n\nBy hand.\n")
    project.commit()
    return api


def test_the_brief_lists_them_and_read_opens_every_id(project, package):
    brief = package.json("brief")
    listed = [*brief["decisions"], *brief["gotchas"], *brief["other_notes"]]
    assert len(listed) == 5 and [rule["brain"] for rule in brief["rules"]] == ["../../"]
    for note in listed:
        assert f"[{note['id']}]" in brief["text"]
        for cwd in (".", "src"):
            read = package.json("read", note["id"], cwd=cwd)
            assert (read["title"], read["path"]) == (note["title"], note["path"])
        assert (package.root / note["path"]).is_file()
    assert f"[{ROOT_PAGE}]" in brief["text"] and "the brain in ../../." in brief["text"]
    assert f"start from {project.root}." in package.run("read", ROOT_PAGE).stdout
    for event in ("SessionStart", "SubagentStart"):
        assert "## Rules\n- Use pnpm everywhere" in package.context(event)
    assert "one replica" not in project.context()


def test_search_and_recall_include_them(package):
    both = ["Staging has one replica", "The port is taken on staging"]
    assert sorted(package.titles("search", "staging")) == ["Deploys of the root", *both]
    assert len(package.titles("search", "staging", "--limit", "2")) == 2
    assert package.titles("search", "staging", "--paths", "src/app.py") == both
    for cwd, path in ((".", "src/app.py"), ("src", "app.py"), ("src", "src/app.py"), (".", ".")):
        assert [r["title"] for r in package.json("recall", path, cwd=cwd)["results"]] == both
    assert "Use pnpm everywhere" not in package.titles("list")
    with McpClient(package.root) as client:
        assert f"{ROOT_PAGE}: Deploys of the root" in client.call("search", query="tag")
        assert "port is taken" in client.call("search", paths=["src/app.py"])
        assert "Use pnpm" in client.call("search", type=["rule"])
        assert "By staging tag" in client.call("read", note=ROOT_PAGE)
        assert "One lock file" in client.call("read", note="Use pnpm everywhere")
        assert "No note is called" in client.call("read", note="nothing", fails=True)


def test_a_brain_above_that_cannot_be_read_is_reported(project, package):
    project.write(".brain/brain.json", '{"format": 99}')
    text, found = package.json("brief")["text"], package.json("search", "staging")
    assert "one replica" in text and "The notes in ../../ could not be read" in text
    assert len(found["results"]) == 1 and "../../ were not searched" in found["warnings"][0]
