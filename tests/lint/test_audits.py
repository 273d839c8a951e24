def earlier_audit(project, name, **fields):
    header = "".join(f"{key}: {value}\n" for key, value in {"id": name[-2:], **fields}.items())
    body = f"# Comment\n\nComplaint {name[-2:]}.\n\n# Resolution\n"
    project.write(f".brain/audit/{name}.md", f"---\n{header}---\n{body}")


def disputes(project, note):
    return project.json("read", note)["disputed_by"]


def test_an_audit_marks_its_note_everywhere_until_it_is_resolved(project):
    project.write("a.py", "x = 1\n")
    note = project.add("decision", "Use polling", "--cite", "a.py")["id"]
    audit = project.add("audit", "We use webhooks", "--set", f"target={note}")["id"]
    views = (["read", note], ["list"], ["search", "polling"], ["recall", "a.py"], ["brief"])
    for view in views:
        assert f"DISPUTED by audit {audit}" in project.run(*view).stdout
    project.json("map")
    assert any("DISPUTED" in p.read_text() for p in project.root.glob(".brain/cache/map/*.md"))
    touched = {"tool_name": "Read", "tool_input": {"file_path": str(project.root / "a.py")}}
    assert "DISPUTED" in project.context("PostToolUse", **touched)
    assert [a["id"] for a in project.json("audit-open")["audits"]] == [audit]
    project.json("update", audit, "--status", "resolved")
    assert disputes(project, note) == []
    assert project.run("audit-open").stdout == "No open audits.\n"


def test_earlier_audits_are_listed_by_severity_and_an_unknown_one_is_shown(project):
    earlier_audit(project, "a1", target="wiki/index.md", severity="info")
    earlier_audit(project, "a2", target=".brain/wiki/architecture.md", severity="blocker")
    earlier_audit(project, "a3", target="decisions", severity="ERROR", status="open")
    earlier_audit(project, "a4", target='"[[open-questions]]"')
    earlier_audit(project, "resolved/a5", target="wiki/index.md", status="open")
    earlier_audit(project, "a6", target="wiki/index.md", status="resolved")
    earlier_audit(project, "a7", target="decisions", severity="critical", created="2020-01-01")
    project.write(".brain/audit/README.md", "Put corrections here.")
    listed = [
        (a["severity"], a["title"], a["target"]) for a in project.json("audit-open")["audits"]
    ]
    assert listed == [
        ("critical", "Complaint a7.", ".brain/wiki/decisions.md"),
        ("error", "Complaint a3.", ".brain/wiki/decisions.md"),
        ("warn", "Complaint a4.", ".brain/wiki/open-questions.md"),
        ("info", "Complaint a1.", ".brain/wiki/index.md"),
        ("blocker", "Complaint a2.", ".brain/wiki/architecture.md"),
    ]
    assert "blocker: Complaint a2." in project.run("audit-open", project.root).stdout
    assert disputes(project, "index") == ["a1"]
    before = project.read(".brain/audit/a2.md")
    project.json("update", "a2", "--status", "resolved")
    assert disputes(project, "architecture") == []
    assert project.read(".brain/audit/a2.md") == before


def test_a_malformed_audit_is_still_listed_and_lint_says_what_is_wrong(project):
    earlier_audit(project, "a1", severity="error")
    earlier_audit(project, "a2", target="wiki/gone.md")
    earlier_audit(project, "a3", target="wiki/index.md", severity="blocker")
    assert len(project.json("audit-open")["audits"]) == 3
    issues = project.json("lint", exit_code=1)["issues"]
    assert [(i["severity"], i["category"], i["file"][-5:], i["line"]) for i in issues] == [
        ("error", "audit", "a1.md", 1),
        ("error", "audit", "a2.md", 3),
        ("warning", "audit", "a3.md", 4),
    ]
