"""What governs a line and what it governs, according to tree-sitter, and edits to each of those.

It shares no code with the product.
"""

import functools
import os
from collections import defaultdict

from support import syntax_oracle

ELSEWHERE = "elsewhere"
REVERSALS = (
    "enclosing heading",
    "other branch",
    "guard's condition",
    "guard's exit",
    "guard removed",
    "guard added",
    "governed statement",
)

_IFS = set(
    "if_statement if_expression if unless elsif elif_clause else_if_clause guard_statement "
    "if_modifier unless_modifier".split()
)
_OTHER_HEADINGS = set(
    "for_statement for_in_statement enhanced_for_statement foreach_statement for_range_loop "
    "for_expression for while_statement while_expression while until do_statement with_statement "
    "using_statement lock_statement synchronized_statement switch_statement switch_expression "
    "expression_switch_statement match_statement match_expression when_expression case "
    "case_statement".split()
)
_BLOCKS = set(
    "block statement_block compound_statement statement_list statements then else body_statement "
    "do do_group constructor_body switch_case switch_default expression_case default_case "
    "switch_section switch_block_statement_group case_item".split()
)
_BRANCHES = _BLOCKS | set(
    "else_clause elif_clause else_if_clause elsif switch_body switch_block match_block when "
    "when_entry switch_entry".split()
)
_CLOSURES = syntax_oracle.FUNCTIONS | set(
    "arrow_function function_expression func_literal lambda lambda_expression closure_expression "
    "anonymous_function class_definition class_body".split()
)
_EXITS = {b"return", b"raise", b"throw", b"exit"}
_OPPOSITES = {
    b"==": b"!=", b"!=": b"==", b"===": b"!==", b"!==": b"===", b"&&": b"||", b"||": b"&&",
    b"and": b"or", b"or": b"and", b"!": b"", b"not": b"", b"true": b"false", b"false": b"true",
    b"True": b"False", b"False": b"True", b"-z": b"-n", b"-n": b"-z", b"0": b"1", b"1": b"0",
}  # fmt: skip
_NAMES = {"identifier", "simple_identifier", "name", "variable_name", "word", "property_identifier"}
_NEW_GUARD = {
    ".py": b"if skip: return",
    ".go": b"if skip { return }",
    ".rs": b"if skip { return; }",
    ".swift": b"if skip { return }",
    ".kt": b"if (skip) return",
    ".rb": b"return if skip",
    ".bash": b"skip && return",
}


def functions(path, data):
    """The qualified name and the node of each function whose name is its own."""
    found = syntax_oracle.declarations(path, data) or []
    names = [each.name for each in found]
    root = syntax_oracle.parse(path, data)
    nodes = {node.end_point.row + 1: node for node in reversed(_all(root)) if _is_function(node)}
    return [
        (each.name, nodes[each.last_line])
        for each in found
        if each.is_function and names.count(each.name) == 1 and each.last_line in nodes
    ]


def quotable(function):
    """Its conditions and its plain statements, where they fit on a line."""
    conditions = [part for node in _all(function) if node.type in _IFS for part in _heading(node)]
    return [node for node in conditions + _statements(function) if b"\n" not in node.text]


def edits(path, function, quoted):
    """By kind, edits that leave the quoted node as it is: a start, an end and the new bytes."""
    found, related = defaultdict(list), [quoted]

    def change(kind, nodes):
        related.extend(nodes)
        found[kind] += [edit for node in nodes for edit in _changes(node)]

    node, plain = quoted, set(_statements(function))
    while node != function:
        parent = node.parent
        if parent.type in _IFS | _OTHER_HEADINGS:
            heading = _heading(parent)
            others = [part for part in _branches(parent) if part != node]
            if node not in heading and node.type not in _BRANCHES and _is_shell_if(parent):
                others = [part for part in others if part.type in _BRANCHES]
            statements = [each for part in others for each in _statements(part)]
            if node in heading:
                change("governed statement", statements)
            else:
                change("enclosing heading", heading)
                change("other branch", statements if parent.type in _IFS else [])
            related += others
        for earlier in parent.named_children if _holds_statements(parent) else ():
            exits = _exits(earlier) if earlier.end_byte <= node.start_byte else []
            if exits and earlier.type in _IFS:
                change("guard's condition", _heading(earlier))
                change("guard's exit", exits)
                found["guard removed"].append((earlier.start_byte, earlier.end_byte, b""))
            if earlier.start_byte <= node.start_byte and earlier in plain:
                guard = _NEW_GUARD.get(os.path.splitext(path)[1], b"if (skip) return;")
                above = function.text[: earlier.start_byte - function.start_byte]
                margin = b"\n" + above.rpartition(b"\n")[2]
                if not margin.strip():
                    found["guard added"].append((earlier.start_byte,) * 2 + (guard + margin,))
        node = parent
    for statement in _statements(function):
        if not _exits(statement) and not any(_overlap(statement, each) for each in related):
            found[ELSEWHERE] += _changes(statement)
    return {kind: each for kind, each in found.items() if each}


