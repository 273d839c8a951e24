import random

import pytest

from project_brain.index.catalog import Catalog
from project_brain.notes.brain import Brain
from project_brain.upkeep import outdated
from support import team
from support.upkeep import confirm_edit, statuses

NOW = ("tidy", "--older-than", "0d")


def answers(project):
    return statuses(project), project.json("brief")["text"], project.run("--json", "check").stdout


@pytest.fixture
def aged(signed):
    """A note confirmed three times, a task updated three times, and three handoffs."""
    signed.note = signed.add("decision", "Sign", "--cite", "signer.py#sign")["id"]
    signed.task = signed.add("task", "Ship")["id"]
    for turn, status in enumerate(("in-progress", "blocked", "in-progress")):
        confirm_edit(signed, signed.note, turn + 10)
        signed.json("update", signed.task, "--status", status)
        signed.json("handoff", f"Turn {turn}", "--next", "Go on")
        signed.commit()
    return signed


def test_it_previews_then_removes_only_what_is_old_and_changes_no_answer(aged):
    before = answers(aged)
    assert aged.json("tidy", "--confirm")["removed"] == []
    preview = aged.run(*NOW).stdout
    assert "2 outdated confirms, 2 overridden status updates, 2 replaced handoffs" in preview
    assert aged.git("status", "--porcelain") == ""
    assert len(aged.json(*NOW, "--confirm")["removed"]) == 6
    assert answers(aged) == before
    assert (
        aged.json("lint")["issues"]
        == aged.json("restore")["lost"]
        == aged.json(*NOW)["files"]
        == []
    )
    assert aged.error("tidy", "--older-than", "soon")["code"] == "bad-date"


def test_a_branch_that_forked_before_merges_to_the_same_answers(aged):
    aged.git("switch", "-qc", "early", "HEAD~1")
    aged.json("confirm", aged.note)
    aged.json("update", aged.task, "--status", "done")
    aged.json("handoff", "Early", "--next", "Review")
    aged.commit()
    aged.git("switch", "-q", "main")
    merged = []
    for tidies in (False, True):
        if tidies:
            aged.git("reset", "-q", "--hard", "HEAD~1")
            assert len(aged.json(*NOW, "--confirm")["removed"]) == 6
            aged.commit()
        aged.git("merge", "-q", "--no-ff", "early", "-m", "Merge")
        merged.append(answers(aged))
    assert merged[0] == merged[1]


def test_files_that_another_branch_removes_are_left_to_it(aged):
    """Git would pair the new confirm with a deleted one, and report a rename against a deletion."""
    aged.git("switch", "-qc", "other")
    aged.json(*NOW, "--confirm")
    aged.json("confirm", aged.note)
    aged.commit()
    aged.git("switch", "-q", "main")
    assert "Left 6 records to other" in aged.run(*NOW, "--confirm").stdout
    aged.commit()
    aged.git("merge", "-q", "other", "-m", "Merge")


def test_what_is_still_read_stays(project):
    one, other = (project.add("decision", title)["id"] for title in ("Use red", "Choose blue"))
    task = project.add("task", "Ship")["id"]
    project.json("update", one, other, "--status", "accepted")
    project.json("update", one, "--status", "proposed", "--body", "A reason.")
    for note in (one, other):
        project.json("update", note, "--status", "accepted")
    project.json("handoff", "States the purpose", "--purpose", "Ship it")
    project.json("handoff", "Closes", "--closes", task)
    project.json("handoff", "Linked")
    project.add("gotcha", "Mind", "--body", "See [[Linked]].")
    project.json("handoff", "The last to be committed")
    project.commit()
    project.json("handoff", "Not committed")
    assert project.json(*NOW)["files"] == []


def test_the_rest_is_only_suggested(signed):
    signed.add("gotcha", "Tokens expire after rotation", "--cite", "signer.py")
    signed.add("gotcha", "Tokens expire after a rotation")
    signed.add("task", "Write the guide")
    signed.commit()
    signed.json("recall", "signer.py")
    for turn in range(4):
        signed.json("handoff", f"Turn {turn}", "--next", f"Step {turn}", "--next", "Never done")
    today = [(s["reason"], s["message"]) for s in signed.json("tidy")["suggestions"]]
    assert [reason for reason, _ in today] == ["near-duplicate", "not-taken"]
    assert "Never done" in today[1][1]
    before = statuses(signed)
    later = signed.json(*NOW, "--confirm")["suggestions"]
    unserved = " ".join(s["message"] for s in later if s["reason"] == "never-served")
    assert "after a rotation" in unserved and "after rotation" not in unserved
    assert statuses(signed) == before


