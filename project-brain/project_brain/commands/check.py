from __future__ import annotations

from shlex import quote

from project_brain.base.errors import WrongCall
from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.branches.rivals import Rivalry
    from project_brain.citations.checker import Checker
    from project_brain.recall.change import Change
    from project_brain.recall.freshness import Checked, Freshness
    from project_brain.recall.worklist import Worklist

_NOTES_SHOWN = 20
_PAGE_CHARACTERS = 20_000
_PINS_SHOWN = 20
# What fails each --fail-on, besides changed code.
_FATAL = {
    "any": {"broken", "unmet", "high"},
    "high": {"broken", "unmet", "high"},
    "rules": {"broken", "unmet"},
    "broken": {"broken"},
    "never": set(),
}


def run(call: Call) -> Reply:
    from project_brain.base import secrets
    from project_brain.commands import _every_brain, _github

    if call["limit"] == 0:
        raise WrongCall("bad-argument", "--limit is at least 1.")

    def on_one(folder: str, inner: Call) -> Reply:
        return _check(inner, folder, call.brain.root if folder.startswith("../") else "")

    reply = _check(call) if call["notes"] else _every_brain.run(call, on_one)
    lines = reply.text.split("\n") if reply.text else []
    if reply.data["rules_checked"] and not (reply.data["broken"] or reply.data["unmet"]):
        checked = plural(reply.data["rules_checked"], "rule")
        lines.insert(0, f"Checked {checked} on code: none is broken or unmet.")
    lines = _github.within_limit(lines) if call["format"] == "github" else lines
    # It ends up in CI's logs, with the words of commits and of notes that were typed by hand.
    text, data = secrets.redacted(["\n".join(lines) or "No citations to check.", reply.data])
    return Reply(data, text, reply.exit_code)


def _check(call: Call, folder: str = "", package: str = "") -> Reply:
    """One brain. Of one that lies above the `package` in which we run, only its rules on that."""
    from project_brain.branches import rivals
    from project_brain.commands import _check_rules, _check_text
    from project_brain.recall import results
    from project_brain.recall.worklist import Worklist
    from project_brain.writing import check_and_confirm

    change = _change(call)
    checks, citations = _look(call, change, package, change.checker_after() if change else None)
    fixed = check_and_confirm.fix(call.writer(), citations) if call["fix"] else None
    if fixed:
        checks, citations = _look(call, change, package, checks.checker)  # The code is as it was.
    is_merge = call["base"] and not package
    contradictions = rivals.after_merging(call.catalog, call["base"]) if is_merge else []
    rules = _check_rules.check(call, checks, change, package, _FATAL[call["fail_on"]])
    failing = {c for c in citations if check_and_confirm.fails(c, call["fail_on"])}
    work = Worklist(citations)
    lines = _check_text.summary(citations, work.notes)
    if any(map(check_and_confirm.is_fixable, citations)):
        lines.append(
            "`check --fix` re-pins what only moved or was renamed, and pins what was typed."
        )
    if fixed:
        lines.append(f"Re-pinned {plural(len(fixed['pinned']), 'citation')} in {fixed['path']}:")
        lines += [f"  {pin['cite']}" for pin in fixed["pinned"][:_PINS_SHOWN]]
    lines += [rules.text] if rules.text else []
    lines += [_rivalry(call, rivalry) for rivalry in contradictions]
    page, following = _page(call, work, failing, lines)
    if folder and lines:
        lines.insert(0, f"In {one_line(folder)} (give its commands -C {quote(one_line(folder))}):")
    # Programs get every citation, as they always have, unless they ask for a page.
    is_whole = call.wants_data and call["limit"] is None and not call["offset"]
    data = {
        "citations": [
            {**work.report(c), "fails": c in failing} for c in (citations if is_whole else page)
        ],
        **rules.data,
        "rivals": [rivalry.describe(call.brain.prefix) for rivalry in contradictions],
        "fixed": fixed,
        "next_offset": None if is_whole else following,
        "warnings": [
            *(fixed["warnings"] if fixed else ()),
            *results.skipped_warnings(call.catalog),
        ],
    }
    return Reply(data, "\n".join(lines), 1 if failing else rules.exit_code)


