"""The model APIs of every client, on loopback, playing a script while one command runs.

    scripted_apis.py STEPS.json REQUESTS.jsonl COMMAND...

A step is {"tool": NAME, "input": ...}, {"text": TEXT} or {"error": TEXT}. Each request that offers
tools uses up one step, and is appended to the log, which is what tests read.
`{address}` in the command or the environment stands for the server's address, and `{plan file}` in
a step for the file that the client has told the model to write its plan in.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# What every reply reports. OpenAI and Google count cached tokens inside the input.
INPUT, CACHED, OUTPUT = 200, 50, 20
MESSAGES_TOKENS = {"input_tokens": 120, "output_tokens": 15}
REFUSAL = "application/problem+json"


def stream(events):
    return "text/event-stream", "".join(f"data: {json.dumps(event)}\n\n" for event in events)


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


def messages_api(request, step, number):
    whole, opening, delta = content_for(step, number)
    ending = {"stop_reason": "tool_use" if "tool" in step else "end_turn"}
    message = {
        "type": "message",
        "id": f"msg_{number}",
        "role": "assistant",
        "usage": MESSAGES_TOKENS,
    }
    message["model"] = request["model"]
    if not request.get("stream"):
        return "application/json", json.dumps({**message, **ending, "content": [whole]})
    events = {
        "message_start": {"message": {**message, "content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": opening},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": ending, "usage": MESSAGES_TOKENS},
        "message_stop": {},
    }
    lines = [
        f"event: {name}\ndata: {json.dumps({'type': name, **rest})}\n\n"
        for name, rest in events.items()
    ]
    return "text/event-stream", "".join(lines)


def openai_events(step, number):
    if "text" in step:
        content = [{"type": "output_text", "text": step["text"]}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}
    else:
        item = {"name": step["tool"], "call_id": f"call_{number}"}
        if "namespace" in step:
            item["namespace"] = step["namespace"]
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
            "promptTokenCount": step.get("input tokens", INPUT),
            "cachedContentTokenCount": CACHED,
            "candidatesTokenCount": OUTPUT,
            "totalTokenCount": INPUT + OUTPUT,
        },
    }


def chat_api(request, step, number):
    if "text" in step:
        message, ending = {"content": step["text"]}, "stop"
    else:
        function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        message, ending = {"tool_calls": [call]}, "tool_calls"
    message["role"] = "assistant"
    usage = {"prompt_tokens": INPUT, "completion_tokens": OUTPUT, "total_tokens": INPUT + OUTPUT}
    reply = {"id": f"chat_{number}", "created": 1, "model": request["model"], "usage": usage}
    choice = {"index": 0, "finish_reason": ending}
    if not request.get("stream"):
        reply.update(object="chat.completion", choices=[{**choice, "message": message}])
        return "application/json", json.dumps(reply)
    reply.update(object="chat.completion.chunk", choices=[{**choice, "delta": message}])
    kind, text = stream([reply])
    return kind, text + "data: [DONE]\n\n"


def respond(path, request, step, number):
    """The content type and the body, in the API that the path belongs to."""
    if "error" in step:
        return REFUSAL, json.dumps({"type": "error", "error": {"message": step["error"]}})
    if path.endswith("/messages"):
        return messages_api(request, step, number)
    if path.endswith("/responses"):
        return stream(openai_events(step, number))
    if path.endswith("/completions"):
        return chat_api(request, step, number)
    if path.endswith(":streamGenerateContent"):
        return stream([gemini_reply(step)])
    return "application/json", json.dumps(gemini_reply(step))


def offers_tools(request):
    """Clients also ask for titles and summaries. In code mode, Codex's tools are in the input."""
    items = request.get("input", [])
    return request.get("tools") or any(item.get("type") == "additional_tools" for item in items)


def filled(step, request):
    named = re.search(r"/[\w./-]+/plans/[\w-]+\.md", json.dumps(request))
    return json.loads(json.dumps(step).replace("{plan file}", named[0])) if named else step


def take(steps, request):
    """Remove and give the next step for this request.

    Steps marked {"unless seen": PROMPT} are for a subagent, which may run beside its parent.
    """
    text = json.dumps(request)
    for_subagent = [step for step in steps if step.get("unless seen", "") not in text]
    step = next(iter(for_subagent or [s for s in steps if "unless seen" not in s]), None)
    if step:
        steps.remove(step)
    return step


def main(steps_file, log_file, *command):
    steps = json.loads(Path(steps_file).read_text())
    numbers = (f"{os.getpid()}x{count}" for count in itertools.count())
    one_at_a_time = threading.Lock()
    finished = {"text": "Finished."}

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            with one_at_a_time, open(log_file, "a") as log:
                if "count" in path:
                    counted = {"input_tokens": 1000, "totalTokens": 1000}
                    kind, text = "application/json", json.dumps(counted)
                elif offers_tools(request):
                    print(json.dumps(request), file=log)
                    step = filled(take(steps, request) or finished, request)
                    kind, text = respond(path, request, step, next(numbers))
                else:
                    kind, text = respond(path, request, finished, next(numbers))
            self.send_response(400 if kind == REFUSAL else 200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            """Keep the client's stderr free of access logs."""

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    env = {name: value.replace("{address}", address) for name, value in os.environ.items()}
    words = [word.replace("{address}", address) for word in command]
    return subprocess.run(words, env=env).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
