"""Point `[[Title]]` at the note's file as it is written, since a record cannot be repaired later."""

from __future__ import annotations

from project_brain.base.text import one_line
from project_brain.index import lookup, versions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.writing.note_writer import Writer


def wikilink(catalog: Catalog, target: Entry, source: str = "") -> str:
    """A link to the note from the one at `source`, labelled with its title."""
    name = catalog.resolver().shortest_name(target.path, source)
    label = " ".join(target.title.translate(str.maketrans("[]|", "() ")).split())
    return f"[[{name}]]" if label == name else f"[[{name}|{label}]]"


def resolved(writer: Writer, body: str, source: str = "") -> str:
    """The text, with each link that is one note's title made `[[file|what was typed]]`."""
    if "[[" not in body:
        return body
    from project_brain.index.link_graph import file_resolver
    from project_brain.markdown import frontmatter, links

    catalog, resolver = writer.catalog, file_resolver(writer.catalog)
    for link in reversed(links.find(body, frontmatter.Header())):
        if not link.is_wiki or not link.target or resolver.resolve(link.target, source):
            continue
        close = body.index("]]", link.end)
        typed, end = link.target, link.end
        found = lookup.by_title(catalog, typed)
        if not found and link.anchor:  # The # may be part of the title, as in "Use C# 12".
            typed = body[link.start : close].partition("|")[0].removesuffix("\\")
            found, end = lookup.by_title(catalog, typed.strip()), link.start + len(typed)
        if len(found) == 1:
            if "|" not in body[end:close] and not link.embed:
                label = links.alias_mark(body, link) + typed
                body = body[:close] + label + body[close:]
            name = resolver.shortest_name(versions.current(catalog, found[0]).path, source)
            body = body[: link.start] + name + body[end:]
        elif found:
            options = ", ".join(entry.key for entry in found[:4])
            writer.warnings.append(
                f"[[{one_line(typed, 80)}]] could be {options}, so it links to nothing. "
                "Put one of those in the brackets."
            )
    return body
