"""Stamps are stored in users' notes. If a golden stamp must change, add a scheme to the table."""

import json
import random
import shutil
from pathlib import Path

import pytest

from project_brain.citations.checker import Checker
from project_brain.citations.languages import LANGUAGES
from project_brain.citations.outline import outline

SAMPLES = {path.stem: path.read_text() for path in Path(__file__).with_name("samples").iterdir()}
GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())


def pins(root, name, data):
    """A sample's declarations with their kinds and lines, and what is stored for each form."""
    root.mkdir()
    (root / name).write_bytes(data)
    checker = Checker(str(root), None)
    stored = [checker.pin(name).stored, checker.pin(f"{name}:4-9").stored]
    found = checker.tree.read(name).outline
    for d in found.everything if found else ():
        stamps = checker.pin(f"{name}#{d.name}").stamps
        stored.append(f"{d.kind} {d.name} {d.first_line}-{d.last_line} {stamps[found.scheme]}")
    stored += [checker.pin(f"{name}#{found.everything[0].name}").stored] if found else []
    shutil.rmtree(root)
    return stored


@pytest.mark.parametrize("name", sorted(SAMPLES))
@pytest.mark.parametrize(("newline", "codec"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_stamps_never_change(tmp_path, name, newline, codec):
    data = SAMPLES[name].replace("\n", newline).encode(codec)
    assert pins(tmp_path / "project", name, data) == GOLDEN[name]


def test_every_scheme_is_pinned():
    assert all(f" {row.scheme}=" in json.dumps(GOLDEN) for row in LANGUAGES)


@pytest.mark.parametrize("name", sorted(set(SAMPLES) - {"sample.yml"}))
def test_a_half_written_file_still_has_an_outline(name):
    text, generator = SAMPLES[name], random.Random(name)
    for _ in range(100):
        start, stop = sorted(generator.sample(range(len(text)), 2))
        junk = generator.choice(["", *"\"'`({[<>]})/\\#@\n;,= ", "/*", "${"])
        broken = generator.choice([text[:start] + junk + text[stop:], text[start:stop] + junk])
        found = outline(name, broken)
        for declaration in found.everything:
            assert 1 <= declaration.first_line <= declaration.last_line <= broken.count("\n") + 1
            assert found.code([declaration])


@pytest.mark.parametrize(("name", "opener"), [("a.js", "`${"), ("a.py", "f'{"), ("a.sh", "$(")])
def test_endless_nesting_is_plain_text(name, opener):
    assert outline(name, opener * 5000) is None
