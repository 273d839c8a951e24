"""Declarations and their syntax trees according to tree-sitter. It shares no code with our lexer.

Two declarations are the same code if their trees are equal, apart from comments, docstrings, quote
style, separators, split string literals, parentheses, Rust's braces round one expression, a leading
union bar and the spacing of JSX text.
"""

import functools
import importlib.util
import os
import re
from collections import namedtuple

Found = namedtuple("Found", "name is_function tree first_line last_line leaves")

_GRAMMARS = {
    ".py": "python", ".js": "javascript", ".jsx": "javascript", ".ts": "typescript:typescript",
    ".tsx": "typescript:tsx", ".go": "go", ".rs": "rust", ".java": "java", ".kt": "kotlin",
    ".cs": "c_sharp", ".c": "c", ".cpp": "cpp", ".h": "cpp", ".swift": "swift", ".php": "php:php",
    ".rb": "ruby", ".sh": "bash", ".bash": "bash",
}  # fmt: skip
FUNCTIONS = set(
    "function_definition function_declaration generator_function_declaration method_definition "
    "method_declaration constructor_declaration function_item function_signature_item method "
    "singleton_method function_signature method_signature abstract_method_signature "
    "init_declaration protocol_function_declaration".split()
)
_TYPES = set(
    "class_definition class_declaration abstract_class_declaration interface_declaration "
    "enum_declaration record_declaration annotation_type_declaration struct_declaration "
    "object_declaration protocol_declaration trait_declaration struct_item enum_item trait_item "
    "mod_item class module class_specifier struct_specifier".split()
)
_VALUES = set(
    "type_alias_declaration type_item const_item static_item type_spec type_alias const_spec "
    "typealias_declaration".split()
)
_FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function"}
_NOT_ENTERED = _FUNCTION_VALUES | set(
    "object arguments call_expression lambda_literal lambda_expression object_creation_expression "
    "enum_constant object_type object_literal do_block enum_entry static_initializer "
    "anonymous_initializer getter setter computed_property friend_declaration".split()
)
_WRAPPERS = {
    "decorated_definition",
    "export_statement",
    "ambient_declaration",
    "template_declaration",
}
_LEADING = {"decorator", "attribute_item"}
_STRINGS = set("string string_literal interpreted_string_literal encapsed_string".split())
_PARENTHESES = {"parenthesized_expression", "parenthesized_type", "parenthesized_list_splat"}
_TUPLES = {"tuple", "expression_list", "pattern_list", "tuple_pattern"}


def is_installed():
    return importlib.util.find_spec("tree_sitter") is not None


def knows(path):
    return os.path.splitext(path)[1] in _GRAMMARS


@functools.cache
def parser(grammar):
    import tree_sitter

    module, _, dialect = grammar.partition(":")
    module = importlib.import_module(f"tree_sitter_{module}")
    language = getattr(module, f"language_{dialect}" if dialect else "language")()
    return tree_sitter.Parser(tree_sitter.Language(language))


def parse(path, data):
    return parser(_GRAMMARS[os.path.splitext(path)[1]]).parse(data).root_node


def declarations(path, data):
    """A file's declarations outside functions, or None if tree-sitter cannot parse it."""
    grammar = _GRAMMARS[os.path.splitext(path)[1]]
    root = parse(path, data)
    return None if root.has_error else list(_Reader(grammar).search(root, ""))


def _text(node):
    return node.text.decode("utf-8", "replace")


def _is_comment(node):
    return node.type.endswith("comment") and not node.text.startswith((b"//go:", b"//export "))


