"""Each tool's layout, as that tool writes it."""

import pytest

from project_brain.base.errors import BrainError

BRANCH = """\
---
repo: shop
branch: {branch}
created: 2026-06-01T10:00:00Z
status: {status}
---

## Overview
{overview}

## Progress Log
<!-- filled in by a hook -->
{log}

## Blocked On
<!-- nothing here yet -->

## Next Session
{next}
"""
SESSION = """
## Session — {time} (codex)

**Summary:** {summary}

**Files changed:**
- src/pay.py

**Blocked on:** {blocked}

**Next session start:** {next}

---
"""
DEVBRAIN = {
    "ACTIVE_CONTEXT.md": '---\nactive_branch: main\nbranch_note: "[[Projects/shop/branch-main]]"\n---\n',
    "Index.md": "# Shop\n[[DECISIONS.md]] [[DECISIONS#2026-06-02 — Use Stripe]] [[Architecture/Flow]]",
    "Architecture/Flow.md": "## Data\nSee `src/pay.py`.\n",
    "Features/Checkout.md": "## User Goal\nPay.\n",
    "DECISIONS.md": "# Decisions\nKept by hand.\n\n## YYYY-MM-DD — Set up\n\n"
    "## 2026-06-02 — Use Stripe\nCheaper.\n\n```\n## 2026-06-03 — Not an entry\n```\n\n"
    "## 2026-06-04 — Cache prices\n",
    "HANDOFF.md": "# Handoff Log\n"
    + SESSION.format(time="2026-06-02T09:00:00.120Z", summary="Began", blocked="Keys", next="Old")
    + SESSION.format(time="2026-06-03T09:00:00.120Z", summary="Aside", blocked="", next="Refund")
    + SESSION.format(time="2026-06-04T09:00:00.120Z", summary="Paid", blocked="None", next="Tax"),
    "branch-main.md": BRANCH.format(
        branch="main", status="active", overview="A shop", log="", next=""
    ),
    "branch-feature-refund.md": BRANCH.format(
        branch="feature/refund",
        status="merged",
        overview="Refunds",
        log="- `session` 2026-06-03T09:00:00.120Z — Aside (agent: codex)",
        next="Refund",
    ),
    "branch-spike.md": BRANCH.format(
        branch="spike", status="active", overview="", log="", next="Try"
    ),
    "Bug-tracking.md": """\
# Bug Tracking

## Active Known Issues

- Totals round down.
  Seen in `src/pay.py`.

### Card form crashes
**Severity:** high  |  **Branch:** [[feature/refund]]  |  **Date:** 2026-06-05
**Files:** `src/pay.py`

On a second click.

## Architectural Drift

### 2026-06-06 — Drift from [[2026-06-02 — Use Stripe]]
**Branch:** [[main]]

PayPal crept in.

## Resolved Bugs

### ~~Double charge~~
**Resolved:** 2026-06-07  |  **Branch:** [[main]]

Made idempotent.

## Change History
| Date | Branch | Bug Fixed |
|------|--------|-----------|
""",
    "PLAN.md": """\
# Project Plan & Roadmap

| S.No | Task | Sub-tasks | Status | Priority | Timeline | Link to Detailed Implementation |
|------|------|-----------|--------|----------|----------|---------------------------------|
| | Add tax | rates, rounding | In Progress | High | 2 days | [[Plans/tax]] |
| | ~~Pick a vendor~~ |  | Done | Medium |  | [[Plans/vendor]] |
| | Ship |  | Blocked | Critical |  |  |
""",
    "Plans/tax.md": '---\nplan_name: Tax\nbranch: "[[main]]"\nstatus: active\n---\n## Goal\nTax.\n',
    "Plans/vendor.md": "---\nplan_name: Vendor\nstatus: active\n---\n## Goal\nChoose.\n",
    "Configurations.md": """\
# Configurations

## Environment Variables
| Variable Name | Type | Default | Required? | Description |
|---|---|---|---|---|
| `PORT` | number | 8080 | No | Where to listen |
| `DB_PASSWORD` | string | swordfish | Yes | For the database |

## Static Configs
Strict mode is on.
""",
}


@pytest.fixture
def devbrain(project, imported):
    project.write("src/pay.py", "")
    return imported(DEVBRAIN, "vault/Projects/shop")


def statuses(found):
    return {title: note["status"] for title, note in found.items()}


