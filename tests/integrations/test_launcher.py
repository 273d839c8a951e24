import os
import shutil
import subprocess
import sys

import pytest

from support.tools import ROOT

ENSURE = (
    "import sys; sys.path.append(sys.argv[1]);"
    "from project_brain.integrations import launcher; print(launcher.ensure())"
)


def install(folder, version):
    package = folder / "project_brain"
    shutil.copytree(ROOT / "project-brain" / "project_brain", package)
    (package / "__init__.py").write_text(f'__version__ = "{version}"\n')
    return folder


def ensure(folder, python=sys.executable):
    return subprocess.check_output([python, "-I", "-S", "-c", ENSURE, folder], text=True).strip()


def version(launcher, **options):
    done = subprocess.run([launcher, "--version"], capture_output=True, text=True, **options)
    return done.stdout.removeprefix("project-brain ").strip() or (done.returncode, done.stderr)


@pytest.fixture
def cache(home):
    return home / "it's mine" / "plugins" / "cache" / "market" / "project-brain"


def test_it_follows_a_plugin_through_upgrades_and_a_downgrade(cache):
    launcher = ensure(install(cache / "0.9.0" / "project-brain", "0.9.0"))
    assert version(launcher) == "0.9.0"
    install(cache / "0.10.0" / "project-brain", "0.10.0")
    assert version(launcher) == "0.10.0"
    (cache / "0.10.0" / ".orphaned_at").touch()
    assert version(launcher) == "0.9.0"
    shutil.rmtree(cache / "0.9.0")
    assert version(launcher, env={"PATH": ""}) == "0.10.0"


def test_it_follows_a_package_whose_environment_is_rebuilt_on_a_newer_python(tmp_path):
    python = tmp_path / "python"
    python.symlink_to(os.path.realpath(sys.executable))
    launcher = ensure(install(tmp_path / "lib" / "python3.9" / "site-packages", "1"), python)
    python.unlink()
    (tmp_path / "lib" / "python3.9").rename(tmp_path / "lib" / "python3.13")
    assert version(launcher) == "1"


def test_a_deleted_clone_gives_way_to_an_earlier_copy_then_to_path_then_to_a_sentence(tmp_path):
    ensure(install(tmp_path / "first", "1"))
    launcher = ensure(install(tmp_path / "second", "2"))
    assert version(launcher) == "2"
    shutil.rmtree(tmp_path / "second")
    assert version(launcher) == "1"
    shutil.rmtree(tmp_path / "first")
    (tmp_path / "project-brain").symlink_to(launcher)
    code, message = version(launcher, env={"PATH": str(tmp_path)})
    assert code == 127 and "no longer installed" in message
    path = os.pathsep.join([str(tmp_path), str(ROOT / "bin"), os.environ["PATH"]])
    assert version(launcher, env={"PATH": path}) == version(ROOT / "bin" / "project-brain")


def test_the_projects_own_modules_are_not_imported(folder):
    folder.write("json.py", "raise SystemExit(9)")
    launcher = ensure(ROOT / "project-brain")
    subprocess.run([launcher, "init", "--json"], cwd=folder.root, check=True, capture_output=True)
    assert (folder.root / ".brain" / "brain.json").exists()
