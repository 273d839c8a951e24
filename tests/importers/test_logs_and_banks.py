"""Files that hold several decisions, and memory banks as Cline's relatives write them."""

import pytest

OPENING = "# Decision Log\n\n2025-06-20 20:55:45 - Log of updates made.\n\n*\n\n"


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("decisionLog.md", "---\n### Decision (Code)\n[{day} 12:41:08] - [{title}]\n\n{why}\n"),
        ("decisionLog.md", "## Decision\n\n* [{day}] - {title}\n\n## Rationale\n\n{why}\n"),
        ("decisionLog.md", "\\[{day} 09:19:54\\] - {title}\n{why}\n"),
        ("decisionLog.md", "## [{day} 12:41:08] - {title}\n\n{why}\n"),
        (
            "decisions.md",
            "## {title}\n\nDate: {day}\n\n### Context\n\n{why}\n\n### Decision\n\nGo.\n",
        ),
        ("README.md", "## ADR-{n}: {title}\n\nDate: {day}\n\n### Decision\n\n{why}\n"),
    ],
)
def test_each_entry_of_a_log_is_a_decision_with_its_own_reasons(imported, call, name, entry):
    entries = [
        ("Use queues", "2025-07-07", "Polls lag."),
        ("Use Redis", "2025-07-08", "It is here."),
    ]
    text = "\n".join(
        entry.format(n=n, title=title, day=day, why=why)
        for n, (title, day, why) in enumerate(entries, 1)
    )
    report = imported({name: OPENING + text}, "memory-bank")

    decided = [note for note in report["notes"] if note["type"] == "decision"]
    assert [(n["title"], n["created"][:10]) for n in decided] == [e[:2] for e in entries]
    for note, own in zip(decided, entries):
        body = call("read", note=note["id"])["body"]
        assert [why for _, _, why in entries if why in body] == [own[2]]


@pytest.mark.parametrize(
    "text",
    [
        "## Decision\n\n*\n\n## Rationale\n\n*\n",
        "## Decision\n\n* [2025-07-07] - Queues\n* [2025-07-08] - Redis\n\n## Rationale\n\n* Lag.\n",
        "## Context\n\nLag.\n\n## Decision\n\nQueues.\n\n## Context\n\nCost.\n\n## Decision\n\nRedis.",
    ],
)
def test_a_log_whose_entries_cannot_be_told_apart_stays_a_page(imported, text):
    report = imported({"decisionLog.md": OPENING + text}, "memory-bank")
    assert [note["type"] for note in report["notes"]] == ["page"]
    assert "bootstrap" in report["warnings"][0]


def test_a_table_of_decisions_is_split_unless_it_links_to_them(imported):
    rows = "| 2020-01-02 | Use queues | Rejected |\n| 2020-01-03 | [Cache](adr/1.md) | Accepted |\n"
    report = imported({"decisions.md": f"| Date | Decision | Status |\n|-|-|-|\n{rows}"}, "docs")
    decided = [note for note in report["notes"] if note["type"] == "decision"]
    assert [(note["title"], note["status"], note["created"][:10]) for note in decided] == [
        ("Use queues", "rejected", "2020-01-02")
    ]


def test_a_folder_in_another_markup_is_told_why_nothing_is_imported(project):
    project.write("adr/0001-a.adoc", "= A\n")
    assert "0001-a.adoc: it is not Markdown" in project.error("import", "adr")["message"]


def test_an_index_that_sums_up_the_records_beside_it_adds_no_decisions(imported):
    index = "# ADRs\n\n## ADR-1: A\n\nDecision: a\n\n## ADR-2: B\n\nDecision: b\n"
    report = imported({"README.md": index, "0001-a.md": "# A", "0002-b.md": "# B"})
    assert sorted(note["type"] for note in report["notes"]) == ["decision", "decision", "page"]


@pytest.mark.parametrize(
    "text",
    [
        "## Current Focus\n\n* [2025-05-17] - Login\n* [2025-05-18] - Cards\n\n## Next Steps\n\n* Tax",
        "**Current Focus:** Cards\n\n**Next Steps:**\n1. Tax\n",
        "```markdown\n# Active Context\n\n## Current Focus\n\nCards\n\n## Next Steps\n\n- Tax\n```\n",
    ],
)
def test_the_present_focus_and_next_steps_reach_the_brief(imported, call, text):
    imported({"activeContext.md": text}, "memory-bank")
    brief = call("brief")["text"]
    assert ("Cards" in brief, "Tax" in brief, "Login" in brief) == (True, True, False)


@pytest.mark.parametrize(
    ("focus", "steps"),
    [("Current Development Focus", "Next Steps")],
)
def test_a_banks_focus_and_steps_are_found_in_other_words(imported, call, focus, steps):
    text = f"## Current Status\n\nStable.\n\n## {focus}\n\nQueues.\n\n## {steps}\n\n- Retry\n"
    (note,) = imported({"activeContext.md": text}, "memory-bank")["notes"]
    fields = call("read", note=note["id"])["frontmatter"]
    assert (fields["summary"], fields["next"]) == ("Queues.", ["Retry"])


@pytest.mark.parametrize(
    "log",
    [
        "## D1 — Queues\n\nDate: 2024-01-02\n\n## D2 — Cron\n\nStatus: rejected",
        "## 2024-01-02\n\n### Queues\n\nFast.\n\n### Cron\n\nStatus: rejected",
        "## Phase 1 (2024-01-02)\n\n### DEC-1: Queues\n\n### DEC-2: Cron\n\nStatus: rejected",
        "## 1. Aims\n\n## 2. Log\n\n### ADR-1: Queues (2024-01-02)\n\n### ADR-2: Cron\nStatus: rejected",
        "## Active\n\n### 2024-01-02: Queues\n\n## Rejected\n\n### 2024-01-03: Cron",
        "## Queues\n\n**Date:** 2024-01-02\n**Decision:** yes\n\n## Cron\n\n**Status:** rejected",
    ],
)
def test_a_logs_entries_are_told_from_the_headings_that_group_them(imported, notes, log):
    imported({"DECISIONS.md": f"# Decisions\n\n{log}\n"}, "docs")
    found = notes("decision")
    assert {t: n["status"] for t, n in found.items()} == {"Queues": "accepted", "Cron": "rejected"}
    assert found["Queues"]["created"] == "2024-01-02T00:00:00Z"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("# How to write one\n\n## 1. Pick a number\n\n## 2. Ask for a review\n", ["page"]),
        ("# Queues\n\nStatus: Accepted\n\n## 1. Context\n\nx\n\n## 2. Decision\n\ny", ["decision"]),
    ],
)
def test_numbered_steps_and_parts_are_not_entries(imported, text, kinds):
    assert [note["type"] for note in imported({"adr.md": text}, "docs")["notes"]] == kinds
