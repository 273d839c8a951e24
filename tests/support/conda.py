"""Programs from conda-forge, for those that Debian has in too old a version."""

import shutil

from support.tools import INSTALLER_ENV, install, provided, unavailable


def program(name, version):
    """The bin folder of our own install."""
    return environment(name, version) / "bin"


def environment(name, version, platform=""):

    def build(folder):
        micromamba = shutil.which("micromamba", path=INSTALLER_ENV.get("PATH"))
        if not micromamba:
            unavailable(f"needs micromamba on PATH, to install {name}{version}")
        options = ("-y", "-q", "-p", folder / "env", "--override-channels", "-c", "conda-forge")
        options += ("--platform", platform) if platform else ()
        install(micromamba, "create", *options, name + version)

    return provided(name, version + platform, build) / "env"
