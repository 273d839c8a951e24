"""Work out every change in memory, then write. A preview and the real run share this one plan."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.jsonio import mapping
from project_brain.base.text import digest
from project_brain.hosts.settings_files.base import Unreadable
from project_brain.hosts.settings_files.formats import FORMATS
from project_brain.integrations.setup import install_record
from project_brain.integrations.setup.install_record import InstalledFile, InstallRecord, Part
from project_brain.markdown.splice import Draft


class Edit:
    """One file, at the end of any chain of links: as it is, and as it is to be."""

    def __init__(self, part: Part, record: InstalledFile | None) -> None:
        self.name = part.file
        self.file = os.path.realpath(part.file)
        self.mode = 0o755 if part.kind == install_record.COMMAND else None
        self.blank = FORMATS[part.format].blank
        self.changed = False
        with self.explained():
            self.before = _read(self.file)
            self.draft = Draft(self.blank.encode() if self.before is None else self.before)
        now = digest(self.before or b"")
        if record is None or self.before is None:
            record = InstalledFile(
                self.before is not None, now, parts=record.parts if record else []
            )
        elif record.written != now:
            record.written = ""
        self.record = record

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (Unreadable, Refused, RecursionError) as problem:
            raise Refused(
                "bad-file",
                f"{self.name} was left as it is: {str(problem).rstrip('.')}. Fix that, then retry.",
            ) from None

    def value(self, part: Part) -> Any:
        """What the file holds in the part's place, less what the host itself has added."""
        value, approved = self._stored(part)
        return {key: value[key] for key in value if key != "tools"} if approved else value

    def _stored(self, part: Part) -> tuple[Any, dict[str, Any]]:
        """Also the `tools` table that "Always allow" in Codex puts under our server."""
        with self.explained():
            value = FORMATS[part.format].get(self.draft.text, part.where)
        tools = mapping(mapping(value).get("tools")) if part.format == "toml" else {}
        only_approves = all(list(mapping(tool)) == ["approval_mode"] for tool in tools.values())
        return value, {"tools": tools} if tools and only_approves else {}

    def put(self, part: Part) -> None:
        form, (_, approved) = FORMATS[part.format], self._stored(part)
        with self.explained():
            _check_writable(self.file)
            self.record.containers_made += form.absent_parents(self.draft.text, part.where)
            form.put(self.draft, part.where, {**part.value, **approved} if approved else part.value)
        self.changed = True

    def drop(self, part: Part) -> None:
        with self.explained():
            _check_writable(self.file)
            FORMATS[part.format].drop(self.draft, part.where, self.record.containers_made)
        self.changed = True

    def after(self) -> bytes | None:
        """The new bytes, or None where the file goes."""
        record = self.record
        if record.parts:
            return self.draft.to_bytes()
        if not record.existed and self.draft.text.strip() == self.blank.strip():
            return None
        original = files.read_if_present(record.original) if record.written else None
        return self.draft.to_bytes() if original is None else original


class SetupPlan:
    """`changes` has a row for each part: added, updated, unchanged, removed or kept."""

    def __init__(self) -> None:
        self.ledger = InstallRecord()
        self.changes: list[dict[str, str]] = []
        self.backups: list[str] = []
        self._edits: dict[str, Edit] = {}

    def edit(self, part: Part) -> Edit:
        file = os.path.realpath(part.file)
        if file not in self._edits:
            self._edits[file] = Edit(part, self.ledger.records.get(file))
            self.ledger.records[file] = self._edits[file].record
        return self._edits[file]

    def add(self, part: Part, agent: str) -> None:
        if part.kind == install_record.COMMAND and os.path.islink(part.file):
            return self.report("kept", part, agent, "another install owns it")
        edit = self.edit(part)
        present = edit.value(part)
        ours = next((p for p in edit.record.parts if p.is_in_place_of(part)), None)
        if ours and agent not in ours.agents:
            ours.agents.append(agent)
        if present == part.value:
            return self.report("unchanged", part, agent)
        if present is not None and (ours is None or present != ours.value):
            return self.report("kept", part, agent, "you edited it" if ours else "it is your own")
        edit.put(part)
        if ours:
            ours.value = part.value
        else:
            edit.record.parts.append(replace(part, agents=[agent]))
        return self.report("added" if present is None else "updated", part, agent)

    def remove(self, part: Part, agent: str = "") -> None:
        """Take out a recorded part, unless another agent needs it or the user has edited it."""
        others = [name for name in part.agents if name != agent] if agent else []
        if others:
            part.agents = others
            return self.report("kept", part, agent, f"{', '.join(others)} still uses it")
        edit = self.edit(part)
        present = None if edit.before is None else edit.value(part)
        if part.kind == install_record.VERSION and edit.value(replace(part, where=["hooks"])):
            present = None  # The user's own hooks need it.
        if present is not None:
            if present != part.value:
                return self.report("kept", part, agent, "you edited it")
            edit.drop(part)
            self.report("removed", part, agent)
        return edit.record.parts.remove(part)

    def report(self, action: str, part: Part, agent: str, reason: str = "") -> None:
        what = part.kind
        if part.kind == install_record.HOOK:
            what = f"{part.where[1]} hook" if part.where else "hooks"
        row = {"action": action, "what": what, "file": part.file, "reason": reason}
        self.changes.append({**row, "agent": agent or ", ".join(part.agents)})

    def apply(self) -> None:
        for edit in self._edits.values():
            if edit.changed:
                self._write(edit)
        self.ledger.save()

    def _write(self, edit: Edit) -> None:
        after, record = edit.after(), edit.record
        if files.read_if_present(edit.file) != edit.before:
            raise Refused("busy", f"{edit.name} changed just now. Run the command again.")
        backups = os.path.join(install_record.backups_folder(), digest(os.fsencode(edit.file)))
        undone = not record.parts and (after is None or bool(record.written))
        if edit.before is not None and not undone:
            backup = os.path.join(backups, f"{digest(edit.before)}-{os.path.basename(edit.file)}")
            files.write_atomic(backup, edit.before, mode=0o600)
            self.backups.append(backup)
            record.original = record.original or backup
        if record.parts:
            # Recorded first, so that an interrupted run leaves nothing that has no owner.
            record.written = record.written and digest(after or b"")
            self.ledger.will_make(install_record.missing_folders(edit.file))
            self.ledger.save()
        if after is None:
            files.remove_if_present(edit.file)
        else:
            files.write_atomic(edit.file, after, mode=edit.mode)
        if undone and os.path.isdir(backups):
            shutil.rmtree(backups)


def _read(file: str) -> bytes | None:
    try:
        data = files.read_if_present(file)
    except OSError as error:
        raise Unreadable(f"it cannot be read ({error.strerror})") from None
    if data is not None and not os.stat(file).st_mode & 0o444:  # Root could, but should not.
        raise Unreadable("it cannot be read (Permission denied)")
    return data


def _check_writable(file: str) -> None:
    """Replacing a file by renaming would otherwise ignore that it is read-only."""
    if os.path.exists(file) and not (os.access(file, os.W_OK) and os.stat(file).st_mode & 0o222):
        raise Unreadable("it is read-only")
    folder = os.path.dirname([file, *install_record.missing_folders(file)][-1])
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        raise Unreadable(f"{folder} is not a folder that you can write in")
