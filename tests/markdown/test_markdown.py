import html
import json
import re

import pytest

from project_brain.markdown import commonmark, frontmatter, links
from project_brain.notes.link_resolver import Resolver
from support.tools import shared_data


def squeezed(text):
    return re.sub(r"[ \t]+", " ", text)


def test_headings_and_code_blocks_agree_with_the_commonmark_examples():
    examples = json.loads((shared_data("specs/commonmark") / "spec.json").read_text())
    assert len(examples) > 600
    wrong = []
    for example in examples:
        source, expected = example["markdown"], example["html"]
        blocks = commonmark.blocks(source)
        levels = [int(level) for level in re.findall(r"<h([1-6])>", expected)]
        code = re.findall(r"<pre><code[^>]*>(.*?)</code></pre>", expected, re.S)
        ours = ["".join(line + "\n" for line in b.lines) for b in blocks if b.kind == "code"]
        if [block.level for block in blocks if block.kind == "heading"] != levels:
            wrong.append(example["example"])
        elif list(map(squeezed, ours)) != [squeezed(html.unescape(text)) for text in code]:
            wrong.append(example["example"])
    assert wrong == []


def test_a_no_break_space_does_not_spoil_a_heading():
    assert [heading.text for heading in commonmark.headings("##\xa0Notes\n")] == ["Notes"]


def targets(text):
    return [(link.target, link.anchor) for link in links.find(text, frontmatter.read(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[[Page#Part]] [[dir/Other|shown]] ![[a.png|100]]",
            [("Page", "Part"), ("dir/Other", ""), ("a.png", "")],
        ),
        ("| [[Note\\|shown]] |", [("Note", "")]),
        ("[[#Here]] [[N#^block]]", [("", "Here"), ("N", "^block")]),
        ('[t](My%20Note.md#Part "title") [u](<a b.md>)', [("My Note.md", "Part"), ("a b.md", "")]),
        ("[`code`](a.md) [![i](b.png)](c.md)", [("a.md", ""), ("b.png", ""), ("c.md", "")]),
        ("See [it][r].\n\n[r]: there.md\n[unused]: no.md", [("there.md", "")]),
        ("[web](https://example.com/a.md) [mail](mailto:a@example.com)", []),
        ("`[[ -f x ]]` ``a ` [[b]]``\n\n```sh\n[[ -f x ]]\n```\n\n    [[indented]]\n", []),
        ("%% [[a]]\n\n[[b]] %% <!-- [[c]] --> \\[[d]]", []),
        ("`%%` [[a]] `%%`", [("a", "")]),
        ("- item\n\n    [[in a list]]\n", [("in a list", "")]),
        ('---\nup: "[[Quoted]]"\nno: [[Bare]]\n# [[Comment]]\n---\n', [("Quoted", "")]),
    ],
)
def test_links(text, expected):
    assert targets(text) == expected


@pytest.mark.parametrize(
    ("link", "source", "expected"),
    [
        ("view", "wiki/index.md", None),
        ("OVERVIEW", "wiki/index.md", "wiki/overview.md"),
        ("caf\u00e9", "wiki/index.md", "wiki/cafe\u0301.md"),
        ("note", "wiki/b/x.md", "wiki/b/note.md"),
        ("note", "wiki/c/x.md", "wiki/a/note.md"),
        ("b/note.md", "wiki/a/x.md", "wiki/b/note.md"),
        ("../a/note", "wiki/b/x.md", "wiki/a/note.md"),
        ("/note", "wiki/b/x.md", None),
        ("v1.2", "wiki/index.md", "wiki/v1.2.md"),
        ("old", "wiki/index.md", "wiki/overview.md"),
    ],
)
def test_links_resolve_as_in_obsidian(link, source, expected):
    paths = [
        "wiki/overview.md",
        "wiki/cafe\u0301.md",
        "wiki/a/note.md",
        "wiki/b/note.md",
        "wiki/v1.2.md",
    ]
    assert Resolver(paths, {"wiki/old.md": "wiki/overview.md"}).resolve(link, source) == expected
