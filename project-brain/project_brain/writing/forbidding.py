"""Write `--forbid` rules, with the uses that they spare, and the uses that a drift excuses."""

from __future__ import annotations

import re

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.secrets import redact
from project_brain.base.text import one_line, plural, some
from project_brain.citations import forbidden_uses
from project_brain.citations.citation import Citation
from project_brain.git import changes
from project_brain.index import queries
from project_brain.markdown.fields import as_text
from project_brain.notes.kinds import binds
from project_brain.recall import forbidden
from project_brain.recall.forbidden import RULES_KEY, SPARED_KEY
from project_brain.recall.freshness import Freshness
from project_brain.recall.required_changes import EXCUSE
from project_brain.recall.rule_reach import Reach
from project_brain.writing.rules import status_after_edit, without_backticks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from project_brain.citations.checker import Checker
    from project_brain.citations.forbidden_uses import Use
    from project_brain.index.entry import Entry
    from project_brain.notes.kinds import Kind
    from project_brain.notes.note import Note
    from project_brain.writing.note_writer import Writer

_LONGEST = 200
_MOST_SPARED = 5000


def cleaned(kind: Kind, typed: Sequence[str]) -> list[str]:
    """The rules as they are stored. Refused if one could never be enforced."""
    if typed and kind.is_event:
        raise WrongCall("bad-argument", f"A {kind.name} forbids nothing. Add a decision instead.")
    rules = {}
    for text in typed:
        from project_brain.citations import forbid_forms  # Its patterns are slow to compile.

        rule = without_backticks(" ".join(text.split()))
        if not forbidden_uses.tokens(rule) or len(rule) > _LONGEST:
            raise WrongCall(
                "bad-forbid",
                f"--forbid takes 1 to {_LONGEST} characters of code, as in --forbid 'import pickle'.",
            )
        if redact(rule)[1]:
            raise Refused(
                "bad-forbid",
                "That --forbid holds a credential, and rules are stored in the note. "
                "Forbid only its name.",
            )
        if fault := forbid_forms.why_it_never_matches(rule):
            raise WrongCall("bad-forbid", f"`{one_line(rule, 80)}` would never match: {fault}")
        rules[forbidden_uses.rule_mark(rule)] = rule
    return list(rules.values())


def for_new_note(
    writer: Writer,
    checker: Checker,
    kind: Kind,
    given: Mapping[str, object],
    rules: Sequence[str],
    citations: Sequence[Citation],
    replaced: Sequence[Entry],
) -> dict[str, list[str]]:
    """The header keys that hold its rules, or the uses that it excuses as a drift."""
    status = as_text(given.get("status")) or kind.statuses[0]
    marks = set(map(forbidden_uses.rule_mark, rules))
    for entry in filter(forbidden.in_force, replaced):
        old = (r for r in entry.get_list(RULES_KEY) if forbidden_uses.rule_mark(r) not in marks)
        if lifted := [f"`{one_line(rule, 80)}`" for rule in old]:
            writer.warnings.append(
                f"Superseding {entry.key} lifts its rule against {some(lifted)}. "
                "To keep that, give this note --forbid."
            )
    if rules:
        _warn_if_idle(writer, status, status)
        return _fields(writer, Reach(checker, citations), rules)
    if kind.name == "drift":
        return {SPARED_KEY: _excused(writer, as_text(given.get("violates")), citations)}
    return {}


def after_edit(
    writer: Writer, checker: Checker, entry: Entry, note: Note, added: Sequence[str]
) -> dict[str, list[str]]:
    """The header keys that follow from an edit. `note` has the rest of the edit."""
    rules, spared = note.get_list(RULES_KEY), note.get_list(SPARED_KEY)
    is_recited = note.get_list("cites") != entry.get_list("cites")
    if added or (rules and is_recited):
        reach = Reach(checker, _in_force(writer, entry, note.get_list("cites")))
        earlier = Reach(checker, _in_force(writer, entry, entry.get_list("cites")))
        fields = _fields(writer, reach, added, rules, spared, earlier)
        _warn_if_idle(writer, note.status, status_after_edit(entry, note))
        return fields
    if entry.kind == "drift" and is_recited:
        citations = _in_force(writer, entry, note.get_list("cites"))
        paths = (text.rpartition(" @ ")[0] for text in spared)
        kept = [
            text
            for text, path in zip(spared, paths)
            if text.startswith(EXCUSE) or any(c.covers(path) for c in citations)
        ]
        return {SPARED_KEY: kept + _excused(writer, note.get("violates"), citations)}
    return {SPARED_KEY: []} if entry.get_list(RULES_KEY) and not rules else {}


def _in_force(writer: Writer, entry: Entry, cites: list[str]) -> list[Citation]:
    """Each entry as it was last pinned."""
    pins = {origin: stored for origin, stored, _ in queries.citations_of(writer.catalog, entry.n)}
    return [Citation.read(pins.get(text, text), writer.brain.root) for text in cites]


