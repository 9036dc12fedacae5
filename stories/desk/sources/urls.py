from django.urls import path

from stories.desk.sources import adding, versions, views

app_name = "sources"
urlpatterns = [
    path("", views.index, name="index"),
    path("feeds/<int:pk>/", views.feed, name="feed"),
    path("feeds/<int:pk>/change/", views.change_feed, name="change-feed"),
    path("poll/", views.poll_all, name="poll"),
    path("feeds.opml", views.export, name="export"),
    path("outlets/", views.outlets_page, name="merging"),
    path("add/", adding.page, name="add"),
    path("add/address/", adding.by_address, name="add-address"),
    path("add/list/", adding.by_list, name="add-list"),
    path("add/starters/", adding.by_starters, name="add-starters"),
    path("versions/<int:pk>/", versions.page, name="versions"),
]
