import asyncio
import json
import os
import re
import shutil
import sys

import pytest

from support import tools
from support.mcp_client import McpClient
from support.project import LAUNCHER, Project

TOOLS = ["brief", "search", "read", "add", "edit", "update", "handoff", "check"]
META = "io.modelcontextprotocol/"


def exchange(project, *lines, **options):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    done = project.run("mcp", stdin=text, **options)
    assert done.returncode == 0
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def request(identifier, method, **params):
    return {"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28", "auto"])
def test_the_official_client(project, mode):
    if sys.version_info < (3, 11):
        tools.unavailable("the official MCP client needs Python 3.11")
    from mcp.client.stdio import stdio_client

    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(
        command=sys.executable, args=[str(LAUNCHER), "mcp"], cwd=project.root, env=dict(os.environ)
    )

    async def converse():
        async with Client(stdio_client(server), mode=mode) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == TOOLS
            await client.call_tool("add", {"kind": "decision", "title": "Use queues"})
            await client.call_tool(
                "handoff", {"summary": "Chose queues", "next": ["Pick a broker"]}
            )
            assert (
                "Use queues"
                in (await client.call_tool("search", {"query": "queue"})).content[0].text
            )
            assert (await client.call_tool("add", {"kind": "whim", "title": "x"})).is_error
            assert len((await client.list_resources()).resources) == 1
            assert len((await client.list_resource_templates()).resource_templates) == 2
            for uri, expected in (
                ("brain://brief", "Pick a broker"),
                ("brain://note/Use%20queues", "hash:"),
                ("brain://note/wiki/index.md", "[[architecture]]"),
                ("brain://branch/main", "Pick a broker"),
            ):
                assert expected in (await client.read_resource(uri)).contents[0].text
            prompts = {prompt.name for prompt in (await client.list_prompts()).prompts}
            assert {"wrap", "bootstrap", "plan-feature"} <= prompts
            wrap = (await client.get_prompt("wrap", {"request": "Mention the broker."})).messages[0]
            assert "Mention the broker." in wrap.content.text and "${" not in wrap.content.text

    asyncio.run(converse())


def test_one_reply_a_request_and_none_to_a_notification(project):
    replies = exchange(
        project,
        "{broken",
        "[]",
        "",
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        {"jsonrpc": "2.0", "method": "unknown/notification"},
        request(0, "tools/call", name="brief", arguments=None),
        request("a", "tools/call", name="delete"),
        request(2, "nonsense"),
        {"jsonrpc": "2.0", "id": 3, "method": "ping", "params": 5},
        "[" * 100_000,
    )
    assert [(reply.get("id", "no id"), reply.get("error", {}).get("code")) for reply in replies] == [
        ("no id", -32700), ("no id", -32600), (0, None), ("a", -32602), (2, -32601), (3, -32602),
        ("no id", -32700),
    ]  # fmt: skip


def test_both_openings_work_in_one_process(project):
    new = {META + "protocolVersion": "2026-07-28", META + "clientCapabilities": {}}
    discover, initialize, listed, future, incomplete = exchange(
        project,
        request("d", "server/discover", _meta=new),
        request(1, "initialize", protocolVersion="2024-11-05"),
        request(2, "tools/list", _meta=new),
        request(3, "tools/list", _meta={**new, META + "protocolVersion": "2099-01-01"}),
        request(4, "tools/list", _meta={META + "protocolVersion": "2026-07-28"}),
    )
    assert "2026-07-28" in discover["result"]["supportedVersions"]
    assert initialize["result"]["protocolVersion"] == "2024-11-05"
    assert {"resultType", "ttlMs", "cacheScope"} <= set(listed["result"])
    assert len(json.dumps(listed["result"]["tools"])) < 10_000
    assert (future["error"]["code"], incomplete["error"]["code"]) == (-32022, -32602)


