from django.urls import include, path

urlpatterns = [
    path("", include("stories.desk.review.urls")),
    path("corrections/", include("stories.desk.corrections.urls")),
    path("vocabulary/", include("stories.desk.vocabulary.urls")),
    path("removal/", include("stories.desk.removal.urls")),
    path("sources/", include("stories.desk.sources.urls")),
    path("imports/", include("stories.desk.uploads.urls")),
]
