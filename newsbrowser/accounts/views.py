from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from newsbrowser.accounts import first_admin
from newsbrowser.accounts.forms import AccountForm


@login_not_required
@never_cache
@sensitive_post_parameters()
def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if first_admin.accepts(token):
        form = AccountForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/first_admin.html", {"form": form})
        if user := first_admin.create(form):
            login(request, user)
            return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/link_expired.html", status=404)
