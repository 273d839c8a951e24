"""The vaults that Obsidian knows on this machine."""

from __future__ import annotations

import os

from project_brain.base import installation, jsonio
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.text import fold

_SANDBOXED_SETTINGS = ("~/.var/app/md.obsidian.Obsidian/config", "~/snap/obsidian/current/.config")


def known() -> list[str]:
    """Their folders. Obsidian's list is undocumented, so one that we cannot read is passed over."""
    found: list[str] = []
    for settings in (installation.application_settings(), *_SANDBOXED_SETTINGS):
        file = os.path.join(os.path.expanduser(settings), "obsidian", "obsidian.json")
        try:
            listed = jsonio.read_file(file)["vaults"].values()
            found += [os.path.normpath(vault["path"]) for vault in listed]
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            continue
    return [folder for folder in dict.fromkeys(found) if os.path.isdir(folder)]


def find(typed: str, as_path: str) -> str:
    """The real folder of a vault, given by its name in Obsidian or by its path."""
    vaults = known()
    named = [folder for folder in vaults if fold(os.path.basename(folder)) == fold(typed)]
    if len(named) > 1:
        raise WrongCall("ambiguous", f"{typed!r} could be {' or '.join(named)}. Give its path.")
    if not named and not os.path.isdir(as_path):
        others = f" Obsidian knows: {', '.join(vaults)}." if vaults else ""
        raise Missing(
            "no-vault", f"{as_path} is not a folder. Give a vault's path or name.{others}"
        )
    return os.path.realpath(named[0] if named else as_path)
