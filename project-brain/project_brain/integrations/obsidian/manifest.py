"""What one project has put in one vault. It is kept in the user's data folder, outside both."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass, field

from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import digest_text, fold
from project_brain.git import history
from project_brain.notes import names
from project_brain.notes.brain import Brain


@dataclass
class Manifest:
    """`copies` gives each path's digests: one, or two while it is being replaced."""

    name: str
    owner: str
    lineage: str = ""
    rest: bool = False
    port: int | None = None
    pin: str = ""
    turn: int = 0  # Of a project's names, the one given last has the highest.
    copies: dict[str, list[str]] = field(default_factory=dict)

    @property
    def folder(self) -> str:
        return f"Projects/{self.name}"

    def save(self, vault: str) -> None:
        file = os.path.join(store(vault), digest_text(fold(self.name)) + ".json")
        data = jsonio.to_bytes(asdict(self))
        if files.read_if_present(file) != data:
            files.write_atomic(file, data)


def store(vault: str) -> str:
    return state_paths.in_user_data(state_paths.MIRRORS, digest_text(vault))


def for_project(brain: Brain, vault: str, name: str = "") -> Manifest:
    """The project's manifest. With no name, that of the name which it was given last."""
    stored = sorted(_stored(vault), key=lambda manifest: -manifest.turn)
    found = _found_or_new(brain, stored, name)
    others = [m.turn for m in stored if m.owner == found.owner and m is not found]
    found.turn = max(found.turn, max(others, default=-1) + 1)
    return found


def _found_or_new(brain: Brain, stored: list[Manifest], name: str) -> Manifest:
    """A new one gets a name that no other project has."""
    if name and names.page_stem(name) != name:
        raise WrongCall(
            "bad-argument", f"{name!r} cannot be a folder in links. Try {names.page_stem(name)!r}."
        )
    owner, every = _owner(brain), {fold(m.name): m for m in stored}
    candidates = [m for key, m in every.items() if not name or key == fold(name)]
    found = next((m for m in candidates if m.owner == owner), None)
    if found:
        return found
    lineage = _lineage(brain)
    for moved in candidates:
        if lineage and moved.lineage == lineage and not os.path.exists(moved.owner.split("\0")[0]):
            moved.owner = owner
            return moved
    if name and candidates:
        raise Refused(
            "name-taken", f"Another project is mirrored as {name}. Choose another --name."
        )
    name = name or _natural_name(brain)
    return Manifest(
        f"{name}-{digest_text(owner)[:6]}" if fold(name) in every else name, owner, lineage
    )


def copies_in(brain: Brain, vault: str) -> dict[str, list[str]]:
    """The digests of this project's copies, by their paths from the vault's root."""
    return {
        f"{manifest.folder}/{place}": digests
        for manifest in _stored(vault)
        if manifest.owner == _owner(brain)
        for place, digests in manifest.copies.items()
    }


def _stored(vault: str) -> list[Manifest]:
    folder, found = store(vault), []
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        file = os.path.join(folder, name)
        try:
            if name.endswith(".json"):
                found.append(Manifest(**jsonio.read_file(file)))
        except (ValueError, TypeError):
            raise Refused(
                "bad-manifest",
                f"{file} is damaged. Delete it; copies that match are adopted again.",
            ) from None
    return found


def _owner(brain: Brain) -> str:
    """The same for all of a clone's worktrees."""
    repo = brain.repo
    return f"{os.path.realpath(repo.common_dir)}\0{repo.prefix}" if repo else brain.root


def _lineage(brain: Brain) -> str:
    """What a project keeps when its folder is moved: its first commit."""
    repo = brain.repo
    first = history.root_commit(repo) if repo else ""
    return f"{first} {repo.prefix}" if repo and first else ""


def _natural_name(brain: Brain) -> str:
    repo, folder = brain.repo, brain.root
    if repo and not repo.prefix:
        folder = os.path.normpath(repo.common_dir.removesuffix(".git"))
    return names.page_stem(os.path.basename(folder))
