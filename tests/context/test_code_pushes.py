"""Notes follow the lines that the agent sees and the changes that it makes, by whatever tool."""

import json

import pytest

from project_brain.context.candidates import FOR_READS
from project_brain.context.delivery import BUDGET
from support.agent import Agent
from support.project import LAUNCHER

FILE = "src/signer.py"
CODE = "def sign(data):\n    return 1\n" + "\n" * 20 + "def verify(token):\n    return 2\n"
# It names no file.
SCRIPT = """python3 - <<'E'
import glob
for name in glob.glob('*/*.py'):
    text = open(name).read()
    open(name, 'w').write(text.replace({!r}, {!r}))
E"""
WARNING = "Your edit changed code"


@pytest.fixture
def agent(project):
    project.write(FILE, CODE)
    project.add("bug", "Old tokens", "--body", "They outlive keys.", "--cite", f"{FILE}#verify")
    project.add("bug", "Slow signing", "--body", "It blocks.", "--cite", f"{FILE}#sign")
    project.commit()
    agent = Agent(project)
    assert agent.prompt("carry on") == ""
    return agent


def test_a_read_brings_the_notes_on_its_lines_then_those_around_and_a_count(agent):
    assert agent.shell(f"sed -n 8,12p {FILE}") == ""
    agent.project.add("gotcha", "Whole folder", "--cite", "src/")
    text = agent.tool("Read", file_path=FILE, offset=20, limit=10)
    assert text.index("Old tokens") < text.index("Whole folder") < text.index("1 more")
    assert "Slow signing" not in text
    assert agent.message == 'Project Brain: gave the agent "Old tokens" and 1 more note'
    assert "Slow signing" in agent.shell(f"grep -n 'def sign' {FILE}")
    assert agent.shell(f"cat {FILE}") == ""
    grep = {"mode": "content", "content": f"{FILE}:23:def verify(token):"}
    assert "Old tokens" in Agent(agent.project, "two").tool("Grep", grep, pattern="verify")


def test_a_scripts_edit_is_noticed_once_and_only_where_it_changed_code(agent):
    assert agent.shell(SCRIPT.format("nothing", "at all")) == ""
    warning = agent.shell(SCRIPT.format("return 2", "return 20"))
    assert WARNING in warning and "They outlive keys." in warning and "Slow" not in warning
    assert "Old tokens" in agent.message
    assert agent.shell(SCRIPT.format("return 20", "return 30")) == ""
    warning = agent.shell(SCRIPT.format("return 1", "return 10") + "\ngit commit -qam x; false")
    assert WARNING in warning and "Slow signing" in warning and "Old tokens" not in warning


@pytest.mark.parametrize("is_committed", [False, True])
def test_what_the_user_changed_is_not_the_agents_edit(agent, is_committed):
    agent.project.write(FILE, CODE.replace("return 2", "return 20"))
    if is_committed:
        agent.project.commit()
    agent.prompt("carry on")
    assert agent.shell("make --version || true") == ""
    warning = agent.shell(SCRIPT.format("return 1", "return 10"))
    assert "Slow signing" in warning and "Old tokens" not in warning


def test_a_checkout_a_merge_or_a_stash_is_not_the_agents_edit(agent):
    project = agent.project
    project.git("checkout", "-qb", "side")
    project.write(FILE, CODE.replace("return 2", "return 20"))
    project.commit()
    project.git("checkout", "-q", "main")
    project.write(FILE, CODE.replace("return 2", "return 30"))
    project.git("stash")
    project.write("switch.sh", "git checkout -q side")
    agent.prompt("carry on")
    for command in (
        "sh switch.sh",
        "git checkout -q main",
        "git checkout side -- src",
        "git reset -q --hard && python3 -V",
        "git stash pop && python3 -V",
        "git stash",
    ):
        assert agent.shell(command) == "", command
    warning = agent.shell("git merge -q side && " + SCRIPT.format("return 1", "return 10"))
    assert "Slow signing" in warning and "Old tokens" not in warning


def test_an_edit_is_noticed_in_the_file_that_the_code_has_moved_to(agent):
    assert agent.shell(f"mv {FILE} src/keys.py") == ""
    assert WARNING in agent.shell(SCRIPT.format("return 2", "return 20"))


def test_a_harmless_edit_gets_a_few_words_and_does_not_use_up_the_warning(agent):
    steps = "".join(f"    step{number} = {number}\n" for number in range(40))
    agent.project.write("src/long.py", f"def run():\n{steps}    return retry_budget\n")
    why = ("--body", "`retry_budget` is shared.", "--cite", "src/long.py#run")
    note = agent.project.add("gotcha", "Retries", *why)
    agent.project.commit()
    agent.prompt("carry on")
    assert "is shared" in agent.shell("cat src/long.py")
    text = agent.shell(SCRIPT.format("step3 = 3", "step3 = 4"))
    said = "Cited code edited, low concern. If the edit made a note false, supersede it"
    assert text.split("\n")[2:-1] == [f"{said}: “Retries” [{note['id']}]."]
    assert agent.shell(SCRIPT.format("step5 = 5", "step5 = 6")) == ""
    assert WARNING in agent.shell(SCRIPT.format("retry_budget", "None"))