def _change(call: Call) -> Change | None:
    from project_brain.recall import change

    if call["staged"]:
        return change.to_be_committed(call.brain, call["base"] or "")
    return change.since(call.brain, call["base"]) if call["base"] else None


def _look(
    call: Call, change: Change | None, package: str, checker: Checker | None
) -> tuple[Freshness, list[Checked]]:
    from project_brain.citations.checker import WHERE_CODE_IS
    from project_brain.recall.freshness import Freshness
    from project_brain.writing import check_and_confirm

    checks, repo = Freshness(call.catalog, checker), call.brain.repo
    found = [] if package else check_and_confirm.check(checks, call.notes(call["notes"]), change)
    if repo and WHERE_CODE_IS in repo.unchecked:
        raise repo.unchecked[WHERE_CODE_IS]  # CI must not pass because git failed.
    return checks, [checked for checked in found if checked.state]


def _page(
    call: Call, work: Worklist, failing: set[Checked], lines: list[str]
) -> tuple[list[Checked], int | None]:
    """Add whole notes to `lines`. Gives their citations, and the offset of the next note."""
    from itertools import islice

    from project_brain.commands import _check_text

    is_github, start = call["format"] == "github", call["offset"] or 0
    limit = call["limit"] or (len(work.notes) if is_github or call["notes"] else _NOTES_SHOWN)
    page: list[Checked] = []
    reached, size = start, 0
    for note in islice(work.in_order(), start, start + limit):
        if is_github:
            more = [
                _check_text.as_annotation(call.brain, work.report(c), c in failing) for c in note
            ]
        else:
            more = _check_text.note_lines([*map(work.report, note)], bool(call["notes"]))
        size += sum(map(len, more))
        if page and size > _PAGE_CHARACTERS and not is_github and not call.wants_data:
            break
        lines += more
        page += note
        reached += 1
    left = len(work.notes) - reached
    if left > 0:
        lines.append(
            f"{plural(left, 'more note')}: check again with offset {reached}, or with no offset "
            "once these are settled."
        )
    elif start and not page:
        lines.append(f"Nothing at offset {start}: the list has {plural(len(work.notes), 'note')}.")
    return page, reached if left > 0 else None


def _rivalry(call: Call, rivalry: Rivalry) -> str:
    from project_brain.commands._github import annotation

    message, path = f"{rivalry.sentence} {rivalry.remedy}", call.brain.shown(rivalry.second.path)
    is_github = call["format"] == "github"
    return annotation(call.brain, "warning", path, 1, "Rivals", message) if is_github else message


OPERATION = Operation(
    "check",
    "Tell whether the code that notes cite has changed",
    run,
    group="Daily",
    example="check --base main",
    args=(
        Arg(
            "notes",
            "the notes to check (default: all live ones)",
            "list",
            metavar="NOTE",
            positional=True,
        ),
        Arg("base", "only code that was touched since this git ref", metavar="REF"),
        Arg("staged", "only what the next commit takes, as it is staged", "flag", tool=False),
        Arg("fix", "re-pin what only moved or was renamed, or was typed by hand", "flag"),
        Arg("limit", f"notes to show (default: {_NOTES_SHOWN})", "int", metavar="N"),
        Arg("offset", "notes to skip", "int", metavar="N"),
        Arg(
            "fail_on",
            "what gives exit 1: any change, a high concern, a broken or unmet rule, only a broken one, "
            "or nothing",
            choices=tuple(_FATAL),
            default="any",
            tool=False,
        ),
        Arg(
            "format",
            "github prints workflow annotations",
            choices=("text", "github"),
            default="text",
            tool=False,
        ),
    ),
    keys=("citations", "rivals", "broken", "unmet", "unchecked", "rules_checked", "next_offset"),
    details="High concerns come first, then low ones with the oldest drift first. A named note gets "
    "its whole diff. Exits 1 if a live note's code is changed or gone, or a rule is broken, cannot be "
    "checked or, with --base, is unmet, unless --fail-on says otherwise. Closed notes and "
    "handoffs never fail it. It covers the brains in subfolders too, and the rules of those above.",
)
