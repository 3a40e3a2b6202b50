from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from casino.witness import proofs
from office.safeguards import api, submissions

urlpatterns = [
    api_routes("nightly", path("nightly/", api.NightlyView.as_view()), *submission_routes(submissions)),
    api_routes("witness", path(proofs.ROUTE, api.ProofsView.as_view())),
]