def _fields(
    writer: Writer,
    reach: Reach,
    added: Sequence[str],
    rules: Sequence[str] = (),
    already: Sequence[str] = (),
    earlier: Reach | None = None,
) -> dict[str, list[str]]:
    """Of the note's present `rules`, each spares more only where it did not reach `earlier`.

    So no edit pardons a breach in passing.
    """
    if added and not reach.citations:
        raise WrongCall(
            "nothing-cited",
            "--forbid applies within the note's citations. Add --cite with a folder, a glob, "
            "a file or a declaration; --cite '**' is the whole project.",
        )
    renewed = set(map(forbidden_uses.rule_mark, added))
    kept = [rule for rule in rules if forbidden_uses.rule_mark(rule) not in renewed]
    spared: list[str] = []
    for rule in (*kept, *added):
        uses = forbidden_uses.read(rule, already) if rule in kept else []
        if earlier and rule in kept:
            new = [use for use in reach.new_uses(rule, uses, None) if not earlier.holds(use)]
        else:
            # Also those beside the cited lines, which a range may take in as it grows.
            new = [use for path in reach.using(rule) for use in reach.uses_at(path, rule) or ()]
        if len(uses) + len(new) > _MOST_SPARED:
            raise Refused(
                "too-common",
                f"`{one_line(rule, 80)}` is already used {len(uses) + len(new):,} times there, and "
                f"a note can spare {_MOST_SPARED:,}. Cite less, or forbid a longer piece of code.",
            )
        spared += forbidden_uses.stored(rule, uses + new, _untracked(writer) if uses or new else ())
        if cited := list(filter(reach.holds, new)):
            count = plural(len(cited), "existing use")
            writer.warnings.append(f"Spared {count} of `{one_line(rule, 80)}`: {_places(cited)}.")
        elif rule in added and not new:
            writer.warnings += _near_misses(reach, rule)
    return {RULES_KEY: [*kept, *added], SPARED_KEY: spared}


def _untracked(writer: Writer) -> set[str]:
    repo = writer.brain.repo
    return {*changes.project_files(repo)} - {*changes.tracked(repo)} if repo else set()


def _near_misses(reach: Reach, rule: str) -> list[str]:
    """A warning if there is no code to look at, or it has the rule's text where that does not count."""
    pattern, paths = re.compile(rf"(?<!\w){re.escape(rule)}(?![a-z])"), reach.files()
    if not paths:
        return [
            "Those folders hold only prose, which --forbid reads only by a glob such as `*.md`."
        ]
    for path in paths:
        has_text = reach.checker.tree.may_hold(path, rule.encode("utf-8", "replace"))
        source = reach.checker.tree.read_if_possible(path) if has_text else None
        if source and not reach.uses_at(path, rule) and (found := pattern.search(source.text)):
            line = source.text.count("\n", 0, found.start()) + 1
            return [
                f"`{one_line(rule, 80)}` does not match {path}:{line}: only whole words outside "
                "comments count. Forbid the whole name, or start the rule with its `//` or `# `."
            ]
    return []


def _warn_if_idle(writer: Writer, written_status: str, status: str) -> None:
    if not binds(written_status, status):
        writer.warnings.append(f"--forbid is not enforced while the note is {status}.")


def _excused(writer: Writer, violated: str, citations: Sequence[Citation]) -> list[str]:
    """A drift's spared uses: those within its citations that now break the rules of `violated`."""
    entry = writer.catalog.by_key(violated)
    if entry is None or not binds(entry.written_status, entry.status):
        return []
    checks = Freshness(writer.catalog)
    reach, breaches = Reach(checks.checker, citations), forbidden.broken(checks, among=[entry])
    # A line is reported once, however many uses it has.
    lines = {(b.forbid, b.path, b.line): b.use for b in breaches if reach.holds(b.use)}
    from project_brain.writing import requiring

    entries = requiring.excused(writer, entry, citations)
    for rule in dict.fromkeys(rule for rule, _, _ in lines):
        uses = [
            use
            for path in dict.fromkeys(path for _, path, _ in lines)
            for use in reach.uses_at(path, rule) or ()
            if (rule, path, use.line) in lines
        ]
        entries += forbidden_uses.stored(rule, uses)
        writer.warnings.append(f"Excused `{one_line(rule, 80)}` at {_places(uses)}.")
    if breaches and not lines:
        writer.warnings.append(
            f"This drift excuses nothing, since it cites no place where {entry.key} is broken: "
            f"{_places([breach.use for breach in breaches])}. Give it one with --cite."
        )
    return entries


def _places(uses: list[Use]) -> str:
    return some(list(dict.fromkeys(f"{use.path}:{use.line}" for use in uses)))
