"""Add a record or a page."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Missing, Refused, WrongCall
from project_brain.base.text import decode_exact, encode, encoding_warnings, one_line
from project_brain.citations.citation import ABOUT_KEY
from project_brain.git.repo import optional
from project_brain.index import lookup
from project_brain.markdown.fields import as_list, as_text
from project_brain.notes import names
from project_brain.notes.kinds import DECISION_KINDS, KINDS, LEVELS, Kind
from project_brain.recall import results
from project_brain.writing import (
    citing,
    closest_decisions,
    duplicates,
    forbidding,
    inherited_citations,
    new_record,
    pin_stamps,
    repeated_text,
    rules,
    title_links,
    validation,
)
from project_brain.writing.new_record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from project_brain.citations.checker import Checker
    from project_brain.citations.citation import Citation
    from project_brain.notes.brain import Brain
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt
    from project_brain.writing.request import WriteRequest

MAX_TITLE = 300


def add(writer: Writer, kind: Kind, request: WriteRequest) -> Receipt:
    _check_options(kind, request)
    title = clean_title(writer, request.title or "")
    body = title_links.resolved(writer, writer.clean(request.body or ""))
    cite, quote, about, cwd = request.cite, request.quote, request.about, request.cwd
    given = clean_fields(writer, kind, title, request.fields)
    forbid = forbidding.cleaned(kind, request.rules.get("forbid", ()))
    added = rules.cleaned(kind, request.rules)
    if kind.name == "hub":
        validation.check_hub_size(body)
    replaced = [lookup.current(writer.catalog, name, cwd) for name in request.supersedes]
    checker = citing.checker_for(writer.brain)
    citations = citing.pin_all(checker, writer.brain, cite, cwd)
    places = citing.unwatched(checker, writer.brain, about, cwd)
    text, inherited = f"{title}\n{body}", []
    if replaced and not cite:
        citations, old_places = inherited_citations.of(writer, checker, replaced, text, not quote)
        citations = [c for c in citations if all(c.written != p.written for p in places)]
        inherited = [each.written for each in (*citations, *(() if about else old_places))]
        places = places or old_places
    named = []
    if not (citations or places or forbid or added) and "`" in text:
        citations = _named_in(checker, kind, f"{title}\n\n{body}")
        named = [citation.written for citation in citations]
    citations = pin_stamps.with_rests_stamps(checker, citations, text, quote)
    places = [place for place in places if all(place.written != c.written for c in citations)]
    proposed = rules.ProposedRules(writer, added, {}, citations + places, cwd)
    status = as_text(given.get("status")) or kind.statuses[0]
    trial = rules.tried(proposed, status, status)
    rules.warn_of_lifted(proposed, replaced)
    origin = new_record.origin(writer)
    after = new_record.latest_status_records(writer.catalog, replaced)
    closest = []
    if kind.name in DECISION_KINDS:
        closest = closest_decisions.find(
            writer.catalog, title, body, citations, replaced, bool(added or forbid)
        )
        after += [entry.key for entry in closest if entry.is_record]  # So they are no rivals.
        after += citing.decisions_on(writer.catalog, citations + places)
    contents = _raw_copy(writer, request.raw, given) if request.raw else {}
    header = {
        **origin,
        **given,
        "cites": [citation.stored for citation in citations],
        ABOUT_KEY: [place.written for place in places],
        **forbidding.for_new_note(writer, checker, kind, given, forbid, citations, replaced),
        **proposed.header(),
        "supersedes": [entry.key for entry in replaced],
        "was": new_record.page_statuses(replaced),
        "after": after,
    }
    watched = [] if "requires" in added else citations
    if not kind.is_record:
        path = page_path(writer.brain, request.path) if request.path else _default_path(kind, title)
        page = new_record.compose({"type": kind.name, "title": title, **header}, body)
        writer.create({**contents, path: page})
        writer.warnings += pin_stamps.quote_requests(checker, watched, path)
        return writer.receipt(
            {"id": path, "path": writer.brain.shown(path)},
            {"inherited": inherited, "named": named, "trial": trial},
        )
    alike = [] if kind.is_event else duplicates.records(writer.catalog, kind, title, body, replaced)
    record = Record(kind.name, title, header, body)
    # Records of the same second sort by id, so this keeps the plan's order in every clone.
    keys = sorted(names.new_id() for _ in request.tasks)
    steps = [
        _task(writer, *step, {**origin, "plan": record.id}) for step in zip(keys, request.tasks)
    ]
    writer.create({new.path: new.data for new in (record, *steps)})
    writer.warnings += [duplicates.warning(writer.brain, entry, record.id) for entry in alike]
    if not kind.is_event:
        writer.warnings += pin_stamps.quote_requests(checker, watched, record.id)
    shown = writer.brain.shown
    return writer.receipt(
        {"id": record.id, "path": shown(record.path)},
        {
            "inherited": inherited,
            "named": named,
            "trial": trial,
            "similar": [{"id": e.key, "path": shown(e.path), "title": e.title} for e in alike],
            "closest": [results.mention(writer.brain, entry) for entry in closest],
            "tasks": [{"id": step.id, "path": shown(step.path)} for step in steps],
        },
    )


def _named_in(checker: Checker, kind: Kind, text: str) -> list[Citation]:
    """Citations of the code that the text names, unless the note is of the past or not on code."""
    if kind.is_event or kind.name in ("source", "person", "hub"):
        return []
    from project_brain.citations import named_in_text

    with optional(checker.repo, "the code that the note names"):
        return named_in_text.citations(checker, text)
    return []


def _check_options(kind: Kind, request: WriteRequest) -> None:
    if kind.name == "update":
        raise WrongCall("wrong-command", "An update is written by `update NOTE --status S`.")
    if request.tasks and kind.name != "plan":
        raise WrongCall("bad-argument", "--task goes with `add plan`.")
    if request.raw and kind.name != "source":
        raise WrongCall("bad-argument", "--raw goes with `add source`.")
    if request.path and kind.is_record:
        raise WrongCall("bad-argument", "--path is for pages; a record's name is given out.")


def clean_title(writer: Writer, title: str) -> str:
    encode(title)
    title = one_line(writer.clean(repeated_text.bare_title(title)))
    if not title or len(title) > MAX_TITLE:
        raise WrongCall(
            "bad-title", f"A title has 1 to {MAX_TITLE} characters. Put the detail in the body."
        )
    return title


def clean_fields(
    writer: Writer, kind: Kind, title: str, fields: Mapping[str, object]
) -> dict[str, object]:
    """A new note's fields: checked, redacted, and with its kind's defaults."""
    validation.check_spelling(kind, fields)
    given: dict[str, object] = writer.clean(
        validation.completed(kind, validation.shaped(writer, kind, fields))
    )
    if given.pop("type", kind.name) != kind.name or "title" in given:
        raise WrongCall("reserved-field", "Give the kind and title as arguments, not with --set.")
    if kind.name == "config":
        validation.hide_secret_default(writer, title, given)
    return given


def page_path(brain: Brain, typed: str) -> str:
    """Where a page goes, from a path typed from the project, the brain or the wiki."""
    path = typed.replace("\\", "/").removeprefix("./").removeprefix(brain.prefix)
    brain.file(path)
    first = path.partition("/")[0]
    if first in ("records", "raw", "cache") or any(part[:1] == "." for part in path.split("/")):
        raise Refused("bad-name", f"Pages live in {brain.shown('wiki/')}, in no hidden folder.")
    path = path if first == "wiki" and "/" in path else "wiki/" + path
    return path if path.lower().endswith(".md") else path + ".md"


def _default_path(kind: Kind, title: str) -> str:
    return f"{kind.folder}/{'hub' if kind.name == 'hub' else names.page_stem(title)}.md"


def _task(writer: Writer, key: str, text: str, fields: dict[str, object]) -> Record:
    """A plan's task, from `[PRIORITY:] TITLE` with any further lines as its body."""
    first, _, body = text.strip().partition("\n")
    level, _, rest = first.partition(":")
    priority = {"priority": level.lower()} if level.lower() in LEVELS else {}
    title = clean_title(writer, rest if priority else first)
    header = {**fields, **validation.completed(KINDS["task"], {"plan": fields["plan"], **priority})}
    return Record("task", title, header, title_links.resolved(writer, writer.clean(body)), key)


def clean_document(writer: Writer, data: bytes, name: str) -> bytes:
    """A file's own bytes, unless it is text that holds a credential."""
    text, codec = decode_exact(data)
    is_text = "\0" not in text and not data.startswith(b"%PDF")
    if is_text:
        writer.warnings += encoding_warnings(name, data)
    if is_text and (cleaned := writer.clean(text, is_copied=True)) != text:
        return encode(cleaned, "utf-8" if codec == "cp1252" else codec)
    return data


def _raw_copy(writer: Writer, source: str, fields: dict[str, object]) -> dict[str, bytes]:
    """The document's copy for raw/, which is also added to the page's `sources`."""
    if not os.path.isfile(source):
        raise Missing("no-file", f"{source} is not a file. Check the path given to --raw.")
    data = clean_document(writer, files.read_bytes(source), os.path.basename(source))
    stem, extension = os.path.splitext(os.path.basename(source))
    path = f"raw/{names.page_stem(stem)}{extension}"
    present = files.read_if_present(writer.brain.file(path))
    if present not in (None, data):
        path = f"raw/{names.page_stem(stem)}-{names.new_id()[:6]}{extension}"
    fields["sources"] = [*as_list(fields.get("sources")), path]
    return {} if present == data else {path: data}
