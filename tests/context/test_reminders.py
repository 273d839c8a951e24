"""The few lines that ask for a correction to be recorded, and the person's line for a rule."""

from support.agent import Agent
from support.project import LAUNCHER


def test_one_reminder_comes_at_the_third_prompt_unless_something_was_recorded(project):
    agent, careful = Agent(project), Agent(project, "two")
    said = [agent.prompt("carry on") for _ in range(4)]
    assert [bool(text) for text in said] == [False, False, True, False]
    assert "as a rule" in said[2] and "\n" not in said[2]
    assert agent.shell("seq 30 > data.txt && git add -A && git commit -qm x") == ""
    careful.prompt("carry on")
    project.add("rule", "Ask first")
    assert [careful.prompt("carry on") for _ in range(3)] == [""] * 3


def test_a_write_to_the_hosts_own_memory_brings_one_question(project, home):
    agent, folder = Agent(project), home / ".claude/projects/key/memory"
    assert "whole team" in agent.tool("Write", file_path=str(folder / "use-pnpm.md"))
    assert agent.tool("Edit", file_path=str(folder / "MEMORY.md")) == ""
    agent.prompt("carry on")
    assert agent.tool("Write", file_path="projects/key/memory/a.md") == ""
    assert "whole team" in agent.shell(f"mkdir -p {folder} && echo x > {folder}/b.md")
    agent.prompt("carry on")
    assert "whole team" in agent.tool("Write", file_path=str(folder / "tools/pnpm.md"))


def test_the_person_sees_each_rule_that_is_recorded(project):
    agent = Agent(project)
    assert agent.shell(f"python3 {LAUNCHER} add rule 'Use pnpm' --forbid-command npm") == ""
    assert agent.message == 'Project Brain: recorded the rule "Use pnpm"'
    reply = [{"type": "text", "text": project.run("add", "rule", "Ask first").stdout}]
    agent.tool("mcp__brain__search", reply, query="ask")
    assert agent.message == ""
    agent.tool("mcp__brain__add", reply, kind="rule", title="Ask first")
    assert agent.message == 'Project Brain: recorded the rule "Ask first"'
    agent.shell(f"python3 {LAUNCHER} add gotcha 'Clocks drift'")
    assert agent.message == ""
