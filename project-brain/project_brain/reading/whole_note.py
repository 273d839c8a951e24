"""Everything about one note: its text, its present state, and what it is tied to."""

from __future__ import annotations

import re

from project_brain.base import secrets
from project_brain.base.errors import Missing
from project_brain.base.text import fold, unix_newlines
from project_brain.git import history
from project_brain.index import lookup, versions
from project_brain.index.condition import LIVE, at, of_kind
from project_brain.index.link_graph import LinkGraph
from project_brain.markdown import links, prose, sections
from project_brain.markdown.frontmatter import read as read_header
from project_brain.notes import note
from project_brain.notes.header_keys import RELATIONS
from project_brain.recall import freshness, results
from project_brain.writing import title_links

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.git.history import Commit
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.index.link_graph import Outgoing
    from project_brain.recall.freshness import CitationReport
    from project_brain.recall.results import Mention, Result

    class _OnRequest(TypedDict, total=False):
        history: list[Commit]

    class WholeNote(Result, _OnRequest):
        hash: str
        frontmatter: dict[str, object]
        sections: list[dict[str, object]]
        links: list[Outgoing]
        backlinks: list[str]
        citations: list[CitationReport]
        named_by: list[Mention]
        problem: dict[str, object] | None


_SHORTEST_MENTION = 4


def read(catalog: Catalog, entry: Entry, with_history: bool = False) -> WholeNote:
    brain, checks = catalog.brain, freshness.Freshness(catalog)
    loaded = note.load_redacted(brain, entry.path)
    problem = loaded.header.problem
    outgoing, backlinks = links_of(catalog, entry, loaded)
    described: WholeNote = {
        **results.describe(checks, entry, with_diff=False),  # type: ignore[typeddict-item]
        "hash": loaded.hash,
        "frontmatter": {**loaded.fields, **versions.inherited_fields(catalog, entry)},
        "body": loaded.body,
        "sections": [
            {
                "heading": secrets.redacted(section.title),
                "level": section.level,
                "line": section.line,
            }
            for section in sections.sections(loaded.text, loaded.header.body_start)
        ],
        "links": outgoing,
        "backlinks": backlinks,
        "citations": [checks.report(checked) for checked in checks.of(entry)],
        "named_by": [results.mention(brain, other) for other in _naming(catalog, entry)],
        "problem": {"line": problem[0], "message": problem[1]} if problem else None,
    }
    if with_history:
        described["history"] = (
            history.of_file(brain.repo, brain.shown(entry.path)) if brain.repo else []
        )
    return described


def _naming(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The records that name it or, before it was amended, an earlier version. Oldest first."""
    own = [*(version.key for version in versions.earlier(catalog, entry)), entry.key]
    found = {other.path: other for key in own for other in catalog.naming(key, *RELATIONS)}
    return [other for other in found.values() if other.key not in own or not own[1:]]


def project_index(catalog: Catalog, name: str) -> Entry | None:
    """In the personal vault, a project's name or folder means its index."""
    if not catalog.brain.is_personal:
        return None
    from project_brain.vault import projects

    return projects.index_of(catalog, name)


def only_elsewhere(catalog: Catalog, name: str) -> Missing | None:
    """The error for a note that recall has offered from another worktree."""
    from project_brain.recall import unmerged_notes

    with unmerged_notes.in_worktrees(catalog) as siblings:
        found = lookup.matches(siblings.catalog, name) if siblings.holders else []
        folders = [siblings.holders[e.path][1] for e in found if siblings.is_absent_here(e)]
    if not folders:
        return None
    return Missing(
        "no-such-note",
        f"{name!r} is not on this branch, but in the worktree {folders[0]}. "
        "To read it, give that folder as `cwd`, or with -C.",
    )


def links_of(catalog: Catalog, entry: Entry, loaded: note.Note) -> tuple[list[Outgoing], list[str]]:
    """A note's links, and the paths of the notes that link to any version of it."""
    own = (entry, *versions.earlier(catalog, entry))
    with LinkGraph(catalog) as graph:
        sources = {source.path for version in own for source in graph.backlinks(version)}
        outgoing = graph.outgoing(loaded)
    shown = secrets.redacted(outgoing) if entry.has_credential else outgoing
    return shown, sorted(map(catalog.brain.shown, sources))


def suggest_links(catalog: Catalog, text: str, source: str = "") -> list[dict[str, str]]:
    """Live notes whose title, file name or alias the text mentions without linking to them."""
    text = unix_newlines(text)
    header = read_header(text)
    resolver = catalog.resolver()
    linked = {resolver.resolve(k.target, source, k.is_wiki) for k in links.find(text, header)}
    mentioned = _phrase(prose.visible(text, header.body_start))
    suggestions = []
    for entry in catalog.notes(LIVE & ~of_kind("update") & ~at([source])):
        names = (entry.title, entry.path.rpartition("/")[2][:-3], *entry.get_list("aliases"))
        for name in names if entry.path not in linked else ():
            phrase = _phrase(name)
            if len(phrase.strip()) >= _SHORTEST_MENTION and phrase in mentioned:
                link = title_links.wikilink(catalog, entry, source)
                suggestions.append(
                    {"path": catalog.brain.shown(entry.path), "mention": name, "link": link}
                )
                break
    return sorted(suggestions, key=lambda suggestion: -len(suggestion["mention"]))


def _phrase(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", fold(text))) + " "
