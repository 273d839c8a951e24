"""Move a page, and keep every link to and from it working."""

from __future__ import annotations

import os
import posixpath

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import fold
from project_brain.index.link_graph import LinkGraph
from project_brain.markdown import frontmatter, links
from project_brain.markdown.fields import as_list, by_name
from project_brain.markdown.splice import Draft
from project_brain.notes import scan
from project_brain.notes.link_resolver import Resolver
from project_brain.writing import add_note, note_writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.writing.receipt import Receipt


def move(writer: note_writer.Writer, entry: Entry, destination: str) -> Receipt:
    brain, old = writer.brain, entry.path
    if entry.is_record:
        raise Refused("is-record", "Records stay where they are. Only pages can be moved.")
    folder = destination.endswith("/")
    new = add_note.page_path(brain, destination + (posixpath.basename(old) if folder else ""))
    if new == old:
        raise Refused("exists", f"The page is already at {brain.shown(new)}.")
    graph = LinkGraph(writer.catalog)
    # Links to a namesake count too: the move could capture them.
    namesakes = writer.catalog.resolver().candidates(posixpath.basename(new))
    affected = [entry, *writer.catalog.having("path", namesakes)]
    sources = {e.path for target in affected for e in graph.backlinks(target) if not e.is_record}
    with brain.lock():
        note_writer.check_name_is_free(brain, new, moving=old)
        after = Resolver([new if path == old else path for path in scan.all_files(brain)])
        drafts = {path: Draft(files.read_bytes(brain.file(path))) for path in (old, *sources)}
        changed = [p for p, draft in drafts.items() if _relink(graph, after, draft, p, old, new)]
        page = drafts.pop(old)
        # Records never change, so their links and references find the page by its former paths.
        former = [*as_list(by_name(frontmatter.read(page.text).fields).get("moved_from")), old]
        frontmatter.set_field(page, "moved_from", [p for p in former if p != new])
        contents = {path: drafts[path].to_bytes() for path in changed if path != old}
        writer.replace(old, page.to_bytes())
        os.makedirs(os.path.dirname(brain.file(new)), exist_ok=True)
        files.replace(brain.file(old), brain.file(new))
        for path, data in contents.items():
            writer.replace(path, data)
    graph.close()
    writer.finish([old, new, *contents])
    rewritten = sorted(map(brain.shown, contents))
    return writer.receipt(
        {"id": new, "path": brain.shown(new)}, {"old": brain.shown(old), "rewritten": rewritten}
    )


def _relink(graph: LinkGraph, after: Resolver, draft: Draft, path: str, old: str, new: str) -> bool:
    """Rewrite the links that would lead elsewhere after the move. True if there were any."""
    source, before = new if path == old else path, draft.text
    for link in reversed(links.find(before, frontmatter.read(before))):
        meant = graph.destination(link.target, path, link.is_wiki) if link.target else None
        if meant is None:
            code = (
                graph.project_file(link.target, path) if link.target and not link.is_wiki else None
            )
            if code and graph.project_file(link.target, source) != code:
                draft.replace(link.start, link.end, links.relative(code, graph.brain.shown(source)))
            continue
        was_moved = meant == old
        meant = new if was_moved else meant
        if not link.is_wiki:
            if was_moved or path == old or after.resolve(link.target, source, False) != meant:
                draft.replace(link.start, link.end, links.relative(meant, source))
        elif not meant.startswith("records/"):
            recased = was_moved and fold(old) == fold(new)
            if recased or after.resolve(link.target, source) != meant:
                draft.replace(link.start, link.end, after.shortest_name(meant, source))
    return draft.text != before
