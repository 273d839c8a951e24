"""What becomes of a citation as its code is edited, moved and deleted. There is no git here."""

import os

import pytest

from project_brain.base.errors import Refused
from project_brain.citations import moves
from project_brain.citations.checker import Checker
from project_brain.citations.citation import Citation
from project_brain.citations.excerpt import twin_mark

SIGN = "def sign(value):\n    return digest(value, secret_key)\n"
VERIFY = (
    "def verify(token):\n    for key in all_keys:\n        check(token, key)\n    return token\n"
)
MODULE = f"import hashing\nimport secrets\n\n{SIGN}\n\n{VERIFY}"


@pytest.fixture
def cite(folder):
    """Pins a citation, and gives a function that checks its stored form afresh."""

    def pin(written):
        stored = Checker(str(folder.root), None).pin(written).stored
        return lambda edit=str: Checker(str(folder.root), None).check(Citation.read(edit(stored)))

    folder.write("src/a.py", MODULE)
    return pin


def outcome(verdict):
    return verdict.state, verdict.now


def test_the_stamp_follows_the_cited_code_alone(folder, cite):
    check = cite("src/a.py#sign")
    first = check()
    folder.write("src/a.py", "# New.\n" + MODULE.replace("all_keys", "keys"))
    assert (check().state, check().stamp) == ("fresh", first.stamp)
    folder.write("src/a.py", MODULE.replace("secret_key", "key"))
    assert check().state == "changed"
    assert check().stamp not in (first.stamp, None)


@pytest.mark.parametrize("written", ["src/a.py#verify", "src/a.py:8-11", "src/a.py"])
@pytest.mark.parametrize(
    "saved",
    [
        MODULE.replace("\n", "\r\n").encode(),
        MODULE.encode("utf-8-sig"),
        MODULE.encode("utf-16"),
        MODULE.replace("    ", "\t").replace("key)", "key)  # caf\xe9").encode("cp1252"),
    ],
    ids=["crlf", "bom", "utf-16", "tabs and a legacy comment"],
)
def test_how_a_file_is_saved_does_not_count(folder, cite, written, saved):
    check = cite(written)
    folder.write("src/a.py", saved)
    assert check().state == "fresh"


@pytest.mark.parametrize("suffix", ["#verify", ":8-11", ""])
def test_a_renamed_file_is_followed(folder, cite, suffix):
    check = cite("src/a.py" + suffix)
    os.renames(folder.root / "src/a.py", folder.root / "lib/b.py")
    assert outcome(check()) == ("moved", "lib/b.py" + suffix)
    assert check().current.written == "lib/b.py" + suffix
    folder.write("lib/b.py", MODULE.replace("all_keys", "keys"))
    assert outcome(check()) == ("changed", "lib/b.py" + suffix)


def test_a_function_is_followed_into_another_modules_class(folder, cite):
    by_name, by_lines = cite("src/a.py#sign"), cite("src/a.py:4-5")
    folder.write("src/a.py", MODULE.replace(SIGN, ""))
    folder.write("src/b.py", SIGN)
    assert outcome(by_lines()) == ("moved", "src/b.py:1-2")
    folder.write("src/b.py", "class Signer:\n  " + SIGN)
    assert outcome(by_name()) == ("moved", "src/b.py#Signer.sign")


def test_a_twin_does_not_pass_for_a_move(folder, cite):
    twin = folder.write("src/twin.py", MODULE)
    checks = [cite("src/a.py" + suffix) for suffix in ("#sign", ":4-5", "")]
    (folder.root / "src/a.py").unlink()
    assert [outcome(check()) for check in checks] == [("gone", None)] * 3
    folder.write("src/new.py", MODULE)
    assert [check().now for check in checks] == ["src/new.py#sign", "src/new.py:4-5", "src/new.py"]
    assert twin.exists()


def test_nor_does_a_twin_that_moved_itself(folder, cite):
    twin = folder.write("src/twin.py", SIGN)
    check = cite("src/a.py#sign")
    folder.write("src/a.py", VERIFY)
    twin.rename(folder.root / "src/other.py")
    assert check().state == "gone"


def test_twins_that_became_one_copy_are_pointed_to_it(folder, cite):
    folder.write("src/twin.py", SIGN + "A = 1\n")
    check = cite("src/a.py#sign")
    folder.write("src/a.py", VERIFY)
    folder.write("src/twin.py", "A = 1\n")
    folder.write("src/shared.py", SIGN)
    assert outcome(check()) == ("gone", "src/shared.py#sign")


