"""Write `--forbid` rules, with the uses that they spare, and the uses that a drift excuses."""

from __future__ import annotations

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.secrets import redact
from project_brain.base.text import one_line, plural, some
from project_brain.citations import forbidden_uses
from project_brain.recall import forbidden
from project_brain.recall.forbidden import RULES_KEY, SPARED_KEY
from project_brain.recall.freshness import Freshness
from project_brain.recall.rule_reach import Reach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.checker import Checker
    from project_brain.citations.citation import Citation
    from project_brain.citations.forbidden_uses import Use
    from project_brain.notes.kinds import Kind
    from project_brain.writing.note_writer import Writer

_LONGEST = 200
_MOST_SPARED = 5000


def cleaned(kind: Kind, typed: Sequence[str]) -> list[str]:
    """The rules as they are stored. Refused if one could never be enforced."""
    if typed and kind.is_event:
        raise WrongCall("bad-argument", f"A {kind.name} forbids nothing. Add a decision instead.")
    rules = {}
    for text in typed:
        rule = " ".join(text.split())
        if rule.count("`") == 2 and rule[0] == rule[-1] == "`":
            rule = rule[1:-1].strip()  # Markdown's habit.
        if not forbidden_uses.tokens(rule) or len(rule) > _LONGEST:
            raise WrongCall(
                "bad-forbid",
                f"--forbid takes 1 to {_LONGEST} characters of code, as in --forbid 'import pickle'.",
            )
        if redact(rule)[1]:
            raise Refused(
                "bad-forbid",
                "That --forbid holds a credential, and rules are stored in the note. "
                "Forbid only its name or its prefix.",
            )
        if rule.startswith(("# ", "// ", "/* ", "<!--")):
            raise WrongCall(
                "bad-forbid",
                f"`{one_line(rule, 80)}` is a comment, and --forbid looks only at code. "
                "Forbid code, or leave this rule to a linter.",
            )
        rules[forbidden_uses.rule_mark(rule)] = rule
    return list(rules.values())


class Rules:
    """A note's rules and spared uses, as its header has them, and the citations that they cover."""

    def __init__(
        self,
        forbid: Sequence[str] = (),
        spared: Sequence[str] = (),
        citations: Sequence[Citation] = (),
    ) -> None:
        self.forbid = forbid
        self.spared = spared
        self.citations = citations


def fields(
    writer: Writer,
    checker: Checker,
    before: Rules,
    added: Sequence[str],
    citations: Sequence[Citation],
) -> dict[str, list[str]]:
    """The header of a note that now has these `citations`, and the `added` rules too.

    An earlier rule spares more only where it did not reach, so no edit pardons a breach in passing.
    """
    if added and not citations:
        raise WrongCall(
            "nothing-cited",
            "--forbid applies within the note's citations. Add --cite with a folder, a glob, "
            "a file or a declaration; --cite ./ is the whole project.",
        )
    reach, earlier = Reach(checker, citations), Reach(checker, before.citations)
    renewed = set(map(forbidden_uses.rule_mark, added))
    kept = [rule for rule in before.forbid if forbidden_uses.rule_mark(rule) not in renewed]
    spared: list[str] = []
    for rule in (*kept, *added):
        uses = forbidden_uses.read(rule, before.spared) if rule in kept else []
        if rule in kept:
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
        spared += forbidden_uses.stored(rule, uses + new)
        if cited := list(filter(reach.holds, new)):
            count = plural(len(cited), "existing use")
            writer.warnings.append(f"Spared {count} of `{one_line(rule, 80)}`: {_places(cited)}.")
    return {RULES_KEY: [*kept, *added], SPARED_KEY: spared}


def warn_if_idle(writer: Writer, written_status: str, status: str) -> None:
    if not forbidden.binds(written_status, status):
        writer.warnings.append(f"--forbid is not enforced while the note is {status}.")


def excused(
    writer: Writer, violated: str, citations: Sequence[Citation], already: Sequence[str] = ()
) -> list[str]:
    """A drift's spared uses: those within its citations that now break the rules of `violated`."""
    entry = writer.catalog.by_key(violated)
    if entry is None or not forbidden.in_force(entry):
        return list(already)
    checks = Freshness(writer.catalog)
    reach, breaches = Reach(checks.checker, citations), forbidden.broken(checks, among=[entry])
    # A line is reported once, however many uses it has.
    lines = {(b.forbid, b.path, b.line): b.use for b in breaches if reach.holds(b.use)}
    entries = list(already)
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
