import re

import pytest

from support.team import clone

SOURCE = """\
class Signer:
    def sign(self):
        return 1

    def verify(self):
        return 2
"""


@pytest.fixture
def repo(project):
    project.write("signer.py", SOURCE)
    project.commit()
    return project


def decide_apart(repo, left, right):
    """One decision on each of two branches, and then both merged."""
    ids = []
    for name, words in (("left", left), ("right", right)):
        repo.git("switch", "-qc", name, "main")
        ids.append(repo.add("decision", f"Go {name}", "--body", "## Why\n\nBecause.", *words)["id"])
        repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "left", "right")
    return ids


def fast_update(repo, note, status):
    """By a clock that is a thousand years ahead."""
    path = repo.json("update", note, "--status", status)["path"]
    repo.write(path, re.sub(r'(created: "?)2', r"\g<1>3", repo.read(path)))


def rivals(repo):
    return [{note["id"] for note in rival["notes"]} for rival in repo.json("brief")["rivals"]]


@pytest.mark.parametrize(
    ("left", "right", "are_rivals"),
    [
        ("signer.py#Signer.sign", "signer.py#Signer.sign", True),
        ("signer.py#Signer", "signer.py#Signer.sign", True),
        ("signer.py", "signer.py#Signer.sign", True),
        ("signer.py:2-3", "signer.py#Signer.sign", True),
        ("signer.py:1-3", "signer.py:3-6", True),
        ("signer.py#Signer.verify", "signer.py#Signer.sign", False),
        ("signer.py:5-6", "signer.py#Signer.sign", False),
        ("*.py", "*.py", False),
    ],
)
def test_rivals_cite_the_same_code(repo, left, right, are_rivals):
    ids = decide_apart(repo, ("--cite", left), ("--cite", right))
    assert rivals(repo) == ([set(ids)] if are_rivals else [])


def test_two_decisions_merge_intact_and_are_reported_until_both_stand(repo):
    cite = ("--cite", "signer.py")
    ids = decide_apart(repo, cite, cite)
    assert [repo.json("read", id_)["body"].strip() for id_ in ids] == ["## Why\n\nBecause."] * 2
    reports = (("lint",), ("check", "--base", "main"), ("brief",))
    for words in reports:
        text = repo.run(*words).stdout
        assert "Rival decisions" in text and all(id_ in text for id_ in ids)
    repo.add("decision", "A third, which saw both", *cite)
    repo.json("update", ids[0], "--status", "accepted")
    assert rivals(repo) == [set(ids)]
    repo.json("update", *ids, "--status", "accepted", "--body", "They cover different cases.")
    assert not any("Rival" in repo.run(*words).stdout for words in reports)


def test_superseding_the_same_decision_is_a_rivalry_until_one_gives_way(repo):
    old = ("--supersedes", repo.add("decision", "Old")["id"])
    repo.commit()
    ids = decide_apart(repo, old, old)
    assert rivals(repo) == [set(ids)]
    repo.add("decision", "Settled", "--supersedes", ids[0])
    assert rivals(repo) == []


def test_a_decision_that_saw_the_other_is_no_rival(repo):
    for name in ("one", "two", "three"):
        repo.git("switch", "-qc", name)
        repo.add("decision", f"Decision {name}", "--cite", "signer.py")
        repo.commit()
    repo.json("update", "Decision two", "--status", "rejected")
    assert rivals(repo) == []


def test_check_warns_before_the_merge(repo):
    repo.git("branch", "feature")
    theirs = repo.add("decision", "On main", "--cite", "signer.py")
    repo.commit()
    repo.git("switch", "-q", "feature")
    repo.add("decision", "On the branch", "--cite", "signer.py")
    repo.commit()
    assert len(repo.json("check", "--base", "main")["rivals"]) == 1
    assert "::warning" in repo.run("check", "--base", "main", "--format", "github").stdout
    repo.git("switch", "-q", "main")
    repo.json("update", theirs["id"], "--status", "rejected")
    repo.commit()
    repo.git("switch", "-q", "feature")
    assert repo.json("check", "--base", "main")["rivals"] == []


def test_two_people_on_main_can_be_rivals(repo):
    other = clone(repo, "other")
    other.git("config", "user.name", "Second Author")
    for checkout in (repo, other):
        checkout.add("decision", "Mine", "--cite", "signer.py")
        checkout.commit()
    other.git("pull", "-q", "--rebase")
    assert len(rivals(other)) == 1


