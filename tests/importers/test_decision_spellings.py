"""The ways in which people write a decision's status, date, title and replacement."""

import re

import pytest

CONTENT = "\n\n## Context\n\nRejected ideas pile up.\n\n## Decision\n\nWe use queues.\n"


@pytest.fixture
def decision(convert):
    return lambda text, name="0001-queues.md", **options: convert({name: text}, **options)[0]


@pytest.mark.parametrize(
    "layout",
    [
        "# T\n\n## Status\n\n{}",
        "# T\n\n## STATUS:\n{}",
        "# T\n\n## Status: {}",
        "# T\n\n##Status\n{}",
        "# T\n\n### 1. Status ###\n\n_{}_",
        "# T\n\n## 📌 Status\n\n❌ **{}** (2020-01-02)",
        "T\n=\n\nStatus\n------\n\n{}\n\nContext\n-------\n\nSuperseded tools abound.",
        "# T\n\nStatus: {}",
        "# T\n\n* Status: {} <!-- accepted | superseded -->\n* Deciders: us",
        "# T\n\n- **Status:** {}\n- **Date:** 2020-01-02",
        "# T\n\n**Status**: `{}`  \n**Date**: 2020-01-02",
        "# T\n\n> **Date:** 2020-01-02 | **Status:** {} | **Owner:** Accepted Ltd",
        "# T\n\n**Date:** 2020-01-02 **Status:** {}",
        "# T\n\n**Status**\n\n{}",
        "# T\n\nStatus\n: {}",
        "# T\n\nStatus - {}",
        "# T\n\n| | |\n|---|---|\n| **Status** | {} |\n| Date | 2020-01-02 |",
        "# T\n\n| Status | {} |\n|---|---|\n| Date | 2020-01-02 |",
        "# T\n\n| Date | Status | By |\n|:--|--|--|\n| 2020-01-02 | {} | us |",
        "# T\n\n## Status\n\n| Date | Status |\n|--|--|\n| 2020-01-02 | Proposed |\n| 2020-02-03 | {} |",
        "# T\n\n## Status\n\n- [ ] Accepted\n- [x] {}\n- [ ] Superseded",
        "# T\n\n## Status\n\n<!-- Accepted, or superseded by ADR-2 -->\n{}",
        "# T\n\n```\nStatus: accepted\n```\n\nStatus: {}",
        "# T\n\n**Status.** {}",
        "# T\n\n**Status (2020-01-02):** {}",
        "# T\n\n## Status and date\n\n{}, 2020-01-02",
        "# T\n\n## ステータス (Status)\n\n{}",
        "---\nstatus: {}\n---\n# T",
        "---\nStatus: ['{}']\n---\n# T",
        "---\ntitle: a: b: c\nstatus: {}\n---\n# T",
        '+++\ntitle = "T"\nstatus = "{}"\n+++\n',
    ],
)
def test_the_status_is_found_wherever_it_is_put(decision, layout):
    assert decision(layout.format("Rejected") + CONTENT).fields["status"] == "rejected"


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("APPROVED", "accepted"),
        ("Implemented in v2", "accepted"),
        ("Pending approval", "proposed"),
        ("Not yet accepted", "proposed"),
        ("Not accepted", "rejected"),
        ("in-review", "proposed"),
        ("On_Hold", "proposed"),
        ("Withdrawn", "rejected"),
        ("Deprecated", "superseded"),
        ("Superceded", "superseded"),
        ("superseded-by-0009", "superseded"),
        ("~~Accepted~~ Deprecated", "superseded"),
        ("~~Rejected~~ Accepted", "accepted"),
        ("Proposed → Accepted", "accepted"),
        ("Proposed 2020-01-02\n\nAccepted 2020-02-03", "accepted"),
        ("2020-01-02: accepted\n2021-01-02: deprecated", "superseded"),
        ("- 2020-01-02 accepted\n- 2021-01-02 superseded by ADR-9", "superseded"),
        ("- 2020-01-02 accepted\n- 2021-01-02 superseded by ADR-9 in part", "accepted"),
        ("Accepted (previously rejected)", "accepted"),
        ("Accepted\n\nRejected alternatives are below.", "accepted"),
        ("Accepted. Supersedes [Deprecated flags](0009-x.md)", "accepted"),
        ("Accepted\n\nAmended by [Draft policy](0009-x.md)", "accepted"),
        ("Proposed\n\nSupersedes ADR-9", "proposed"),
        ("Partly superseded", "accepted"),
        ("Superseded in part by ADR-9", "accepted"),
        ("Accepted; section 3 superseded by ADR-9", "accepted"),
        ("Accepted\n\nSuperseded by: N/A", "accepted"),
        ("Accepted\n\n- **Superseded by:** —", "accepted"),
        ("Accepted. Superseded by nothing.", "accepted"),
        ("Accepted (§3 superseded by ADR-9)", "accepted"),
        ("Superseded by ADR-9 (partially)", "accepted"),
        ("- [x] Accepted\n- [ ] Superseded by 0009", "accepted"),
        ("Accepted\n\nOne of: proposed, accepted, rejected, superseded", "accepted"),
        ("Accepted, implemented, done", "accepted"),
        ("Accepted\n\nRejected: cron, polling", "accepted"),
        ("- Proposed: 2020-01-02\n- Accepted: 2020-02-03\n- Deprecated:", "accepted"),
        ("- 2020-01-02 Rejected\n- 2021-01-02 Accepted", "accepted"),
        ("Proposed\n\nWas partially implemented in v0.35", "proposed"),
        ("Proposed (implemented on a branch)", "proposed"),
        ("Superseded → ADR-9", "superseded"),
        ("Accepted\n\n> The old client is frozen and deprecated in place.", "accepted"),
        (
            "Accepted. Its limit on the size of each queued message is\nsuperseded by ADR-9.",
            "accepted",
        ),
        ("Aceptado", "accepted"),
    ],
)
def test_a_status_is_read_as_its_author_meant_it(decision, written, status):
    piece = decision(f"# T\n\n## Status\n\n{written}{CONTENT}")
    doubts = [line for line in piece.document.source.warnings if "the status" in line]
    assert piece.fields["status"] == status
    assert not doubts or (status == "accepted" and re.search("(?i)supersed|reject|deprec", written))


