import pytest

from support.transcripts import TOKEN, Transcript


@pytest.fixture
def mirrored(project):
    talk = Transcript(project.root, "keys").ask("Why do old tokens fail?")
    talk.answer("Padding. " * 200 + f"verifySignature ignores rotated keys such as {TOKEN}.")
    talk = Transcript(project.root, "cache", days_ago=9, branch="perf").ask(
        "我们决定用Redis做缓存层"
    )
    talk.call("Bash", {"command": "start"}, output="keys: 5 in the CAFÉ")
    project.json("sync")
    return project


def found(project, *words):
    return [result["id"] for result in project.json("search", "--transcripts", *words)["results"]]


def test_transcripts_are_searched_only_on_request(mirrored):
    assert mirrored.titles("search", "verifySignature") == []
    first, second = mirrored.json("search", "--transcripts", "rotating the keys")["results"]
    assert (first["title"], first["role"], second["role"]) == (
        "Why do old tokens fail?",
        "agent",
        "tool",
    )
    assert "ignores rotated keys such as [REDACTED:github-token]" in first["snippet"]


def test_any_text_is_a_query(mirrored):
    expected = {"缓存": ["cache"], "redis": ["cache"], "café": ["cache"], "signature(": ["keys"]}
    expected.update(dict.fromkeys(("art", "*", "", "branch", TOKEN), []))
    assert {query: found(mirrored, query) for query in expected} == expected


def test_filters(mirrored):
    assert found(mirrored, "keys", "--branch", "perf") == ["cache"]
    assert found(mirrored, "keys", "--since", "7d") == found(mirrored, "keys", "--limit", "1")
    assert "--tag" in mirrored.error("search", "keys", "--transcripts", "--tag", "x")["message"]


def test_before_any_sync_it_says_what_to_run(project):
    Transcript(project.root).ask("Rotate the keys")
    reply = project.json("search", "keys", "--transcripts")
    assert reply["results"] == [] and "sync" in reply["warnings"][0]
