"""`python model_requests.py COMMAND…`, in a network of its own: prints what the command sends to a model at `URL`.

The mock refuses each request, which ends an assistant's run in any vendor's protocol.
"""

import fcntl
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8080
URL = f"http://127.0.0.1:{PORT}"

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        print(self.rfile.read(int(self.headers["Content-Length"])).decode(), flush=True)
        self.send_error(400)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), _Handler).serve_forever, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr))
