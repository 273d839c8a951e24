"""A small project for the tests of amend, forget, tidy and review, and its answers."""

import io
import subprocess
import tarfile

from support.tools import ROOT

CODE = "def sign():\n    return 1\n\n\ndef verify():\n    return 2\n"
FIRST_RELEASE = "ab53dee41968592a0b63dc127b90e70f676b05d3"


def statuses(project):
    listed = project.json("list", "--limit", "1000")["results"]
    return {note["id"]: note["status"] for note in listed if note["type"] != "handoff"}


def confirm_edit(project, note, value):
    project.write("signer.py", CODE.replace("return 1", f"return {value}"))
    return project.json("confirm", note)


def first_release(folder):
    """The launcher of 0.1.0, taken from this repository's history. None if a clone lacks it."""
    done = subprocess.run(
        ["git", "-c", f"safe.directory={ROOT}", "archive", FIRST_RELEASE, "bin", "project-brain"],
        cwd=ROOT,
        capture_output=True,
    )
    if done.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder / "bin" / "project-brain"
