"""Which of a project's files each one imports: a pattern and a resolver for each language."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from project_brain.codemap.package_roots import Layout, ancestors

if TYPE_CHECKING:
    from project_brain.citations.outline import Outline
    from project_brain.codemap.survey import CodeSurvey

Edges = dict[str, set[str]]
_SCRIPT_ENDINGS = ".ts .tsx .d.ts .js .jsx .mts .cts .mjs .cjs .vue .svelte"
_FOR_TYPES = "type "
_TYPES_ONLY = re.compile(r"(?m)^if (?:\w+\.)?TYPE_CHECKING:.*(?:\n(?:[ \t].*)?$)*")


def _as_written(match: re.Match[str]) -> list[str]:
    return [match[match.lastindex or 0]]


def _python_names(match: re.Match[str]) -> list[str]:
    listed = re.sub(r"#.*|[()\\]", "", match["names"]).split(",")
    names = [words[0] for words in map(str.split, listed) if words]
    module = match["module"] or ""
    return [module + ("" if module.endswith(".") or not module else ".") + name for name in names]


def _python_files(layout: Layout, importer: str, name: str) -> list[str]:
    parts = name.lstrip(".").split(".")
    dots = len(name) - len(name.lstrip("."))
    roots = ancestors(importer)[dots - 1 : dots] if dots else layout.python_roots(importer)
    # The last part may be a submodule, or only a name inside the module before it.
    for module in (parts, parts[:-1]) if dots or parts[1:] else (parts,):
        for root in roots:
            found = layout.first(posixpath.join(root, *module), ("/__init__.py", ".py", ".pyi"))
            if found:
                return found
    return []


def _script_files(layout: Layout, importer: str, name: str) -> list[str]:
    endings = _SCRIPT_ENDINGS.split()
    suffixes = ("", *endings, *("/index" + ending for ending in endings))
    beside = [posixpath.join(posixpath.dirname(importer), name)]
    for path in beside if name.startswith(".") else layout.script_aliases(importer, name):
        # TypeScript names the .js file that its .ts file will become.
        found = layout.first(path, suffixes) or layout.first(
            re.sub(r"\.[mc]?jsx?$", "", path), suffixes
        )
        if found:
            return found
    return []


def _go_names(match: re.Match[str]) -> list[str]:
    return re.findall(r'"([^"\n]+)"', re.sub(r"(?m)^\s*//.*", "", match[1]))


def _go_files(layout: Layout, importer: str, name: str) -> list[str]:
    for module, folder in layout.go_modules:
        if f"{name}/".startswith(module + "/"):
            inside = layout.files_in(posixpath.join(folder, name[len(module) + 1 :]).rstrip("/"))
            return [
                path for path in inside if path.endswith(".go") and not path.endswith("_test.go")
            ]
    return []


def _rust_names(match: re.Match[str]) -> list[str]:
    if match["child"]:
        return ["self::" + match["child"]]
    names, prefixes = [], [""]
    for path, mark in re.findall(r"([\w:*]*)(?:\s+as\s+\w+)?\s*([{},;])", match["tree"]):
        if mark == "{":
            prefixes.append(prefixes[-1] + path)
        elif path:
            names.append(prefixes[-1] + path)
        if mark == "}" and prefixes[1:]:
            prefixes.pop()
    return names


def _rust_files(layout: Layout, importer: str, name: str) -> list[str]:
    crate_roots = ("/lib.rs", "/main.rs")
    folder = re.sub(r"(?:(?:^|/)(?:mod|lib|main))?\.rs$", "", importer)
    parts = name.split("::")
    is_anchored = parts[0] in ("crate", "self", "super")
    while parts and parts[0] in ("crate", "self", "super"):
        step = parts.pop(0)
        if step == "crate":
            folder = next((a for a in ancestors(importer) if layout.first(a, crate_roots)), "")
        elif step == "super":
            folder = posixpath.dirname(folder)
    for length in range(len(parts), -1 if is_anchored else 0, -1):
        suffixes = (".rs", "/mod.rs", *(() if length else crate_roots))
        found = layout.first(posixpath.join(folder, *parts[:length]), suffixes)
        if found:
            return found
    return []


def _class_files(layout: Layout, importer: str, name: str) -> list[str]:
    """Where a file's path ends as its class's full name does."""
    parts = re.split(r"[.\\]", name.strip("\\"))
    # Less a member's name, or less a vendor's prefix that has no folder.
    for path in (parts, parts[:-1], parts[1:], parts[2:]) if "\\" in name else (parts, parts[:-1]):
        for ending in (".java", ".kt", ".php") if path[1:] else ():
            found = layout.ending_in("/".join(path) + ending, importer)
            if found:
                return found
    return []


def _named_files(layout: Layout, importer: str, name: str) -> list[str]:
    name += ".rb" if importer.endswith(".rb") and not name.endswith(".rb") else ""
    beside = posixpath.join(posixpath.dirname(importer), name)
    return layout.first(beside, ("",)) or layout.ending_in(name, importer)


class _Rule(NamedTuple):
    endings: str
    statement: str
    names: Callable[[re.Match[str]], list[str]]
    files: Callable[[Layout, str, str], list[str]]


_PYTHON = _Rule(
    ".py .pyi",
    r"\b(?:from[ \t]+(?P<module>[\w.]+)[ \t\\\n]+)?import\b[ \t]*"
    r"(?P<names>\((?:#[^\n]*|[^()#]){0,20000}|(?:\\\n|[^\n;])+)",
    _python_names,
    _python_files,
)
_RULES = (
    _PYTHON,
    _Rule(
        _SCRIPT_ENDINGS,
        r"""\b(?:from|import|import\s*\(|require\s*\()\s*["']([^"'\n]+)["']""",
        _as_written,
        _script_files,
    ),
    _Rule(".go", r'\bimport\s*(\([^()]*\)|[\w. ]*"[^"\n]+")', _go_names, _go_files),
    _Rule(
        ".rs",
        r"\b(?:mod\s+(?P<child>\w+)\s*;|use\s+(?P<tree>[\w:*{},\s]{1,5000};))",
        _rust_names,
        _rust_files,
    ),
    _Rule(".java .kt", r"\bimport\s+(?:static\s+)?([\w.]+)", _as_written, _class_files),
    _Rule(".php", r"\buse\s+([\w\\]+)", _as_written, _class_files),
    _Rule(".c .h .cc .cpp .cxx .hpp .hh", r'#\s*include\s*"([^"\n]+)"', _as_written, _named_files),
    _Rule(".rb", r"""\brequire(?:_relative)?[ (]+["']([^"'\n]+)""", _as_written, _named_files),
)
_BY_ENDING = {ending: rule for rule in _RULES for ending in rule.endings.split()}


def _rule(path: str, language: str) -> _Rule | None:
    return _PYTHON if language == "Python" else _BY_ENDING.get(posixpath.splitext(path)[1].lower())


def named_in(path: str, text: str, outline: Outline) -> list[str]:
    """What the file's import statements name. The lexer rules out comments and strings."""
    rule = _rule(path, outline.language)
    if rule is None:
        return []
    code = {token.start for token in outline.tokens if token.end > token.start}
    blocks = [range(*b.span()) for b in _TYPES_ONLY.finditer(text)] if rule is _PYTHON else []
    statements = (match for match in re.finditer(rule.statement, text) if match.start() in code)
    return sorted(
        {
            _FOR_TYPES * any(match.start() in block for block in blocks) + name
            for match in statements
            for name in rule.names(match)
        }
    )


def edges(survey: CodeSurvey, with_types: bool = True) -> Edges:
    """Python's imports for types alone often point against the real ones, and turn a chart over."""
    layout = Layout(survey.tree, survey.paths)
    found: Edges = {}
    for path, source in survey.sources.items():
        rule = _rule(path, source.language)
        if rule:
            names = (n for n in source.imports if with_types or not n.startswith(_FOR_TYPES))
            targets = (
                t for n in names for t in rule.files(layout, path, n.removeprefix(_FOR_TYPES))
            )
            found[path] = {target for target in targets if target != path}
    return found
