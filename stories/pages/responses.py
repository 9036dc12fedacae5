"""Answers that several pages give."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from stories.reading import installation


def nothing_yet(request: HttpRequest) -> HttpResponse:
    return render(request, "stories/empty.html", {"waiting": installation.article_count()})


def moved(view_name: str, target: int | None) -> HttpResponse:
    """Temporary, since a later analysis may part what it merged."""
    if target is None:
        raise Http404
    return HttpResponseRedirect(reverse(view_name, args=[target]))
