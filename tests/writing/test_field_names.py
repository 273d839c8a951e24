import pytest


@pytest.mark.parametrize(
    ("key", "meant"),
    [("severty", "severity"), ("Severity", "severity"), ("stauts", "status"), ("tag", "tags")],
)
def test_a_slip_in_a_fields_name_is_refused(project, key, meant):
    message = project.error("add", "bug", "T", "--set", f"{key}=high")["message"]
    assert f"Did you mean: {meant}?" in message
    assert project.titles("list", "--type", "bug") == []


def test_other_keys_are_the_users_own(project):
    keys = ("state", "source", "resources", "tasks")
    added = project.add("bug", "T", *(f"--set={key}=x" for key in keys))
    assert project.json("read", added["id"])["frontmatter"].keys() >= set(keys)


def test_drift_from_something_other_than_a_decision_is_pointed_to_a_bug(project):
    project.add("gotcha", "Slow start")
    assert "`add bug`" in project.error("add", "drift", "T", "--set=violates=Slow start")["message"]


def test_an_edit_refuses_a_slip_unless_the_note_has_that_key(project):
    page = project.write(".brain/wiki/old.md", "---\ntag: one\nTags: two\n---\nText.\n")
    refused = project.edit("old", "--set", "stauts=draft", exit_code=2)
    assert "Did you mean: status?" in refused["error"]["message"]
    project.edit("old", "--set", "tag=three", "--unset", "Tags")
    assert page.read_text() == "---\ntag: three\n---\nText.\n"


def test_an_edit_cannot_remove_a_required_field(project):
    project.add("audit", "Wrong", "--set", "target=index")
    refused = project.edit("Wrong", "--unset", "target", exit_code=2)
    assert refused["error"]["code"] == "missing-field"


@pytest.mark.parametrize(
    ("kind", "typed", "own"), [("bug", "priority", "severity"), ("task", "severity", "priority")]
)
def test_either_word_sets_the_level(project, kind, typed, own):
    added = project.add(kind, "T", "--set", f"{typed}=critical")
    assert project.json("read", added["id"])["frontmatter"][own] == "critical"
