import time

from project_brain.base import clock
from support.transcripts import TOKEN, Transcript


def ids(project):
    return [found["id"] for found in project.json("candidates")["candidates"]]


def test_real_work_with_no_wrap_is_listed_newest_first(project):
    Transcript(project.root, "edited", days_ago=2).ask(f"Fix {TOKEN}").edit("a.py").answer("Fixed.")
    explored = Transcript(project.root, "explored", days_ago=1).ask("Why is it slow?")
    for _ in range(8):
        explored.call("Read", {"file_path": "a.py"})
    Transcript(project.root, "chat").ask("Hello").answer("Hello.")
    Transcript(project.root, "wrapped").ask("Fix it").edit("a.py").wrap().ask("thanks")
    Transcript(project.root, "denied", days_ago=3).ask("Fix it").edit("a.py").wrap(failed=True)
    assert ids(project) == ["explored", "edited", "denied"]
    [found] = project.json("candidates", "edi")["candidates"]
    assert (found["files"], found["branch"], found["answer"]) == (["a.py"], "main", "Fixed.")
    assert found["messages"] == [
        {"role": "user", "text": "Fix [REDACTED:github-token]"},
        {"role": "agent", "text": "Fixed."},
    ]
    assert "2 more" in project.run("candidates", "--limit", "1").stdout


def test_a_subagents_edits_count_for_its_conversation(project):
    talk = Transcript(project.root).ask("Delegate the fix")
    agent = Transcript(project.root)
    agent.path = talk.path.with_suffix("") / "subagents" / "agent-a1.jsonl"
    agent.ask("Fix a.py", isSidechain=True).edit("a.py")
    [found] = project.json("candidates")["candidates"]
    assert (found["goal"], found["files"], found["prompts"]) == ("Delegate the fix", ["a.py"], 1)


def test_a_handoff_typed_just_after_is_its_wrap_and_another_conversations_is_not(project):
    Transcript(project.root, "old", days_ago=2).ask("Fix it").edit("a.py")
    Transcript(project.root, "recent").ask("Fix it").edit("a.py")
    handoff = project.json("handoff", "Fixed.")["id"]
    assert ids(project) == ["old"]
    created = clock.to_seconds(project.json("read", handoff)["frontmatter"]["created"])
    Transcript(project.root, "other", days_ago=(time.time() - created + 60) / 86400).wrap()
    assert ids(project) == ["recent", "old"]


def test_a_dismissed_one_leaves_the_list_and_the_brief_until_it_is_resumed(project):
    talk = Transcript(project.root, days_ago=1).ask("Fix it").edit("a.py")
    project.hook("Stop", **talk.payload())
    assert project.json("candidates", "--dismiss", "on") == {"dismissed": ["one"]}
    assert project.json("brief")["checkpoints"] == []
    project.git("clean", "-qfdx")
    assert ids(project) == []
    Transcript(project.root).edit("b.py")
    assert ids(project) == ["one"]


def test_a_checkpoint_stands_in_for_a_lost_transcript(project):
    talk = Transcript(project.root).ask("Fix it").edit("a.py")
    project.hook("Stop", **talk.payload())
    talk.path.unlink()
    assert project.json("candidates")["candidates"][0]["files"] == ["a.py"]


def test_an_unknown_or_ambiguous_id_dismisses_nothing(project):
    for session in ("ab1", "ab2"):
        Transcript(project.root, session).ask("Fix it").edit("a.py")
    assert project.error("candidates", "--dismiss", "ab")["code"] == "ambiguous"
    error = project.error("candidates", "--dismiss", "ab1", "--dismiss", "zz")
    assert error["code"] == "no-conversation"
    assert len(ids(project)) == 2
