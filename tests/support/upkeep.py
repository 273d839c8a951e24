"""A small project for the tests of amend, forget, tidy and review, and its answers."""

CODE = "def sign():\n    return 1\n\n\ndef verify():\n    return 2\n"


def statuses(project):
    listed = project.json("list", "--limit", "1000")["results"]
    return {note["id"]: note["status"] for note in listed if note["type"] != "handoff"}


def confirm_edit(project, note, value):
    project.write("signer.py", CODE.replace("return 1", f"return {value}"))
    return project.json("confirm", note)
