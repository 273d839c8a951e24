"""The map as Markdown. Nothing in it depends on the clock or the machine."""

from __future__ import annotations

import re
from collections import Counter
from urllib.parse import quote

from project_brain.base.text import digest_text, plural
from project_brain.codemap import diagram
from project_brain.codemap.module_summary import Atlas
from project_brain.codemap.survey import is_test
from project_brain.git.history import RECENT_COMMITS
from project_brain.reading.views import escape, table

OVERVIEW = "index.md"
_FILES_SHOWN = 40
_DECLARATIONS_SHOWN = 8
_NOTES_SHOWN = 50


def slug(path: str) -> str:
    """Readable, and different for `a-b/` and `a/b/` even where names ignore case."""
    words = "-".join(re.findall(r"[a-z0-9]+", path.lower()))[-60:].strip("-")
    return f"{words or 'root'}-{digest_text(path)[:6]}"


def name_of(module: str) -> str:
    return slug(module) + ".md"


def _code(text: str) -> str:
    return "`" + text.replace("`", "'").replace("|", "\\|") + "`"


def _link(module: str) -> str:
    return f"[{_code(module)}]({name_of(module)})"


def overview(atlas: Atlas, scope: str, has_graph: bool) -> str:
    languages = Counter(source.language for source in atlas.sources.values())
    mix = ", ".join(f"{name} {count:,}" for name, count in languages.most_common())
    rows = (
        [
            _link(module),
            *(f"{n:,}" for n in (len(paths), atlas.lines(module), atlas.churn(module))),
            str(len(atlas.notes_on(module))),
        ]
        for module, paths in atlas.members.items()
    )
    unnoted = [f"1. {_code(path)}: {_bustle(atlas, path)}" for path in atlas.unnoted()]
    return "\n\n".join(
        [
            "# Code map" + (f" of {_code(scope)}" if scope else ""),
            f"{plural(len(atlas.sources), 'source file')} ({mix}).",
            *_imports(atlas, has_graph),
            "## Modules",
            table(("Module", "Files", "Lines", "Churn", "Notes"), rows),
            "A folder's module holds whatever is not listed apart. "
            f"Churn counts changes to its files in the last {RECENT_COMMITS} commits.",
            "## Busiest code with no notes",
            "\n".join(unnoted) or "None.",
        ]
    )


def _bustle(atlas: Atlas, path: str) -> str:
    size = f"{plural(atlas.commits[path], 'commit')}, {plural(atlas.sources[path].lines, 'line')}"
    return size + (f", used by {plural(n, 'file')}" if (n := atlas.importers[path]) else "")


def _imports(atlas: Atlas, has_graph: bool) -> list[str]:
    shown = [m for m in atlas.members if not atlas.is_tests(m)] or list(atlas.members)
    links = {link: count for link, count in atlas.links.items() if set(link) <= set(shown)}
    drawn = diagram.readable(links, {module: atlas.lines(module) for module in shown})
    origin = "import statements" + (" and Graphify's graph" if has_graph else "")
    caption = f"From {origin}. A number counts the files that import, if more than one does."
    if len(drawn) < len(links):
        caption += (
            f" Left out: {plural(len(links) - len(drawn), 'arrow')} that longer paths imply, or that"
            " close a cycle. Each module's page has them all."
        )
    if len(shown) < len(atlas.members):
        caption += " Tests are not drawn."
    return ["## Imports", f"```mermaid\n{diagram.mermaid(shown, drawn)}\n```", caption]


def module_page(atlas: Atlas, module: str, to_brain: str) -> str:
    """`to_brain` is the relative path from the page's folder to the brain's."""
    paths = atlas.busiest_first(atlas.members[module])
    rows = (
        [
            _code(path),
            f"{atlas.sources[path].lines:,}",
            str(atlas.commits[path]),
            _main(atlas, path),
        ]
        for path in paths[:_FILES_SHOWN]
    )
    notes = [
        f"- [{escape(note.title)}]({to_brain}{quote(note.path)}) ({escape(note.kind)})"
        + " **DISPUTED**" * (note.key in atlas.disputed)
        for note in atlas.notes_on(module)
    ]
    strongest = sorted(atlas.links.items(), key=lambda item: (-item[1], item[0]))
    uses = [f"{_link(target)} ({n})" for (source, target), n in strongest if source == module]
    users = [f"{_link(source)} ({n})" for (source, target), n in strongest if target == module]
    parts = [
        f"# {_code(module)}",
        f"{plural(len(paths), 'file')}, {plural(atlas.lines(module), 'line')}, "
        f"churn {atlas.churn(module):,}. Back to the [map]({OVERVIEW}).",
        f"Imports: {', '.join(uses) or 'no other module'}.",
        f"Imported by: {', '.join(users) or 'no other module'}.",
        "## Files",
        table(("File", "Lines", "Commits", "Main declarations"), rows),
        _more(len(paths) - _FILES_SHOWN),
        "## Notes",
        "\n".join(notes[:_NOTES_SHOWN]) or "No live note cites this module.",
        _more(len(notes) - _NOTES_SHOWN),
    ]
    return "\n\n".join(filter(None, parts))


def _more(count: int) -> str:
    return f"And {count:,} more." if count > 0 else ""


def _main(atlas: Atlas, path: str) -> str:
    names = [] if is_test(path) else atlas.sources[path].declarations
    left = len(names) - _DECLARATIONS_SHOWN
    return ", ".join(
        [*map(_code, names[:_DECLARATIONS_SHOWN]), *([f"+{left}"] if left > 0 else [])]
    )
