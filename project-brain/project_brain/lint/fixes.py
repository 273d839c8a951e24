"""Lint's mechanical repairs. No committed record is changed, and no changed code is re-pinned."""

from __future__ import annotations

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.git import history
from project_brain.index.link_graph import file_resolver
from project_brain.lint.issue import Issue
from project_brain.markdown import frontmatter, links, sections
from project_brain.markdown.splice import Draft
from project_brain.notes.link_resolver import Resolver
from project_brain.recall.freshness import Freshness
from project_brain.writing import check_and_confirm
from project_brain.writing.note_writer import Writer


def fix(writer: Writer, issues: list[Issue]) -> list[Issue]:
    """Carry out the repairs that these issues have, and give those that were made."""
    by_file: dict[str, list[Issue]] = {}
    for issue in issues:
        if issue.repair and issue.repair[0] != "pin":
            edited = issue.repair[1] if issue.repair[0] == "link-back" else issue.path
            by_file.setdefault(edited, []).append(issue)
    resolver = file_resolver(writer.catalog)
    with writer.brain.lock():
        edited_files = [path for path in by_file if _edit(writer, resolver, path, by_file[path])]
    writer.finish(edited_files)
    fixed = [issue for path in edited_files for issue in by_file[path]]
    return fixed + _pin(writer, [issue for issue in issues if issue.repair == ("pin",)])


def describe(issue: Issue) -> str:
    """What the repair of an issue did."""
    if issue.repair[0] == "relink":
        return f"Pointed the link to {issue.repair[1]!r} at {issue.repair[2]}."
    if issue.repair[0] == "link-back":
        return f"Added a link back to the hub in {issue.repair[1]}."
    moved = issue.problem.partition(": ")[2]
    if issue.category != "unchecked-citation":
        return f"Followed the cited code: {moved}"
    return "Stamped a citation that was typed by hand, so that it can be checked."


def _edit(writer: Writer, resolver: Resolver, path: str, issues: list[Issue]) -> bool:
    brain = writer.brain
    if path.startswith("records/") and brain.repo:
        if history.is_committed(brain.repo, brain.shown(path)):
            return False
    try:
        draft = Draft(files.read_bytes(brain.file(path)))
        before = draft.text
        _relink(draft, resolver, path, {i.repair[1]: i.repair[2] for i in issues if i.path == path})
        for hub in (issue.path for issue in issues if issue.repair[0] == "link-back"):
            _link_back(draft, resolver.shortest_name(hub, path))
        if draft.text == before:
            return False
        writer.replace(path, draft.to_bytes())
    except Refused as refusal:
        writer.warnings.append(f"Left {brain.shown(path)} alone. {refusal.message}")
        return False
    return True


def _relink(draft: Draft, resolver: Resolver, source: str, meant: dict[str, str]) -> None:
    text = draft.text
    for link in reversed(links.find(text, frontmatter.read(text))):
        path = meant.get(link.target)
        if path is None or resolver.resolve(link.target, source, link.is_wiki):
            continue
        if not link.is_wiki:
            draft.replace(link.start, link.end, links.relative(path, source))
            continue
        close = text.index("]]", link.end)
        if "|" not in text[link.end : close] and not link.embed and "/" not in link.target:
            draft.replace(close, close, links.alias_mark(text, link) + link.target)
        draft.replace(link.start, link.end, resolver.shortest_name(path, source))


def _link_back(draft: Draft, hub: str) -> None:
    sections.write(draft, None, f"Back to the [[{hub}]].", append=True)
    if hub not in (link.target for link in links.find(draft.text, frontmatter.read(draft.text))):
        raise Refused("bad-section", "It ends inside a code fence. Close that first.")


def _pin(writer: Writer, issues: list[Issue]) -> list[Issue]:
    entries = writer.catalog.having("path", (issue.path for issue in issues))
    pinned = entries and check_and_confirm.fix(
        writer, check_and_confirm.check(Freshness(writer.catalog), entries)
    )
    return issues if pinned else []
