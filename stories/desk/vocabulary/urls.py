from django.urls import path

from stories.desk.vocabulary import views

app_name = "vocabulary"
urlpatterns = [
    path("", views.index, name="index"),
    path("terms/rule/", views.rule, name="rule"),
    path("terms/alias/", views.add_alias, name="add_alias"),
    path("terms/drop/", views.drop_term, name="drop_term"),
    path("sections/map/", views.map_section, name="map_section"),
    path("sections/unmap/", views.unmap_section, name="unmap_section"),
]
