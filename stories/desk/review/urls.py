from django.urls import path

from stories.desk.review.views import learning, queue

app_name = "review"
urlpatterns = [
    path("", queue.page, name="queue"),
    path("review/choose/", queue.choose, name="choose"),
    path("review/take/", queue.take, name="take"),
    path("review/answer/", queue.answer, name="answer"),
    path("review/undo/<int:step>/", queue.undo, name="undo"),
    path("review/unskip/", queue.unskip, name="unskip"),
    path("learning/", learning.page, name="learning"),
    path("learning/refit/", learning.refit, name="refit"),
    path("learning/roll-back/<int:pk>/", learning.roll_back, name="roll_back"),
    path("learning/labels/<str:name>", learning.label_file, name="labels"),
]
