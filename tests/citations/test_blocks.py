"""Keys, resources, tables, targets, tests, routes and notebooks: their names, and what changes them."""

import json
import random
import sqlite3
from pathlib import Path

import pytest

from project_brain.base.errors import Refused
from project_brain.citations.checker import Checker
from project_brain.citations.citation import Citation
from project_brain.citations.formats.table import FORMATS, OTHER
from project_brain.citations.source_file import SourceFile

FILES = {
    "compose.yml": """\
x-base: &base
  restart: always
services:
  db:  # The main one
    <<: *base
    image: postgres:16
    command: |
      run  # fast
    ports: ["5432:5432"]
  web:
    image: "nginx"
    debug: no
""",
    "ci.yaml": "steps:\n- uses: checkout\n- name: Run tests\n  run: make test\n",
    "k8s.yml": """\
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
---
kind: Deployment
metadata: {name: api}
spec:
  replicas: 3
""",
    "chart.yaml": """\
spec:
  image: {{ .Values.image }}:{{ .Values.tag }}
{{- if .Values.debug }}
  debug: true
{{- end }}
other: 1
""",
    "tsconfig.json": '{\n  //\n"compilerOptions": {"strict": true,\n"paths": {"@/*": ["src/*"]},},\n}\n',
    "pyproject.toml": """\
[tool.ruff]
line-length = 100
[project]
name = 'a'
urls = { home = "x", docs = "y" }
[tool.ruff.lint]
select = [
  "E",  # Errors
]
[[bin]]
name = "cli"
path = "a.rs"
""",
    "main.tf": """\
variable "create_queue" {}
variable "queue" { default = "orders" }
locals {
  region = "eu"
}
resource "aws_s3_bucket" "logs" {
  queue  = "${lookup(var.a, "}")}"
  policy = <<-EOT
    } # kept
  EOT
  tags = { team = "core", cost = 1 }
}
""",
    "schema.sql": """\
-- It's the users
CREATE TABLE IF NOT EXISTS public."Users" (
  id int,
  email text DEFAULT 'a;b'
);
create table orders (id int);
ALTER TABLE ONLY "Users" ADD CONSTRAINT unique_email UNIQUE (email);
CREATE OR REPLACE FUNCTION billing.total() RETURNS int AS $$
BEGIN
  RETURN 1; -- One
END $$ LANGUAGE plpgsql;
-- name: ListOrders :many
SELECT id FROM orders;
""",
    "keys.sql": """\
CREATE TABLE shops (
  id int,
  slug text,
  owner int,
  CONSTRAINT one_each UNIQUE (owner),
  FOREIGN KEY (owner) REFERENCES people (id)
);
CREATE UNIQUE INDEX shops_slug ON public.shops USING btree (lower(slug));
-- Later
""",
    "app.properties": "! old\n# pool.size=1\npool.size = 4\npool.size.max: 9\nhosts=a,\\\n  b\n",
    ".env.local": "export PORT=80 # Web\nMOTD=\"one\nPORT=2\"\nHOST='db'\n",
    "money.dart": """\
class Money {
  const Money.zero() : cents = 0;
  factory Money.parse(String text) {
    return Money(int.parse(text));
  }
  static final all = [
    Money.zero(),
  ];
  @override
  Map<String, int> get json => {'cents': cents};
  bool get isFree {
    return cents == 0;
  }
  set isFree(bool free) {
    cents = 0;
  }
}
""",
    "tox.ini": "[tox]\nenvlist =\n  py39\n  # Soon\n  py313\nskip = true\n",
    "lite.sql": """\
CREATE TABLE a (n);
CREATE TRIGGER bump AFTER INSERT ON a BEGIN
  UPDATE a SET n = CASE WHEN n THEN 1 ELSE 2 END;
  DELETE FROM a;
END;
CREATE VIEW v AS SELECT n FROM a;
""",
    "my.sql": """\
CREATE TABLE `a` (`n` text COMMENT 'it\\'s; so') ENGINE=InnoDB;
DELIMITER $$
CREATE PROCEDURE tidy() BEGIN
  IF 1 THEN DELETE FROM a; END IF;
END$$
DELIMITER ;
""",
    "server.sql": "CREATE PROC [dbo].[Tidy] AS\nDELETE a;\nDELETE b;\nGO\nCREATE TABLE b (n int)\n",
    "oracle.sql": "create package body p as\n procedure a is begin null; end;\nend p;\n/\n",
    "Makefile": """\
FLAGS ?= -O2
.PHONY: test
test lint: build \\
    $(SRC:.c=.o)  # Both
\tpytest

# Then
ifdef CI
\tupload
endif
FLAGS += -g
define run
a: b
endef
build: ; cc # all
""",
    "App.vue": """\
<template><p>it's {{ a }}</p></template>
<!-- <script>function save() {}</script> -->
<script>
export default {
  methods: {
    save() { return 1 },
  },
}
</script>
<script setup lang="ts" generic="T extends Array<string>">
const count = ref<number>(0)
</script>
""",
    "A.svelte": "<script>\n  export let a = 1\n  $: twice = a * 2\n  function go() {}\n</script>\n<p/>\n",
    "a.test.js": """\
const Basket = require('./basket')
describe('Basket', () => {
  it('holds 1.5 kg', () => { weigh(1) })
  it.each([1, 2])(`adds %i`, (n) => {})
})
router.get('/orders/:id', show)
router.post('/orders/:id', async (req) => {
  save(req)
})
app.route({ method: 'GET', url: '/', handler })
""",
    "a.py": '@app.get("/items/{id}")\ndef item(id):\n    return 1\n\n\nurls = [path("orders/", view)]\n',
    "a.go": 'package a\nfunc Test(t *T) {\n\tt.Run("empty", func(t *T) {\n\t})\n\tr.Get("/a", h)\n}\n',
    "a_spec.rb": 'describe Basket do\n  it "is empty" do\n    a\n  end\nend\nget "/a", to: "b#c"\n',
    "A.java": 'class A {\n  @GetMapping(value = "/a")\n  int a() {\n    return 1;\n  }\n}\n',
    "a.proto": "message User {\n  string name = 1; // }\n}\nservice S {\n  rpc Get(A) returns (B);\n}\n",
    "a.lua": "function M.flat()\nreturn 1\nend\nlocal function ok()\n  return 1\nend\n",
    "a.pl": "sub run\n{\n  print <<X;\n}\nX\n  1;\n}\n",
    "b.pl": "sub run {\n  $a = q(\n}\n)}\n);\n}\n",
    "a.scala": 'def usage =\n  """\ntext\n"""\nval b = 1\n',
    "setup.cfg": "[flake8]\nmax = 1\n\n[mypy]\nstrict = 1\n",
    "Dockerfile": "FROM a AS build\nRUN make\nFROM b\nCOPY --from=build . .\n",
    "notes.txt": "The queue is long.\nclass queue = dismissed;\n",
    "broken.yml": "a:\n    b: 1\n  c: 2\n",
}


