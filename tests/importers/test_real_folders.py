"""Public ADR folders, memory banks and a vault."""

import re
from collections import Counter

import pytest

from project_brain.markdown import frontmatter, links
from project_brain.notes.link_resolver import Resolver
from support.tools import shared_data

FOLDERS = (
    "adr-govuk-aws", "adr-madr", "kepano-obsidian", "memory-bank-flocus", "memory-bank-project_mcp",
)  # fmt: skip


def words(text):
    """Without the addresses of links, which are rewritten."""
    return Counter(re.findall(r"[^\W_]+", re.sub(r"\]\([^()\s]*", "", text)))


@pytest.mark.parametrize("name", FOLDERS)
def test_every_word_and_link_arrives_once(project, call, name):
    source = shared_data(f"notes/{name}/files")
    texts = {p.relative_to(source).as_posix(): p.read_text("utf-8") for p in source.rglob("*.md")}
    report = call("import", path=str(source), confirm=True)
    arrived = {note["from"].removeprefix("files/"): note["path"] for note in report["notes"]}
    assert arrived.keys() == texts.keys()

    resolver = Resolver(texts)
    for path, text in texts.items():
        assert not words(text) - words(project.read(arrived[path])), path
        found = links.find(text, frontmatter.read(text))
        meant = {resolver.resolve(link.target, path, link.is_wiki) for link in found} - {None}
        if meant:
            leads_to = {link["path"] for link in call("read", note=arrived[path])["links"]}
            assert {arrived[target] for target in meant} <= leads_to, path
    assert call("import", path=str(source), confirm=True)["notes"] == []


def test_nygard_records_have_their_statuses_and_dates(call):
    source = shared_data("notes/adr-govuk-aws/files/docs/architecture/decisions")
    call("import", path=str(source), confirm=True)
    decisions = call("list", type=["decision"])["results"]
    by_number = {}
    for note in decisions:
        name = call("read", note=note["id"])["frontmatter"]["imported_from"].rpartition("/")[2]
        assert f"Date: {note['created'][:10]}" in (source / name).read_text("utf-8")
        by_number[int(name[:4])] = note
    unusual = {n: note["status"] for n, note in by_number.items() if note["status"] != "accepted"}
    assert unusual == {4: "superseded", **dict.fromkeys((6, 9, 13, 31, 33, 35, 36), "proposed")}
    assert (len(decisions), by_number[4]["successor"]) == (38, by_number[15]["path"])


def test_madr_examples_in_code_are_not_taken_for_statuses(call):
    report = call("import", path=str(shared_data("notes/adr-madr/files/docs/decisions")))
    found = Counter((note["type"], note["status"]) for note in report["notes"])
    assert found == {
        ("decision", "accepted"): 18,
        ("decision", "proposed"): 1,
        ("page", "active"): 2,
    }
