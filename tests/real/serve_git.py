"""serve_git.py REPOSITORY COMMAND...: serve it over HTTP on loopback; COMMAND gets the URL last."""

import gzip
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Git(BaseHTTPRequestHandler):
    def upload_pack(self, kind, *options, opening=b"", request=b""):
        command = ["git", "upload-pack", "--stateless-rpc", *options, sys.argv[1]]
        reply = subprocess.run(command, input=request, stdout=subprocess.PIPE).stdout
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(opening + reply)

    def do_GET(self):
        self.upload_pack(
            "advertisement", "--advertise-refs", opening=b"001e# service=git-upload-pack\n0000"
        )

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.upload_pack(
            "result", request=gzip.decompress(body) if self.headers["Content-Encoding"] else body
        )


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Git)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(
        subprocess.run(
            [*sys.argv[2:], f"http://127.0.0.1:{server.server_port}/brain.git"]
        ).returncode
    )
