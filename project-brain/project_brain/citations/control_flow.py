"""The code that decides whether quoted code runs, and the code that a quoted condition decides."""

from __future__ import annotations

import re
from itertools import takewhile

from project_brain.citations import statement_tree, statements
from project_brain.citations.excerpt import Declared
from project_brain.citations.statement_tree import first_word
from project_brain.citations.syntax.declaration import TYPE_KINDS
from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import DIRECTIVE, STRING, STYLE_END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.statement_tree import Arm, Statement
    from project_brain.citations.syntax.tokens import Token

_EXITS = words(
    "return raise throw break continue goto guard panic exit Exit abort Fatal Fatalf Fatalln "
    "assert Assert invariant raise_for_status Panic Panicf Panicln _exit co_return"
)
# As in `requireAdmin(user)`, `throwIfClosed()`, `parser.error(…)` and `RETURN_IF_ERROR(…)`.
_EXITING_CALL = re.compile(
    r"(?<!\S)(?:_?(?:assert|ensure|require|throw|raise|abort)(?:_[a-z]|[A-Z])\w*|parser \. error"
    r"|(?:[A-Z_]+_)?(?:RETURN|THROW|ASSERT|CHECK)[A-Z_]*) \("
)
_NEXT_JS = words("redirect permanentRedirect notFound unauthorized forbidden")
_MORE_EXITS = {
    "Python": words("quit"),
    "JavaScript": _NEXT_JS,
    "TypeScript": _NEXT_JS,
    "Go": words("Skip Skipf SkipNow FailNow Goexit"),
    "C": words("die"),
    "Ruby": words("next redo retry fail"),
    "Rust": words("? bail ensure unreachable todo unimplemented assert_eq assert_ne"),
    "Kotlin": words("require requireNotNull check checkNotNull error"),
    "Swift": words("fatalError precondition preconditionFailure"),
    "Java": words("checkArgument checkState checkNotNull requireNonNull orElseThrow isTrue"),
    # A `using` with no block holds to the end of the one that it is in.
    "C#": words("using ThrowIf ThrowIfNull ThrowIfNullOrEmpty ThrowIfCancellationRequested"),
    "PHP": words("die abort_if abort_unless throw_if throw_unless"),
    "Shell": words("die exec"),
    "": words("die error last next require revert"),
}
_ERRORS = words("raise throw panic Errorf errors Err")
_LOOPS = words("for foreach while until loop do repeat")
_SWITCHES = words("switch match when case select")
_CONDITIONS = words("if unless guard") | _SWITCHES
_CALL = words("(")
_FINALLY = words("finally ensure")
_RESCUES = words("rescue ensure")  # These follow the body of a Ruby method.
_FUNCTIONS = words("function func def fn fun")
_DECLARED = TYPE_KINDS | {"function", "method", "namespace"}
_EMBEDDED = {"component": "JavaScript", "notebook": "Python"}


class Step:
    """A statement or a block's heading. One that `diverts` matters even when it is only added.

    So does one that `is_governed`: it is in the block of a quoted condition.
    """

    def __init__(self, tokens: list[Token], depth: int, diverts: bool) -> None:
        self.tokens = tokens
        self.depth = depth
        self.diverts = diverts
        self.is_governed = False


def around(excerpt: Excerpt, offsets: set[int]) -> list[Step]:
    """The statements at these offsets, what governs them and what they govern, in source order.

    That is each enclosing heading with its other branches, each guard that can exit first, and the
    blocks of a heading that is at one of the offsets. Where blocks are in doubt, it is everything.
    """
    tokens, language, declared = statements.tokens_of(excerpt), "", set()
    outline = excerpt.outline if isinstance(excerpt, Declared) else excerpt.source.outline
    if isinstance(excerpt, Declared) and excerpt.outline.language in _EMBEDDED:
        tokens = statements.declared_tokens(excerpt)
    if outline and tokens:
        language = _EMBEDDED.get(outline.language, outline.language)
        named = (each for each in outline.everything if each.kind in _DECLARED)
        declared = {outline.tokens[first].start for each in named for first, _ in each.spans}
    else:
        tokens = statements.plain_tokens(excerpt)
    if language == "Markdown":
        return []
    walk = _Walk(offsets, language, declared)
    tree = statement_tree.parse(tokens, language)
    if tree is None or walk.is_quoted([token for token in tokens if token.kind == DIRECTIVE]):
        return [Step(tokens, 0, True)]
    return list(walk.in_block(tree, 0, False))


