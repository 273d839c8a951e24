import json
import shutil

import pytest

from project_brain.base.errors import Refused
from project_brain.integrations.obsidian.rest import loopback_addresses
from support import tools
from support.obsidian import KEY, Obsidian, certificate

SETTINGS = ".obsidian/plugins/obsidian-local-rest-api/data.json"
INDEX = "Projects/project/wiki/index.md"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    if not shutil.which("openssl"):
        tools.unavailable("needs openssl")
    folder = tmp_path_factory.mktemp("certificates")
    made = {name: certificate(folder, name) for name in ("first", "second", "authority")}
    return {**made, "renewed": certificate(folder, "renewed", made["authority"])}


@pytest.fixture
def app(certificates):
    app = Obsidian(certificates["first"])
    yield app
    app.quit()


@pytest.fixture
def configure(app, vault):
    def configure(**settings):
        usual = {"apiKey": KEY, "port": app.port, "crypto": {"cert": app.certificate.read_text()}}
        vault.write(SETTINGS, json.dumps({**usual, **settings}))

    configure()
    return configure


@pytest.fixture
def mirror(project, vault, app, configure):
    def mirror(*words, **options):
        return project.json("mirror", vault.root, "--rest", "--port", app.port, *words, **options)

    return mirror


def test_it_writes_the_same_bytes_as_the_file_mirror_and_leaks_no_key(
    project, vault, app, mirror, user, tmp_path
):
    project.write(".brain/wiki/50% é & more.md", "![[shot.png]] [data](data.json)\r\n")
    project.write(".brain/wiki/shot.png", b"\x89PNG\0\xff")
    project.write(".brain/wiki/data.json", '{ "a":  1 }')
    # A proxy would be sent the key. This one is the stand-in itself, which would see a CONNECT.
    result = mirror(env={"https_proxy": f"http://127.0.0.1:{app.port}"})
    assert result["via"] == "rest" and not (vault.root / "Projects").exists()
    assert app.requests[0] == ("GET", "/", False)
    by_file = type(vault)(tmp_path / "by file")
    project.json("mirror", by_file.root)
    assert app.files == by_file.snapshot()
    assert app.files["Projects/project/wiki/data.json"] == b'{ "a":  1 }'
    stored = [f for root in (user.root, project.root) for f in root.rglob("*") if f.is_file()]
    assert not [file for file in stored if KEY.encode() in file.read_bytes()]
    assert KEY not in json.dumps(result)


def test_it_changes_only_its_own_unedited_copies_and_remembers_the_route(
    project, vault, app, mirror
):
    for name in ("old", "kept", "changed"):
        project.write(f".brain/wiki/{name}.md", name)
    app.files[INDEX] = b"My own index"
    mirror()
    app.files["Projects/project/wiki/kept.md"] += b" and edited"
    for name in ("old", "kept"):
        (project.root / f".brain/wiki/{name}.md").unlink()
    project.write(".brain/wiki/changed.md", "now different")
    app.hangs_up = True
    result = project.json("mirror", vault.root, "--open", "changed")
    assert result["removed"] == ["Projects/project/wiki/old.md"]
    assert sorted(result["edited"]) == [INDEX, "Projects/project/wiki/kept.md"]
    assert app.files[INDEX] == b"My own index"
    assert app.opened == ["Projects/project/wiki/changed.md"]
    assert app.files[app.opened[0]] == b"now different"
    app.requests.clear()
    assert mirror("--open", "no such note", exit_code=2)
    mirror()
    assert {method for method, _, _ in app.requests} == {"GET"}


def test_with_obsidian_closed_it_is_quiet_and_then_catches_up(project, vault, app, mirror):
    app.closes_after_puts = 3
    assert mirror()["offline"] and len(app.files) == 3
    project.add("decision", "Made while it was closed")
    done = project.run("mirror", vault.root, "--quiet")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    app.closed, app.closes_after_puts = False, None
    result = mirror()
    assert not result["offline"] and result["edited"] == []
    assert b"Made while it was closed" in app.files["Projects/project/decision-log.md"]


def test_nothing_listening_counts_as_closed(app, mirror):
    app.quit()
    assert mirror()["offline"]


def test_another_certificate_is_never_sent_the_key(app, mirror, certificates):
    app.certificate = certificates["second"]
    assert mirror("--repin", exit_code=1)["error"]["code"] == "wrong-certificate"
    assert app.requests == []


def test_without_settings_the_first_certificate_is_pinned_until_repin(
    vault, app, mirror, certificates
):
    (vault.root / SETTINGS).unlink()
    assert mirror(exit_code=2)["error"]["code"] == "no-api-key"
    env = {"OBSIDIAN_API_KEY": KEY}
    assert mirror(env=env)["written"]
    app.certificate, app.requests = certificates["second"], []
    assert "--repin" in mirror(env=env, exit_code=1)["error"]["message"] and not app.requests
    assert mirror("--repin", env=env)["unchanged"] == mirror(env=env)["unchanged"] > 0


def test_a_certificate_renewed_under_the_plugins_authority_is_accepted(
    app, mirror, configure, certificates
):
    crypto = {"caCert": certificates["authority"].read_text(), "cert": app.certificate.read_text()}
    configure(crypto=crypto, authorizationHeaderName="X-Key")
    assert mirror(exit_code=1)["error"]["code"] == "wrong-certificate"
    app.certificate, app.header = certificates["renewed"], "X-Key"
    assert mirror()["written"]


def test_a_wrong_key_is_tried_once_and_not_shown(app, mirror, configure):
    configure(apiKey="not-the-key")
    error = mirror(exit_code=1)["error"]
    assert error["code"] == "bad-api-key" and "not-the-key" not in error["message"]
    assert [request for request in app.requests if request[2]] == [("GET", "/", True)]


def test_a_redirect_is_not_followed_and_stops_only_that_note(app, mirror):
    app.redirects.add(INDEX)
    result = mirror()
    assert "302" in result["warnings"][0] and result["written"]
    assert not [path for _, path, _ in app.requests if "elsewhere" in path]


def test_a_folder_at_a_copys_path_is_not_taken_for_an_edited_copy(project, app, mirror):
    project.write(".brain/wiki/page.md", "[data](data.json)")
    project.write(".brain/wiki/data.json", '{"files": ["a.md"]}')
    app.files[INDEX + "/sub/mine.md"] = b"Mine"
    mirror()
    result = mirror()
    assert result["edited"] == [] and INDEX not in app.files
    [warning] = result["warnings"]
    assert INDEX in warning and "folder" in warning


def test_the_plugins_binding_host_is_used(project, vault, configure, certificates):
    app = Obsidian(certificates["renewed"], "127.0.0.2")
    try:
        authority = {"caCert": certificates["authority"].read_text()}
        configure(bindingHost="127.0.0.2", port=app.port, crypto=authority)
        assert project.json("mirror", vault.root, "--rest")["written"] and INDEX in app.files
    finally:
        app.quit()


def test_only_loopback_addresses_come_of_a_binding_host():
    assert loopback_addresses("0.0.0.0") == loopback_addresses("") == ("127.0.0.1",)
    assert loopback_addresses("LocalHost") == ("127.0.0.1", "::1")
    assert loopback_addresses("[::1]") == ("::1",)
    for elsewhere in ("192.0.2.7", "vault.invalid", "127.0.0.1.invalid", "2001:db8::1"):
        with pytest.raises(Refused, match="Binding Host"):
            loopback_addresses(elsewhere)
