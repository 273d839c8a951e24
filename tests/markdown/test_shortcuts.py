"""What is read by a shortcut, for the speed of a first indexing, is what the full parser reads."""

import random

from project_brain.base.text import one_line
from project_brain.markdown import commonmark, frontmatter, yaml_reader
from project_brain.notes.note import Note

KEYS = ["title", "Title", "tags", "rank", "id", "a_b", "é", "1", "true", "null"]
VALUES = [
    " word", " two words", " 1.10", " 007", " true", " 2026-12-25T10:04:11Z", " a:b", " a: b",
    " a #b", " a#b", ' "a: b"', ' "a\\n"', " 'it'", " 'it''s'", " ''", " [a, 1, b-c]", " [a,b]",
    " []", "", " ", " a ", " a\tb", "\n  - a\n  - 2", "\n  - 'a'\n  - b: c", "\n- a", " a\n  more",
    "\n  - a\n    more", " |\n  a", " a\n# comment", " a\n", " a\n---", " a\x85b", " a\x07b",
]  # fmt: skip
LINES = [
    "# Title", "# Title #", "## Context", "### More", "####### seven", "##", "", "", "Some words",
    "Other words  ", "é first", "1. one", "2 things", "- item", "> quote", "===", "---", "```",
    "    code", "  indented", "<div>", "_under_", "| a | b |", "[ref]: /url",
]  # fmt: skip


def test_common_entries_of_a_header():
    rng, taken = random.Random(1), 0
    for _ in range(5000):
        keys = rng.choices(KEYS, k=rng.randint(1, 3))
        source = "".join(f"{key}:{rng.choice(VALUES)}\n" for key in keys)
        if fields := yaml_reader.common_fields(source, frontmatter.TEXT_KEYS):
            assert repr(fields) == repr(yaml_reader.parse(source, frontmatter.TEXT_KEYS)[0]), source
            taken += 1
    assert taken > 500


def test_the_first_paragraph_of_a_note():
    rng, compared = random.Random(1), 0
    for _ in range(20000):
        lines = [rng.choice(LINES[:3]), *rng.choices(LINES, k=rng.randint(1, 5))]
        body = "\n".join(lines) + "\n"
        first = next((b for b in commonmark.blocks(body) if b.kind == "paragraph"), None)
        if first and not first.nested and lines[0] == "## Context":
            summary = Note("wiki/a.md", body.encode()).title_and_summary()[1]
            assert summary == one_line(first.text), body
            compared += 1
    assert compared > 1000