def enclosing_conditions(tokens: list[Token], language: str, offsets: set[int]) -> list[Token]:
    """Only the headings of the conditions, loops and `with`s that are round these offsets."""
    walk, block, found = _Walk(offsets, language, set()), statement_tree.parse(tokens, language), []
    while statement := next((each for each in block or () if walk.holds_quote([each])), None):
        arms = list(takewhile(lambda arm: not walk.holds_quote([[arm]]), statement))
        arms.append(statement[len(arms)])
        if first_word(statement) in _CONDITIONS | _LOOPS | {"with"}:
            found += [token for arm in arms for token in arm.heading]
        block = arms[-1].body
    return found


def _has(arms: Sequence[Arm], keywords: frozenset[str]) -> bool:
    """Whether one of them is in a heading, other than as the name of a member."""
    return any(
        token.text in keywords and not (at and arm.heading[at - 1].text == ".")
        for arm in arms
        for at, token in enumerate(arm.heading)
    )


def _tests_result_of(statement: Statement, before: Statement) -> bool:
    """Whether it is the `if not ok` that follows `ok = check()`."""
    texts = [token.text for token in before[0].heading]
    end = next((at for at, text in enumerate(texts) if text in ("=", ":=")), 0)
    names = frozenset(filter(str.isidentifier, texts[:end])) - {"self", "this", "let", "var"}
    return _has(statement[:1], _CONDITIONS) and _has(statement[:1], names)


def _is_condition_key(statement: Statement) -> bool:
    """Whether it is the `if:` or `when:` that governs the keys beside it in YAML."""
    return [token.text for token in statement[0].heading[:2]] in (["if", ":"], ["when", ":"])


def _decorators(heading: list[Token]) -> list[Token]:
    """The `@name(…)` and `[…]` with which a declaration starts."""
    depth = 0
    for at, token in enumerate(heading):
        follows_mark = at and heading[at - 1].text in ("@", ".")
        is_mark = token.text in ("@", ".", "#", "[") or (at and token.text == "(")
        if not (depth or follows_mark or is_mark):
            return heading[:at]
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
    return heading


def _without_message(heading: list[Token]) -> list[Token]:
    """Without the sentences in an error that it raises or returns, which decide nothing."""
    kept, is_error = [], False
    for at, token in enumerate(heading):
        can_start = not at or heading[0].text == "return" or heading[at - 1].text in (")", ":")
        is_error = token.text not in _CONDITIONS and (
            is_error or (can_start and token.text in _ERRORS)
        )
        if not (is_error and token.kind == STRING and " " in token.text.partition(STYLE_END)[2]):
            kept.append(token)
    return kept


