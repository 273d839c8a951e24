"""A warning is owed until it is delivered, and goes to the agent that earned it."""

import os
import shutil

import pytest

from support.agent import Agent
from support.project import Project

USES = "src/b.py:1 uses `import pickle`"


@pytest.fixture
def agent(project):
    project.write("src/a.py", "def verify(token):\n    return token.ok\n")
    project.write("src/b.py", "import json\n")
    project.write("README.md", "Hello.\n")
    project.add("decision", "Store JSON", "--cite", "src/", "--forbid", "import pickle")
    project.add("bug", "Verify trusts ok", "--cite", "src/a.py#verify")
    project.commit()
    agent = Agent(project)
    agent.hook("SessionStart")
    return agent


def with_git(agent, tmp_path, script):
    """The same agent, for one hook in which git misbehaves."""
    Project(tmp_path / "bin").write("git", f"#!/bin/sh\n{script}\n").chmod(0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return Agent(agent.project, agent.session, PATH=path, PROJECT_BRAIN_HOOK_SECONDS="0.5")


def report(agent, command):
    """The hook for a command whose work the test has done itself."""
    return agent.tool("Bash", {"stdout": ""}, command=command)


NEXT_EVENTS = {
    "read": lambda agent: agent.tool("Read", file_path="README.md"),
    "command": lambda agent: agent.shell("ls"),
    "prompt": lambda agent: agent.hook("Stop") + agent.prompt("carry on"),
    "interruption": lambda agent: agent.prompt("carry on"),
}


@pytest.mark.parametrize("next_event", NEXT_EVENTS)
@pytest.mark.parametrize("by_tool", [True, False])
def test_what_git_was_too_slow_for_comes_at_the_next_event(agent, tmp_path, next_event, by_tool):
    slow = with_git(agent, tmp_path, "exec sleep 600")
    agent.project.write("src/b.py", "import pickle\n")
    assert USES not in (
        slow.tool("Write", file_path="src/b.py") if by_tool else report(slow, "make")
    )
    assert USES in NEXT_EVENTS[next_event](agent)
    assert agent.shell("python3 -V") == ""


def test_what_can_never_be_checked_is_said_to_be_unchecked_once(agent, tmp_path):
    broken = with_git(agent, tmp_path, "exit 128")
    agent.project.write("src/b.py", "import pickle\n")
    said = [broken.tool("Write", file_path="src/b.py"), *(report(broken, "ls") for _ in range(5))]
    assert "".join(said).count("could not check src/b.py") == 1 and said[-1] == ""


def test_a_crash_that_lasts_is_told_to_the_person_when_the_turn_ends(agent, monkeypatch):
    monkeypatch.setattr("support.agent.hook_failure", str)
    agent.project.write(".git/project-brain/conversations/id-one/owed-1.", "[1]")
    assert agent.shell("echo 'import pickle' > src/b.py") == ""
    assert agent.hook("Stop") == "" and "went unchecked" in agent.message


def test_without_git_a_programs_change_in_a_cited_folder_is_seen(agent):
    shutil.rmtree(agent.project.root / ".git")
    agent.hook("SessionStart")
    assert report(agent, "make") == ""
    agent.project.write("src/b.py", "import pickle\n")
    assert USES in report(agent, "make")


def test_a_cold_index_only_delays_a_warning(agent):
    project = agent.project
    for number in range(700):
        project.write(f".brain/records/gotcha/{3000 + number}-01-01-x.md", f"# Trap {number}\n")
    shutil.rmtree(project.root / ".brain/cache")
    project.write("src/b.py", "import pickle\n")
    hurried = Agent(project, PROJECT_BRAIN_HOOK_SECONDS="0.001")
    assert USES not in hurried.tool("Write", file_path="src/b.py")
    assert "Your edit added" in agent.tool("Read", file_path="README.md")


def test_a_parallel_read_answered_first_swallows_nothing(agent):
    agent.project.write("src/b.py", "import pickle\n")
    agent.project.write("src/a.py", "def verify(token):\n    return True\n")
    first, second = agent.shell("cat README.md"), report(agent, "make")
    assert "Verify trusts ok" in first and "Your edit" not in first
    assert USES in second and "Verify trusts ok" not in second


def test_what_a_background_command_changed_is_told_to_the_person_and_then_the_agent(agent):
    assert report(agent, "make &") == ""
    agent.project.write("src/b.py", "import pickle\n")
    assert agent.hook("Stop") == "" and USES in agent.message
    text = agent.prompt("carry on")
    assert USES in text and "Your edit" not in text


@pytest.mark.parametrize(
    "line", ["sed -Ezi s/json/pickle/ src/b.py", "sort -o src/b.py <<E\nimport pickle\nE"]
)
def test_options_run_together_hide_no_edit(agent, line):
    assert USES in agent.shell(line)


@pytest.mark.parametrize(
    "line",
    [
        """awk 'BEGIN { print "import pickle" > "src/b.py" }'""",
        "echo 'import json' | sed -n 's/json/pickle/w src/b.py'",
        "uniq /dev/stdin src/b.py <<E\nimport pickle\nE",
    ],
)
def test_a_program_that_usually_reads_hides_no_edit(agent, line):
    assert USES in agent.shell(line)


def test_a_conversation_goes_on_inside_a_nested_repository(agent):
    project = agent.project
    project.git("init", "-q", "deps/parser")
    project.write("src/b.py", "import pickle\n")
    inside = {"cwd": str(project.root / "deps/parser"), "tool_name": "Bash"}
    call = {"tool_input": {"command": "make -C ../.."}, **inside}
    assert USES in agent.hook("PostToolUse", **call)
    assert Agent(project, "begun-inside").hook("PostToolUse", **call) == ""


def test_inside_a_nested_repository_briefs_and_checkpoints_go_on_too(agent):
    project = agent.project
    project.git("init", "-q", "deps/parser")
    cwd = str(project.root / "deps/parser")
    assert "Store JSON" in agent.hook("SessionStart", cwd=cwd, source="compact")
    assert "Store JSON" in Agent(project, subagent="helper").hook("SubagentStart", cwd=cwd)
    assert Agent(project, "begun-inside").hook("SessionStart", cwd=cwd) == ""
    agent.hook("Stop", cwd=cwd, last_assistant_message="The lexer is half rewritten.")
    (checkpoint,) = (project.root / ".brain/cache/checkpoints").iterdir()
    assert "half rewritten" in checkpoint.read_text()


def test_no_agent_is_blamed_for_an_edit_that_another_was_seen_to_make(agent):
    project, other = agent.project, Agent(agent.project, "two")
    other.hook("SessionStart")
    project.write("src/a.py", "import pickle\ndef verify(token):\n    return True\n")
    assert agent.tool("Edit", file_path="src/a.py").count("Your edit") == 2
    assert report(other, "pytest") == ""
    text = other.shell("echo 'x = 1' >> src/a.py")
    assert "uses `import pickle`" in text and "Your edit" not in text


@pytest.mark.parametrize("command", ["echo 'import pickle' > src/b.py; make test", "make code"])
def test_a_subagent_whose_command_ends_first_takes_neither_blame_nor_warning(agent, command):
    author, other = (Agent(agent.project, subagent=name) for name in ("author", "other"))
    for each in (author, other):
        each.hook("SubagentStart")
    agent.project.write("src/b.py", "import pickle\n")
    assert "Your edit" not in report(other, "make lint")
    text = report(author, command)
    assert USES in text and ("Your edit" in text) == ("src/b.py" in command)
    assert report(agent, "make") == ""


def test_an_edit_that_an_earlier_agent_made_and_undid_is_now_this_agents(agent):
    project, later = agent.project, Agent(agent.project, "two")
    for editor in (agent, later):
        project.git("checkout", "src/a.py")
        editor.hook("SessionStart")
        project.write("src/a.py", "def verify(token):\n    return True\n")
        assert "Your edit changed" in editor.tool("Edit", file_path="src/a.py")


def test_what_a_subagent_is_still_owed_goes_to_its_parent(agent, tmp_path):
    agent.project.write("src/b.py", "import pickle\n")
    call = {"tool_name": "Write", "tool_input": {"file_path": "src/b.py"}, "agent_id": "helper"}
    assert USES not in with_git(agent, tmp_path, "exec sleep 600").hook("PostToolUse", **call)
    text = agent.prompt("carry on")
    assert USES in text and "Your edit" not in text


def test_a_packages_brain_adds_to_the_one_above(agent):
    project = agent.project
    project.json("init", "src")
    project.json("-C", "src", "add", "rule", "No eval", "--cite", "./", "--forbid", "eval(")
    text = agent.shell("printf 'import pickle\\neval(x)\\n' > src/b.py")
    assert USES in text and "b.py:2 uses `eval(`" in text
    assert f"cwd: {project.root.resolve() / 'src'}" in text


def test_a_breach_is_told_once_while_it_stays_and_again_if_it_comes_back(agent):
    assert USES in agent.shell("echo 'import pickle' > src/b.py")
    assert agent.shell("echo 'import os' >> src/b.py") == ""
    assert agent.shell("echo 'import json' > src/b.py") == ""
    assert USES in agent.shell("echo 'import pickle' > src/b.py")
    assert "src/b.py:2" in agent.shell("echo 'import pickle' >> src/b.py")


@pytest.mark.parametrize("command", ["git fetch", "git add -A"])
def test_a_git_command_that_changes_no_file_takes_no_change_for_gits(agent, command):
    agent.project.write("src/b.py", "import pickle\n")
    assert USES in report(agent, command) + report(agent, "make")


def test_a_stash_that_is_popped_at_once_hides_nothing(agent):
    agent.project.write("fix.sh", "echo 'import pickle' > src/b.py\n")
    assert USES in agent.shell("sh fix.sh && git stash -q && git stash pop")


def test_compaction_drops_no_change_of_a_command_in_the_background(agent):
    report(agent, "make &")
    agent.project.write("src/b.py", "import pickle\n")
    agent.hook("SessionStart", source="compact")
    assert USES in report(agent, "python3 -V")


def test_a_breach_that_the_file_had_before_is_not_called_the_agents(agent):
    agent.project.write("src/b.py", "import pickle\n")
    agent.project.commit()
    agent.prompt("carry on")
    text = agent.shell("echo 'x = 1' >> src/b.py")
    assert USES in text and "Your edit" not in text


def test_a_command_that_names_no_file_is_not_blamed_for_one(agent):
    agent.project.write("src/b.py", "import pickle\n")
    text = report(agent, "gh pr view 3")
    assert USES in text and "Your edit" not in text
    helper = Agent(agent.project, subagent="helper")
    assert "Your edit added" in report(helper, "sed -i s/json/pickle/ src/b.py && pytest")


def test_someone_elses_commit_is_not_blamed_on_the_next_call(agent):
    agent.project.add("rule", "Keep the README", "--cite", "src/", "--requires", "README.md")
    agent.project.commit()
    agent.prompt("carry on")
    agent.project.write("src/b.py", "import os\n")
    agent.project.commit()
    assert "perhaps not yours" in report(agent, "python3 -V")
    assert "went against" not in agent.message and "Keep the README" in agent.message
