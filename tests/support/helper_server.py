"""A mock of an OpenAI-compatible server, on loopback."""

import json
import select
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop", **more):
    return json.dumps({"choices": [{"message": {"content": text, **more}, "finish_reason": finish_reason}]}).encode()


class HelperServer(ThreadingHTTPServer):
    """Answers with `status` and `body`, once `may_answer` is set. `answer` may give these, and headers, instead."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.status, self.body = 200, b""
        self.asked, self.connections, self.hang_ups = [], 0, 0
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def answer(self, question):
        return self.status, self.body, {}

    def verify_request(self, *_):
        self.connections += 1
        return True


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, question = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = question["messages"][-1]["content"]
        question["time"] = time.time()
        server.asked.append(question | {"path": self.path, "key": self.headers["Authorization"], "text": text})
        while not server.may_answer.wait(0.01):
            if select.select([self.connection], [], [], 0)[0]:
                server.hang_ups += 1
                return
        status, body, headers = server.answer(question)
        with suppress(OSError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.send_header("Location", f"{server.url}/elsewhere")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
