import pytest


@pytest.mark.parametrize("codec", ["cp1251", "utf-16", "utf-8-sig"])
def test_a_file_that_is_not_utf8_is_never_taken_in_without_a_word(project, tmp_path, codec):
    data = "# Ключи\n\nМенять каждый месяц.\n".encode(codec)
    (tmp_path / "notes").mkdir()
    file = tmp_path / "notes" / "keys.md"
    file.write_bytes(data)
    project.write(".brain/wiki/by-hand.md", data)
    replies = [
        project.add("gotcha", "Keys", "--body-file", file),
        project.add("source", "Paper", "--raw", file),
        project.edit("architecture", "--body-file", file, "--append"),
        project.json("import", file.parent),
        project.json("read", "by-hand"),
    ]
    said = [str(reply.get("warnings")) for reply in replies] + [project.run("doctor").stdout]
    assert ["not UTF-8" in words for words in said] == [codec != "utf-8-sig"] * 6
