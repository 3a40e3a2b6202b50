from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.payouts import api, submissions, views

urlpatterns = [
    path("payouts/<int:pk>/", views.check, name="payout-check"),
    path("payouts/<int:pk>/rules/", views.rules_page, name="table-rules"),
    path("payouts/<int:pk>/rules/pdf/", views.sign, name="table-sign"),
    api_routes(
        "payouts",
        path("payout-checks/", api.PayoutCheckView.as_view()),
        path("games/", api.GameList.as_view()),
        path("house-games/", api.HouseGameList.as_view()),
        path("confirmed-pay-tables/", api.ConfirmedPayTableList.as_view()),
        path("table-rules/", api.TableRulesList.as_view()),
        path("table-rules/<int:id>/pdf/", api.SignView.as_view()),
        *submission_routes(submissions),
    ),
]
