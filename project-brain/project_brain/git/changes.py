"""What differs between commits and the working tree. Paths are relative to the project root."""

from __future__ import annotations

from project_brain.git.repo import Repo, as_paths

OUTSIDE_BRAIN = ("--", ".", ":(exclude).brain")


def commit_id(repo: Repo, revision: str) -> str:
    """The full id of a commit that git has, or nothing. Safe for text from notes and users."""
    if not revision or revision.startswith("-"):
        return ""
    return repo.text("rev-parse", "-q", "--verify", revision + "^{commit}")


def uncommitted(repo: Repo, pathspec: tuple[str, ...] = OUTSIDE_BRAIN) -> list[str]:
    """Modified, staged, deleted and untracked files. A nested worktree or clone is none of them."""
    output = repo.run("status", "--porcelain", "-z", "-uall", "--no-renames", *pathspec)
    return [entry[3:].removeprefix(repo.prefix) for entry in as_paths(output) if entry[-1] != "/"]


def between(
    repo: Repo, old: str, new: str = "HEAD", pathspec: tuple[str, ...] = OUTSIDE_BRAIN
) -> list[str] | None:
    """Files that differ between two commits; None if git lacks one of them."""
    if old.startswith("-"):
        return None
    output = repo.run(
        "diff", "--name-only", "-z", "--no-renames", "--relative", old, new, *pathspec
    )
    return None if output is None else as_paths(output)


def fork_point(repo: Repo, base: str) -> str:
    return "" if base.startswith("-") else repo.text("merge-base", base, "HEAD")


def tracked(repo: Repo) -> list[str]:
    return repo.paths("ls-files", "-z", *OUTSIDE_BRAIN)


def project_files(repo: Repo) -> list[str]:
    """Tracked files, and untracked ones that are not ignored."""
    return repo.paths("ls-files", "-z", "-co", "--exclude-standard", *OUTSIDE_BRAIN)


def ignoring_rules(repo: Repo, paths: list[str]) -> dict[str, str]:
    """For each path that git would ignore, the rule that does it."""
    rules = {}
    for line in repo.text("check-ignore", "-v", "--", *paths).split("\n"):
        rule, _, path = line.partition("\t")
        if path and ":!" not in rule:
            rules[path] = rule
    return rules
