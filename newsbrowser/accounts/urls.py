from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from newsbrowser.accounts import first_admin, views

_login = LoginView.as_view(
    template_name="accounts/login.html", extra_context={"no_administrator": first_admin.is_wanted}
)

urlpatterns = [
    path("login/", _login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:token>/", views.create_first_admin, name="first-admin"),
]
