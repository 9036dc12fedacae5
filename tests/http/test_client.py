import gzip
import random
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import httpx
import pytest
from django.utils import timezone, translation
from django.utils.http import http_date

from crawl.http import FetchError, Reason, Response
from crawl.http.responses import read_body
from tests.http.test_guard import failure
from tests.loopback import Reply

GZIP = {"Content-Encoding": "gzip"}


def test_a_plain_fetch_names_the_product(http, site):
    response = http.get(site.serve("/a", b"ol\xe1", content_type="Text/HTML; charset=ISO-8859-1"))
    assert (response.status, response.body, response.moved_to) == (200, b"ol\xe1", None)
    assert (response.media_type, response.charset) == ("text/html", "iso-8859-1")
    assert site.requests[0].headers["User-Agent"].startswith("Newsbrowser/")


def test_an_error_status_explains_itself_in_the_readers_language(http, site):
    with pytest.raises(FetchError) as raised:
        http.get(site.url("/missing")).raise_for_status()
    assert not raised.value.is_temporary
    with translation.override("pt"):
        assert str(raised.value) == "O site respondeu com um erro. (HTTP 404)"


@pytest.mark.parametrize(
    ("statuses", "moved_to"), [((301, 308), "/c"), ((301, 302), "/b"), ((307, 301), None)]
)
def test_only_unbroken_permanent_redirects_move_an_address(http, site, statuses, moved_to):
    site.serve("/c", "here")
    site.redirect("/b", "c", statuses[1])
    response = http.get(site.redirect("/a", "/b", statuses[0]))
    assert (response.url, response.moved_to) == (site.url("/c"), moved_to and site.url(moved_to))


def test_a_redirect_loop_ends(http, site):
    assert failure(http, site.redirect("/", "/")) == Reason.REDIRECTS
    assert len(site.requests) == 9


@pytest.mark.parametrize(("encoding", "path"), [("utf-8", "/p%C3%A1"), ("latin-1", "/p%E1")])
def test_an_unescaped_location_is_asked_for_as_it_was_sent(http, site, encoding, path):
    site.serve(path, "found")
    assert http.get(site.redirect("/", "/pá".encode(encoding).decode("latin-1"))).body == b"found"


def test_nothing_private_follows_a_redirect_to_another_host(http, make_site):
    first, second = make_site("um.test"), make_site("dois.test")
    first.redirect("/a", "/b", 301)
    first.serve("/b", status=301, headers={"Location": second.serve("/c"), "Set-Cookie": "a=1"})
    headers = {"If-None-Match": '"1"', "X-Key": "k", "Accept": "text/xml"}
    response = http.get(first.url("/a").replace("//", "//ana:segredo@"), headers=headers)
    at_home, abroad = first.requests[1].headers, second.requests[0].headers
    assert (at_home["Authorization"], at_home["If-None-Match"]) == ("Basic YW5hOnNlZ3JlZG8=", '"1"')
    assert set(map(str.lower, abroad)) == {"host", "user-agent", "accept", "accept-encoding"}
    assert abroad["Accept"] == "text/xml"
    assert response.url == response.moved_to == second.url("/c")


def test_a_cookie_lasts_for_one_fetch(http, site):
    site.serve("/b")
    http.get(site.serve("/a", status=302, headers={"Location": "/b", "Set-Cookie": "seen=1"}))
    http.get(site.url("/b"))
    assert [request.headers["Cookie"] for request in site.requests] == [None, "seen=1", None]


def test_an_accented_etag_can_be_sent_back(http, site):
    etag = http.get(site.serve("/", headers={"ETag": '"é"'})).headers["etag"]
    assert http.get(site.url(), headers={"If-None-Match": etag}).status == 200


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_slow_drip_of_headers_or_body_runs_out_of_time(http, site, start):
    def drip():
        yield start
        while not site.closed.wait(0.02):
            yield b"a"

    assert failure(http, site.serve("/", drip(), raw=True), seconds=0.3) == Reason.TIMEOUT


def test_redirects_share_one_allowance_of_time(http, site):
    site.serve("/", status=302, headers={"Location": "/"}, delay=0.1)
    assert failure(http, site.url(), seconds=0.35) == Reason.TIMEOUT


def test_the_size_limit(http, site):
    url = site.serve("/", b"x" * 101)
    assert len(http.get(url, max_bytes=101).body) == 101
    assert failure(http, url, max_bytes=100) == Reason.TOO_LARGE
    assert http.get(url, max_bytes=100, truncate=True).body == b"x" * 100


def test_a_compressed_giant_is_refused_without_being_inflated(http, site):
    url = site.serve("/", gzip.compress(bytes(40 * 2**20)), headers=GZIP)
    tracemalloc.start()
    assert failure(http, url, max_bytes=2**20) == Reason.TOO_LARGE
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 2**20


@pytest.mark.parametrize("seed", range(20))
def test_a_compressed_body_is_the_same_however_it_is_cut(seed):
    draw = random.Random(seed)
    text = draw.randbytes(draw.randrange(1, 99)) * draw.randrange(9000)
    in_two = gzip.compress(text[:50]) + gzip.compress(text[50:])
    sent = draw.choice([gzip.compress(text), zlib.compress(text), in_two])
    sent += draw.choice([b"", b"\r\n"])
    size = draw.choice([1, 2, 7, 5000])
    chunks = [sent[start : start + size] for start in range(0, len(sent), size)]
    assert read_body(chunks, httpx.Headers(GZIP), 2**20, truncate=False) == text


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"not gzip", headers=GZIP),
        Reply(gzip.compress(b"cut short" * 99)[:-12], headers=GZIP),
        Reply(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort", raw=True),
        Reply(b"SSH-2.0\r\n\r\n", raw=True),
    ],
)
def test_a_damaged_answer_is_never_taken_for_a_whole_one(http, site, reply):
    site.routes["/"] = reply
    assert failure(http, site.url()) == Reason.BAD_RESPONSE


def test_a_connection_is_used_again_and_replaced_when_the_server_drops_it(http, site):
    replies = iter([Reply("one"), Reply(raw=True), Reply("two")])
    site.routes["/"] = lambda request: next(replies)
    assert [http.get(site.url()).body for _ in range(2)] == [b"one", b"two"]
    first, second, third = (request.client_port for request in site.requests)
    assert first == second != third


def test_two_hundred_requests_are_open_at_once(http, site):
    everyone = Barrier(200, timeout=25)
    site.fallback = lambda request: (everyone.wait(), Reply(request.path))[1]
    paths = [f"/{number}" for number in range(200)]
    with ThreadPoolExecutor(200) as threads:
        assert list(threads.map(lambda p: http.get(site.url(p)).body.decode(), paths)) == paths


def retry_in(value):
    moment = Response("", 429, httpx.Headers({"Retry-After": value}), b"").retry_at
    return moment and round((moment - timezone.now()) / timedelta(minutes=1))


def test_retry_after():
    now = timezone.now().timestamp()
    assert [retry_in(value) for value in ("120", "9" * 30, "", "soon", "-5")] == [
        *(2, 1440),
        *[None] * 3,
    ]
    assert [retry_in(http_date(now + ahead)) for ahead in (600, -600, 10**8)] == [10, 0, 1440]
