import pytest

from project_brain.base.errors import WrongCall
from project_brain.commands._tools import TOOLS, arguments_of
from project_brain.mcp import tool_arguments
from support.mcp_client import McpClient

TEXT = "Invoices go out on the third day."
PADDING = {"text": "", "int": 0, "flag": False, "list": [""], "pairs": {"tags": ""}}


def meant(tool, **given):
    return tool_arguments.as_meant(given, arguments_of(tool), only_reads=TOOLS[tool][1])


@pytest.mark.parametrize("filler", [PADDING, "", " ", None, 0, [], "null"], ids=repr)
def test_every_unused_argument_of_every_tool_may_be_padded(project, filler):
    project.add("page", "Billing", "--body", TEXT, "--tag", "old")

    def call(tool, **given):
        unused = arguments_of(tool).items()
        padded = {name: PADDING[arg.kind] if filler is PADDING else filler for name, arg in unused}
        return client.call(tool, **{**padded, **given})

    with McpClient(project.root) as client:
        assert "Billing" in call("search", query="invoices")
        assert "Billing" in call("search", query="")
        page = call("read", note="Billing")
        call("edit", note="Billing", hash=page.split("hash: ")[1][:16], tag=["money"])
        call("add", kind="task", title="Send them")
        call("update", notes=["Send them"], status="done")
        call("handoff", summary="Sent.")
        assert "Sent." in call("brief") and call("check")
    page = project.json("read", "Billing")
    assert page["body"].strip() == TEXT and page["frontmatter"]["tags"] == ["old", "money"]


def test_an_empty_body_wipes_nothing_unless_that_is_all_that_is_asked(project):
    path = project.add("page", "Mail", "--body", "Intro.\n\n## Retries\n\nThree.")["path"]
    before = project.read(path)
    for words in (
        ["--body", ""],
        ["--body", " \n"],
        ["--body-file", "-"],
        ["--body", "---\ntitle: Mail\n---\n"],
        ["--section", "Retries", "--body", "", "--tag", "a"],
    ):
        assert project.edit("Mail", *words, exit_code=2)["error"]["message"]
    assert project.read(path) == before
    assert "removed" in project.edit("Mail", "--section", "Retries", "--body", "")["warnings"][0]
    assert project.json("read", "Mail")["body"].split() == ["Intro.", "##", "Retries"]


@pytest.mark.parametrize("key", ["task_progress", "wait_for_previous", "toolAction", "_meta"])
def test_a_clients_own_argument_is_passed_over(key):
    assert meant("handoff", summary="Done.", **{key: "x"}) == ({"summary": "Done."}, [])


def test_another_unknown_argument_is_named_or_refused():
    assert "'purpose'" in meant("search", query="a", purpose="To look")[1][0]
    assert "'explanation'" in meant("add", kind="bug", title="T", body="B", explanation="x")[1][0]
    assert meant("add", kind="bug", title="T", content="B")[0]["body"] == "B"
    for tool, given in (
        ("search", {"query": "a", "limt": 3}),
        ("search", {"words": "a"}),
        ("add", {"kind": "decision", "title": "T", "reasoning": "The only text."}),
        ("add", {"kind": "decision", "title": "T", "body": "B", "alternatives": "More text."}),
        ("edit", {"note": "a", "body": "B", "dry_run": True}),
    ):
        with pytest.raises(WrongCall, match="Unknown argument"):
            meant(tool, **given)


@pytest.mark.parametrize(
    "folded",
    [
        '</summary>\n<parameter name="next">["Page"]',
        '</parameter>\n<parameter name="next">["Page"]</parameter>\n</invoke>',
        '</x:parameter>\n\n    <x:parameter name="next">["Page"]</x:parameter></x:invoke>',
        '\n<parameter name="next">["Page"]</next>',
        '</summary>\n<next>["Page"]</next>\n<task_progress>- [x] a</task_progress>',
        '\n</parameter>\n<parameter=next>\n["Page"]\n</parameter>\n</function>\n</tool_call>',
        '</arg_value><arg_key>next</arg_key><arg_value>["Page"]</arg_value>',
    ],
)
def test_an_argument_is_recovered_from_markup(folded):
    arguments, warnings = meant("handoff", summary="`Export` works." + folded, next=[])
    assert arguments == {"summary": "`Export` works.", "next": ["Page"]}
    assert warnings == ["Recovered next from tool-call markup in another argument."]


@pytest.mark.parametrize(
    "text",
    [
        "Put the script just before </body>",
        "<html><body>Hi</body><title>x</title></html>",
        'It sends `</body><parameter name="tag">` by mistake.',
        'It sends:\n\n```\nx</body>\n<parameter name="tag">["a"]</parameter>\n```',
        'It sends <invoke name="add">\n<parameter name="title">T</parameter></invoke>',
        'TestNG reads <parameter name="browser" value="x"/> and <parameter name="path"/>.',
    ],
)
def test_markup_that_a_note_is_about_stays(text):
    assert meant("add", body=text) == ({"body": text}, [])


def test_leftover_closing_tags_go_and_a_second_value_is_refused():
    assert meant("add", body="Text.</body>\n</invoke>")[0] == {"body": "Text."}
    folded = ["One", 'Two</parameter><parameter name="blocked">Keys']
    assert meant("handoff", next=folded)[0] == {"next": ["One", "Two"], "blocked": ["Keys"]}
    with pytest.raises(WrongCall, match="given twice"):
        meant("handoff", next=folded, blocked=["Other"])


def test_steps_reach_the_brief_however_they_were_sent(project):
    with McpClient(project.root) as client:
        for given in (
            {"summary": 'Works.</summary>\n<parameter name="next">["One", "Two"]'},
            {
                "summary": "## Summary\n\nWorks.\n\n## Next steps\n\n1. One\n2. Two\n## Blocked\nNone."
            },
            {"summary": "Works.", "next": "## Next\n- One\n- [ ] Two"},
            {"summary": "---\ntype: handoff\nnext: [One, Two]\n---\nWorks."},
        ):
            path = client.call("handoff", **given).split()[3]
            note = project.json("read", path)
            assert note["frontmatter"]["next"] == ["One", "Two"] and note["title"] == "Works."
            assert "blocked" not in note["frontmatter"]


def test_in_a_shell_a_blank_never_widens_a_command(project):
    for words in (["add", "page", "B", "--cite"], ["tidy", "--older-than"], ["uninstall"]):
        assert project.error(*words, "")["message"]
    project.add("page", "Billing", "--body", TEXT, "--tag", " ")
    assert project.titles("search", "invoices", "--limit", "0", "--since", "") == ["Billing"]
    assert project.titles("search", "") == []
