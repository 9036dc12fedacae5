"""Web sites on loopback. Import the fixtures that you use into a conftest.py.

def test_feed(site):
    address = site.serve("/feed", "<rss/>", content_type="application/rss+xml")
    site.redirect("/old", "/feed", 301)
    site.routes["/slow"] = lambda request: Reply("late", delay=1)
"""

import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest


@dataclass
class Reply:
    # An iterable is sent piece by piece, and the connection then closed.
    body: str | bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"
    # Ends early when the site closes, so a long one makes a page that hangs.
    delay: float = 0
    # The body is all that is sent, without a status line or headers.
    raw: bool = False


@dataclass
class Request:
    path: str
    headers: Message
    at: float
    client_port: int


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        site = self.server
        request = Request(self.path, self.headers, time.monotonic(), self.client_address[1])
        site.requests.append(request)
        route = site.routes.get(self.path) or site.routes.get(self.path.partition("?")[0])
        route = route or site.fallback
        reply = route(request) if callable(route) else route
        if site.closed.wait(reply.delay):
            self.close_connection = True
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        is_whole = isinstance(body, bytes)
        if not reply.raw:
            self.send_response(reply.status)
            framing = {"Content-Length": len(body)} if is_whole else {"Connection": "close"}
            headers = {"Content-Type": reply.content_type, **framing, **reply.headers}
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
        self.close_connection |= reply.raw
        for piece in [body] if is_whole else body:
            self.wfile.write(piece)

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    """`routes` maps a path to a Reply, or to a function from a Request to one."""

    request_queue_size = 512

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        self.routes = {}
        self.fallback = Reply("Not found", 404)
        self.requests = []
        self.closed = Event()
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    def serve(self, path, body=b"", **reply):
        self.routes[path] = Reply(body, **reply)
        return self.url(path)

    def redirect(self, path, to, status=302):
        return self.serve(path, status=status, headers={"Location": to})

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def make_site(settings, monkeypatch):
    """Starts sites that the product may fetch, under any name: `make_site("jornal.test")`.

    Those names resolve to loopback, and no other name or address resolves at all.
    """
    sites, hosts = [], set()

    def look_up(host):
        if host not in hosts:
            raise socket.gaierror(host)
        return ["127.0.0.1"]

    def make(host="127.0.0.1", *, allowed=True, tls=None):
        hosts.add(host)
        if allowed:
            settings.FETCH_ALLOW = [*settings.FETCH_ALLOW, host]
        sites.append(Site(host, tls))
        return sites[-1]

    monkeypatch.setattr("crawl.http.guard.look_up", look_up)
    yield make
    for started in sites:
        started.close()


@pytest.fixture
def site(make_site):
    return make_site()
