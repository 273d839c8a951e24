import os

import pytest

from project_brain.base import clock, files
from project_brain.base.text import decode


@pytest.mark.parametrize(
    "codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(codec, newline):
    text = "# Café – “menu”\nsecond line\n"
    assert decode(text.replace("\n", newline).encode(codec)) == text


def test_one_stray_byte_does_not_garble_the_rest():
    assert decode("缓存 ".encode() + b"caf\xe9") == "缓存 café"


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2026-06-01T10:00:00Z", "2026-06-01T10:00:00Z"),
        ("2026-06-01 10:00:00.5 +02:00", "2026-06-01T08:00:00Z"),
        ("2026/6/1", "2026-06-01T00:00:00Z"),
        ("1st June 2026", "2026-06-01T00:00:00Z"),
        ("Jun 1, 2026", "2026-06-01T00:00:00Z"),
        ("25.12.2026", "2026-12-25T00:00:00Z"),
        ("01/02/2026", None),
        ("2026-02-30", None),
        ("soon", None),
    ],
)
def test_dates(written, moment):
    assert clock.parse(written) == moment


@pytest.mark.parametrize(("failures", "survivor"), [(2, b"new"), (100, b"old")])
def test_replacing_a_file_that_an_editor_holds(tmp_path, monkeypatch, failures, survivor):
    note, real_replace, attempts = tmp_path / "note.md", os.replace, []
    note.write_bytes(b"old")

    def held(*paths):
        attempts.append(paths)
        if len(attempts) <= failures:
            raise PermissionError
        real_replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    try:
        files.write_atomic(str(note), b"new")
    except PermissionError:
        assert survivor == b"old"
    assert note.read_bytes() == survivor
    assert len(attempts) < 10
    assert os.listdir(tmp_path) == ["note.md"]