@pytest.fixture
def tree(folder):
    for name, text in FILES.items():
        folder.write(name, text)
    return folder


def checker(folder):
    return Checker(str(folder.root), None)


def pin(folder, written):
    """As it comes back from a note."""
    return Citation.read(checker(folder).pin(written).stored)


NAMES = [
    ("compose.yml#services.db", "services.db", [(1, 2), (4, 9)]),
    ("compose.yml#web.image", "services.web.image", [(11, 11)]),
    ("ci.yaml#steps[1].run", "steps.Run tests.run", [(4, 4)]),
    ("k8s.yml#api.spec.replicas", "Deployment.api.spec.replicas", [(9, 9)]),
    ("chart.yaml#spec", "spec", [(1, 5)]),
    ("tsconfig.json#paths.@/*", "compilerOptions.paths.@/*", [(4, 4)]),
    ("pyproject.toml#[tool.ruff]", "tool.ruff", [(1, 2), (6, 9)]),
    ("pyproject.toml#project.urls.docs", "project.urls.docs", [(5, 5)]),
    ("pyproject.toml#bin.0", "bin.cli", [(10, 12)]),
    ("main.tf#queue", "var.queue", [(2, 2)]),
    ("main.tf#resource.aws_s3_bucket.logs", "aws_s3_bucket.logs", [(6, 12)]),
    ("main.tf#tags.team", "aws_s3_bucket.logs.tags.team", [(11, 11)]),
    ("main.tf#region", "local.region", [(4, 4)]),
    ("schema.sql#users", "Users", [(2, 5), (7, 7)]),
    ("schema.sql#public.users.email", "Users.email", [(4, 4), (7, 7)]),
    ("schema.sql#total()", "billing.total", [(8, 11)]),
    ("schema.sql#ListOrders", "ListOrders", [(13, 13)]),
    ("lite.sql#bump", "bump", [(2, 5)]),
    ("my.sql#a", "a", [(1, 1)]),
    ("my.sql#tidy", "tidy", [(3, 5)]),
    ("server.sql#dbo.Tidy", "Tidy", [(1, 3)]),
    ("Makefile#lint", "lint", [(3, 9)]),
    ("Makefile#FLAGS", "FLAGS", [(1, 1), (11, 11)]),
    ("Makefile#run", "run", [(12, 14)]),
    ("App.vue#save", "default.methods.save", [(6, 6)]),
    ("App.vue#count", "count", [(11, 11)]),
    ("A.svelte#twice", "twice", [(3, 3)]),
    ("a.test.js#Basket", "Basket", [(2, 5)]),
    ("a.test.js#holds 1.5 kg", "Basket.holds 1.5 kg", [(3, 3)]),
    ("a.test.js#Basket > adds %i", "Basket.adds %i", [(4, 4)]),
    ("a.test.js#POST /orders/:id", "POST /orders/:id", [(7, 9)]),
    ("a.test.js#/", "/", [(10, 10)]),
    ("a.py#/items/{id}", "GET /items/{id}", [(1, 3)]),
    ("a.py#orders/", "orders/", [(6, 6)]),
    ("a.go#empty", "empty", [(3, 4)]),
    ("a.go#/a", "GET /a", [(5, 5)]),
    ("a_spec.rb#is empty", "Basket.is empty", [(2, 4)]),
    ("a_spec.rb#/a", "GET /a", [(6, 6)]),
    ("A.java#/a", "GET /a", [(2, 5)]),
    ("a.proto#User", "User", [(1, 3)]),
    ("a.proto#Get", "S.Get", [(5, 5)]),
    ("a.lua#ok", "ok", [(4, 6)]),
    ("setup.cfg#flake8", "flake8", [(1, 2)]),
    ("Dockerfile#build", "build", [(1, 2)]),
    ("keys.sql#shops", "shops", [(1, 7), (8, 8)]),
    ("keys.sql#shops.id", "shops.id", [(2, 2)]),
    ("keys.sql#shops.slug", "shops.slug", [(3, 3), (8, 8)]),
    ("keys.sql#shops.owner", "shops.owner", [(4, 4), (5, 5), (6, 6)]),
    ("app.properties#pool.size", "pool.size", [(3, 3)]),
    ("app.properties#hosts", "hosts", [(5, 6)]),
    (".env.local#PORT", "PORT", [(1, 1)]),
    (".env.local#MOTD", "MOTD", [(2, 3)]),
    ("money.dart#Money.zero", "Money.zero", [(2, 2)]),
    ("money.dart#parse", "Money.parse", [(3, 5)]),
    ("money.dart#json", "Money.json", [(9, 10)]),
    ("money.dart#Money.isFree", "Money.isFree", [(11, 13), (14, 16)]),
    ("tox.ini#envlist", "tox.envlist", [(2, 5)]),
]


