"""A Messages API on loopback that plays a script, while one client command runs against it.

    scripted_model.py STEPS.json REQUESTS.jsonl COMMAND...

A step is {"tool": NAME, "input": {...}} or {"text": TEXT}. Each request that offers tools uses up
one step. Every request is appended to the log, which is what tests read.
"""

import itertools
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TOKENS = {"input_tokens": 120, "output_tokens": 15}


def content_for(step, number):
    """The whole block, and its opening and delta for a stream."""
    if "tool" not in step:
        whole = {"type": "text", "text": step["text"]}
        return whole, {**whole, "text": ""}, {"type": "text_delta", "text": step["text"]}
    whole = {
        "type": "tool_use",
        "id": f"toolu_{number}",
        "name": step["tool"],
        "input": step["input"],
    }
    delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    return whole, {**whole, "input": {}}, delta


def respond(request, step, number):
    whole, opening, delta = content_for(step, number)
    ending = {"stop_reason": "tool_use" if "tool" in step else "end_turn"}
    message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "usage": TOKENS}
    message["model"] = request["model"]
    if not request.get("stream"):
        return "application/json", json.dumps({**message, **ending, "content": [whole]})
    events = {
        "message_start": {"message": {**message, "content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": opening},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": ending, "usage": TOKENS},
        "message_stop": {},
    }
    lines = [
        f"event: {name}\ndata: {json.dumps({'type': name, **rest})}\n\n"
        for name, rest in events.items()
    ]
    return "text/event-stream", "".join(lines)


def main(steps_file, log_file, *command):
    steps = iter(json.loads(Path(steps_file).read_text()))
    numbers = (f"{os.getpid()}x{count}" for count in itertools.count())
    one_at_a_time = threading.Lock()
    finished = {"text": "Finished."}

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with one_at_a_time, open(log_file, "a") as log:
                if "count_tokens" in self.path:
                    kind, text = "application/json", json.dumps({"input_tokens": 1000})
                else:
                    print(json.dumps(request), file=log)
                    step = next(steps, finished) if request.get("tools") else finished
                    kind, text = respond(request, step, next(numbers))
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            """Keep the client's stderr free of access logs."""

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    return subprocess.run(command, env={**os.environ, "ANTHROPIC_BASE_URL": address}).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
