"""`python scripted_model.py SCRIPT COMMAND…`, in a network of its own: runs the command against a model at `URL`.

SCRIPT is a JSON list of replies, each `{"text": …}` or `{"tool": …, "input": …}`, perhaps with the `tokens` that its
request is said to have had. A request that offers tools gets the next one. Any other is a host's side request, as for a
title. Each request is printed on a line, and the command's own output goes to standard error.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

PORT = 8080
URL = f"http://127.0.0.1:{PORT}"

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_TOKENS_OUT = 10


def _anthropic(reply, id, tokens):
    if "tool" in reply:
        block = {"type": "tool_use", "id": f"toolu_{id}", "name": reply["tool"], "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply["text"]}, "end_turn"
    usage = {"input_tokens": tokens, "output_tokens": _TOKENS_OUT}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(reply, id, tokens):
    if "tool" not in reply:
        content = [{"type": "output_text", "text": reply["text"]}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{id}", "content": content}
    elif isinstance(reply["input"], str):
        item = {"type": "custom_tool_call", "call_id": id, "name": reply["tool"], "input": reply["input"]}
    else:
        item = {"type": "function_call", "call_id": id, "name": reply["tool"], "arguments": json.dumps(reply["input"])}
    usage = {"input_tokens": tokens, "output_tokens": _TOKENS_OUT, "total_tokens": tokens + _TOKENS_OUT}
    yield {"type": "response.created", "response": {"id": id}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": id, "usage": usage}}


def _gemini(reply, id, tokens):
    is_call = "tool" in reply
    part = {"functionCall": {"name": reply["tool"], "args": reply["input"]}} if is_call else {"text": reply["text"]}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": _TOKENS_OUT, "totalTokenCount": tokens + _TOKENS_OUT}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    yield {"candidates": [candidate], "usageMetadata": usage}


def _chat(reply, id, tokens):
    if "tool" in reply:
        function = {"name": reply["tool"], "arguments": json.dumps(reply["input"])}
        delta, reason = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}, "tool_calls"
    else:
        delta, reason = {"content": reply["text"]}, "stop"
    usage = {"prompt_tokens": tokens, "completion_tokens": _TOKENS_OUT, "total_tokens": tokens + _TOKENS_OUT}
    yield {"id": id, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield {"id": id, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


_PROTOCOLS = {"/messages": _anthropic, "/responses": _responses, "enerateContent": _gemini, "/completions": _chat}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocol = next((each for ending, each in _PROTOCOLS.items() if path.endswith(ending)), None)
        if protocol is None:
            return self.send_error(404)
        with self.server.lock:
            print(json.dumps(request), flush=True)
            script, id = self.server.script, f"call{next(self.server.numbers)}"
            reply = script.pop(0) if request.get("tools") and script else {"text": "Done."}
        events = list(protocol(reply, id, reply.get("tokens", 100)))
        is_stream = not path.endswith(":generateContent")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write((f"{name}data: {json.dumps(event)}\n\n" if is_stream else json.dumps(event)).encode())
        return self.wfile.write(b"data: [DONE]\n\n" * (protocol is _chat))

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    server = ThreadingHTTPServer(("127.0.0.1", PORT), _Handler)
    server.script, server.numbers, server.lock = json.loads(sys.argv[1]), count(), threading.Lock()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[2:], stdin=subprocess.DEVNULL, stdout=sys.stderr))