def test_opposite_updates_resolve_alike_and_a_fast_clock_loses_to_what_follows(repo):
    bug = repo.add("bug", "Flaky")["id"]
    repo.commit()
    other = clone(repo, "other")
    fast_update(repo, bug, "dropped")
    other.json("update", bug, "--status", "resolved")
    for checkout in (repo, other):
        checkout.commit()
    other.git("pull", "-q", "--no-rebase", "--no-edit")
    repo.git("pull", "-q", other.root, "main")
    assert [checkout.json("read", bug)["status"] for checkout in (repo, other)] == ["dropped"] * 2
    other.json("update", bug, "--status", "open")
    assert other.json("read", bug)["status"] == "open"


def test_a_fast_clock_loses_although_a_cherry_pick_skips_the_record_between(repo):
    bug = repo.add("bug", "Flaky")["id"]
    fast_update(repo, bug, "dropped")
    repo.commit()
    repo.git("switch", "-qc", "feature")
    for status in ("open", "resolved"):
        repo.json("update", bug, "--status", status)
        repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("cherry-pick", "feature")
    assert repo.json("read", bug)["status"] == "resolved"


def test_one_persons_agents_on_detached_heads_can_be_rivals(repo):
    ids, tips = set(), []
    for title in ("Sign early", "Sign late"):
        repo.git("switch", "-q", "--detach", "main")
        ids.add(repo.add("decision", title, "--cite", "signer.py#Signer.sign")["id"])
        repo.commit()
        tips.append(repo.git("rev-parse", "HEAD"))
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", *tips)
    assert rivals(repo) == [ids]


def test_a_cherry_pick_that_skips_a_decision_makes_no_rivals_of_the_others(repo):
    for branch in ("main", "feature", "feature"):
        repo.git("switch", "-qC", branch)
        repo.add("decision", f"On {branch}", "--cite", "signer.py#Signer.sign")
        repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("cherry-pick", "feature")
    assert len(repo.titles("list", "--type", "decision")) == 2 and rivals(repo) == []


def test_a_citation_added_by_an_edit_is_made_in_sight_of_the_decisions_there(project):
    project.write("keys.py", "KEYS = 1\n")
    project.add("decision", "One key", "--cite", "keys.py")
    project.commit()
    project.git("switch", "-qc", "later")
    project.edit(project.add("decision", "Rotate monthly")["id"], "--cite", "keys.py")
    assert project.json("brief")["rivals"] == []


def decide_on(repo, branch, title, start="main"):
    repo.git("switch", "-qc", branch, start)
    added = repo.add("decision", title)
    repo.commit()
    return added


def test_opposite_decisions_that_cite_nothing_are_possible_rivals_until_settled(repo):
    titles = ("Store sessions in Redis", "Keep sessions in Postgres", "Use Redis for rate limiting")
    ids = [decide_on(repo, f"b{at}", title)["id"] for at, title in enumerate(titles)]
    repo.git("switch", "-q", "b1")
    assert [r["basis"] for r in repo.json("check", "--base", "b0")["rivals"]] == ["subject"]
    repo.git("merge", "-q", "--no-edit", "b0", "b2")
    assert rivals(repo) == [set(ids[:2])]
    assert "are both about sessions" in repo.run("lint").stdout
    repo.json("update", *ids[:2], "--status", "accepted")
    assert rivals(repo) == []


@pytest.mark.parametrize("evidence", ["after", "commit"])
def test_a_decision_made_in_sight_of_another_on_its_subject_is_no_rival(repo, evidence):
    decide_on(repo, "first", "Store sessions in Redis")
    path = decide_on(repo, "second", "Store sessions in Postgres", "first")["path"]
    # A squash loses the commit, and an earlier release wrote no `after` for a subject.
    lost = r"(?m)^commit: .*\n" if evidence == "after" else r"(?m)^after:.*\n(?: +- .*\n)*"
    text, removed = re.subn(lost, "", repo.read(path))
    repo.write(path, text)
    assert removed == 1 and rivals(repo) == []


