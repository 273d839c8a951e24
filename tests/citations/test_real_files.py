"""Every language against tree-sitter, on files from published releases."""

import random
import re

import pytest

from project_brain.base.text import decode
from project_brain.citations.checker import Checker
from project_brain.citations.outline import outline
from support import syntax_oracle
from support.releases import release

FILES = {
    "Python": ("pypi:flask", "3.0.0", "src/**/*.py"),
    "JavaScript": ("npm:express", "4.21.0", "lib/**/*.js"),
    "TypeScript": ("npm:rxjs", "7.0.0", "src/**/*.ts"),
    "TSX": ("npm:ra-ui-materialui", "4.0.0", "src/**/*.tsx"),
    "Go": ("pypi:wandb", "0.18.0", "core/internal/**/*.go"),
    "Rust": ("pypi:pydantic-core", "2.20.1", "src/**/*.rs"),
    "Java": ("pypi:JPype1", "1.5.0", "native/**/*.java"),
    "Kotlin": ("npm:expo-modules-core", "1.12.0", "android/**/*.kt"),
    "C#": ("pypi:pythonnet", "3.0.5", "src/**/*.cs"),
    "C": ("pypi:cffi", "1.15.1", "**/*.c"),
    "C++": ("pypi:JPype1", "1.5.0", "native/**/*.cpp"),
    "Swift": ("npm:expo-modules-core", "1.12.0", "ios/**/*.swift"),
    "PHP": ("npm:@wordpress/block-library", "8.0.0", "src/**/*.php"),
    "Ruby": ("npm:react-native", "0.74.0", "scripts/**/*.rb"),
    "Shell": ("npm:bats", "1.11.0", "**/*.bash"),
}
BYTES_A_LANGUAGE = 100_000
MUTATIONS_A_LANGUAGE = 20
OPERATORS = {b"+": b"-", b"-": b"+", b"==": b"!=", b"!=": b"==", b"&&": b"||", b"||": b"&&"}


def parsed_files(language):
    """A seeded sample of the files that tree-sitter can parse, with their declarations."""
    if not syntax_oracle.is_installed():
        pytest.skip("tree-sitter's grammars need Python 3.11")
    package, version, pattern = FILES[language]
    paths = sorted(release(package, version).glob(pattern))
    random.Random(language).shuffle(paths)
    size = 0
    for path in paths:
        data = decode(path.read_bytes()).encode()
        found = len(data) < 30_000 and syntax_oracle.declarations(path.name, data)
        if found and size < BYTES_A_LANGUAGE:
            size += len(data)
            yield path.name, data, found
        elif found:
            return


@pytest.mark.parametrize("language", FILES)
def test_declarations_are_found_and_end_where_they_should(language):
    wrong, count = [], 0
    for name, data, expected in parsed_files(language):
        ours = outline(name, data.decode())
        for theirs in expected:
            count += 1
            ends = [d.last_line for d in ours.everything if theirs.name in (d.name, d.short_name)]
            if theirs.last_line not in ends:
                wrong.append((name, theirs.name, theirs.last_line, ends))
    assert count >= 20
    assert wrong == []


def mutant(kind, token):
    if kind == "string":
        return b"z"
    if kind.endswith("identifier") or token.isdigit() or kind in ("name", "word"):
        return token + b"1" if re.fullmatch(rb"\w+", token) else None
    return OPERATORS.get(token)


@pytest.mark.parametrize("language", FILES)
def test_changing_one_token_is_never_fresh(language, tmp_path):
    generator = random.Random(language)
    sites = [
        (name, data, found.name, start, end, mutant(kind, data[start:end]))
        for name, data, expected in parsed_files(language)
        for found in expected
        if found.is_function
        for kind, start, end in found.leaves
        if mutant(kind, data[start:end])
    ]
    for name, data, symbol, start, end, token in generator.sample(sites, MUTATIONS_A_LANGUAGE):
        pinned = Checker(str(tmp_path), None, {name: data.decode()}).pin(f"{name}#{symbol}")
        changed = (data[:start] + token + data[end:]).decode()
        verdict = Checker(str(tmp_path), None, {name: changed}).check(pinned)
        assert verdict.state in ("changed", "gone"), (name, symbol, start, token)
