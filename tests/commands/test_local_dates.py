import re

import pytest

from support.tools import ROOT

# (TZ, a moment in UTC, the local day that it falls on, the day after)
ZONES = [
    ("EAST-14", "2026-03-09T11:00:00Z", "2026-03-10", "2026-03-11"),
    ("WEST+12", "2026-03-11T11:00:00Z", "2026-03-10", "2026-03-11"),
]


@pytest.mark.parametrize(("zone", "moment", "day", "next_day"), ZONES)
def test_dates_are_shown_and_filtered_by_the_local_day(project, zone, moment, day, next_day):
    times = {"Exact": moment, "Bare": day, "Early": f"{day} 00:30", "Noon": f"{day} 12:00"}
    for title, created in times.items():
        header = f"---\ntype: concept\ntitle: {title}\ncreated: {created}\n---\n"
        project.write(f".brain/wiki/{title}.md", header + "Invoices.\n")
    header = f"---\nid: aaaaaaaaaaaa\ntype: handoff\nbranch: main\ncreated: {moment}\n---\n"
    project.write(".brain/records/handoff/h.md", header + "Done.\n")

    def run(*words):
        return project.run(*words, env={"TZ": zone}).stdout

    assert run("list", "--type", "concept", "--since", day).count(f"(concept, {day})") == 4
    assert "Invoices" not in run("list", "--type", "concept", "--since", next_day)
    assert f"andoff of {day}" in run("brief")
    assert run("search", "10 March 2026").count(f"(concept, {day})") == 4


def test_no_date_is_shown_by_cutting_a_utc_time_short():
    cut = re.compile(
        r"""(created|date|saved|ended|activity|written)['"\])]*( or ""\))?\[:1[06]\]"""
    )
    package = ROOT / "project-brain" / "project_brain"
    cutting = [file.name for file in package.rglob("*.py") if cut.search(file.read_text("utf-8"))]
    assert cutting == ["names.py"]  # A record's file name is the same for everyone.
