from django.urls import path

from stories.desk.corrections.views import correcting, flagging, history

app_name = "corrections"
urlpatterns = [
    path("", history.page, name="history"),
    path("<int:pk>/undo/", history.undo, name="undo"),
    path("<int:pk>/redo/", history.redo, name="redo"),
    *(
        route
        for kind, flag in (("event", flagging.event), ("storyline", flagging.storyline))
        for route in (
            path(f"{kind}s/<int:pk>/", correcting.correct, {"kind": kind}, name=kind),
            path(
                f"{kind}s/<int:pk>/other/", correcting.other, {"kind": kind}, name=f"other_{kind}"
            ),
            path(f"{kind}s/<int:pk>/flag/", flag, name=f"flag_{kind}"),
        )
    ),
]