def _all(node, skipped=()):
    """It and all the nodes in it, but none within a node of the `skipped` types."""
    nodes, waiting = [], [node]
    while waiting:
        nodes.append(waiting.pop())
        if nodes[-1].type not in skipped:
            waiting += reversed(nodes[-1].children)
    return nodes


def _is_function(node):
    return node.is_named and node.type in syntax_oracle.FUNCTIONS


def _is_shell_if(node):
    """Its first branch is no node: the commands stand directly in it."""
    return any(part.type == "then" and not part.is_named for part in node.children)


def _overlap(one, other):
    return one.start_byte < other.end_byte and other.start_byte < one.end_byte


def _holds_statements(node):
    return node.is_named and node.type in _BLOCKS


def _branches(node):
    """The blocks of a condition or a loop, and the bare statements that stand in for blocks."""
    fields = [node.children_by_field_name(name) for name in ("consequence", "alternative", "body")]
    named = {part for parts in fields for part in parts}
    then = next((part.end_byte for part in node.children if part.type == "then"), node.end_byte)
    return [
        part
        for part in node.named_children
        if part in named or part.type in _BRANCHES or part.start_byte >= then
    ]


def _heading(node):
    """A condition, or else what a loop, a `with` or a switch names before its first block."""
    first = min((part.start_byte for part in _branches(node)), default=0)
    before = [part for part in node.named_children if part.end_byte <= first]
    parts = node.children_by_field_name("condition") or before
    return [part for part in parts if part.is_named and not part.type.endswith("comment")]


@functools.lru_cache(maxsize=256)
def _statements(node):
    """The statements in it that hold no block. A string alone is a docstring."""
    return [
        each
        for each in _all(node)
        if each.is_named
        and (
            _holds_statements(each.parent) or (each.type == "command" and each.parent.type in _IFS)
        )
        and not each.type.endswith(("comment", "_body"))
        and each.text[:1] not in b"\"'"
        and not any(part.is_named and part.type in _BRANCHES | _IFS for part in _all(each))
    ]


def _exits(node):
    """The `return`, `raise` and `throw` statements that leave the function that holds this node."""
    leaves = (each for each in _all(node, _CLOSURES) if not each.children and each.text in _EXITS)
    exits = [each.parent for each in leaves if each.parent.text.startswith(each.text)]
    return [each for each in exits if each.type != "string"]


def _changes(node):
    """Each flip of an operator or a constant in it, and each swap of a name that it reads."""
    changes = []
    for leaf in _all(node, {"comment", "type", "type_annotation"}):
        if leaf.children:
            continue
        if leaf.text in _OPPOSITES and leaf.parent.type != "macro_invocation":
            changes.append((leaf.start_byte, leaf.end_byte, _OPPOSITES[leaf.text]))
        elif leaf.type in _NAMES and leaf.text != b"_" and not _is_declared(leaf):
            changes.append((leaf.start_byte, leaf.end_byte, b"swapped"))
    return changes


def _is_declared(leaf):
    """A new name for a variable that nothing reads would change nothing."""
    node = leaf.parent if leaf.parent.type in ("pattern", "expression_list") else leaf
    fields = ("left", "name", "pattern", "declarator", "alias")
    is_target = any(node == node.parent.child_by_field_name(name) for name in fields)
    binds = ("assign", "declara", "for", "let")
    return (is_target or "declaration" in leaf.parent.type) and any(
        word in node.parent.type for word in binds
    )
