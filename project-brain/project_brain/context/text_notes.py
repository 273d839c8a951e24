"""The one or two notes that a prompt, a plan or a failed command surely calls for."""

from __future__ import annotations

import re
from functools import partial

from project_brain.context import mentions
from project_brain.context.candidates import Candidate, CandidateGroup, note_wordings
from project_brain.index import note_text, queries
from project_brain.index.condition import LIVE, of_kind, with_status
from project_brain.recall import by_file
from project_brain.search import passages, relevance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.hook_context import HookContext
    from project_brain.context.observations import Occasion, TextGiven
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.search.relevance import PromptMatch

MOST_NOTES = 2
_BUDGET = 620  # With its frame, about 750 characters.
# A second note that is this far behind the first only shares its words.
_LEAD = 1.0
# A rejected decision is closed, but this is the moment for which it was written.
_WORTH_PUSHING = (LIVE & of_kind(*by_file.PUSHED_KINDS)) | (
    of_kind("decision", "rule") & with_status("rejected")
)
_WITH_SYMPTOMS = LIVE & of_kind("gotcha", "bug")
_HEADINGS = {
    "request": "Notes that bear on this request:",
    "plan": "Notes that bear on this plan. If it goes against one, change it or say why:",
    "failure": "Notes that match this failure:",
}
_TROUBLE = (
    r"(?im)err|exception|fail|fatal|panic|denied|refused|invalid|unable|cannot|can't|could not"
    r"|not found|no such|timed? ?out|unknown|unexpected|missing|abort|killed|fault|^\S+:\d+:"
)
# A line of a stack, or a task runner's echo of its command.
_STACK_FRAME = r"(?:\[\S+\] )?[$>+] |\s*(?:File \"|at \S+ ?\(|from \S+:\d|#\d+ |Traceback )"
_LAST_LINES = 5
_OUTPUT_READ = 30_000  # A coverage table or a later command's output may follow the error.
_SUMMARIES_READ = 500


def chosen(
    catalog: Catalog, text: str, cwd: str, occasion: Occasion = "request"
) -> list[PromptMatch]:
    """Best first. Those that a conversation has had still count, or a poorer one would step in."""
    return sure_of(weighed(catalog, text, cwd, occasion))


def weighed(
    catalog: Catalog, text: str, cwd: str, occasion: Occasion = "request"
) -> list[PromptMatch]:
    """Every note that was considered, best first."""
    if occasion == "failure":
        found = _quoting(catalog, text)
    else:
        named = mentions.notes(catalog, text, cwd)
        also = [mention.entry for mention in named]
        found = relevance.matches(
            catalog, passages.of(mentions.without_paths(text)), _WORTH_PUSHING, also
        )
        by_note = {match.entry.n: match for match in found}
        for mention in named:
            by_note[mention.entry.n].add(mention.evidence, mention.reason)
            if mention.is_sure:
                by_note[mention.entry.n].margin = max(by_note[mention.entry.n].margin, 0)
    if catalog.brain.settings().get("ignore"):
        found = [match for match in found if not _is_ignored(catalog, match)]
    return sorted(found, key=lambda match: -match.margin)


def sure_of(ranked: list[PromptMatch]) -> list[PromptMatch]:
    return [m for m in ranked[:MOST_NOTES] if m.margin >= max(0, ranked[0].margin - _LEAD)]


def shows_trouble(output: str) -> bool:
    """For a command whose exit code the host, or a pipe, has hidden."""
    return bool(re.search(_TROUBLE, output[-_OUTPUT_READ:]))


def _quoting(catalog: Catalog, output: str) -> list[PromptMatch]:
    """The notes that have an error's own words. A stack only says where, and names much that is sound."""
    from project_brain.search import quoted_errors

    trouble, frame = re.compile(_TROUBLE), re.compile(_STACK_FRAME)
    lines = [line for line in output.split("\n") if line.strip()]
    lines = [
        line
        for at, line in enumerate(lines)
        if not frame.match(line)
        and not (at and lines[at - 1].lstrip().startswith('File "') and line.startswith(" "))
    ]
    telling = [*filter(trouble.search, lines[:-_LAST_LINES]), *lines[-_LAST_LINES:]]
    symptoms = passages.by_line([mentions.without_paths(line) for line in telling])
    printed = quoted_errors.Output(lines)
    newest = catalog.notes(_WITH_SYMPTOMS, limit=_SUMMARIES_READ)
    quoting = [entry for entry in newest if printed.is_quoted_in(f"{entry.title}\n{entry.summary}")]
    found = relevance.matches(catalog, symptoms, _WITH_SYMPTOMS, quoting)
    for match in found:
        if printed.is_quoted_in(
            f"{match.entry.title}\n{note_text.body(catalog.brain, match.entry)}"
        ):
            match.add(max(-match.margin, 0) + _LEAD, "quotes the error")
            match.is_quoted = True
    return [match for match in found if match.is_quoted]


def _is_ignored(catalog: Catalog, match: PromptMatch) -> bool:
    from project_brain.citations.citation import Citation
    from project_brain.context import ignored

    paths = [Citation.read(row[1]).path for row in queries.citations_of(catalog, match.entry.n)]
    return bool(paths) and not ignored.without_ignored(catalog.brain, paths)


def called_for(context: HookContext, given: TextGiven) -> list[CandidateGroup]:
    """The trigger. The best note comes whole if it can, and the next takes what is left."""
    text, cwd, occasion = given.text, context.event.cwd, given.occasion
    matches = chosen(context.catalog, text, cwd, occasion)
    if matches and not context.are_current([match.entry for match in matches]):
        matches = chosen(context.catalog, text, cwd, occasion)
    entries = [match.entry for match in matches if not context.has_nothing_new(match.entry)]
    if occasion != "failure":
        # One that the brief named comes with its command. Pushed now, it would not stop that.
        on_commands = [e for e in entries if e.get_list("before") or e.get_list("forbid_command")]
        entries = [e for e in entries if not (e in on_commands and context.has_title(e))]

    def wordings(entry: Entry) -> list[str]:
        longest = _BUDGET if entry is entries[-1] else 300
        return note_wordings(context, entry, range(60, longest + 1, 20))

    found = [Candidate(entry.key, partial(wordings, entry), entry) for entry in entries]
    return [CandidateGroup(found, _HEADINGS[occasion], room=_BUDGET)]
