"""A vault through Obsidian's Local REST API plugin, on loopback, with its certificate pinned."""

from __future__ import annotations

import hashlib
import http.client
import ipaddress
import mimetypes
import os
import re
import ssl
from contextlib import suppress
from urllib.parse import quote

from project_brain.base import files, jsonio
from project_brain.base.errors import BrainError, Missing, Refused, WrongCall
from project_brain.base.text import decode
from project_brain.integrations.obsidian.folder import Obstructed

# Where to find a server that is bound to one of these. No name is ever looked up.
_LOOPBACK = {
    "": ("127.0.0.1",),
    "0.0.0.0": ("127.0.0.1",),
    "::": ("127.0.0.1", "::1"),
    "localhost": ("127.0.0.1", "::1"),
}
DEFAULT_PORT = 27124
_TIMEOUT = 10.0
_PLUGIN_SETTINGS = (".obsidian", "plugins", "obsidian-local-rest-api", "data.json")


class Closed(BrainError):
    """Obsidian is not running, or stopped answering."""


class Endpoint:
    """The vault's own settings come first: only its key proves that this vault is the one served."""

    def __init__(self, vault: str, port: int | None) -> None:
        file = os.path.join(vault, *_PLUGIN_SETTINGS)
        try:
            settings = jsonio.loads(decode(files.read_if_present(file) or b"{}"))
            crypto = settings.get("crypto") or {}
            self.authority: str = crypto.get("caCert") or ""
            certificate = crypto.get("cert")
            self.pin = _fingerprint(ssl.PEM_cert_to_DER_cert(certificate)) if certificate else ""
        except (ValueError, AttributeError):
            raise Refused(
                "bad-file", f"{file} is damaged. Reset the Local REST API plugin's settings."
            ) from None
        self.header = str(settings.get("authorizationHeaderName") or "Authorization")
        self.key = str(settings.get("apiKey") or os.environ.get("OBSIDIAN_API_KEY", "")).strip()
        self.key = self.key.removeprefix("Bearer ")  # As the plugin's settings page shows it.
        if not re.fullmatch(r"[!-~]+", self.key):
            raise Missing(
                "no-api-key",
                "There is no usable API key. Enable the Local REST API plugin in this vault, "
                "or set OBSIDIAN_API_KEY.",
            )
        given = (port, settings.get("port"), os.environ.get("OBSIDIAN_PORT") or None, DEFAULT_PORT)
        chosen = str(next(value for value in given if value is not None)).strip()
        if not (chosen.isdecimal() and 0 < int(chosen) < 65536):
            raise WrongCall("bad-argument", f"{chosen!r} is not a port. Use 1 to 65535.")
        self.port = int(chosen)
        self.hosts = loopback_addresses(str(settings.get("bindingHost") or ""))


def loopback_addresses(binding: str) -> tuple[str, ...]:
    """A vault may be shared or synced, so its settings must not send the key to another machine."""
    host = binding.strip().strip("[]").lower()
    if host in _LOOPBACK:
        return _LOOPBACK[host]
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_loopback:
            return (host,)
    raise Refused(
        "not-loopback",
        f"The Local REST API is set to listen on {binding!r}, and the mirror connects only to "
        "loopback addresses. Set its Binding Host to 127.0.0.1 or 0.0.0.0, or use --files.",
    )


def _first_entry(body: bytes) -> str:
    """Of a reply that looks like a folder's listing."""
    try:
        entries = jsonio.loads(decode(body))["files"] if body.startswith(b"{") else None
    except (ValueError, KeyError, RecursionError):
        return ""
    return str(entries[0]) if isinstance(entries, list) and entries else ""


def _fingerprint(certificate: bytes) -> str:
    return hashlib.sha256(certificate).hexdigest()


class _PinnedConnection(http.client.HTTPSConnection):
    """Checks the certificate on every connection, before anything is sent. Uses no proxy."""

    def __init__(self, endpoint: Endpoint, pin: str) -> None:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # Newer plugins renew their certificate by themselves, under an authority of their own.
        self._by_authority = bool(endpoint.authority)
        context.check_hostname = False  # The certificate may name no address but 127.0.0.1.
        if self._by_authority:
            context.load_verify_locations(cadata=endpoint.authority)
        else:
            context.verify_mode = ssl.CERT_NONE
        super().__init__(endpoint.hosts[0], endpoint.port, timeout=_TIMEOUT, context=context)
        self.pin = pin
        self._last_host = endpoint.hosts[-1]

    def connect(self) -> None:
        try:
            super().connect()
        except ConnectionRefusedError:
            if self.host == self._last_host:
                raise
            self.host = self._last_host
            super().connect()
        assert isinstance(self.sock, ssl.SSLSocket)
        shown = _fingerprint(self.sock.getpeercert(binary_form=True) or b"")
        if not self._by_authority and self.pin not in ("", shown):
            self.close()
            raise ssl.SSLCertVerificationError
        self.pin = shown


