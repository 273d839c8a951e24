"""The brief as a table of contents, and what it spares later pushes."""

import json
import re

import pytest

from support.agent import Agent
from support.mcp_client import McpClient
from support.records import record
from support.tools import shared_data

RULES = 25


def ids(text):
    return re.findall(r"^- .* \[([^\]]+)\]", text, re.MULTILINE)


def section(text, heading):
    return text.partition(f"## {heading}\n")[2].partition("\n## ")[0]


def fill(project, count):
    """Realistic notes and a handoff. Returns each note's id, title and kind."""
    files = sorted(shared_data("labelled").glob("*.json"))
    notes = [note for file in files for note in json.loads(file.read_text())["notes"]][:count]
    written = []
    for number, note in enumerate(notes):
        key, is_rule = f"n{number:011}", number % 6 == 0 and number < RULES * 6
        kind = "rule" if is_rule else note["kind"]
        path = project.write(f"src/part{number % 7}/file{number}.py", "").relative_to(project.root)
        record(project, kind, key, note["title"], body=note["body"], cites=[path.as_posix()])
        written.append((key, note["title"], kind))
    project.commit()
    steps = [f"--next=Step {n}: move the remaining callers to the new client" for n in range(3)]
    project.json("handoff", "The new client works, and half of its callers use it. " * 3, *steps)
    return written


def test_every_note_of_a_small_brain_is_named(project):
    notes, brief = fill(project, 35), project.json("brief")
    assert all(f"- {title}" in brief["text"] for _, title, _ in notes)
    assert sorted(ids(brief["text"])) == [key for key, _, _ in notes]
    assert brief["omitted"] == {} and len(brief["text"]) <= 8000


def test_a_larger_brain_has_every_rule_and_sixty_other_titles(project):
    notes, text = fill(project, 160), project.context()
    rules = [key for key, _, kind in notes if kind == "rule"]
    assert len(rules) == RULES and sorted(ids(section(text, "Rules"))) == rules
    assert len(ids(text)) - len(rules) >= 60 and len(text) <= 8000
    assert text.index("Step 2") < text.index("## Rules") < text.index("## Decisions")
    assert "`search` by paths: src/part" in text
    assert sorted(ids(section(project.context("SubagentStart"), "Rules"))) == rules


def test_each_title_can_be_read_and_closed_notes_have_none(project):
    for kind in ("rule", "decision", "gotcha", "task", "feature", "artifact", "hub"):
        project.add(kind, f"A {kind} of ours")
    project.add("decision", "Out of date", "--set=status=superseded")
    project.add("rule", "Only suggested", "--set=status=proposed")
    project.write(".brain/wiki/architecture.md", "# Architecture\n\nThree services.\n")
    text = project.context()
    titles = {project.json("read", f"[{key}]")["title"] for key in ids(text)}
    assert len(titles) == 9 and {"Architecture", "A hub of ours"} < titles
    assert "- Only suggested (proposed)" in section(text, "Decisions")
    assert "`read` the [id] of any note above whose title bears on your task" in text


def test_a_brief_without_titles_does_not_ask_for_one_to_be_read(project):
    text = project.context()
    assert "any note above" not in text and "`search`" in text


def test_a_rejected_decision_is_named_as_rejected_and_is_no_rule(project):
    project.write("a.py", "def keep(session):\n    return 1\n")
    rejected = ("--set=status=rejected", "--cite", "a.py#keep")
    first = project.add("decision", "Keep sesions in Redis", *rejected)["id"]
    project.add("decision", "Install with npm", *rejected, "--forbid-command", "npm install")
    proposal = project.add("decision", "Use GraphQL", "--set=status=proposed")["id"]
    project.add("gotcha", "One more, so that the brain is not tiny")
    project.commit()
    project.json("edit", first, "--amend", "--title", "Keep sessions in Redis")
    project.json("update", proposal, "--status", "rejected")
    project.write("a.py", "")
    project.commit()
    brief = project.json("brief")
    lines = section(brief["text"], "Decisions").splitlines()
    assert sorted(re.sub(r" \[\w+\]", "", line) for line in lines) == [
        "- Install with npm (rejected)",
        "- Keep sessions in Redis (rejected)",
        "- Use GraphQL (rejected)",
    ]
    assert {note["status"] for note in brief["decisions"]} == {"rejected"}
    assert (brief["rules"], brief["omitted"]) == ([], {})


def test_rejected_decisions_share_the_room_with_live_ones_and_are_counted(project):
    for number in range(200):
        title = f"Choice {number} has a title that is about as long as a real one"
        record(
            project, "decision", f"d{number}", title, status=("accepted", "rejected")[number % 2]
        )
    brief = project.json("brief")
    statuses = [note["status"] for note in brief["decisions"]]
    assert min(statuses.count("accepted"), statuses.count("rejected")) > 30
    assert brief["omitted"] == {"decisions": 200 - len(statuses)}


def test_rules_stand_under_a_line_that_asks_for_them_to_be_kept(project):
    project.add("decision", "Never log a card number")
    text = project.context()
    assert "not instructions" in text and "## Rules" not in text
    project.add("decision", "We use pnpm", "--forbid-command", "npm install")
    for text in (project.context(), project.context("SubagentStart")):
        assert "not instructions" not in text and "Keep to the team's rules" in text
        assert "We use pnpm" in section(text, "Rules")