def test_a_change_to_many_files_gives_one_short_summary(agent):
    project = agent.project
    for number in range(100):
        project.write(f"lib/m{number}.py", f"def f():\n    return {number} + 7\n")
    cites = [word for number in range(100) for word in ("--cite", f"lib/m{number}.py#f")]
    project.add("gotcha", "Sevens", *cites)
    agent.prompt("carry on")
    text = agent.shell("perl -pi -e 's/\\+ 7/+ 8/' lib/*.py")
    assert "100 files changed" in text and "Sevens" in text and len(text) < 500
    assert agent.shell("python3 -V") == ""


def test_a_new_file_gets_its_folders_rule_and_a_broken_rule_its_reason(agent):
    why = ("--body", "It runs any code.", "--cite", "src/", "--forbid", "pickle.loads")
    agent.project.add("decision", "No pickle", *why)
    assert "No pickle" in agent.shell("echo 'x = 1' > src/new.py")
    text = agent.shell("echo 'y = pickle.loads(x)' >> src/new.py")
    assert "src/new.py:2 uses `pickle.loads`" in text and "It runs any code." in text
    assert 'which breaks "No pickle"' in agent.message
    assert agent.shell("echo '' >> src/new.py") == ""


def test_what_the_brief_or_a_search_gave_whole_is_not_pushed(agent):
    project = agent.project
    project.add("decision", "Two keys", "--body", "One is old.", "--cite", FILE, "--tag", "pinned")
    assert "One is old." in agent.hook("SessionStart")
    assert agent.message.startswith("Project Brain: briefed the agent (7 notes")
    assert "Two keys" not in agent.shell(f"cat {FILE}")
    found = [{"type": "text", "text": project.run("search", "outlive").stdout}]
    by_tool, by_shell, listing = (Agent(project, session) for session in "abc")
    by_tool.tool("mcp__brain__search", found, query="outlive")
    by_shell.shell(f"python3 {LAUNCHER} --json search outlive")
    listing.shell("ls .brain/records/bug")
    pushed = [each.shell(f"cat {FILE}") for each in (by_tool, by_shell, listing)]
    assert ["Old tokens" in text for text in pushed] == [False, False, True]
    assert all("Slow signing" in text for text in pushed)
    ways = {use["title"]: use["ways"] for use in project.json("usage")["served"]}
    assert ways["Two keys"] == {"brief": 1, "push": 3}


def test_a_conversation_has_a_budget_which_leaves_room_for_warnings(agent):
    for number in range(14):
        agent.project.write(f"lib/{number}.txt", "x\n")
        for each in "abc":
            note = f"---\ncites: [lib/{number}.txt]\n---\n# Trap {each}\n\n{'Mind it. ' * 40}"
            agent.project.write(f".brain/records/gotcha/{number}{each}.md", note)
    agent.prompt("carry on")
    texts = [agent.tool("Read", file_path=f"lib/{number}.txt") for number in range(14)]
    assert FOR_READS < len("".join(texts)) < FOR_READS + 2 * BUDGET
    assert sum("had their share" in text for text in texts) == 1 and texts[-1] == ""
    assert WARNING in agent.shell(SCRIPT.format("return 2", "return 20"))
    agent.hook("SessionStart", source="compact")
    assert "Trap" in agent.tool("Read", file_path="lib/13.txt")


def test_ignored_files_push_nothing_and_quiet_tells_the_person_nothing(agent):
    quiet = Agent(agent.project, "two", PROJECT_BRAIN_QUIET="1")
    assert quiet.shell(f"cat {FILE}") and quiet.message == ""
    agent.project.write(".brain/brain.json", json.dumps({"ignore": ["src/"]}))
    assert agent.shell(f"cat {FILE}") == agent.prompt(f"old tokens outlive keys @{FILE}") == ""
    assert agent.shell(SCRIPT.format("return 2", "return 20")) == ""
    agent.project.write(".brain/brain.json", json.dumps({"ignore": 3}))
    assert agent.hook("SessionStart") and "list of globs" in agent.message


def test_a_commit_of_real_work_with_nothing_recorded_brings_one_reminder(agent):
    def commit(by, lines):
        return by.shell(f"seq {lines} >> data.txt && git add -A && git commit -qm x")

    assert commit(agent, 1) == ""
    reminder = commit(agent, 30)
    assert "recorded nothing" in reminder and "\n" not in reminder
    agent.hook("SessionStart", source="compact")
    assert commit(agent, 30) == ""
    careful = Agent(agent.project, "two")
    careful.prompt("carry on")
    agent.project.add("decision", "Plain text")
    assert commit(careful, 30) == ""
