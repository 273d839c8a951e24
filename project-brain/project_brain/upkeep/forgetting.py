"""Remove notes, so that no other note's status or pin changes and nothing is left dangling."""

from __future__ import annotations

import os
import posixpath
import re
from contextlib import closing

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import decode, digest, one_line
from project_brain.context.brief import compose
from project_brain.git import history, objects, removals, staged, trees
from project_brain.index import queries, traces, versions
from project_brain.index.catalog import Catalog
from project_brain.index.condition import with_header_key
from project_brain.index.entry import Entry
from project_brain.index.link_graph import LinkGraph
from project_brain.markdown import frontmatter, links
from project_brain.markdown.splice import Draft
from project_brain.notes import names, note, scan
from project_brain.upkeep import stand_ins, unlinking
from project_brain.writing import edit_note
from project_brain.writing.note_writer import Writer

_INDEX = "wiki/index.md"


def _any_name_of(notes: list[Entry]) -> re.Pattern[str]:
    """Finds a note's title, or its file's name."""
    stems = (posixpath.basename(entry.path).removesuffix(".md") for entry in notes)
    known = filter(None, (*(entry.title for entry in notes), *stems))
    spelt = (r"\s+".join(map(re.escape, name.split())) for name in known)
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelt)})(?!\w)", re.IGNORECASE)


