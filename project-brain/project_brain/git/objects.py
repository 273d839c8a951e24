"""Git's stored objects, many in one call. A place is a commit, and a path from the project root."""

from __future__ import annotations

import os

from project_brain.git.repo import Repo, as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def name_of(commit: str, path: str) -> str:
    return f"{commit}:./{path}"


def _cat_file(repo: Repo, option: str, names: Sequence[str]) -> tuple[list[str], bytes]:
    """The names that can be asked about, each on a line of its own, and git's answer."""
    asked = [name for name in names if "\n" not in name and "\r" not in name]
    lines = os.fsencode("\n".join(asked))
    return asked, repo.run("cat-file", option, stdin=lines) if asked else b""


def ids(repo: Repo, places: list[tuple[str, str]], kind: str = "blob") -> list[str]:
    """The id of the object at each place. Empty where git has none of that kind."""
    names = [name_of(*place) for place in places]
    asked, output = _cat_file(repo, "--batch-check=%(objectname) %(objecttype)", names)
    rows = (row.rpartition(" ") for row in as_text(output).split("\n"))
    found = {name: row[0] for name, row in zip(asked, rows) if row[2] == kind}
    return [found.get(name, "") for name in names]


def read(repo: Repo, names: Sequence[str]) -> dict[str, bytes]:
    """The contents of those that git has, and that are files."""
    asked, output = _cat_file(repo, "--batch", names)
    found, at = {}, 0
    for name in asked:
        start = output.index(b"\n", at) + 1
        *_, kind, size = output[at:start].split()
        at = start + int(size) + 1 if size.isdigit() else start
        if kind == b"blob" and size.isdigit():
            found[name] = output[start : at - 1]
    return found


def blobs(repo: Repo, blob_ids: Sequence[str]) -> dict[str, bytes]:
    """As `read`, for ids that git has listed. Raises if a partial clone lacks one."""
    found = read(repo, blob_ids)
    if {*blob_ids} - found.keys() and repo.is_partial_clone():
        from project_brain.git.runner import NotDownloaded

        raise NotDownloaded
    return found


def is_among(data: bytes, blob_ids: set[str]) -> bool:
    """Whether git would store `data` as one of these blobs, with either line ending."""
    import hashlib

    hasher = hashlib.sha256 if any(len(blob) == 64 for blob in blob_ids) else hashlib.sha1
    forms = (data, data.replace(b"\r\n", b"\n"))
    return any(hasher(b"blob %d\0%s" % (len(form), form)).hexdigest() in blob_ids for form in forms)


def is_stored(repo: Repo, path: str, data: bytes, versions: dict[str, set[str]]) -> bool:
    """Whether `data` is among a path's `versions`, also after filters such as LFS or git-crypt."""
    blob_ids = versions.get(path, set())
    hashing = ("hash-object", "--stdin", f"--path={path}")
    return bool(blob_ids) and (
        is_among(data, blob_ids) or as_text(repo.run(*hashing, stdin=data)) in blob_ids
    )
