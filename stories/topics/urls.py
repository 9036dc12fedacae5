from django.urls import path

from stories.topics.views import actions, pages

app_name = "topics"
urlpatterns = [
    path("", pages.index, name="index"),
    path("<int:pk>/", pages.topic, name="topic"),
    path("<int:pk>/live/", pages.live, name="live"),
    path("<int:pk>/examples/", pages.examples, name="examples"),
    path("<int:pk>/news/", pages.ranked_news, name="news"),
    path("<int:pk>/settings/", pages.settings, name="settings"),
    path("<int:pk>/steer/", actions.steer, name="steer"),
    path("<int:pk>/delete/", actions.delete, name="delete"),
    path("<int:pk>/pages/<int:page_id>/verdict/", actions.judge_page, name="judge_page"),
    path("<int:pk>/pages/<int:page_id>/promote/", actions.promote, name="promote"),
    path(
        "<int:pk>/articles/<int:article_id>/verdict/", actions.judge_article, name="judge_article"
    ),
    path("<int:pk>/addresses/<int:lead_id>/forget/", actions.forget, name="forget"),
    path("<int:pk>/feeds/<int:feed_id>/subscribe/", actions.subscribe, name="subscribe"),
]
