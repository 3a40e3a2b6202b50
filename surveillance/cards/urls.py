from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from surveillance.cards import api, submissions

urlpatterns = [
    api_routes(
        "cards",
        path("pouches/", api.PouchList.as_view()),
        path("spare-packs/", api.SparesList.as_view()),
        *submission_routes(submissions),
    )
]