class _Walk:
    """Collects the steps. `declared` has the offset at which each function or type starts."""

    def __init__(self, offsets: set[int], language: str, declared: set[int]):
        self._offsets, self._language, self._declared = offsets, language, declared
        self._exits = _EXITS | _MORE_EXITS.get(language, frozenset())

    def is_quoted(self, tokens: list[Token]) -> bool:
        return any(not self._offsets.isdisjoint(range(token.start, token.end)) for token in tokens)

    def holds_quote(self, block: list[Statement] | None) -> bool:
        return any(
            self.is_quoted(arm.heading) or self.holds_quote(arm.body)
            for statement in block or ()
            for arm in statement
        )

    def _can_exit(self, arm: Arm) -> bool:
        """Whether its heading can keep what follows from running, as `return` and `#if` can."""
        if not self._language and any(t.text.lower() in _EXITS for t in arm.heading[:1]):
            return True  # SQL, PowerShell and Basic spell it in any case.
        if _EXITING_CALL.search(" ".join(token.text for token in arm.heading)):
            return True
        return any(t.text in self._exits or t.kind == DIRECTIVE for t in arm.heading)

    def _is_other_result(self, last: Statement, earlier: list[Statement]) -> bool:
        """Whether it is the `return False` that is the `else` of a quoted `if …: return True`."""
        is_plain = len(last[0].heading) == 1 or (self._can_exit(last[0]) and not _has(last, _CALL))
        quoted = (each for each in earlier if self.is_quoted(each[0].heading))
        return (is_plain or first_word(last) in _ERRORS) and any(
            _has(each, _CONDITIONS) and self._guard(each, 0, False) for each in quoted
        )

    def _is_declaration(self, statement: Statement) -> bool:
        """Whether it declares a function or a type, other than as in `fun f() = lock.hold {`."""
        heading, depth, has_value = statement[0].heading, 0, False
        for token, after in zip(heading, heading[1:]):
            depth += (token.text == "(") - (token.text == ")")
            if not depth and token.text in ("=", "=>"):
                has_value = after.text != "{"
        has_body = any(arm.body is not None for arm in statement)
        return has_body and not has_value and any(t.start in self._declared for t in heading)

    def in_block(self, block: list[Statement], depth: int, is_repeated: bool) -> Iterator[Step]:
        """The steps in a block. In a loop, later exits decide whether quoted code runs again."""
        holding = {at for at, statement in enumerate(block) if self.holds_quote([statement])}
        last = max(holding, default=-1)
        for at, statement in enumerate(block):
            before = block[at - 1]
            if at in holding:
                yield from self._in_statement(statement, depth, is_repeated)
            elif at - 1 in holding and _tests_result_of(statement, before):
                heading = Step(statement[0].heading, depth, False)
                yield from self._guard(statement, depth, False) or [heading]
            elif holding and not self._language and _is_condition_key(statement):
                yield from self._whole([statement], depth)
            elif at < last or is_repeated:
                yield from self._guard(statement, depth, False)
            elif statement is block[-1] and self._is_other_result(statement, block[:at]):
                yield Step(_without_message(statement[0].heading), depth, False)

    def _in_statement(self, statement: Statement, depth: int, is_repeated: bool) -> Iterator[Step]:
        if self._is_declaration(statement):
            yield Step(_decorators(statement[0].heading), depth, True)
            locks = [token for token in statement[0].heading if token.text == "synchronized"]
            yield Step(locks, depth, False)
            signature = list(takewhile(lambda arm: not _has([arm], _RESCUES), statement))
            for arm in signature:
                yield from self.in_block(arm.body or [], depth + 1, False)
            statement = statement[len(signature) :]
        is_switch, is_reached = _has(statement, _SWITCHES), False
        is_repeated = is_repeated or _has(statement, _LOOPS)
        for arm in statement:
            is_quoted, holds_quote = self.is_quoted(arm.heading), self.holds_quote(arm.body)
            if not (is_quoted or holds_quote) and _has([arm], _FINALLY):
                continue  # It runs either way.
            yield Step(arm.heading, depth, not is_reached or self._can_exit(arm))
            if holds_quote and not (is_quoted or is_switch):
                yield from self.in_block(arm.body or [], depth + 1, is_repeated)
            else:
                for step in self._whole(arm.body or [], depth + 1):
                    step.is_governed = is_quoted and _has(statement, _CONDITIONS)
                    yield step
            is_reached = is_reached or is_quoted or holds_quote

    def _whole(self, block: list[Statement], depth: int) -> Iterator[Step]:
        for arm in (arm for statement in block for arm in statement):
            yield Step(arm.heading, depth, self._can_exit(arm))
            yield from self._whole(arm.body or [], depth + 1)

    def _guard(self, statement: Statement, depth: int, in_own_loop: bool) -> list[Step]:
        """The statement's exits, with the headings that lead to them. Empty if it has none."""
        is_bare = len(statement[0].heading) == 1 and first_word(statement) in ("break", "continue")
        if (in_own_loop and is_bare) or self._is_declaration(statement):
            return []
        in_own_loop = in_own_loop or first_word(statement) in _LOOPS
        steps: list[Step] = []
        needed, is_result = 0, False
        for arm, after in zip(statement, [*statement[1:], None]):
            body = [] if self._opens_function(arm) else arm.body or []
            exits = [step for each in body for step in self._guard(each, depth + 1, in_own_loop)]
            # The brackets of `return {…}` and of `if a in […]:` hold part of the statement.
            is_result = is_result or _has([arm], _EXITS - {"guard"})
            is_operand = bool(after and self._language and not after.follows_block)
            inner = self._whole(arm.body or [], depth + 1) if is_result or is_operand else exits
            steps += [Step(_without_message(arm.heading), depth, self._can_exit(arm)), *inner]
            needed = len(steps) if exits or is_result or self._can_exit(arm) else needed
        return steps[:needed]

    def _opens_function(self, arm: Arm) -> bool:
        """Whether its body is a function's, so that a `return` there leaves only that."""
        is_arrow = [token.text for token in arm.heading[-2:]] == ["=>", "{"]
        is_function = _has([arm], _FUNCTIONS) and not _has([arm], _CONDITIONS | _LOOPS)
        return is_function or (is_arrow and self._language != "Rust")
