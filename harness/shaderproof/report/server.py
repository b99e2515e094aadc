"""The HTTP server of a review, accessible only to the local user.

It listens on loopback only. Every request requires this run's token, which excludes other local users and other sites.
The Host header must name loopback, which prevents DNS rebinding, and a request that modifies state must come from the
page's own origin. No URL maps to a file.
"""

from __future__ import annotations

import io
import json
import secrets
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qs

import msgspec

from shaderproof.diagnostics import ShaderproofError
from shaderproof.report.page import write_page
from shaderproof.report.review import Decision, Review
from shaderproof.runner.results import Run

LOOPBACK = "127.0.0.1"
MAX_BODY_OVERHEAD_BYTES = 64 << 10  # in addition to the ids of all cases

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _DecisionRequest(msgspec.Struct, forbid_unknown_fields=True):
    ids: list[str]
    decision: Decision


class _UndoRequest(msgspec.Struct, forbid_unknown_fields=True):
    revision: int


class ReviewServer(ThreadingTCPServer):
    """An HTTP server that serves the report of `run` and applies the user's decisions to `review`."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # where it would let another program take over the port

    def __init__(self, run: Run, review: Review, port: int = 0) -> None:
        page = io.BytesIO()
        write_page(run, page, review=True)
        self.page = page.getvalue()
        self.review = review
        self.max_body_bytes = MAX_BODY_OVERHEAD_BYTES + len(json.dumps(list(review.cases)))
        self.token = secrets.token_urlsafe(24)
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise ShaderproofError(f"cannot listen on port {port}: {error.strerror}") from None

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/?token={self.token}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser closes the connection whenever a tab is closed or reloaded.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 60

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if rejection_reason := self._get_rejection_reason(parse_qs(query).get("token", [""])[0]):
            self._send_reply(HTTPStatus.FORBIDDEN, rejection_reason.encode())
        elif path == "/":
            self._send_reply(HTTPStatus.OK, self.server.page, "text/html")
        elif path == "/state":
            self._send_state()
        else:
            self._send_reply(HTTPStatus.NOT_FOUND, b"Not found.")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not (length.isdecimal() and len(length) < 10 and int(length) <= self.server.max_body_bytes):
            self._send_reply(HTTPStatus.BAD_REQUEST, b"The request is too long, or its length is not a number.")
            return
        # Closing a connection with unread data would reset it, and the reply could be lost.
        body = self.rfile.read(int(length))
        if rejection_reason := self._get_rejection_reason():
            self._send_reply(HTTPStatus.FORBIDDEN, rejection_reason.encode())
        elif self.path in ("/decide", "/undo"):
            self._apply_action(body)
        elif self.path == "/finish":
            self.server.review.close()
            self._send_state()
            self.server.shutdown()
        else:
            self._send_reply(HTTPStatus.NOT_FOUND, b"Not found.")

    def _get_rejection_reason(self, query_token: str = "") -> str | None:
        # Any port is accepted, so that the server is reachable through port forwarding.
        host = self.headers.get("Host", "")
        if host.rsplit(":", 1)[0] not in (LOOPBACK, "localhost"):
            return f"The review server accepts only the hosts {LOOPBACK} and localhost."
        own_origin = f"http://{host}"
        if self.headers.get("Origin", own_origin if self.command == "GET" else None) != own_origin:
            return "The request does not come from the review's page."
        token = self.headers.get("Authorization", "").removeprefix("Bearer ") or query_token
        if not secrets.compare_digest(token.encode(), self.server.token.encode()):
            return "The token is missing or belongs to another run. Open the URL that shaderproof review printed."
        return None

    def _apply_action(self, body: bytes) -> None:
        try:
            if self.path == "/undo":
                self.server.review.undo_action(msgspec.json.decode(body, type=_UndoRequest).revision)
            else:
                request = msgspec.json.decode(body, type=_DecisionRequest)
                self.server.review.decide_cases(request.ids, request.decision)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            self._send_reply(HTTPStatus.BAD_REQUEST, str(error).encode())
        except ShaderproofError as error:
            self._send_reply(HTTPStatus.CONFLICT, str(error).encode())
        else:
            self._send_state()

    def _send_state(self) -> None:
        self._send_reply(HTTPStatus.OK, msgspec.json.encode(self.server.review.get_state()), "application/json")

    def _send_reply(self, status: HTTPStatus, body: bytes, media_type: str = "text/plain") -> None:
        self.send_response(status)
        content = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | content).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Disables request logging, because URLs contain the token."""
