from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.welfare import api, submissions, views

urlpatterns = [
    path("welfare/", views.welfare, name="welfare"),
    path("watch-list/", views.watch_list, name="watch-list"),
    api_routes(
        "players",
        path("self-exclusions/", api.ExclusionList.as_view()),
        path("watch-list/", api.MarkList.as_view()),
        *submission_routes(submissions),
    ),
]
