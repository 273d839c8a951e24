"""A suggested command that is pasted as it is writes nothing."""

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "add decision TITLE --body WHY --supersedes ID",
        "add decision Real --body WHY --supersedes ID",
        "add drift WHY --set violates=ID",
        "add plan Real --task TITLE",
        "add handoff TITLE",
        "update ID --status rejected --body WHY",
        "edit ID --amend --body TEXT",
        "handoff SUMMARY",
        "handoff Real --next TEXT",
    ],
)
def test_a_placeholder_is_refused(project, command):
    key = project.add("decision", "Store JSON")["id"]
    project.commit()
    assert project.error(*command.replace("ID", key).split())["code"] == "placeholder"
    assert project.git("status", "--porcelain") == ""


def test_the_same_words_can_still_be_written_about(project):
    project.write("schema.sql", "CREATE TABLE a (b INT);\n")
    project.add("decision", "`TEXT`", "--body", "Why", "--cite", "schema.sql", "--forbid", "TEXT")
    project.add("gotcha", "TITLE is unset in CI")
    project.json("update", "`TEXT`", "--status", "rejected")
