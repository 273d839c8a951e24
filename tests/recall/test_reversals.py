"""An edit to what governs a quote, or to what it governs, is a high concern in every language."""

import json
import re
from itertools import product

import pytest

from recall.test_concern import weighed
from support.first_release import SECOND, OnFirstRelease, unpack
from support.project import Project

NOTE = "Xyzzy\nPlugh."  # It shares no word with the code.
# In each, `refuse` is in the guard, `archive` in the other branch, and `tally` bears on nothing.
_C_BODY = """
  tally(1);
  if (banned) { return refuse(); }
  tally(2);
  while (more) {
    if (urgent) { tally(3); send(item); } else if (late) { archive(item); }
  }
  tally(4);
"""
_BARE_BODY = _C_BODY.replace("(banned)", "banned").replace("(more)", "more")
_BARE_BODY = _BARE_BODY.replace("(urgent)", "urgent").replace("(late)", "late")
_END_BODY = """
  tally(1)
  if banned then
    return refuse()
  end
  tally(2)
  while more do
    if urgent then
      tally(3)
      send(item)
    elsif late then
      archive(item)
    end
  end
  tally(4)
"""
_PYTHON = """\
def f():
    tally(1)
    if banned: return refuse()
    tally(2)
    while more:
        if urgent:
            tally(3)
            send(item)
        elif late:
            archive(item)
    tally(4)
"""
_SHELL = """\
f() {
  tally 1
  banned && return refuse
  tally 2
  while more; do
  if urgent; then
  tally 3
  send item
  elif late; then archive item; fi
  done
  tally 4
}
"""
_BY_LINE = re.sub(r"([{;]) ", "\\1\n      ", _C_BODY).replace("      }", "    }")
_BY_LINE = _BY_LINE.replace("    }\n  tally(2)", "  }\n  tally(2)")
CODE = {
    "a.py#f": _PYTHON,
    "a.py:2-11": _PYTHON,
    "a.py": _PYTHON,
    "a.js#f": "function f() {" + _C_BODY.replace(";\n", "\n") + "}",
    "a.ts#f": "export const f = (a: A): B => {" + _C_BODY + "}",
    "a.vue#f": "<script>\nfunction f() {" + _BY_LINE + "}\n</script>",
    "a.ipynb#f": json.dumps(
        {"cells": [{"cell_type": "code", "source": _PYTHON.splitlines(True)}]}, indent=1
    ),
    "A.java#A.f": "class A { int f() {" + _C_BODY + "} }",
    "A.java#A": "class A { int g() { return tally(5); } int f() {" + _C_BODY + "} }",
    "A.cs#A.f": "class A { int f() {" + _C_BODY + "} }",
    "a.c#f": "int f() {" + _C_BODY + "}",
    "a.cpp#A.f": "int A::f() {" + _C_BODY + "}",
    "a.php#f": "<?php\nfunction f() {" + _C_BODY + "}",
    "a.kt#f": "fun f() {" + _C_BODY.replace(";\n", "\n") + "}",
    "a.swift#f": "func f() {" + _BARE_BODY.replace(";\n", "\n") + "}",
    "a.go#f": "package a\nfunc f() {"
    + _BARE_BODY.replace("while", "for").replace(";\n", "\n")
    + "}",
    "a.rs#f": "fn f() {" + _BARE_BODY + "}",
    "a.rb#f": "def f" + _END_BODY + "end\n",
    "a.lua#f": "function f()" + _END_BODY.replace("elsif", "elseif") + "end\n",
    "a.dart#f": "int f() {" + _BY_LINE + "}\n",
    "a.sh#f": _SHELL,
}


def level(cite, code, quote, old, new):
    assert old in code
    return weighed(code, code.replace(old, new), NOTE, [quote], cite)[0]


@pytest.mark.parametrize(("cite", "code"), CODE.items(), ids=CODE)
def test_in_every_language(cite, code):
    def raised_by(quote):
        names = ("banned", "refuse", "more", "urgent", "late", "send", "archive")
        edits = {name: "other" for name in names if name != quote}
        edits.update({number: "9" for number in "12345" if number in code})
        return {old for old, new in edits.items() if level(cite, code, quote, old, new) == "high"}

    governing = {"banned", "refuse", "more", "urgent", "late", "archive"}
    assert raised_by("send") == governing
    assert raised_by("urgent") == governing - {"urgent"} | {"send", "3"}
    assert raised_by("banned") == {"refuse"}


