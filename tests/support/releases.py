"""Published releases from PyPI and npm, fetched once into the development cache and never built."""

import sys
import tarfile

from project_brain.citations.languages import language_of
from support import tools

_FETCH = """
import pathlib, sys, unearth
finder = unearth.PackageFinder(no_binary=[":all:"], ignore_compatibility=True)
link = finder.find_best_match(sys.argv[1]).best.link
pathlib.Path(sys.argv[2], link.filename).write_bytes(finder.session.get(link.normalized).content)
"""


def release(package, version, *endings):
    """The folder of a release's source files, or of those whose names have these `endings`.

    `package` is `pypi:NAME` or `npm:NAME`.
    """
    registry, name = package.split(":")

    def build(folder):
        if registry == "npm":
            tools.install("npm", "pack", "--silent", f"{name}@{version}", cwd=folder)
        else:
            # Unlike pip, unearth fetches a source archive without running its build.
            tools.install(sys.executable, "-c", _FETCH, f"{name}=={version}", folder)
        (archive,) = folder.glob("*gz")
        _unpack(archive, folder / "files", endings)
        archive.unlink()

    label = f"release-{name.strip('@').replace('/', '-')}-{version}"
    return tools.provided(label, (package, version, *endings), build) / "files"


def _unpack(archive, folder, endings):
    with tarfile.open(archive) as members:
        for member in members:
            path = member.name.partition("/")[2]
            is_wanted = path.endswith(endings) if endings else language_of(path)
            if member.isfile() and is_wanted and ".." not in path.split("/"):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(members.extractfile(member).read())
