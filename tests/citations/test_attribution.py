"""Changed code is put in the right place, and under the right name."""

import re

import pytest


def migration(name, signature="tx"):
    return f"\tfunc({signature}) error {{\n\t\trun(`\n\t\t\tCREATE {name};\n\t\t`)\n\t\treturn nil\n\t}},\n"


def migrations(*bodies):
    return "package a\n\nvar all = []step{\n" + "".join(bodies) + "}\n"


def report_of(project):
    (report,) = project.json("check", "--fail-on", "never")["citations"]
    return report


@pytest.fixture(params=["now", "0.2.0"])
def note(project, request):
    """It cites the second of several migrations that start and end alike."""
    project.write("a.go", migrations(*map(migration, ("users", "hstore", "tokens", "feeds"))))
    project.commit()
    note = project.add("gotcha", "An extension is needed", "--cite", "a.go:10-15")
    if request.param == "0.2.0":
        text, count = re.subn(r" own=[\w:.]+", "", project.read(note["path"]))
        assert count == 1
        project.write(note["path"], text)
    project.commit()
    return note


@pytest.mark.parametrize("inserted", [0, 1, 20])
def test_a_range_stays_with_its_own_lines_among_lookalikes(project, note, inserted):
    names = ["users", *(f"t{n}" for n in range(inserted)), "hstore", "tokens", "feeds"]
    bodies = [migration(name, "tx, driver") for name in names]
    bodies[-3] = bodies[-3].replace("\t\trun(", "\t\tlog()\n\t\trun(")
    project.write("a.go", migrations(*bodies))
    place = f"a.go:{10 + 6 * inserted}-{16 + 6 * inserted}"
    assert (report_of(project)["state"], report_of(project)["now"]) == ("changed", place)
    assert project.json("confirm", note["id"])["pinned"][0]["cite"] == place


def test_a_lookalike_does_not_stand_in_for_a_deleted_range(project, note):
    project.write("a.go", migrations(*map(migration, ("users", "tokens", "feeds"))))
    assert report_of(project)["state"] == "gone"
    assert project.run("confirm", note["id"]).returncode


def test_nor_does_the_neighbour_that_takes_its_place_in_a_series(project):
    jobs = [f"- name: job{n}\n  image: py\n  retries: 3\n" for n in range(4)]
    project.write("a.yml", "".join(jobs))
    project.add("gotcha", "The third job is flaky", "--cite", "a.yml:7-9")
    project.write("a.yml", "".join(jobs).replace(jobs[2], ""))
    assert report_of(project)["state"] == "gone"


PAGE = "def page(rows):\n    limit = 10\n    return sorted(rows)[:limit]\n\n\nx = 1\n"


@pytest.mark.parametrize("cite", ["a.py#page", "a.py:1-3"])
@pytest.mark.parametrize(
    ("old", "new", "uncommitted"),
    [("= 10", "= 55", True), ("x = 1", "x = 2", False), ("= 10", "= 10  # Why.", False)],
)
def test_an_uncommitted_change_is_not_left_under_a_name(project, cite, old, new, uncommitted):
    project.write("a.py", PAGE)
    project.add("gotcha", "Pages hold ten rows", "--cite", cite)
    project.commit()
    project.write("a.py", PAGE.replace("sorted", "list"))
    project.commit("Keep the order")
    project.write("a.py", project.read("a.py").replace(old, new))
    report = report_of(project)
    assert [commit["subject"] for commit in report["commits"]] == ["Keep the order"]
    assert report["uncommitted"] is uncommitted
    assert ("not committed yet" in project.run("check").stdout) is uncommitted


def test_commits_from_before_the_note_are_not_named(project):
    project.write("a.py", PAGE)
    project.commit("Add pages")
    project.write("a.py", PAGE.replace("10", "20"))
    project.git("add", "a.py")
    project.add("gotcha", "Pages hold twenty rows", "--cite", "a.py#page")
    project.write("a.py", "x = 1\n")
    report = report_of(project)
    assert (report["state"], report["commits"], report["uncommitted"]) == ("gone", [], True)
