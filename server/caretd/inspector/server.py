"""The inspector's HTTP server: loopback only, and nothing of the workspace without the token."""

from __future__ import annotations

import json
import os
import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import PurePath
from socketserver import TCPServer
from typing import Any

from caretd.daemon.client import UNREACHABLE, RequestError
from caretd.inspector.api import NAMES, Api

_LOOPBACK = "127.0.0.1"
_MAX_BODY_LENGTH = 1 << 20
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    # Trusted types make the browser refuse to turn any string into markup, so code can only ever be shown as text.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Inspector(ThreadingHTTPServer):
    """The server of the inspector's page."""

    allow_reuse_address = os.name == "posix"  # on Windows it would share a port that is in use

    def __init__(self, api: Api, port: int = 0) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.api = api
        self.token = secrets.token_urlsafe(24)
        self.hosts = {f"{host}:{self.server_port}" for host in (_LOOPBACK, "localhost")}
        self.assets = {
            f"/{asset.name}": (_MEDIA_TYPES[suffix], asset.read_bytes())
            for asset in (files("caretd.inspector") / "page").iterdir()
            if (suffix := PurePath(asset.name).suffix) in _MEDIA_TYPES
        }
        self.assets["/"] = self.assets["/index.html"]

    @property
    def url(self) -> str:
        """The token is in the fragment, which a browser sends to no server."""
        return f"http://{_LOOPBACK}:{self.server_port}/#token={self.token}"

    def server_bind(self) -> None:
        # HTTPServer's own looks the address up in DNS.
        TCPServer.server_bind(self)
        self.server_port = self.server_address[1]


class _Refusal(Exception):  # noqa: N818
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class _Handler(BaseHTTPRequestHandler):
    server: Inspector
    timeout = 30

    def do_GET(self) -> None:
        try:
            self._check_host()
            asset = self.server.assets.get(self.path.partition("?")[0])
            if asset is None:
                raise _Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")
            self._send(HTTPStatus.OK, *asset)
        except _Refusal as refusal:
            self._send_json(refusal.status, {"error": str(refusal)})

    def do_POST(self) -> None:
        try:
            self._check_host()
            self._check_token()
            self._send_json(HTTPStatus.OK, self._call())
        except _Refusal as refusal:
            self._send_json(refusal.status, {"error": str(refusal)})

    def log_message(self, format: str, *args: Any) -> None:
        """The page polls, which would fill the terminal."""

    def _check_host(self) -> None:
        # A site whose name resolves to 127.0.0.1 still sends its own name.
        if self.headers["Host"] not in self.server.hosts:
            raise _Refusal(HTTPStatus.FORBIDDEN, "Use the address that `caretd inspect` printed.")

    def _check_token(self) -> None:
        offered = self.headers.get("Authorization", "").encode(errors="replace")
        if not secrets.compare_digest(offered, f"Bearer {self.server.token}".encode()):
            raise _Refusal(HTTPStatus.FORBIDDEN, "The token is wrong. Use the address that `caretd inspect` printed.")

    def _call(self) -> Any:
        name = self.path.removeprefix("/api/")
        if name not in NAMES:
            raise _Refusal(HTTPStatus.NOT_FOUND, "There is no such request.")
        try:
            return self.server.api.call(name, self._params())
        except (ValueError, RecursionError, RequestError) as error:
            if isinstance(error, RequestError) and error.code == UNREACHABLE:
                raise _Refusal(HTTPStatus.BAD_GATEWAY, f"{error.message[0].upper()}{error.message[1:]}.") from error
            raise _Refusal(HTTPStatus.BAD_REQUEST, str(error)) from error
        except OSError as error:
            raise _Refusal(HTTPStatus.BAD_GATEWAY, f"The daemon cannot be reached: {error}") from error

    def _params(self) -> dict[str, Any]:
        length = int(self.headers.get("Content-Length", 0))
        if not 0 <= length <= _MAX_BODY_LENGTH:
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A request may hold up to {_MAX_BODY_LENGTH} bytes.")
        params = json.loads(self.rfile.read(length) or b"{}")
        if not isinstance(params, dict):
            raise _Refusal(HTTPStatus.BAD_REQUEST, "The body must be a JSON object.")
        return params

    def _send_json(self, status: HTTPStatus, payload: Any) -> None:
        self._send(status, "application/json", json.dumps(payload).encode())

    def _send(self, status: HTTPStatus, media_type: str, body: bytes) -> None:
        self.send_response(status)
        headers = {**_HEADERS, "Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in headers.items():
            self.send_header(name, value)
        try:
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:  # the tab was closed
            self.close_connection = True
