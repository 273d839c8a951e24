from support.project import Project

STARTER = {
    ".brain/brain.json", ".brain/CLAUDE.md", ".brain/.graphifyignore", ".brain/wiki/index.md",
    ".brain/.gitattributes",
    ".brain/wiki/architecture.md", ".brain/wiki/decisions.md", ".brain/wiki/open-questions.md",
}  # fmt: skip
EARLIER = {
    ".brain/CLAUDE.md": "# Schema\n",
    ".brain/wiki/index.md": "- [[decisions/Use Queues]] - why we queue\n",
    ".brain/wiki/decisions/Use Queues.md": "---\ntitle: Use Queues\ntype: decision\n---\nSpikes drown us.\n",
    ".brain/state/session-brief.md": "# Brief\n\n## Focus\n\nMoving billing to queues.\n",
    ".brain/tasks/next-actions.md": "- [x] Pick a broker\n- [ ] Drain the old table\n",
    ".brain/state/wiki.git/description.md": "Spikes\n",
}


def test_init_writes_a_few_files_and_says_what_is_next(folder):
    assert "Next:" in folder.run("init").stdout
    assert set(folder.snapshot()) == STARTER


def test_init_is_safe_to_repeat(folder):
    folder.json("init")
    folder.write(".brain/wiki/index.md", "Mine.\n")
    before = folder.snapshot()
    assert folder.json("init", ".", "Another title")["created"] == []
    assert folder.snapshot() == before


def test_two_people_write_the_same_bytes(project, folder):
    folder.json("init")
    assert folder.snapshot() == project.snapshot()


def test_init_from_a_subfolder_uses_the_repository_root(folder):
    folder.git("init", "-q")
    folder.write("src/a.py", "")
    assert folder.json("init", cwd="src")["root"] == str(folder.root)


def test_the_loop_runs_without_git(folder):
    folder.json("init")
    folder.add("decision", "Use queues")
    folder.json("handoff", "Chose queues", "--next", "Pick a broker")
    assert "Use queues" in folder.context()
    assert folder.json("brief")["next"] == ["Pick a broker"]


def test_an_earlier_brain_opens_in_place(folder):
    for path, text in EARLIER.items():
        folder.write(path, text)
    assert folder.titles("search", "spikes") == ["Use Queues"]
    brief = folder.context()
    assert "Drain the old table" in brief and "Moving billing" in brief and "Use Queues" in brief
    assert "Pick a broker" not in brief
    folder.json("init")
    folder.json("handoff", "Took over")
    assert "Moving billing" not in folder.context()
    assert {path: folder.read(path) for path in EARLIER} == EARLIER
    assert not (folder.root / ".brain/state/.gitignore").exists()


def test_a_folder_alone_is_not_a_brain(folder):
    folder.write(".brain/cache/.gitignore", "*\n")
    assert folder.error("list")["code"] == "no-brain"


def test_the_search_for_a_brain_stops_at_the_repository(project):
    inner = Project(project.root / "inner")
    inner.git("init", "-q")
    assert "project-brain init" in inner.error("list")["message"]


def test_a_write_warns_when_git_would_ignore_it(project):
    project.write(".gitignore", "records/\n")
    assert ".gitignore:1:records/" in project.add("gotcha", "Hidden")["warnings"][0]


def test_reading_leaves_git_clean(project):
    for words in (["brief"], ["search", "x"], ["list"], ["read", "index"], ["index"], ["check"]):
        project.json(*words)
    assert (project.root / ".brain/state/session-brief.md").exists()
    assert project.git("status", "--porcelain") == ""


def test_what_git_leaves_behind_on_a_branch_with_no_brain_is_not_one(folder):
    folder.git("init", "-q")
    folder.commit()
    folder.git("branch", "older")
    folder.json("init")
    folder.commit()
    assert folder.context()
    folder.git("switch", "-q", "older")
    assert (folder.root / ".brain/state/session-brief.md").exists()
    assert folder.context() == ""
    assert folder.error("add", "decision", "T")["code"] == "no-brain"
    folder.write(".brain/state/session-brief.md", "Kept by hand.\n")
    assert "Kept by hand." in folder.context()


def test_bookkeeping_folds_away_in_an_existing_brain_after_init(project):
    project.write(".brain/.gitattributes", "*.md text\r\n*.png binary")
    assert project.json("init")["created"] == [".brain/.gitattributes"]
    assert project.read(".brain/.gitattributes").startswith("*.md text\r\n*.png binary\r\n")
    assert project.json("init")["created"] == []
    decision = project.add("decision", "Stays in view")
    update = project.json("update", decision["id"], "--status", "rejected")
    for note, value in ((decision, "unspecified"), (update, "true")):
        assert project.git("check-attr", "linguist-generated", note["path"]).endswith(value)
