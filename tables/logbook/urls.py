from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.logbook import api, submissions, views

urlpatterns = [
    path("incidents/", views.incidents, name="incidents"),
    api_routes(
        "logbook",
        path("incidents/", api.IncidentList.as_view()),
        path("messages/", api.MessageList.as_view()),
        path("own-kinds/", api.OwnKindList.as_view()),
        *submission_routes(submissions),
    ),
]
