"""How well decisions on one subject are told from others, on real and model-written records."""

import argparse
import json
from itertools import combinations

from benchmarks._opposing_decisions import OPPOSING, SHOP
from project_brain.branches import subjects
from project_brain.notes.note import Note
from support.tools import SHARED

# The thresholds were chosen on the others.
HELD_OUT = ("fastify", "jsoup", "adr-madr")
# Model-labelled: real records on one subject, by the start of their files' names.
SAME_SUBJECT = {
    "adr-govuk-aws": (("0003-", "0033-"), ("0004-", "0015-", "0016-"), ("0012-", "0031-")),
    "adr-madr": (),
}


def labelled(name):
    """Each decision as its subject's label, its title and its text."""
    notes = json.loads((SHARED / "data" / "labelled" / f"{name}.json").read_text())["notes"]
    real = [(n["title"], n["body"]) for n in notes if n["kind"] == "decision"]
    return [(at, *said) for at, said in (*enumerate(real), *OPPOSING[name].items())]


def records(name):
    found = []
    for file in sorted((SHARED / "data" / "notes" / name).glob("files/docs/**/decisions/0*.md")):
        group = next((g for g in SAME_SUBJECT[name] if file.name.startswith(g)), file.name)
        found.append((group, *Note(file.name, file.read_bytes()).title_and_summary()))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mistakes", nargs="*", default=[], metavar="SET", help="list them")
    options = parser.parse_args()
    sets = {
        "shop": [(at, title, "") for at, row in enumerate(SHOP) for title in row],
        **{name: labelled(name) for name in OPPOSING},
        **{name: records(name) for name in SAME_SUBJECT},
    }
    print(f"{'':24}{'raised':>12}{'false pairs':>16}{'named by add':>14}{'needless':>10}")
    for name, decisions in sets.items():
        said = subjects.Subjects.of([(title, text) for _, title, text in decisions])
        everything = list(combinations(range(len(decisions)), 2))
        true = {(a, b) for a, b in everything if decisions[a][0] == decisions[b][0]}
        raised = set(said.pairs())
        named = {(a, b) for b in range(len(decisions)) for a in said.closest(b) if a < b}
        label = name + (" (held out)" if name in HELD_OUT else "")
        found, false = f"{len(raised & true)} of {len(true)}", len(raised - true)
        wrong = f"{false} of {len(everything) - len(true)}"
        print(f"{label:24}{found:>12}{wrong:>16}{len(named & true):>14}{len(named - true):>10}")
        for a, b in sorted(raised ^ true) if name in options.mistakes else ():
            what = "missed" if (a, b) in true else "FALSE"
            print(f"  {what} {said.likeness(a, b):.2f}: {decisions[a][1]} | {decisions[b][1]}")


if __name__ == "__main__":
    main()