class _Reader:
    def __init__(self, grammar):
        self.grammar = grammar
        self.is_script = grammar.startswith(("javascript", "typescript"))
        self.leaves = []

    def search(self, parent, prefix):
        for node in parent.named_children:
            name, value = (
                self.name(node),
                node.child_by_field_name("value") if self.is_script else None,
            )
            if node.type == "impl_item":
                yield from self.search(
                    node, f"{prefix}{_type_name(node.child_by_field_name('type'))}."
                )
            elif name and node.type in _TYPES:
                if (
                    not re.search(rb"\bextension\b", node.text.partition(b"{")[0])
                    or self.grammar != "swift"
                ):
                    yield self.found(prefix + name, node, False)
                yield from self.search(node, f"{prefix}{name}.")
            elif name:
                is_function = (
                    node.type in FUNCTIONS or (value or node.children[-1]).type in _FUNCTION_VALUES
                )
                yield self.found(prefix + name, node, is_function)
            elif node.type not in _NOT_ENTERED and node.type not in FUNCTIONS:
                yield from self.search(node, prefix)

    def name(self, node):
        field = node.child_by_field_name
        if node.type == "function_definition" and self.grammar in ("c", "cpp"):
            return _declarator_name(node)
        if node.type == "function_declaration" and self.grammar == "kotlin":
            before = _text(node)[: field("name").start_byte - node.start_byte]
            receiver = re.search(
                r"(\w+)(?:<.*>)?\??\.$", re.sub(r"(?s).*fun (<.*?> )?", "", before)
            )
            return (receiver[1] + "." if receiver else "") + _text(field("name")).strip("`")
        if node.type == "method_declaration" and self.grammar == "go":
            receiver = field("receiver").named_children[0].child_by_field_name("type")
            return f"{_type_name(receiver)}.{_text(field('name'))}"
        if node.type == "assignment" and self.grammar in ("python", "ruby"):
            return (
                _text(field("left"))
                if field("left").type in ("constant", "identifier")
                and _text(field("left")).isupper()
                else None
            )
        if self.is_script and node.type == "assignment_expression":
            return _assigned_function(_text(field("left")), field("right"))
        if node.type == "variable_declarator" and self.is_script:
            is_top = node.parent.parent.type in ("program", "export_statement")
            return _text(field("name")) if is_top and field("name").type == "identifier" else None
        if node.type in ("public_field_definition", "field_definition"):
            is_function = field("value") and field("value").type in _FUNCTION_VALUES
            return _text(field("name") or field("property")) if is_function else None
        if node.type.endswith("_specifier") and not field("body"):
            return None
        if node.type == "module" and self.is_script and field("name").type == "string":
            return None  # `declare module "a"` adds to another file, and names nothing.
        if node.type in FUNCTIONS or node.type in _TYPES or node.type in _VALUES:
            name = field("name") and re.sub(r"<.*>|[`'\"]", "", _text(field("name")), flags=re.S)
            return name and name.replace("::", ".")
        return None

    def found(self, name, node, is_function):
        nodes = [node]
        if node.type == "variable_declarator":
            nodes, outer = [node.parent.children[0], node], node.parent.parent
            nodes[:0] = outer.children[:1] if outer.type == "export_statement" else []
        elif node.type in ("type_spec", "type_alias") and node.parent.children[1] == node:
            nodes = [node.parent]
        while nodes[0].parent.type in _WRAPPERS and len(nodes) == 1:
            nodes = [nodes[0].parent]
        before = nodes[0].prev_sibling
        while before and (before.type in _LEADING or before.type.endswith("comment")):
            nodes[:0] = [] if _is_comment(before) else [before]
            before = before.prev_sibling
        self.leaves = []
        tree = hash(tuple(map(self.tree, nodes)))
        return Found(
            name, is_function, tree, node.start_point[0] + 1, node.end_point[0] + 1, self.leaves
        )

    def tree(self, node):
        kind = node.type
        if kind in _STRINGS or kind == "concatenated_string":
            return self.string(node)
        if not node.child_count or kind.endswith("comment"):
            self.leaves.append((kind, node.start_byte, node.end_byte))
            return node.text
        children = [child for child in node.children if self.counts(child, node)]
        named = [child for child in children if child.is_named]
        if len(named) == 1 and (kind in _PARENTHESES or self.is_optional_wrapper(node, named[0])):
            return self.tree(named[0])
        if kind in _TUPLES and self.grammar == "python":
            kind, children = "tuple", named
        elif kind in ("import_from_statement", "with_clause"):
            children = named
        elif kind == "jsx_element":
            return (kind, *self.jsx_children(children))
        trees = tuple(map(self.tree, children))
        if kind == "binary_expression" and trees[1:2] == (b"+",):
            return _sum(trees[0], trees[2])
        return (kind, *trees, *_uncovered(node))

    def counts(self, child, parent):
        kind = child.type
        if kind == ",":
            return (
                parent.type == "subscript"
                and child.next_sibling.type == "]"
                and parent.child_count == 5
            )
        if kind == ";":
            return self.grammar == "rust" or parent.type.startswith("for_")
        if kind == "|":
            return parent.type != "union_type" or child.prev_sibling is not None
        if kind == "expression_statement" and self.grammar == "python":
            return not _is_docstring(child)
        return kind not in (
            "line_continuation",
            "\n",
            "preproc_region",
            "preproc_endregion",
        ) and not _is_comment(child)

    def is_optional_wrapper(self, node, only):
        if node.type == "block" and self.grammar == "rust":
            return node.parent.type in ("match_arm", "closure_expression")
        if node.type == "expression_statement" and self.grammar == "rust":
            return node.child_count == 1
        if node.type == "required_parameter":
            return node.child_count == 1
        if node.type == "formal_parameters":
            return node.parent.type == "arrow_function"
        return node.type == "union_type"

    def string(self, node):
        """("string", prefix, text or embedded code, ...), with neighbouring texts joined."""
        if node.type == "concatenated_string":
            parts = [self.tree(child) for child in node.named_children if not _is_comment(child)]
            if any(part[0] != "string" for part in parts):
                return tuple(parts)
            return _joined(max(part[1] for part in parts), [p for part in parts for p in part[2:]])
        opening = re.match(rb"([^'\"]{0,3})('''|\"\"\"|['\"])", node.text)
        if opening is None:
            return node.text
        pieces, at = [], opening.end()
        for hole in (child for child in node.children if child.type == "interpolation"):
            pieces += [node.text[at : hole.start_byte - node.start_byte], self.tree(hole)]
            at = hole.end_byte - node.start_byte
        pieces.append(node.text[at : -len(opening[2])])
        self.leaves.append(
            ("string", node.end_byte - len(opening[2]), node.end_byte - len(opening[2]))
        )
        prefix = opening[1].lower()
        return _joined(prefix, pieces if b"r" in prefix else map(_unescaped, pieces))

    def jsx_children(self, children):
        for child in children:
            if child.type == "jsx_text":
                yield from child.text.split()
            elif child.text not in (b'{" "}', b"{' '}") and self.tree(child) != (
                "jsx_expression",
                b"{",
                b"}",
            ):
                yield self.tree(child)