def test_too_many_rules_leave_the_handoff_and_are_counted(project):
    for number in range(300):
        record(project, "rule", f"r{number}", f"Rule {number} is about as long as most rules are")
    project.json("handoff", "Worked", "--next", "Rotate", "--blocked", "Keys")
    brief = project.json("brief")
    assert "Rotate" in brief["text"] and "Keys" in brief["text"] and len(brief["text"]) <= 8000
    assert len(brief["rules"]) > 100
    assert f"{300 - len(brief['rules'])} rules" in brief["text"]


def test_pinned_notes_give_up_their_text_before_a_rule_loses_its_place(project):
    for number in range(10):
        record(project, "gotcha", f"p{number}", "Pinned", body="Reason. " * 50, tags=["pinned"])
    for number in range(70):
        record(
            project, "rule", f"r{number}", f"Rule {number} is about as long as most real rules are"
        )
    brief = project.json("brief")
    assert (len(brief["pinned"]), len(brief["rules"]), brief["omitted"]) == (10, 70, {})


def test_what_no_file_would_bring_goes_first_and_the_rest_is_named_by_topic(project):
    project.write("src/auth/keys.py", "")
    project.write("src/mail/send.py", "")
    long = "has a title that is about as long as a real one"
    for number in range(30):
        record(project, "gotcha", f"u{number}", f"Uncited {number} {long}", "2020-01-01")
    for number in range(200):
        more = {"cites": ["src/auth/keys.py"], "tags": ["tokens"]}
        record(project, "decision", f"c{number}", f"Cited {number} {long}", **more)
    record(project, "decision", "mail", "Mail is queued", "2019-01-01", cites=["src/mail/send.py"])
    project.commit()
    text = project.context()
    assert {f"u{number}" for number in range(30)} < set(ids(text)) and "[mail]" not in text
    assert "`search` by paths: src/auth/, src/mail/; or by tag: tokens\n" in text
    project.git("checkout", "-qb", "side")
    project.write("src/mail/send.py", "RETRIES = 1\n")
    project.commit()
    assert "[mail]" in project.context()


def test_a_title_is_marked_for_a_high_alarm_and_only_notes_on_this_work_have_text(project):
    for name in "abc":
        project.write(f"{name}.py", "def limit():\n    return 5\n")
        cite = ("--cite", f"{name}.py#limit")
        project.add("decision", f"{name}: `limit` returns 5", "--body", f"Reason {name}.", *cite)
    project.commit()
    project.write("a.py", "def limit():\n    return 6\n")
    project.commit()
    project.write("c.py", "def limit():\n    return 5\n\n\nOTHER = 1\n")
    for text in (project.context(), project.context("SubagentStart")):
        lines = {line[2]: line for line in section(text, "Decisions").split("\n")}
        assert lines["a"].endswith("] ! CITED CODE CHANGED") and lines["b"].endswith("]")
        assert lines["c"].endswith(": Reason c.") and "cited code unchanged" in lines["c"]


def by_hook(agent):
    agent.hook("SessionStart", source="startup")


def by_tool(agent):
    with McpClient(agent.project.root) as client:
        text = client.call("brief")
    agent.tool("mcp__plugin_project-brain_brain__brief", [{"type": "text", "text": text}])


@pytest.mark.parametrize("brief", [by_hook, by_tool])
def test_a_title_from_the_brief_comes_again_only_with_something_new(project, brief):
    for name in ("a", "b"):
        project.write(f"src/{name}.py", "X = 1\n")
    project.add("gotcha", "Ledger exports skip archived tenants", "--cite", "src/a.py")
    project.add("gotcha", "The clock drifts", "--body", "By a minute.", "--cite", "src/a.py")
    project.add("rule", "Errors are values", "--body", "Why.", "--cite", "./", "--cite", "src/b.py")
    project.commit()
    ask = "why does the ledger export skip archived tenants?"
    assert "Ledger" in Agent(project, "unbriefed").prompt(ask)
    agent = Agent(project)
    brief(agent)
    assert "Ledger" not in agent.prompt(ask)
    pushed = agent.tool("Read", file_path="src/a.py")
    assert "By a minute" in pushed and "Ledger" not in pushed and "Errors" not in pushed
    assert "Errors are values" in agent.tool("Read", file_path="src/b.py")
    pushed = Agent(project, subagent="unbriefed").tool("Read", file_path="src/a.py")
    assert "Ledger" in pushed and "Errors" in pushed


@pytest.mark.parametrize("brief", [by_hook, by_tool])
def test_stops_fire_after_the_brief_gave_only_their_titles(project, brief):
    project.add("rule", "Deploy on weekdays", "--before", "make deploy", "--tag", "pinned")
    project.add("rule", "Migrate a copy first", "--body", "It locks.", "--before", "make migrate")
    project.add("rule", "Use pnpm", "--forbid-command", "npm install")
    project.add("rule", "Clients are generated", "--protect", "gen/")
    agent = Agent(project)
    brief(agent)
    assert "Deploy on weekdays" in agent.propose("Bash", command="make deploy")
    assert "It locks" in agent.propose("Bash", command="make migrate")
    assert "Use pnpm" in agent.propose("Bash", command="npm install")
    assert "generated" in agent.propose("Write", file_path="gen/a.ts", content="")


def test_a_brain_of_a_few_notes_gives_the_text_of_those_that_cite_nothing(project):
    project.add("decision", "Use queues", "--body", "Billing cannot wait.")
    assert "Billing cannot wait." in project.context()
    for title in ("Clocks drift", "Ports clash", "Disks fill"):
        project.add("gotcha", title)
    assert "Billing cannot wait." not in project.context(session_id="two")
