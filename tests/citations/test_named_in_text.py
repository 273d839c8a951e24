"""`add` cites what a note names in backticks, if the note cites nothing and the name is unmistakable."""

import pytest

from project_brain.citations import named_in_text
from project_brain.citations.checker import Checker

FILES = {
    "src/signer.py": "class Signer:\n    salt = 1\n\n    def verify(self): ...\n\n    def run(self): ...\n",
    "src/codec.py": "MAX_AGE = 1\n\n\ndef loads(): ...\n\n\ndef run(): ...\n",
    "compose.yml": "services:\n  db:\n    image: a\nloads: 1\n",
    "schema.sql": "create table order_items (total int);\n",
    "README.md": "# verify\n",
}


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("`verify` and `MAX_AGE`", ["src/signer.py#Signer.verify", "src/codec.py#MAX_AGE"]),
        ("`Signer`, in `signer.py`: `self.verify(token)`", ["src/signer.py#Signer.verify"]),
        ("`run` is slow", []),
        ("`run()` in `src/codec.py`", ["src/codec.py#run"]),
        ("`Signer::run` and `codec.loads`", ["src/signer.py#Signer.run", "src/codec.py#loads"]),
        ("`json.loads`, `total`, `image`, `src`, `gone.py`, `src/codec.py#nothing`, `./`", []),
        ("`services.db` and `order_items`", ["compose.yml#services.db", "schema.sql#order_items"]),
        ("`src/`, `src/codec.py:4`", ["src/", "src/codec.py:4"]),
        ("```\n`verify`\n```\nverify", []),
        ("`../project/compose.yml` `/etc/hostname`", []),
    ],
)
def test_only_a_name_with_one_meaning_is_cited(folder, text, cited):
    for path, content in FILES.items():
        folder.write(path, content)
    pins = named_in_text.citations(Checker(str(folder.root), None), text)
    assert [pin.written for pin in pins] == cited


def test_add_says_what_it_cited_and_leaves_a_writers_own_choice_alone(project):
    project.write("src/signer.py", FILES["src/signer.py"])
    said = project.run("add", "gotcha", "Slow", "--body", "`verify` tries every key.").stdout
    assert "cites the code that it names: src/signer.py#Signer.verify" in said
    assert project.add("gotcha", "`verify` is old", "--about", "src/")["named"] == []
    assert project.add("progress", "Sped up `verify`")["named"] == []
    assert project.titles("recall", "src/signer.py")[0] == "Slow"
    assert [found["state"] for found in project.json("check")["citations"]] == ["fresh"]