def test_devbrains_logs_are_split_into_records(devbrain, notes, call):
    assert devbrain["broken_links"] == []
    decisions = notes("decision")
    assert set(decisions) == {"Set up", "Use Stripe", "Cache prices"}
    assert decisions["Use Stripe"]["created"] == "2026-06-02T00:00:00Z"
    assert statuses(notes("bug")) == {
        "Totals round down.": "open", "Card form crashes": "open", "Double charge": "resolved",
    }  # fmt: skip
    crash = notes("bug")["Card form crashes"]
    assert (crash["level"], crash["branch"], crash["freshness"]) == (
        "high",
        "feature/refund",
        "fresh",
    )
    (drift,) = notes("drift").values()
    assert (
        call("read", note=drift["id"])["frontmatter"]["violates"] == decisions["Use Stripe"]["id"]
    )
    assert statuses(notes("task")) == {
        "Add tax": "in-progress",
        "Pick a vendor": "done",
        "Ship": "blocked",
    }
    assert statuses(notes("plan")) == {"Tax": "in-progress", "Vendor": "done"}
    assert call("read", note="Add tax")["frontmatter"]["plan"] == notes("plan")["Tax"]["id"]
    assert (list(notes("architecture")), list(notes("feature"))) == (["Flow"], ["Checkout"])


def test_devbrains_text_between_entries_stays_and_links_to_them(devbrain, notes, call):
    log, entry, _ = (link["path"] for link in call("read", note="Shop")["links"])
    assert entry == notes("decision")["Use Stripe"]["path"]
    rest = call("read", note=log)
    assert "Kept by hand." in rest["body"]
    assert {link["path"] for link in rest["links"]} == {
        d["path"] for d in notes("decision").values()
    }
    assert "rates, rounding" in call("read", note="Add tax")["body"]


def test_devbrains_variables_become_pages_with_no_secret(devbrain, project, call):
    fields = call("read", note="PORT")["frontmatter"]
    assert (fields["value_type"], fields["default"], fields["required"]) == (
        "number",
        "8080",
        False,
    )
    holders = [path for path, data in project.snapshot().items() if b"swordfish" in data]
    assert holders == ["vault/Projects/shop/Configurations.md"]


def test_the_brief_starts_from_devbrains_last_session_on_the_branch(
    devbrain, project, call, imported
):
    brief = call("brief")
    assert ([h["summary"] for h in brief["handoffs"]], brief["next"], brief["blocked"]) == (
        ["Paid"],
        ["Tax"],
        [],
    )

    later = SESSION.format(
        time="2026-06-09T09:00:00.120Z", summary="Taxed", blocked="VAT", next="Ship"
    )
    report = imported({"HANDOFF.md": DEVBRAIN["HANDOFF.md"] + later}, "vault/Projects/shop")
    assert [note["title"] for note in report["notes"]] == ["Taxed"]
    assert call("brief")["blocked"] == ["VAT"]
    project.git("checkout", "-qb", "spike")
    assert call("brief")["next"] == ["Try"]


def test_a_merged_branchs_sessions_are_history(devbrain, notes):
    aside = notes("handoff")["Aside"]
    assert (aside["branch"], aside["status"]) == ("feature/refund", "retired")


def test_an_imported_handoff_gives_way_to_one_written_here(call, imported):
    call("handoff", summary="Ours", next=["Carry on"])
    imported(DEVBRAIN, "vault/Projects/shop")
    assert call("brief")["next"] == ["Carry on"]


def test_a_devbrain_log_kept_as_a_list_is_split_too(imported, notes):
    log = "# Decisions\n\n- **2026-01-02** — Use Stripe\n  Cheaper.\n- Cache prices\n"
    imported({"DECISIONS.md": log, "HANDOFF.md": "# Handoff Log\n"}, "shop")
    assert set(notes("decision")) == {"Use Stripe", "Cache prices"}
    assert notes("decision")["Use Stripe"]["created"] == "2026-01-02T00:00:00Z"


def test_a_vault_of_several_projects_can_be_narrowed(project, call):
    for name in ("shop", "blog"):
        project.write(f"vault/Projects/{name}/DECISIONS.md", f"# D\n\n## 2026-01-02 — Of {name}\n")
        project.write(f"vault/Projects/{name}/HANDOFF.md", "# Handoff Log\n")

    def decided(**options):
        report = call("import", path="vault", **options)
        return [note["title"] for note in report["notes"] if note["type"] == "decision"]

    assert "--project" in call("import", path="vault")["warnings"][0]
    assert (decided(), decided(project="Shop")) == (["Of blog", "Of shop"], ["Of shop"])
    with pytest.raises(BrainError, match="blog, shop"):
        decided(project="forum")
    (project.root / "vault/Projects/shop").rename(project.root / "vault/Projects/project")
    assert decided() == ["Of shop"]


