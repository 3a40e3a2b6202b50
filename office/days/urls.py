from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from office.days import api, submissions

urlpatterns = [
    api_routes(
        "days",
        path("days/<slug:day>/sign-off/", api.BeforeSignOffView.as_view()),
        *submission_routes(submissions),
    )
]
