from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from newsbrowser.status.views import healthz, status

handler500 = "newsbrowser.faults.server_error"

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("accounts/", include("newsbrowser.accounts.urls")),
    path("reader/", include("stories.readers.urls")),
    path("desk/status/", status, name="status"),
    path("desk/", include("stories.desk.urls")),
    path("topics/", include("stories.topics.urls")),
    path("topics/", include("stories.topics.structure.urls")),
    path("feeds/", include("stories.pages.feeds.urls")),
    path("", include("stories.urls")),
]
