"""The pages that the mirror generates: the tables, a note for each branch, and where work stands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from project_brain.base import clock
from project_brain.branches.branch_list import BranchSurvey
from project_brain.integrations.obsidian.copies import VaultCopies
from project_brain.markdown import frontmatter
from project_brain.reading import branch_report, views

if TYPE_CHECKING:
    from project_brain.reading.branch_report import BranchNote, BranchReport

_ITEM_LENGTH = 600


def add(copies: VaultCopies) -> list[str]:
    """Gives their places. None holds the time, so a page changes only when the brain does."""
    tables = []
    for name, text in views.render(copies.catalog, copies.places.link_to).items():
        place = copies.places.free(name)
        copies.add(place, text)
        tables.append((text.partition("\n")[0].removeprefix("# "), place))
    branches = []
    for note in _branch_notes(copies):
        place = copies.places.free(f"branches/{note['name']}.md")
        copies.add(place, _branch_page(copies, note))
        branches.append((note, place))
    pointer = copies.places.free("ACTIVE_CONTEXT.md")
    copies.add(pointer, _active_context(copies, tables, branches))
    return [pointer, *(place for _, place in (*tables, *branches))]


def _branch_notes(copies: VaultCopies) -> list[BranchReport]:
    if copies.catalog.brain.repo is None:
        return []
    with BranchSurvey(copies.catalog) as survey:
        return [branch_report.describe(survey, survey.line(name)) for name in survey.names()]


def _active_context(
    copies: VaultCopies, tables: list[tuple[str, str]], branches: list[tuple[BranchReport, str]]
) -> str:
    project = copies.places.folder.rpartition("/")[2]
    fields = {"active_repo": project, "active_branch": copies.catalog.brain.branch() or None}
    sections: dict[str, list[str]] = {}
    for note, place in branches:
        if note["current"]:
            fields["branch_note"] = f"[[{copies.places.folder}/{place.removesuffix('.md')}]]"
            sections["Checked out"] = [copies.places.link(note["name"], place)]
            sections.update(_work_sections(note))
    index = copies.catalog.by_path("wiki/index.md")
    sections["Notes"] = [
        *([copies.places.link_to(index)] if index else []),
        *(copies.places.link(*t) for t in tables),
    ]
    sections["Branches"] = [
        f"{copies.places.link(n['name'], place)} ({n['state']})" for n, place in branches
    ]
    notice = "This folder is a copy of the project's `.brain/`. Edits made here do not reach it."
    filled = {heading: items for heading, items in sections.items() if items}
    return frontmatter.compose(fields, f"# {_plain(project)}\n\n{notice}\n\n{_sections(filled)}")


def _work_sections(note: BranchReport) -> dict[str, list[str]]:
    return {
        "Last handoff": [_plain(handoff["summary"]) for handoff in note["handoffs"]],
        "Blocked on": list(map(_plain, note["blocked"])),
        "Next steps": list(map(_plain, note["next"])),
    }


def _branch_page(copies: VaultCopies, note: BranchReport) -> str:
    def mention(other: BranchNote) -> str:
        entry = copies.catalog.by_key(other["id"])
        return (
            copies.places.link_to(entry)
            if entry
            else f"{_plain(other['title'])} (not on this branch)"
        )

    fields = {
        "branch": note["name"],
        "status": note["state"],
        "merged_into": note["into"],
        "merged_at": note["landed_at"],
        "last_agent": note["last_agent"],
        "last_activity": note["last_activity"],
    }
    overview = {
        "Purpose": note["purpose"],
        "State": f"{note['state']} ({note['evidence']})",
        "Forked from": note["fork"]["branch"] if note["fork"] else None,
    }
    merge = note["merge"]
    sections = {
        "Overview": [f"{label}: {_plain(value)}" for label, value in overview.items() if value],
        **_work_sections(note),
        "Changes log": [
            f"{clock.day(e['created'])} {_plain(e['type'])}: {mention(e)}" for e in note["log"]
        ],
        "Commits": [_plain("{commit} {date:.10} {subject}".format(**c)) for c in note["commits"]],
        "Notes affected": [f"{mention(other)}: {other['how']}" for other in note["notes"]],
        "Merge summary": [_plain(merge["summary"] or merge["title"])] if merge else [],
    }
    stated = {key: value for key, value in fields.items() if value}
    return frontmatter.compose(stated, f"# Branch {_plain(note['name'])}\n\n{_sections(sections)}")


def _sections(sections: dict[str, list[str]]) -> str:
    return "\n\n".join(
        f"## {heading}\n\n" + ("\n".join(f"- {item}" for item in items) or "None.")
        for heading, items in sections.items()
    )


def _plain(text: str) -> str:
    return views.escape(text, _ITEM_LENGTH)
