"""`--requires` in the hooks: at a commit, and at the end of a turn without one."""

import shutil

import pytest

from support.agent import Agent
from support.project import hook_failure

UNMET = "models/user.py changed, so migrations/ must change too"


@pytest.fixture
def agent(project):
    project.write("models/user.py", "name = 1\n")
    project.write("migrations/1.sql", "select 1;\n")
    project.commit()
    project.add(
        "rule", "A model needs a migration", "--cite", "models/", "--requires", "migrations/"
    )
    project.commit()
    agent = Agent(project)
    agent.hook("SessionStart")
    assert "changed code" not in agent.shell("echo 'age = 2' >> models/user.py")
    return agent


def test_it_stops_the_commit_once(agent):
    assert UNMET in agent.propose("Bash", command="git commit -am one")
    assert (
        agent.propose("Bash", command="git commit -am two") == "" and "overriding" in agent.message
    )
    assert agent.shell("git commit -am two") == ""
    agent.shell("echo 'city = 3' >> models/user.py")
    assert UNMET in agent.propose("Bash", command="git commit -am three")


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [
        ("git add -A && git commit -m x", False),
        ("git add . ; git -C . commit -m models", False),
        ("git add models migrations/2.sql && git commit -m x", False),
        ("git commit -m 'Nothing staged'", False),
        ("echo x >> migrations/1.sql && git commit -am x", False),
        ("git commit -am x", True),
        ("cd models && git add . && git commit -m x", True),
        ("git add -u && bash -c 'git commit -m x'", True),
        ("git add -A && git commit -m x models", True),
    ],
)
def test_only_what_the_commit_takes_counts(agent, command, is_stopped):
    agent.project.write("migrations/2.sql", "select 2;\n")
    assert (UNMET in agent.propose("Bash", command=command)) == is_stopped


def test_a_merge_does_not_answer_for_the_other_branchs_work(agent):
    project = agent.project
    project.git("checkout", "-qb", "side")
    project.commit()
    project.git("checkout", "-q", "main")
    agent.shell("git merge --no-ff --no-commit side")
    assert (agent.hook("Stop"), agent.message) == ("", "")
    assert agent.propose("Bash", command="git commit --no-edit") == ""


def test_a_checkpoint_that_cannot_be_kept_costs_no_warning(agent, monkeypatch):
    monkeypatch.setattr("support.agent.hook_failure", str)
    cache = agent.project.root / ".brain/cache"
    shutil.rmtree(cache / "checkpoints", ignore_errors=True)
    (cache / "checkpoints").write_text("In the way.")
    agent.hook("Stop", last_assistant_message="Done.")
    assert UNMET in agent.message and "Error" in hook_failure()


def test_a_slow_hook_still_checks_the_commit(agent):
    agent.env["PROJECT_BRAIN_HOOK_SECONDS"] = "0.001"
    assert UNMET in agent.propose("Bash", command="git commit -am one")


def test_an_excuse_is_no_override_and_leaves_no_open_item(agent):
    project = agent.project
    rule = agent.propose("Bash", command="git commit -am one").split("[")[1].split("]")[0]
    line = f"project-brain add drift 'No column' --set violates={rule} && git commit -am one"
    assert (agent.propose("Bash", command=line), agent.message) == ("", "")
    project.add("drift", "No column", "--set", f"violates={rule}")
    project.add("bug", "The code differs")
    brief = Agent(project, "two").hook("SessionStart")
    assert "The code differs" in brief and "No column" not in brief and "Left out" not in brief


def test_an_amend_counts_what_the_commit_already_has(agent):
    agent.project.write("migrations/2.sql", "select 2;\n")
    agent.project.commit()
    agent.shell("echo 'city = 3' >> models/user.py")
    assert agent.propose("Bash", command="git commit -a --amend --no-edit") == ""


def test_a_commit_that_no_hook_stopped_is_reported_afterwards(agent):
    agent.project.write("release.sh", "git commit -qam x")
    assert UNMET in agent.shell("sh release.sh")


def test_a_turn_without_a_commit_mentions_it_once_and_forces_nothing(agent):
    assert agent.hook("Stop") == "" and UNMET in agent.message
    assert UNMET in agent.prompt("carry on") and UNMET not in agent.message
    assert (agent.hook("Stop"), agent.message, agent.prompt("carry on")) == ("", "", "")
    later = Agent(agent.project, "two")
    later.hook("SessionStart")
    assert (later.hook("Stop"), later.message) == ("", "")
