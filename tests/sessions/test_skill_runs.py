import pytest

from support.transcripts import Transcript

TOOL = "mcp__plugin_project-brain_brain__"


def typed(talk, skill):
    return talk.ask(
        f"<command-name>/project-brain:{skill}</command-name><command-args></command-args>"
    )


def called(talk, skill):
    talk.ask("Please bring the notes up to date")
    return talk.call("Skill", {"skill": f"project-brain:{skill}"})


def stop(project, talk, answer="Done."):
    project.context("Stop", **talk.answer(answer).payload(last_assistant_message=answer))


def waiting(project):
    listed = project.json("brief")["checkpoints"]
    return [(each["goal"], each["answer"], each["files"]) for each in listed]


@pytest.mark.parametrize("start", [typed, called])
def test_a_skill_that_ends_without_a_handoff_leaves_nothing_to_wrap(project, start):
    talk = start(Transcript(project.root), "refresh")
    for _ in range(10):
        talk.call(TOOL + "read", {"note": "x"})
    stop(project, talk)
    stop(project, talk.ask("Thanks"))
    assert waiting(project) == [] and project.json("candidates")["total"] == 0


def test_answering_a_skills_question_is_part_of_the_skill(project):
    talk = typed(Transcript(project.root), "plan-feature")
    stop(project, talk, "What is out of scope?")
    stop(project, talk.ask("Refunds are out of scope for now"), "Shall I record this plan?")
    assert len(waiting(project)) == 1
    stop(project, talk.ask("Yes").call(TOOL + "add", {"kind": "plan"}))
    assert waiting(project) == []


def test_real_work_before_or_after_a_skill_is_still_kept(project):
    talk = Transcript(project.root).ask("Rotate the signing keys").edit("a.py")
    stop(project, talk, "Half rotated.")
    stop(project, called(talk, "capture"), "Saved to your vault.")
    assert waiting(project) == [("Rotate the signing keys", "Half rotated.", ["a.py"])]
    stop(project, talk.ask("Go on").edit("b.py"), "Rotated.")
    assert waiting(project) == [("Rotate the signing keys", "Rotated.", ["a.py", "b.py"])]


def test_another_plugins_skill_of_the_same_name_is_ordinary_work(project):
    talk = Transcript(project.root).ask("Refresh the staging data")
    stop(project, talk.call("Skill", {"skill": "staging:refresh"}))
    assert len(waiting(project)) == 1
