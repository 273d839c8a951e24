"""The table of languages. A row's grammar is imported only when a file of its kind is lexed."""

from __future__ import annotations

import os


class LanguageRow:
    """`scheme` names the fingerprint in notes. Raise its number whenever golden tests change.

    Code can move between the languages of one scheme. `grammar` is `module:NAME` under `syntax`.
    """

    def __init__(self, name: str, scheme: str, grammar: str, endings: str, runners: str = ""):
        self.name = name
        self.scheme = scheme
        self.grammar = grammar
        self.endings = endings.split()
        self.runners = runners.split()


LANGUAGES = (
    LanguageRow("Python", "py1", "python:PYTHON", ".py .pyi .pyw", "python"),
    LanguageRow("JavaScript", "js1", "javascript:WITH_JSX", ".js .jsx .mjs .cjs", "node"),
    LanguageRow("TypeScript", "js1", "javascript:WITHOUT_JSX", ".ts .mts .cts"),
    LanguageRow("TypeScript", "js1", "javascript:WITH_JSX", ".tsx"),
    LanguageRow("Go", "go1", "go:GO", ".go"),
    LanguageRow("Rust", "rs1", "rust:RUST", ".rs"),
    LanguageRow("Java", "java1", "java:JAVA", ".java"),
    LanguageRow("Kotlin", "kt1", "kotlin:KOTLIN", ".kt .kts"),
    LanguageRow("C#", "cs1", "csharp:CSHARP", ".cs"),
    LanguageRow("C", "c1", "c:C", ".c .h"),
    LanguageRow("C++", "c1", "c:C", ".cc .cpp .cxx .c++ .hh .hpp .hxx .ipp .cu .cuh"),
    LanguageRow("Swift", "swift1", "swift:SWIFT", ".swift"),
    LanguageRow("PHP", "php1", "php:PHP", ".php .phtml", "php"),
    LanguageRow("Ruby", "rb1", "ruby:RUBY", ".rb .rake .gemspec Gemfile Rakefile", "ruby"),
    LanguageRow("Shell", "sh1", "shell:SHELL", ".sh .bash .zsh .ksh", "sh bash dash ksh zsh"),
    LanguageRow("Markdown", "md1", "markdown:MARKDOWN", ".md .markdown .mdx"),
)
TEXT_SCHEME = "txt1"  # For any other text.
# The scheme of 0.2.0, whose fingerprint leaves out what binds a table or column from elsewhere.
SQL_WITHOUT_CONSTRAINTS = "sql1"
SCHEMES = frozenset((TEXT_SCHEME, *(row.scheme for row in LANGUAGES)))
_BY_ENDING = {ending: row for row in LANGUAGES for ending in row.endings}
_BY_RUNNER = {runner: row for row in LANGUAGES for runner in row.runners}


def language_of(path: str, text: str = "") -> LanguageRow | None:
    """By the file's ending or whole name, or else by the program that its `#!` line runs."""
    name = path.rpartition("/")[2]
    row = _BY_ENDING.get(os.path.splitext(name)[1].lower() or name)
    if row or not text.startswith("#!"):
        return row
    line = text[:200].partition("\n")[0]
    programs = (word.rpartition("/")[2].rstrip("0123456789.") for word in line.split())
    return next((_BY_RUNNER[program] for program in programs if program in _BY_RUNNER), None)
