"""A stand-in for Obsidian's Local REST API plugin, with its quirks, over TLS on a port of its own."""

import json
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

KEY = "0123abcd" * 8


def certificate(folder, name, signer=None):
    """The path of a certificate for 127.0.0.1 alone. Its key lies beside it."""
    file = folder / f"{name}.crt"
    command = [
        "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
        "-nodes", "-days", "365", "-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1",
        "-keyout", file.with_suffix(".key"), "-out", file,
        *(["-CA", signer, "-CAkey", signer.with_suffix(".key")] if signer else []),
    ]  # fmt: skip
    subprocess.run(command, check=True, capture_output=True)
    return file


class Obsidian:
    """`files` is the vault. `requests` has each one's method, path and whether it held a key."""

    def __init__(self, certificate, host="127.0.0.1"):
        self.files, self.requests, self.opened = {}, [], []
        self.certificate = certificate
        self.header = "Authorization"
        self.closed = self.hangs_up = False
        self.redirects = set()
        self.closes_after_puts = None
        self._server = _Server((host, 0), _Handler)
        self._server.app = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def quit(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method, path, headers, body):
        authenticated = headers.get(self.header) == f"Bearer {KEY}"
        self.requests.append((method, path, self.header in headers))
        if path == "/":
            about = {"status": "OK", "service": "Obsidian Local REST API"}
            return 200, json.dumps({**about, "authenticated": authenticated}).encode()
        if not authenticated:
            return _error(40101)
        if "%2F" in path:
            return _error(40400)
        if "%" in unquote(path.replace("%25", "")):
            return _error(50000)
        _, route, name = unquote(path.partition("?")[0].partition("#")[0]).split("/", 2)
        if name in self.redirects:
            return 302, b""
        if route == "open":
            self.opened.append(name)
            self.files.setdefault(name, b"")
            return 200, b""
        return self._vault(method, name, headers.get("Content-Type"), body)

    def _vault(self, method, name, kind, body):
        if name.endswith("/") and method != "GET":
            return _error(40510)
        if method == "PUT":
            if kind == "application/json":
                body = json.dumps(json.loads(body)).encode()
            self.files[name] = body if kind else b"{}"
            self.closed = self.closes_after_puts == len(self.files)
            return 204, b""
        folder = name.rstrip("/") + "/"
        below = [path.removeprefix(folder) for path in self.files if path.startswith(folder)]
        if method == "GET" and below:
            entries = sorted({"".join(path.partition("/")[:2]) for path in below})
            return 200, json.dumps({"files": entries}, indent=2).encode()
        if name not in self.files:
            return _error(40400)
        if method == "DELETE":
            del self.files[name]
            return 204, b""
        return 200, self.files[name]


def _error(code):
    return code // 100, json.dumps({"message": "Failed", "errorCode": code}).encode()


class _Server(ThreadingHTTPServer):
    def get_request(self):
        connection, address = super().get_request()
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self.app.closed:
            connection.recv(1 << 16)  # So that the client sees a clean end, never a reset.
            connection.close()
            raise ConnectionResetError
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.app.certificate, self.app.certificate.with_suffix(".key"))
        return context.wrap_socket(connection, server_side=True), address

    def handle_error(self, *_):
        """A client that rejects the certificate hangs up, which is no failure."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        app = self.server.app
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = app.answer(self.command, self.path, self.headers, body)
        self.close_connection = app.hangs_up or app.closed
        if not app.closed:
            self.send_response(status)
            self.send_header("Content-Length", str(len(reply)))
            if status == 302:
                self.send_header("Location", "/vault/elsewhere.md")
            self.end_headers()
            self.wfile.write(reply)

    do_PUT = do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        """`requests` is the log."""
