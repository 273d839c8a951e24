"""Two levels of concern, renames and a paged `check`, through the real commands."""

import re

import pytest

from support.mcp_client import McpClient

FILE, SEND = "src/client.py", "src/client.py#send"
STEPS = "".join(f"    step_{name}(request)\n" for name in "abcdefghijklm")
CLIENT = f'def send(request):\n    """Send."""\n    retries = 3\n{STEPS}    return post(retries)\n'
HARMLESS, HARMFUL = CLIENT.replace("step_g", "other"), CLIENT.replace("= 3", "= 30")


@pytest.fixture
def note(project):
    project.write(FILE, CLIENT)
    project.commit("Send")
    added = project.add(
        "decision", "Retry three times", "--body", "More gets a ban.", "--cite", SEND
    )
    project.commit("Decide")
    return added


def report(project, *words):
    (found,) = project.json("check", "--fail-on", "never", *words)["citations"]
    return found


def test_a_low_concern_is_a_few_words_everywhere(project, note):
    project.write(FILE, HARMLESS)
    assert (report(project)["state"], report(project)["concern"]) == ("changed", "low")
    for words in (["search", "retry"], ["read", note["id"]], ["brief"], ["check"], ["lint"]):
        said = project.run(*words).stdout
        assert "cited code edited" in said.lower(), words
        assert not re.search(r"CHANGED|unchanged|confirm |step_g|^ *! ", said, re.MULTILINE), words
    assert "-    step_g(request)" in project.run("check", note["id"]).stdout
    assert project.run("lint", "--strict").returncode == 0
    parts = project.json("doctor")["parts"]
    assert (parts[0]["name"], parts[0]["points"]) == ("citations", 35)


@pytest.mark.parametrize(
    ("text", "exit_codes", "level"),
    [(HARMLESS, [1, 0, 0, 0], "notice"), (HARMFUL, [1, 1, 0, 0], "warning")],
)
def test_what_fails_is_chosen(project, note, text, exit_codes, level):
    project.write(FILE, text)
    choices = ([], *(["--fail-on", choice] for choice in ("high", "broken", "never")))
    assert [project.run("check", *choice).returncode for choice in choices] == exit_codes
    assert f"::{level} " in project.run("check", "--fail-on", "broken", "--format", "github").stdout


def test_a_broken_rule_fails_all_but_never(project, note):
    project.add("decision", "Store JSON", "--cite", "src/", "--forbid", "import pickle")
    project.write("src/store.py", "import pickle\n")
    choices = ("high", "broken", "never")
    assert [project.run("check", "--fail-on", each).returncode for each in choices] == [1, 1, 0]


def test_a_pin_of_the_first_release_is_weighed_from_history_or_else_high(project, note):
    project.write(note["path"], re.sub(r" (bare|rests)=[\w.]+", "", project.read(note["path"])))
    project.write(FILE, HARMLESS)
    assert report(project)["concern"] == "low"
    project.git("checkout", "-q", "--orphan", "fresh-start")
    project.write(note["path"], re.sub(r"commit: .*\n", "", project.read(note["path"])) + "Yes.\n")
    project.commit()
    project.git("branch", "-D", "main")
    project.git("reflog", "expire", "--expire=now", "--all")
    assert report(project)["concern"] == "high"


def test_commits_are_those_that_touched_the_code(project, note):
    def commit(subject, text):
        project.write(FILE, text)
        project.commit(subject)

    project.git("checkout", "-q", "-b", "side")
    commit("Retry more", HARMFUL)
    project.git("checkout", "-q", "main")
    commit("Another step", HARMLESS)
    project.git("merge", "-q", "--no-edit", "side")
    merged = project.read(FILE)
    commit("Add a neighbour", merged + "\n\ndef other():\n    pass\n")
    commit("Explain", project.read(FILE).replace('"""Send."""', '"""Send it.\n\n    Twice."""'))
    commit(
        "Reformat", project.read(FILE).replace("post(retries)", "post(\n        retries,\n    )")
    )
    found = report(project)
    assert {each["subject"] for each in found["commits"]} == {"Retry more", "Another step"}
    assert found["reason"] == "`retries = 3` became `retries = 30`"
    assert found["short_diff"][:2] == ["- retries = 3", "+ retries = 30"]
    assert "Twice" not in found["diff"]


BODY = "{\n    const sum = prices.reduce(addUp, 0)\n    return roundToPennies(sum * this.rate)\n  }"
BASKET = f"class Basket {{\n  private total(prices) {BODY}\n}}\n"


