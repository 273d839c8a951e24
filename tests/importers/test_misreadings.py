"""An import must not retire a live decision, or quote an option that was turned down."""

import textwrap

import pytest

from project_brain.notes.note import Note

CONTENT = "\n\n## Context\n\nSlow.\n\n## Decision\n\nWe use queues.\n"
OTHERS = {"0002-phones.md": "# Phones\n\nStatus: Accepted\n", "0003-cron.md": "# Cron\n"}
REMARKS = [
    "Amended by [ADR-0002](0002-phones.md), so the old size limit is superseded for mobile clients.",
    "The limit of ten items per page was superseded by ADR-2 last spring.",
    "Old size limit superseded by ADR-2.",
    "The old limit, superseded by ADR-2, no longer applies.",
    "The other design is listed as Rejected in the old log.",
    "Builds on ADR-3 (superseded by ADR-2).",
    "Builds on ADR-3. It was superseded by ADR-2.",
    "See ADR-3, deprecated in 2021.",
    "[Cron](0003-cron.md) superseded by [Phones](0002-phones.md)",
    "Related: ADR-3 (rejected)",
    "Superseded by ADR-2 for mobile clients.",
    "Superseded by ADR-2 once that is accepted.",
    "Deprecated for new services.",
    "Superseded ADR-3.",
    "Replaced by ADR-2: the timeout only",
    "See the cron design. Deprecated since 2020, it is unused.",
    "Superseded by this ADR: ADR-3",
]


def outcome(convert, text):
    first, second, third = convert({"0001-cache.md": text, **OTHERS})
    return first.fields["status"], first.related, second.related, third.related


@pytest.mark.parametrize("remark", REMARKS)
def test_a_remark_retires_nothing_wherever_it_wraps(convert, remark):
    wrapped = {
        textwrap.fill(remark, width, break_long_words=False, break_on_hyphens=False)
        for width in range(12, 100, 3)
    }
    for text in sorted(wrapped):
        found = outcome(convert, f"# Cache\n\n## Status\n\nAccepted\n\n{text}{CONTENT}")
        assert found == ("accepted", {}, {}, {}), text


@pytest.mark.parametrize(
    "text",
    [
        f"# T\n\nStatus: Accepted in place of ADR-3 (rejected){CONTENT}",
        f"# T\n\n## Status\n\nAccepted\n\n- ADR-3\n  - Superseded by ADR-2{CONTENT}",
        f"# T\n\nStatus: Accepted{CONTENT}\n## Links\n\n- [Cron](0003-cron.md) — superseded by ADR-2",
        f"# T\n\nStatus: Accepted{CONTENT}\n## Links\n\n- ADR-3: Cron. Superseded by ADR-2.",
        f"# T\n\nStatus: Accepted{CONTENT}\n## Links\n\n- ADR-2 (supersedes ADR-3)",
        f"# T{CONTENT}\n## Related\n\n| ADR | Note |\n|-|-|\n| ADR-3 | Superseded by ADR-2 |",
        f"# T{CONTENT}\n## Related\n\n### ADR-3\n\nStatus: Superseded by ADR-2",
        "# T\n\nWe use queues.\n\n**Rejected:** cron, polling",
        "# T\n\n## What\n\nQueues.\n\n### Cron (rejected)\n\nNo locks.",
    ],
)
def test_what_is_said_of_another_decision_is_not_said_of_this_one(convert, text):
    assert outcome(convert, text) == ("accepted", {}, {}, {})


@pytest.mark.parametrize(
    "status",
    [
        "Superseded\nby ADR-2",
        "Superseded by\n[Phones](0002-phones.md)",
        "accepted\nsuperseded by ADR-2",
        "Accepted\nSuperseded by ADR-2",
        "Superseded by ADR-2 for performance reasons",
    ],
)
def test_a_real_replacement_still_counts(convert, status):
    first, second, _ = convert({"0001-a.md": f"# A\n\n## Status\n\n{status}{CONTENT}", **OTHERS})
    assert (first.fields["status"], second.related) == ("superseded", {"supersedes": [first]})


SHEET = (
    "## Alternatives\n\n### Sheet\n\nKeep counts in a spreadsheet.\n\n#### Decision\n\nA sheet.\n"
)


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        (f"{SHEET}\n## What\n\nUse Postgres.\n\n## Why\n\nLocks.", ""),
        (f"## Why\n\nLocks.\n\n## How\n\nUse Postgres.\n\n{SHEET}", ""),
        ("## Decision\n\n### Option A\n\nA sheet.\n\n### Ours\n\nUse Postgres.", "Use Postgres."),
        ("## Decision\n\nUse Postgres.\n\n**Rejected:** a sheet.", "Use Postgres."),
        ("## Decision\n\n![Plan](plan.png)\n\nUse Postgres.", "Use Postgres."),
        ("**Context:** A sheet is used.\n**Decision:** Use Postgres.", "Use Postgres."),
        ("Use Postgres.\n\nAlternatives: a sheet.", "Use Postgres."),
        ("## Decision\n\nWe weighed two options:\n\n1. A sheet\n2. Postgres", ""),
        (f"## Context\n\nWe keep counts in a sheet.\n\n{SHEET}", ""),
        ("## Prior art\n\n### Summary\n\nSheets.\n\n## Other ideas\n\n### Design\n\nA sheet.", ""),
        ("## Proposal\n\nA sheet.\n\n## Conclusion\n\nUse Postgres.", ""),
        ("## Considered Options\n\n- A sheet\n\n## Decision Outcome\n\n<!-- To do -->", ""),
    ],
)
def test_only_the_decision_is_quoted(project, imported, text, summary):
    [note] = imported({"0001-a.md": f"# Stock\n\nDate: 2025-03-01\n\n{text}\n"})["notes"]
    assert Note(note["path"][7:], project.read(note["path"]).encode()).title_and_summary() == (
        "Stock",
        summary,
    )


@pytest.mark.parametrize("place", ["src/io.js:3", "src/io.js#L1-L2", "src/io.js:3:1"])
def test_an_old_line_number_is_not_trusted(project, imported, place):
    project.write(
        "src/io.js", "function a() {\n  return 1\n}\nfunction backUp() {\n  return 2\n}\n"
    )
    [note] = imported({"backups.md": f"# Backups\n\nAt `{place}`.\n"}, "notes")["notes"]
    cites = Note(note["path"], project.read(note["path"]).encode()).get_list("cites")
    assert [cite.partition(" @ ")[0] for cite in cites] == ["src/io.js"]
