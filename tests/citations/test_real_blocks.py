"""Every format against its real parser or tree-sitter, on files from published releases."""

import functools
import json
import random

import pytest
import yaml

from project_brain.base.text import decode
from project_brain.citations.checker import Checker
from project_brain.citations.source_file import SourceFile
from support import block_oracle, syntax_oracle
from support.releases import release
from support.tools import shared_data

NEBARI = ("pypi:nebari", "2024.7.1", ".tf", ".yaml", ".yml", ".json", ".toml", ".ipynb")
DATA = {
    "YAML": (NEBARI, "*.y*ml"),
    "JSON": (NEBARI, "*.json"),
    "TOML": (("pypi:pydantic-core", "2.20.1", ".toml", "Cargo.lock", "Makefile"), "*"),
}
BLOCKS = {
    "terraform": (NEBARI, "*.tf"),
    "sql": (("pypi:procrastinate", "2.9.2", ".sql"), "*.sql"),
    "makefile": (("pypi:pysam", "0.22.1", "Makefile", ".mk"), "*"),
    "component:Vue": (("npm:vitepress", "1.3.0", ".vue"), "*.vue"),
    "component:Svelte": (("npm:carbon-components-svelte", "0.85.0", ".svelte"), "*.svelte"),
    "calls": (("npm:fastify", "4.28.0", ".test.js"), "*.js"),
    "lua": (("pypi:lupa", "2.1", ".lua", "Makefile"), "*.lua"),
}
BYTES_A_FORMAT = 150_000

pytestmark = pytest.mark.skipif(
    not syntax_oracle.is_installed(), reason="the parsers need Python 3.11"
)


@functools.cache
def sample(source, pattern):
    paths = sorted(path for path in release(*source).rglob(pattern) if path.is_file())
    random.Random(pattern).shuffle(paths)
    files, size = [], 0
    for path in (path for path in paths if path.stat().st_size < 60_000):
        size += path.stat().st_size
        files.append((path.name, decode(path.read_bytes())))
        if size > BYTES_A_FORMAT:
            break
    return files


def blocks_in(name, text):
    return SourceFile(name, text.encode()).blocks


def codes(name, text, keys):
    blocks = blocks_in(name, text)
    return {key: blocks and blocks.code(blocks.named(key)) for key in keys}


def mutated(text, generator):
    """A slip of one character or one line, as an editor makes them."""
    lines = text.split("\n")
    at = generator.randrange(len(lines))
    line, cut = lines[at], generator.randint(0, len(lines[at]))
    edits = (
        [line[:cut] + generator.choice(" #'\"x0:,-.") + line[cut:]],
        [line[:cut] + line[cut + 1 :]],
        ["  " + line],
        [line.removeprefix("  ")],
        ["", line],
        [],
    )
    return "\n".join(lines[:at] + generator.choice(edits) + lines[at + 1 :])


def missed_changes(name, text, generator, tries):
    """The keys whose parsed value an edit changed but whose fingerprint stayed, and how many changed."""
    before = block_oracle.parse_data(name, text)
    ours, missed, count = codes(name, text, before), [], 0
    for _ in range(tries):
        edited = mutated(text, generator)
        after = block_oracle.parse_data(name, edited)
        changed = [key for key in before if after is not None and after.get(key) != before[key]]
        count += len(changed)
        now = codes(name, edited, changed) if changed else {}
        missed += [(name, key, edited) for key in changed if ours[key] and now[key] == ours[key]]
    return missed, count


@pytest.mark.parametrize("kind", DATA)
def test_every_key_can_be_cited_and_no_change_of_its_value_is_missed(kind):
    generator, keys, changes = random.Random(kind), 0, 0
    for name, text in sample(*DATA[kind]):
        if parsed := block_oracle.parse_data(name, text):
            assert [key for key, code in codes(name, text, parsed).items() if not code] == [], name
            missed, count = missed_changes(name, text, generator, 8 if len(text) > 9000 else 40)
            assert missed == []
            keys, changes = keys + len(parsed), changes + count
    print(f"{kind}: {keys} keys, {changes} changed values")
    assert keys > 500 and changes > 50


def test_the_yaml_test_suite_is_read_and_no_change_in_it_is_missed():
    cases = json.loads((shared_data("specs/yaml-test-suite") / "tests.json").read_text())
    valid = [case for case in cases if not case["error"]]
    unread = [case["id"] for case in valid if blocks_in("a.yml", case["yaml"]) is None]
    generator, changes = random.Random(1), 0
    for case in valid:
        if case["id"] not in unread and block_oracle.parse_data("a.yml", case["yaml"]):
            missed, count = missed_changes("a.yml", case["yaml"], generator, 30)
            assert missed == [], case["id"]
            changes += count
    print(f"{len(valid) - len(unread)} of {len(valid)} read, {changes} changed values", unread)
    assert len(unread) < len(valid) / 20 and changes > 500


