"""Call MemPalace's tools. Every kind of failure becomes one error, and a wing is always named."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple, TypedDict

from project_brain.base import jsonio
from project_brain.base.errors import BrainError, Missing, Refused, WrongCall
from project_brain.base.text import one_line, plural
from project_brain.integrations.mempalace.bridge import Command
from project_brain.integrations.mempalace.server import Server

# In `added_by`, followed by the digest of the drawer's text.
MARK = "project-brain:"
BUSY_ADVICE = (
    "MemPalace is busy: another of its servers, probably your agent's, holds the write lock. "
    "Either close that session, or have the agent make the calls of this plan with its own "
    "MemPalace tools, exactly as given. Then run this command again: it verifies them and goes on."
)
# A name to ask about when only the answering matters.
PROBE_WING = "project_brain_probe"
_PAGE = 100
_IDS_IN_A_CALL = 500
_CALLS_SHOWN = 20
_WING = re.compile(r"[^\W_](?:[\w .'-]{0,126}[^\W_])?")
_BUSY = re.compile(r"peer_contention|Peer MCP writer|\"code\": -32001")
_NO_PALACE = re.compile("Chroma database missing|No palace found")


class Busy(Refused):
    """Another MemPalace server, most likely the agent's own, holds the palace's one write lock."""


class CannotEmbed(Refused):
    """The server starts and lists, but its installation cannot store or search."""


class NoPalace(Missing):
    """Nothing was ever stored, or the palace's path is wrong. The reply does not say which."""


class ToolCall(TypedDict):
    tool: str
    arguments: dict[str, object]


class Drawer(NamedTuple):
    """`digest` is empty for a drawer that does not carry our mark."""

    id: str
    digest: str


class Listing(NamedTuple):
    """It is not `whole` when the bridge cannot page, and so may have shown only the first."""

    drawers: list[Drawer]
    is_whole: bool


def check_wing(wing: object) -> str:
    """To MemPalace a blank wing means every wing, and it trims spaces without saying so."""
    if not isinstance(wing, str) or not _WING.fullmatch(wing) or ".." in wing:
        raise WrongCall(
            "bad-wing",
            f"{wing!r} is not a wing's name. Give it exactly as MemPalace lists it: up to 128 "
            "letters, digits and _ - . ' or spaces, starting and ending with a letter or digit.",
        )
    return wing


def result_of(tool: str, reply: object) -> dict[str, object]:
    """A tool's own result, out of any MCP wrapping. Raises for every form that a failure takes."""
    if isinstance(reply, dict) and "jsonrpc" in reply and "result" in reply:
        reply = reply["result"]
    if isinstance(reply, dict) and isinstance(reply.get("content"), list):
        text = "".join(str(part.get("text", "")) for part in _objects(reply["content"]))
        is_error, reply = reply.get("isError"), {"error": text or "an empty reply"}
        with suppress(ValueError):
            reply = reply if is_error else jsonio.loads(text)
    if not isinstance(reply, dict):
        raise _unexpected(tool, reply)
    if reply.get("success") is False or any(map(reply.get, ("error", "partial", "errors"))):
        raise _failure(tool, reply)
    return reply


def _objects(items: list[object]) -> list[dict[str, object]]:
    return [item for item in items if isinstance(item, dict)]


def _failure(tool: str, reply: dict[str, object]) -> BrainError:
    error = reply.get("error") or reply
    said = one_line(str(error.get("message", error) if isinstance(error, dict) else error), 300)
    if _BUSY.search(jsonio.dumps(error)) or (
        isinstance(error, dict) and error.get("code") == "busy"
    ):
        return Busy("busy", "MemPalace is busy: another of its servers holds the write lock.")
    if _NO_PALACE.search(said):
        return NoPalace(
            "no-palace",
            f"MemPalace has no palace where it looked ({said}). If you have one, check "
            "MEMPALACE_PALACE_PATH.",
        )
    failed = f"{tool} failed: {said.rstrip('.')}."
    if "enable_truncation" in said:
        remedy = "Its tokenizers is too new: `pip install 'tokenizers<1'` in its environment."
        return CannotEmbed("mempalace-failed", f"{failed} {remedy}")
    return Refused("mempalace-failed", f"{failed} Check that the bridge can run that tool.")


def _unexpected(tool: str, reply: object) -> Missing:
    shown = one_line(jsonio.dumps(reply), 200)
    return Missing(
        "bridge-failed", f"{tool} gave {shown}, which is not MemPalace's reply. Check the bridge."
    )


