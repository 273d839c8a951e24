"""Search quality on labelled sets, through MCP, beside plain BM25."""

import argparse
import math
import re
import sqlite3
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks import _search_sets
from support.mcp_client import McpClient
from support.project import Project

TARGETS = {"locomo": 0.84, "awsdocs": 0.80}
DEPTH = 10


def measures(ranked, relevant):
    """nDCG@10 with binary relevance, and recall at 5 and at 10."""
    hits = [document in relevant for document in ranked[:DEPTH]]
    discounts = [1 / math.log2(rank + 2) for rank in range(DEPTH)]
    gain = sum(discount for discount, hit in zip(discounts, hits) if hit)
    ideal = sum(discounts[: len(relevant)])
    return gain / ideal, sum(hits[:5]) / len(relevant), sum(hits) / len(relevant)


def ours(documents, queries):
    with tempfile.TemporaryDirectory() as scratch:
        ids = _search_sets.make_brain(Project(scratch), documents)
        with McpClient(scratch, env={"HOME": scratch}) as client:
            for query in queries:
                reply = client.call("search", query=query["text"], limit=DEPTH)
                yield [ids.get(path) for path in re.findall(r"(?m)^(\.brain/\S+\.md): ", reply)]


def plain_bm25(documents, queries):
    """SQLite's FTS5 with the Porter stemmer, asked for any of the words."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, text, tokenize=porter)")
    rows = ((d["id"], f"{d.get('title') or ''}\n{d['text']}") for d in documents)
    database.executemany("INSERT INTO t VALUES (?, ?)", rows)
    for query in queries:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query["text"])) or '""'
        found = database.execute("SELECT id FROM t(?) ORDER BY rank LIMIT ?", (words, DEPTH))
        yield [identifier for (identifier,) in found]
    database.close()


def score(system, groups):
    rows = [
        measures(ranked, set(query["relevant"]))
        for documents, queries in groups
        for ranked, query in zip(system(documents, queries), queries)
    ]
    return [statistics.mean(column) for column in zip(*rows)]


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench quality", description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, help=_search_sets.__doc__)
    folders = parser.parse_args().sets or sorted(_search_sets.PUBLIC.glob("*"))
    if not folders:
        sys.exit(f"There are no sets in {_search_sets.PUBLIC}. Name a set's folder.")
    print(f"{'set':12} queries  nDCG@10  target    R@5   R@10  plain BM25's nDCG@10")
    for folder in folders:
        groups = _search_sets.load(folder)
        ndcg, at_5, at_10 = score(ours, groups)
        target = TARGETS.get(folder.name)
        print(
            f"{folder.name:12} {sum(len(queries) for _, queries in groups):7} {ndcg:8.3f} "
            f"{target or '':7} {at_5:6.3f} {at_10:6.3f} {score(plain_bm25, groups)[0]:11.3f}"
            + ("  MISSED" if target and ndcg < target else ""),
            flush=True,
        )


if __name__ == "__main__":
    main()
