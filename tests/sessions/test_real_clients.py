"""Transcripts and hook payloads from the real clients, against scripted models."""

import json

import pytest

from support.other_clients import Codex, Gemini
from support.project import LAUNCHER, hook_failure
from support.sandbox import Claude, brain_tool
from support.scripted_apis import CACHED, INPUT, OUTPUT
from support.transcripts import TOKEN, stored_text


def write(project, path):
    return {"tool": "Write", "input": {"file_path": str(project.root / path), "content": "x = 1\n"}}


def test_claude_code_is_told_what_an_unwrapped_conversation_did(project, tmp_path, monkeypatch):
    claude = Claude(tmp_path / "sandbox")
    monkeypatch.setenv("HOME", str(claude.home))
    steps = [write(project, "signer.py"), {"text": "Signing rotates; verify is still to do."}]
    first = claude.converse(project.root, f"Rotate the signing keys with {TOKEN}", steps)
    assert len(first.requests) == 2  # The Stop hook forced no further turn.

    steps = [write(project, "verify.py"), brain_tool("handoff", summary="Rotation is finished.")]
    second = claude.converse(project.root, "Carry on", steps)
    for part in ("Automatic checkpoint", "Rotate the signing keys", "signer.py", "still to do"):
        assert part in second.requests[0]
    assert TOKEN not in second.requests[0]
    assert project.json("brief")["checkpoints"] == []

    used = project.json("usage")["all_time"]
    assert (used["messages"], used["input_tokens"], used["output_tokens"]) == (5, 600, 75)
    assert used["cost_usd"] == pytest.approx(
        sum(c.result["total_cost_usd"] for c in (first, second))
    )
    assert used["injected"]["brief"]["times"] == 2
    [waiting] = project.json("candidates")["candidates"]
    assert (waiting["id"], waiting["files"]) == (first.result["session_id"], ["signer.py"])

    summary = [{"text": "<summary>Half of the keys rotate.</summary>"}]
    claude.converse(project.root, "/compact", summary, "--resume", first.result["session_id"])
    assert project.json("brief")["checkpoints"][0]["summary"] == "Half of the keys rotate."
    assert not hook_failure()

    done = project.json("sync")
    assert (done["agents"], done["skipped"]) == ({"claude-code": 2}, 0)
    text = stored_text(claude.home)
    assert text.count("Rotate the signing keys") == 1
    assert TOKEN not in text and "Dated reference notes" not in text


PATCH = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: signer.py\n+x = 1\n*** End Patch\nEND"
NO_HANDOFF = "project-brain handoff Done"  # It is not on the client's PATH.
IN_SHELL = "echo 'x = 1' > signer.py; false"


def script(*calls):
    lines = [f"text(await tools.{name}({json.dumps(given)}))" for name, given in calls]
    return {"tool": "exec", "input": "\n".join(lines)}


def shell(command):
    return {"tool": "run_shell_command", "input": {"command": command}}


# In each, the second call fails, so it is neither a wrap nor an edit.
CONVERSATIONS = {
    "codex from JavaScript": (Codex, "", [
        script(("apply_patch", "*** Begin Patch\n*** Add File: signer.py\n+x = 1\n*** End Patch")),
        script(("exec_command", {"cmd": NO_HANDOFF})),
    ]),
    "codex with plain tools": (Codex, "gpt-5.4", [
        {"tool": "exec_command", "input": {"cmd": PATCH}},
        {"tool": "exec_command", "input": {"cmd": NO_HANDOFF}},
    ]),
    "gemini": (Gemini, "gemini-2.5-pro", [
        {"tool": "write_file", "input": {"file_path": "signer.py", "content": "x = 1\n"}},
        {"tool": "replace", "input": {"file_path": "no.py", "old_string": "a", "new_string": "b"}},
    ]),
    "gemini in the shell": (Gemini, "gemini-2.5-pro", [shell(IN_SHELL), shell(NO_HANDOFF)]),
}  # fmt: skip


def test_what_codex_does_from_javascript_is_seen(project, tmp_path, monkeypatch):
    codex = Codex(tmp_path / "sandbox")
    monkeypatch.setenv("HOME", str(codex.home))
    server = f'{{command="{LAUNCHER}", args=["mcp"], default_tools_approval_mode="approve"}}'
    options = ("-c", f"mcp_servers.brain={server}")
    edit = ("exec_command", {"cmd": IN_SHELL})
    absent = ("apply_patch", "*** Begin Patch\n*** Delete File: absent.py\n*** End Patch")
    for prompt, last in (
        ("Wrapped", ("mcp__brain__handoff", {"summary": "Done"})),
        ("Refused", ("mcp__brain__handoff", {})),
        ("Thrown", absent),
    ):
        codex.converse(project.root, prompt, [script(edit, last)], *options, model="")
    found = {c["goal"]: c["files"] for c in project.json("candidates")["candidates"]}
    assert found == {"Refused": ["signer.py"], "Thrown": ["signer.py"]}


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_the_other_clients_transcripts(project, tmp_path, monkeypatch, name):
    (client, model, steps), agent = CONVERSATIONS[name], name.split()[0]
    for name in ("AGENTS.md", "GEMINI.md"):
        project.write(name, "Standing orders.\n")
    client = client(tmp_path / "sandbox")
    monkeypatch.setenv("HOME", str(client.home))
    if agent == "gemini":
        pushed = json.dumps({"hookSpecificOutput": {"additionalContext": "Standing orders."}})
        hooks = [{"hooks": [{"type": "command", "command": f"echo '{pushed}'"}]}]
        moments = dict.fromkeys(("SessionStart", "BeforeAgent", "AfterTool"), hooks)
        project.write(".gemini/settings.json", json.dumps({"hooks": moments}))
    prompt = f"Rotate the keys with {TOKEN}"
    client.converse(project.root, prompt, [*steps, {"text": "Rotated."}], model=model)
    assert project.read("signer.py") == "x = 1\n"
    [original] = [p for p in client.home.rglob("*.jsonl") if "Rotated." in p.read_text()]
    with open(original, "a") as file:
        file.write('{"type": "new-kind", "payload": 1}\n{"type": "user", "content": "half wr')

    done = project.json("sync")
    assert (done["agents"], done["messages"], done["skipped"]) == ({agent: 1}, 6, 0)
    text = stored_text(client.home)
    assert TOKEN not in text and "Standing orders" not in text
    [found] = project.json("candidates")["candidates"]
    assert found["goal"] == "Rotate the keys with [REDACTED:github-token]"
    assert (found["files"], found["answer"], found["tool_calls"]) == (["signer.py"], "Rotated.", 2)
    [used] = project.json("usage")["last_7_days"]["models"].values()
    assert used == {
        "messages": 3,
        "input_tokens": 3 * (INPUT - CACHED),
        "output_tokens": 3 * OUTPUT,
        "cache_read_tokens": 3 * CACHED,
        "cache_write_tokens": 0,
        "cost_usd": None,
    }