@pytest.mark.parametrize(
    "written", ["Accepted", "Accepted\n\nSuperseded by: N/A", "~~Rejected~~ Accepted", "Rejected"]
)
def test_a_plain_status_raises_no_doubt(decision, written):
    assert decision(f"# T\n\n## Status\n\n{written}{CONTENT}").document.source.warnings == []


@pytest.mark.parametrize("written", ["Rejected for now", "Withdrawn, this was never built"])
def test_a_rejection_that_may_be_limited_is_no_acceptance(decision, written):
    piece = decision(f"# T\n\nStatus: {written}{CONTENT}")
    assert piece.fields["status"] == "proposed"
    assert repr(written) in piece.document.source.warnings[0]


def test_an_unknown_status_is_proposed_and_reported(decision):
    piece = decision(f"# T\n\nStatus: Simmering{CONTENT}")
    assert piece.fields["status"] == "proposed"
    assert "'Simmering'" in piece.document.source.warnings[0]


def test_an_options_status_is_not_the_decisions(decision):
    options = "\n## Alternatives\n\n### Cron\n\nStatus: Rejected\n\nSuperseded by ADR-9\n"
    assert decision(f"# T{CONTENT}{options}").fields["status"] == "accepted"


def test_the_folder_gives_a_status_that_the_text_does_not(decision):
    assert decision(f"# T{CONTENT}", "rejected/0001-x.md").fields["status"] == "rejected"


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"Date: {date}"
            for date in (
                "2021-03-24", "2021/3/24", "2021.03.24", "20210324", "24/03/2021", "3/24/2021",
                "24.03.2021", "24. 3. 2021", "24-03-21", "24 March 2021", "24th of March, 2021",
                "March 24, 2021", "Wed, Mar. 24th 2021", "24-MAR-21", "2021-Mar-24", "2021‑03‑24",
                "2021年3月24日", "2021-03-24T09:30:00+01:00", "[[2021-03-24]]",
                "2021-03-24 (revised 2022-01-01)", "2021 03 24", "2021_03_24", "2021. 3. 24.",
                "2021 年 3 月 24 日", "Wed Mar 24 10:00:00 2021", "20210324101500",
            )
        ),
        "## Date\n\n2021-03-24",
        "* **Decision date:** 2021-03-24",
        "Last updated: 2022-01-01\nCreated: 2021-03-24",
        "Status: Accepted on 24 Mar 2021",
        "| Status | Date |\n|-|-|\n| Accepted | 2021-03-24 |",
        "2021-03-24",
        "_24 March 2021_",
        "Date approved: 2021-03-24",
        "Date (YYYY-MM-DD): 2021-03-24",
        "## Status\n\n- 2022-01-01 Superseded\n- 2021-03-24 Accepted",
        "Status: Superseded on 2022-01-01\n\nAccepted: 2021-03-24",
    ],
)  # fmt: skip
def test_a_date_is_read_however_it_is_spelt(decision, line):
    assert decision(f"# T\n\n{line}{CONTENT}").created[:10] == "2021-03-24"


