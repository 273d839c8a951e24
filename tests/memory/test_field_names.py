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
