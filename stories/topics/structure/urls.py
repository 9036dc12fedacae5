from django.urls import path

from stories.topics.structure import views

app_name = "structure"
urlpatterns = [
    path("<int:pk>/structure/", views.tree, name="tree"),
    path("<int:pk>/structure/update/", views.update, name="update"),
    path("<int:pk>/structure/similar/", views.similar, name="similar"),
    path("<int:pk>/structure/clusters/<int:number>/", views.cluster, name="cluster"),
    path("<int:pk>/structure/clusters/<int:number>/panel/", views.panel, name="panel"),
]
