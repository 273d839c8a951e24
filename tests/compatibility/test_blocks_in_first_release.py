"""What 0.1.0 cited in files that have named blocks is still compared as text."""

import json

from support import first_release

FILES = {
    "compose.yml": "services:\n  db:\n    image: a\n",
    "ci.yml": "steps:\n- run: a\n",
    "schema.sql": "create table users (id int);\n",
    "routes.js": "app.get('/orders', () => 1)\n",
    "n.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "x = 1"}]}),
    "ui/a.ts": "eval(a)\n",
}


def states(project):
    return [citation["state"] for citation in project.json("check")["citations"]]


def test_what_it_cited_in_these_files_keeps_its_state(project, tmp_path):
    for path, text in FILES.items():
        project.write(path, text)
    old = first_release.OnFirstRelease(project.root, first_release.unpack(tmp_path / "old"))
    old.add(
        "gotcha", "Old", "--cite", "compose.yml:2-3", "--cite", "schema.sql", "--cite", "n.ipynb"
    )
    for path, text in FILES.items():
        project.write(path, "\n" + text)
    assert states(project) == states(old) == ["fresh"] * 3
    for path, text in FILES.items():
        project.write(path, text.replace(": a", ": a # b").replace("int", "INT").replace("{", "{ "))
    for reader in (project, old):
        checked = reader.json("check", exit_code=1)["citations"]
        assert [citation["state"] for citation in checked] == ["changed"] * 3
