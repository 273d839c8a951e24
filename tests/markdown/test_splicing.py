"""An edit changes only what it names."""

import random

import pytest
import yaml

from project_brain.base.errors import BrainError
from project_brain.markdown import frontmatter, sections
from project_brain.markdown.splice import Draft

ENTRIES = {
    "date": "date: 2026-01-02   # when\n",
    "up": 'up: "[[Link]]"\n',
    "nested": "nested:\n  a: 1\n  b:\n    - x\n",
    "block": "block: |\n  one\n\n  # not a comment\n",
    "folded": "folded: >-\n  one\n  two\n",
    "flow": "flow: [a,\n  b]\n",
    "list": "list:\n- a\n- b\n",
    "empty": "empty:\n",
    "plain": "plain: goes\n  on\n",
    "quoted": "'quoted': 'it''s'\n",
}
BODIES = [
    "Text.\n",
    "- a\n- b\n",
    "```\n## One\n```\n",
    "| ## Two |\n|---|\n",
    "> ## One\n",
    "é  \nx\n",
]
VALUES = ["new", "a: b #c", "C:\\new\\1", ["x", "y z"], ["[[a]]"], 5, True, "two\nlines"]
SAVES = [
    ("utf-8", "", "\n"),
    ("utf-8", "\ufeff", "\r\n"),
    ("utf-16-le", "\ufeff", "\r\n"),
    ("cp1252", "", "\r\n"),
]


def random_note(rng):
    """The note's pieces by name. Those named by a number belong to nobody."""
    pieces = {0: "---\n"}
    for key in rng.sample(sorted(ENTRIES), rng.randrange(1, 8)):
        pieces[key] = ENTRIES[key]
        pieces[len(pieces)] = rng.choice(["", "", "# comment\n", "\n"])
    pieces[len(pieces)] = "---\n\nOpening.\n"
    for title in ("One", "Two", "Three"):
        pieces[len(pieces)] = rng.choice([f"\n## {title}\n\n", f"\n{title}\n-----\n"])
        pieces[title] = rng.choice(BODIES)
    return pieces


def around(pieces, name):
    names, texts = list(pieces), list(pieces.values())
    at = names.index(name)
    return "".join(texts[:at]), "".join(texts[at + 1 :])


@pytest.mark.parametrize("seed", range(4))
def test_an_edit_leaves_every_other_byte(seed):
    rng = random.Random(seed)
    for _ in range(300):
        pieces = random_note(rng)
        codec, bom, newline = rng.choice(SAVES)

        def saved(text, codec=codec, newline=newline):
            return text.replace("\n", newline).encode(codec)

        draft = Draft(saved(bom + "".join(pieces.values())))
        name = rng.choice([name for name in pieces if isinstance(name, str)])
        before, after = around(pieces, name)
        if name in ENTRIES:
            value = rng.choice(VALUES)
            expected = {**yaml.safe_load(draft.text.split("---\n")[1]), name: value}
            frontmatter.set_field(draft, name, value)
            assert yaml.safe_load(draft.text.split("---\n")[1]) == expected
        else:
            append = rng.random() < 0.5
            sections.write(draft, name, "C:\\new\\Users \\1", append)
            assert (
                draft.text
                == before + (pieces[name] + "\n") * append + "C:\\new\\Users \\1\n" + after
            )
        assert draft.to_bytes().startswith(saved(bom + before))
        assert draft.to_bytes().endswith(saved(after))


def edited(text, key, value):
    draft = Draft(text.encode())
    frontmatter.set_field(draft, key, value)
    return draft.to_bytes().decode()


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        ("---\nk: a  # why\n---", "b", "---\nk: b  # why\n---"),
        (
            "---\nk:\n  - a # first\n  # gap\n  - b\n---\n",
            ["a", "b", "c"],
            "---\nk:\n  - a # first\n  # gap\n  - b\n  - c\n---\n",
        ),
        ("---\nj: 1\nk:\n  - a\n# stays\n---\n", None, "---\nj: 1\n# stays\n---\n"),
        ("---\n---\nBody", "b", "---\nk: b\n---\nBody"),
        ("----\nBody", "b", "---\nk: b\n---\n----\nBody"),
        ("---\r\nj: 1\nk: a\r\n---\r\n", "b", "---\r\nj: 1\nk: b\r\n---\r\n"),
        ("---\nk: 'same'\n---\n", "same", "---\nk: 'same'\n---\n"),
    ],
)
def test_setting_a_field(old, value, new):
    assert edited(old, "k", value) == new


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("## Notes\na\n## Notes\nb\n", "ambiguous-section"),
        ("```\n## Notes\n```\n| ## Notes |\n", "no-such-section"),
    ],
)
def test_only_a_real_unique_heading_matches(text, code):
    with pytest.raises(BrainError) as raised:
        sections.write(Draft(text.encode()), "## Notes", "new", False)
    assert raised.value.code == code


def test_a_repeated_heading_is_named_by_its_parent():
    draft = Draft(b"# A\n## Notes\na\n# B\n## Notes\nb")
    sections.write(draft, "B > Notes", "c", True)
    assert draft.text == "# A\n## Notes\na\n# B\n## Notes\nb\n\nc\n"


def test_an_open_fence_may_not_swallow_the_next_section():
    with pytest.raises(BrainError, match="fence"):
        sections.write(Draft(b"## A\na\n## B\nb\n"), "A", "```\ncode", False)
