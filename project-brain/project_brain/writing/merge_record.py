"""Record that a branch has landed, and what it brought."""

from __future__ import annotations

from project_brain.base.errors import Missing, Refused, WrongCall
from project_brain.base.text import one_line
from project_brain.branches import merge_state
from project_brain.branches.branch_list import BranchLife, BranchSurvey
from project_brain.branches.handoff_owner import HandoffOwners
from project_brain.git import reflog, refs
from project_brain.writing import handoffs, new_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt


def record(writer: Writer, name: str, summary: str, into: str, force: bool) -> Receipt:
    catalog = writer.catalog
    with BranchSurvey(catalog) as survey:
        line = _line(survey, name, force)
        owners = HandoffOwners(catalog)
        here = (*owners.group("arrived"), *owners.group("passed"))
        arrived = [h for h in here if h.branch == line.name]
        line = _landed_life(survey, line, arrived)
        latest = [handoffs.describe(survey.source_of(h).brain, h) for h in line.handoffs]
        taken_over = handoffs.taking_over(writer.brain, [*line.handoffs, *arrived])
        into = survey.line(into).name if into else line.landing.into or survey.repo.branch()
        if line.name == into:
            raise WrongCall(
                "same-branch",
                f"{into} cannot land on itself. Switch to the branch that it landed on, or give --into.",
            )
        notes_are_here = bool(line.records) and survey.source_of(line.records[0]) is catalog
        if not (force or line.landing.has_landed or notes_are_here or _landed_here(survey, line)):
            raise Refused(
                "not-landed",
                f"{line.name} does not seem to have landed: {line.landing.evidence}. "
                "Merge or pull it first, or give --force if it has.",
            )
    if line.merge:
        writer.warnings.append(f"This summary takes the place of merge record {line.merge.key}.")
    fields = {
        "merged": line.name,
        "into": into,
        "tip": line.tip[:12],
        **taken_over,
        "supersedes": [line.merge.key] if line.merge else [],
    }
    told = [line.purpose, *(handoff["summary"] for handoff in latest)]
    body = writer.clean(summary.strip()) or writer.clean(
        "\n\n".join(filter(None, told)), is_copied=True
    )
    title = writer.clean(one_line(f"Merged {line.name}" + (f" into {into}" if into else ""), 200))
    written = new_record.write_record(writer, "merge", title, fields, body)
    return writer.receipt(
        written,
        {
            "merged": line.name,
            "into": into,
            "next": [step for handoff in latest for step in handoff["next"]],
            "blocked": [step for handoff in latest for step in handoff["blocked"]],
            "tip": line.tip or None,
            "records": [record.key for record in line.records],
        },
    )


def _line(survey: BranchSurvey, name: str, force: bool) -> BranchLife:
    """The branch of this name. One that was deleted and left no notes comes from the reflog."""
    try:
        return survey.line(name)
    except Missing:
        tip = reflog.last_tip(survey.repo, name)
        if not (tip or (force and name.split() == [name])):
            raise
    line = BranchLife(name, refs.Branch(name, tip, False, 0), [])
    line.landing = merge_state.assess(survey.brain, name, tip, None, survey.trunks)
    return line


def _landed_life(survey: BranchSurvey, line: BranchLife, arrived: list[Entry]) -> BranchLife:
    """The branch that landed, which is an earlier one if its name has been taken again."""
    if line.landing.has_landed or not arrived or arrived[0].key in {r.key for r in line.records}:
        return line
    earlier = BranchLife(line.name, None, arrived)
    earlier.landing = merge_state.of_handoff(survey.brain, arrived[0], survey.repo.branch())
    return earlier if earlier.landing.has_landed else line


def _landed_here(survey: BranchSurvey, line: BranchLife) -> bool:
    targets = {survey.repo.branch(): [survey.repo.head()]}
    return merge_state.assess(survey.brain, line.name, line.tip, None, targets).has_landed
