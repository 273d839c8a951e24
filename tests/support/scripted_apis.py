"""OpenAI's Responses API and Google's Gemini API on loopback, while one client command runs.

    scripted_apis.py STEPS.json COMMAND...

A step is {"tool": NAME, "input": ...} or {"text": TEXT}. Each streamed request uses up one step.
`{address}` in the command stands for the server's address.
"""

import itertools
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# What every reply reports. Both APIs count cached tokens inside the input.
INPUT, CACHED, OUTPUT = 200, 50, 20


def openai_events(step, number):
    if "text" in step:
        content = [{"type": "output_text", "text": step["text"]}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}
    else:
        item = {"name": step["tool"], "call_id": f"call_{number}"}
        if isinstance(step["input"], str):
            item.update(type="custom_tool_call", input=step["input"])
        else:
            item.update(type="function_call", arguments=json.dumps(step["input"]))
    usage = {
        "input_tokens": INPUT,
        "input_tokens_details": {"cached_tokens": CACHED},
        "output_tokens": OUTPUT,
        "total_tokens": INPUT + OUTPUT,
    }
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def gemini_reply(step):
    part = (
        step if "text" in step else {"functionCall": {"name": step["tool"], "args": step["input"]}}
    )
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": INPUT,
            "cachedContentTokenCount": CACHED,
            "candidatesTokenCount": OUTPUT,
            "totalTokenCount": INPUT + OUTPUT,
        },
    }


def main(steps_file, *command):
    steps = iter(json.loads(Path(steps_file).read_text()))
    numbers = (f"{os.getpid()}x{count}" for count in itertools.count())
    finished = {"text": "Finished."}

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            if self.path.endswith("/responses"):
                self.stream(openai_events(next(steps, finished), next(numbers)))
            elif ":streamGenerateContent" in self.path:
                self.stream([gemini_reply(next(steps, finished))])
            else:
                self.reply("application/json", json.dumps(gemini_reply(finished)))

        def stream(self, events):
            self.reply("text/event-stream", "".join(f"data: {json.dumps(e)}\n\n" for e in events))

        def reply(self, kind, text):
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
    words = [word.replace("{address}", address) for word in command]
    return subprocess.run(words, env={**os.environ, "GOOGLE_GEMINI_BASE_URL": address}).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
