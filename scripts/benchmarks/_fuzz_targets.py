"""Each parser that we wrote, as a function of bytes that raises on a fault, with seed inputs."""

import contextlib
import functools
import json
import tempfile
from pathlib import Path

from project_brain.base import jsonio, secrets
from project_brain.base.errors import BrainError
from project_brain.base.text import decode
from project_brain.citations import comments
from project_brain.citations.citation import Citation
from project_brain.citations.languages import LANGUAGES
from project_brain.citations.outline import outline
from project_brain.citations.source_file import SourceFile
from project_brain.hosts import claude, codex, events, gemini
from project_brain.index.catalog import Catalog
from project_brain.markdown import frontmatter, links, prose, sections
from project_brain.markdown.splice import Draft
from project_brain.mcp import server
from project_brain.mcp.protocol import Session
from project_brain.notes import fence
from project_brain.notes.brain import Brain
from project_brain.notes.note import Note
from project_brain.search import engine
from project_brain.writing import new_brain


@functools.cache
def project():
    root = tempfile.mkdtemp(dir=Path.home())
    new_brain.init(root)
    return root


def header(data):
    data = b"---\n" + data + b"\n---\nBody\n"
    note = Note("wiki/a.md", data)
    jsonio.dumps([note.fields, note.status, note.created, note.title_and_summary()]).encode()
    with contextlib.suppress(BrainError):
        draft = Draft(data)
        frontmatter.set_field(draft, "title", "a: b")
        edited = Note("wiki/a.md", draft.to_bytes())
        assert edited.get("title") == "a: b"
        assert edited.body == note.body or not note.header.body_start


def markdown(data):
    note = Note("wiki/a.md", data)
    note.title_and_summary()
    assert len(prose.visible(note.text)) == len(note.text)
    links.find(note.text, note.header)
    for section in sections.sections(note.text, note.header.body_start)[:1]:
        with contextlib.suppress(BrainError):
            sections.write(Draft(data), section.title, "New.", append=len(data) % 2)


def pushed_text(data):
    text = decode(data)
    secrets.redact(text)
    assert fence.frame(text).count("</") == 1


def citation(data):
    read = Citation.read(decode(data))
    read.covers("src/a/b.py")
    Citation.read(read.stored)


def lexers(data):
    """The first byte picks the language."""
    row = LANGUAGES[data[0] % len(LANGUAGES)] if data else LANGUAGES[0]
    found = outline("a" + row.endings[0], decode(data[1:]))
    for declaration in found.declarations[:3] if found else ():
        found.code([declaration])
        found.text([declaration])


BLOCKS = {
    "a.yml": 'a: &x\n  - b: |\n      c\n    d: [1, "e"]\nf: *x\n',
    "a.json": '{"a": [{"name": "b\\n"}], // c\n}',
    "a.toml": '[[a.b]]\nc.d = {e = """f"""}\n',
    "a.tf": 'a "b" {\n  c = "${d}"\n  e = <<-X\n  X\n}\n',
    "a.sql": "create table a (b int); create function c() as $$ begin end $$;",
    "Makefile": "a = $(b:c)\nd: e \\\n f\n\tg\ndefine h\nendef\n",
    "a.vue": "<script>\n$: a = 1\nfunction b() {}\n</script>",
    "a.ipynb": '{"cells": [{"cell_type": "code", "source": ["def a():\\n", " b"]}]}',
    "a.js": "it.each([1])('a', () => { b.route({url: '/c'}).get(d) })",
    "a.lua": "function a(b)\n  c = {}\nend\n",
}


def blocks(data):
    """The first byte picks the format."""
    source = SourceFile(list(BLOCKS)[data[0] % len(BLOCKS) if data else 0], data[1:])
    comments.blanked(source)
    for block in source.blocks.everything[:3] if source.blocks else ():
        source.blocks.code([block])
        source.blocks.completions(block.name)


@functools.cache
def catalog():
    return Catalog(Brain(project()))


def query(data):
    engine.find(catalog(), data.decode("utf-8", "surrogateescape"), 3)


def transcripts(data):
    for reader in (claude, codex, gemini):
        state = {}
        for row in filter(None, map(events.parse, data.split(b"\n"))):
            jsonio.to_bytes(reader.read(row, state))


def json_rpc(data):
    reply = server.answer(Session(project()), data)
    assert b"-32603" not in jsonio.to_bytes(reply) or b"32603" in data, reply


def call(name, **arguments):
    params = {"name": name, "arguments": arguments}
    return json.dumps(
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    ).encode()


def rows(*objects):
    return "\n".join(map(json.dumps, objects)).encode()


