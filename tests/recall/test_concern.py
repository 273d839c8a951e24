"""Which changes to cited code touch what a note says. No history is at hand unless a test says so."""

import pytest

from project_brain.citations import typed_citation
from project_brain.citations.citation import typed
from project_brain.citations.source_file import SourceFile
from project_brain.recall.analysed_code import AnalysedCode, RestsStamp
from project_brain.recall.concern import assess
from project_brain.recall.note_words import NoteWords

NOTE = "A payment is retried three times\nThe gateway bans a card after that, so keep no cache."
CHARGE = '''\
def charge(payment, log, timeout: int = 5):
    """Charge it."""
    started = now()
    retries = 3
    headers = build_headers(payment)
    log.debug("starting", started)
    if payment.amount:
        audit(payment.amount)
        metrics.bump("amounts")
    lock.acquire()
    for attempt in range(retries):
        reply = gateway.send(payment.card, headers)
        if reply.ok:
            break
    lock.release()
    log.debug("done")
    return reply
'''


def weighed(old, new, note=NOTE, quotes=(), cite="a.py#charge", with_history=False):
    def read(text):
        citation = typed(cite)
        code = typed_citation.resolve(SourceFile(citation.path, text.encode()), citation)
        return AnalysedCode(code, NoteWords(note), quotes, bool(quotes))

    assert old != new
    assessment = assess(
        RestsStamp.read(read(old).stamp), read(new), read(old) if with_history else None
    )
    return assessment.level, assessment.reason


@pytest.mark.parametrize("quotes", [(), ("retries = 3",)])
@pytest.mark.parametrize(
    ("old", "new", "level"),
    [
        ("retries = 3", "retries = 30", "high"),
        ("retries = 3", "retries = 3 * 10", "high"),
        ("retries = 3", "# retries = 3", "high"),
        ("    retries = 3", "    if debug:\n        retries = 3", "high"),
        ("    lock.acquire()", "    cache.put(payment)\n    lock.acquire()", "high"),
        ("    lock.release()\n    log", "    log", "low"),
        ('log.debug("done")', 'log.info("finished")', "low"),
        ('        metrics.bump("amounts")\n', "", "low"),
        ("timeout: int = 5)", "timeout: float | None = 5) -> Reply", "low"),
        ("retries = 3", "retries: int = 3", "low"),
        ("reply", "answer", "low"),
    ],
)
def test_a_long_function(old, new, level, quotes):
    assert weighed(CHARGE, CHARGE.replace(old, new), quotes=quotes)[0] == level


def test_the_reason_says_what_became_of_the_line():
    more = CHARGE.replace("= 3", "= 30")
    exact = ("high", "`retries = 3` became `retries = 30`")
    assert weighed(CHARGE, more, with_history=True) == exact
    assert weighed(CHARGE, more, quotes=["retries = 3"]) == exact
    assert weighed(CHARGE, more)[1].endswith("closest now is `retries = 30`")


def test_a_quote_quietens_the_other_lines_that_share_the_notes_words():
    edited = CHARGE.replace("payment.card, headers", "payment.card")
    assert weighed(CHARGE, edited)[0] == "high"
    assert weighed(CHARGE, edited, quotes=["retries = 3"])[0] == "low"


def test_an_exit_beside_a_quote():
    edited = CHARGE.replace("    retries = 3", "    if dry_run:\n        return\n    retries = 3")
    assert weighed(CHARGE, edited, quotes=["retries = 3"]) == (
        "high", "`if dry_run:` is new beside the quoted code",
    )  # fmt: skip


@pytest.mark.parametrize(
    ("note", "old", "new"),
    [
        ("不要改这里\n会出事", '"done"', '"over"'),
        (
            NOTE,
            '    lock.release()\n    log.debug("done")',
            '    log.debug("done")\n    lock.release()',
        ),
        ("The gateway bans a card after a payment\nSee build_headers.", "build_headers(", "make("),
        ("The timeout is an int\nNo fractions.", "timeout: int", "timeout: float"),
    ],
)
def test_in_doubt_it_is_high(note, old, new):
    assert weighed(CHARGE, CHARGE.replace(old, new), note)[0] == "high"


@pytest.mark.parametrize(
    ("cite", "old", "new", "reason"),
    [
        (
            "a.py#f",
            "def f(a):\n  return a",
            "def f(a: dict[str, int]) -> X:\n  return a",
            "annotations",
        ),
        (
            "a.ts#f",
            "function f(a, b) { const c = a ? b : 1; return c }",
            "function f(a: Map<A, B>, b: B): R<C> { const c: C = a ? b : 1; return c }",
            "annotations",
        ),
        (
            "A.java#A.f",
            "class A { int f(int a) { int b = a; return b; } }",
            "class A { @Override int f(final int a) { int c = a; return c; } }",
            "local names or modifiers",
        ),
        (
            "a.go#f",
            "package a\nfunc f() int {\n\tn := g()\n\treturn n\n}",
            "package a\nfunc f() int {\n\tsize := g()\n\treturn size\n}",
            "local names or modifiers",
        ),
        ("a.ini", "a = 1\n", "# Why.\na = 1\n", "comments or spacing"),
    ],
)
def test_decoration_is_low_even_in_short_code(cite, old, new, reason):
    assert weighed(old, new, cite=cite) == ("low", f"only {reason} changed")


def test_a_type_that_the_note_names_may_lose_its_quotes():
    code, note = 'def f(a: "Card"):\n  return a', "A Card is kept\n"
    assert weighed(code, code.replace('"', ""), note, cite="a.py#f")[0] == "low"
    assert weighed(code, code.replace("Card", "Cash"), note, cite="a.py#f")[0] == "high"


@pytest.mark.parametrize(
    ("cite", "old", "new"),
    [
        ("a.py#A", "class A:\n  id: str", "class A:\n  id: int"),
        ("a.py#f", "def f(a):\n  return g(x=a)", "def f(a):\n  return g(y=a)"),
        ("a.py#f", "def f(a):\n  return a", "def f(b):\n  return b"),
        ("a.py#f", "def f(a):\n  return {a: 1}", "def f(a):\n  return {a: 2}"),
        ("a.py#f", "def f(a):\n  if a: g()", "def f(a):\n  if a: h()"),
        (
            "a.py#f",
            "def f():\n  a = 1\n  b = 2\n  return a",
            "def f():\n  a = 1\n  b = 2\n  return b",
        ),
        ("a.py#f", "def f():\n  global a\n  a = 1", "def f():\n  global b\n  b = 1"),
        ("a.ts#f", "function f(a) { g(a ? 1 : 2) }", "function f(a) { g(a ? 1 : 3) }"),
        ("a.ts#I", "interface I { a: string }", "interface I { a: number }"),
        ("A.java#A.f", "class A { void f() { a = 1; } }", "class A { void f() { b = 1; } }"),
        ("A.java#A.f", "class A { @Transactional void f() {} }", "class A { void f() {} }"),
        ("a.yml#db", "db:\n  port: 1\n", "db:\n  port: 2\n"),
    ],
)
def test_what_only_looks_like_decoration(cite, old, new):
    assert weighed(old, new, cite=cite)[0] == "high"


@pytest.mark.parametrize("stamp", ["", "x", "3.abc", "3.abcdefghi.ab", "9" * 50 + ".abcdefghi"])
def test_a_damaged_stamp_is_not_read(stamp):
    assert RestsStamp.read(stamp) is None
