"""A prompt, a plan or a failure brings a note only when it surely calls for it."""

import os
import random

import pytest

from project_brain.context import text_notes
from project_brain.index.catalog import Catalog
from project_brain.notes.brain import Brain
from support.agent import Agent

NOTES = {
    "Sessions stay in Postgres, not Redis": (
        "decision",
        "src/store.py#save_session",
        "Redis lost logins at each failover.",
    ),
    "Webhook signatures cover the raw bytes": (
        "gotcha",
        "src/hooks.py#check_webhook",
        "Parsing the body first reorders its keys.",
    ),
    "Two test runs cannot share the fixture": (
        "gotcha",
        "",
        "The second fails with `sqlite3.OperationalError: database is locked`.",
    ),
    "Staging refuses IPv6": ("gotcha", "", "The client dies with ECONNREFUSED. Use 127.0.0.1."),
    "Invoices round half to even": (
        "decision",
        "src/store.py#total",
        "The auditors add thousands of lines. It raises ValueError on floats.",
    ),
    "Move the queue to Kafka": (
        "decision\nstatus: rejected",
        "",
        "Nobody here can operate a broker.",
    ),
    "Thumbnails are cached for ever": (
        "gotcha\nstatus: retired",
        "",
        "A new avatar needs a new name.",
    ),
    "缓存必须在发布之前清空": ("gotcha", "", "否则旧的价格会继续显示。"),
}
REDIS, WEBHOOK, LOCKED, IPV6, INVOICES, KAFKA, _, CHINESE = NOTES
LOG = "".join(
    f"12:{n % 60:02}:07 INFO worker-{n % 7} job {n:x} finished, {n} rows sent\n"
    for n in range(1000)
)


@pytest.fixture
def noted(folder):
    folder.write(".brain/brain.json", "{}")
    folder.write("src/store.py", "def save_session():\n    pass\n\n\ndef total():\n    pass\n")
    folder.write("src/hooks.py", "def check_webhook():\n    pass\n")
    for number, (title, (kind, cite, body)) in enumerate(NOTES.items()):
        header = f"id: note{number}\ntype: {kind}\ntitle: {title}\ncites: [{cite}]"
        folder.write(f".brain/records/any/{number}.md", f"---\n{header}\n---\n{body}\n")
    return folder


def titles(project, text, occasion="request"):
    root = os.path.realpath(project.root)
    catalog = Catalog(Brain(root))
    found = text_notes.chosen(catalog, text, root, occasion)
    catalog.close()
    return [match.entry.title for match in found]


def add_filler(project, count):
    chance = random.Random(1)
    words = ["".join(chance.choices("bdfgklmnprstaeiou", k=7)) for _ in range(2000)]
    for number in range(count):
        text = " ".join(chance.choices(words, k=30))
        project.write(
            f".brain/records/gotcha/{number}.md", f"# {text[:23]}\n\n{text} fails in tests"
        )


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("sessions in redis", [REDIS]),
        ("let's put the job queue on Kafka", [KAFKA]),
        ("speed up checkWebhook", [WEBHOOK]),
        ("tidy @src/hooks.py", [WEBHOOK]),
        ("tidy src/hooks.py.", [WEBHOOK]),
        ("what is src/store.py:5 for?", [INVOICES]),
        ("explain src/store.py#total", [INVOICES]),
        ('  File "src/store.py", line 2, in x\nKeyError: 3', [REDIS]),
        ("发布之前要不要清空缓存", [CHINESE]),
        pytest.param(f"why?\n{LOG}OperationalError: database is locked\n{LOG}", [LOCKED], id="log"),
        pytest.param(LOG * 2, [], id="only a log"),
        pytest.param("x" * 100_000, [], id="one word"),
        ("", []),
        ("run the tests again", []),
        ("fix the error in the test", []),
        ("add a redis badge to the readme", []),
        ("why are avatar thumbnails cached for ever", []),
        ("mail me at someone@src/../../etc/passwd", []),
    ],
)
def test_a_prompt(noted, prompt, expected):
    assert titles(noted, prompt) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("E   sqlite3.OperationalError: database is locked\n1 failed in 3s", [LOCKED]),
        ("Error: connect ECONNREFUSED ::1:443\n    at TCPConnectWrap (net.js:1)", [IPV6]),
        ('  File "src/store.py", line 5, in total\n    round(invoices)\nValueError: no', []),
        ("FAILED tests/test_hooks.py::test_webhook_signatures - assert 1 == 2", []),
    ],
)
def test_a_failure_needs_the_symptom_and_not_just_the_subject(noted, output, expected):
    assert titles(noted, output, "failure") == expected


def test_through_the_hooks_each_comes_once_and_briefly(noted):
    agent = Agent(noted)
    text = agent.prompt("move sessions from postgres to redis, and round invoices half up")
    assert text.count("[note") == 2 and len(text) <= 800
    assert "Redis lost logins" in text and agent.prompt("sessions in redis") == ""
    plan = "# Plan\n\n1. Read the code.\n2. Move the queue to Kafka.\n3. Run the tests.\n"
    file = os.path.expanduser("~/.claude/plans/bold-fox.md")
    assert "rejected" in agent.tool("Write", file_path=file, content=plan)
    said = "echo 'sqlite3.OperationalError: database is locked'"
    assert agent.shell(said) == "" and LOCKED in agent.shell(f"{said}; sh -c 'exit 1'")
    relayed = "<task-notification>Invoices round half to even</task-notification>"
    assert Agent(noted, "two").prompt(relayed) == ""


def test_a_prompt_does_not_wait_for_a_large_index_which_turns_then_build(noted):
    add_filler(noted, 900)
    agent = Agent(noted)
    deep = "Parsing first reorders keys of raw bytes"
    assert REDIS in agent.prompt("move sessions from postgres to redis")
    assert agent.prompt("it fails in tests") == ""
    index = next(noted.root.glob(".brain/cache/search-*.sqlite"))
    cold = index.stat().st_size
    assert cold < 100_000
    agent.hook("Stop", last_assistant_message="Done.")
    assert index.stat().st_size > 2 * cold and WEBHOOK in agent.prompt(deep)


def test_recall_says_what_a_prompt_would_bring_and_why(noted):
    found = noted.json("recall", "--prompt", "sessions in redis")["results"]
    assert [result["title"] for result in found] == [REDIS]
    assert "words: sessions, redis" in found[0]["why"]
    text = noted.run("recall", "--prompt", "add a redis badge").stdout
    assert text.startswith("Nothing would be pushed.\nHeld back (-") and REDIS in text
    assert noted.error("recall")["code"] == "missing-argument"
    assert "goes alone" in noted.error("recall", "src", "--prompt", "x")["message"]