def test_add_names_the_closest_live_decisions_and_no_others(repo):
    cite = ("--cite", "signer.py#Signer.sign")
    redis = repo.add("decision", "Store sessions in Redis", "--body", "It expires keys.")["id"]
    signing = repo.add("decision", "Sign with the newest key", *cite)
    assert signing["closest"] == []
    reply = repo.run("add", "decision", "Sessions live in signed cookies", *cite).stdout
    assert f"[{redis}]: It expires keys." in reply and signing["id"] in reply
    assert "--status superseded" in reply and "--status rejected" in reply
    later = repo.add("decision", "Store sessions in Valkey", "--supersedes", redis)
    assert redis not in [each["id"] for each in later["closest"]]


def test_a_new_rivalry_leads_however_many_older_ones_there_are(repo):
    seed = repo.add(
        "decision", "Seed", "--cite", "signer.py#Signer.verify", "--set=created=2020-01-01"
    )
    old = [f"old{number}" for number in range(30)]
    for key in old:
        text = repo.read(seed["path"]).replace(seed["id"], key)
        repo.write(
            f".brain/records/decision/{key}.md", re.sub(r"(?m)^branch: .*", f"branch: {key}", text)
        )
    repo.commit()
    cite = ("--cite", "signer.py#Signer.sign")
    ids = decide_apart(repo, cite, cite)
    assert rivals(repo)[0] == set(ids)
    repo.json("update", seed["id"], *old, "--status", "accepted")
    assert rivals(repo) == [set(ids)]


def test_a_hook_adds_to_the_possible_rivals_that_it_knew_and_drops_the_closed(repo):
    stores = ("Redis", "Postgres", "cookies")
    ids = [decide_on(repo, store, f"Store sessions in {store}")["id"] for store in stores]
    repo.git("switch", "-q", "main")
    for store, count in zip(stores, (0, 1, 3)):
        repo.git("merge", "-q", "--no-edit", store)
        assert repo.context().count("Possible rival") == count
    repo.json("update", ids[0], "--status", "superseded")
    assert repo.context().count("Possible rival") == 1


def test_an_amended_decision_keeps_its_possible_rival_and_its_settlement(repo):
    ids = [decide_on(repo, name, f"Store sessions in {name}")["id"] for name in ("Redis", "files")]
    repo.git("merge", "-q", "--no-edit", "Redis")
    amended = repo.json("edit", ids[0], "--amend", "--tag", "auth")["id"]
    assert rivals(repo) == [{amended, ids[1]}]
    repo.json("update", amended, ids[1], "--status", "accepted")
    repo.commit()
    repo.json("edit", ids[1], "--amend", "--tag", "auth")
    assert rivals(repo) == []


def test_enforced_rules_are_close_only_on_one_subject(project):
    def closest(title, words):
        found = project.add("rule", title, "--forbid-command", words)["closest"]
        return [each["title"] for each in found]

    closest("Run the tests and linters before a pull request", "gh pr create")
    assert closest("Tests are written in Minitest", "rspec") == []
    assert closest("Tests are written in RSpec", "rake test") == ["Tests are written in Minitest"]


def test_the_closest_are_the_same_once_the_titles_of_a_large_brain_are_cached(repo):
    for number in range(120):
        header = f"---\ntype: decision\ntitle: Keep queue{'x' * number} short\n---\n"
        repo.write(f".brain/records/decision/{number}.md", header)
    redis = repo.add("decision", "Store sessions in Redis")["id"]
    assert (repo.root / ".brain/cache/memo/terms of titles").exists()
    cookies = repo.add("decision", "Sessions live in signed cookies")
    assert [each["id"] for each in cookies["closest"]] == [redis]


def test_the_printed_remedy_records_which_rival_replaced_the_other(repo):
    loser, winner = decide_apart(repo, ("--cite", "signer.py"), ("--cite", "signer.py"))
    remedy = re.search("`(update LOSER .*?)`", repo.json("brief")["text"])[1]
    assert repo.run(*remedy.split()).returncode != 0
    repo.json(*remedy.replace("LOSER", loser).replace("WINNER", winner).split())
    assert rivals(repo) == []
    assert repo.json("read", loser)["successor"] == repo.json("read", winner)["path"]

    for words in ((winner, "superseded", winner), (winner, "superseded", loser),
                  (loser, "rejected", winner)):  # fmt: skip
        refusal = repo.error("update", words[0], "--status", words[1], "--by", words[2])
        assert "another, live note" in refusal["message"]
    repo.json("update", loser, "--status", "accepted")
    assert repo.json("read", loser)["successor"] is None
