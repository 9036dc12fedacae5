from django.urls import path

from stories.desk.removal import views

app_name = "removal"
urlpatterns = [
    path("", views.index, name="index"),
    path("articles/<int:pk>/", views.article, name="article"),
    path("outlets/<int:pk>/", views.outlet, name="outlet"),
    path("<int:pk>/erase/", views.erase_hidden, name="erase"),
    path("<int:pk>/show/", views.show_again, name="show"),
]
