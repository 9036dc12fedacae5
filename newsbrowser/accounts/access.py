"""Who may read: anyone at this machine, and others only after logging in."""

from collections.abc import Callable
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django_htmx.http import HttpResponseClientRedirect

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP", "Via")


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


def has_outside_name() -> bool:
    return not {*settings.ALLOWED_HOSTS} <= {*settings.LOOPBACK_HOSTS}


def needs_login(request: HttpRequest) -> bool:
    if settings.PUBLIC:
        return False
    # A proxy connects from loopback too, so a site with an outside name trusts no connection.
    is_proxied = has_outside_name() or any(name in request.headers for name in _PROXY_HEADERS)
    return is_proxied or not is_loopback(request.META.get("REMOTE_ADDR", ""))


class PrivateSiteMiddleware(LoginRequiredMiddleware):
    """Guards every view that is not marked `login_not_required`."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[Any, Any],
    ) -> HttpResponseBase | None:
        if not needs_login(request):
            return None
        redirect = super().process_view(request, view_func, view_args, view_kwargs)
        if redirect is None:
            return None
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": "Log in first."}, status=401)
        if "HX-Request" in request.headers:
            # Otherwise htmx would put the login page inside the current one.
            return HttpResponseClientRedirect(redirect["Location"])
        return redirect