@pytest.mark.parametrize(("typed", "name", "lines"), NAMES, ids=[row[0] for row in NAMES])
def test_a_block_is_named_and_found_again(tree, typed, name, lines):
    pinned = pin(tree, typed)
    assert (pinned.symbol, checker(tree).excerpt(pinned).line_ranges()) == (name, lines)
    tree.write(pinned.path, "\n\n" + FILES[pinned.path])
    assert checker(tree).check(pinned).state == "fresh"
    (tree.root / "moved").mkdir()
    (tree.root / pinned.path).rename(tree.root / "moved" / pinned.path)
    verdict = checker(tree).check(pinned)
    assert (verdict.state, verdict.now) == ("moved", "moved/" + pinned.written)


@pytest.mark.parametrize(
    ("typed", "old", "new", "state"),
    [
        ("compose.yml#services.db", "# The main one", "", "fresh"),
        ("compose.yml#services.db", ' ["5432:5432"]', "\n      - '5432:5432'", "fresh"),
        ("compose.yml#services.db", "nginx", "caddy", "fresh"),
        ("compose.yml#services.db", "always", "never", "changed"),
        ("compose.yml#services.db", "# fast", "# slow", "changed"),
        ("compose.yml#services.web", '"nginx"', "nginx", "fresh"),
        ("compose.yml#services.web", "debug: no", 'debug: "no"', "changed"),
        ("compose.yml#services.web", "    debug", "  debug", "changed"),
        ("compose.yml#services.web", "    debug", "   debug: [", "changed"),
        ("compose.yml#services.web.image", "  web:", "  proxy:", "gone"),
        ("compose.yml#services.web.debug", "    debug: no", "  db2:\n    debug: no", "gone"),
        ("ci.yaml#steps.1", "steps:\n", "steps:\n- run: lint\n", "fresh"),
        ("k8s.yml#Deployment.web", "replicas: 3", "replicas: 4", "fresh"),
        ("chart.yaml#spec", "debug: true", "debug: false", "changed"),
        ("tsconfig.json#compilerOptions", "]},}", "] }\n}", "fresh"),
        ("tsconfig.json#strict", "true", '"true"', "changed"),
        ("pyproject.toml#tool.ruff", '"E",  # Errors', "'E'", "fresh"),
        ("pyproject.toml#tool.ruff", "[[bin]]", "[tool.ruff.format]\n[[bin]]", "changed"),
        ("main.tf#aws_s3_bucket.logs", "queue  =", "// Why\n  queue =", "fresh"),
        ("main.tf#aws_s3_bucket.logs", "# kept", "# lost", "changed"),
        ("schema.sql#users", "id int,", "ID  INT, -- Key", "fresh"),
        ("schema.sql#users", "a;b", "a;B", "changed"),
        ("schema.sql#orders", "-- name", "DROP TABLE x, orders;\n-- name", "changed"),
        ("schema.sql#total", "-- One", "", "fresh"),
        ("schema.sql#total", "RETURN 1", "RETURN 2", "changed"),
        ("keys.sql#shops", "UNIQUE INDEX", "INDEX", "changed"),
        ("keys.sql#shops.slug", "UNIQUE INDEX", "INDEX", "changed"),
        ("keys.sql#shops.owner", "UNIQUE INDEX", "INDEX", "fresh"),
        ("keys.sql#shops.owner", "CONSTRAINT one_each UNIQUE (owner),", "", "changed"),
        ("keys.sql#shops.id", "people (id)\n", "people (id),\nUNIQUE KEY k (`id`)\n", "changed"),
        (
            "keys.sql#shops.slug",
            "-- Later",
            "DROP INDEX IF EXISTS a, public.shops_slug;",
            "changed",
        ),
        ("keys.sql#shops.slug", "-- Later", "ALTER TABLE shops DROP INDEX shops_slug;", "changed"),
        (
            "keys.sql#shops.owner",
            "-- Later",
            "ALTER TABLE shops DROP CONSTRAINT one_each;",
            "changed",
        ),
        ("keys.sql#shops.owner", "-- Later", "DROP INDEX one_each ON shops;", "changed"),
        ("keys.sql#shops.slug", "-- Later", "ALTER TABLE shops DROP CONSTRAINT one_each;", "fresh"),
        (
            "keys.sql#shops.id",
            "-- Later",
            "ALTER TABLE shops DROP CONSTRAINT shops_id_key;",
            "changed",
        ),
        ("keys.sql#shops.id", "-- Later", "CREATE INDEX ON people (id);", "fresh"),
        ("app.properties#pool.size", " = 4", ":4", "fresh"),
        ("app.properties#pool.size", ": 9", ": 8", "fresh"),
        ("app.properties#pool.size", "! old", "pool.size 5", "changed"),
        ("app.properties#pool.size", "\npool.size =", "\n#pool.size =", "gone"),
        ("app.properties#hosts", "  b", "  c", "changed"),
        (".env.local#PORT", "80 # Web", '"80"', "fresh"),
        (".env.local#PORT", "80", "80#1", "changed"),
        (".env.local#MOTD", "PORT=2", "PORT=3", "changed"),
        ("money.dart#Money.isFree", "== 0", "<= 0", "changed"),
        ("money.dart#Money.zero", "== 0", "<= 0", "fresh"),
        ("tox.ini#tox.envlist", "true", "false", "fresh"),
        ("tox.ini#tox.envlist", "py313", "py314", "changed"),
        ("oracle.sql#p", "end p;", "procedure b; end p;", "changed"),
        ("Makefile#test", "# Then", "# Next", "fresh"),
        ("Makefile#test", "ifdef CI", "ifndef CI", "changed"),
        ("Makefile#test", "FLAGS += -g", "test: more", "changed"),
        ("Makefile#build", "# all", "# some", "changed"),
        ("App.vue#save", "return 1 }", "return 1; /* One */ }", "fresh"),
        ("App.vue#save", "return 1", "return 2", "changed"),
        ("a.test.js#Basket", "weigh(1)", "weigh(1);", "fresh"),
        ("a.test.js#holds 1.5 kg", "it('holds", "it.skip('holds", "changed"),
        ("a.test.js#GET /orders/:id", "router.get", "router.put", "gone"),
        ("a.py#/items/{id}", "return 1", "return 2", "changed"),
        ("a.pl#run", "  1;", "  2;", "changed"),
        ("a.scala#usage", "text", "more", "changed"),
        ("a.proto#User", "\n}\nservice", "\nint32 id = 2;\n}\nservice", "changed"),
    ],
)
def test_what_changes_a_block(tree, typed, old, new, state):
    pinned = pin(tree, typed)
    assert old in FILES[pinned.path]
    tree.write(pinned.path, FILES[pinned.path].replace(old, new, 1))
    assert checker(tree).check(pinned).state == state


