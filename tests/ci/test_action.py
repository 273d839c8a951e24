"""action.yml: its steps are run as a runner would, in a checkout made as actions/checkout does."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from support import conda
from support.project import Project
from support.tools import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_action(server, tmp_path, name, ref, event=None, target="", **inputs):
    """The exit code, the log and the step summary."""
    runner = Project(tmp_path / "runner")
    runner.git("init", "-q")
    runner.git("remote", "add", "origin", server.root.as_uri())
    runner.git("fetch", "-q", "--no-tags", "--depth=1", "origin", f"+{ref}:refs/remotes/pull/1")
    runner.git("checkout", "-q", "--detach", "refs/remotes/pull/1")
    payload, summary = tmp_path / "event.json", tmp_path / "summary.md"
    payload.write_text(json.dumps({"repository": {"default_branch": "main"}, **(event or {})}))
    summary.touch()
    values = {**{key: each["default"] for key, each in ACTION["inputs"].items()}, **inputs}

    def filled(text):
        return re.sub(r"\$\{\{ inputs\.([\w-]+) \}\}", lambda found: values[found[1]], text)

    (step,) = ACTION["runs"]["steps"]
    done = subprocess.run(
        [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", filled(step["run"])],
        cwd=runner.root / filled(step["working-directory"]),
        env={
            **os.environ,
            **{key: filled(value) for key, value in step["env"].items()},
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(payload),
            "GITHUB_STEP_SUMMARY": str(summary),
            "GITHUB_REF": ref,
            "GITHUB_BASE_REF": target,
        },
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stdout + done.stderr, summary.read_text()


@pytest.mark.parametrize(
    "name", ["pull_request", "merge_group", "push to main", "push to a branch"]
)
def test_it_finds_the_base_and_judges_only_the_change(ruled, tmp_path, name):
    ruled.git("checkout", "-qb", "work")
    ruled.write("models.py", "class User:\n    name = 2\n")
    ruled.commit()
    ruled.write("new.py", "eval(a)\n")
    ruled.commit()
    ruled.git("checkout", "-q", "main")
    ruled.write("migrations/2.sql", "select 2;\n")
    ruled.write("old.py", "eval(b)\n")
    ruled.commit("Someone else's")
    before = ruled.git("rev-parse", "HEAD")
    ruled.git("checkout", "-q", *(["main"] if name == "push to main" else ["-b", "merged"]))
    ruled.git("merge", "-q", "--no-edit", "work")
    ref, event, target = {
        "pull_request": ("merged", {}, "main"),
        "merge_group": ("merged", {"merge_group": {"base_sha": before}}, ""),
        "push to main": ("main", {"before": before}, ""),
        "push to a branch": ("work", {"before": "0" * 40}, ""),
    }[name]
    code, log, summary = run_action(
        ruled, tmp_path, name.split()[0], f"refs/heads/{ref}", event, target
    )
    assert code == 1, log
    assert re.findall(r"(?m)^::error file=([\w.]+)", log) == ["new.py", "models.py"]
    assert "2 things need attention" in summary


def test_changed_code_is_a_warning_unless_it_is_asked_to_fail(ruled, tmp_path):
    ruled.git("checkout", "-qb", "work")
    ruled.write("limits.py", "def retries():\n    return 9\n")
    ruled.commit()
    request = ("pull_request", "refs/heads/work", {}, "main")
    code, log, summary = run_action(ruled, tmp_path / "a", *request)
    assert code == 0 and "::warning file=.brain/" in log and "Three retries" in summary
    assert run_action(ruled, tmp_path / "b", *request, **{"fail-on": "high"})[0] == 1
    code, log, summary = run_action(ruled, tmp_path / "c", *request, base="origin/nowhere")
    assert code == 2 and "does not know" in log and "failed" in summary


@pytest.mark.parametrize(("name", "before"), [("schedule", ""), ("push", "0"), ("push", "1")])
def test_with_no_base_it_checks_everything(ruled, tmp_path, name, before):
    ruled.write("old.py", "eval(b)\n")
    ruled.commit()
    ruled.commit()
    code, log, _ = run_action(ruled, tmp_path, name, "refs/heads/main", {"before": before * 40})
    assert code == 1 and "::error file=old.py" in log


def test_a_passing_log_says_which_rules_were_checked(ruled, tmp_path):
    ruled.git("checkout", "-qb", "work")
    ruled.write("new.py", "x = 1\n")
    ruled.commit()
    code, log, _ = run_action(ruled, tmp_path, "pull_request", "refs/heads/work", {}, "main")
    assert (code, log) == (0, "Checked 2 rules on code: none is broken or unmet.\n")
    assert ruled.json("check")["rules_checked"] == 1, "--requires needs a change to judge"
    assert ruled.json("check", "Three retries")["rules_checked"] == 0
    ruled.write("new.py", "eval(a)\n")
    assert "none is broken" not in ruled.run("check").stdout


def test_the_tenth_annotation_lists_the_rest(ruled):
    for n in range(13):
        ruled.write(f"f{n:02}.py", "eval(a)\n")
    lines = ruled.run("check", "--format", "github").stdout.splitlines()
    errors = [line for line in lines if line.startswith("::error ")]
    assert len(errors) == 10 and errors[-1].startswith("::error title=4 more::")
    assert all(f"f{n:02}.py" in "".join(errors) for n in range(13))


def test_actionlint_accepts_the_action_and_the_documented_steps(folder):
    actionlint = conda.program("actionlint", "=1.7.12") / "actionlint"
    shown = re.search(
        r"```yaml\n(- uses: actions/.*?)```", (ROOT / "docs/rules.md").read_text(), re.S
    )
    steps = yaml.safe_load(shown[1])
    own = {"uses": "./", "with": dict.fromkeys(ACTION["inputs"], "x")}
    folder.git("init", "-q")
    shutil.copy(ROOT / "action.yml", folder.root)

    def lint(*more):
        job = {"runs-on": "ubuntu-latest", "steps": [*steps, *more]}
        folder.write(".github/workflows/a.yml", json.dumps({"on": "push", "jobs": {"brain": job}}))
        return subprocess.run([actionlint], cwd=folder.root, capture_output=True, encoding="utf-8")

    done = lint(own)
    assert done.returncode == 0, done.stdout
    assert "fail-on" in lint({"uses": "./", "with": {"unknown": "x"}}).stdout  # It does read ours.
