"""Gives the strict Content-Security-Policy to every response that has none of its own."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from stories.policy import restrict

View = Callable[[HttpRequest], HttpResponse]


def middleware(get_response: View) -> View:
    return lambda request: restrict(get_response(request))