def test_nor_one_of_more_twins_than_are_listed(folder, cite):
    for number in range(20):
        folder.write(f"copies/{number}/a.py", MODULE)
    check = cite("src/a.py#sign")
    (folder.root / "src/a.py").unlink()
    assert outcome(check()) == ("gone", None)


def test_code_is_followed_though_other_names_have_its_body(folder, cite):
    methods = [f"    def {name}(self):\n        return None\n" for name in "abcdefghijkl"]
    folder.write("src/a.py", "class A:\n" + "".join(methods))
    check = cite("src/a.py#A.a")
    folder.write("src/a.py", "class A:\n" + "".join(methods[2:]))
    assert outcome(check()) == ("gone", None)
    folder.write("src/b.py", "class B:\n" + "".join(methods[:2]))
    assert outcome(check()) == ("moved", "src/b.py#B.a")


def test_a_rename_is_suggested_but_a_lookalike_is_not(folder, cite):
    check = cite("src/a.py#sign")
    folder.write("src/a.py", MODULE.replace("def sign", "def seal"))
    assert (*outcome(check()), check().current) == ("gone", "src/a.py#seal", None)
    folder.write("src/a.py", SIGN + SIGN.replace("sign", "seal"))
    check = cite("src/a.py#sign")
    folder.write("src/a.py", SIGN.replace("sign", "seal"))
    assert outcome(check()) == ("gone", None)


def test_code_that_is_commented_out_is_not_fresh(folder, cite):
    folder.write("a.js", "start()\nfunction f() {\n  go()\n}\nstop()\n")
    by_name, by_lines = cite("a.js#f"), cite("a.js:2-4")
    folder.write("a.js", "start()\n/*\nfunction f() {\n  go()\n}\n*/\nstop()\n")
    assert (by_name().state, by_lines().state) == ("gone", "changed")


def test_a_range_is_found_again_by_its_content(folder, cite):
    check = cite("src/a.py:9-10")
    stamp = check().stamp
    folder.write("src/a.py", "import os\n" + MODULE)
    assert (*outcome(check()), check().stamp) == ("fresh", "src/a.py:10-11", stamp)
    folder.write("src/a.py", MODULE.replace("(token, key)", "(\n token,\n key,\n )  # Each."))
    assert outcome(check()) == ("fresh", "src/a.py:9-13")
    folder.write(
        "src/a.py", "import os\n" + MODULE.replace("check(token, key)", "a()\n        b()")
    )
    assert outcome(check()) == ("changed", "src/a.py:10-12")
    folder.write("src/a.py", MODULE.replace("check(token, key)", "check(token, key) or fail()"))
    assert check().state == "changed"
    folder.write("src/a.py", MODULE.replace(VERIFY, "def verify(token):\n    return token\n"))
    assert check().state == "gone"


def test_a_copy_does_not_stand_in_for_a_range(folder, cite):
    text = "[a]\nretries = 3\n[b]\nretries = 3\n"
    folder.write("app.ini", text)
    first, second = cite("app.ini:2"), cite("app.ini:4")
    folder.write("app.ini", text.replace("3", "5", 1))
    assert (first().state, second().state) == ("changed", "fresh")


def test_nor_does_a_copy_made_when_the_range_was_edited(folder, cite):
    text = "[a]\nretries = 3\nwait = 1\n"
    folder.write("app.ini", text)
    check = cite("app.ini:2")
    folder.write("app.ini", text.replace("3", "5") + "[b]\nretries = 3\n")
    assert check().state == "changed"
    folder.write("app.ini", text.replace("3", "5"))
    folder.write("other.ini", "[b]\nretries = 3\n")
    assert check().state == "changed"


def test_a_range_with_common_neighbours_may_gain_a_new_one(folder, cite):
    text = "-\nport: 1\nend\n-\nport: 2\nend\n"
    folder.write("app.yml", text)
    check = cite("app.yml:2")
    folder.write("app.yml", text.replace("1\n", "1\nhost: a\n"))
    assert check().state == "fresh"


