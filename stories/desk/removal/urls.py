from django.urls import URLPattern

app_name = "removal"
urlpatterns: list[URLPattern] = []
