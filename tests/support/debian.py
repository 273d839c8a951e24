"""Programs from Debian's packages: any that is on PATH is used, and a full run installs the rest."""

import fcntl
import os
import shutil

from support.tools import FULL, INSTALLER_ENV, TOOLS, install, unavailable


def program(name, package=""):
    """The path of a program. Its package has the same name unless one is given."""
    if not _find(name) and FULL:
        TOOLS.mkdir(parents=True, exist_ok=True)
        with open(TOOLS / "apt.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _find(name):
                _apt("update")
                _apt("install", "--no-install-recommends", package or name)
    return _find(name) or unavailable(f"needs {name} on PATH; FULL=1 installs it")


def _find(name):
    return shutil.which(name, path=INSTALLER_ENV.get("PATH"))


def _apt(*words):
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    patient = ("-o", "DPkg::Lock::Timeout=120")
    install(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qqy", *patient, *words)
