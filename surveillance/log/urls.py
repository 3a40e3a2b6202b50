from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from surveillance.log import api, submissions, views

urlpatterns = [
    path("surveillance-log/", views.watch_log, name="watch-log"),
    api_routes("logbook", path("surveillance-log/", api.WatchLog.as_view()), *submission_routes(submissions)),
]
