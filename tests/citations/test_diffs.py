"""The diff of cited code and the commit that changed it, as `check` gives them."""

import pytest

from project_brain.citations.checker import Checker
from project_brain.git import repo
from support.project import Project


def module(factor, other=0):
    return f"def other():\n    return {other}\n\n\ndef scale(x):\n    return x * {factor}\n"


def commit(project, subject, *version):
    project.write("a.py", module(*version))
    project.commit(subject)


def finding(project):
    (report,) = project.json("check", exit_code=1)["citations"]
    return report["diff"], report["commit"] and report["commit"]["subject"]


DIFF = "@@ -5,2 +5,2 @@\n def scale(x):\n-    return x * 2\n+    return x * 3"


@pytest.mark.parametrize("cite", ["a.py#scale", "a.py:5-6"])
def test_the_commit_that_changed_the_code_is_named(project, cite):
    commit(project, "Start", 2)
    project.add("decision", "Double", "--cite", cite)
    commit(project, "Before", 2, 1)
    project.write("a.py", module(3, 1))
    assert finding(project) == (DIFF, None)
    project.commit("Triple")
    commit(project, "After", 3, 2)
    assert finding(project) == (DIFF, "Triple")


def test_a_committed_version_that_is_on_disk_too_is_not_lexed_again(project):
    commit(project, "Start", 2)
    commit(project, "Triple", 3)
    checker = Checker(str(project.root), repo.find(str(project.root)))
    assert checker.past.version("HEAD", "a.py") is checker.tree.read("a.py")
    assert checker.past.version("HEAD^", "a.py").text == module(2)


def test_code_that_was_cited_before_it_was_committed(project):
    project.write("a.py", module(2))
    project.add("decision", "Double", "--cite", "a.py#scale")
    project.write("a.py", module(3))
    assert finding(project) == (None, None)
    commit(project, "Start", 2)
    commit(project, "Triple", 3)
    assert finding(project) == (DIFF, "Triple")


def squash(project):
    project.git("checkout", "-q", "main")
    project.git("merge", "--squash", "work")
    project.commit("Squashed")
    project.git("branch", "-D", "work")


def clone(project, tmp_path, *options):
    project.git("clone", "-q", *options, project.root.as_uri(), tmp_path / "clone")
    return Project(tmp_path / "clone")


def test_after_a_squash_in_clones_that_lack_the_branch(project, tmp_path):
    commit(project, "Start", 1)
    project.git("checkout", "-q", "-b", "work")
    commit(project, "Double", 2)
    project.add("decision", "Double", "--cite", "a.py#scale")
    project.commit()
    squash(project)
    shallow = clone(project, tmp_path / "shallow", "--depth", "1")
    assert shallow.json("check")["citations"][0]["state"] == "fresh"
    shallow.write("a.py", module(3))
    assert finding(shallow) == (DIFF, None)
    commit(project, "Triple", 3)
    assert finding(clone(project, tmp_path)) == (DIFF, "Triple")
    assert finding(clone(project, tmp_path / "later", "--depth", "1")) == (None, None)


def test_a_squash_that_holds_the_change_itself(project):
    commit(project, "Start", 1)
    project.git("checkout", "-q", "-b", "work")
    commit(project, "Double", 2)
    project.add("decision", "Double", "--cite", "a.py#scale")
    commit(project, "Triple", 3)
    squash(project)
    assert finding(project) == (DIFF, "Squashed")


def test_a_change_after_a_rename(project):
    commit(project, "Start", 2)
    project.add("decision", "Double", "--cite", "a.py#scale")
    project.git("mv", "a.py", "b.py")
    project.commit("Rename")
    project.write("b.py", module(3))
    project.commit("Triple")
    assert finding(project) == (DIFF, "Triple")


def test_deleted_code_is_shown(project):
    commit(project, "Start", 2)
    project.add("decision", "Double", "--cite", "a.py#scale")
    project.git("rm", "-q", "a.py")
    project.commit("Remove")
    assert finding(project) == ("@@ -5,2 +0,0 @@\n-def scale(x):\n-    return x * 2", "Remove")


def test_a_probable_rename_is_compared_with_its_new_name(project):
    commit(project, "Start", 2)
    project.add("decision", "Double", "--cite", "a.py#scale")
    project.write("a.py", module(2).replace("scale", "double"))
    project.commit("Rename")
    diff = "@@ -5,2 +5,2 @@\n-def scale(x):\n+def double(x):\n     return x * 2"
    assert finding(project) == (diff, "Rename")