@pytest.mark.parametrize("key", ["date_created", "decidedAt", "last-updated", "Datum"])
def test_a_header_may_label_the_date_as_the_text_does(decision, key):
    assert decision(f"---\n{key}: 2021-03-24\n---\n# T{CONTENT}").created[:10] == "2021-03-24"


def test_a_successors_date_is_not_taken(decision):
    text = f"# T\n\nStatus: Superseded by [x](20220101-x.md){CONTENT}"
    assert decision(text, "20210324-queues.md").created[:10] == "2021-03-24"


def test_a_date_that_could_be_two_is_reported_and_not_guessed(decision):
    piece = decision(f"# T\n\nDate: 01/02/2024{CONTENT}")
    assert piece.created == ""
    assert "01/02/2024" in piece.document.source.warnings[0]
    assert "--dates" in piece.document.source.warnings[0]


@pytest.mark.parametrize(("order", "day"), [("dmy", "2024-02-01"), ("mdy", "2024-01-02")])
def test_the_order_of_dates_can_be_given(decision, order, day):
    assert decision(f"# T\n\nDate: 01/02/2024{CONTENT}", order=order).created[:10] == day


def test_the_other_files_settle_the_order_of_dates(convert):
    first, _ = convert({"1.md": "# A\n\nDate: 01/02/2024", "2.md": "# B\n\nDate: 02/25/2024"})
    assert first.created[:10] == "2024-01-02"


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("# 7. Use queues", "Use queues"),
        ("# ADR-0007: Use queues", "Use queues"),
        ("# [ADR 007] - Use queues", "Use queues"),
        ("# 0007 Use queues", "Use queues"),
        ("# **ADR 7 — Use queues**", "Use queues"),
        ("# Architecture Decision Record: Use queues", "Use queues"),
        ("# ADR 7\n\n## Title\n\nUse queues", "Use queues"),
        ("Use queues\n==========", "Use queues"),
        ("---\ntitle: 'ADR007: Use queues'\n---", "Use queues"),
        ("# 📄 ADR-API-007: Use queues {#top}", "Use queues"),
        ("# ADR 7.2: Use queues", "Use queues"),
        ("<h1>Use queues</h1>", "Use queues"),
        ("# Acme - Architecture Decision Record", "by name"),
        ("# 12 factor apps", "12 factor apps"),
        ("# D3 for charts", "D3 for charts"),
        ("# .NET 8", ".NET 8"),
        ("", "by name"),
    ],
)
def test_the_title_loses_only_its_number(decision, opening, title):
    assert decision(opening + CONTENT, "0007-by-name.md").title == title


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Status\n\nSuperseded by [2. New](0002-new.md)", ""),
        ("## Status\n\nSUPERCEDED BY [new](./0002-NEW.md#context)", ""),
        ("Status: superseded by ADR-0002", ""),
        ("Status: Superseded (see ADR 2)", ""),
        ("Status: Superseded on 2022-01-01 by #2", ""),
        ("**Status:** SUPERSEDED (2022-01-01) by [new](0002-new.md) — it was slow", ""),
        ("**Date:** 2020-01-02. **Status:** **superseded** by DEC-2", ""),
        ("**Superseded by [ADR 0002](0002-new.md).** Kept for the record.", ""),
        ("Status: Replaced by [[0002-new]]", ""),
        ("Status: Deprecated in favour of 0002-new.md", ""),
        ('Status: Superseded by "New"', ""),
        ("Status: Superseded by [ADR-2](renamed-since.md)", ""),
        ("Status: Superseded by [ADR-2]\n\n[ADR-2]: 0002-new.md", ""),
        ("Status: Superseded by [ADR-2](https://example.com/blob/main/adr/0002-new.md)", ""),
        ("| Status | Superseded |\n|-|-|\n| Superseded by | ADR-2 |", ""),
        ("| Status | Superseded by |\n|-|-|\n| Accepted | ADR-2 |", ""),
        ("---\nsuperseded_by: 2\n---", ""),
        ("---\nstatus: superseded by [ADR-0002](0002-new.md)\n---", ""),
        ("", "## Status\n\nAccepted\n\nSupersedes [1. Old](0001-old.md)"),
        ("Status: Superseded on 3 March 2024 by ACME-ADR-0002", ""),
        ("Status: Deprecated, see ADR-2", ""),
        ("Status: Superseded", "Supersedes: ADR-1 (only its queue is kept)"),
        ("", "Status: Accepted (supersedes ADR-1)"),
        ("", "**Date:** 2020-01-02 · **Status:** Accepted · **Supersedes:** ADR-1"),
        ("", "Supersedes: [Old][]\n\n[Old]: 0001-old.md"),
        ("", "**Replaces:** ADR-0009 and ADR-0001"),
        ("", "---\nsupersedes: [ADR-0001]\n---"),
        ("", "## Context\n\nSlow.\n\n## Links\n\n* Supersedes [ADR-1](0001-old.md)"),
        ("", "## Context\n\nSlow.\n\n## Supersedes\n\n- [Gone](0009-x.md) (why)\n- ADR-1"),
    ],
)
def test_either_decision_may_say_that_one_replaces_the_other(convert, old, new):
    def adr(title, text):
        return f"{text}\n# {title}\n" if text.startswith("---") else f"# {title}\n\n{text}\n"

    first, second = convert({"0001-old.md": adr("Old", old), "0002-new.md": adr("New", new)})
    assert second.related.get("supersedes") == [first]
    assert not first.related.get("supersedes")
    assert second.fields["status"] == "accepted"


