import pytest

from project_brain.base.errors import Refused
from project_brain.markdown import sections
from project_brain.markdown.splice import Draft
from project_brain.vault import captures

PAGE = "# Mail\n\n## Retries\n\nThree.\n\n## Limits\n\nTen.\n"


def written(section, body, append=False):
    draft = Draft(PAGE.encode())
    sections.write(draft, section, body, append)
    return draft.text


@pytest.mark.parametrize(
    "heading",
    ["## Retries", "\n### retries:", "Retries\n---", "**Retries**", "# Mail\n\n## Retries ##"],
)
def test_a_sections_own_heading_is_not_doubled(heading):
    assert written("Retries", f"{heading}\n\nFive.") == PAGE.replace("Three.", "Five.")
    assert written("Retries", f"{heading}\nMore.", True) == PAGE.replace("ee.", "ee.\n\nMore.")


def test_other_headings_stay_and_one_that_the_page_has_is_continued_or_refused():
    assert "### Retries by hand" in written("Retries", "### Retries by hand\n\nTwo.")
    assert "```\n## Retries\n```" in written("Retries", "```\n## Retries\n```")
    assert written(None, "## Retries\n\nMore.", True) == PAGE.replace("ee.", "ee.\n\nMore.")
    with pytest.raises(Refused, match="'Limits'"):
        written("Retries", "Five.\n\n## Limits\n\nTwenty.")


def test_a_captures_headings_are_not_doubled():
    body = captures.body("Van", "# van\n\nSlow.", {"resume": "## Resume Prompt\n\nGo on."})
    assert body == "# Van\n\n## Summary\n\nSlow.\n\n## Resume Prompt\n\nGo on."


def test_a_header_or_title_in_a_new_body_is_not_doubled(project):
    body = "---\nid: abc\ntitle: Use WAL\nstatus: proposed\ntags: [db]\n---\n# Use WAL\n\nWhy."
    note = project.json("read", project.add("decision", "# Use WAL", "--body", body)["path"])
    assert (note["title"], note["status"], note["body"]) == ("Use WAL", "proposed", "Why.\n")
    assert note["frontmatter"]["tags"] == ["db"] and note["id"] != "abc"
    manifest = "---\nkind: Pod\n---\nkind: Job"
    assert manifest in project.read(project.add("page", "Pods", "--body", manifest)["path"])


def test_a_page_that_is_sent_back_whole_keeps_one_header(project):
    project.write("a.py", "x = 1\n")
    path = project.add("page", "Mail", "--body", "Three.", "--tag", "a", "--cite", "a.py")["path"]
    before = project.read(path)
    project.edit("Mail", "--body", before.replace("Three.", "Five."))
    assert project.read(path) == before.replace("Three.", "Five.")
    project.edit("Mail", "--body", project.run("read", "Mail").stdout.replace("Five.", "Six."))
    assert project.read(path) == before.replace("Three.", "Six.")
    project.edit("Mail", "--body", "---\ntitle: Post\nstatus: draft\n---\nSeven.")
    note = project.json("read", path)
    assert (note["title"], note["status"], note["body"]) == ("Post", "draft", "Seven.\n")
