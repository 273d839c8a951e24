"""`check` and `review` in a repository that has several brains."""

import shutil

import pytest

GATE = ("check", "--base", "main", "--fail-on", "rules")


@pytest.fixture
def monorepo(project):
    for package in ("web", "libs/api", "quiet"):
        project.write(f"{package}/a.ts", "export const a = 1\n")
        project.json("init", package)
    project.add("rule", "No eval", "--cite", "./", "--forbid", "eval(")
    project.json("add", "rule", "No lodash", "--cite", "./", "--forbid", "lodash", cwd="web")
    project.json("add", "rule", "Log", "--cite", "a.ts", "--requires", "NEWS.md", cwd="libs/api")
    project.commit()
    project.git("checkout", "-qb", "work")
    project.write("web/x.ts", "import _ from 'lodash'\n")
    project.write("libs/api/a.ts", "export const a = 2\n")
    project.commit()
    return project


@pytest.mark.parametrize("has_root_brain", [True, False])
def test_the_root_covers_every_brain(monorepo, has_root_brain):
    if not has_root_brain:
        shutil.rmtree(monorepo.root / ".brain")
    found = monorepo.json(*GATE, exit_code=1)
    assert [(each["brain"], each["path"]) for each in found["broken"]] == [("web/", "web/x.ts")]
    assert [(each["changed"], each["requires"]) for each in found["unmet"]] == [
        (["libs/api/a.ts"], ["libs/api/NEWS.md"])
    ]
    annotated = monorepo.run(*GATE, "--format", "github").stdout
    assert "::error file=web/x.ts,line=1" in annotated and "file=libs/api/a.ts" in annotated
    attention = monorepo.json("review", "--base", "main")["attention"]
    assert (attention["broken"], attention["unmet"]) == (found["broken"], found["unmet"])
    summary = monorepo.run("review", "--base", "main", "--format", "markdown").stdout
    assert "## Project Brain in `web/`" in summary and "quiet" not in summary + annotated


def test_a_package_is_held_to_the_rules_above_it_and_not_to_its_neighbours(monorepo):
    monorepo.write("other.ts", "eval(a)\n")
    assert monorepo.json(*GATE, cwd="quiet")["broken"] == []
    monorepo.write("quiet/b.ts", "eval(a)\n")
    (breach,) = monorepo.json(*GATE, cwd="quiet", exit_code=1)["broken"]
    assert (breach["brain"], breach["path"]) == ("../", "../quiet/b.ts")


def test_a_brain_that_cannot_be_opened_fails_by_name(monorepo):
    monorepo.write("quiet/.brain/brain.json", "{")
    assert monorepo.error("check", exit_code=1)["message"].startswith("In quiet/: ")


def test_an_uncommitted_edit_in_a_package_is_reported_from_the_root(monorepo):
    monorepo.json("add", "gotcha", "Stays one", "--cite", "a.ts", cwd="quiet")
    monorepo.commit()
    monorepo.write("quiet/a.ts", "export const a = 2\n")
    (changed,) = [
        each for each in monorepo.json("check", exit_code=1)["citations"] if each["concern"]
    ]
    assert (changed["cite"], changed["uncommitted"]) == ("quiet/a.ts", True)
    assert "Stays one" in monorepo.run("review", "--base", "main").stdout


@pytest.mark.parametrize("words", [["check"], ["check", "--staged"], ["review", "--base", "main"]])
def test_the_repository_is_listed_once(ruled, tmp_path, words):
    ruled.write("new.py", "x = 1\n")
    ruled.git("add", "new.py")
    ruled.json(*words, env={"GIT_TRACE": str(tmp_path / "trace")})
    assert (tmp_path / "trace").read_text().count(" -co --exclude-standard ") == 1
