import pytest

from project_brain.base import clock

FILLER = "Nothing in this sentence bears on anything. " * 12


def test_a_title_counts_for_more_than_a_mention(wiki):
    wiki.write("mention", "Rotation came up.", "title: Weekly notes")
    wiki.write("titled", "It happens monthly.", "title: Rotation")
    assert wiki.names("how does rotation work") == ["titled", "mention"]


def test_words_in_one_passage_beat_the_same_words_scattered(wiki):
    wiki.write("a", f"queue {FILLER} worker {FILLER} crash")
    wiki.write("b", f"{FILLER} crash of one of our many queue and also worker {FILLER}")
    wiki.write("c", f"queue {FILLER} worker {FILLER} crash")
    assert wiki.names("queue worker crash")[0] == "b"


def test_a_word_in_most_notes_still_counts(wiki):
    wiki.write("once", "token and other things here")
    wiki.write("thrice", "token token token things here")
    assert wiki.names("token") == ["thrice", "once"]


def test_a_pasted_error_line_finds_the_note_that_quotes_it(wiki):
    line = 'TypeError: Cannot read properties of undefined (reading "map") at src/ui/List.tsx:42'
    wiki.write("quoted", f"{FILLER}\n\n```\n{line}\n```\n\n{FILLER}")
    wiki.write("alike", "Read the map of properties. A type error in the UI list is undefined.")
    assert wiki.names(line.replace("42", "57")) == ["quoted", "alike"]


def test_quotes_demand_the_phrase(wiki):
    wiki.write("wrapped", f"{FILLER} It is the state of\nthe art.")
    wiki.write("apart", "The art of the state.")
    assert wiki.names('"state of the art"') == wiki.names("“state of the art”") == ["wrapped"]
    nothing = wiki.find('"art state"')
    assert not nothing.hits and "without the quotes" in nothing.notices[0]
    loose = wiki.find('sentence "art state"')
    assert len(loose.hits) == 2 and "apart" in loose.notices[0]


@pytest.mark.parametrize(
    "when",
    ["on 2024-03-05", "on 5 March 2024", "on March 5th", "in Mar 2024", "in March", "in 2024"],
)
def test_a_date_in_the_query_favours_notes_of_that_date(wiki, when):
    wiki.write("then", "We spoke about the deploy.", "created: 2024-03-05")
    wiki.write("before", "Deploy, deploy.", "created: 2023-09-05")
    wiki.write("after", "Deploy, deploy.", "created: 2025-09-05")
    assert wiki.names("deploy")[-1] == wiki.names(f"deploy {when}")[0] == "then"


def test_a_day_alone_finds_its_notes_and_an_impossible_one_is_text(wiki):
    wiki.write("new", "Lunch.", f"created: {clock.now()}")
    wiki.write("old", "Build 2024.13.45 is out.", "created: 2020-01-01")
    assert wiki.names("what happened this week") == ["new"]
    assert wiki.names("2020-01-01") == wiki.names("2024.13.45") == ["old"]


@pytest.mark.parametrize("typed", ["configuraton", "ocnfiguration", "cnofiguratoin", "configu"])
def test_a_misspelt_word_falls_back_and_says_so(wiki, typed):
    wiki.write("page", "The configuration is read once.")
    found = wiki.find(typed)
    assert len(found.hits) == 1
    assert found.notices == [f'No note has "{typed}"; searched for "configuration" instead.']


def test_a_word_that_has_left_the_notes_is_not_suggested(wiki):
    wiki.write("page", "configuration")
    assert wiki.names("configuration")
    wiki.write("page", "settings")
    found = wiki.find("configuraton")
    assert (found.hits, found.notices) == ([], [])


def test_a_result_has_the_heading_and_passage_that_matched(wiki):
    fence = "```sh\n# not a heading\n```"
    long_line = f"{FILLER}Clock skew breaks tokens. {FILLER}"
    wiki.write(
        "page", f"# Auth\n\n{FILLER}\n\n## Pitfalls\n\n{fence}\n\n{long_line}\n\nEnd\n---\nfin"
    )
    (hit,) = wiki.find("clock skew").hits
    assert hit.heading == "Pitfalls" and len(hit.snippet) <= 280
    assert hit.snippet.startswith("Clock skew breaks tokens.")
    assert [(hit.heading, hit.snippet) for hit in wiki.find("fin").hits] == [("End", "fin")]


def test_a_snippet_is_not_the_title_again_and_starts_with_its_sentence(wiki):
    wiki.write("page", "# Otters\n\nDate: today\n\nFirst. We decided to\nkeep otters.")
    assert wiki.find("otters").hits[0].snippet == "We decided to keep otters."


