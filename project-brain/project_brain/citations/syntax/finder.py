"""Find declarations by matching a language's rules against the skeletons of its statements."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from project_brain.citations.syntax.declaration import Declaration
from project_brain.citations.syntax.language import LETTER, words
from project_brain.citations.syntax.statements import PEEK, SPACE, Cutter, Statement
from project_brain.citations.syntax.tokens import DIRECTIVE, MARK, OPEN, WORD, Token

_MAX_DEPTH = 60
# Shorthand in rules. Each item of a skeleton is followed by one space.
_SHORTHAND = {
    "WORD": rf"{LETTER}\S*",
    "ANY": r"(?:[^= ]\S* )",  # Any item but an assignment or an arrow.
    "PARENS": r"(?:\(\S* )",
    "BRACKETS": r"(?:\[\S* )",
    "GENERICS": r"(?:<> )?",
}
_NOT_IN_NAMES = re.compile(rf"<> |\. prototype |^this \. |^\"|[ `{PEEK}]")


class Rule:
    """A statement in one of the places `where`, whose skeleton starts like `pattern`, is a `kind`.

    The group `name` may hold several names, and `owner` qualifies them. The body is searched as the
    place `inside`. With `many`, each declarator after a comma stands alone; with `also`, later
    rules are tried too. Four kinds declare nothing: `package` and `impl` only hold members, `more`
    belongs to the declaration before it, and `lead` to the one after it.
    """

    def __init__(
        self,
        kind: str,
        where: str,
        pattern: str,
        inside: str = "",
        *,
        name: str = "",
        many: bool = False,
        also: bool = False,
        positional: bool = False,
    ) -> None:
        self.kind = kind
        self.where = words(where)
        self.source = re.compile("|".join(_SHORTHAND)).sub(lambda m: _SHORTHAND[m[0]], pattern)
        self.inside = inside
        self.name = name  # For a declaration that has none of its own.
        self.many = many
        self.also = also
        self.positional = positional  # With no value of its own, it follows from those before.


class Finder:
    """`nested` is the openers of the blocks, inside functions and values, that are searched too.

    `may_be_operator` says whether a word at the end of a line may be waiting for its operand.
    """

    def __init__(
        self,
        cutter: Cutter,
        rules: Sequence[Rule],
        nested: str = "",
        before_object: str = "",
        may_be_operator: Callable[[list[Token], int], bool] = lambda tokens, at: False,
    ) -> None:
        self.cutter = cutter
        self.rules = rules
        self.nested = words(nested)
        self.before_object = words(before_object)
        self.may_be_operator = may_be_operator
        self._compiled: dict[str, list[tuple[Rule, re.Pattern[str]]]] = {}

    def __call__(self, tokens: list[Token], text: str) -> list[Declaration]:
        search = _DeclarationSearch(self, tokens, text)
        search.block("file", 1, len(tokens) - 1, None, 0)
        if any(token.kind == MARK and token.text in ("}", "end") for token in tokens):
            search.extend_by_indentation()
        return search.found

    def matches(self, place: str, skeleton: str) -> list[tuple[Rule, re.Match[str]]]:
        if place not in self._compiled:
            rules = (rule for rule in self.rules if place in rule.where)
            self._compiled[place] = [(rule, re.compile(rule.source, re.ASCII)) for rule in rules]
        matched = []
        for rule, pattern in self._compiled[place]:
            found = pattern.match(skeleton)
            if found:
                matched.append((rule, found))
                if not rule.also:
                    break
        return matched


class _Block:
    """The block being searched: what kind of place it is, and what it belongs to."""

    def __init__(self, place: str, start: int, parent: Declaration | None, depth: int) -> None:
        self.place = place
        self.start = start
        self.parent = parent
        self.depth = depth
        self.latest: list[Declaration] = []
        self.earlier: list[Declaration] = []  # The latest, even if other statements came since.
        self.lead = 0  # Where the attributes that await their declaration begin.
        self.indent = 0
        # The members of a group share the keyword before it, as in Go's `const (…)`.
        self.keyword = [(start - 2, start - 2)] if place.endswith("group") else []


class _DeclarationSearch:
    def __init__(self, finder: Finder, tokens: list[Token], text: str) -> None:
        self.finder = finder
        self.cutter = finder.cutter
        self.tokens = tokens
        self.text = text
        self.found: list[Declaration] = []

    def block(
        self, place: str, start: int, stop: int, parent: Declaration | None, depth: int
    ) -> None:
        if depth > _MAX_DEPTH:
            return
        block = _Block(place, start, parent, depth)
        for statement in self.cutter.cut(self.tokens, start, stop, place):
            if place == "enum" and self.tokens[statement.first - 1].text == ";":
                self.block("member", statement.first, stop, parent, depth)
                return
            self._statement(block, statement)

    def _statement(self, block: _Block, statement: Statement) -> None:
        skeleton = self.cutter.skeleton(self.tokens, statement, statement.items)
        matched = self.finder.matches(block.place, skeleton)
        kind, opening = matched[0][0].kind if matched else "", self.tokens[statement.first]
        if kind == "lead" or (block.lead and opening.kind == DIRECTIVE):
            block.lead = block.lead or statement.first
            return
        statement.first, block.lead = block.lead or statement.first, 0
        if kind == "more" or (not kind and self._hangs_on(block, statement)):
            for declaration in block.earlier if opening.text in ("{", ".") else block.latest:
                declaration.spans[-1] = (declaration.spans[-1][0], statement.last)
            return
        block.latest, block.indent = [], self._indent(statement.first) or 0
        if not matched:
            self._nested(block, statement.first, statement.last, block.parent)
        elif matched[0][0].many and " , " in skeleton:
            self._declarators(block, statement, skeleton.count(" ", 0, matched[0][1].start("name")))
        else:
            self._declare(block, matched, statement.items, [(statement.first, statement.last)])

    def _indent(self, at: int) -> int | None:
        token = self.tokens[at]
        return token.start - self.text.rfind("\n", 0, token.start) if token.starts_line else None

    def _hangs_on(self, block: _Block, statement: Statement) -> bool:
        """What may continue the declaration counts.

        That is a mark straight after its braces or, after an implied terminator, a deeper line or
        a possible operand.
        """
        before, first = self.tokens[statement.first - 1 : statement.first + 1]
        if block.latest and before.text == "}":
            return first.kind != WORD and not first.starts_line
        if not block.latest or before.start != before.end:
            return False
        last = statement.first - 2
        if self.tokens[last].kind == WORD and self.finder.may_be_operator(self.tokens, last):
            return True
        return 0 < block.indent < (self._indent(statement.first) or 0)

    def extend_by_indentation(self) -> None:
        """A closer is left over, so some block ended early. Each takes the deeper lines after it."""
        stops: dict[int, int] = {}  # For a line's first token, that of the next line no deeper.
        lines: list[tuple[int, int]] = []
        for at, token in enumerate(self.tokens):
            indent = self._indent(at) if token.kind != DIRECTIVE else None
            while indent and lines and lines[-1][0] >= indent:
                stops[lines.pop()[1]] = at + (token.text in ("}", "end"))
            lines += [(indent, at)] if indent else []
        stops.update((at, len(self.tokens) - 1) for _, at in lines)
        for declaration in self.found:
            first, last = declaration.spans[-1]
            stop = stops.get(first, 0)
            if any(self._indent(at) for at in range(last + 1, stop - 1)):
                declaration.spans[-1] = (first, stop - 1)

    def _declarators(self, block: _Block, statement: Statement, shared: int) -> None:
        """In `const a = 1, b = 2`, each name has its own part and the `shared` leading items."""
        items = statement.items
        commas = [i for i in range(shared, len(items)) if self.tokens[items[i]].text == ","]
        for start, stop in zip([shared - 1, *commas], [*commas, len(items)]):
            own = items[start + 1 : stop]
            if not own:
                continue
            last = items[stop] - 1 if stop < len(items) else statement.last
            spans = [(statement.first, items[shared] - 1), (own[0], last)]
            skeleton = self.cutter.skeleton(self.tokens, statement, items[:shared] + own)
            matched = self.finder.matches(block.place, skeleton)
            if matched:
                self._declare(
                    block, matched, own, spans if start >= shared else [(spans[0][0], last)]
                )
            else:  # The comma was within a value, so this is more of the one before.
                for declaration in block.latest:
                    declaration.spans[-1] = (declaration.spans[-1][0], last)

    def _declare(
        self,
        block: _Block,
        matched: list[tuple[Rule, re.Match[str]]],
        items: list[int],
        spans: list[tuple[int, int]],
    ) -> None:
        block.latest = []
        for rule, found in matched:
            for name in _names(rule, found):
                parent = None if rule.kind == "package" else block.parent
                declaration = Declaration(name, rule.kind, parent, list(spans))
                declaration.is_local |= block.place in ("local", "object")
                if rule.positional and block.start < spans[0][0] and self._is_implicit(*spans[0]):
                    declaration.spans.insert(0, (block.start, spans[0][0] - 1))
                    declaration.is_positional = True
                declaration.spans[:0] = block.keyword
                block.latest.append(declaration)
        self.found += block.latest
        block.earlier = block.latest
        rule = matched[0][0]
        parent = block.latest[0] if block.latest and rule.kind != "package" else block.parent
        body = self._body(items, rule) if rule.inside else None
        if body is None:
            self._nested(block, *spans[-1], parent)
        else:
            self.block(rule.inside, body + 1, self.tokens[body].partner, parent, block.depth + 1)

    def _is_implicit(self, first: int, last: int) -> bool:
        texts = {token.text for token in self.tokens[first : last + 1]}
        return "=" not in texts or "iota" in texts

    def _body(self, items: list[int], rule: Rule) -> int | None:
        skipped = "[" if rule.inside.endswith("group") else "(["
        openers = (at for at in items if self.tokens[at].kind == OPEN)
        return next((at for at in openers if self.tokens[at].text not in skipped), None)

    def _nested(self, block: _Block, at: int, last: int, parent: Declaration | None) -> None:
        while self.finder.nested and at <= last:
            token = self.tokens[at]
            if token.kind == OPEN and token.text in self.finder.nested:
                is_object = self.tokens[at - 1].text in self.finder.before_object
                place = "object" if is_object else "local"
                self.block(place, at + 1, token.partner, parent, block.depth + 1)
                at = token.partner
            at += 1


def _names(rule: Rule, found: re.Match[str]) -> list[str]:
    groups = found.groupdict()
    owner = groups["owner"] + " . " if groups.get("owner") else ""
    written = groups.get("name") or rule.name
    names = (f"{owner}{name} " for name in re.split(r"(?<!operator) [,=] ", written) if name)
    cleaned = (_NOT_IN_NAMES.sub("", name).replace("::", ".").replace(SPACE, " ") for name in names)
    return [name for name in cleaned if name]