@pytest.mark.parametrize(
    ("cite", "code", "old", "new"),
    [
        ("a.py#f", "def f():\n  with lock:\n    for a in b:\n      act()\n", "lock", "timer"),
        ("a.py#f", "@admin_only\ndef f():\n  a()\n  act()\n", "@admin_only\n", ""),
        ("a.py#f", "def f():\n  assert admin\n  a()\n  act()\n", "admin", "user"),
        ("a.py#f", "def f():\n  try:\n    act()\n  except E:\n    ok = False\n", "False", "True"),
        ("a.py#f", "def f():\n  ok = act()\n  if not ok:\n    return\n", "not ok", "ok"),
        ("a.py#f", "def f():\n  while 1:\n    act()\n    if done:\n      break\n", "done", "x"),
        ("a.py#f", "def f():\n  if a:\n    if b:\n      raise E\n  c()\n  act()\n", "if b", "if d"),
        ("a.py#f", "def f():\n  if a in [1, 2]:\n    return\n  b()\n  act()\n", "2", "3"),
        ("a.js#f", "function f() { if (a) { return { ok: 0 } } b(); act() }", "0", "1"),
        ("a.js#f", "function f() { if (a.some(x => { return x })) return; act() }", "n x", "n !x"),
        ("a.js#f", "function f() { if (a) x(); else if (b) y(); else act(); }", "(a)", "(!a)"),
        ("a.js#f", "function f() { a.filter(ok).map(x => { y(); act() }) }", "ok", "bad"),
        ("a.c#f", "int f() { switch (a) { case 1: y(); break; case 2: z(); act(); } }", "2", "3"),
        ("a.c#f", "int f() { do { y(); act(); } while (a); }", "(a)", "(!a)"),
        ("a.c#f", "int f() {\n#ifdef A\ny();\nact();\n#endif\n}", "ifdef", "ifndef"),
        ("a.go#f", "package a\nfunc f() {\n if e := g(); e {\n  y()\n  act()\n }\n}", "g()", "h()"),
        ("a.rs#f", "fn f() { check(user)?; y(); act(); }", "check(user)?; ", ""),
        ("a.rs#f", "fn f() { match a { A if b => y(), _ => { z(); act() } } }", "if b", "if !b"),
        ("a.kt#f", "fun f() = lock.hold {\n y()\n act()\n}", "lock", "timer"),
        ("a.kt#f", "fun f() {\n val a = b ?: return\n y()\n act()\n}", "return", "c"),
        ("a.swift#f", "func f() {\n guard a else { return }\n y()\n act()\n}", "d a", "d !a"),
        ("a.rb#f", "def f\n  return unless a\n  y\n  act()\nend\n", "unless", "if"),
        ("a.rb#f", "def f\n  y\nrescue A\n  z\n  act()\nend\n", "rescue A", "rescue B"),
        ("a.rb#f", "def f\n  case a\n  when 1 then y\n  else act()\n  end\nend\n", "1", "2"),
        ("a.php#f", "<?php function f() { if ($a): y(); act(); endif; }", "($a)", "(!$a)"),
        ("a.sh#f", "f() {\n case $a in\n x) y ;;\n z) w\n act ;;\n esac\n}\n", "z)", "v)"),
        ("a.sh#f", "f() {\n if a\n b; then\n y\n act\n fi\n}\n", "b;", "! b;"),
        ("A.java#A.f", "class A { void f() { checkState(a); y(); act(); } }", "(a)", "(!a)"),
        ("A.cs#A.f", "class A { void f() { using var t = B(); y(); act(); } }", "B()", "C()"),
        ("A.java#A.f", "class A { @Secured(X) void f() { y(); act(); } }", "(X)", "(Y)"),
        ("A.java#A.f", "class A { synchronized void f() { y(); act(); } }", "synchronized ", ""),
        ("a.py#f", "def f():\n  if a:\n    os._exit(1)\n  y()\n  act()\n", "if a", "if not a"),
        ("a.ts#f", "function f() { if (a) redirect('/'); y(); act() }", "(a)", "(!a)"),
        ("a.js#f", "function f() { requireAdmin(a); y(); act() }", "(a)", "(b)"),
        ("a.py#f", "def f():\n  if a:\n    parser.error(b)\n  y()\n  act()\n", "if a", "if not a"),
        ("a.cc#f", "int f() { RETURN_IF_ERROR(g(a > 1)); y(); act(); }", ">", "<"),
        ("a.c#f", "int f() { if (a) die(); y(); act(); }", "(a)", "(!a)"),
        ("a.cpp#f", "task f() { if (a) co_return; y(); act(); }", "(a)", "(!a)"),
        ("a.ps1", "if ($a) {\n  Return\n}\ny\nact\n", "($a)", "(!$a)"),
        ("a.sql", "IF a THEN\n  RETURN;\nEND IF;\nPERFORM act();\n", "IF a", "IF NOT a"),
        ("a.yml#job", "job:\n  if: a == 1\n  steps:\n    - run: y\n    - run: act\n", "==", "!="),
        ("a.yml", "- name: y\n  shell: act\n  when: a == 1\n", "==", "!="),
    ],
)
def test_other_ways_to_govern_a_line(cite, code, old, new):
    assert level(cite, code, "act", old, new) == "high"


