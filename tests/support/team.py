"""Branches, clones and worktrees of a test project."""

import subprocess
import time

from support.project import Project

CODE = "".join(f"line_{number} = {number}\n" for number in range(30))


def edit_line(project, number, value, path="app.py"):
    lines = project.read(path).split("\n")
    lines[number] = f"line_{number} = {value!r}"
    project.write(path, "\n".join(lines))


def with_code(project):
    project.write("app.py", CODE)
    project.commit("Add the app")
    return project


def work_on(project, branch, step="Finish the feature"):
    """A branch with two commits of code and then a handoff. It ends back on main."""
    project.git("switch", "-qc", branch)
    edit_line(project, 10, branch)
    project.commit("First half")
    project.write("extra.py", f"name = {branch!r}\n")
    project.commit("Second half")
    handoff = project.json("handoff", f"Summary for {step}", "--next", step, "--purpose", "Do it")
    project.commit("Hand off")
    project.git("switch", "-q", "main")
    return handoff


def squash(project, branch):
    project.git("merge", "-q", "--squash", branch)
    project.commit(f"Squash {branch}")


def old_branches(project, count):
    """Squashed onto main an hour apart and kept on the remote, each with code and a handoff."""
    stream, began = (
        "reset refs/heads/main\nfrom refs/heads/main^0\n\n",
        int(time.time()) - count * 3600,
    )
    for number in range(count):
        when = began + number * 3600
        created = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(when))
        header = f"id: old{number:09}\ntype: handoff\ncreated: '{created}'\nbranch: old-{number}"
        files = {
            f"src/{number // 100}/old_{number}.py": f"value = {number}\n",
            "version.py": f"version = {number}\n",
            f".brain/records/handoff/old-{number}.md": f"---\n{header}\nagent: cli\n---\nOld\n",
        }
        changes = "".join(
            f"M 644 inline {p}\ndata {len(text)}\n{text}\n" for p, text in files.items()
        )
        for ref in (f"remotes/origin/old-{number}", "heads/main"):
            stream += f"commit refs/{ref}\ncommitter B <b@example.com> {when} +0000\n"
            parent = "from refs/heads/main\n" if "old" in ref else ""
            stream += f"data {len(ref)}\n{ref}\n{parent}{changes}\n"
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=project.root, input=stream.encode(), check=True
    )
    project.git("reset", "-q", "--hard")
    project.git("pack-refs", "--all")


def clone(project, name, *options):
    target = project.root.parent / name
    project.git("clone", "-q", *options, project.root.as_uri(), target)
    return Project(target)


def worktree(project, branch):
    target = project.root.parent / branch.replace("/", "-")
    project.git("worktree", "add", "-q", "-b", branch, target)
    return Project(target)


def states(project, **options):
    return {b["name"]: b["state"] for b in project.json("branches", **options)["branches"]}
