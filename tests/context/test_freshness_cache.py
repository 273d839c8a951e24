import os


def test_a_remembered_check_ends_with_any_change_to_the_file_or_the_note(project):
    def write(value):
        file = project.write("a.py", f"def limit():\n    return {value}\n")
        os.utime(file, (1e9, 1e9))  # The same size and time: only the change time differs.

    write(5)
    note = project.add("decision", "`limit` returns 5", "--cite", "a.py#limit")["id"]
    assert all("cited code unchanged" in project.context() for _ in range(2))
    write(6)
    assert all("CITED CODE CHANGED" in project.context() for _ in range(2))
    project.json("confirm", note)
    assert "cited code unchanged" in project.context()
    project.add("audit", "It is 6", "--set", f"target={note}")
    assert "DISPUTED" in project.context()
