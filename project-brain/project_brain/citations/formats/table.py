"""The table of formats. A row's reader is imported only when a block of its kind is wanted."""

from __future__ import annotations

import os


class FormatRow:
    """`scheme` names the fingerprint in notes. Raise its number whenever golden tests change.

    `earlier` is a scheme that notes still hold: the same fingerprint, less the `is_added` blocks.
    """

    def __init__(self, name: str, scheme: str, reader: str, endings: str = "", earlier: str = ""):
        self.name = name
        self.scheme = scheme
        self.reader = reader
        self.endings = endings.split()
        self.earlier = earlier


NOTEBOOK = FormatRow("notebook", "nb1", "notebook", ".ipynb")
FORMATS = (
    FormatRow("YAML", "yaml1", "yaml_keys", ".yml .yaml .cff .clang-format .clang-tidy"),
    FormatRow(
        "JSON",
        "json1",
        "json_keys",
        ".json .jsonc .json5 .webmanifest .avsc .code-workspace .babelrc .eslintrc .swcrc",
    ),
    FormatRow("TOML", "toml1", "toml_keys", ".toml Pipfile Cargo.lock poetry.lock uv.lock"),
    FormatRow("Terraform", "hcl1", "terraform", ".tf .tfvars .tofu .hcl .nomad"),
    FormatRow("SQL", "sql2", "sql", ".sql .psql .pgsql .ddl", earlier="sql1"),
    FormatRow("properties", "keys1", "properties", ".properties"),
    FormatRow(
        "env", "env1", "dotenv", ".env .flaskenv env.example env.sample env.dist env.template"
    ),
    FormatRow("Dart", "dart1", "other", ".dart", earlier="any1"),
    FormatRow("Makefile", "make1", "makefile", ".mk .make .mak Makefile makefile GNUmakefile"),
    FormatRow("component", "vue1", "component", ".vue .svelte"),
    NOTEBOOK,
)
OTHER = FormatRow("other", "any1", "other")
_NO_BLOCKS = ".txt .rst .adoc .org .tex .csv .tsv .log .html .htm .xml .svg .lock .patch .diff"
_BY_ENDING = {ending: row for row in FORMATS for ending in row.endings}


def format_of(path: str) -> FormatRow | None:
    """For a file in none of the languages. None for prose and the like, which has no blocks."""
    name = path.rpartition("/")[2]
    stem, ending = os.path.splitext(name)
    row = _BY_ENDING.get(name) or _BY_ENDING.get(ending.lower())
    if row is None and name.startswith((".env.", ".env-", ".env_")):
        return format_of(".env")
    if row is None and ending in (".example", ".sample", ".dist", ".in", ".am", ".j2", ".tmpl"):
        return format_of(stem)
    return row or (None if ending.lower() in _NO_BLOCKS.split() else OTHER)