@pytest.mark.parametrize(
    ("stored", "old", "new"),
    [
        ("keys.sql#shops @ sql1=5c784584dc9008ca block=468d63646bafd392", "id int", "id text"),
        ("keys.sql#shops.owner @ sql1=486687718bf4266a block=12f7aaf1497135ee", "owner int", "owner text"),
        ("money.dart#Money.isFree @ any1=566275bad4342ad2 block=7803991fe05f937a", "s = 0;\n  }", "s;}"),
        ("money.dart#Money.Money.parse @ any1=23406dad0197eece block=94811d50591d8dd8", "int.", "num."),
        ("a.test.js @ name=/ js1call1=1491e698abcd6041 block=1819c3651c0c658c", "'/',", "'/', auth,"),
    ],
)  # fmt: skip
def test_a_pin_from_0_2_keeps_its_meaning(tree, stored, old, new):
    pinned = Citation.read(stored)
    assert "name=" not in pinned.stored and Citation.read(pinned.stored).symbol == pinned.symbol
    as_pinned = checker(tree).excerpt(pinned)
    assert checker(tree).check(pinned, lambda: as_pinned).state == "fresh"
    tree.write(pinned.path, FILES[pinned.path].replace(old, new, 1))
    assert checker(tree).check(pinned, lambda: as_pinned).state == "changed"