def test_a_function_inserted_after_a_range_does_not_overwrite_it(folder, cite):
    a, b, c, d = (f"function {name}() {{\n  use({name})\n}}\n" for name in "abcd")
    folder.write("a.js", a + b + c)
    check = cite("a.js:4-6")
    for inserted in ("// On c.\n", d + "// On c.\n"):
        folder.write("a.js", a + b + inserted + c)
        assert check().state == "fresh"


@pytest.mark.parametrize("place", ["# Charge.\n", "charge()\n"])
def test_code_put_inside_the_comments_that_end_a_range_counts(folder, cite, place):
    text = "start()\n# Charge.\ncharge()\n# Done.\nstop()\n"
    folder.write("a.py", text)
    check = cite("a.py:2-4")
    folder.write("a.py", text.replace(place, place + "# More.\n"))
    assert check().state == "fresh"
    folder.write("a.py", text.replace(place, place + "refund()\n"))
    assert check().state == "changed"


def test_so_does_uncommenting_the_first_line_of_a_range(folder, cite):
    folder.write("a.py", "start()\n# refund()\ncharge()\nstop()\n")
    check = cite("a.py:2-3")
    folder.write("a.py", "start()\nrefund()\ncharge()\nstop()\n")
    assert check().state == "changed"
    folder.write("a.py", "start()\nrefund()\ncharge()\nstop()\n# refund()\ncharge()\n")
    assert check().state == "changed"


def test_a_twin_in_a_renamed_file_is_not_the_deleted_code(folder, cite):
    twin = folder.write("src/twin.py", MODULE)
    check = cite("src/a.py#sign")
    (folder.root / "src/a.py").unlink()
    twin.rename(folder.root / "src/other.py")
    assert check().state == "gone"


def test_citing_does_not_index_files_that_cannot_hold_a_twin(folder):
    folder.write("src/a.py", MODULE)
    folder.write("src/b.py", "def sign(value):\n    return value\n")
    checker = Checker(str(folder.root), None)
    checker.pin("src/a.py#sign")
    assert "word_marks" not in vars(checker.tree.read("src/b.py"))


def test_the_last_of_many_pins_lists_the_same_twins_as_a_pin_made_alone(folder):
    folder.write("src/a.py", MODULE)
    folder.write("src/twin.py", SIGN)
    (folder.root / "src/wide.py").write_text(SIGN, encoding="utf-16")
    folder.write("src/namesake.py", "def sign(value):\n    return value\n")
    checker = Checker(str(folder.root), None)
    alone, *_, last = [checker.pin("src/a.py#sign") for _ in range(10)]
    assert checker.searcher._word_indexes
    assert len(alone.stamps["twins"].split(".")) == 2
    assert last.stored == alone.stored


def test_announced_pins_list_the_same_twins_however_far_a_scan_would_get(folder, monkeypatch):
    folder.write("src/a.py", MODULE)
    folder.write("src/namesake.py", "def sign(other):\n    return other\n")
    folder.write("far/twin.py", SIGN)
    monkeypatch.setattr(moves, "_MOST_SCANNED", 1)
    assert Checker(str(folder.root), None).pin("src/a.py#sign").stamps["twins"].endswith("more")
    checker = Checker(str(folder.root), None)
    checker.searcher.expect_pins(10)
    twins = {checker.pin("src/a.py#sign").stamps["twins"] for _ in range(10)}
    assert len(twins) == 1 and twin_mark("far/twin.py", "sign") in twins.pop()


def test_a_reformatted_twin_is_listed_and_code_with_another_name_in_it_is_not_lexed(folder):
    folder.write("src/a.py", SIGN.replace("value", "v, z, longest_word"))
    folder.write("src/other.py", SIGN.replace("value", "v, q, longest_word"))
    folder.write("src/twin.py", SIGN.replace("value", "\n  v,z, # why\n  longest_word"))
    checker = Checker(str(folder.root), None)
    assert checker.pin("src/a.py#sign").stamps["twins"] == twin_mark("src/twin.py", "sign")
    assert "outline" not in vars(checker.tree.read("src/other.py"))


def test_nor_is_a_twin_in_a_namespace(folder, cite):
    inner = "namespace N {\n  function f() { go() }\n}\n"
    folder.write("a.ts", "function f() { go() }\n" + inner)
    check = cite("a.ts#f")
    folder.write("a.ts", inner)
    assert check().state == "gone"


