"""Headers as people type them."""

import pytest

from project_brain.markdown import frontmatter


@pytest.mark.parametrize("typed", [str.title, str.upper])
def test_a_header_typed_with_capitals_reads_like_a_clean_one(project, typed):
    old = project.add("decision", "Use one key")["id"]
    fields = {"type": "bug", "title": "1.10", "severity": "high", "tags": "[auth]"}
    fields |= {"status": "open", "created": "2024-03-01", "supersedes": old}
    header = "".join(f"{typed(key)}: {value}\n" for key, value in fields.items())
    project.write(".brain/wiki/loop.md", f"---\n{header}---\nLogin loops.\n")
    (found,) = project.json("list", "--type", "bug", "--tag", "auth")["results"]
    assert (found["title"], found["level"], found["created"][:10]) == ("1.10", "high", "2024-03-01")
    assert project.json("read", old)["status"] == "superseded"
    project.edit("loop", "--set", "status=resolved", "--title", "Loop")
    header = header.replace("open", "resolved").replace("1.10", "Loop")
    assert project.read(".brain/wiki/loop.md") == f"---\n{header}---\nLogin loops.\n"


def test_of_two_spellings_of_a_key_the_one_that_counts_is_edited(project):
    project.write(".brain/wiki/loop.md", "---\nTitle: One\ntitLe: Two\n---\nLogin loops.\n")
    project.edit("loop", "--title", "Three")
    assert project.json("read", "loop")["title"] == "Three"


def test_blank_lines_before_a_header_do_not_hide_it(project):
    text = "\n \n---\ntype: bug\nstatus: resolved\n---\nLogin loops.\n"
    project.write(".brain/wiki/loop.md", text)
    assert project.titles("list", "--type", "bug", "--status", "resolved") == ["loop"]
    project.edit("loop", "--set", "status=open")
    assert project.read(".brain/wiki/loop.md") == text.replace("resolved", "open")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("---\ntype:bug\nstatus:open\n---\n", 2, "ordinary space"),
        ("---\ntype:\xa0bug\nstatus: open\n---\n", 2, "ordinary space"),
        ("---\ntitle: Loop\nstatus:open\n---\n", 3, "ordinary space"),
        ("---\ntitle: Fix: it\nstatus:open\n---\n", 2, "in quotes"),
        ("\n\n---\ntitle: Fix: it\n---\n", 4, "in quotes"),
        ("\n---\ntitle: Loop\n", 2, "never closed"),
    ],
)
def test_a_slip_is_reported_with_its_line_and_cause(text, line, cause):
    found, message = frontmatter.read(text).problem
    assert found == line and cause in message