def test_a_squashed_branch_stays_merged_once_its_handoffs_are_tidied(project):
    team.work_on(team.with_code(project), "feature")
    project.git("switch", "-q", "feature")
    project.json("handoff", "Last", "--purpose", "Do it")
    project.commit()
    project.git("switch", "-q", "main")
    team.squash(project, "feature")
    assert len(project.json(*NOW, "--confirm")["removed"]) == 1
    project.commit()
    assert team.states(project)["feature"] == "merged"


def random_history(chance):
    """Records on lines that fork and merge, each naming the latest that its line has and a few more."""
    lines, files = [set(), set(), set()], {}
    for number in range(40):
        line = chance.choice(lines)
        if chance.random() < 0.3:
            line |= chance.choice(lines)
        role, note = chance.choice(("status", "status", "pin")), chance.choice("ab")
        related = [key for key in sorted(line) if files[key][:2] == (role, note)]
        named = {before for key in related for before in files[key][2]}
        after = [key for key in related if key not in named or chance.random() < 0.2]
        said = {
            "status": f"updates: [{note}]\nto: {chance.choice(('accepted', 'rejected', 'proposed'))}",
            "pin": f'pins: ["{note} | x.py @ text=0 | x.py @ text={number}"]',
        }[role]
        if role == "status" and chance.random() < 0.1:
            said = f"supersedes: [{note}]\nstatus: {chance.choice(('active', 'draft'))}"
        files[f"r{number:02}"] = (
            role,
            note,
            after,
            f"{said}\ncreated: 2020-01-{chance.randint(10, 28)}",
        )
        line.add(f"r{number:02}")
    return lines, files


def test_in_random_histories_no_status_or_pin_differs_after_merging_the_other_lines(folder):
    folder.json("init")
    for note in "ab":
        folder.write(
            f".brain/records/decision/{note}.md",
            f'---\nid: {note}\ncites: ["x.py @ text=0"]\n---\n',
        )

    def opened(files, keys):
        for file in (folder.root / ".brain/records").glob("update/*"):
            file.unlink()
        for key in keys:
            _, _, after, said = files[key]
            header = f"id: {key}\nagent: cli\n{said}\nafter: [{', '.join(after)}]"
            folder.write(f".brain/records/update/{key}.md", f"---\n{header}\n---\n")
        catalog = Catalog(Brain(str(folder.root)))
        catalog.in_memory = True
        return catalog

    def state(files, keys):
        catalog = opened(files, keys)
        notes = [(e.status, e.successor, e.contested) for e in map(catalog.by_key, "ab")]
        return notes, sorted(catalog.rows("SELECT stored, pin FROM cites WHERE NOT replaced"))

    removed = 0
    for seed in range(25):
        chance = random.Random(seed)
        (here, *others), files = random_history(chance)
        catalog = opened(files, here)
        paths = set(catalog.paths())
        old = {path for path in sorted(paths) if chance.random() < 0.8}
        gone = {record.key for record in outdated.among(catalog, old, paths, lambda _: False)}
        removed += len(gone)
        for merged in (here, here | others[0], here.union(*others)):
            assert state(files, merged - gone) == state(files, merged), seed
    assert removed > 150


def test_two_clones_that_tidy_unawares_merge_whole_without_rename_detection(aged):
    other = team.clone(aged, "other")
    written = {}
    for each in (aged, other):
        each.json(*NOW, "--confirm")
        path = each.json("confirm", aged.note)["path"]
        written[path] = each.read(path)
        each.commit()
    aged.git("pull", "-q", "--no-rebase", "--no-edit", "-s", "resolve", other.root, "main")
    assert {path: aged.read(path) for path in written} == written
    assert aged.json("lint")["issues"] == []


def test_an_update_after_a_tidy_still_wins_when_picked_onto_an_older_branch(aged):
    aged.json(*NOW, "--confirm")
    aged.commit()
    aged.json("update", aged.task, "--status", "done")
    aged.commit()
    aged.git("switch", "-qc", "early", "HEAD~3")
    aged.git("cherry-pick", "main")
    task = aged.json("read", aged.task)
    assert (task["status"], task["contested"]) == ("done", False)


def test_the_update_that_reopened_an_amendment_of_a_forgotten_note_stays(project):
    first = project.add("task", "Ship it")["id"]
    project.commit()
    project.git("switch", "-qc", "amend")
    amended = project.json("edit", first, "--amend", "--title", "Ship it today")["id"]
    project.commit()
    project.git("switch", "-q", "main")
    project.json("forget", first, "--confirm")
    project.commit()
    project.git("merge", "-q", "--no-edit", "amend")
    project.json("update", amended, "--status", "blocked")
    project.json("handoff", "Shipped", "--closes", amended)
    project.commit()
    assert project.json("read", amended)["status"] == "done"
    project.json("tidy", "--older-than", "0d", "--confirm")
    assert project.json("read", amended)["status"] == "done"
