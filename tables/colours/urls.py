from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.colours import api, submissions, views

urlpatterns = [
    path("colours/", views.colours_owed, name="colours-owed"),
    path("colours/<int:pk>/", views.chip_display, name="colours"),
    api_routes(
        "colours",
        path("colour-markers/", api.MarkerList.as_view()),
        path("colours-owed/", api.DebtList.as_view()),
        path("chip-displays/<str:table>/", api.ChipDisplayView.as_view()),
        *submission_routes(submissions),
    ),
]