def test_a_route_follows_its_file_to_a_new_name(tree):
    pinned = pin(tree, "a.go#/a")
    (tree.root / "a.go").rename(tree.root / "routes.go")
    assert checker(tree).check(pinned).now == "routes.go#GET /a"


def test_a_block_that_is_named_with_no_stamps_is_found(tree):
    for written, lines in (("compose.yml#services.web", (10, 12)), ("a.go#empty", (3, 4))):
        assert checker(tree).excerpt(Citation.read(written)).line_ranges() == [lines]


def test_sqlite_takes_each_of_our_statements_as_one(tree):
    database = sqlite3.connect(":memory:")
    blocks = checker(tree).tree.read("lite.sql").blocks
    for name in ("a", "bump", "v"):
        database.execute(blocks.text(blocks.named(name)))
    assert len(database.execute("SELECT name FROM sqlite_master").fetchall()) == 3


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("compose.yml#services.dbb", "Did you mean: services.db"),
        ("compose.yml#image", "Use one of: services.db.image, services.web.image."),
        ("k8s.yml#spec.replicas", "Deployment.web.spec.replicas, Deployment.api.spec.replicas"),
        ("a.test.js#/orders/:id", "GET /orders/:id, POST /orders/:id"),
        ("a.test.js#POST /order/:id", "Did you mean: POST /orders/:id"),
        ("broken.yml#a", "line 3 cannot be read as YAML"),
        ("a.lua#M.flat", "a.lua:FIRST-LAST"),
        ("b.pl#run", "b.pl:FIRST-LAST"),
        ("notes.txt#queue", "notes.txt:FIRST-LAST"),
    ],
)
def test_a_refusal_offers_names_and_never_a_guessed_line(tree, typed, says):
    with pytest.raises(Refused) as refusal:
        pin(tree, typed)
    assert says in refusal.value.message


