"""Each parser that we wrote, as a function of bytes that raises on a fault, with seed inputs."""

import contextlib
import functools
import json
import tempfile
from pathlib import Path

from project_brain import jsonio, secrets
from project_brain.errors import BrainError
from project_brain.mcp import server
from project_brain.mcp.protocol import Session
from project_brain.memory import framing, scaffold
from project_brain.notes import frontmatter, links, prose, sections
from project_brain.notes.note import Note
from project_brain.notes.splice import Draft
from project_brain.reference import Citation
from project_brain.text import decode


@functools.cache
def project():
    root = tempfile.mkdtemp(dir=Path.home())
    scaffold.init(root)
    return root


def header(data):
    data = b"---\n" + data + b"\n---\nBody\n"
    note = Note("wiki/a.md", data)
    jsonio.dumps([note.fields, note.status, note.created, note.title_and_summary()]).encode()
    with contextlib.suppress(BrainError):
        draft = Draft(data)
        frontmatter.set_field(draft, "title", "a: b")
        edited = Note("wiki/a.md", draft.to_bytes())
        assert edited.fields["title"] == "a: b"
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
    assert framing.frame(text).count("</") == 1


def citation(data):
    read = Citation.read(decode(data))
    read.covers("src/a/b.py")
    Citation.read(read.stored)


def json_rpc(data):
    reply = server.answer(Session(project()), data)
    assert b"-32603" not in jsonio.to_bytes(reply) or b"32603" in data, reply


def call(name, **arguments):
    params = {"name": name, "arguments": arguments}
    return json.dumps(
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    ).encode()


TARGETS = {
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
