"""Whether many files were in many commits, in one call to git."""

from __future__ import annotations

from project_brain.git.history import has_file
from project_brain.git.repo import Repo


def held(repo: Repo, places: list[tuple[str, str]]) -> list[bool]:
    """Whether each commit has that file. Not so if git lacks the commit."""
    if repo.is_partial_clone():  # It would take a file that it has not downloaded for missing.
        return [has_file(repo, commit, path) for commit, path in places]
    asked = [f"{commit}:./{path}" for commit, path in places]
    lines = "".join(name + "\n" for name in asked if name.isprintable())
    output = repo.run("cat-file", "--batch-check=%(objecttype)", stdin=lines.encode())
    answers = iter(output.split(b"\n"))
    return [name.isprintable() and next(answers) == b"blob" for name in asked]