def test_a_memory_banks_next_steps_reach_the_brief(imported, call, notes):
    report = imported(
        {
            "ActiveContext.md": "# Active\n\n## Current Work Focus\nLogins.\n\n## 🎯 NEXT STEPS\n"
            "1. [x] Hash\n2. **Salt** it\n   well\n3. Ship\n\n## Blockers\nNone\n",
            "system_patterns.md": "# Patterns\n\nLast updated: 3 May 2025\n",
            "progress.md": "# Progress\n[[ActiveContext]]",
            "decisionLog.md": "# Log\n\n## [2025-05-01] Use bcrypt\nSlow on purpose.\n",
        },
        "memory-bank",
    )
    brief = call("brief")
    assert (report["formats"], report["broken_links"]) == (["memory-bank"], [])
    assert (brief["next"], brief["blocked"]) == (["Salt it well", "Ship"], [])
    assert brief["handoffs"][0]["summary"] == "Logins."
    assert notes("architecture")["Patterns"]["created"] == "2025-05-03T00:00:00Z"
    assert list(notes("decision")) == ["Use bcrypt"]


def test_one_file_of_many_adrs_is_split(imported, notes):
    log = (
        "# Decisions\n\n## How to write one\nBriefly.\n\n## ADR-001: Poll\n**Status:** Superseded by "
        "ADR-002\n**Date:** 2024-01-15\n\n### Context\nEasy.\n\n## ADR-002: Push\n**Status:** Accepted\n"
    )
    imported({"DECISIONS.md": log}, "docs")
    decisions = notes("decision")
    assert statuses(decisions) == {"Poll": "superseded", "Push": "accepted"}
    assert decisions["Poll"]["successor"] == decisions["Push"]["path"]


def test_claude_codes_memories_keep_their_meaning(imported, notes, call):
    report = imported(
        {
            "MEMORY.md": "- [No mocks](feedback_db.md) — a hook\n",
            "feedback_db.md": "---\nname: no-database-mocks\ndescription: Why: they hid a fault\n"
            "type: feedback\n---\nUse a real one. [[release-freeze]]\n",
            "freeze.md": "---\nname: release-freeze\ndescription: Until May\nmetadata:\n  type: project\n"
            "  modified: 2026-04-01T10:00:00.000Z\n---\nNo merges.\n",
            "user_role.md": "---\nname: Your role\ndescription: New to Go\ntype: user\n---\nExplain.\n",
        },
        "memory",
    )
    gotcha, freeze = notes("gotcha")["no database mocks"], notes("page")["release freeze"]
    assert (gotcha["summary"], freeze["created"]) == (
        "Why: they hid a fault",
        "2026-04-01T10:00:00Z",
    )
    assert call("read", note=gotcha["id"])["links"][0]["path"] == freeze["path"]
    assert (report["formats"], report["broken_links"]) == (["claude-memory"], [])
    assert [left["path"] for left in report["skipped"]] == ["MEMORY.md", "user_role.md"]
    assert len(imported({}, "memory", **{"in": "personal"})["notes"]) == 4


PERSONAL = {
    "MANIFEST.md": "- [[projects/van/index]]",
    "projects/van/index.md": "---\ntype: project\ncreated: 2026-03-21\n---\n# Van\n[[decisions]]",
    "projects/van/decisions.md": "---\ntype: decision\ntags: [van]\n---\n# Twelve volts\n",
    "Inbox/2026-08-05 mppt.md": "---\ndate: 2026-08-05\ntype: how-to\nareas:\n  - van\n---\n# MPPT\n",
}


def test_personal_vaults_import_into_a_project_with_a_warning(imported, notes, call):
    report = imported(PERSONAL, "old")
    assert {"brain-vault", "obsidian-brain"} < set(report["formats"])
    assert "--in personal" in report["warnings"][-1]
    assert list(notes("decision")) == ["Twelve volts"]
    assert [note["created"] for note in call("list", area=["van"])["results"]] == [
        "2026-08-05T00:00:00Z"
    ]


