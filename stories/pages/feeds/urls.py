from django.urls import path

from stories.pages.feeds import views

app_name = "feeds"

urlpatterns = [
    path("front.atom", views.front_page, name="front"),
    path("categories/<slug:category>.atom", views.front_page, name="category"),
    path("storylines/<int:pk>.atom", views.storyline, name="storyline"),
    path("search.atom", views.search, name="search"),
]