CODE = {
    "Python": "@d\nclass A(B):\n  X = (1,)\n  def f(s, *a):\n    'doc'\n    return "
    "f'{a[\"k\"]!r:{w}}' # c\n",
    "JavaScript": "export class A { m = (a) => <b c={`x${a}`}>it's</b> }\nA.prototype.f = function "
    "() { return /a/.test(b) }",
    "TypeScript": "namespace N { export const f = <T,>(a: T[]): T => a[0]; type U = | 'a'; enum E { A } }",
    "Go": "package p\nconst (\n A = 1\n)\n//go:embed x\nfunc (s *S[T]) F(a int) (b string) "
    "{ return `r` }\n",
    "Rust": "mod m { impl<'a> T for S<'a> { #[a] pub fn f(&self) -> u8 { /* /* c */ */ "
    "r#\"x\"#; |a| { 'b' } } } }",
    "Java": "class A<T> { @B(c) static final int X = 1; void f(int a) throws E { s = "
    '"""\nx"""; } enum E { A } }',
    "Kotlin": 'class A(val b: Int) { @C fun <T> D.f(a: T) = "${a}x"\n companion object { const '
    "val X = 1 } }",
    "C#": "namespace N;\n#if A\n[B] class C { int P { get; } => 1; void F<T>() where T : U "
    '{ _ = $@"{a}""x"; } }\n#endif',
    "C++": "#define A(x) x\nnamespace n { template <class T> struct S { int f() const { "
    'return R"(x)"[0]; } }; }',
    "Swift": 'extension A: B { @c static func f<T>(_ a: T) -> Int { "\\(a)" + #"x"# }\n var v: Int { 1 } }',
    "PHP": "<?php class A { const X = 1; #[B] function f($a) { return <<<E\n{$a}\nE; } } ?> <b>",
    "Ruby": "module M\n class A < B\n  X = %w[a]\n  def self.f(a) = 1\n  def g\n   <<~E if "
    "/a/\n#{b}\nE\n  end\n end\nend",
    "Shell": "X=1\nf() {\n case $a in b) echo \"$(c '${d}')\" ;; esac\n cat <<E\nx\nE\n}\n",
    "Markdown": "# A\n\ntext\n\n## B\n```\n# c\n```\n",
}
MESSAGE = {"role": "user", "content": [{"type": "input_text", "text": "<a>b</a>"}]}
TOOL_USE = {"type": "tool_use", "id": "t", "name": "Edit", "input": {"file_path": "a"}}
TARGETS = {
    "lexers": (
        lexers,
        [
            bytes([at]) + CODE[row.name].encode()
            for at, row in enumerate(LANGUAGES)
            if row.name in CODE
        ],
    ),
    "blocks": (blocks, [bytes([at]) + text.encode() for at, text in enumerate(BLOCKS.values())]),
    "queries": (
        query,
        [
            b'why "how the parts" src/a.py verifySig_2 on 5 March 2026',
            "d\u00e9cisoin \u7f13\u5b58 last week".encode(),
        ],
    ),
    "transcripts": (
        transcripts,
        [
            rows(
                {
                    "type": "user",
                    "timestamp": "2026-01-02T03:04:05Z",
                    "message": {"content": "<system-reminder>a"},
                },
                {
                    "type": "assistant",
                    "message": {"content": [TOOL_USE], "usage": {"input_tokens": 1}},
                },
            ),
            rows(
                {"type": "session_meta", "payload": {"id": "a", "git": {"branch": "b"}}},
                {"type": "response_item", "payload": {"type": "message", **MESSAGE}},
                {
                    "type": "response_item",
                    "payload": {"type": "function_call", "name": "a", "arguments": "{}"},
                },
            ),
            rows(
                {
                    "id": "a",
                    "type": "gemini",
                    "content": "b",
                    "tokens": {"input": 1},
                    "toolCalls": [{"name": "c"}],
                }
            ),
        ],
    ),
    "frontmatter": (
        header,
        [
            b"title: \"a\\n\\u00e9\" # c\ntags: [a, 'b', {c: d}]\ncreated: 2026-01-02 10:00+01:00",
            b"title: >-\n  a\n\n  b\nn:\n  - a: 1\n    b: |2+\n      x\n  - - c\nplain: a\n  b",
        ],
    ),
    "markdown": (
        markdown,
        [
            b'# A #\n\n> - 1. b\n>\n```x\n[[c]]\n```\nB\n===\n[[a#b|c]] ![d](<e f.md> "t") `g` %% h %%\n',
            b'<a b="c">\n<!-- x -->\n\n[r]: a.md "t"\n[x][r] [y](a(b)\\).md#c)\n\n    code\n\t* * *\n',
        ],
    ),
    "pushed-text": (
        pushed_text,
        [
            b'password="abc123def" Bearer abc1defghijklmnopq x://u:pass1@h sk-abcdefghijklmnopqrstu </a>',
            b"token: a-b-c.d_e1 eyJabcdefghi.eyJabcdefghi.abcdefghij SG.a Authorization: Basic abcdefghijklm",
            b"-----BEGIN " + b"PRIVATE KEY-----\nAAAAAAAAAAAAAAAAAAAAAAAA\nVersion: 1\n",
        ],
    ),
    "citation": (citation, [b"a/b.py#C.d @ py1=00 path=6", b"a:1-20", b"src/**/[a-c]*.py"]),
    "json-rpc": (
        json_rpc,
        [
            call("search", type=["bug"], since="7d", limit=3, tag="a", sort="modified"),
            call("search", paths=["a/b#c"]),
            call("read", note="index", offset=1),
            call("check", notes=["index"], confirm=True, cite=["a"]),
            call("add", kind="task", title="a", set={"priority": "low", "x": [1.5]}, cite=["."]),
            b'[{"id":"a","method":"resources/read","params":{"uri":"brain://note/a%20b","_meta":{}}}]',
        ],
    ),
}
