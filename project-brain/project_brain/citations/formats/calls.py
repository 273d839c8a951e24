"""Test blocks, routes and handlers, which go by their string: `it("adds", …)`, `app.get("/a", …)`."""

from __future__ import annotations

from itertools import islice

from project_brain.citations.formats.block import NamedBlock, label
from project_brain.citations.outline import Outline
from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import (
    CLOSE,
    OPEN,
    STRING,
    STYLE_END,
    WORD,
    Token,
    outermost,
)

_VERBS = words("get post put patch delete head options")
_ROUTERS = _VERBS | words(
    "all any use route group mount handle handlefunc path re_path request websocket ws del"
)
_TESTS = words("describe context it test specify suite scenario feature xit fit xdescribe")
_FUNCTION_MARKS = words("=> function func fn lambda -> |")
_JOINTS = words(". ?. :: ->")
_CONTROL = words("if while for switch match when catch with elif unless until return")
_LONGEST = 200
_DEEPEST = 20
_MOST_BARE_TOKENS = 100


class _Call:
    def __init__(self, title: str, verb: str, spans: list[tuple[int, int]], depth: int = 0) -> None:
        self.title = title
        self.verb = verb
        self.spans = spans
        self.depth = depth


def find(outline: Outline, text: str) -> list[NamedBlock]:
    """A nested one is named with dots by those around it, and a route by its method too."""
    tokens = outline.tokens
    starts = (at for at in range(2, len(tokens) - 1) if _may_be_title(tokens, at))
    calls = list(filter(None, (_call(outline, text, at) for at in starts)))
    blocks = []
    around: list[tuple[int, str]] = []
    for call in sorted(calls, key=lambda call: (call.spans[-1][0], -call.spans[-1][1])):
        last = call.spans[-1][1]
        while around and around[-1][0] <= last:
            around.pop()
        own = f"{call.verb} {call.title}".lstrip()
        path = [name for _, name in around[:_DEEPEST]] + [own]
        tails = [path[at:] for at in range(len(path))]
        shorthands = [joint.join(tail) for tail in tails for joint in (".", " > ", " ")]
        shorthands += [call.title, f"{call.verb.lower()} {call.title}"]
        block = NamedBlock(".".join(path), "call", call.spans, shorthands=shorthands)
        block.depth = call.depth
        blocks.append(block)
        around.append((last, own))
    return blocks


def _may_be_title(tokens: list[Token], at: int) -> bool:
    if tokens[at].kind == STRING:
        return bool(tokens[at].form)
    return tokens[at].kind == WORD and tokens[at - 1].text == "describe"  # RSpec's names a class.


def _title(text: str, token: Token) -> str:
    """As a person would type it: a template's holes as they are written."""
    content = token.form.partition(STYLE_END)[2] if token.kind == STRING else token.text
    if "\x02" in content:
        content = text[token.start : token.end].lstrip("f$")[1:-1]
    return label(content)


def _call(outline: Outline, text: str, at: int) -> _Call | None:
    tokens, title = outline.tokens, _title(text, outline.tokens[at])
    if not 0 < len(title) <= _LONGEST or not title.isprintable():
        return None
    opener = _opener(tokens, at)
    callee = (opener or at) - 1
    if opener and tokens[callee].kind in (CLOSE, STRING):  # `it.each(rows)("…")`
        callee = (tokens[callee].partner or callee) - 1
    if tokens[callee].kind != WORD or tokens[callee].text in _CONTROL:
        return None
    first = callee
    while first > 2 and tokens[first - 1].text in _JOINTS and tokens[first - 2].kind == WORD:
        first -= 2
    method = tokens[callee].text.lower().removesuffix("mapping")
    method = method.removeprefix("http").removeprefix("map")
    is_route = method in _ROUTERS and (title[0] in "/*" or title.endswith("/") or " /" in title)
    verb = method.upper() if method in _VERBS else ""
    if opener and tokens[first - 1].text in ("@", "[") and tokens[first - 1].kind != CLOSE:
        if found := _decorated(outline, first, tokens[opener].partner):
            is_named = method in _ROUTERS or method in ("displayname", "test")
            return _Call(title, verb, *found) if is_named else None
    if not opener and outline.language not in ("Ruby", "Shell"):
        return None
    last, has_body, count = _arguments(tokens, at, opener)
    blocks = () if outline.scheme.startswith("js") else ("{", "do")
    has_body = has_body or (tokens[last + 1].kind == OPEN and tokens[last + 1].text in blocks)
    is_test = any(token.text in _TESTS for token in tokens[first : callee + 1]) and count > 1
    if has_body or is_test or (is_route and (count > 1 or method == "route")):
        span = (first, _chain_end(tokens, last, ("(", *blocks)))
        return _Call(title, verb if is_route else "", [span], tokens[first - 1].depth)
    return None