def test_personal_vaults_import_into_the_vault_in_their_own_layout(imported, home, project):
    imported(PERSONAL, "old", **{"in": "personal"})
    assert (home / "brain/Inbox/2026-08-05 mppt.md").is_file()
    assert "[[projects/van/index|van]]" in (home / "brain/MANIFEST.md").read_text()
    assert project.git("status", "--porcelain") == "?? old/"


def test_second_brain_with_its_older_episodes(imported, notes, call):
    report = imported(
        {
            "wiki/projects/shop.md": "---\nsources: [raw/artifacts/shop/2026-05-02-tax.md]\n---\n"
            "# Shop\n[[2026-05-02-tax]] [[episodes/shop/first]]",
            "raw/artifacts/shop/2026-05-02-tax.md": "# Tax\n",
            "wiki/episodes/shop/first.md": "---\ndate: 2026-01-03\nstatus: done\n---\n# First\n",
            "archive/episodes/zero.md": "# Zero\n",
            "inbox/candidates/x.md": "# Unwrapped\n",
            "raw/code/shop/files.md": "evidence",
            "raw/projects/shop/claude/session.md": "A transcript",
        },
        "vault",
    )
    artifacts = notes("artifact")
    assert statuses(artifacts) == dict.fromkeys(("Tax", "First", "Zero"), "active")
    assert [artifacts[title]["created"][:10] for title in ("Tax", "First")] == [
        "2026-05-02",
        "2026-01-03",
    ]
    hub = call("read", note=notes("hub")["Shop"]["path"])
    assert [link["path"] for link in hub["links"]] == [
        artifacts["Tax"]["path"],
        artifacts["First"]["path"],
    ]
    assert [".brain/" + path for path in hub["frontmatter"]["sources"]] == [
        artifacts["Tax"]["path"]
    ]
    assert list(notes("task")) == ["Unwrapped"]
    assert report["copied"] == [".brain/raw/vault/code/shop/files.md"]
    assert "transcript" in report["skipped"][0]["reason"]


CITING = """\
# Auth
{{src src/a.py:1-2 "def one"}} {{src src/a.py:2-3 "def two"}}
{{src src/a.py:5-6 "def gone"}} {{src src/b.py:1-2 "x"}}
"""
CODE = "def one():\n    pass\n\ndef two():\n    pass\n\n"
STATES = {
    "src/a.py:1-2": "fresh",
    "src/a.py:4-5": "fresh",
    "src/a.py:5-6": "unchecked",
    "src/b.py:1-2": "gone",
}


def cited(call, note):
    return {c["cite"]: c["state"] for c in call("read", note=note)["citations"]}


def test_an_earlier_brains_citations_are_checked_with_no_page_rewritten(folder):
    folder.write("src/a.py", CODE)
    folder.write(".brain/wiki/index.md", CITING)
    assert folder.json("init")["importable"] == [{"path": ".brain", "what": "inline citations"}]

    assert folder.json("import", ".brain", "--confirm")["citations"] == 4
    assert folder.json("import", ".brain", "--confirm")["citations"] == 0
    assert folder.read(".brain/wiki/index.md") == CITING
    assert {c["cite"]: c["state"] for c in folder.json("read", "index")["citations"]} == STATES

    folder.write("src/a.py", CODE.replace("pass", "return", 1))
    assert folder.json("read", "index")["citations"][0]["state"] == "changed"
    folder.json("confirm", "index", "--cite", "src/a.py:1-2")
    assert folder.json("read", "index")["citations"][0]["state"] == "fresh"


def test_an_earlier_brain_from_elsewhere_is_copied(project, imported, call, notes):
    project.write("src/a.py", CODE)
    audit = "---\nid: a1\ntarget: wiki/concepts/Auth.md\n---\n# Wrong\n"
    files = {"wiki/index.md": "[[Auth]]", "wiki/concepts/Auth.md": CITING, "audit/a1.md": audit}
    report = imported(files, "old/.brain")
    assert cited(call, "Auth") == STATES
    assert notes("page")["Auth"]["disputed_by"] == ["a1"]
    assert "src/a.py:5-6, src/b.py:1-2" in report["warnings"][0]


def test_another_brains_records_keep_their_ids_and_so_their_statuses(project, call, tmp_path):
    other = type(project)(tmp_path / "other")
    other.json("init")
    bug = other.add("bug", "Loops")
    other.json("update", bug["id"], "--status", "resolved")
    call("import", path=str(other.root / ".brain"), confirm=True)
    assert call("read", note=bug["id"])["status"] == "resolved"
