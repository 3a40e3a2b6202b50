from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from floats.tills import api, views
from floats.tills.submissions import counts, players, setup, vouchers

urlpatterns = [
    path("cash-desk/front-money/", views.front_money, name="front-money"),
    path("cash-desk/front-money/<int:pk>/", views.player_statement, name="front-money-statement"),
    path("cash-desk/front-money/<int:pk>/pdf/", views.player_statement_pdf, name="front-money-pdf"),
    path("cash-desk/settings/", views.settings, name="desk-settings"),
    api_routes(
        "tills",
        path("cash-desk/", api.DeskView.as_view()),
        path("front-money/", api.StandingsView.as_view()),
        path("front-money/<int:id>/", api.PlayerStatementView.as_view()),
        *submission_routes(counts, players, setup, vouchers),
    ),
]
