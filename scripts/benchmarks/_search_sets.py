"""Labelled search sets: `corpus.jsonl.gz` (id, title, text, date, group) and `queries.jsonl`."""

import gzip
import json
import sys
from collections import defaultdict

from support.tools import SHARED

PUBLIC = SHARED / "data" / "search"


def load(folder):
    """The documents and the queries of each group. A group is searched on its own."""
    if not (folder / "corpus.jsonl.gz").is_file() or not (folder / "queries.jsonl").is_file():
        sys.exit(f"{folder} is not a search set: it needs corpus.jsonl.gz and queries.jsonl.")
    groups = defaultdict(lambda: ([], []))
    with gzip.open(folder / "corpus.jsonl.gz", "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            groups[document.get("group")][0].append(document)
    with open(folder / "queries.jsonl", encoding="utf-8") as lines:
        for query in map(json.loads, lines):
            groups[query.get("group")][1].append(query)
    return [group for group in groups.values() if group[1]]


def make_brain(project, documents):
    """A page for each document, under a name that says nothing. Maps each path to its id."""
    project.git("init", "-q", "--template=")
    project.json("init")
    ids = {}
    for number, document in enumerate(documents):
        fields = {"title": document.get("title"), "created": document.get("date")}
        header = "".join(
            f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in fields.items()
            if value
        )
        path = f".brain/wiki/corpus/p{number:06}.md"
        project.write(path, f"---\ntype: page\n{header}---\n\n{document['text']}\n")
        ids[path] = document["id"]
    return ids
