"""Branches, clones and worktrees of a test project."""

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