def _uncovered(node):
    """Text that belongs to no child, as in some grammars' literals."""
    if not node.type.endswith(("literal", "string", "heredoc_body", "content")):
        return ()
    edges = [node.start_byte, *(at for c in node.children for at in c.byte_range), node.end_byte]
    gaps = (node.text[a - edges[0] : b - edges[0]].strip() for a, b in zip(edges[::2], edges[1::2]))
    return filter(None, gaps)


def _unescaped(piece):
    return re.sub(rb"\\(['\"])|(\\.)", rb"\1\2", piece) if isinstance(piece, bytes) else piece


def _joined(prefix, pieces):
    joined = [b""]
    for piece in pieces:
        if isinstance(piece, bytes) and isinstance(joined[-1], bytes):
            joined[-1] += piece
        else:
            joined.append(piece)
    return ("string", prefix, *joined)


def _sum(left, right):
    terms = [*left[1:], right] if left[0] == "sum" else [left, right]
    if terms[-2][:2] == terms[-1][:2] == ("string", b""):
        terms[-2:] = [_joined(b"", terms[-2][2:] + terms[-1][2:])]
    return terms[0] if len(terms) == 1 else ("sum", *terms)


def _is_docstring(statement):
    if (
        statement.children[0].type not in ("string", "concatenated_string")
        or statement.child_count > 1
    ):
        return False
    before, owner = statement.prev_named_sibling, statement.parent.parent
    while before and before.type == "comment":
        before = before.prev_named_sibling
    if before is None:
        return owner.type in ("function_definition", "class_definition")
    return owner.type == "class_definition" and before.children[0].type == "assignment"


def _type_name(node):
    return re.sub(r"^(?:[&*]|'\w+ |mut |dyn |\w*::)*|[<\[].*", "", _text(node), flags=re.S)


def _declarator_name(node):
    while node and node.type != "function_declarator":
        node = (
            node.child_by_field_name("declarator") or (node.named_children or [None])[-1]
            if node.type.endswith(("declarator", "definition"))
            else None
        )
    name = node and _text(node.child_by_field_name("declarator"))
    name = name and (name if "operator" in name else re.sub(r"<.*>", "", name, flags=re.S))
    return name and re.sub(r"\s", "", name).replace("::", ".")


def _assigned_function(target, value):
    if value.type not in _FUNCTION_VALUES or not re.fullmatch(r"[\w$.]+", target):
        return None
    own_name = value.child_by_field_name("name")
    if target == "module.exports" and own_name:
        return _text(own_name)
    return target.replace(".prototype.", ".")
