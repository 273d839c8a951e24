"""JSON-RPC on stdio: one message a line, one reply a request, nothing else on stdout."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

from project_brain.base import crash_log, jsonio
from project_brain.index.idle_connections import IdleConnections
from project_brain.mcp.protocol import RpcError, Session
from project_brain.notes.kept_listings import KeptListings

MAX_MESSAGE_BYTES = 8 * 1024 * 1024
_PARSE_ERROR, _INVALID_REQUEST, _INTERNAL_ERROR = -32700, -32600, -32603


def serve(cwd: str) -> None:
    session = Session(cwd)
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        with IdleConnections(), KeptListings():
            for line in _lines(sys.stdin.buffer):
                reply = answer(session, line)
                if reply:
                    output.write(jsonio.to_bytes(reply))
                    output.flush()
    except (KeyboardInterrupt, BrokenPipeError):
        return  # Claude Code stops its servers with SIGINT.


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """An oversized line is cut just past the limit, and its remainder is never held in memory."""
    while line := stream.readline(MAX_MESSAGE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(1 << 20)
        if line.strip():
            yield line.removesuffix(b"\n")


def answer(session: Session, line: bytes) -> object:
    """The reply to one line, or None where none is due."""
    if len(line) > MAX_MESSAGE_BYTES:
        # Clients put the id near the start; without it, this one would wait for ever.
        found = re.match(rb'[^{]*\{[^{]*?"id"\s*:\s*(?:(\d{1,15})|"([\w-]*)")', line[:200])
        identifier = found and (int(found[1]) if found[1] else found[2].decode())
        return _error(
            identifier, _INVALID_REQUEST, "A message holds up to 8 MB. Send less at once."
        )
    try:
        message = jsonio.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return _error(None, _PARSE_ERROR, f"The line is not valid JSON: {error}")
    if isinstance(message, list) and message:  # Revision 2025-03-26 allows batches.
        return [reply for item in message if (reply := _answer_one(session, item))] or None
    return _answer_one(session, message)


def _answer_one(session: Session, message: object) -> dict[str, Any] | None:
    if not isinstance(message, dict):
        return _error(None, _INVALID_REQUEST, "A request is a JSON object.")
    identifier, method = message.get("id"), message.get("method")
    is_response = method is None and ("result" in message or "error" in message)
    if is_response or (isinstance(method, str) and "id" not in message):
        return None
    if type(identifier) not in (str, int):
        return _error(None, _INVALID_REQUEST, "A request's id is a string or an integer.")
    if not isinstance(method, str):
        return _error(identifier, _INVALID_REQUEST, "A request names a method.")
    try:
        result = session.handle(method, message.get("params"))
    except RpcError as error:
        return _error(identifier, error.code, str(error), error.data)
    except Exception as error:  # noqa: BLE001
        return _error(identifier, _INTERNAL_ERROR, crash_log.crash(error, f"mcp {method}").message)
    return {"jsonrpc": "2.0", "id": identifier, "result": result}


def _error(identifier: object, code: int, message: str, data: object = None) -> dict[str, Any]:
    error = {"code": code, "message": message, **({} if data is None else {"data": data})}
    # MCP's schemas allow an error with no id, and none whose id is null.
    return {"jsonrpc": "2.0", **({} if identifier is None else {"id": identifier}), "error": error}
