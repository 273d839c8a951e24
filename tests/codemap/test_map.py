import shutil

from project_brain.codemap import diagram, modules
from support.project import Project


def pages(project):
    return {path: data for path, data in project.snapshot().items() if "cache/map/" in path}


def page(project, drawn, name):
    return project.read(next(m["page"] for m in drawn["modules"] if m["name"] == name))


def test_the_overview_draws_imports_and_ends_with_busy_code_that_has_no_notes(shop):
    for number in range(2):
        for path in ("src/shop/mail/send.py", "src/shop/core/cart.py"):
            shop.write(path, shop.read(path) + f"# {number}\n")
        shop.commit()
    note = shop.add("decision", "Pay [last] | <b>", "--cite", "src/shop/core/cart.py#Cart.pay")
    shop.add("gotcha", "Everywhere", "--cite", "./")
    shop.commit()
    drawn = shop.json("map")
    assert [(edge["from"], edge["to"]) for edge in drawn["edges"]] == [
        ("src/shop/api/", "src/shop/core/"),
        ("src/shop/core/", "src/shop/db/"),
        ("tests/", "src/shop/core/"),
    ]
    overview = shop.read(drawn["path"])
    assert 'm1["shop/api/"]' in overview and "m1 --> m2" in overview
    assert "`src/shop/mail/send.py`: 3 commits" in overview.split("no notes\n\n")[1].split("\n")[0]
    assert [file["path"].split("/")[-1] for file in drawn["unnoted"]] == [
        "send.py",
        "store.py",
        "routes.py",
    ]
    core = page(shop, drawn, "src/shop/core/")
    assert "| 3 | `Cart`, `Cart.pay` |" in core
    assert rf"[Pay \[last\] \| \<b\>](../../{note['path'].removeprefix('.brain/')})" in core
    assert shop.git("status", "--porcelain") == ""
    assert shop.titles("search", "mermaid") == [] and "Code map" not in shop.context()


def test_it_is_the_same_anywhere_and_redone_only_where_the_code_changed(shop, tmp_path):
    twin = Project(shutil.copytree(shop.root, tmp_path / "twin"))
    first = shop.json("map")
    twin.json("map")
    assert pages(shop) == pages(twin)
    again = shop.json("map")
    assert (again["lexed"], again["written"]) == (0, [])
    shop.write("src/shop/mail/send.py", "def post():\n    pass\n")
    changed = shop.json("map")
    assert changed["lexed"] == 1
    assert ["`post`" in shop.read(path) for path in changed["written"]] == [True]
    forced = shop.json("map", "--force")
    assert (forced["lexed"], forced["written"]) == (6, first["written"])
    shutil.rmtree(shop.root / "src/shop/mail")
    shop.write(".brain/cache/map-survey.json", '{"a": [1')
    shop.json("map")
    assert not any("mail" in path for path in pages(shop))


def test_path_and_max_modules(shop):
    whole = shop.json("map", "--max-modules", "2")
    assert len(whole["modules"]) == 2 and sum(m["files"] for m in whole["modules"]) == 6
    part = shop.json("map", "--path", "db", cwd="src/shop")
    assert [module["name"] for module in part["modules"]] == ["src/shop/db/"]
    assert (shop.root / whole["path"]).exists() and part["path"] != whole["path"]
    assert shop.error("map", "--path", "..")["code"] == "outside"
    assert shop.error("map", "--path", "nowhere")["code"] == "no-folder"
    assert "at least 1" in shop.error("map", "--max-modules", "0")["message"]


def test_odd_files_stop_nothing_and_git_is_not_needed(folder, tmp_path):
    folder.json("init")
    assert "no source code" in folder.run("map").stdout
    folder.write('we"ird [x]/a.py', "import lib.b\r\ndef é(:\r\n".encode("utf-16"))
    folder.write("lib/b.py", b"\xff\x00\x01")
    folder.write("lib/huge.py", "x = 1\n" * 400_000)
    folder.write("node_modules/x/c.py", "x = 1\n")
    (tmp_path / "private.py").write_text("def hidden(): pass\n")
    (folder.root / "link.py").symlink_to(tmp_path / "private.py")
    drawn = folder.json("map")
    assert (drawn["files"], len(drawn["edges"])) == (2, 1)
    assert drawn["warnings"] == ["Skipped lib/huge.py: it is over 2 MB."]
    assert '["we#34;ird #91;x#93;/"]' in folder.read(drawn["path"])


def test_a_flat_package_is_split_into_its_largest_files():
    lines = {"pkg/big.py": 900, "pkg/mid.py": 90, "pkg/a.py": 2, "pkg/b.py": 1}
    owners = modules.assign(lines, "", 3)
    assert list(owners.values()) == ["pkg/big.py", "pkg/mid.py", "pkg/", "pkg/"]


def test_a_dense_diagram_keeps_its_strong_arrows_and_its_layers():
    names = "abcdefghij"
    links = {(a, b): 1 for a in names for b in names if a < b}
    drawn = diagram.readable({**links, ("a", "j"): 9, ("j", "b"): 1}, dict.fromkeys(names, 1))
    assert len(drawn) == 15 and {*zip(names, names[1:]), ("a", "j")} <= set(drawn)


def test_bundles_and_imports_for_types_are_not_drawn(shop):
    cart, store = "src/shop/core/cart.py", "src/shop/db/store.py"
    shop.write("dist/bundle.js", "export function built() {}\n")
    shop.write(
        store, "if t.TYPE_CHECKING:\n\n    from ..core import cart\nfrom ..mail import send\n"
    )
    shop.add("gotcha", "Store", "--cite", store)
    drawn = shop.json("map")
    assert [e["to"] for e in drawn["edges"] if e["from"] == "src/shop/db/"] == ["src/shop/mail/"]
    assert "dist/" not in str(drawn)
    assert shop.titles("recall", cart, "--impact") == ["Store"]


def test_a_note_on_a_folder_leaves_its_files_unnoted(shop):
    before = shop.json("map")
    shop.add("decision", "On the whole folder", "--cite", "src/shop/")
    after = shop.json("map")
    assert after["unnoted"] == before["unnoted"] != []
    assert any(module["notes"] for module in after["modules"])