def test_json_that_is_written_out_again_is_the_same():
    for name, text in sample(*DATA["JSON"]):
        parsed = block_oracle.parse_data(name, text)
        again = json.dumps(json.loads(text), separators=(",", ":"))
        assert codes(name, again, parsed) == codes(name, text, parsed)


def test_yaml_in_flow_style_is_the_same_as_in_block_style():
    for name, text in sample(*DATA["JSON"])[:3]:
        data, parsed = json.loads(text), block_oracle.parse_data(name, text)
        plain = [key for key in parsed if "\\" not in parsed[key]]
        block = yaml.safe_dump(data, indent=4, sort_keys=False)
        flow = yaml.safe_dump(data, default_flow_style=True, sort_keys=False, width=40)
        assert codes("a.yml", flow, plain) == codes("a.yml", block, plain)


def compare(name, text, expected):
    """The blocks that we miss, and those that we find with other lines."""
    blocks, missing, wrong = blocks_in(name, text), [], []
    for title, first, last in expected:
        names = blocks.completions(title)
        names += [b.name for b in blocks.everything if title in getattr(b, "shorthands", ())]
        found = [(d.first_line, d.last_line) for full in names for d in blocks.named(full)]
        if not found:
            missing.append((name, title))
        elif not any(start <= first and end == last for start, end in found):
            wrong.append((name, title, (first, last), found[:5]))
    return missing, wrong


@pytest.mark.parametrize("kind", BLOCKS)
def test_blocks_are_found_and_end_where_they_should(kind):
    oracle, missing, wrong, count = getattr(block_oracle, kind.partition(":")[0]), [], [], 0
    for name, text in sample(*BLOCKS[kind]):
        expected = oracle(text) or []
        lost, other = compare(name, text, expected)
        missing, wrong, count = missing + lost, wrong + other, count + len(expected)
    print(f"{kind}: {count} blocks, {len(missing)} refused", missing[:8])
    assert wrong == []
    # With no grammar, a block whose end is in doubt is refused.
    assert count >= 50 and len(missing) <= (count // 10 if kind == "lua" else 0)


@pytest.mark.parametrize("kind", BLOCKS)
def test_changing_a_word_of_a_block_is_never_fresh(kind, tmp_path):
    oracle, generator = getattr(block_oracle, kind.partition(":")[0]), random.Random(kind)
    sites = [
        (name, text, title, line)
        for name, text in sample(*BLOCKS[kind])[:30]
        for title, first, last in oracle(text) or []
        for line in range(first - 1, last)
    ]
    tried = 0
    for name, text, title, at in generator.sample(sites, 25):
        lines, blocks = text.split("\n"), blocks_in(name, text)
        words, names = lines[at].split(), blocks.completions(title)
        if len(names) == 1 and words and words[0][0].isalpha():
            pinned = Checker(str(tmp_path), None, {name: text}).pin(f"{name}#{names[0]}")
            lines[at] = lines[at].replace(words[0], "z" + words[0], 1)
            verdict = Checker(str(tmp_path), None, {name: "\n".join(lines)}).check(pinned)
            assert verdict.state in ("changed", "gone"), (name, title, at)
            tried += 1
    assert tried >= 5


def test_a_notebook_is_its_source_as_nbformat_reads_it(tmp_path):
    import nbformat

    def state(text):
        return Checker(str(tmp_path), None, {name: text}).check(pinned).state

    count = 0
    for name, text in sample(("pypi:nbconvert", "7.16.4", ".ipynb", ".toml"), "*.ipynb"):
        notebook = nbformat.reads(text, 4)
        if "cells" in json.loads(text) and notebook.cells:
            pinned = Checker(str(tmp_path), None, {name: text}).pin(name)
            for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
                cell.outputs, cell.execution_count = [], 99
            assert state(nbformat.writes(notebook)) == "fresh", name
            notebook.cells[-1].source += "x"
            assert state(nbformat.writes(notebook)) == "changed", name
            count += 1
    assert count > 10


SCALA = """\
@deprecated("x", "1")
final case class Basket(items: List[Item])
    extends Container {
  def total: Int =
    items
      .map(_.price)
      .sum

  private[shop] def describe(
      prefix: String
  ): String = {
    val brace = '}'
    s\"\"\"$prefix }
at the margin\"\"\"
  }

  def size = items.length
}

object Prices:
  def round(x: Double): Long =
    if x < 0 then 0
    else x.round
"""
ELIXIR = """\
defmodule Shop.Basket do
  def total([]), do: 0

  def total([item | rest]) do
    \"\"\"
end
    \"\"\"
    item.price + total(rest)
  rescue
    _ -> 0
  end

  defp empty?(basket)
       when is_list(basket) do
    basket == []
  end
end
"""


@pytest.mark.parametrize(
    ("name", "text", "oracle"),
    [("a.scala", SCALA, block_oracle.scala), ("a.ex", ELIXIR, block_oracle.elixir)],
    ids=["Scala", "Elixir"],
)
def test_awkward_blocks_in_languages_with_no_grammar(name, text, oracle):
    assert len(oracle(text)) >= 4
    assert compare(name, text, oracle(text)) == ([], [])