def test_the_snippet_of_an_unspaced_text_holds_the_word(wiki):
    wiki.write("page", "这句话没有意义" * 100 + "缓存失效" + "这句话没有意义" * 100)
    assert "缓存失效" in wiki.find("缓存").hits[0].snippet


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_note_saved_on_windows_reads_like_a_clean_one(wiki, codec):
    text = "---\r\ntitle: Menu\r\n---\r\nFirst.\r\n\r\n## Drinks\r\n\r\nThe café shuts.\r\n"
    wiki.project.write(".brain/wiki/page.md", text.encode(codec))
    (hit,) = wiki.find("cafe").hits
    assert (hit.heading, hit.snippet) == ("Drinks", "The café shuts.")


def test_headers_are_searched_but_not_their_bookkeeping(project):
    project.write("src/signer.py", "def verify():\n    pass\n")
    added = project.add("gotcha", "Skew", "--cite", "src/signer.py#verify", "--tag", "horology")
    project.add("config", "STRIPE_WEBHOOK_URL")
    project.add("page", "Ledger", "--set", "aliases=daybook")
    project.json("handoff", "Done", "--next", "prune", "--blocked", "vendor", "--purpose", "tidy")
    for query, title in [
        ("src/signer.py", "Skew"), ("horology", "Skew"), (added["id"], "Skew"), ("daybook", "Ledger"),
        ("stripe webhook", "STRIPE_WEBHOOK_URL"), ("vendor", "Done"), ("tidy", "Done"),
    ]:  # fmt: skip
        assert project.titles("search", query)[0] == title
    (result,) = project.json("search", "prune")["results"]
    assert (result["heading"], result["snippet"]) == ("next", "prune")
    stamp = project.read(added["path"]).partition("text=")[2][:16]
    assert len(stamp) == 16 and project.titles("search", stamp) == []


def test_a_note_whose_header_cannot_be_parsed_is_searched_whole(wiki):
    wiki.write("page", "The body has walruses.", "title: Seals: a guide\ntags: [open")
    assert wiki.names("walrus") == wiki.names("seals") == ["page"]


def test_generated_views_are_not_results(project):
    added = project.add("decision", "Use walruses")
    project.json("index")
    project.context()
    assert [r["path"] for r in project.json("search", "walruses")["results"]] == [added["path"]]


def test_a_superseded_note_follows_its_successor_and_points_at_it(wiki):
    project = wiki.project
    old = project.add("decision", "Redis cache", "--body", "The Redis cache is a Redis cache.")
    new = project.add("decision", "Memcached", "--body", "A cache.", "--supersedes", old["id"])
    first, second = project.json("search", "redis cache")["results"]
    assert (first["id"], second["id"]) == (new["id"], old["id"])
    assert (second["status"], second["successor"]) == ("superseded", new["path"])


def test_a_closed_note_leads_only_when_no_live_one_has_the_answer(wiki):
    for number in range(45):
        wiki.write(f"closed{number}", "Timeout, timeout.", "title: Timeout\nstatus: retired")
    wiki.write("answer", "ECONNRESET after a timeout in the pool.", "status: retired")
    wiki.write("live", f"{FILLER} A timeout.")
    assert wiki.names("timeout")[0] == "live"
    assert wiki.names("ECONNRESET timeout pool")[0] == "answer"


def test_a_resolution_finds_its_bug_and_a_bare_update_nothing(project):
    bug, task = project.add("bug", "Login hangs"), project.add("task", "Login audit")
    update = project.json("update", bug["id"], "--status", "resolved", "--body", "A stale mutex.")
    project.json("update", task["id"], "--status", "done")
    assert sorted(project.titles("search", "login")) == ["Login audit", "Login hangs"]
    (result,) = project.json("search", "mutex", "--type", "bug")["results"]
    assert (result["id"], result["status"]) == (bug["id"], "resolved")
    assert (result["heading"], result["snippet"]) == (f"update {update['id']}", "A stale mutex.")
    assert project.json("search", "mutex", "--type", "update")["results"][0]["id"] == update["id"]


def test_a_filter_reaches_past_better_matches_and_a_limit_past_the_usual_depth(wiki):
    for number in range(120):
        wiki.write(f"page{number}", "otter otter")
    wiki.write("tagged", f"{FILLER} otter", "title: Tagged\ntags: [rare]")
    assert wiki.project.titles("search", "otter", "--tag", "rare") == ["Tagged"]
    assert len(wiki.names("otter", 1000)) == 121