def test_a_write_lands_in_the_worktree_that_the_agent_entered(project):
    with McpClient(project.root, name="codex-mcp-client") as client:
        client.call("brief")
        project.git("worktree", "add", "-qb", "side", ".claude/worktrees/side")
        side = Project(project.root / ".claude/worktrees/side")
        reply = client.call("add", kind="decision", title="Over here", cwd=str(side.root))
    assert f"{side.root} on side" in reply
    assert side.json("read", "Over here")["frontmatter"]["agent"] == "codex"
    assert project.titles("list", "--type", "decision") == []


def test_search_lists_recalls_or_searches(project):
    project.write("src/a.py", "x = 1\n")
    with McpClient(project.root) as client:
        client.call("add", kind="gotcha", title="Mind the gap", cite=["src/"])
        client.call("add", kind="bug", title="Login loops")
        assert "Login loops" in client.call("search", type="bug")
        for reply in (
            client.call("search", paths=["src/a.py"]),
            client.call("search", query="gap"),
        ):
            assert reply.startswith(".brain/records/gotcha/") and "Login loops" not in reply
        assert "Login loops" not in client.call("search", query="gap loops", paths=["src/a.py"])
        assert "Mind the gap" in client.call("search", query="gap loops", paths=["src/a.py"])
        assert "Use one of: query" in client.call("search", qurey="gap", fails=True)
        assert "whole number" in client.call("search", query="gap", limit="many", fails=True)


def test_a_client_that_cuts_long_replies_gets_shorter_parts_and_loses_nothing(project):
    body = "".join(f"Zeile {number}: 日本語.\n" for number in range(2000))
    project.write(".brain/wiki/long.md", body)
    parts, offset = [], 0
    with McpClient(project.root) as client:
        client.request("initialize", clientInfo={"name": "codex-mcp-client"})
        while offset is not None:
            reply = client.call("read", note="long", offset=offset)
            assert len(reply.encode()) < 20_000
            more = re.search(r"\n\[.* offset (\d+)\.\]$", reply)
            parts.append(reply[: more and more.start()].partition("\n\n")[2])
            offset = more and int(more[1])
    assert len(parts) == 3 and "".join(parts) == body.strip()


def test_a_long_note_is_read_in_parts(project):
    body = "".join(f"Line {number}.\n" for number in range(5000))
    project.write(".brain/wiki/long.md", body)
    with McpClient(project.root) as client:
        first = client.call("read", note="long")
        second = client.call("read", note="long", offset=re.search(r"offset (\d+)", first)[1])
    assert len(first) < 49_000
    assert (
        first.partition("\n\n")[2].rpartition("\n[")[0] + second.partition("\n\n")[2]
        == body.strip()
    )


def test_an_agent_brings_documents_only_from_the_project(project, home):
    project.write("spec.txt", "Ours.")
    with McpClient(project.root) as client:
        client.call("add", kind="source", title="Spec", raw="spec.txt")
        assert "outside" in client.call(
            "add", kind="source", title="X", raw="~/.gitconfig", fails=True
        )
    assert os.listdir(project.root / ".brain/raw") == ["spec.txt"]


def test_with_no_brain_a_tool_says_what_to_do(folder):
    with McpClient(folder.root) as client:
        assert "project-brain init" in client.call("brief", fails=True)
    assert folder.snapshot() == {}


def test_git_cannot_eat_the_servers_input(project, tmp_path):
    (tmp_path / "git").write_text(f'#!/bin/sh\ncat >/dev/null\nexec {shutil.which("git")} "$@"\n')
    (tmp_path / "git").chmod(0o755)
    with McpClient(project.root, env={**os.environ, "PATH": f"{tmp_path}:{os.defpath}"}) as client:
        client.call("handoff", summary="First")
        assert "by Test Author" in client.call("brief")


def test_text_survives_a_legacy_code_page(project):
    text, env = (
        "é Đ → 缓存",
        {**os.environ, "PYTHONIOENCODING": "cp1252", "LANG": "C", "PYTHONUTF8": "0"},
    )
    with McpClient(project.root, [sys.executable, LAUNCHER, "mcp"], env) as client:
        client.call("handoff", summary=text, next=[text])
        assert text in client.call("brief")
    assert text in project.context(env=env)
    assert text in project.shell("project-brain", "add", "page", text, env=env)
    assert text in project.shell("project-brain", "read", text, env=env)