class Palace:
    def __init__(self, bridge: Command | Server) -> None:
        self._bridge = bridge

    def __enter__(self) -> Palace:
        return self

    def __exit__(self, *_: object) -> None:
        self._bridge.close()

    def call(self, tool: str, arguments: dict[str, object]) -> dict[str, object]:
        if "wing" in arguments:
            check_wing(arguments["wing"])
        return result_of(tool, self._bridge.call(tool, arguments))

    def rooms(self, wing: str) -> dict[str, int]:
        """Each with its count, which is 0 where the bridge gives none."""
        reply = self.call("mempalace_list_rooms", {"wing": wing})
        rooms = reply.get("rooms")
        if isinstance(rooms, list):
            names = (r.get("room", r.get("name")) if isinstance(r, dict) else r for r in rooms)
            rooms = dict.fromkeys(map(str, names), 0)
        if not isinstance(rooms, dict):
            raise _unexpected("mempalace_list_rooms", reply)
        return {room: count if isinstance(count, int) else 0 for room, count in rooms.items()}

    def listing(self, wing: str) -> Listing:
        """All of them, before any is deleted: deleting while paging skips some without a word."""
        found: dict[str, Drawer] = {}
        is_whole = True
        for room, count in self.rooms(wing).items():
            listed, ended = self._pages({"wing": wing, "room": room}, count)
            if count and not listed:  # Drawers filed with no room.
                listed, ended = self._pages({"wing": wing}, 0)
            if count and not listed:
                raise _unexpected("mempalace_list_drawers", f"no drawer of the {count} in {room}")
            # Deleting takes no wing, so this is the only check that there is.
            ours = (_drawer(item) for item in listed if item.get("wing", wing) == wing)
            found.update((drawer.id, drawer) for drawer in ours)
            is_whole = is_whole and ended
        return Listing(list(found.values()), is_whole)

    def _pages(self, where: dict[str, object], chunks: int) -> tuple[list[dict[str, object]], bool]:
        """The drawers, and whether that is all of them. Each has one or more of the `chunks`."""
        seen: dict[str, dict[str, object]] = {}
        while True:
            offset = len(seen)
            reply = self.call("mempalace_list_drawers", {**where, "limit": _PAGE, "offset": offset})
            page, total = reply.get("drawers"), reply.get("total")
            if isinstance(page, list):
                page = [{"id": item} if isinstance(item, str) else item for item in page]
            if not isinstance(page, list) or not all(map(_id_of, page)):
                raise _unexpected("mempalace_list_drawers", reply)
            seen.update((_id_of(item), item) for item in page)
            if len(seen) == chunks:
                return list(seen.values()), True
            if len(seen) == offset:  # The end, or else the first page over again.
                return list(seen.values()), not page and not (
                    isinstance(total, int) and total > offset
                )

    def delete(self, drawer_id: str) -> None:
        try:
            self.call("mempalace_delete_drawer", {"drawer_id": drawer_id})
        except Refused as refusal:
            if "Drawer not found" not in refusal.message:  # Listing again is what proves it gone.
                raise

    def search(self, wing: str, query: str, limit: int) -> list[dict[str, object]]:
        reply = self.call("mempalace_search", {"query": query, "wing": wing, "limit": limit})
        if not isinstance(hits := reply.get("results"), list):
            raise _unexpected("mempalace_search", reply)
        return [hit for hit in _objects(hits) if hit.get("wing", wing) == wing]


def _id_of(item: object) -> str:
    return str(item.get("drawer_id") or item.get("id") or "") if isinstance(item, dict) else ""


def _drawer(item: dict[str, object]) -> Drawer:
    metadata = item.get("metadata")
    added_by = str(metadata.get("added_by")) if isinstance(metadata, dict) else ""
    return Drawer(_id_of(item), added_by[len(MARK) :] if added_by.startswith(MARK) else "")


def deletion_calls(ids: list[str]) -> list[ToolCall]:
    """As steps of a plan, for an agent whose own MemPalace tools hold the write lock."""
    return [
        {
            "tool": "mempalace_delete_drawers",
            "arguments": {"drawer_ids": ids[at : at + _IDS_IN_A_CALL]},
        }
        for at in range(0, len(ids), _IDS_IN_A_CALL)
    ]


def busy_text(plan: list[ToolCall]) -> str:
    lines = [
        BUSY_ADVICE,
        *(f"  {step['tool']} {jsonio.dumps(step['arguments'])}" for step in plan[:_CALLS_SHOWN]),
    ]
    if len(plan) > _CALLS_SHOWN:
        lines.append(
            f"  … and {plural(len(plan) - _CALLS_SHOWN, 'more call')}; --json has them all."
        )
    return "\n".join(lines)