@pytest.mark.parametrize(
    "new",
    [
        "Status: Accepted\n\nAmends ADR-1",
        "Status: Accepted\n\nPartially supersedes ADR-1",
        "Status: Accepted\n\nSupersedes [a long title of many more words](0001-old.md) in part",
        "Supersedes: ADR-1 §4",
        "Supersedes: ADR-1 for uploads",
        "Supersedes: ADR-1, decision 3",
        "Supersedes: ADR-1 (the timeout; its other rules remain in force)",
        "## Context\n\nThis ADR supersedes ADR-1's choice of port.",
        "## Context\n\nThis ADR supersedes ADR-1\nonly for batch jobs.",
        "Supersedes: none",
        "- **Supersedes:** ADR-001, section 2",
        "## Context\n\nThe cache replaces 1 server.",
        "## Context\n\nThis replaces 1 server.",
        "```\nSupersedes ADR-1\n```",
    ],
)
def test_nothing_is_replaced_on_a_lesser_claim(convert, new):
    _, second = convert({"0001-old.md": "# Old\n", "0002-new.md": f"# New\n\n{new}\n"})
    assert not second.related.get("supersedes")


@pytest.mark.parametrize(
    ("name", "is_decision"),
    [
        ("0005-use-a-template-engine.md", True),
        ("0003-queues/README.md", True),
        ("use-queues.markdown", True),
        ("0000-template.md", False),
        ("ADR_TEMPLATE.md", False),
        ("ACME-ADR-0000-template.md", False),
        ("adr-template-v2.md", False),
        ("README.md", False),
        ("README.de.md", False),
        ("000-index.md", False),
    ],
)
def test_templates_and_indexes_are_not_decisions(decision, name, is_decision):
    assert (decision(f"# T\n\nStatus: Accepted{CONTENT}", name).kind == "decision") == is_decision


