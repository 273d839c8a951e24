import json
import os
import subprocess
import sys

import pytest

from support.project import LAUNCHER, Project


def checks(project, **options):
    return {c["name"]: c for c in project.json("doctor", **options)["checks"]}


def points(project):
    return {part["name"]: part["points"] for part in project.json("doctor")["parts"]}


def test_an_empty_brain_is_valid_scores_low_and_gets_three_things_to_do(project):
    report = project.json("doctor")
    assert report["score"] == 15 and len(report["next"]) == 3
    by_name = {check["name"]: check for check in report["checks"]}
    for name in ("brain", "index", "notes", "uncommitted", "python", "sqlite", "git", "hooks"):
        assert by_name[name]["status"] == "ok"
    for name, command in (("mempalace", "install mempalace"), ("graphify", "install graphifyy")):
        assert by_name[name]["status"] == "warning" and command in by_name[name]["message"]
    project.json("doctor", "--strict", exit_code=1)
    assert project.git("status", "--porcelain") == ""


def test_the_score_follows_the_code_and_not_words_in_a_log(project):
    project.write("a.py", "x = 1\n")
    project.write("b.py", "y = 1\n")
    project.commit()
    project.write(".brain/log/20260101.md", "## [10:00] mine | MemPalace mined, graphify run\n")
    project.add("decision", "Everything", "--cite", "./")
    assert points(project) == {"citations": 0, "coverage": 0, "links": 15, "handoff": 0}
    project.add("decision", "A", "--cite", "a.py")
    project.json("handoff", "Done")
    assert points(project) == {"citations": 35, "coverage": 15, "links": 15, "handoff": 20}
    project.add("gotcha", "B", "--cite", "b.py")
    assert project.json("doctor")["score"] == 100
    project.write("a.py", "x = 2\n")
    project.write(".brain/wiki/p.md", "[[no]] [[no2]] [[index]] [[index]]")
    assert points(project) == {"citations": 17, "coverage": 30, "links": 12, "handoff": 20}


def test_coverage_asks_for_notes_on_source_code_in_any_language(project):
    for path in ("CHANGES.rst", "LICENSE.txt", "PKG-INFO", ".gitignore", "tests/a.py", "lib/z.ex"):
        project.write(path, "text\n")
    for path in ("lib/a.py", "vendor/b.go", "dist/bundle.js"):
        project.write(path, "")
    project.commit()
    assert "about lib/z.ex, lib/a.py, and" in project.json("doctor")["next"][1]
    project.add("gotcha", "Z", "--cite", "lib/")
    assert points(project)["coverage"] == 0
    project.add("gotcha", "Z itself", "--cite", "lib/z.ex")
    assert points(project)["coverage"] == 15


def test_the_missing_optional_parts_share_one_warning_and_a_broken_one_keeps_its_own(project):
    def warnings(*words):
        lines = project.run("doctor", *words).stdout.split("\n")
        return {line.split()[1]: line for line in lines if line.startswith("warning")}

    assert list(warnings()) == ["optional"] and "git hooks" in warnings()["optional"]
    assert "install graphifyy" in warnings("--all")["graphify"]
    project.json("hook-install")
    os.unlink(project.root / ".git/hooks/post-merge")
    assert list(warnings()) == ["git-hooks", "optional"]


