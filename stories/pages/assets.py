"""What the site serves besides pages and static files."""

import gzip
from functools import cache
from importlib.metadata import version
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

PLOTLY_PATH = f"assets/plotly-{version('plotly')}.min.js"
_YEAR = 365 * 24 * 3600


@login_not_required
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "robots.txt", content_type="text/plain")


@login_not_required
@require_safe
@cache_control(public=True, max_age=_YEAR, immutable=True)
@vary_on_headers("Accept-Encoding")
def plotly(request: HttpRequest) -> HttpResponse:
    """WhiteNoise compresses only in a collectstatic step, which the site does without."""
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(gzip.decompress(compressed_plotly()), "text/javascript; charset=utf-8")
    headers = {"Content-Encoding": "gzip"}
    return HttpResponse(compressed_plotly(), "text/javascript; charset=utf-8", headers=headers)


@cache
def compressed_plotly() -> bytes:
    source = Path(str(finders.find("plotly/plotly.min.js")))
    return gzip.compress(source.read_bytes(), compresslevel=6, mtime=0)