@pytest.mark.parametrize(
    ("cite", "code"),
    [
        ("a.py#f", "def f():\n  if admin:\n    return 1\n  log(2)\n  return 0\n"),
        ("a.py#f", "def f():\n  if admin:\n    return 1\n  log(2)\n  raise E(0)\n"),
        (
            "a.go#f",
            "package a\nfunc f() {\n if admin {\n  return 1\n }\n log(2)\n return 0, nil\n}",
        ),
        ("a.rs#f", "fn f() { if admin { return 1; } log(2); 0 }"),
        ("a.rb#f", "def f\n  return 1 if admin\n  log(2)\n  0\nend\n"),
    ],
)
def test_the_result_after_a_quoted_guard_is_its_other_branch(cite, code):
    assert level(cite, code, "admin", "0", "1") == "high"
    assert level(cite, code, "admin", "2", "3") == "low"


@pytest.mark.parametrize(
    ("cite", "code"),
    [
        ("a.py#f", "def f(a=1):\n  b()\n  act()\n"),
        ("a.py#f", "def f():\n  def g():\n    return 1\n  act()\n"),
        ("a.py#f", "def f():\n  for a in b:\n    if a > 1:\n      break\n  act()\n"),
        ("a.py#f", "def f():\n  try:\n    act()\n  finally:\n    close(1)\n"),
        ("a.py#f", "def f():\n  act()\n  b()\n  if a > 1:\n    return\n"),
        ("a.js#f", "function f() { a.map(x => { return 1 }); act() }"),
        ("a.js#f", "const f = { a: 1, b: act }"),
        ("a.yml#db", "db:\n  port: 1\n  mode: act\n"),
    ],
)
def test_what_does_not_govern_a_line(cite, code):
    assert level(cite, code, "act", "1", "2") == "low"


@pytest.mark.parametrize(
    ("cite", "code"),
    [
        ("a.py#f", 'def f():\n  if a == "is on":\n    raise E("no way", "C1")\n  act()\n'),
        ("a.py#f", 'def f():\n  if a == "is on": raise E("no way", "C1")\n  act()\n'),
        ("a.js#f", 'function f() { if (a == "is on") throw new E("no way", "C1"); act() }'),
        ("a.rb#f", 'def f\n  raise E.new("no way", "C1") if a == "is on"\n  act()\nend\n'),
        (
            "a.go#f",
            'package a\nfunc f() {\n if a == "is on" {\n'
            '  return fmt.Errorf("no way", "C1")\n }\n act()\n}',
        ),
    ],
)
def test_an_earlier_guard_may_reword_its_error(cite, code):
    assert level(cite, code, "act()", "no way", "not allowed") == "low"
    assert level(cite, code, "act()", "is on", "is off") == "high"
    assert level(cite, code, "act()", "C1", "C2") == "high"
    assert level(cite, code, "a ==", "no way", "not allowed") == "high"