class Forgetting:
    """All that forgetting these notes does. The preview and the removal share it.

    `notes` include their earlier versions, and `bookkeeping` is the updates about them alone.
    `pages` and `stand_ins` hold new bytes by path, and so does `retitled`, for the updates that
    repeat a title and also bear on other notes. `closed` stay as the notes left them, and
    `still_naming` are the open records about them. `corrections` are later versions, which stay.
    Of the notes' paths, `committed` were in some commit, and `in_history` with their present text.
    `unsaved_reasons` are the updates with text of their own that no commit has.
    """

    def __init__(self, catalog: Catalog, named: list[Entry]) -> None:
        self.catalog, brain = catalog, catalog.brain
        every = (each for entry in named for each in (entry, *versions.earlier(catalog, entry)))
        self.notes = list({entry.path: entry for entry in every}.values())
        self.committed = {entry.path for entry in self.notes if self._was_ever_committed(entry)}
        self.in_history = set(filter(self._is_in_history, self.committed))
        self._read: dict[str, bytes] = {}
        self._name = _any_name_of(self.notes)
        removed = removals.OtherBranches(brain.repo, brain.prefix).removed() if brain.repo else {}
        self.also_removed_on = sorted(
            {removed[path] for e in self.notes if (path := brain.shown(e.path)) in removed}
        )
        later = {each.key: each for entry in self.notes for each in versions.later(catalog, entry)}
        going = {entry.key for entry in self.notes}
        staying = (each for each in later.values() if each.key not in going)
        self.corrections = [each for each in staying if not versions.is_stand_in(each)]
        self._follow_references(removed)
        reasons = (update for update in self.bookkeeping if update.summary)
        self.unsaved_reasons = [
            update for update in reasons if not self._was_ever_committed(update)
        ]
        self._gone = {entry.path for entry in (*self.notes, *self.bookkeeping, *self._repeating)}
        self.retitled = dict(map(self._retitled, self._repeating))
        with closing(LinkGraph(catalog)) as graph:
            self.pages, linked = self._unlinked(graph)
            self.adopted = self._adopt_orphans(graph)
        self.stand_ins = dict(
            stand_ins.compose(catalog, entry, entry.path in linked)
            for entry in self.notes
            if self._needs_stand_in(entry) or entry.path in linked
        )

    def _is_committed(self, path: str) -> bool:
        brain = self.catalog.brain
        return bool(brain.repo and history.is_committed(brain.repo, brain.shown(path)))

    def _was_ever_committed(self, entry: Entry) -> bool:
        """Under any of its names, and also where only a tag or the stash leads to it."""
        brain, names = self.catalog.brain, (entry.path, *entry.get_list("moved_from"))
        paths = map(history.literal, map(brain.shown, names))
        return bool(brain.repo and history.commits(brain.repo, "-1", "--all", "--", *paths))

    def _is_in_history(self, path: str) -> bool:
        brain = self.catalog.brain
        assert brain.repo
        shown = brain.shown(path)
        written = trees.written(brain.repo, ["--all"], shown)
        return objects.is_stored(brain.repo, shown, files.read_bytes(brain.file(path)), written)

    def _follow_references(self, removed_elsewhere: dict[str, str]) -> None:
        catalog, keys = self.catalog, {entry.key for entry in self.notes}
        own = {entry.n for entry in self.notes}
        named: dict[int, set[str | None]] = {}
        affected = set()
        for n, relation, key in queries.references(catalog):
            named.setdefault(n, set()).add(key)
            if n in own and relation in ("supersedes", "closes", "updates"):
                affected.add(key)
        naming = catalog.having("n", (n for n in named.keys() - own if named[n] & keys))
        updates = [
            entry
            for entry in naming
            if entry.kind == "update"
            and not versions.is_stand_in(entry)
            # Git may take a file that two branches delete for a conflict.
            and catalog.brain.shown(entry.path) not in removed_elsewhere
        ]
        # A status that an earlier version was given may count for its correction.
        corrected = {key for e in self.corrections for key in versions.earlier_keys(catalog, e)}
        self.bookkeeping = [
            entry
            for entry in updates
            if named[entry.n] <= keys and not (entry.get("to") and named[entry.n] & corrected)
        ]
        titles = tuple(one_line(entry.title, 100) for entry in self.notes)
        self._repeating = [
            entry
            for entry in updates
            if entry not in self.bookkeeping and entry.title.partition(": ")[2].startswith(titles)
        ]
        staying = [entry for entry in naming if entry not in self.bookkeeping]
        self._named = {key for entry in staying for key in named[entry.n]}
        self.still_naming = [
            entry
            for entry in staying
            if entry.live and keys & {entry.get(key) for key in ("plan", "violates", "target")}
        ]
        self.closed = [
            entry
            for entry in catalog.having("key", affected - keys - {None})
            if not versions.is_stand_in(entry) and entry.status != entry.written_status
        ]

    def _retitled(self, update: Entry) -> tuple[str, bytes]:
        """The same record under a title and a file name that have none of the note's words."""
        is_of_one = update.get("to") and len(update.get_list("updates")) == 1
        about = "a forgotten version" if is_of_one else "several notes"
        title = f"{update.title.partition(': ')[0]}: {about}"
        draft = self._draft(update.path)
        frontmatter.set_field(draft, "title", title)
        name = names.record_name(update.created, title, update.key)
        return posixpath.join(posixpath.dirname(update.path), name), draft.to_bytes()

    def _needs_stand_in(self, entry: Entry) -> bool:
        """Another branch may name a committed record at any time."""
        if entry.key in self._named or stand_ins.has_effects(entry):
            return True
        if not entry.is_record or entry.path in self.committed:
            return entry.is_record
        later = self.catalog.notes(with_header_key("after"))
        return any(entry.key in e.get_list("after") for e in later if e.path not in self._gone)

    def _draft(self, path: str) -> Draft:
        self._read[path] = files.read_bytes(self.catalog.brain.file(path))
        return Draft(self._read[path])

    def _unlinked(self, graph: LinkGraph) -> tuple[dict[str, bytes], set[str | None]]:
        """The pages without their links, and the notes that something still points at."""
        sources = {e.path: e for entry in self.notes for e in graph.backlinks(entry)}
        pages: dict[str, bytes] = {}
        linked: set[str | None] = set()
        for path in sorted(sources.keys() - self._gone):

            def meant(link: links.Link, source: str = path) -> str | None:
                return graph.destination(link.target, source, link.is_wiki)

            if sources[path].is_record and self._is_committed(path):
                text = note.load(self.catalog.brain, path).text
            else:
                draft = self._draft(path)
                unlinking.remove_links(draft, lambda link: meant(link) in self._gone, self._name)
                text = draft.text
                if draft.to_bytes() != self._read[path]:
                    pages[path] = draft.to_bytes()
            linked.update(map(meant, links.find(text, frontmatter.read(text))))
        prefix = self.catalog.brain.prefix
        for entry in self.catalog.notes(with_header_key("sources")):
            for source in entry.get_list("sources") if entry.path not in self._gone else ():
                linked.add(graph.destination(source.removeprefix(prefix), entry.path, True))
        return pages, linked

    def _adopt_orphans(self, graph: LinkGraph) -> list[Entry]:
        """The index takes over the links to pages that nothing else leads to."""
        catalog, index = self.catalog, self.catalog.by_path(_INDEX)
        if index is None or _INDEX in self._gone:
            return []
        led_to = {
            str(link["path"]).removeprefix(catalog.brain.prefix)
            for entry in self.notes
            for link in graph.outgoing(note.load(catalog.brain, entry.path))
        }
        orphans = [
            page
            for page in catalog.having("path", sorted(led_to - self._gone - {_INDEX}))
            if page.live
            and page.path.startswith("wiki/")
            and all(source.path in self._gone for source in graph.backlinks(page))
        ]
        if orphans:
            draft = Draft(self.pages[_INDEX]) if _INDEX in self.pages else self._draft(_INDEX)
            for page in orphans:
                edit_note.add_link(catalog, draft, index, page)
            self.pages[_INDEX] = draft.to_bytes()
        return orphans

    def still_named_in(self) -> list[str]:
        """The files that will go on holding a title, in words that someone wrote or in a link."""
        brain, new = self.catalog.brain, {**self.stand_ins, **self.retitled, **self.pages}
        staying = {*scan.Scan(brain).paths(), *new} - self._gone
        return [
            path
            for path in sorted(staying)
            if self._name.search(
                decode(new.get(path) or files.read_if_present(brain.file(path)) or b"")
            )
        ]

    def carry_out(self, writer: Writer) -> None:
        """The notes go last, so a run that is cut short can be repeated."""
        brain = writer.brain
        expected = {
            **{entry.path: entry.hash for entry in self.notes},
            **{path: digest(self._read[path]) for path in self.pages},
        }
        made = {**self.stand_ins, **self.retitled}
        new = {path: data for path, data in made.items() if not os.path.lexists(brain.file(path))}
        removed = [e.path for e in (*self._repeating, *self.bookkeeping, *reversed(self.notes))]
        with brain.lock():
            for path, known in expected.items():
                if digest(files.read_bytes(brain.file(path))) != known:
                    raise Refused(
                        "stale-hash", f"{brain.shown(path)} has just changed. Run `forget` again."
                    )
            for path, data in {**new, **self.pages}.items():
                writer.replace(path, data)
            for path in removed:
                files.remove_if_present(brain.file(path))
        writer.finish([*new, *self.pages, *removed])
        # Agents without hooks read the saved brief, which may quote the notes.
        if scan.is_generated(os.path.join(brain.folder, scan.BRIEF_FILE)):
            compose.save(brain, compose.build(writer.catalog)["text"])
        traces.erase(writer.catalog)
        if brain.repo:
            staged.drop(brain.repo, [brain.shown(path) for path in removed])
