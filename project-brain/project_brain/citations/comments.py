"""A file's text with its comments and docstrings blanked out, in any language or none."""

from __future__ import annotations

import os
import re

from project_brain.citations.source_file import SourceFile
from project_brain.citations.syntax.tokens import ATOM, STRING
from project_brain.markdown.prose import blank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from project_brain.citations.outline import Outline

# A quote inside a word is an apostrophe, and one that its line does not close opens nothing.
STRINGS = r'(?<!\\)"(?:[^"\\\n]|\\.){0,2000}"|' + r"(?<![\w\\])'(?:[^'\\\n]|\\.){0,2000}'"
HASH_LANGUAGES = ("Python", "Ruby", "Shell")
_HASH = r"(?<!\S)#[^\n]*"
_BLOCK = r"/\*[\s\S]*?(?:\*/|\Z)"
_SLASHES = rf"(?<![:\\])//[^\n]*|{_BLOCK}"
_DOCSTRING = r"""(?<=:\n)\s*(?:"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3})"""
_DASHES = r"--[^\n]*"
_MARKUP = r"<!--[\s\S]*?(?:-->|\Z)"
_STYLES = {
    _HASH: ".yml .yaml .toml .mk .make .cmake .r .pl .pm .ex .exs .jl .nim .cr .ps1 .psm1 .tcl "
    ".awk .fish .graphql .gql .bzl .bazel .star .gd .coffee .pyx .pxd .env .conf .properties .txt "
    ".in .dockerfile .just .rego .feature",
    rf"{_HASH}|(?<!\S);[^\n]*": ".ini .cfg .editorconfig .service",
    rf"#[^\n]*|{_SLASHES}": ".tf .tfvars .hcl .nomad .tofu .thrift",
    rf"{_HASH}|{_BLOCK}": ".nix",
    _SLASHES: ".json .jsonc .json5 .scala .sc .sbt .dart .groovy .gradle Jenkinsfile .proto .sol "
    ".zig .m .mm .d .v .sv .scss .less .prisma .jsonnet .glsl .hlsl .wgsl .bicep .cue .gleam .hx",
    _BLOCK: ".css",
    rf"{_DASHES}|{_BLOCK}": ".sql .psql .pgsql .ddl",
    rf"--\[\[[\s\S]*?(?:\]\]|\Z)|{_DASHES}": ".lua .luau",
    rf"\{{-(?!#)[\s\S]*?(?:-\}}|\Z)|{_DASHES}": ".hs .elm .purs",
    r"\(\*(?!\))[\s\S]*?(?:\*\)|\Z)|//[^\n]*": ".ml .mli .fs .fsx .pas",
    r"(?<!\\)%[^\n]*": ".erl .hrl .tex",
    r"(?<!\\);[^\n]*": ".clj .cljs .cljc .el .lisp .scm .rkt .asm",
    _MARKUP: ".xml .svg .xaml .csproj .props .plist .md .markdown .mdx",
    rf"{_MARKUP}|(?<!\S)(?:{_SLASHES})": ".html .htm .vue .svelte .astro",
}
_BY_ENDING = {ending: style for style, endings in _STYLES.items() for ending in endings.split()}


def style_of(path: str) -> str:
    """A pattern for the comments of a file that no grammar lexes. Empty if they are not known."""
    name = path.rpartition("/")[2]
    ending = os.path.splitext(name)[1].lower()
    is_script = not ending or name.startswith(("Dockerfile", "Makefile", ".env"))
    return _BY_ENDING.get(ending or name, _HASH if is_script else "")


def stripped(text: str, language: str) -> str:
    """Code without its comments and docstrings, by pattern. Far faster than lexing, and rougher."""
    style = f"{_HASH}|{_DOCSTRING}" if language in HASH_LANGUAGES else _SLASHES
    return re.sub(f"{style}|({STRINGS})", lambda found: found[1] or "", text)


def blanked(source: SourceFile) -> str:
    """Every character keeps its offset, and so its line."""
    if source.is_notebook:
        return _notebook_code(source.text)
    outline = source.outline
    if outline and outline.language != "Markdown":
        return keeping(source.text, _code_spans(outline, source.text))
    style = style_of(source.path)
    if not style:
        return source.text
    pattern = re.compile(f"({STRINGS})|{style}")
    return pattern.sub(lambda found: found[1] or blank(found[0]), source.text)


def _notebook_code(text: str) -> str:
    """The code of its cells, each character where the JSON has it."""
    from project_brain.citations.formats import notebook
    from project_brain.citations.formats.block import Malformed

    try:
        cells = [cell for cell in notebook.cells(text) if cell.kind == "code"]
    except Malformed:
        return text
    pieces, at = [], 0
    for cell in cells:
        code = blanked(
            SourceFile("cell.py", cell.source.replace("\r", " ").encode("utf-8", "replace"))
        )
        for character, start in zip(code, cell.offsets(text)):
            # An escape is longer than its character, so a word with one in it is not found.
            pieces += [blank(text[at:start]), " " if character == "\n" else character]
            at = start + 1
    return "".join(pieces) + blank(text[at:])


def _code_spans(outline: Outline, text: str) -> Iterator[tuple[int, int]]:
    for token in outline.tokens:
        # A string that does not count is a docstring, or was joined to the one before it.
        if token.kind == STRING and not token.form:
            continue
        start = token.start
        if token.kind in (STRING, ATOM):  # The code in its holes may have comments of its own.
            for first, last in outline.comments_within(token):
                yield start, first
                start = last
        yield start, token.end


def keeping(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, at = [], 0
    for start, end in sorted(spans):
        if end > max(at, start):
            pieces += [blank(text[at:start]), text[max(at, start) : end]]
            at = end
    return "".join(pieces) + blank(text[at:])
