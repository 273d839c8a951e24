import json
import random

import pytest
import yaml

from project_brain.markdown import frontmatter, yaml_reader, yaml_writer
from project_brain.markdown.yaml_scalars import YamlError
from support.tools import shared_data

AWKWARD = [
    "Fix #12: retry", "[[a]]", "no", "No", "1234e56", "012", "0x1F", "1_000", "12:30", "1.10", "~",
    "null", "2026-12-25", "2026-12-25T10:04:11Z", "- a", "? a", "a: b", "a #b", "*x", "&x", "!x",
    "%x", "@x", "`x`", "|", ">", "=", "<<", "", " ", " a", "a ", "'", '"', "\\", "C:\\new", "a\nb",
    "a\tb", "\r", "\x00", "\x1b[31m", "\x85", "\u2028", "\ufeff", "\xa0", "é", "缓存", "😀", "---",
    "...", "{a}", "a, b", "what?", ".inf", "y", "on",
]  # fmt: skip


def random_text(rng):
    return "".join(
        rng.choice([*AWKWARD, "word", "Two words"]) for _ in range(rng.choice((1, 1, 2, 4)))
    )


def random_value(rng, depth=0):
    roll = rng.random()
    if roll < 0.2 and depth < 2:
        return [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    if roll < 0.25 and depth < 2:
        return {random_text(rng): random_value(rng, depth + 1) for _ in range(rng.randrange(3))}
    return (
        rng.choice([True, False, None, 0, -7, 1.5, 1e20, 1e-7]) if roll < 0.35 else random_text(rng)
    )


@pytest.mark.parametrize("seed", range(4))
def test_what_we_write_reads_back_the_same_here_and_in_pyyaml(seed):
    rng = random.Random(seed)
    for _ in range(300):
        fields = {random_text(rng): random_value(rng) for _ in range(rng.randrange(1, 5))}
        text = yaml_writer.dump(fields)
        assert yaml.safe_load(text) == fields, text
        assert frontmatter.read(f"---\n{text}---\n").fields == fields, text


@pytest.mark.parametrize("style", [None, "'", '"', "|", ">"])
def test_what_pyyaml_writes_is_read_the_same_or_reported(style):
    rng = random.Random(1)
    read = 0
    for _ in range(200):
        # YAML 1.1 and 1.2 differ on these, so PyYAML is no oracle for them.
        text = random_text(rng).translate({0x85: None, 0x2028: None}).replace("1234e56", "e")
        fields = {"a": text + " long" * rng.randrange(30), "b": [text, {"c": text}]}
        source = yaml.safe_dump(fields, default_style=style, allow_unicode=True, width=40)
        try:
            value = yaml_reader.parse(source)[0]
        except YamlError:
            continue
        assert value == yaml.safe_load(source), source
        read += 1
    assert read > 190


def test_no_valid_case_of_the_yaml_test_suite_is_misread():
    cases = json.loads((shared_data("specs/yaml-test-suite") / "tests.json").read_text())
    read = 0
    for case in cases:
        # A header is one document with its markers removed.
        source = case["yaml"].removeprefix("---\n")
        try:
            value = yaml_reader.parse(source)[0]
        except YamlError as error:
            assert error.line >= 1
            continue
        if not case["error"] and case.get("json"):
            assert value == json.loads(case["json"]), case["id"]
            read += 1
    assert read > 100


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ('a: 1\ntitle: "a "b" c"\n', 3),
        ("a: 1\nb: c: d\n", 3),
        ("a: 1\na: 2\n", 3),
        ("a:\n\t- b\n", 3),
        ("a: &x 1\n", 2),
        ("a: [1, 2\n", 2),
        ('a: "C:\\qux"\n', 2),
        ("<<<<<<< HEAD\nstatus: a\n=======\nstatus: b\n>>>>>>> other\n", 2),
        ("a: " + "[" * 5000 + "\n", 2),
    ],
)
def test_a_fault_is_reported_with_its_line_in_the_file(source, line):
    header = frontmatter.read(f"---\n{source}---\nBody\n")
    assert header.problem[0] == line
    assert header.fields == {}


def test_fields_that_are_text_stay_text():
    header = frontmatter.read("---\ntitle: 1.10\ncommit: 1234e56\ntags: [007]\nrank: 3\n---\n")
    assert header.fields == {"title": "1.10", "commit": "1234e56", "tags": ["007"], "rank": 3}


@pytest.mark.parametrize(
    "text",
    [
        "----\na: 1\n---\n",
        "---\nJust prose.\n\nMore.\n---\n",
        "\n---\nProse.\n---\n",
        "Prose.\n\n---\na: 1\n---\n",
        "---\nhttps://example.com\n---\n",
    ],
)
def test_a_header_is_not_invented(text):
    header = frontmatter.read(text)
    assert (header.body_start, header.problem) == (0, None)