def test_a_file_of_only_comments_is_compared_as_text(folder, cite):
    cited = folder.write("src/rules.py", "# Never retry.\n")
    check = cite("src/rules.py")
    folder.write("src/rules.py", "# Always retry.\n")
    assert check().state == "changed"
    cited.unlink()
    folder.write("src/__init__.py", "")
    assert check().state == "gone"


def test_indentation_counts_in_other_text(folder, cite):
    folder.write("app.yml", "a:\n  b: 1\n  c: 2\n")
    checks = [cite("app.yml"), cite("app.yml:2-3")]
    folder.write("app.yml", "a:  \n  b: 1 \n  c: 2")
    assert [check().state for check in checks] == ["fresh", "fresh"]
    folder.write("app.yml", "a:\n  b: 1\nc: 2\n")
    assert [check().state for check in checks] == ["changed", "changed"]


def test_every_byte_of_a_binary_file_counts(folder, cite):
    logo = folder.write("logo.png", b"\x89PNG\0\0\0\r\n")
    check = cite("logo.png")
    logo.write_bytes(b"\x89PNG\0\0\0\n")
    assert check().state == "changed"
    logo.unlink()
    folder.write("art/mark.png", b"\x89PNG\0\0\0\r\n")
    assert outcome(check()) == ("moved", "art/mark.png")


def test_a_huge_file_is_hashed_whole(folder, cite):
    text = SIGN + "x = 1\n" * 400_000
    folder.write("big.py", text)
    checks = [cite("big.py#sign"), cite("big.py:1-2")]
    assert [check().state for check in checks] == ["fresh", "fresh"]
    folder.write("big.py", text + "# More.\n")
    assert [check().state for check in checks] == ["changed", "changed"]


def test_a_scope_is_gone_when_it_matches_nothing(folder, cite):
    checks = [cite("src/"), cite("src/**/*.py")]
    assert [check().state for check in checks] == [None, None]
    (folder.root / "src/a.py").unlink()
    assert [check().state for check in checks] == ["gone", "gone"]


def test_an_unknown_scheme_falls_back_on_the_text(folder, cite):
    check = cite("src/a.py#sign")

    def newer(stored):
        return stored.replace("py1=", "later=x py9=")

    folder.write("src/a.py", "import os\n" + MODULE)
    assert check(newer).state == "fresh"
    assert check(lambda stored: newer(stored).replace("text=", "words9=")).state == "unchecked"
    folder.write("src/a.py", MODULE.replace("(value, ", "(value,  "))
    assert (check().state, check(newer).state) == ("fresh", "changed")


def test_stamps_do_not_vouch_for_a_name_that_was_edited_by_hand(cite):
    check = cite("src/a.py#sign")
    assert check(lambda stored: stored.replace("#sign", "#verify")).state == "changed"


@pytest.mark.parametrize(
    "stamp", "path span ends copies frames words like twins body size file".split()
)
@pytest.mark.parametrize("value", ["", "9" * 5000, "0.0.0", "1.1.99999", "\u0663.-"])
def test_a_damaged_stamp_never_makes_changed_code_fresh(folder, cite, stamp, value):
    checks = [cite("src/a.py#sign"), cite("src/a.py:4-5")]
    folder.write("src/a.py", VERIFY)
    for check in checks:
        assert check(lambda stored: f"{stored} {stamp}={value}").state in ("changed", "gone")


@pytest.mark.parametrize(
    ("written", "says"),
    [
        ("src/a.py#verfy", "Did you mean: verify?"),
        ("src/a.py#zzz", "It declares: sign, verify."),
        ("a.py#sign", "Did you mean: src/a.py?"),
        ("src/a.py:5-99", "the file has 11 lines"),
        ("src/a.py:5-4", "low to high"),
        ("src/a.py:6-7", "blank"),
        ("srd/", "Did you mean: src/?"),
        ("b.rb#run", "Use one of: A.run, B.run."),
        ("schema.sql#user", "Did you mean: users?"),
        ("schema.sql#Tables", "as schema.sql:FIRST-LAST, or the whole file"),
    ],
)
def test_a_refusal_says_what_is_there(folder, cite, written, says):
    folder.write("b.rb", "class A\n def run; end\nend\nclass B\n def run; end\nend\n")
    folder.write("schema.sql", "-- Tables\ncreate table users ();\n")
    with pytest.raises(Refused) as refusal:
        cite(written)
    assert says in refusal.value.message


