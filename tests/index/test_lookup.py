from support.mcp_client import McpClient


def test_an_id_is_accepted_in_the_brackets_that_the_brief_shows(project):
    added = project.add("decision", "Use one key")
    assert project.json("read", f"[{added['id']}]")["path"] == added["path"]
    assert project.error("read", "[]")["code"] == "no-such-note"


def test_a_whole_title_wins_over_the_start_of_an_id(project):
    added = project.add("decision", "Use one key")
    prefix = added["id"][:3]
    assert project.json("read", prefix)["path"] == added["path"]
    project.write(".brain/wiki/page.md", f"# {prefix}\n\nText.\n")
    assert project.json("read", prefix)["path"] == ".brain/wiki/page.md"


def test_fields_and_lists_sent_as_json_in_a_string_are_read(project):
    with McpClient(project.root) as client:
        client.call("add", kind="decision", title="T", set='{ "status": "proposed"}', tag='[ "a"]')
    assert project.titles("list", "--status", "proposed", "--tag", "a") == ["T"]


def test_an_audit_with_no_title_goes_by_what_it_says(project):
    project.write(".brain/audit/a.md", "---\ntarget: index\n---\n# Comment\nThe port is wrong.\n")
    assert project.titles("list", "--type", "audit") == ["The port is wrong."]