def test_an_old_handoff_keeps_half_until_work_goes_on_without_one(project, monkeypatch):
    handoff = "---\nid: h1\ntype: handoff\ncreated: 2020-01-02\n---\nDone."
    project.write(".brain/records/handoff/h.md", handoff)
    project.write("a.py", "x = 1\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
        project.commit()
    at_rest = points(project)["handoff"]
    project.write("a.py", "x = 2\n")
    project.commit()
    assert (at_rest, points(project)["handoff"]) == (10, 0)


def test_a_path_with_no_brain_is_an_error(folder):
    assert folder.error("doctor", "absent")["code"] == "no-folder"
    assert folder.error("doctor")["code"] == "no-brain"


def test_broken_settings_are_a_finding_and_the_first_thing_to_do(project):
    project.write(".brain/brain.json", "{")
    report = project.json("doctor", exit_code=1)
    assert report["checks"][0]["status"] == "error" and "brain.json" in report["next"][0]


def test_an_earlier_brain_outside_git_is_valid(folder):
    folder.write(".brain/wiki/index.md", "- [[Topic]] - a topic\n")
    folder.write(".brain/wiki/concepts/Topic.md", "Text.")
    found = checks(folder)
    assert (found["brain"]["status"], found["git"]["status"]) == ("ok", "warning")


def test_the_last_hook_failure_is_shown(project, home):
    project.run("hook", "SessionStart", stdin="{broken")
    hooks = checks(project)["hooks"]
    assert hooks["status"] == "warning" and "hook SessionStart" in hooks["message"]
    os.utime(home / ".local/state/project-brain/last-hook-failure.log", (0, 0))
    assert checks(project)["hooks"]["status"] == "ok"


def test_with_nothing_on_the_path_the_hooks_cannot_start(project, tmp_path):
    found = checks(project, env={"PATH": str(tmp_path)}, exit_code=1)
    assert (found["hooks"]["status"], found["git"]["status"]) == ("error", "warning")


def test_uncommitted_and_lost_notes_are_named(project):
    path = project.add("decision", "Unsaved thought")["path"]
    assert path in checks(project)["uncommitted"]["message"]
    project.git("clean", "-qfdx")
    assert "Unsaved thought" in project.json("doctor")["next"][0]


def test_a_git_hook_that_was_removed_is_noticed(project):
    project.json("hook-install")
    assert checks(project)["git-hooks"]["status"] == "ok"
    os.unlink(project.root / ".git/hooks/post-merge")
    assert "post-merge" in checks(project)["git-hooks"]["message"]


def test_a_graphify_that_does_not_run_is_not_taken_for_installed(project):
    project.write("tools/graphify", "#!/bin/sh\nexit 1\n").chmod(0o755)
    path = f"{project.root / 'tools'}{os.pathsep}{os.environ['PATH']}"
    assert "failed" in checks(project, env={"PATH": path})["graphify"]["message"]


@pytest.mark.parametrize("name", ["doctor", "lint", "reset", "audit-open", "mempalace-bridge"])
def test_each_launcher_answers_help(name):
    text = subprocess.check_output([sys.executable, f"{LAUNCHER}-{name}", "--help"], text=True)
    assert f"project-brain {name}" in text


def test_obsidian_is_found_by_its_list_of_vaults(project, home, tmp_path):
    assert checks(project)["obsidian"]["status"] == "warning"
    listed = {"vaults": {"a": {"path": str(tmp_path)}, "b": {"path": str(tmp_path / "gone")}}}
    Project(home / ".config/obsidian").write("obsidian.json", json.dumps(listed))
    assert checks(project)["obsidian"]["message"].endswith(f"publish to {tmp_path}.")


def test_an_agent_that_was_set_up_is_seen(project):
    project.json("setup", "codex")
    assert checks(project)["agent-codex"]["status"] == "ok"


def test_a_file_that_holds_only_a_version_is_not_the_first_to_need_a_note(project):
    project.write("src/signer.py", "sign(token)\n" * 100)
    for version in range(3):
        project.write("src/version.py", f"VERSION = {version}\n")
        project.commit()
    assert "about src/signer.py, src/version.py" in " ".join(project.json("doctor")["next"])


def test_settings_in_a_repository_that_git_refuses_do_not_end_the_checkup(project, home):
    Project(home).git("init", "-q")
    project.json("setup", "codex")
    refusing = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert checks(project, env=refusing)["agent-codex"]["status"] == "ok"


def test_a_brain_that_was_added_in_spite_of_a_rule_is_not_called_ignored(project):
    project.write(".gitignore", ".brain/\n")
    assert checks(project)["uncommitted"]["status"] == "ok"
    project.git("rm", "-rq", "--cached", ".brain")
    assert "ignores the brain (.gitignore:1:.brain/)" in checks(project)["uncommitted"]["message"]