@pytest.mark.parametrize(
    ("files", "now"),
    [
        ({"a.ts": BASKET.replace("private total", "#total")}, "a.ts#Basket.#total"),
        ({"a.ts": BASKET.replace("private", "public")}, "a.ts#Basket.total"),
        ({"a.ts": BASKET.replace("total", "amount")}, "a.ts#Basket.amount"),
        ({"a.ts": BASKET.replace("Basket", "Cart")}, "a.ts#Cart.total"),
        ({"a.ts": "", "b.ts": BASKET.replace("private total", "_total")}, "b.ts#Basket._total"),
        ({"a.ts": "", "b.ts": BASKET.replace("total", "amount")}, "b.ts#Basket.amount"),
    ],
)
def test_fix_follows_a_body_that_is_the_same(project, files, now):
    project.write("a.ts", BASKET)
    project.add("gotcha", "Rounding comes last", "--cite", "a.ts#Basket.total")
    for path, text in files.items():
        project.write(path, text)
    assert report(project)["concern"] == "low"
    assert [(c["cite"], c["state"]) for c in project.json("check", "--fix")["citations"]] == [
        (now, "fresh")
    ]


@pytest.mark.parametrize(
    ("title", "before", "after"),
    [
        ("Call `total` last", BASKET, BASKET.replace("total", "amount")),
        ("It must stay private", BASKET, BASKET.replace("private", "public")),
        ("Rounding comes last", BASKET, BASKET.replace("total", "_total").replace("0)", "1)")),
        ("Rounding comes last", BASKET + f"class B {{\n  sum(prices) {BODY}\n}}\n", None),
    ],
)
def test_fix_leaves_an_old_name_in_use_an_edit_and_a_twin(project, title, before, after):
    project.write("a.ts", before)
    project.add("gotcha", title, "--cite", "a.ts#Basket.total")
    project.write("a.ts", after or before.removeprefix(BASKET))
    assert report(project, "--fix")["concern"] == "high"


def test_a_member_may_leave_a_class_that_the_note_names(project):
    project.write("a.ts", BASKET)
    project.add("gotcha", "A Basket rounds last", "--cite", "a.ts#Basket.total")
    project.write("a.ts", BASKET.replace("Basket", "Cart"))
    assert report(project)["concern"] == "high"
    project.write("a.ts", "class Basket {\n  clear() {}\n}\n" + BASKET.replace("Basket", "Cart"))
    assert report(project)["concern"] == "low"


def test_a_confirmed_quote_stays_in_its_place_rather_than_on_a_line_that_looks_alike(project):
    code = "def f(method):\n    if method == 'GET':\n        return a()\n    b()\n"
    project.write("a.py", code)
    note = project.add("gotcha", "Xyzzy", "--cite", "a.py#f", "--quote", "if method == 'GET':")
    project.commit()
    other = "    if method == 'PUT':\n        c()\n"
    project.write("a.py", code.replace("method == 'GET'", "is_bodyless(method)") + other)
    assert "is now `if is_bodyless(method):`" in project.json("confirm", note["id"])["warnings"][0]


def test_a_confirmed_quote_follows_its_line(project, note):
    project.json("confirm", note["id"], "--quote", "retries = 3")
    project.write(FILE, HARMFUL)
    assert "is now `retries = 30`" in project.json("confirm", note["id"])["warnings"][0]
    project.write(FILE, HARMFUL.replace("= 30", "= 31"))
    assert report(project)["reason"] == "`retries = 30` became `retries = 31`"


@pytest.mark.parametrize(
    ("was_there", "cited"), [(False, "a.py#_check"), (True, "a.py#remove")], ids=["moved", "twin"]
)
def test_a_confirmed_quote_follows_its_line_into_a_new_helper(project, was_there, cited):
    guard = "    if not user.is_admin:\n        raise Forbidden\n"
    helper = "def _check(user):\n" + guard
    project.write("a.py", "def remove(user):\n" + guard + "    drop()\n" + helper * was_there)
    quote = ("--quote", "if not user.is_admin")
    note = project.add("gotcha", "Only admins remove", "--cite", "a.py#remove", *quote)
    project.commit()
    project.write("a.py", "def remove(user):\n    _check(user)\n    drop()\n" + helper)
    assert report(project)["concern"] == "high"
    assert [pin["cite"] for pin in project.json("confirm", note["id"])["pinned"]] == [cited]
    project.write("a.py", project.read("a.py").replace("if not", "if"))
    assert report(project)["concern"] == (None if was_there else "high")