def test_a_new_statement_under_a_quoted_condition():
    code = "def f():\n" + "  a()\n" * 8 + "  if dry_run:\n    log()\n  b()\n"
    assert level("a.py#f", code, "dry_run", "log()\n", "log()\n    purge()\n") == "high"
    assert level("a.py#f", code, "dry_run", "b()\n", "b()\n  purge()\n") == "low"


def test_a_sentence_that_a_guard_returns_is_no_error():
    code = 'def f():\n  if a:\n    return "access denied"\n  act()\n'
    assert level("a.py#f", code, "act()", "denied", "granted") == "high"


def test_a_quoted_annotation_does_not_make_the_others_count():
    code = "def f(timeout: int, name: str):\n  return g(timeout)\n"
    assert level("a.py#f", code, "timeout: int", "str):", "bytes) -> None:") == "low"


@pytest.mark.parametrize("guards", [1, 300])
def test_a_function_of_any_length(guards):
    lines = (f"  if a{n}:\n    return\n  log({n})\n" for n in range(guards))
    code = "def f():\n" + "".join(lines) + "  act()\n  done()\n"
    assert level("a.py#f", code, "act()", "if a0:", "if not a0:") == "high"
    assert level("a.py#f", code, "act()", "def f():\n", "def f():\n  if b:\n    return\n") == "high"
    assert level("a.py#f", code, "act()", "log(0)", "log(9)") == "low"


@pytest.mark.parametrize(
    ("quote", "old", "new"),
    [
        ("timeout: int", ": int", ": float"),
        ("timeout: int", ": int", ": int | None"),
        ("-> Reply", " -> Reply", ""),
        ("size = 3", "size", "count"),
    ],
)
def test_a_quote_in_what_is_otherwise_decoration(quote, old, new):
    code = "def f(timeout: int) -> Reply:\n  size = 3\n  return g(size)\n"
    assert level("a.py#f", code, quote, old, new) == "high"


@pytest.mark.parametrize(("cite", "code"), CODE.items(), ids=CODE)
def test_a_range_that_starts_or_ends_anywhere(cite, code):
    path, lines = re.split("[#:]", cite)[0], code.split("\n")
    (at,) = (number for number, line in enumerate(lines, 1) if "send" in line)
    for first, last in product(range(1, at + 1), range(at, len(lines))):
        assert level(f"{path}:{first}-{last}", code, "send", "item", "other") == "high"


GUARDED = "def f(user):\n    if not user.is_admin:\n        raise E\n    log(1)\n    remove()\n"


def concern_of(project):
    (report,) = project.json("check", "--fail-on", "never")["citations"]
    return report["concern"], report["reason"]


def test_the_reason_names_the_edit_with_history_or_without():
    edited = GUARDED.replace("not ", "")
    reasons = [weighed(GUARDED, edited, NOTE, ["remove()"], "a.py#f", past)[1] for past in (1, 0)]
    assert reasons == [
        "`if not user.is_admin:` became `if user.is_admin:`, and that bears on the quoted code",
        "`if user.is_admin:` is new, edited or moved, and that bears on the quoted code",
    ]


def test_a_quoted_modifier_that_is_gone_is_not_pinned_again_unread(project):
    project.write("A.java", "class A { private int f() { return g(1) + h(2); } }")
    project.add("gotcha", "Xyzzy", "--cite", "A.java#A.f", "--quote", "private int f(")
    project.write("A.java", project.read("A.java").replace("private", "public"))
    project.run("check", "--fix")
    assert concern_of(project)[0] == "high"


@pytest.mark.parametrize("has_history", [True, False])
def test_a_quote_pinned_by_the_last_release(project, tmp_path, has_history):
    project.write("a.py", GUARDED)
    earlier = OnFirstRelease(project.root, unpack(tmp_path / "plugin", SECOND))
    earlier.add("gotcha", "Xyzzy", "--cite", "a.py#f", "--quote", "remove()")
    if has_history:
        project.commit()
    project.write("a.py", GUARDED.replace("log(1)", "log(2)"))
    assert concern_of(project)[0] == ("low" if has_history else "high")
    project.write("a.py", GUARDED.replace("not ", ""))
    assert concern_of(project)[0] == "high"