@pytest.mark.parametrize(
    ("text", "written", "stored"),
    [
        ("class A:\n def run(self): pass\n", "b.py#run", "b.py#A.run"),
        ("impl A { fn run() {} }", "b.rs#A::run()", "b.rs#A.run"),
        ("namespace N.M { class A { void Run() {} } }", "b.cs#N.M.A.Run", "b.cs#A.Run"),
        ("# Getting started\nText.\n", "b.md#getting-started", "b.md#Getting started"),
        ("#!/bin/sh\nrun() { :; }\n", "tool#run", "tool#run"),
    ],
)
def test_an_unambiguous_name_is_completed(folder, text, written, stored):
    folder.write(written.partition("#")[0], text)
    assert Checker(str(folder.root), None).pin(written).written == stored


def test_nothing_outside_the_project_is_read(folder, cite, tmp_path):
    check = cite("src/a.py#sign")
    outside = tmp_path / "outside.py"
    (folder.root / "src/a.py").rename(outside)
    (folder.root / "src/link.py").symlink_to(outside)
    assert outcome(check()) == ("gone", None)
    for written in ("../outside.py#sign", f"{outside}#sign", "src/link.py#sign"):
        with pytest.raises(Refused, match="leads outside"):
            cite(written)
        assert (
            check(lambda stored, w=written: stored.replace("src/a.py#sign", w)).state == "unchecked"
        )


def test_a_pipe_is_not_opened(folder, cite):
    check = cite("src/a.py")
    (folder.root / "src/a.py").unlink()
    os.mkfifo(folder.root / "src/a.py")
    assert check().state == "gone"


def test_statements_that_left_their_place_are_not_fresh_in_another_function(folder, cite):
    guard = "    if not r.user:\n        raise Denied()\n"
    code = "def delete(r):\n{}    return purge(r)\n\n\ndef posts(r):\n{}    return listed(r)\n"
    folder.write("a.py", code.format(guard, ""))
    check = cite("a.py:2-3")
    folder.write("a.py", code.format("", guard))
    assert check().state in ("changed", "gone")


def test_a_range_of_whole_declarations_may_move_within_its_file(folder, cite):
    one, two, three = (f"def {name}():\n    return {name!r}\n" for name in ("one", "two", "three"))
    folder.write("a.py", one + two + three)
    check = cite("a.py:3-4")
    folder.write("a.py", one + three + two)
    assert (check().state, check().now) == ("fresh", "a.py:5-6")


USERS = "CREATE TABLE users (id int PRIMARY KEY, email text CONSTRAINT mail UNIQUE, org int);\n"


@pytest.mark.parametrize(
    ("name", "added", "state"),
    [
        ("users.org", "DO $$ BEGIN ALTER TABLE users ADD UNIQUE (org); END $$;", "changed"),
        ("users.id", "DO $$ BEGIN ALTER TABLE users ADD UNIQUE (org); END $$;", "fresh"),
        ("users.org", "DO $$ BEGIN UPDATE users SET org = 1; END $$;", "fresh"),
        ("users.org", "ALTER TABLE users WITH CHECK ADD CONSTRAINT c CHECK (org > 0);", "changed"),
        ("users.org", "IF NOT EXISTS (SELECT 1) CREATE INDEX i ON users (org);", "changed"),
        ("users.email", "ALTER TABLE users DROP CONSTRAINT mail;", "changed"),
        ("users.id", "ALTER TABLE users DROP CONSTRAINT users_pkey;", "changed"),
        ("users.id", "ALTER TABLE users DROP PRIMARY KEY;", "changed"),
        ("users.id", "ALTER TABLE users DROP CONSTRAINT users_org_key;", "fresh"),
        ("users.email", "ALTER TABLE users DROP CONSTRAINT users_pkey;", "fresh"),
        ("users.email", "DO $$ BEGIN ALTER TABLE users ADD nick text; END $$;", "fresh"),
        ("users.id", "DO $$ BEGIN CREATE TABLE a (u int REFERENCES users (id)); END $$;", "fresh"),
        ("users.org", "DROP TABLE users;", "changed"),
        ("users", "RENAME TABLE users TO people;", "changed"),
    ],
)
def test_a_later_statement_that_may_bind_a_column(folder, cite, name, added, state):
    folder.write("s.sql", USERS)
    check = cite(f"s.sql#{name}")
    folder.write("s.sql", USERS + added)
    assert check().state == state
