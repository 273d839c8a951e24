"""Edit a page in place. Every byte that the edit does not name stays as it was."""

from __future__ import annotations

from project_brain.base import files
from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import digest, unix_newlines
from project_brain.citations.citation import ABOUT_KEY, Citation
from project_brain.git import history
from project_brain.index import lookup
from project_brain.markdown import frontmatter, links, sections
from project_brain.markdown.fields import as_words
from project_brain.markdown.splice import Draft
from project_brain.notes.header_keys import RULE_NAMES
from project_brain.notes.kinds import DECISION_KINDS, kind_of
from project_brain.notes.note import Note
from project_brain.writing import (
    add_note,
    amendments,
    citing,
    edit_citations,
    forbidding,
    rules,
    title_links,
    update_status,
    validation,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt
    from project_brain.writing.request import WriteRequest

_LINK_HEADINGS = ("related", "see also", "links")


def edit(writer: Writer, entry: Entry, request: WriteRequest) -> Receipt:
    _check_options(request)
    is_committed = _is_committed(writer, entry, request.amend)
    if is_committed:
        amendments.check_amendable(writer.catalog, entry)
        uncite = amendments.as_first_cited(writer.catalog, entry, request.uncite)
        request = request._replace(uncite=uncite)
    if request.expected_hash is None and not entry.is_record:
        raise WrongCall("missing-argument", "A page is edited in place. Give --hash from `read`.")
    kind, cwd = kind_of(entry.kind), request.cwd
    forbid = forbidding.cleaned(kind, request.rules.get("forbid", ()))
    added = rules.cleaned(kind, request.rules)
    changes = writer.clean(validation.shaped(writer, kind, request.fields))
    title = changes.pop("title", None) if request.title is None else request.title
    if entry.kind == "config":
        validation.hide_secret_default(writer, entry.title, changes)
    checker = citing.checker_for(writer.brain)
    pinned = citing.pin_all(checker, writer.brain, request.cite, cwd)
    places = citing.unwatched(checker, writer.brain, request.about, cwd)
    linked = [lookup.require(writer.catalog, name, cwd) for name in request.link]
    trial = []
    with writer.brain.lock():
        old = _unchanged_bytes(writer, entry, request.expected_hash)
        if is_committed:
            old = amendments.as_it_stands(writer.catalog, entry, old)
        note, draft = Note(entry.path, old), Draft(old)
        validation.check_changes(kind, changes, note.fields)
        if request.tag:
            tags = changes.get("tags") or note.get_list("tags")
            changes["tags"] = as_words([*tags, *request.tag])
        if (pinned or places) and entry.kind in DECISION_KINDS and entry.is_record:
            changes["after"] = _decisions_seen(writer.catalog, entry, pinned + places) or None
        for key, value in changes.items():
            frontmatter.set_field(draft, key, value)
        if title is not None:
            _retitle(draft, note, add_note.clean_title(writer, title))
        if request.body is not None:
            text = unix_newlines(writer.clean(request.body))
            text = title_links.resolved(writer, text, entry.path)
            sections.write(draft, request.section, text, request.append)
        for target in linked:
            add_link(writer.catalog, draft, entry, target)
        # Citations come after the text, since a pin records the lines of which the note speaks.
        note = Note(entry.path, draft.to_bytes())
        if pinned or request.quote or places or request.uncite:
            cites = edit_citations.fields(writer, checker, entry, note, request, pinned, places)
            note = _with_lists(draft, note, cites)
        if forbid or pinned or places or request.uncite or changes:
            spared = forbidding.after_edit(writer, checker, entry, note, forbid)
            note = _with_lists(draft, note, spared)
        if added or request.uncite or changes.keys() & RULE_NAMES:
            trial = _change_rules(writer, entry, draft, note, added, cwd)
        new = draft.to_bytes()
        if entry.kind == "hub" and len(new) > len(old):
            validation.check_hub_size(Note(entry.path, new).body)
        if new != old and not is_committed:
            writer.replace(entry.path, new)
    if is_committed:
        if new == old and not pinned and changes.get("status") in (None, entry.status):
            raise WrongCall("no-change", f"{entry.key} says that already. Nothing was written.")
        corrected, repinned = Note(entry.path, new), {pin.written for pin in pinned}
        receipt = amendments.write(writer, entry, corrected, changes.get("status"), repinned)
        return {**receipt, "trial": trial}
    writer.finish([entry.path])
    edited = writer.catalog.by_path(entry.path)
    if edited and changes.get("status") not in (None, edited.status):
        # An earlier record said otherwise.
        update_status.update(writer, [edited], changes["status"])
    path = writer.brain.shown(entry.path)
    return writer.receipt({"id": entry.key, "path": path}, {"hash": digest(new), "trial": trial})


def _check_options(request: WriteRequest) -> None:
    if request.body is None and (request.section is not None or request.append):
        raise WrongCall("missing-argument", "--section and --append need --body.")
    citations = (request.cite, request.quote, request.about, request.uncite)
    lists = (request.fields, request.link, request.tag, *citations, *request.rules.values())
    if not any(lists) and request.title is None and request.body is None:
        raise WrongCall(
            "missing-argument",
            "Name a change: --set, --body, --title, --link or --cite. An empty value is none.",
        )


def _unchanged_bytes(writer: Writer, entry: Entry, expected_hash: str | None) -> bytes:
    """The note's file. Refused if it has changed since the caller read it."""
    data = files.read_bytes(writer.brain.file(entry.path))
    if digest(data) != (entry.hash if expected_hash is None else expected_hash):
        raise Refused(
            "stale-hash",
            f"{writer.brain.shown(entry.path)} has changed since that hash was read. "
            "Read it again, then redo the edit with the new hash.",
        )
    return data


def _with_lists(draft: Draft, note: Note, lists: dict[str, list[str]]) -> Note:
    """Set those that differ from the draft's `note`, and return the note that it then holds."""
    for key, entries in lists.items():
        if entries != note.get_list(key):
            frontmatter.set_field(draft, key, entries or None)
    return Note(note.path, draft.to_bytes())


def _change_rules(
    writer: Writer, entry: Entry, draft: Draft, note: Note, added: dict[str, list[str]], cwd: str
) -> list[str]:
    """Try the rules of a draft that has the rest of the edit, and add the new ones to it."""
    kept = {key: note.get_list(key) for key in RULE_NAMES}
    stored = (*note.get_list("cites"), *note.get_list(ABOUT_KEY))
    places = [Citation.read(text, writer.brain.root) for text in stored]
    proposed = rules.ProposedRules(writer, added, kept, places, cwd)
    trial = rules.tried(proposed, note.status, rules.status_after_edit(entry, note))
    _with_lists(draft, note, proposed.header())
    return trial


def _is_committed(writer: Writer, entry: Entry, amend: bool) -> bool:
    """Whether it is a committed record, which is refused unless it is to be amended."""
    repo, shown = writer.brain.repo, writer.brain.shown(entry.path)
    is_committed = bool(entry.is_record and repo and history.is_committed(repo, shown))
    if is_committed and not amend:
        raise Refused(
            "committed-record",
            f"{shown} is a committed record, and those never change. Add --amend to write a "
            "corrected version. Or use `update` for its status, `confirm` for its citations, or "
            f"`add {entry.kind} --supersedes {entry.key}` if the point has changed.",
        )
    return is_committed


def _decisions_seen(catalog: Catalog, decision: Entry, pinned: list[Citation]) -> list[str]:
    """Its `after`, with those on the newly cited code, which would otherwise be its rivals."""
    others = catalog.having("key", {*citing.decisions_on(catalog, pinned)} - {decision.key})
    unordered = (other.key for other in others if decision.key not in other.get_list("after"))
    return sorted({*decision.get_list("after"), *unordered})


def _retitle(draft: Draft, note: Note, title: str) -> None:
    old = note.title_and_summary()[0]
    first = sections.sections(draft.text, frontmatter.read(draft.text).body_start)[:1]
    start = draft.text.find(old, first[0].start, first[0].body_start) if first else -1
    in_heading = start >= 0 and first[0].level == 1 and first[0].title == old
    if in_heading:
        draft.replace(start, start + len(old), title)
    if "title" in note.named or not in_heading:
        frontmatter.set_field(draft, "title", title)


def add_link(catalog: Catalog, draft: Draft, source: Entry, target: Entry) -> None:
    header = frontmatter.read(draft.text)
    for link in links.find(draft.text, header):
        if catalog.resolver().resolve(link.target, source.path, link.is_wiki) == target.path:
            return
    item = "- " + title_links.wikilink(catalog, target, source.path)
    titles = [section.title for section in sections.sections(draft.text, header.body_start)]
    heading = next(
        (t for t in titles if t.lower() in _LINK_HEADINGS and titles.count(t) == 1), None
    )
    sections.write(draft, heading, item if heading else "## Related\n\n" + item, append=True)
