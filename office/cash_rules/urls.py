from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from office.cash_rules import api, submissions, views

urlpatterns = [
    path("cash-rules/", views.cash_rules, name="cash-rules"),
    api_routes(
        "compliance",
        path("cash-rules/", api.RuleList.as_view()),
        path("starting-sets/", api.StartingSetList.as_view()),
        *submission_routes(submissions),
    ),
]