def _opener(tokens: list[Token], at: int) -> int:
    """The parenthesis of the call whose first argument, or whose `url` or `path`, is at `at`."""
    if tokens[at - 1].text == "(":
        return at - 1
    if tokens[at - 1].text in (":", "=") and tokens[at - 2].text in ("url", "path", "value"):
        before, seen = at - 3, 0
        while before > 0 and tokens[before].kind != OPEN and seen < 100:
            before, seen = (tokens[before].partner or before) - 1, seen + 1
        before -= tokens[before].text == "{"
        callee = tokens[before - 1].text.lower() if before > 0 else ""
        if tokens[before].text == "(" and (callee == "route" or callee.endswith("mapping")):
            return before
    return 0


def _arguments(tokens: list[Token], at: int, opener: int) -> tuple[int, bool, int]:
    """Their last token, whether they hold code to run, and how many they are."""
    end = len(tokens) - 2
    if opener:
        last = min(tokens[opener].partner, end)
        texts = [tokens[item].text for item in outermost(tokens, opener + 1, last)]
        has_body = "," in texts and not _FUNCTION_MARKS.isdisjoint(texts)
    else:  # With no parentheses, they run to the end of the statement.
        items = [at]
        for item in islice(outermost(tokens, at + 1, end + 1), _MOST_BARE_TOKENS):
            ends = tokens[item].text == ";" or tokens[item].kind == CLOSE
            if ends or (tokens[item].starts_line and tokens[item - 1].text != ","):
                break
            items.append(item)
        last = min(max(items[-1], tokens[items[-1]].partner), end)
        texts = [tokens[item].text for item in items]
        has_body = texts[-1] in ("do", "{") and texts[-2:][0] not in (":", ",", "=>")
    return last, has_body, 1 + texts[:-1].count(",")


def _chain_end(tokens: list[Token], last: int, trailing: tuple[str, ...]) -> int:
    """With a trailing block, and the calls made on its result."""
    end = len(tokens) - 2
    while last < end:
        after, name = tokens[last + 1], tokens[last + 2]
        if after.kind == OPEN and after.text in trailing:
            last = min(after.partner, end)
        elif after.text in _JOINTS and name.kind == WORD:
            # `.post("/b", …)` in a chain is a route of its own.
            if name.text.lower() in _ROUTERS and tokens[min(last + 4, end)].kind == STRING:
                break
            last += 2
        else:
            break
    return last


def _decorated(outline: Outline, first: int, last: int) -> tuple[list[tuple[int, int]], int] | None:
    """The spans and depth of the declaration that this decorator or attribute stands before."""
    tokens = outline.tokens
    for declared in reversed(outline.everything):
        start, stop = declared.spans[-1]
        if start < first and last < stop:
            header = (tokens[at].text for at in outermost(tokens, start, first))
            is_inside = any(text in ("{", "def", "class", "=") for text in header)
            return None if is_inside else (declared.spans, declared.depth)
    return None