def test_several_lost_citations_take_their_new_places_in_order(project):
    project.write("a.py", "def a():\n    return 1\n\n\ndef b():\n    return 2\n")
    added = project.add("gotcha", "Both", "--cite", "a.py#a", "--cite", "a.py#b")
    project.write("a.py", "X = 3\nY = 4\n")
    project.json("confirm", added["id"], "--cite", "a.py#X", "--cite", "a.py#Y")
    assert [c["cite"] for c in project.json("check")["citations"]] == ["a.py#X", "a.py#Y"]


def test_check_is_paged_with_high_first_and_then_the_oldest_drift(project, monkeypatch):
    for name in "abc":
        project.write(f"{name}.py", CLIENT)
        project.add("gotcha", f"{name} retries", "--cite", f"{name}.py#send")
    project.commit()
    for year, (name, text) in enumerate([("b", HARMLESS), ("a", HARMLESS), ("c", HARMFUL)], 2031):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{year}-01-01T12:00:00Z")
        project.write(f"{name}.py", text)
        project.commit()
    first = project.json("check", "--limit", "2", exit_code=1)
    assert ([c["title"][0] for c in first["citations"]], first["next_offset"]) == (["c", "b"], 2)
    with McpClient(project.root) as client:
        page = client.call("check", limit=1)
        assert page.startswith("3 citations: 3 changed.\nHigh concern, 1 note")
        assert "2 more notes: check again with offset 1" in page
        assert "a retries" in client.call("check", offset=2)


def test_code_that_changes_often_can_be_left_unwatched_as_check_says(project):
    project.write("tools.txt", "black==1\n")
    project.add("decision", "Pin the tools", "--cite", "tools.txt")
    for version in range(2, 7):
        project.commit()
        assert ("changes often" in project.run("check").stdout) == (version == 6)
        project.write("tools.txt", f"black=={version}\n")
    remedy = re.search(r"false: (edit .*)", project.run("check").stdout)[1]
    project.json(*remedy.split())
    assert project.json("check")["citations"] == []
    assert project.titles("recall", "tools.txt") == ["Pin the tools"]


def test_confirming_a_quote_that_moved_does_not_take_a_rule_off_its_function(project):
    guard = "    if not user.is_admin:\n        raise Forbidden\n"
    project.write("a.py", "def remove(user):\n" + guard + "    drop()\n")
    options = ("--cite", "a.py#remove", "--quote", "if not user.is_admin", "--forbid", "purge(")
    note = project.add("decision", "Only admins remove", *options)
    project.commit()
    project.write(
        "a.py", "def remove(user):\n    _check(user)\n    drop()\ndef _check(user):\n" + guard
    )
    project.json("confirm", note["id"])
    project.write("a.py", project.read("a.py").replace("drop()", "purge()"))
    assert project.json("check", exit_code=1)["broken"]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_later_copy_does_not_hide_an_edit_under_a_new_name(project, note, is_committed):
    project.write("legacy/client.py", CLIENT)
    project.commit()
    project.git("mv", FILE, "src/sender.py")
    project.write("src/sender.py", HARMFUL)
    if is_committed:
        project.commit()
    assert (report(project)["now"], report(project)["concern"]) == ("src/sender.py#send", "high")


def test_code_that_was_copied_and_later_removed_has_moved(project, note):
    project.write("new/client.py", CLIENT)
    project.commit()
    project.git("rm", FILE)
    project.commit()
    assert (report(project)["now"], report(project)["state"]) == ("new/client.py#send", "moved")


@pytest.mark.parametrize("is_edited", [True, False])
def test_a_merge_is_named_for_what_it_changed_by_itself(project, note, is_edited):
    project.git("switch", "-qc", "other")
    project.write(FILE, HARMLESS)
    project.commit("Another step")
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-commit", "--no-ff", "other")
    project.write(FILE, HARMLESS.replace("= 3", "= 30") if is_edited else HARMLESS)
    project.commit("Merge")
    project.write(FILE, project.read(FILE).replace("post(", "put(").replace("= 3\n", "= 4\n"))
    named = {commit["subject"] for commit in report(project)["commits"]}
    assert named == {"Another step", *["Merge"] * is_edited}


def test_a_commit_between_two_renames_is_named(project, note):
    project.git("mv", FILE, "src/between.py")
    project.commit("Move")
    project.write("src/between.py", HARMFUL)
    project.commit("Retry more")
    project.git("mv", "src/between.py", "src/last.py")
    project.commit("Rename")
    assert [commit["subject"] for commit in report(project)["commits"]] == ["Retry more"]
