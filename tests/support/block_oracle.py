"""Named blocks according to each format's real parser, or tree-sitter. It shares no code with ours.

A reader gives each block's name and its first and last line, or None for a file that it rejects.
"""

import json
import re

from support import syntax_oracle


def values(document, prefix=""):
    """Each dotted name of parsed data, with its value. A list's items go by their index."""
    if isinstance(document, list):
        pairs = [(i, item) for i, item in enumerate(document) if item and isinstance(item, dict)]
    else:
        pairs = document.items() if isinstance(document, dict) else ()
        pairs = [(key, value) for key, value in pairs if isinstance(key, str) and key.strip()]
    for key, value in pairs:
        name = prefix + " ".join(str(key).split())
        yield name, repr(value)
        yield from values(value, name + ".")


def parse_data(path, text):
    import tomllib
    import yaml

    try:
        if path.endswith((".yml", ".yaml")):
            text = text.removesuffix("\n") + "\n"  # A file's last newline is formatting.
            return dict(values(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))))
        return dict(values(json.loads(text) if path.endswith(".json") else tomllib.loads(text)))
    except (ValueError, RecursionError, yaml.YAMLError):
        return None


def _tree(grammar, text):
    root = syntax_oracle.parser(grammar).parse(text.encode()).root_node
    return None if root.has_error else root


def _walk(node):
    yield node
    for child in node.named_children:
        yield from _walk(child)


def _found(name, node):
    first = node.start_point.row + 1
    return name, first, first + node.text.rstrip().count(b"\n")


def _text(node):
    return node.text.decode()


def terraform(text):
    def inside(node, prefix):
        for body in (child for child in node.named_children if child.type == "body"):
            for item in (c for c in body.named_children if c.type in ("block", "attribute")):
                labels = [c for c in item.named_children if c.type in ("identifier", "string_lit")]
                name = prefix + ".".join(_text(label).strip('"') for label in labels)
                yield _found(name, item)
                yield from inside(item, name + ".")

    root = _tree("hcl", text)
    return root and list(inside(root, ""))


def sql(text):
    """By PostgreSQL's own parser."""
    from pglast import ast, parser

    found = []
    try:
        statements = parser.parse_sql(text)
    except parser.ParseError:
        return None
    for raw in statements:
        node, stop = raw.stmt, raw.stmt_location + raw.stmt_len if raw.stmt_len else len(text)
        if isinstance(node, (ast.CreateStmt, ast.AlterTableStmt)):
            name = node.relation.relname
        elif isinstance(node, ast.CreateFunctionStmt):
            name = node.funcname[-1].sval
        elif isinstance(node, (ast.IndexStmt, ast.CreateTrigStmt)):
            name = node.idxname if isinstance(node, ast.IndexStmt) else node.trigname
        else:
            continue
        tokens = parser.scan(text[raw.stmt_location : stop])
        offsets = [raw.stmt_location + t.end for t in tokens if "COMMENT" not in t.name]
        lines = [text.count("\n", 0, at) + 1 for at in (offsets[0], offsets[-1])]
        found += [(name, *lines)] if name else []
    return found


def makefile(text):
    """Tree-sitter stumbles on most long Makefiles, so only the rules that it did read count."""
    found = []
    for rule in _walk(syntax_oracle.parser("make").parse(text.encode()).root_node):
        # It also takes a conditional that follows a rule for the rule's recipe.
        is_misread = any(n.type in ("rule", "variable_assignment") for n in list(_walk(rule))[1:])
        if rule.type == "rule" and not (rule.has_error or rule.start_point.column or is_misread):
            lines = [
                n for n in _walk(rule) if n.type in ("targets", "prerequisites", "recipe_line")
            ]
            last = max(_found("", n)[2] for n in lines if not _text(n).lstrip("@").startswith("#"))
            words = (n for n in rule.named_children[0].named_children if n.type == "word")
            found += [(_text(word), rule.start_point.row + 1, last) for word in words]
    return found


def component(text):
    found = []
    for node in _walk(syntax_oracle.parser("html").parse(text.encode()).root_node):
        if node.type == "raw_text" and node.parent.type == "script_element":
            declared = syntax_oracle.declarations("script.ts", node.text) or ()
            row = node.start_point.row
            found += [(d.name, d.first_line + row, d.last_line + row) for d in declared]
    return found


def calls(text):
    """Tests, and routes that are given a function."""
    root, found = _tree("javascript", text), []
    for call in (node for node in _walk(root) if node.type == "call_expression") if root else ():
        callee, arguments = call.named_children[0], call.named_children[-1].named_children
        is_block = re.search(r"(^|\.)(test|it|describe|get|post)$", _text(callee))
        if is_block and arguments[1:] and arguments[0].type == "string":
            title = _text(arguments[0])[1:-1]
            if "function" in arguments[-1].type and title.strip() and "\\" not in title:
                last = call.end_point.row + 1
                found.append((" ".join(title.split()), arguments[0].start_point.row + 1, last))
    return found


def lua(text):
    root = _tree("lua", text)
    functions = (n for n in root.named_children if n.type == "function_declaration") if root else ()
    return [_found(_text(n.child_by_field_name("name")).replace(":", "."), n) for n in functions]


def scala(text):
    kinds = ("function_definition", "class_definition", "object_definition", "trait_definition")
    nodes = (node for node in _walk(_tree("scala", text)) if node.type in kinds)
    return [_found(_text(node.child_by_field_name("name")), node) for node in nodes]


def elixir(text):
    calls = (node for node in _walk(_tree("elixir", text)) if node.type == "call")
    headers = ((re.match(r"def(?:p|module)? ([\w.?]+)", _text(call)), call) for call in calls)
    return [_found(header[1], call) for header, call in headers if header]