@pytest.mark.parametrize("name", ["000{}-x/README.md", "ACME-ADR-000{}-x.md", "ADR-API-00{}.md"])
def test_a_number_may_be_in_a_folders_name_or_after_a_projects_letters(convert, name):
    texts = {1: "# Old\n\nStatus: Superseded by ADR-2\n", 2: "# New\n"}
    first, second = convert({name.format(n): text for n, text in texts.items()})
    assert second.related == {"supersedes": [first]}


def test_outside_an_adr_folder_the_shape_tells(convert):
    shaped, plain = convert(
        {"a.md": f"# A\n\nStatus: Accepted{CONTENT}", "b.md": "# B\n\nStatus: Draft\n"}, "docs"
    )
    assert (shaped.kind, plain.kind) == ("decision", "")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# T\n\nStatus: Not implemented", "proposed"),
        ("# T\n\nStatus: Accepted, not implemented", "accepted"),
        ("# T\n\n## Status\n\nProposed\n\nAccepted", "accepted"),
        ("---\nadr_status: rejected\n---\n# T", "rejected"),
        ("# T\n\nStatus: Superseded → ADR-9", "superseded"),
        ("# Remove deprecated flags", "accepted"),
    ],
)
def test_a_status_comes_from_its_label_alone(convert, text, status):
    first, second = convert({"0001-a.md": text + CONTENT, "0002-b.md": "# B"})
    assert first.fields["status"] == status
    assert not second.related


@pytest.mark.parametrize(
    "text",
    [
        "# T\n\n## Status\n\nProposed | **Accepted** | Rejected | Superseded",
        "# T\n\nStatus: Proposed | Accepted | **Rejected**",
        "# T\n\nStatus: Entwurf / **Akzeptiert** / Abgelehnt",
        "# T\n\n## Status\n\n{accepted | rejected | … | superseded by ADR-0002}",
        "# T\n\n<table><tr>\n<th>Status</th>\n<td>Rejected</td>\n</tr></table>",
        "# T\n\n<b>Date:</b> 2020-01-02<br><b>Status:</b> Rejected",
        "# [DEPRECATED] T",
        "# T (withdrawn)",
        "# T\n\n_Rejected_",
        "# T\n\n#adr #status/rejected",
        "# T\n\nStatus: ❌",
        "# T\n\nStatus: Accepted\n\n> **Deprecated:** we poll now.",
        "# T\n\n![](https://example.com/badge/status-rejected-red)",
        "# T\n\n[![badge](https://example.com/badge/ADR/Rejected/red/)](README.md)",
        "# T\n\n## Status\n\n![status](https://example.com/badge/status-Rejected-red)",
        "# T\n\nStatus: Accepted, then superseded by ADR-2",
        "# T\n\nStatus: Accepted, 3 May 2020, and deprecated in 2022",
        "# T\n\nStatus: Accepted by the board. Superseded by ADR-2.",
        "# T\n\nStatus: Accepted\n\n> **Note:** This ADR has been superseded by ADR-002.",
        "# T\n\n## Status\n\nAccepted\n\nAmended by ADR-3. Superseded by ADR-2.",
        f"# T\n\nStatus: Accepted{CONTENT}\nThis decision has since been\nsuperseded by ADR-2.",
        f"# T\n\nStatus: Accepted{CONTENT}\nThis decision has since been\nsuperseded by ADR-77.",
        "# T\n\nСтатус: Заменено ADR-2",
        "# T\n\n状态：已被 ADR-2 取代",
    ],
)
def test_any_other_sign_of_an_end_leaves_it_live_and_is_named(convert, text):
    first, second = convert({"0001-a.md": text + CONTENT, "0002-b.md": "# B"})
    (warning,) = first.document.source.warnings
    assert (first.fields["status"] in ("accepted", "proposed"), second.related) == (True, {})
    assert re.match("0001-a.md: the status in .* was not understood", warning)


