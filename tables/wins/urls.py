from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.wins import submissions, views

urlpatterns = [
    path("wins/", views.win_checks, name="win-checks"),
    api_routes("players", *submission_routes(submissions)),
]
