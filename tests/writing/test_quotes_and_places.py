"""--quote and --about, as a writer meets them."""

import pytest

FILE, SEND = "src/client.py", "src/client.py#send"
CLIENT = '''\
def send(request, log):
    """Sends it, with patience."""
    retries = 3  # the gateway bans a fourth
    headers = {
        'accept': 'text/plain; q=100%',
    }
    log.debug(request.url)
    return post(request, headers, retries)
'''


@pytest.fixture
def client(project):
    project.write(FILE, CLIENT)
    project.commit("Send")
    return project


def entry(project, added):
    return project.json("read", added["id"])["frontmatter"]["cites"][0]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("retries=3", "retries·=·3"),
        ("  retries = 3  # the gateway bans a fourth", "retries·=·3"),
        ("`retries = 3`", "retries·=·3"),
        ('{"accept": "text/plain; q=100%"}', "{·'accept':·'text/plain;·q=100%25',·}"),
    ],
)
def test_a_quote_is_matched_by_tokens_and_stored_as_the_code_has_it(client, typed, stored):
    added = client.add("gotcha", "Banned", "--cite", SEND, "--quote", typed)
    assert f"quote={stored}" in entry(client, added).split()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--cite", SEND, "--quote", "retries = 30"), f"Nearest:\n  {FILE}:3: retries = 3"),
        (("--cite", SEND, "--quote", "tries = 3"), f"it is not in {SEND}"),
        (("--cite", SEND, "--quote", "with patience"), "only in a comment or a docstring"),
        (("--cite", SEND, "--quote", " "), "A quote is 1 to"),
        (("--cite", "src/", "--quote", "retries = 3"), "Cite the declaration"),
        (("--about", f"{FILE}#sned"), "Did you mean: send?"),
    ],
)
def test_what_is_not_in_the_code_is_refused(client, words, said):
    done = client.run("add", "gotcha", "Banned", *words)
    assert done.returncode
    assert said in done.stderr
    assert not (client.root / ".brain/records/gotcha").exists()


def test_a_credential_is_never_quoted_into_a_note(client):
    line = 'TOKEN = "ghp_' + "a1B2c3D4e5F6" * 3 + '"'
    client.write("src/keys.py", line + "\n")
    done = client.run("add", "gotcha", "Shared", "--cite", "src/keys.py", "--quote", line)
    assert "holds a credential" in done.stderr


def test_long_code_with_no_quote_is_asked_for_one(client):
    client.write("src/long.py", "def run():\n" + "".join(f"    step({n})\n" for n in range(30)))
    added = client.add("gotcha", "Order matters", "--cite", "src/long.py#run")
    assert f"confirm {added['id']} --quote" in added["warnings"][0]
    assert client.json("confirm", added["id"], "--quote", "step(7)")["pinned"]
    assert not client.add("gotcha", "Banned", "--cite", SEND)["warnings"]
    quoted = client.add("bug", "Slow", "--cite", "src/long.py#run", "--quote", "step(7)")
    assert not quoted["warnings"]


def test_edit_adds_a_quote_but_never_confirms_changed_code(client):
    page = client.add("page", "Sending", "--cite", SEND, "--quote", "retries = 3")
    edit = ("edit", page["id"], "--quote", "log.debug", "--hash")
    edited = client.json(*edit, client.json("read", page["id"])["hash"])
    assert entry(client, page).endswith("quote=retries·=·3 quote2=log.debug")
    client.write(FILE, CLIENT.replace("= 3", "= 4"))
    assert "has changed since it was pinned" in client.run(*edit, edited["hash"]).stderr


def test_an_about_place_shows_the_note_and_is_never_stale(client):
    added = client.add("gotcha", "The gateway is slow", "--about", SEND)
    client.write(FILE, "def other():\n    pass\n")
    assert client.json("check")["citations"] == []
    (found,) = client.json("recall", FILE)["results"]
    assert (found["id"], found["freshness"], found["doubts"]) == (added["id"], None, [])
    note = client.json("read", added["id"])
    assert "cites" not in note["frontmatter"]
    client.json("edit", added["id"], "--hash", note["hash"], "--uncite", SEND)
    assert client.json("recall", FILE)["results"] == []