def notebook(source, output="1"):
    cell = {"cell_type": "code", "outputs": [{"text": [output]}], "source": source.splitlines(True)}
    return json.dumps({"cells": [cell], "metadata": {"run": output[:9]}}, indent=1)


@pytest.mark.parametrize("typed", ["n.ipynb", "n.ipynb#load"])
def test_a_notebook_is_its_source(folder, typed):
    source = '%time\ndef load():\n    return "é\\n"\n'
    folder.write("n.ipynb", notebook(source))
    pinned = pin(folder, typed)
    output = "2" if "#" in typed else "A" * 3_000_000
    folder.write("n.ipynb", notebook(source, output))
    assert checker(folder).check(pinned).state == "fresh"
    folder.write("n.ipynb", notebook(source.replace("é", "è"), output))
    assert checker(folder).check(pinned).state == "changed"


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("ui/**/*.{ts,tsx}", "ui/a/b.tsx", "ui/a/b.js"),
        ("src/{api,db}/", "src/db/a/b.py", "src/web/a.py"),
        ("src/{api,db}", "src/api/a.py", "src/apix/a.py"),
        ("{a b,c{d,e}}.py", "x/a b.py", "x/c.py"),
    ],
)
def test_braces_in_a_glob(folder, glob, inside, outside):
    folder.write(inside, "")
    pinned = pin(folder, glob)
    assert (pinned.written, pinned.covers(inside), pinned.covers(outside)) == (glob, True, False)


@pytest.mark.parametrize("name", sorted(FILES))
def test_a_half_written_file_is_read_or_refused(name):
    text, generator = FILES[name], random.Random(name)
    for _ in range(150):
        start, stop = sorted(generator.sample(range(len(text)), 2))
        junk = generator.choice(["", *"\"'`({[<>]})/\\#@\n;,=:-|*&. \t\x0c\xa0", "/*", "${", "$$"])
        broken = generator.choice([text[:start] + junk + text[stop:], text[start:stop] + junk])
        blocks = SourceFile(name, broken.encode()).blocks
        for block in blocks.everything if blocks else ():
            assert 1 <= block.first_line <= block.last_line <= broken.count("\n") + 1, broken
            assert blocks.code([block])


def fingerprints(folder):
    folder.write("n.ipynb", notebook("def load():\n    return 1\n"))
    pins = {
        typed: pin(folder, typed).stamps for typed, *_ in (*NAMES, ["n.ipynb"], ["n.ipynb#load"])
    }
    return {
        typed: next(f"{name}={value}" for name, value in stamps.items() if name[-1].isdigit())
        for typed, stamps in pins.items()
    }


@pytest.mark.parametrize(("newline", "codec"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_stamps_never_change(folder, newline, codec):
    """They are stored in users' notes. If one must change, raise its scheme's number."""
    for name, text in FILES.items():
        folder.write(name, text.replace("\n", newline).encode(codec))
    golden = Path(__file__).with_name("golden_blocks.json").read_text()
    assert fingerprints(folder) == json.loads(golden)
    assert all(f'"{row.scheme}=' in golden for row in (*FORMATS, OTHER))


@pytest.mark.parametrize("file", ["env.example", ".env-test", ".env_ci", "prod.env"])
def test_an_env_file_by_another_name(project, file):
    project.write(file, "PORT=80\nHOST=a\n")
    project.add("gotcha", "The proxy expects this port", "--cite", f"{file}#PORT")
    project.write(file, "PORT=80\nHOST=b\n")
    assert project.json("check")["citations"][0]["state"] == "fresh"