@pytest.mark.parametrize("has_history", [True, False])
def test_a_column_pinned_by_the_last_release_gains_its_indexes(project, tmp_path, has_history):
    table, index = "CREATE TABLE t (a int, b int);\n", "CREATE UNIQUE INDEX i ON t (a);\n"
    project.write("s.sql", table + index)
    earlier = OnFirstRelease(project.root, unpack(tmp_path / "plugin", SECOND))
    earlier.add("gotcha", "Xyzzy", "--cite", "s.sql#t.a")
    if has_history:
        project.commit()
    project.write("s.sql", table.replace("b int", "b text") + index)
    (found,) = project.json("check", "--fail-on", "never")["citations"]
    assert found["state"] == ("fresh" if has_history else "changed")
    project.write("s.sql", table)
    project.commit()
    (found,) = project.json("check", "--fix", exit_code=1)["citations"]
    assert found["concern"] == "high" and "indexes" in found["reason"]


OUTSIDE = [
    ("a.py:5-5", GUARDED, "not user", "user"),
    ("a.py:3-4", "def f(a):\n    if a:\n        log(1)\n        remove()\n", "if a", "if not a"),
    ("a.py#f", "if DEBUG:\n    def f():\n        remove()\nlog(1)\n", "if ", "if not "),
    (
        "a.c#f",
        "#ifdef DEBUG\nint f() {\n  remove();\n}\n#endif\nint g = log(1);\n",
        "ifdef",
        "ifndef",
    ),
]


@pytest.mark.parametrize("release", ["now", "0.2.0"])
@pytest.mark.parametrize(("cite", "code", "old", "new"), OUTSIDE, ids=[row[0] for row in OUTSIDE])
def test_a_condition_outside_the_cited_code(project, tmp_path, cite, code, old, new, release):
    path, writer = re.split("[#:]", cite)[0], project
    project.write(path, code)
    if release == "0.2.0":
        writer = OnFirstRelease(project.root, unpack(tmp_path / "plugin", SECOND))
    note = writer.add("gotcha", "Xyzzy", "--cite", cite, "--quote", "remove()")
    project.commit()
    project.write(path, code + "\nlog(2);\n")
    assert concern_of(project)[0] is None
    project.write(path, code.replace(old, new))
    project.run("check", "--fix")
    level, reason = concern_of(project)
    assert level == "high" and "from outside the cited code changed: see line " in reason
    project.json("confirm", note["id"])
    project.write(path, code.replace(old, new) + "\nlog(2);\n")
    assert concern_of(project)[0] is None


def test_an_old_pin_is_judged_by_the_very_file_that_it_saw_or_else_is_high(project, tmp_path):
    project.write("a.py", "def f(user):\n    log(1)\n    remove()\n")
    project.commit()
    project.write("a.py", GUARDED)
    earlier = OnFirstRelease(project.root, unpack(tmp_path / "plugin", SECOND))
    earlier.add("gotcha", "Xyzzy", "--cite", "a.py:4-5", "--quote", "remove()")
    project.commit()
    project.write("a.py", GUARDED + "x = 1\n")
    assert concern_of(project)[0] is None
    project.write("a.py", GUARDED.replace("not ", ""))
    project.commit()
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), tmp_path / "shallow")
    assert concern_of(Project(tmp_path / "shallow"))[0] == "high"


@pytest.mark.parametrize(
    ("cite", "code", "old", "new"),
    [
        (
            "a.h#f",
            "#ifndef A_H\n#define A_H\nint f() {\n  remove();\n}\n#endif\n",
            "A_H",
            "LIB_A_H",
        ),
        (
            "a.py:5-5",
            "def f():\n  rows = g()\n  if rows:\n    log()\n    remove()\n",
            "rows",
            "found",
        ),
    ],
)
def test_a_headers_guard_and_a_local_name_govern_nothing(project, cite, code, old, new):
    path = re.split("[#:]", cite)[0]
    project.write(path, code)
    project.add("gotcha", "Xyzzy", "--cite", cite, "--quote", "remove()")
    project.write(path, code.replace(old, new))
    assert concern_of(project)[0] is None