class Rest:
    """`pin` is the certificate seen first, for a vault whose settings do not hold one."""

    def __init__(self, endpoint: Endpoint, pin: str) -> None:
        self._endpoint, host = endpoint, endpoint.hosts[0]
        self._address = f"{f'[{host}]' if ':' in host else host}:{endpoint.port}"
        self._connection = _PinnedConnection(endpoint, endpoint.pin or pin)
        # The root answers 200 to anyone, so both facts are in its body.
        if "authenticated" not in self._about(with_key=False):
            raise self._stranger()
        if not self._about(with_key=True).get("authenticated"):
            raise self._key_refused()
        self.pin = self._connection.pin

    def _about(self, with_key: bool) -> dict[str, object]:
        try:
            return dict(jsonio.loads(decode(self._call("GET", "/", with_key=with_key) or b"")))
        except (ValueError, TypeError):
            return {}

    def read(self, path: str) -> bytes | None:
        body = self._call("GET", "/vault/" + quote(path))
        # A file may hold the same JSON as a listing, but it has nothing below it.
        entry = _first_entry(body or b"")
        if entry and self._call("GET", "/vault/" + quote(f"{path}/{entry}")) is not None:
            raise Obstructed("file-system", "it is a folder")
        return body

    def write(self, path: str, data: bytes) -> None:
        # With no type the plugin stores `{}`, and it re-serialises whatever is sent as JSON.
        guessed = mimetypes.guess_type(path)[0] or ""
        kind = guessed if guessed.startswith("image/") else "application/octet-stream"
        self._call(
            "PUT", "/vault/" + quote(path), data, "text/markdown" if path.endswith(".md") else kind
        )

    def delete(self, path: str) -> None:
        self._call("DELETE", "/vault/" + quote(path))

    def show(self, path: str) -> None:
        self._call("POST", "/open/" + quote(path))

    def close(self) -> None:
        self._connection.close()

    def _call(
        self,
        method: str,
        url: str,
        body: bytes | None = None,
        kind: str = "",
        with_key: bool = True,
    ) -> bytes | None:
        """The reply's body, or None where the file is missing. Redirects are not followed."""
        headers = {"Content-Type": kind} if kind else {}
        if with_key:
            headers[self._endpoint.header] = f"Bearer {self._endpoint.key}"
        status, data = self._exchange(method, url, body, headers)
        if status == 404 and method in ("GET", "DELETE"):
            return None
        if status in (401, 429):  # Never retried: the plugin throttles failed logins.
            raise self._key_refused()
        if status >= 300:
            raise Obstructed("obsidian-error", f"Obsidian answered {method} with status {status}")
        return data

    def _exchange(
        self, method: str, url: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[int, bytes]:
        was_open = self._connection.sock is not None
        try:
            self._connection.request(method, url, body, headers)
            reply = self._connection.getresponse()
            return reply.status, reply.read()
        except ssl.SSLCertVerificationError:
            raise self._wrong_certificate() from None
        except (OSError, http.client.HTTPException) as error:
            self._connection.close()
            dropped = isinstance(error, (ConnectionError, ssl.SSLEOFError, ssl.SSLZeroReturnError))
            if was_open and dropped:  # The server closes connections that sit idle.
                return self._exchange(method, url, body, headers)
            if isinstance(error, ssl.SSLError) and not dropped:
                raise self._stranger() from None
            raise Closed(
                "obsidian-closed", f"Obsidian is not answering on {self._address}."
            ) from None

    def _stranger(self) -> BrainError:
        return Refused(
            "not-obsidian",
            f"{self._address} is not the Local REST API over HTTPS. Give its HTTPS port with --port.",
        )

    def _key_refused(self) -> BrainError:
        return Refused(
            "bad-api-key",
            f"Obsidian refused the API key on {self._address}. Check that this vault is the one "
            "that is open, and the key in its Local REST API settings.",
        )

    def _wrong_certificate(self) -> BrainError:
        remedy = (
            "Check that this vault is the one that is open, or regenerate the plugin's certificate."
            if self._endpoint.pin or self._endpoint.authority
            else "If you regenerated the plugin's certificate, run again with --repin."
        )
        return Refused(
            "wrong-certificate",
            f"{self._address} does not show the pinned certificate, so the key was not sent. {remedy}",
        )
