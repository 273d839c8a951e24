import json
import random

import pytest

from project_brain.hosts.settings_files.base import Unreadable
from project_brain.hosts.settings_files.formats import FORMATS
from project_brain.markdown.splice import Draft

TOML = '''\
title = "a \\"b\\" \\u00e9 # not a comment"  # a comment
'quoted key'.x = 'C:\\dir'
prompt = """
[mcp_servers.brain]
"quoted" \\
"""
raw = \'\'\'
it's\'\'\'
numbers = [1_000, -0.5e3, 0xff, inf, true, 1979-05-27T07:32:00Z,  # one
  [07:32:00], { a.b = 1, c = [] },
]

[mcp_servers.other]
args = ["]", "["]

[[profiles]]
name = "one"
[profiles.more]
[[profiles]]

[projects."/home/a.b"]
trust_level = "trusted"
'''
WHERE = ["mcp_servers", "brain"]
ENTRY = {"command": 'C:\\é "x"', "args": ["mcp"], "env": {"A": "b"}}


def is_read(read, text, error):
    try:
        read(text)
    except error:
        return False
    return True


def test_toml_is_accepted_and_edited_as_the_standard_parser_reads_it():
    tomllib = pytest.importorskip("tomllib")
    toml, chance, accepted = FORMATS["toml"], random.Random(7), 0
    for _ in range(400):
        at = chance.randrange(len(TOML))
        text = TOML[:at] + chance.choice(["", *"\"'[]=#.\\a"]) + TOML[at + chance.randrange(2) :]
        valid = is_read(tomllib.loads, text, tomllib.TOMLDecodeError)
        assert is_read(lambda t: toml.get(t, WHERE), text, Unreadable) == valid, text
        if valid and text.endswith("\n"):
            accepted += 1
            draft, expected = Draft(text.encode()), tomllib.loads(text)
            toml.put(draft, WHERE, ENTRY)
            expected.setdefault("mcp_servers", {})["brain"] = ENTRY
            assert tomllib.loads(draft.text) == expected and toml.get(draft.text, WHERE) == ENTRY
            toml.drop(draft, WHERE, [])
            assert draft.text == text
    assert 100 < accepted < 350


@pytest.mark.parametrize("layout", [{}, {"indent": 4}, {"indent": "\t"}, {"separators": ",:"}])
@pytest.mark.parametrize(
    "settings",
    [{}, {"a": "}"}, {"hooks": {}}, {"hooks": {"Stop": []}}, {"hooks": {"Stop": [1]}, "z": [{}]}],
)
def test_json_splices_undo_each_other_in_any_order(settings, layout):
    text = json.dumps(settings, **layout)
    parts = [
        (FORMATS["json-item"], ["hooks", "Stop", "ours"], {"command": "ours"}),
        (FORMATS["json-item"], ["hooks", "Start", "ours"], "ours"),
        (FORMATS["json"], ["servers", "brain"], ENTRY),
    ]
    for order in (parts, parts[::-1]):
        draft, made = Draft(text.encode()), []
        for form, where, value in parts:
            made += form.absent_parents(draft.text, where)
            form.put(draft, where, value)
        result = json.loads(draft.text)
        assert result["servers"] == {"brain": ENTRY} and result["hooks"]["Start"] == ["ours"]
        assert result["hooks"]["Stop"][-1] == {"command": "ours"}
        for form, where, _ in order:
            form.drop(draft, where, made)
        assert draft.text == text


def test_a_comment_stays_on_its_line():
    text, form = '{\n  "a": 1 // why, oh why\n}\n', FORMATS["json-with-comments"]
    draft = Draft(text.encode())
    form.put(draft, ["b"], 2)
    assert draft.text == '{\n  "a": 1, // why, oh why\n  "b": 2\n}\n'
    form.drop(draft, ["b"], [])
    assert draft.text == text