@pytest.mark.parametrize(
    "new",
    [
        "## Context\n\nThis decision supersedes ADR-1.",
        "## Context\n\nThis decision supersedes [theirs](../other/0001-old.md).",
        "Supersedes: ADR-1, as it was slow",
        "Supersedes: ADR-9",
        "Supersedes [ADR 9](0009-x.md) (its §2 only), [ADR 1](0001-old.md) (read-only pools)",
        "Estado: Aprobada. Reemplaza a ADR-1",
    ],
)
def test_a_replacement_in_a_sentence_retires_nothing_and_is_named(convert, new):
    _, second = convert({"0001-old.md": "# Old\n", "0002-new.md": f"# New\n\n{new}\n"})
    (warning,) = second.document.source.warnings
    assert (second.related, warning.partition(" on ")[0]) == (
        {},
        "0002-new.md: nothing was retired",
    )


def test_a_changelog_dates_a_decision_by_its_earliest_entry(decision):
    text = "# T\n\n## Changelog\n\n- 2021-01-01: Reworded\n- 2020-03-04: Written" + CONTENT
    assert decision(text).created == "2020-03-04T00:00:00Z"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Datum: 8.3.2022\n\nStatus: Ersetzt durch ADR-2", "Status: Akzeptiert"),
        ("Datum: 2022-03-08\n\nStatus: Vervangen door ADR-2", "Status: Aanvaard"),
        ("Date : 2022-03-08\n\n## Statut\n\nRemplacé par [B](0002-b.md)", "État : Adoptée"),
        ("Fecha: 2022-03-08\n\nEstado: Reemplazada por ADR-2", "Estado: Aprobada"),
        ("Data: 2022-03-08\n\nStatus: Substituído pelo ADR-2", "Situação: Aceito"),
        ("Data: 2022-03-08\n\nStato: Sostituito da ADR-2", "Stato: Approvato"),
        ("Data: 08.03.2022\n\nStatus: Zastąpiona przez ADR-2", "Status: Przyjęta"),
        ("Дата: 08.03.2022\n\n## Статус: Заменено на ADR-2", "## Статус: Принято"),
        ("- 日期：2022年3月8日\n- 状态：已废弃", "状态：已采纳"),
    ],
)
def test_other_languages_give_the_same_status_and_date(convert, old, new):
    first, second = convert({"0001-a.md": f"# A\n\n{old}\n", "0002-b.md": f"# B\n\n{new}\n"})
    assert first.created == "2022-03-08T00:00:00Z"
    assert (first.fields["status"], second.fields["status"]) == ("superseded", "accepted")
    assert not first.document.source.warnings


@pytest.mark.parametrize(
    "months",
    [
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "januari februari maart april mei juni juli augustus september oktober november december",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
        "dicembre",
        "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października "
        "listopada grudnia",
        "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    ],
)
@pytest.mark.parametrize("form", ["8. {} 2022", "8 de {} de 2022", "le 8 {} 2022"])
def test_a_month_in_another_language(decision, months, form):
    read = [decision(f"# A\n\nDatum: {form.format(month)}\n").created for month in months.split()]
    assert read == [f"2022-{number:02}-08T00:00:00Z" for number in range(1, 13)]


def test_an_adr_in_another_language_is_told_by_its_shape(decision):
    text = "# A\n\nStatus: Abgelehnt\n\n## Kontext\n\nLangsam.\n\n## Entscheidung\n\nWir warten."
    fields = decision(text, folder="doku").fields
    assert (fields["status"], fields["summary"]) == ("rejected", "Wir warten.")
